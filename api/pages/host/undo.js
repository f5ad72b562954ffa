// Taking things back: the last tap, and any void, overruling or ending however long ago.

import { h } from "../shared/dom.js";
import { capital } from "../shared/format.js";
import { button, toast } from "./sheet.js";
import { send } from "./store.js";

const undoing = (step) => step?.targets.map((target) => ({ type: "undone", target })) ?? [];

/** `pick` finds the step in the state as earlier taps have left it. */
async function reverse(pick, said) {
  let step;
  try {
    await send((state) => undoing((step = pick(state))));
    if (step) toast(`${said} ${step.text}.`);
  } catch (error) {
    toast(error.message);
  }
}

export const undo = () => reverse((state) => state.ways_back.undo, "Took back");
export const redo = () => reverse((state) => state.ways_back.redo, "Brought back");
export const takeBack = (step) => reverse(() => step, "Took back");

export const drawRulings = (steps) =>
  steps.map((step) =>
    h(
      ".panel.title",
      capital(step.text),
      button("Take it back", () => takeBack(step)),
    ),
  );
