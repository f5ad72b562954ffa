// Everything about the table that can change in the middle of a night.

import { h } from "../shared/dom.js";
import { callerChoice, lessonRemote } from "../shared/remote.js";
import { sharing } from "./sharing.js";
import { button, sheet, toast, toggle } from "./sheet.js";
import { changeSetup, send, store, watch } from "./store.js";

const link = (href, title, detail) => h("a.panel.line", { href }, h("b", title), h("span.muted.clipped", detail));

export const aboutButton = () =>
  button(
    "About Upcard",
    () =>
      sheet(
        "About Upcard",
        h("p", "Upcard is free software, under the GNU Affero General Public License, version 3."),
        h("a.button", { href: "/source" }, "Download its source code"),
        h("a.button", { href: "/docs" }, "For programmers: the HTTP API"),
      ),
    "plain",
  );

export function tablePage(signal) {
  const { state, setup } = store;
  const hasNewRules = JSON.stringify(state.next_rules) !== JSON.stringify(state.rules);
  const record = (on) => changeSetup("PUT", "/api/setup/recording", { on });
  const links = [
    link("#table/rules", "Rules", hasNewRules ? "Changed from the next deal" : state.house_rules[0]),
    link("#table/chips", "Chips", Object.keys(state.chips).join(", ") || "Beans or buttons"),
    link("#table/camera", "Camera", setup.camera ?? "None"),
    setup.camera && [
      link("#table/seats", "Seats", "Where each card lands"),
      link("#table/check", "Sight check", "Can it see well enough?"),
      link("#table/deck", "Deck check", "Are all 52 there?"),
    ],
    link("#nights", "Past nights", "Open, save, delete"),
    link("#welcome", "Another night", "This one is kept"),
  ];
  const switches = h(
    ".panel.stack",
    sharing(),
    toggle(
      "Coach on the scoreboard",
      state.coach,
      (on) => send({ type: "coach_switched", on }),
      "Shows everyone the best play. Guests have a private coach on their phones either way.",
    ),
    setup.camera &&
      toggle(
        "Record the night",
        setup.record,
        record,
        "Keeps the camera's pictures on this computer, to look into a wrong call later.",
      ),
  );
  const remotes = [callerChoice, lessonRemote].map((remote) => remote((listener) => watch(signal, listener), toast));
  return h(
    ".broad.stack",
    h("h1", "Table"),
    h(".columns", h(".stack", links), h(".stack", switches), h(".stack", remotes)),
    h("p.row.links", h("a", { href: "/" }, "Scoreboard"), h("a", { href: "/me" }, "My seat"), aboutButton()),
  );
}
