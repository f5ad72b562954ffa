// Tapping a round in: each rank goes to whoever is due a card, so a night with no camera is one tap a card.

import { RANKS } from "../shared/cards.js";
import { h, region } from "../shared/dom.js";
import { nameOf } from "../shared/format.js";
import { act } from "./store.js";

const RANK_KEYS = { ...Object.fromEntries(RANKS.map((rank) => [rank.toLowerCase(), rank])), 1: "A", 0: "10", t: "10" };
const DECISIONS = { stand: "Stand", double: "Double", split: "Split" };
const DECISION_KEYS = { s: "stand", d: "double", p: "split" };

function handInTurn({ turn, players }) {
  const player = players.find(({ name }) => name === turn?.player);
  return { player, hand: player?.hands.find(({ hand }) => hand === turn.hand) };
}

export const freeHand = (player) => Math.max(-1, ...player.hands.map(({ hand }) => hand)) + 1;

export function decision(round, player, hand, action, extra = {}) {
  const split = action === "split" && { new_hand: freeHand(player) };
  return { type: "decided", round: round.number, player: player.name, hand: hand.hand, action, ...split, ...extra };
}

function deal({ round }, card) {
  const place = round.next_card;
  const hole = place?.player === null && round.dealer.cards.find((shown) => !shown.card);
  if (hole) return { type: "card_amended", round: round.number, card_id: hole.id, card };
  return place && { type: "card_dealt", round: round.number, ...place, card };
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
  const next = h("button.primary", { onclick: () => act(close) }, "Paid: next round");
  const element = h(
    "section.keypad.panel",
    { "aria-label": "Keypad" },
    heading,
    h(".keys.ranks", ranks),
    h(
      ".keys.decisions",
      decisions.map(({ key }) => key),
      next,
    ),
    h("p.muted.wide-only", "Keys: 2 to 9, T, J, Q, K and A deal · S stands · D doubles · P splits · N ends the round"),
  );

  addEventListener(
    "keydown",
    (event) => {
      const key = event.key.toLowerCase();
      if (element.hidden || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (document.querySelector("dialog[open]")) return;
      if (Object.hasOwn(RANK_KEYS, key)) act((state) => deal(state, RANK_KEYS[key]));
      else if (Object.hasOwn(DECISION_KEYS, key)) act((state) => decide(state, DECISION_KEYS[key]));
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
    next.hidden = !paying;
  }

  return { element, update };
}
