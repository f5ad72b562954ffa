// The end of the night: the winner, who pays whom, and whether it was luck.

import { h, region } from "../shared/dom.js";
import { shareButton } from "../shared/share.js";
import { cashUp, lessons, verdict } from "../shared/summary.js";
import { luckPanel } from "./luck.js";
import { exportButton } from "./nights.js";
import { drawSettlingUp } from "./settling.js";
import { button } from "./sheet.js";
import { act, watch } from "./store.js";
import { takeBack } from "./undo.js";

function drawHead(state) {
  const { ending } = state.ways_back;
  const more = { type: "rules_changed", rules: { ...state.next_rules, rounds: state.rounds_played + 10 } };
  return [
    verdict(state),
    h(
      ".row",
      h("a.button.primary", { href: "#welcome" }, "Another night"),
      state.rounds_left === 0 && !ending && button("Play 10 more rounds", () => act(more)),
      ending && button("Carry on playing", () => takeBack(ending)),
      shareButton(state),
      exportButton(state.night),
    ),
  ];
}

export function endingPage(signal) {
  const [head, chips, notes] = [h(".stack"), h(".panel"), h(".panel.stack")];
  const settling = h("section.panel.stack", { "aria-label": "Settling up" });
  const show = {
    head: region(head, drawHead),
    chips: region(chips, cashUp),
    notes: region(notes, lessons),
    settling: region(settling, drawSettlingUp),
  };
  watch(signal, (state) => {
    if (!state.finished) return;
    const { players, bank } = state;
    show.head(state);
    show.chips({ players, bank });
    show.notes(state.lessons);
    show.settling(state.settling_up, players, bank);
  });
  return h(".ending.stack", head, h(".columns", settling, chips, h(".stack", luckPanel(signal), notes)));
}
