// The players' names in playing order, and who deals first. Each name shows at its seat in the live picture.

import { fill, h } from "../../shared/dom.js";
import { button, field, numberInput, select, toggle } from "../sheet.js";
import { saveTable, store } from "../store.js";
import { seatedPicture } from "./seated-picture.js";
import { commonStack } from "./starting-chips.js";

const MAX_SEATS = 7;
const UNNAMED = /^Player \d+$/; // as the practice round calls whoever it finds

export function namesStep(signal) {
  const { table, camera } = store.setup;
  const picture = camera && table.dealer_at && seatedPicture(signal);
  const rows = h(".stack");
  const dealerField = h(".stack");
  let firstDealer = table.first_dealer ?? "";
  let differ = table.players.length > 0 && commonStack(table) === null;

  const entered = () =>
    [...rows.children]
      .map(({ guest, children: [name, stack] }) => ({
        ...guest,
        name: name.value.trim() || (guest.cards_at && guest.name),
        stack: (differ ? stack : rows.firstChild.children[1]).valueAsNumber,
      }))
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
    list.classList.toggle("names-only", !differ);
    if (picture) picture.show({ ...table, players: entered() });
  }

  function addRow(guest = {}) {
    const name = h("input", {
      value: UNNAMED.test(guest.name) && guest.cards_at ? null : guest.name,
      maxlength: 40,
      "aria-label": "Name",
      placeholder: guest.cards_at ? guest.name : "Name",
      autocomplete: "off",
      oninput: refresh,
    });
    const usual = rows.lastChild?.children[1].value ?? 100;
    const stack = numberInput(guest.stack ?? usual, { "aria-label": "Chips to start with" });
    const remove = h(
      "button",
      { type: "button", "aria-label": "Remove", onclick: () => (row.remove(), refresh()) },
      "×",
    );
    const row = Object.assign(h(".entry", name, stack, remove), { guest });
    name.onkeydown = (event) => {
      const isLast = !row.nextSibling;
      if (event.key !== "Enter" || (isLast && (!name.value || add.disabled || guest.cards_at))) return;
      event.preventDefault();
      (isLast ? addRow() : row.nextSibling.firstChild).focus();
    };
    rows.append(row);
    refresh();
    return name;
  }

  const heading = h(".entry.muted", { "aria-hidden": "true" }, h("span", "From the dealer's left"), h("span", "Chips"));
  const list = h(".stack", heading, rows);
  const add = button("Add a player", () => addRow().focus());
  for (const guest of table.players.length ? table.players : [{}]) addRow(guest);

  async function save() {
    if (!entered().length) throw new Error("Add at least one player.");
    await saveTable({ players: entered(), first_dealer: firstDealer || null });
  }

  const byHand = () => save().then(() => (location.hash = "#setup/seats"));
  const form = h(
    ".stack",
    list,
    add,
    dealerField,
    toggle("Players start with different amounts", differ, (on) => ((differ = on), refresh())),
  );
  return {
    element: picture ? h(".beside", h(".stack", picture, button("Move a mark by hand", byHand, "plain")), form) : form,
    save,
  };
}
