// Questions to answer in one tap, and calls to accept or overrule. Neither ever stops play.

import { fill, h, region } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { callPicture } from "../shared/picture.js";
import { callKind, callTitle } from "../shared/wording.js";
import { answers } from "./answers.js";
import { button } from "./sheet.js";
import { act } from "./store.js";

function rulings({ key, round, level }) {
  const overrule = (let_stand) => act({ type: "call_overruled", round, call: key, let_stand });
  return [
    button(level === "foul" ? "Go by the rules" : "Got it", () => overrule(false)),
    level === "foul" && button("Allow it this time", () => overrule(true)),
  ];
}

export function drawNotices(calls, openRound) {
  return calls.map((call) =>
    h(
      `section.notice.${callKind(call)}`,
      { "aria-label": callTitle(call) },
      callPicture(call),
      h("p", h("span.eyebrow", `${callTitle(call)} · round ${call.round}`), h("b", call.message)),
      h(
        ".row",
        call.level === "question" ? answers(call) : rulings(call),
        openRound && call.round !== openRound && h("a.button", { href: `#history/${call.round}` }, "Open the round"),
      ),
    ),
  );
}

/** Questions left over from earlier rounds are folded away, so that they never push the table off the screen. */
export function foldedQuestions() {
  const [summary, list] = [h("summary"), h(".stack")];
  const element = h("details.panel", summary, list);
  const show = region(list, drawNotices);

  function update(questions, openRound) {
    element.hidden = !questions.length;
    fill(summary, `${plural(questions.length, "question")} from earlier rounds`);
    show(questions, openRound);
  }

  return { element, update };
}
