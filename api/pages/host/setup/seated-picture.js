// The live picture, with each name where its cards land.

import { h, region } from "../../shared/dom.js";
import { at, livePicture } from "../../shared/picture.js";

const mark = (where, text, kind = "") => where && h(`span.mark.centred.${kind}`, { style: at(where) }, text);

/** The element's show(table) draws the marks. */
export function seatedPicture(signal) {
  const picture = livePicture(signal);
  const draw = ({ dealer_at, players }) => [
    mark(dealer_at, "Dealer"),
    players.map(({ name, cards_at, bet_at }) => [mark(cards_at, name), mark(bet_at, "bet", "chips-mark")]),
  ];
  const marks = picture.appendChild(h(".marks", { "aria-hidden": "true" }));
  return Object.assign(picture, { show: region(marks, draw) });
}
