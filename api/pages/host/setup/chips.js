// What each colour of chip is worth.

import { chip } from "../../shared/cards.js";
import { fill, h } from "../../shared/dom.js";
import { button, numberInput, toggle } from "../sheet.js";
import { saveTable, send, store } from "../store.js";
import { showChips } from "./show-chips.js";

const USUAL = { red: 5, blue: 10, green: 25 };
const COLOURS = ["white", "red", "blue", "green", "black", "yellow", "orange", "purple"];

export function chipsStep(signal, tonight) {
  const before = tonight ? store.state.chips : store.setup.table.chips;
  const rows = h(".stack");
  let beans = !Object.keys(before).length && (tonight || store.setup.has_played);

  function addRow(colour = "", value = null) {
    const swatch = h("span.swatch", chip(colour));
    const name = h("input", {
      value: colour,
      required: true,
      maxlength: 30,
      list: "colours",
      "aria-label": "Colour",
      placeholder: "Colour",
    });
    const worth = numberInput(value, { "aria-label": "Value", placeholder: "Value" });
    const remove = h("button", { type: "button", "aria-label": "Remove", onclick: () => row.remove() }, "×");
    const row = Object.assign(h(".entry.with-swatch", swatch, name, worth, remove), {
      entry: () => [name.value.trim().toLowerCase(), worth.valueAsNumber],
    });
    name.oninput = () => fill(swatch, chip(row.entry()[0]));
    rows.append(row);
    return name;
  }

  /** The host has said what a chip in the picture is worth. In a night, the camera names only the night's chips. */
  async function setValue(colour, value) {
    const row = [...rows.children].find((each) => each.entry()[0] === colour);
    if (row) row.children[2].value = value;
    else addRow(colour, value);
    if (tonight) await send(({ chips }) => ({ type: "chips_changed", chips: { ...chips, [colour]: value } }));
  }

  const entered = () => Object.fromEntries([...rows.children].map((row) => row.entry()));
  const list = h(
    "fieldset.stack",
    rows,
    h(
      "datalist",
      { id: "colours" },
      COLOURS.map((value) => h("option", { value })),
    ),
    h(
      ".row",
      button("Add a colour", () => addRow().focus()),
    ),
    store.setup.camera && showChips(signal, entered, setValue),
  );
  const useBeans = (on) => (beans = list.hidden = list.disabled = on);
  useBeans(beans);
  for (const entry of Object.entries(Object.keys(before).length ? before : USUAL)) addRow(...entry);

  function save() {
    const entries = beans ? [] : [...rows.children].map((row) => row.entry());
    const chips = Object.fromEntries(entries);
    if (Object.keys(chips).length < entries.length) throw new Error("Each colour can have only one value.");
    return tonight
      ? send(JSON.stringify(chips) !== JSON.stringify(store.state.chips) && { type: "chips_changed", chips })
      : saveTable({ chips });
  }

  return {
    element: [list, toggle("We play with beans or buttons", beans, useBeans, "Bets repeat, or are tapped in.")],
    save,
  };
}
