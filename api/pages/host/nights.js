// Past nights: open, export and delete.

import { call, request } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";
import { dateOf, listed, plural, signed } from "../shared/format.js";
import { button, choice, confirmSheet, sheet } from "./sheet.js";
import { receive, store } from "./store.js";

const FORMATS = {
  csv: ["As a spreadsheet", "csv"],
  notation: ["As text, hand by hand", "txt"],
  json: ["As data for a program", "json"],
};

export const dayOf = (id, dateStyle = "medium") => dateOf(id).toLocaleDateString([], { dateStyle });

const pathOf = (id) => `/api/nights/${encodeURIComponent(id)}`;

async function download(id, format) {
  const response = await request("GET", `${pathOf(id)}/export?format=${format}`);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `upcard-${id}.${FORMATS[format][1]}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const exportButton = (id) =>
  button("Save a copy…", () =>
    sheet(
      "Save this night",
      Object.entries(FORMATS).map(([format, [label]]) => choice(label, () => download(id, format))),
    ),
  );

export async function nightsPage() {
  const list = h(".tiles");

  async function open(id) {
    location.hash = "#play";
    receive(await call("POST", `${pathOf(id)}/open`));
  }

  function drawNight({ id, date, players, rounds, finished, problem }, _, nights) {
    const isOpen = id === store.state.night;
    const day = dayOf(id, "full");
    const sharesItsDay = nights.some((other) => other.date === date && other.id !== id);
    const when = sharesItsDay ? `${day}, night ${id.slice(date.length + 1)}` : day;
    const gains = listed(players.map(({ name, gain }) => `${name} ${signed(gain)}`));
    const facts = [gains, plural(rounds, "round"), !finished && "unfinished", isOpen && "on the scoreboard"];
    const summary = facts.filter(Boolean).join(" · ");
    const remove = () => call("DELETE", pathOf(id)).then(refresh);
    return h(
      "section.panel.stack",
      h("h2", when),
      problem ? h("p.down", problem) : h("p.muted", summary),
      h(
        ".row",
        !isOpen && !problem && button("Open", () => open(id), "primary"),
        !problem && exportButton(id),
        !isOpen &&
          button(
            "Delete",
            () =>
              confirmSheet(
                "Delete this night?",
                `${when}${problem ? "" : ` (${summary})`} and its pictures will be gone for good.`,
                "Delete it",
                remove,
              ),
            "danger",
          ),
      ),
    );
  }

  async function refresh() {
    const nights = await call("GET", "/api/nights");
    fill(list, nights.length ? nights.map(drawNight) : h("p.muted", "No night has been played yet."));
  }

  await refresh();
  const back = h("a.button", { href: store.state.night ? "#table" : "#welcome" }, "Back");
  return h(
    ".broad.stack",
    h("header.title", h("h1", "Past nights"), back),
    list,
    h("p.muted", `Stored in ${store.setup.folder}`),
  );
}
