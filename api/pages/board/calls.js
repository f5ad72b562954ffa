// What the referee has to say: calls, and what the dealer must do now.

import { h } from "../shared/dom.js";
import { amount, recentCalls } from "../shared/format.js";
import { callPicture } from "../shared/picture.js";
import { callKind, callTitle } from "../shared/wording.js";

const TURN_MS = 6_000;
const LEVELS = ["foul", "question", "note"]; // the gravest first

/** Those of the gravest level that there is, and no sentence twice. */
export function callsOnShow(state) {
  const calls = [...new Map(recentCalls(state).map((call) => [call.message, call])).values()];
  const gravest = LEVELS.find((level) => calls.some((call) => call.level === level));
  return calls.filter(({ level }) => level === gravest);
}

/** `onTape(call)` plays a ruling's tape, at a table that has a camera. */
export const drawCalls = (calls, onTape) =>
  calls.map((call, index) =>
    h(
      `.call.${callKind(call)}${index === calls.length - 1 ? "" : ".waiting"}`,
      callPicture(call),
      h(
        "p",
        h(
          "span.eyebrow",
          `${callTitle(call)} · round ${call.round}`,
          calls.length > 1 && ` · ${index + 1} of ${calls.length}`,
        ),
        h("span.message", call.message),
      ),
      onTape && call.level === "foul" && h("button", { onclick: () => onTape(call) }, "Check the tape"),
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

export function drawPrompt({ instruction, swept, caption, guide, advice, trouble }) {
  return [
    swept && h("p.eyebrow", `Round ${swept.number} is over`),
    h("p.instruction", instruction),
    caption && h("p.caption", `“${caption}”`),
    guide && h("p.guide", h("b", "Dealer: "), guide),
    swept?.nextBets.length > 0 &&
      h("p.advice", "Next bets: ", swept.nextBets.map(({ name, bet }) => `${name} ${amount(bet)}`).join(" · ")),
    advice && h("p.advice", h("b", "Coach: "), advice),
    trouble && h("p.down", trouble),
  ];
}
