// The winner's screen.

import { drawPayments } from "../review/payments.js";
import { tint } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { signed } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { shareButton } from "../shared/share.js";
import { byRank, cashUp, verdict } from "../shared/summary.js";

const PLACES = ["1st", "2nd", "3rd"];

function drawPodium(players) {
  const [first, second, third] = byRank(players).map(({ name, rank, gain }) =>
    h(
      "li",
      { style: { ...tint(name), "--rank": rank } },
      h("b.clipped.player", drawName(nameParts(name, namesOf(players)))),
      h(".plinth", h("span", PLACES[rank - 1]), h("b", signed(gain))),
    ),
  );
  return h("ol.podium", first, second, third);
}

export const drawWinner = (night) => [
  verdict(night),
  drawPodium(night.players),
  h(
    ".accounts",
    cashUp(night),
    h(".stack", h("h2.eyebrow", "Settling up"), drawPayments(night.settling_up), shareButton(night)),
  ),
];
