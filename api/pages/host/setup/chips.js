// What each kind of chip is worth. Those that the practice round showed come with their pictures.

import { chip } from "../../shared/cards.js";
import { fill, h } from "../../shared/dom.js";
import { button, numberInput, toggle } from "../sheet.js";
import { saveTable, send, store } from "../store.js";
import { lastPractice } from "./practice.js";
import { showBeans } from "./show-beans.js";
import { showChips } from "./show-chips.js";
import { startingChips } from "./starting-chips.js";

const USUAL = { red: 5, blue: 10, green: 25 };
const LIKELY = { ...USUAL, white: 1, black: 100 };
const COLOURS = ["white", "red", "blue", "green", "black", "yellow", "orange", "purple"];

export async function chipsStep(signal, tonight) {
  const { kinds = [], piles = [] } = (!tonight && store.setup.camera && (await lastPractice())) || {};
  const before = tonight ? store.state.chips : store.setup.table.chips;
  const rows = h(".stack");
  let beans = !Object.keys(before).length && !kinds.length && (tonight || store.setup.has_played);

  function addRow(colour = "", value = null) {
    const seen = kinds.find((kind) => kind.colour === colour);
    const swatch = h("span.swatch", seen ? h("img", { src: seen.picture, alt: `Your ${colour} chip` }) : chip(colour));
    const name = h("input", {
      value: colour,
      required: true,
      readonly: Boolean(seen), // it is the name that the camera knows this kind by
      maxlength: 30,
      list: !seen && "colours",
      "aria-label": "Colour",
      placeholder: "Colour",
    });
    const worth = numberInput(value, { "aria-label": "Value", placeholder: "Value" });
    const onclick = () => (row.remove(), start?.update());
    const remove = h("button", { type: "button", "aria-label": "Remove", onclick }, "×");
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
    else addRow(colour, value).focus();
    start?.update();
    if (tonight) await send(({ chips }) => ({ type: "chips_changed", chips: { ...chips, [colour]: value } }));
  }

  const entered = () => Object.fromEntries([...rows.children].map((row) => row.entry()));
  const start = tonight ? null : startingChips(() => (beans ? {} : entered()), kinds.length ? piles : null, setValue);
  const teaching = () => showChips(signal, entered, setValue);
  const adding = h(
    ".row",
    button("Add a colour", () => addRow().focus()),
  );
  const folded = h("details.panel", h("summary", "A kind of chip is missing"));
  folded.addEventListener("toggle", () => folded.append(h(".stack", adding, teaching())), { once: true });
  const list = h(
    "fieldset.stack",
    { oninput: start?.update },
    kinds.length > 0 && h("p.muted", "These are the chips on your table. Check what each is worth."),
    rows,
    h(
      "datalist",
      { id: "colours" },
      COLOURS.map((value) => h("option", { value })),
    ),
    kinds.length ? folded : [adding, store.setup.camera && teaching()],
  );
  const useBeans = (on) => ((beans = list.hidden = list.disabled = on), start?.update());
  const found = Object.fromEntries(kinds.map(({ colour }) => [colour, LIKELY[colour] ?? null]));
  const known = Object.entries({ ...found, ...before }).sort(([, a], [, b]) => (a ?? Infinity) - (b ?? Infinity));
  for (const entry of known.length ? known : Object.entries(USUAL)) addRow(...entry);
  useBeans(beans);

  function save() {
    const entries = beans ? [] : [...rows.children].map((row) => row.entry());
    const chips = Object.fromEntries(entries);
    if (Object.keys(chips).length < entries.length) throw new Error("Each colour can have only one value.");
    return tonight
      ? send(JSON.stringify(chips) !== JSON.stringify(store.state.chips) && { type: "chips_changed", chips })
      : saveTable({ chips, players: start.players() });
  }

  let beansShown = false;
  function countBeans(name, value, only) {
    beansShown = true;
    if (only || beans) rows.replaceChildren();
    counters.control.checked = false;
    useBeans(false);
    return setValue(name, value);
  }

  const counters = toggle(
    "We play with beans or buttons",
    beans,
    useBeans,
    `Bets repeat or are tapped in${store.setup.camera ? ", unless you show the camera a few" : ""}.`,
  );
  const showing =
    store.setup.camera &&
    h(
      ".row",
      button("Count beans or buttons…", () => showBeans(countBeans, !beansShown)),
    );
  return { element: [h(".columns", list, start?.element), h(".beans", counters, showing)], save };
}
