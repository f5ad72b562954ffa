// Beside the felt: the standings, corrections to earlier rounds, and the guests' QR code.

import { h } from "../shared/dom.js";
import { amount, signed, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { byRank } from "../shared/summary.js";

export function drawStandings(players) {
  if (!players.length) return null;
  return [
    h("h2.eyebrow", "Standings"),
    h(
      "ol.standings",
      byRank(players).map(({ rank, name, status, balance, gain }) =>
        h(
          status === "left" ? "li.muted" : "li",
          h("span.muted", rank),
          h("span.clipped", drawName(nameParts(name, namesOf(players))), status === "left" && " (left)"),
          h("span.muted", amount(balance)),
          h(`b.${trend(gain)}`, signed(gain)),
        ),
      ),
    ),
  ];
}

export function drawCorner(guestUrl, adjustments) {
  return [
    adjustments.map(({ text }) => h("p.adjustment", text)),
    guestUrl &&
      h(
        ".join",
        h("img.qr", { src: `/api/guest-code?for=${encodeURIComponent(guestUrl)}`, alt: "QR code of this scoreboard" }),
        h("p", h("b", "Follow on your phone"), h("br"), h("span.muted", guestUrl.replace("http://", ""))),
      ),
  ];
}
