// The sheets that correct a round. The first tap opens one, and the second makes the change.

import { RANKS, SUITS, card, cardName, parseCard, suitIcon } from "../shared/cards.js";
import { h } from "../shared/dom.js";
import { capital, nameOf } from "../shared/format.js";
import { cardFor, decision, freeHand } from "./keypad.js";
import { amountSheet, button, choice, sheet } from "./sheet.js";
import { act } from "./store.js";

const MOST_BET_KEYS = 12;
const SPOKEN = { surrender: "Surrender", insure: "Insure", "even-money": "Even money" };

const rankKeys = (onRank) =>
  h(
    ".keys.ranks",
    RANKS.map((rank) => choice(rank, () => onRank(rank))),
  );

function otherPlaces(round, from) {
  const places = round.players.flatMap((player) => {
    const { name, hands } = player;
    const held = hands.map(({ hand }, index) => ({
      player: name,
      hand,
      label: hands.length > 1 ? `${name}, hand ${index + 1}` : name,
    }));
    const fresh = { player: name, hand: freeHand(player), label: hands.length ? `${name}, new hand` : name };
    return name === from.player || !hands.length ? [...held, fresh] : held;
  });
  return [{ player: null, hand: 0, label: "Dealer" }, ...places].filter(
    ({ player, hand }) => player !== from.player || hand !== from.hand,
  );
}

export function fixCard(round, place, shown) {
  const about = { round: round.number, card_id: shown.id };
  const amend = (card) => act({ type: "card_amended", ...about, card });
  const { rank, suit = "" } = shown.card ? parseCard(shown.card) : {};
  const suitKey = ([letter, name]) => {
    const key = choice(suitIcon(letter), () => amend(rank + letter), "HD".includes(letter) ? "down" : "");
    key.setAttribute("aria-label", capital(name));
    return key;
  };
  sheet(
    `${nameOf(place.player)}: ${cardName(shown.card)}`,
    rankKeys((chosen) => amend(chosen + suit)),
    rank && h(".keys.suits", Object.entries(SUITS).map(suitKey)),
    h(
      ".row",
      choice("Remove this card", () => act({ type: "card_retracted", ...about }), "danger"),
      rank && choice("Face down", () => amend(null)),
      choice("Add a card before it", () => addCard(round, { ...place, before: shown.id })),
    ),
    h("h3.eyebrow", "Move it to"),
    h(
      ".row",
      otherPlaces(round, place).map(({ label, ...to }) =>
        choice(label, () => act({ type: "card_moved", ...about, ...to })),
      ),
    ),
  );
}

export function addCard(round, place) {
  const add = (card) => act((state) => cardFor(state, round, place, card));
  sheet(
    `A card for ${place.player ?? "the dealer"}`,
    rankKeys(add),
    choice("Face down", () => add(null)),
  );
}

/** `latest()` gives the round as it is when the button is tapped, not as it was when it was drawn. */
export const addButton = (latest, place) =>
  h(
    "button.card.add",
    { "aria-label": `Add a card for ${nameOf(place.player)}`, onclick: () => addCard(latest(), place) },
    h("b", "+"),
  );

/** What this hand may say now that no camera can hear. */
export const spokenButtons = (latest, player, hand, isTurn) =>
  Object.entries(SPOKEN)
    .filter(([action]) => hand.actions.includes(action) && (action !== "surrender" || isTurn))
    .map(([action, label]) => h("button", { onclick: () => act(decision(latest(), player, hand, action)) }, label));

export function fixHand(round, place, hand) {
  sheet(
    `${nameOf(place.player)}: ${hand.label}`,
    h(
      ".held",
      h(
        ".cards",
        hand.cards.map((shown) => card(shown, () => fixCard(round, place, shown))),
        addButton(() => round, place),
      ),
    ),
  );
}

export function fixBet(round, player) {
  const { min_bet, max_bet } = round.rules;
  const steps = Array.from({ length: MOST_BET_KEYS }, (_, index) => min_bet * (index + 1)).filter(
    (bet) => bet < max_bet,
  );
  const bet = (amount) => act({ type: "bet_placed", round: round.number, player: player.name, amount });
  amountSheet(`${player.name}'s bet`, [...steps.slice(0, MOST_BET_KEYS - 1), max_bet], bet, {
    extra: choice("No bet this round", () => bet(0)),
  });
}

function fixPayment(round, { name, bet, net }) {
  const paid = (amount) => act({ type: "paid", round: round.number, player: name, amount });
  const extra = [
    h("p.muted", "Count only the winnings. If the dealer took chips, put a minus in front."),
    choice("Not known", () => paid(null)),
  ];
  amountSheet(`What did the dealer give ${name}?`, [net ?? 0, -bet, 0, bet, bet * 1.5, bet * 2], paid, { extra, min: null });
}

function handChoices(round, player, hand, index) {
  const about = { round: round.number, player: player.name, hand: hand.hand };
  const say = (action, extra) => act(decision(round, player, hand, action, extra));
  const withdraw = (action, label) => choice(label, () => act({ type: "decision_withdrawn", ...about, action }));
  const staked = (action, title, usual) => () => amountSheet(title, [usual], (amount) => say(action, { amount }));
  return [
    player.hands.length > 1 && h("h3.eyebrow", `Hand ${index + 1}: ${hand.label}`),
    h(
      ".keys.words",
      choice("Claims blackjack", () => say("claim")),
      button("Add a card…", () => addCard(round, { player: player.name, hand: hand.hand })),
      choice("Stands", () => say("stand")),
      hand.doubled ? withdraw("double", "Did not double") : choice("Doubled", () => say("double")),
      choice("Doubled for…", staked("double", "The extra bet", player.bet)),
      choice("Split", () => say("split")),
      index > 0 && withdraw("split", "Was not split"),
      hand.outcome === "surrender"
        ? withdraw("surrender", "Did not surrender")
        : choice("Surrender", () => say("surrender")),
      index === 0 && [
        hand.outcome === "even-money"
          ? withdraw("even-money", "No even money")
          : choice("Even money", () => say("even-money")),
        player.insurance
          ? withdraw("insure", "Not insured")
          : choice("Insurance…", staked("insure", "The insurance", player.bet / 2)),
      ],
      choice("Cancel this hand", () => act({ type: "hand_voided", ...about }), "danger"),
    ),
  ];
}

/** All that a camera cannot see. Nothing is refused for being against the rules: the referee rules on it. */
export function playerMenu(round, player) {
  const changed = (amount) => act({ type: "bet_changed", round: round.number, player: player.name, amount });
  sheet(
    player.name,
    player.hands.map((hand, index) => handChoices(round, player, hand, index)),
    h("h3.eyebrow", "Chips"),
    h(
      ".keys.words",
      button("Was paid…", () => fixPayment(round, player)),
      button("Changed the bet…", () => amountSheet(`${player.name} changed the bet to`, [player.bet], changed)),
    ),
  );
}
