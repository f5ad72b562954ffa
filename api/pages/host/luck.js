// Everyone's luck and skill tonight.

import { h, region } from "../shared/dom.js";
import { drawLuck, largestPart } from "../review/luck.js";
import { refetch } from "./store.js";

const HOW = "A choice costs what it gives up on average, beside the best play. The rest is luck.";

export function luckPanel(signal) {
  const panel = h("section.panel.stack", { "aria-label": "Luck or skill" });
  const show = region(
    panel,
    (reviews) =>
      reviews.length > 0 && [
        h("h2", "Luck or skill?"),
        reviews.map((review) => drawLuck(review, largestPart(reviews))),
        h("p.muted", HOW),
      ],
  );
  refetch(signal, "/api/luck", (reviews) => show(reviews.sort((a, b) => b.gain - a.gain)));
  return panel;
}
