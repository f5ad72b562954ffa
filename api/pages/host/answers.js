// The answers to a question, as buttons. The camera's come with it; the referee's are the corrections that settle it.

import { call } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { addCard, fixBet, fixCard } from "./fixes.js";
import { dealerHasBlackjack } from "./keypad.js";
import { button } from "./sheet.js";
import { act } from "./store.js";

const MISSING_CARD = ["unread_card", "misdeal", "dealer_stopped_short"];
const ON_THE_BET = [
  "wrong_payout",
  "not_blackjack",
  "bet_changed",
  "bet_outside_limits",
  "bad_double",
  "bad_split",
  "bad_insurance",
];

const placesIn = (round) => [
  { player: null, hand: 0, cards: round.dealer.cards },
  ...round.players.flatMap(({ name, hands }) => hands.map(({ hand, cards }) => ({ player: name, hand, cards }))),
];

/** Opens the card that a question names, or else the hand's face-down card, or else asks for one more. */
function mendCards(round, { player, hand, card_id }) {
  const isMeant = (place) =>
    card_id ? place.cards.some(({ id }) => id === card_id) : place.player === player && place.hand === (hand ?? 0);
  const { cards, ...place } = placesIn(round).find(isMeant) ?? { player, hand: 0, cards: [] };
  const shown = cards.find(({ id, card }) => (card_id ? id === card_id : !card));
  return shown ? fixCard(round, place, shown) : addCard(round, place);
}

export function answers(question) {
  const { key, code, unheard, player } = question;
  const about = { round: question.round, player };
  const choose = (choice) => act({ type: "question_answered", round: question.round, question: key, choice });
  const leave = (label = "Leave it", kind) => button(label, () => choose(null), kind);
  const answer = (label, work, kind) =>
    button(
      label,
      async () => {
        const round = await call("GET", `/api/rounds/${question.round}`);
        await work(
          round,
          round.players.find(({ name }) => name === player),
        );
      },
      kind,
    );

  if (question.answers.length)
    return [
      question.answers.map((label, index) => button(label, () => choose(index), index ? "" : "primary")),
      leave(),
    ];
  if (unheard) {
    const yes = (round) =>
      unheard === "blackjack" ? dealerHasBlackjack(round) : act({ type: "decided", ...about, action: unheard });
    return [
      answer("Yes", yes, "primary"),
      answer("No", (_, { paid }) => act({ type: "paid", ...about, amount: paid })),
    ];
  }
  if (ON_THE_BET.includes(code) || code === "unsure_bet") {
    const yes = (_, seat) => (seat ? act({ type: "bet_placed", ...about, amount: seat.bet }) : choose(null));
    const other = (round) => fixBet(round, { name: player });
    return [answer("Yes, that was the bet", yes, "primary"), answer("Another bet…", other), leave()];
  }
  if (MISSING_CARD.includes(code))
    return [answer("Enter the card…", (round) => mendCards(round, question), "primary"), leave()];
  return [
    leave("It is right", "primary"),
    question.card_id
      ? answer("Change the card…", (round) => mendCards(round, question))
      : h("a.button", { href: `#history/${question.round}` }, "Correct the round…"),
  ];
}
