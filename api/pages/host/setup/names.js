// The players' names in playing order, their stacks, and who deals first.

import { fill, h } from "../../shared/dom.js";
import { button, field, numberInput, select } from "../sheet.js";
import { saveTable, store } from "../store.js";

const MAX_SEATS = 7;

export function namesStep() {
  const { table } = store.setup;
  const rows = h(".stack");
  const dealerField = h(".stack");
  let firstDealer = table.first_dealer ?? "";

  const entered = () =>
    [...rows.children]
      .map((row) => ({ ...row.guest, name: row.children[0].value.trim(), stack: row.children[1].valueAsNumber }))
      .filter(({ name }) => name);

  function refresh() {
    const dealer = select(
      [["", "Someone who is not playing"], ...entered().map(({ name }) => [name, name])],
      firstDealer,
    );
    firstDealer = dealer.value;
    dealer.onchange = () => (firstDealer = dealer.value);
    fill(dealerField, field("First to deal", dealer));
    add.disabled = rows.children.length >= MAX_SEATS;
  }

  function addRow(guest = {}) {
    const name = h("input", {
      value: guest.name,
      maxlength: 40,
      "aria-label": "Name",
      placeholder: "Name",
      autocomplete: "off",
      oninput: refresh,
    });
    const stack = numberInput(guest.stack ?? rows.lastChild?.children[1].value ?? 100, { "aria-label": "Chips to start with" });
    const remove = h(
      "button",
      { type: "button", "aria-label": "Remove", onclick: () => (row.remove(), refresh()) },
      "×",
    );
    const row = Object.assign(h(".entry", name, stack, remove), { guest });
    name.onkeydown = (event) => {
      if (event.key !== "Enter" || !name.value || row.nextSibling || add.disabled) return;
      event.preventDefault();
      addRow().focus();
    };
    rows.append(row);
    refresh();
    return name;
  }

  const add = button("Add a player", () => addRow().focus());
  for (const guest of table.players.length ? table.players : [{}]) addRow(guest);

  async function save() {
    if (!entered().length) throw new Error("Add at least one player.");
    await saveTable({ players: entered(), first_dealer: firstDealer || null });
  }

  const heading = h(".entry.muted", { "aria-hidden": "true" }, h("span", "From the dealer's left"), h("span", "Chips"));
  return { element: [heading, rows, add, dealerField], save };
}
