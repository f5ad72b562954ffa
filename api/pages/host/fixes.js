// The sheets that correct a round. The first tap opens one, and the second makes the change.

import { RANKS, SUITS, cardName, parseCard, suitIcon } from "../shared/cards.js";
import { h } from "../shared/dom.js";
import { capital, nameOf } from "../shared/format.js";
import { cardFor, decision, freeHand } from "./keypad.js";
import { amountSheet, button, choice, sheet } from "./sheet.js";
import { act } from "./store.js";

const MOST_BET_KEYS = 12;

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
    h("p.muted", "Leave out the stake. If the dealer took chips, give a minus."),
    choice("Not known", () => paid(null)),
  ];
  amountSheet(`What ${name} was really paid`, [net ?? 0, -bet, 0, bet, bet * 1.5, bet * 2], paid, { extra, min: null });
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
      choice("Stands", () => say("stand")),
      hand.doubled ? withdraw("double", "Did not double") : choice("Doubled", () => say("double")),
      choice("Doubled for…", staked("double", "The second stake", player.bet)),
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
      choice("Void this hand", () => act({ type: "hand_voided", ...about }), "danger"),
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
