// What is true of the table now, and which of that is new. The caller, the sounds and the motion all work from it.

import { amount, recentCalls, roundOnShow } from "./format.js";
import { dealersStep } from "./guide.js";
import { tutorialStep } from "./tutorial.js";
import { TIME_TO_SHUFFLE, shuffleIsDue, whatNow, winnerWords } from "./wording.js";

function cardFacts({ dealer, players }) {
  const shown = [...dealer.cards, ...players.flatMap(({ hands }) => hands.flatMap(({ cards }) => cards))];
  return shown.map(({ id, card }) => ({ kind: "card", key: `${id} ${Boolean(card)}`, id }));
}

function handFacts({ number, players }) {
  return players.flatMap(({ name, hands, held, payout }) =>
    hands.flatMap((hand) => {
      const fact = (kind, text) => ({ kind, key: `${number} ${name} ${hand.hand} ${kind}`, name, text });
      if (held) return [];
      const due = payout && hands.length === 1 ? payout.hand_over : hand.net;
      const pay = hand.net > 0 && due > 0 ? ` Pay ${amount(due)}` : "";
      return [
        hand.outcome === "blackjack" && fact("blackjack", `Blackjack, ${name}!${pay}`),
        hand.outcome === "win" && hand.charlie && fact("charlie", `Charlie, ${name}!${pay}`),
        hand.outcome === "bust" && fact("bust", `${name} busts`),
        hand.net > 0 && fact("win"),
        hand.net < 0 && fact("loss"),
      ];
    }),
  );
}

/** Those who were paid at once have been named already. */
function payFact({ number, phase, players }) {
  const waited = ({ hands }) => hands.some(({ outcome, charlie }) => outcome !== "blackjack" && !charlie);
  const winners = players.filter((player) => player.payout?.hand_over > 0 && !player.held && waited(player));
  const text = `Pay ${winners.map(({ name, payout }) => `${name} ${amount(payout.hand_over)}`).join(", ")}`;
  return ["paying", "closed"].includes(phase) && winners.length > 0 && { kind: "pay", key: `${number} ${text}`, text };
}

function promptFact(state) {
  const { round, show, finished } = state;
  const fact = (kind, text) => ({ kind, key: `${round.number} ${text}`, text });
  if (finished) return null;
  if (show.guide) return fact("guide", dealersStep(state));
  if (shuffleIsDue(state)) return fact("shuffle", TIME_TO_SHUFFLE);
  if (["betting", "dealing"].includes(round.phase)) return null;
  return fact("prompt", whatNow(round).replace(/ to play on (?!.* to play on )/, ", "));
}

function winnerFact({ finished, players, rounds_played }) {
  const text = `${winnerWords(players).join(" ")}!`;
  return finished && rounds_played > 0 && { kind: "winner", key: text, text };
}

const callFact = (call) => ({
  kind: call.level === "foul" ? "ruling" : "question",
  key: `${call.round} ${call.key}`,
  text: call.level === "foul" ? call.message : "A question for the host",
  call,
});

/** In the order in which they would be said. */
function factsOf(state) {
  const step = tutorialStep(state);
  if (step) return [{ kind: "tutorial", key: `step ${step.title}`, text: `${step.title}. ${step.text}` }];
  if (!state.night) return [];
  const round = roundOnShow(state);
  const calls = recentCalls(state).filter(({ level }) => level !== "note");
  return [
    ...cardFacts(round),
    ...calls.map(callFact),
    ...handFacts(round),
    promptFact(state),
    !state.show.guide && payFact(round),
    winnerFact(state),
  ].filter(Boolean);
}

/** Returns read(state), which gives the facts and those that are new. A night that has just been opened has no news. */
export function newsreader() {
  let known, night;
  return (state) => {
    const facts = factsOf(state);
    const fresh = known && night === state.night ? facts.filter(({ key }) => !known.has(key)) : [];
    const kept = tutorialStep(state) && known ? [...known].filter((key) => !key.startsWith("step ")) : [];
    [known, night] = [new Set([...kept, ...facts.map(({ key }) => key)]), state.night];
    return { facts, fresh };
  };
}
