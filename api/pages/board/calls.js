// What the referee has to say: calls, and what the dealer must do now.

import { h } from "../shared/dom.js";
import { LEVELS, amount, recentCalls } from "../shared/format.js";

const MOST_CALLS = 2; // more would not be legible from across the room; the console lists them all
const ORDER = Object.keys(LEVELS);

/** The gravest first, and no sentence twice. */
export function callsOnShow(state) {
  const bySentence = new Map(recentCalls(state).map((call) => [call.message, call]));
  return [...bySentence.values()].sort((a, b) => ORDER.indexOf(a.level) - ORDER.indexOf(b.level));
}

export function drawCalls(calls) {
  const more = calls.length - MOST_CALLS;
  return calls
    .slice(0, MOST_CALLS)
    .map(({ level, round, message, picture }, index) =>
      h(
        `.call.${level}`,
        picture && h("img", { src: `/api/pictures/${encodeURIComponent(picture)}`, alt: "What the camera saw" }),
        h(
          "p",
          h("span.eyebrow", `${LEVELS[level]} · round ${round}`, index > 0 && more > 0 && ` · and ${more} more`),
          h("span.message", message),
        ),
      ),
    );
}

export function drawPrompt(instruction, swept, advice, trouble) {
  return [
    swept && h("p.eyebrow", `Round ${swept.number} is settled`),
    h("p.instruction", instruction),
    swept?.nextBets.length > 0 &&
      h("p.advice", swept.nextBets.map(({ name, bet }) => `${name} ${amount(bet)}`).join(" · ")),
    advice && h("p.advice", h("b", "Coach "), advice),
    trouble && h("p.down", trouble),
  ];
}
