// Everything about the table that can change in the middle of a night.

import { h } from "../shared/dom.js";
import { sharing } from "./sharing.js";
import { toggle } from "./sheet.js";
import { changeSetup, send, store } from "./store.js";

const link = (href, title, detail) => h("a.panel.line", { href }, h("b", title), h("span.muted.clipped", detail));

export function tablePage() {
  const { state, setup } = store;
  const hasNewRules = JSON.stringify(state.next_rules) !== JSON.stringify(state.rules);
  const record = (on) => changeSetup("PUT", "/api/setup/recording", { on });
  return h(
    ".narrow.stack",
    h("h1", "Table"),
    link("#table/rules", "Rules", hasNewRules ? "Changed from the next deal" : state.house_rules[0]),
    link("#table/chips", "Chips", Object.keys(state.chips).join(", ") || "Beans or buttons"),
    link("#table/camera", "Camera", setup.camera ?? "None"),
    setup.camera && [
      link("#table/seats", "Seats", "Where each card lands"),
      link("#table/check", "Sight check", "Can it see well enough?"),
      link("#table/deck", "Deck check", "Missing, doubled or misread"),
    ],
    h(
      ".panel.stack",
      sharing(),
      toggle(
        "Coach",
        state.coach,
        (on) => send({ type: "coach_switched", on }),
        "Shows the best play for each hand. Never a foul.",
      ),
      setup.camera &&
        toggle(
          "Record the night",
          setup.record,
          record,
          "Keeps the frames that mattered on this computer, for upcard replay.",
        ),
    ),
    link("#nights", "Past nights", "Open, export, delete"),
    link("#welcome", "Another night", "This one is kept"),
    h(
      "p.row.links",
      h("a", { href: "/" }, "Scoreboard"),
      h("a", { href: "/docs" }, "HTTP API"),
      h("a", { href: "/source" }, "Source (AGPL-3.0)"),
    ),
  );
}
