// The end of the night: the winner, the cash-up sheet and the coach's notes.

import { chipList } from "./cards.js";
import { dot } from "./colours.js";
import { h } from "./dom.js";
import { amount, plural, signed, trend } from "./format.js";
import { stillOwed, winnerWords } from "./wording.js";

export const byRank = (players) => [...players].sort((a, b) => a.rank - b.rank);

export function verdict({ players, rounds_played }) {
  if (!players.length) return null;
  return h(
    ".verdict",
    h("p.eyebrow", `Final standings after ${plural(rounds_played, "round")}`),
    h("h1", winnerWords(players).join(" ")),
  );
}

function holding({ chips, carried, pile }) {
  return [
    chipList(chips),
    carried !== 0 && h("span.chip-count", stillOwed(carried)),
    pile && pile.difference !== 0 && h("p.pile.differs", pile.text),
  ];
}

export function cashUp({ players, bank }) {
  return h(
    "table.cash-up",
    h(
      "thead",
      h(
        "tr",
        ["Player", "Put in", "Ends with", "Result"].map((title) => h("th", { scope: "col" }, title)),
      ),
    ),
    h(
      "tbody",
      byRank(players).map((player) =>
        h(
          "tr",
          h(
            "th",
            { scope: "row" },
            h(
              ".who",
              h("span", h("span.muted", `${player.rank}.\u00a0`), dot(player.name), player.name),
              h(".holding.muted", holding(player)),
            ),
          ),
          h("td", amount(player.bought_in)),
          h("td", amount(player.balance)),
          h(`td.${trend(player.gain)}`, h("b", signed(player.gain))),
        ),
      ),
    ),
    bank !== 0 && h("tfoot.muted", h("tr", h("th", { scope: "row", colspan: 3 }, "The bank"), h("td", signed(bank)))),
  );
}

export function lessons(notes) {
  return (
    notes.length > 0 &&
    h(
      "section.stack.lessons",
      h("h2.eyebrow", "The coach's notes"),
      h(
        "ul.stack",
        notes.map(({ text }) => h("li", text)),
      ),
    )
  );
}
