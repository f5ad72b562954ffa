// The practice round, from which the seats, the piles and the kinds of chip are found.

import { call } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { plural } from "../../shared/format.js";
import { button } from "../sheet.js";
import { saveTable } from "../store.js";
import { coach } from "./coach.js";

const PRACTICE = "/api/camera/practice";
let latest = null;

/** What the practice round has shown, or null if the camera sends nothing. */
export const lastPractice = () => latest ?? call("GET", PRACTICE).catch(() => null);

export function practiceStep(signal) {
  const onward = h("button", "Mark the seats by hand");
  const found = h("p");
  const again = button("Start again", () => call("DELETE", PRACTICE), "plain");
  const how = h(
    "ol.numbered",
    h("li", "Stand each player's chips in front of them, a column for each colour."),
    h("li", "Each puts one chip forward as a bet, clear of their pile."),
    h("li", "Deal as usual, face up. Nothing is scored."),
    h("li", "Leave it lying. If nothing is found, see that it is all in the picture, and bring the camera closer."),
  );

  function follow(report) {
    const { table, kinds, instruction, verdicts } = (latest = report);
    const seats = table?.players.filter(({ cards_at }) => cards_at).length;
    found.textContent = table ? `Found: ${plural(seats, "seat")}, ${plural(kinds.length, "kind")} of chip.` : "";
    how.hidden = Boolean(table);
    again.hidden = !table;
    onward.textContent = !verdicts.length ? "Mark the seats by hand" : instruction ? "Go on anyway" : "Next";
    onward.classList.toggle("primary", !instruction);
  }

  latest = null;
  again.hidden = true;
  const save = async () => {
    const table = latest?.table ?? (await call("GET", "/api/camera/comparison").catch(() => null))?.table;
    if (table) await saveTable(table);
  };
  return { element: coach(signal, `${PRACTICE}?`, follow).layOut(how, h(".row", found, again)), save, onward };
}
