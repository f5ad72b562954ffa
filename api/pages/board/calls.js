// What the referee has to say: calls, and what the dealer must do now.

import { h } from "../shared/dom.js";
import { LEVELS, amount, recentCalls } from "../shared/format.js";

const TURN_MS = 6_000;

/** Those of the gravest level that there is, and no sentence twice. */
export function callsOnShow(state) {
  const calls = [...new Map(recentCalls(state).map((call) => [call.message, call])).values()];
  const gravest = Object.keys(LEVELS).find((level) => calls.some((call) => call.level === level));
  return calls.filter(({ level }) => level === gravest);
}

export const drawCalls = (calls) =>
  calls.map(({ level, round, message, picture }, index) =>
    h(
      `.call.${level}${index === calls.length - 1 ? "" : ".waiting"}`,
      picture && h("img", { src: `/api/pictures/${encodeURIComponent(picture)}`, alt: "What the camera saw" }),
      h(
        "p",
        h(
          "span.eyebrow",
          `${LEVELS[level]} · round ${round}`,
          calls.length > 1 && ` · ${index + 1} of ${calls.length}`,
        ),
        h("span.message", message),
      ),
    ),
  );

/** A television has room for one call at a size that reads across the room, so several take turns. */
export function takeTurns(parent, onTurn) {
  setInterval(() => {
    const shown = parent.querySelector(".call:not(.waiting)");
    if (!shown || parent.childElementCount === 1) return;
    shown.classList.add("waiting");
    (shown.nextElementSibling ?? parent.firstElementChild).classList.remove("waiting");
    onTurn();
  }, TURN_MS);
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
