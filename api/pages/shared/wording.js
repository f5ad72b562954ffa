// The referee's shorthand, put in words for a guest.

import { amount, listed } from "./format.js";

const PAYING = ["wrong_payout", "not_blackjack"];
const CALL_TITLES = { check: "Check the pay", foul: "Referee's call", question: "Question for the host", note: "Note" };

/** A call's level, except that a slip in paying is a friendly "check". */
export const callKind = ({ level, code }) => (level === "foul" && PAYING.includes(code) ? "check" : level);
export const callTitle = (call) => CALL_TITLES[callKind(call)];

const INSTRUCTIONS = [
  [/^Bust \((\d+)\): pay$/, "Dealer busts with $1"],
  [/^(.*\d): (draw|stand)$/, (_, total, verb) => `Dealer has ${total.toLowerCase()}, ${verb}s`],
  [/^Dealer has blackjack: .*/, "Dealer has blackjack"],
  [/^No hand left to beat: .*/, "Dealer need not draw"],
  [/^Turn the hole card$/, "Dealer turns the hidden card"],
  [/^Draw the second card$/, "Dealer takes a second card"],
  [/^Deal the up card$/, "Dealer takes a card, face up"],
  [/^Offer insurance and peek, then /, "Insurance, anyone? Dealer peeks, then "],
  [/^Offer insurance, then /, "Insurance, anyone? Then "],
  [/^Peek, then /, "Dealer peeks for blackjack, then "],
];

/** "16: draw" becomes "Dealer has 16, draws". */
export function whatNow({ instruction }) {
  const [pattern, words] = INSTRUCTIONS.find(([each]) => each.test(instruction)) ?? [];
  return pattern ? instruction.replace(pattern, words) : instruction;
}

const NO_GAIN = { push: "Tie: bet back", void: "No hand: bet back" };

/** "Wins 15", "Loses 10", "Tie: bet back". */
export const handResult = ({ outcome, net }) =>
  net ? `${net > 0 ? "Wins" : "Loses"} ${amount(Math.abs(net))}` : (NO_GAIN[outcome] ?? "Bet back");

/** What is too small for any chip to pay. */
export const stillOwed = (carried) => `still owed ${amount(carried)}`;

export const shuffleIsDue = ({ shoe, round, finished }) => shoe.shuffle_due && round.phase === "betting" && !finished;

export const TIME_TO_SHUFFLE = "Time to shuffle";
export const headline = (state) => (shuffleIsDue(state) ? TIME_TO_SHUFFLE : whatNow(state.round));

/** ["Ana and Ben", "share the night"]. */
export function winnerWords(players) {
  const best = players.filter(({ rank }) => rank === 1).map(({ name }) => name);
  return [listed(best), `${best.length > 1 ? "share" : "wins"} the night`];
}
