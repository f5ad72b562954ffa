// Luck or skill: one player's gain, split into what the cards gave and what their choices cost.

import { dot } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { amount, signed, trend } from "../shared/format.js";

export const largestPart = (reviews) =>
  Math.max(1, ...reviews.flatMap(({ luck, skill, as_bank }) => [luck, skill, as_bank].map(Math.abs)));

const bar = (label, value, largest) => [
  h("dt", label),
  h(
    `dd.${trend(value)}`,
    h("span.bar", { style: { "--share": Math.abs(value) / largest } }),
    h("b", signed(value)),
  ),
];

/** `own` speaks to the player, and lists their costliest choices. */
export function drawLuck(review, largest, own = false) {
  const { name, text, luck, skill, as_bank, costliest } = review;
  return h(
    ".luck",
    h("p", own ? "You" : h("b", dot(name), name), ` ${text}`),
    h(
      "dl",
      bar("Luck", luck, largest),
      bar("Choices", skill, largest),
      as_bank !== 0 && bar("As the bank", as_bank, largest),
    ),
    own &&
      costliest.length > 0 &&
      h(
        "ul.muted",
        costliest.map(({ text, cost }) => h("li", `${text} That costs about ${amount(cost)}.`)),
      ),
  );
}
