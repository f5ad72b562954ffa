// Beside the felt: the standings and the piles, how the dealer did, corrections to earlier rounds, and the guests' QR code.

import { tint } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { amount, signed, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { drawPiles } from "../shared/piles.js";
import { byRank } from "../shared/summary.js";

export function drawStandings(players, piles) {
  if (!players.length) return null;
  return [
    h("h2.eyebrow", "Standings"),
    h(
      "ol.standings",
      byRank(players).map(({ rank, name, status, balance, gain }) =>
        h(
          status === "left" ? "li.muted" : "li",
          h("span.muted", rank),
          h(
            "span.clipped.player",
            { style: tint(name) },
            drawName(nameParts(name, namesOf(players))),
            status === "left" && " (left)",
          ),
          h("span.muted", amount(balance)),
          h(`b.${trend(gain)}`, signed(gain)),
        ),
      ),
    ),
    drawPiles(piles),
  ];
}

export const drawDealing = (records, withTips) =>
  records.length > 0 && [
    h("h2.eyebrow", "Dealer's accuracy"),
    records.map(({ dealer, text, accuracy, tip }) => [
      h("p", h("b", `${Math.round(accuracy * 100)}%`), ` · ${dealer ?? "The dealer"} ${text}`),
      withTips && tip && h("p.muted", tip),
    ]),
  ];

export const drawLuck = (reviews) => [
  h("h2.eyebrow", "Luck or skill?"),
  h(
    "ul.stack.reviews",
    reviews.map(({ name, text }) => h("li", h("b.player", { style: tint(name) }, name), ` ${text}`)),
  ),
];

export function drawCorner(guestUrl, adjustments) {
  return [
    adjustments.map(({ text }) => h("p.adjustment", text)),
    guestUrl &&
      h(
        ".join",
        h("img.qr", { src: `/api/guest-code?for=${encodeURIComponent(guestUrl)}`, alt: "QR code to join on a phone" }),
        h("p", h("b", "Join on your phone"), h("br"), h("span.muted", guestUrl.replace("http://", ""))),
      ),
  ];
}
