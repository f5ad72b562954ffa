// What a new dealer should do next, spelt out.

import { amount, handInTurn, listed } from "./format.js";
import { shuffleIsDue } from "./wording.js";

function dealing({ next_card, dealer }) {
  if (next_card?.player) return `Give ${next_card.player} one card, face up.`;
  return `Give yourself ${dealer.cards.length ? "a second" : "one"} card, face up.`;
}

function playing(round) {
  const { instruction, rules, players, turn } = round;
  const { hand } = handInTurn(round);
  if (!hand) return "";
  if (hand.cards.length < 2) return `Give ${turn.player} one card on the split hand.`;
  const isFirst = players.every(({ hands }) => hands.length < 2 && !(hands[0]?.cards.length > 2));
  const opens = isFirst && players.find(({ hands }) => hands.some(({ label }) => label !== "blackjack"));
  return [
    rules.hole_card === "peek" && opens?.name === turn.player && "Your second card goes face down.",
    /^Offer insurance/.test(instruction) && "Ask who wants insurance, for up to half their bet.",
    /peek, then/i.test(instruction) && "Look at it in secret, and turn it over only if you have blackjack.",
    `Ask ${turn.player}: hit or stand? A hit gets one card.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function drawing({ dealer, rules }) {
  if (dealer.cards.filter(({ card }) => card).length < 2)
    return rules.hole_card === "peek" ? "Turn over your face-down card." : "Give yourself a second card.";
  return `You have ${dealer.label}, so you must take another card.`;
}

function paying({ players }) {
  const due = players.filter(({ payout, held }) => payout && !held);
  const those = (test, words) => listed(due.filter(({ payout }) => test(payout.hand_over)).map(words));
  const take = those(
    (sum) => sum < 0,
    ({ name, payout }) => `${amount(-payout.hand_over)} from ${name}`,
  );
  const pay = those(
    (sum) => sum > 0,
    ({ name, payout }) => `${name} ${amount(payout.hand_over)}`,
  );
  return ["No more cards.", take && `Take ${take}.`, pay && `Pay ${pay}.`, "Then gather the cards."]
    .filter(Boolean)
    .join(" ");
}

function betting({ rules, next_card }) {
  const first = next_card?.player ? ` Then give ${next_card.player} one card, face up.` : "";
  return `Wait for everyone to bet, from ${amount(rules.min_bet)} to ${amount(rules.max_bet)}.${first}`;
}

const STEPS = { betting, dealing, playing, dealer: drawing, paying };

export const dealersStep = (state) =>
  (shuffleIsDue(state) ? "Shuffle all the cards together. " : "") + (STEPS[state.round.phase]?.(state.round) ?? "");
