// Settling up: the payments, what a counter is worth, and who stood behind the bank.

import { dot } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { amount } from "../shared/format.js";
import { namesOf } from "../shared/names.js";
import { drawPayments } from "../review/payments.js";
import { attempt, button, closeSheet, field, nameInput, numberInput, sheet } from "./sheet.js";
import { send } from "./store.js";

/** `change` is given the terms as earlier taps have left them. */
const agree = (change) =>
  send(({ settling_up: { bankers, counter_value } }) => ({
    type: "terms_agreed",
    bankers,
    counter_value,
    ...change(bankers),
  }));

function bankerButton(name, isBanker) {
  const flip = (bankers) => ({
    bankers: bankers.includes(name) ? bankers.filter((other) => other !== name) : [...bankers, name],
  });
  const control = button([!isBanker && dot(name), h("span.clipped", name)], () => agree(flip));
  control.setAttribute("aria-pressed", isBanker);
  return control;
}

function addBanker() {
  const name = nameInput();
  const onsubmit = attempt(async () => {
    await agree((bankers) => ({ bankers: [...bankers, name.value.trim()] }));
    closeSheet();
  });
  sheet("Who was the bank?", h("form.stack", { onsubmit }, field("Name", name), h("button.primary", "Add")));
}

export function drawSettlingUp(settling, players, bank) {
  const { bankers, counter_value } = settling;
  const value = numberInput(counter_value, { required: false, placeholder: "Nothing: just counters" });
  const onsubmit = attempt(() => agree(() => ({ counter_value: value.valueAsNumber || null })));
  const names = [...new Set([...namesOf(players), ...bankers])];
  return [
    h("h2", "Settling up"),
    drawPayments(settling),
    h("form.inline", { onsubmit }, field("In money, one counter is worth", value), h("button", "Set")),
    bank !== 0 && [
      h("p.muted", `The bank ${bank > 0 ? "won" : "lost"} ${amount(Math.abs(bank))}. Who shares that?`),
      h(
        ".row",
        names.map((name) => bankerButton(name, bankers.includes(name))),
        button("Someone else…", addBanker),
      ),
    ],
  ];
}
