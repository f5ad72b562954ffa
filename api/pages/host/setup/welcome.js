// Before a night: the way into the set-up, or last time's table, checked against the picture.

import { call } from "../../shared/api.js";
import { h, region } from "../../shared/dom.js";
import { listed } from "../../shared/format.js";
import { poll } from "../../shared/picture.js";
import { button } from "../sheet.js";
import { receive, store } from "../store.js";
import { aboutButton } from "../table.js";
import { seatedPicture } from "./seated-picture.js";

const COMPARE_EVERY_MS = 1_500;
const VIEWS = {
  same: ["up", "✓ The camera stands where it did."],
  shifted: ["up", "✓ The camera has moved a little, and the seats have followed it."],
  unsure: ["", "Does each name lie where that player's cards land? If not, find the seats again."],
  different: ["down", "The camera has moved, so the seats must be found again."],
};

export async function beginNight() {
  receive(await call("POST", "/api/nights"));
  location.hash = "#play";
}

function drawChoices(view) {
  const findAgain = (kind) => h(`a.button.${kind}`, { href: "#setup/practice" }, "Find the seats again");
  return view === "different"
    ? [findAgain("primary"), button("Start the night anyway", beginNight)]
    : [button("Start the night", beginNight, "primary"), view === "unsure" && findAgain("")];
}

function checkedTable(signal, showChoices) {
  const picture = seatedPicture(signal);
  const verdict = h(".stack", { role: "status" }, h("p.muted", "Checking the camera…"));
  const showVerdict = region(verdict, (kind, words) => h(`p.${kind}`, words));

  function show({ view, table }) {
    picture.show(table);
    showVerdict(...VIEWS[view]);
    showChoices(view);
  }

  poll(signal, verdict, COMPARE_EVERY_MS, () =>
    call("GET", "/api/camera/comparison").then(show, (error) => showVerdict("muted", error.message)),
  );
  return [picture, verdict];
}

function sameAgain(signal, { table, camera }) {
  const choices = h(".stack");
  const showChoices = region(choices, drawChoices);
  showChoices(null);
  return [
    h("h1", "The same table as last time?"),
    h("p", listed(table.players.map(({ name }) => name)), h("br"), h("span.muted", camera ?? "No camera")),
    camera && table.dealer_at && checkedTable(signal, showChoices),
    choices,
    h("a.button", { href: "#setup/camera" }, "Change the set-up"),
  ];
}

export function welcomePage(signal) {
  const { table, camera } = store.setup;
  return h(
    ".welcome.stack",
    !(camera && table.dealer_at) && h("img", { src: "/static/shared/logo.svg", alt: "" }),
    table.players.length
      ? sameAgain(signal, store.setup)
      : [
          h("h1", "You deal. Upcard keeps the score."),
          h("p.muted", "Set the table up once, in about two minutes. It is remembered for next time."),
          h("a.button.primary", { href: "#setup/camera" }, "Set up the table"),
        ],
    h(
      "p.row.links",
      h("a", { href: "#season" }, "Season"),
      h("a", { href: "#nights" }, "Past nights"),
      aboutButton(),
    ),
  );
}
