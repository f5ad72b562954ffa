// Picking the house rules: a preset, and any setting on top of it.

import { fill, h } from "../../shared/dom.js";
import { field, numberInput, select, toggle } from "../sheet.js";
import { saveTable, send, store } from "../store.js";

const PRESETS = {
  practice: ["Practice", "One deck, no insurance or surrender"],
  casino: ["Casino", "Six decks, with insurance and surrender"],
  european: ["European", "Six decks, and the dealer starts with one card"],
};
const OF_THE_NIGHT = {
  min_bet: "Smallest bet",
  max_bet: "Largest bet",
  rounds: "Rounds (0 for no limit)",
  rotate_dealer_every: "Rounds per dealer (0 to keep one)",
  bank: "Who pays the winners",
  charlie: "Charlie: many cards without a bust",
};
const OF_THE_GAME = {
  decks: "Decks",
  blackjack_pays: "Blackjack pays",
  hole_card: "The dealer's second card",
  surrender: "Surrender",
  split_by: "A pair to split is",
  max_hands: "Most hands after splits",
  dealer_hits_soft_17: "Dealer draws on a soft 17",
  insurance: "Insurance and even money",
  double_after_split: "Double after a split",
  double_for_less: "Double for less",
  hit_split_aces: "Draw to split aces",
  resplit_aces: "Split aces again",
  blackjack_after_split: "Blackjack counts after a split",
};
const CHOICES = {
  hole_card: {
    peek: "Face down, and checked for blackjack",
    none: "Drawn last: blackjack takes every bet",
    "none-refund": "Drawn last: blackjack takes first bets only",
    open: "Face up, for teaching",
  },
  surrender: { none: "Not offered", late: "Unless the dealer has blackjack", early: "Even against a blackjack" },
  split_by: { value: "Equal in value, such as 10 and K", rank: "Two of a kind" },
  bank: { house: "The house, which never runs out", dealer: "Whoever deals, from their own chips" },
  charlie: { 0: "No such rule", 5: "Five cards win at once", 6: "Six cards win at once", 7: "Seven cards win at once" },
};

export function rulesStep(_signal, tonight) {
  const rules = { ...(tonight ? store.state.next_rules : store.setup.table.rules) };
  const [presets, game] = [h(".options"), h(".fields")];
  const folded = h("details.panel", h("summary", "Every rule"), game);
  const inputs = {};

  function control([name, label]) {
    const value = rules[name];
    const set = (given) => ((rules[name] = given), drawPresets());
    if (typeof value === "boolean") return toggle(label, value, set);
    const isNumber = typeof value === "number";
    const input =
      name in CHOICES
        ? select(Object.entries(CHOICES[name]), String(value))
        : isNumber
          ? numberInput(value)
          : h("input", { value, required: true });
    input.oninput = () => set(isNumber ? Number(input.value) : input.value);
    return field(label, (inputs[name] = input));
  }

  function drawPresets() {
    const option = ([name, preset]) => {
      const [title, detail] = PRESETS[name] ?? [name];
      const settings = Object.keys(OF_THE_GAME);
      const onclick = () => {
        for (const setting of settings) rules[setting] = preset[setting];
        draw();
        presets.querySelector("[aria-pressed=true]").focus();
      };
      const chosen = settings.every((setting) => rules[setting] === preset[setting]);
      return h(
        "button.option",
        { type: "button", "aria-pressed": String(chosen), onclick },
        h("b", title),
        h("small", detail),
      );
    };
    fill(presets, Object.entries(store.setup.presets).map(option));
  }

  function draw() {
    drawPresets();
    fill(game, Object.entries(OF_THE_GAME).map(control));
  }

  const differsFrom = (others) => JSON.stringify(rules) !== JSON.stringify(others);

  /** Shows the field at fault, and calls it by its label. */
  function explain(error) {
    const { setting, fault } = error.about ?? {};
    if (!inputs[setting]) throw error;
    if (setting in OF_THE_GAME) folded.open = true;
    inputs[setting].focus();
    throw new Error(`“${{ ...OF_THE_NIGHT, ...OF_THE_GAME }[setting].replace(/ \(.*/, "")}” ${fault}`);
  }

  const save = () =>
    tonight ? send(differsFrom(store.state.next_rules) && { type: "rules_changed", rules }) : saveTable({ rules });
  const note = differsFrom(store.state.rules)
    ? "These rules apply from the next deal. The round in play keeps the ones that it was dealt under."
    : "A change applies from the next deal.";
  draw();
  return {
    element: [presets, h(".fields", Object.entries(OF_THE_NIGHT).map(control)), folded, tonight && h("p.muted", note)],
    save: () => save().catch(explain),
  };
}
