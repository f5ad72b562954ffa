// Tapping a round in: each rank goes to whoever is due a card, so a night with no camera is one tap a card.

import { RANKS, parseCard } from "../shared/cards.js";
import { h, region } from "../shared/dom.js";
import { handInTurn, nameOf } from "../shared/format.js";
import { choice, sheet } from "./sheet.js";
import { act, store } from "./store.js";

// The 1 of a typed "10" does nothing, and its 0 deals the ten.
const RANK_KEYS = { ...Object.fromEntries(RANKS.map((rank) => [rank.toLowerCase(), rank])), 0: "10", t: "10" };
const TENS = ["10", "J", "Q", "K"];
const DECISIONS = { stand: "Stand", double: "Double", split: "Split" };
const DECISION_KEYS = { s: "stand", d: "double", p: "split" };
const KEY_HELP =
  "Keys: 2 to 10, J, Q, K, A deal · S stands · D doubles · P splits · B dealer blackjack · N ends the round";

export const freeHand = (player) => Math.max(-1, ...player.hands.map(({ hand }) => hand)) + 1;

export function decision(round, player, hand, action, extra = {}) {
  const split = action === "split" && { new_hand: freeHand(player) };
  return { type: "decided", round: round.number, player: player.name, hand: hand.hand, action, ...split, ...extra };
}

/** With no camera, dealing to a player confirms the bet that the console shows for them. */
export function cardFor(state, round, place, card) {
  const isFirst = round.phase !== "closed" && !round.players.some(({ name }) => name === place.player);
  const standing = state.camera === "none" && isFirst && state.players.find(({ name }) => name === place.player);
  return [
    standing && { type: "bet_placed", round: round.number, player: standing.name, amount: standing.usual_bet },
    { type: "card_dealt", round: round.number, ...place, card },
  ];
}

function deal(state, card, round = state.round, place = round.next_card) {
  const hole = place?.player === null && round.dealer.cards.find((shown) => !shown.card);
  if (hole) return { type: "card_amended", round: round.number, card_id: hole.id, card };
  return place && cardFor(state, round, place, card);
}

function upRank({ dealer }) {
  const shown = dealer.cards.filter(({ card }) => card);
  return shown.length === 1 ? parseCard(shown[0].card).rank : null;
}

const canPeek = (round) =>
  round.rules.hole_card === "peek" &&
  ["playing", "dealer"].includes(round.phase) &&
  ["A", ...TENS].includes(upRank(round));

/** Under a ten the hole card can only be an ace; under an ace the host says which ten it is. */
export function dealerHasBlackjack(round) {
  const turn = (card) => act((state) => deal(state, card, round, { player: null, hand: 0 }));
  if (upRank(round) !== "A") return turn("A");
  sheet(
    "The dealer's face-down card",
    h(
      ".keys.amounts",
      TENS.map((rank) => choice(rank, () => turn(rank))),
    ),
  );
}

function decide({ round }, action) {
  const { player, hand } = handInTurn(round);
  return hand?.actions.includes(action) && decision(round, player, hand, action);
}

const close = ({ round }) => round.phase === "paying" && { type: "round_closed", round: round.number };

export function keypad(signal) {
  const heading = h("p.clipped");
  const showHeading = region(heading, (place) =>
    place ? ["Next card: ", h("b", nameOf(place.player))] : "No card is due",
  );
  const ranks = RANKS.map((rank) => h("button", { onclick: () => act((state) => deal(state, rank)) }, rank));
  const decisions = Object.entries(DECISIONS).map(([action, label]) => ({
    action,
    key: h("button", { onclick: () => act((state) => decide(state, action)) }, label),
  }));
  const peek = h("button", { onclick: () => dealerHasBlackjack(store.state.round) }, "Dealer blackjack");
  const next = h("button.primary", { onclick: () => act(close) }, "Paid: next round");
  const element = h(
    "section.keypad.panel",
    { "aria-label": "Keypad" },
    heading,
    h(".keys.ranks", ranks),
    h(
      ".keys.decisions",
      decisions.map(({ key }) => key),
      peek,
      next,
    ),
    h("p.muted.wide-only", KEY_HELP),
  );

  addEventListener(
    "keydown",
    (event) => {
      const key = event.key.toLowerCase();
      if (element.hidden || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (document.querySelector("dialog[open]")) return;
      if (Object.hasOwn(RANK_KEYS, key)) act((state) => deal(state, RANK_KEYS[key]));
      else if (Object.hasOwn(DECISION_KEYS, key)) act((state) => decide(state, DECISION_KEYS[key]));
      else if (key === "b" && canPeek(store.state.round)) dealerHasBlackjack(store.state.round);
      else if (key === "n") act(close);
    },
    { signal },
  );

  function update({ round }) {
    const paying = round.phase === "paying";
    showHeading(round.next_card);
    for (const key of ranks) key.disabled = !round.next_card;
    for (const { action, key } of decisions) {
      key.hidden = paying;
      key.disabled = !handInTurn(round).hand?.actions.includes(action);
    }
    peek.hidden = paying || round.rules.hole_card !== "peek";
    peek.disabled = !canPeek(round);
    next.hidden = !paying;
  }

  return { element, update };
}
