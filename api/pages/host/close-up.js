// A close-up photo with the count drawn on it, for the host to correct stack by stack.

import { chip } from "../shared/cards.js";
import { h, region } from "../shared/dom.js";
import { amount } from "../shared/format.js";
import { button, closeSheet, field, numberInput, sheet } from "./sheet.js";
import { act, store } from "./store.js";

const letter = (index) =>
  (index < 26 ? "" : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
const sum = (numbers) => Number(numbers.reduce((total, each) => total + each, 0).toFixed(6));
const percent = (fraction) => `${fraction * 100}%`;

/** ["red", "red", "blue"] becomes a line for each colour. */
const linesOf = (colours) =>
  [...new Set(colours)].map((colour) => ({ colour, count: colours.filter((each) => each === colour).length }));

function drawBox({ box, lines, sure }, index) {
  if (!box) return null;
  const [left, top, right, bottom] = box;
  const style = { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) };
  const count = sum(lines.map((line) => line.count));
  return h(sure ? ".box" : ".box.doubtful", { style }, h("b", `${letter(index)}: ${count}${sure ? "" : "?"}`));
}

export function checkPhoto(player, { picture, stacks: read }, startAgain) {
  const known = store.state.chips;
  const stacks = read.map(({ box, sure, colours }) => ({ box, sure, lines: linesOf(colours) }));
  const worths = new Map(Object.entries(known));
  const unknown = [...new Set(read.flatMap(({ colours }) => colours))].filter((colour) => !worths.has(colour));
  const colours = [...worths.keys(), ...unknown];
  const lines = () => stacks.flatMap((stack) => stack.lines).filter(({ count }) => count > 0);
  const isUsed = (colour) => lines().some((line) => line.colour === colour);
  const total = () => sum(lines().map(({ colour, count }) => count * worths.get(colour)));

  function drawLine(stack, index, line) {
    const name = `stack ${letter(index)}`;
    const correct = (changes) => (Object.assign(line, changes), (stack.sure = true), show());
    const step = (by, sign, words) =>
      h(
        "button",
        {
          type: "button",
          "aria-label": `${words} ${line.colour} in ${name}`,
          onclick: () => correct({ count: Math.max(line.count + by, 0) }),
        },
        sign,
      );
    return h(
      stack.sure ? ".counted" : ".counted.doubtful",
      h("b", letter(index), !stack.sure && "?"),
      chip(line.colour),
      h(
        "select",
        { "aria-label": `Colour in ${name}`, onchange: ({ target }) => correct({ colour: target.value }) },
        colours.map((colour) => h("option", { value: colour, selected: colour === line.colour }, colour)),
      ),
      step(-1, "−", "One less"),
      h("b", line.count),
      step(1, "+", "One more"),
    );
  }

  function ask(colour) {
    const worth = numberInput(null, { required: false });
    worth.oninput = () => (
      worth.valueAsNumber >= 0 ? worths.set(colour, worth.valueAsNumber) : worths.delete(colour),
      show()
    );
    return h(
      ".worth",
      field(`What is each ${colour} chip worth?`, worth),
      h("small.muted", "It joins tonight's chips. Give 0 to leave it out, or change the colour above."),
    );
  }

  function addStack() {
    stacks.push({ box: null, sure: true, lines: [{ colour: colours[0], count: 1 }] });
    show();
  }

  function save() {
    const added = unknown.filter((colour) => isUsed(colour) && worths.get(colour) > 0);
    const values = Object.fromEntries(added.map((colour) => [colour, worths.get(colour)]));
    closeSheet();
    return act(({ chips }) => [
      added.length > 0 && { type: "chips_changed", chips: { ...chips, ...values } },
      { type: "pile_counted", player, amount: total() },
    ]);
  }

  const [boxes, list] = [h(".boxes", { "aria-hidden": "true" }), h(".stack.counts")];
  const showBoxes = region(boxes, () => stacks.map(drawBox));
  const showList = region(list, () =>
    stacks.map((stack, index) => stack.lines.map((line) => drawLine(stack, index, line))),
  );
  const doubts = h("p.doubts", "Count by eye any stack with a question mark.");
  const questions = new Map(unknown.map((colour) => [colour, ask(colour)]));
  const record = button("", save, "primary");

  function show() {
    showBoxes(stacks);
    showList(stacks);
    doubts.hidden = stacks.every(({ sure }) => sure);
    for (const [colour, question] of questions) question.hidden = !isUsed(colour);
    record.disabled = Number.isNaN(total());
    record.textContent = record.disabled ? "Give each colour a worth" : `Record ${amount(total())}`;
  }

  show();
  sheet(
    `${player}'s chips`,
    h(".close-up", h("img", { src: `data:image/jpeg;base64,${picture}`, alt: "Your photo" }), boxes),
    doubts,
    list,
    [...questions.values()],
    h(".keys.words", button("Add a stack", addStack), button("Start again", startAgain)),
    h(".record", record),
  );
}
