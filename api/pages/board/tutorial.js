// The lesson on the screen. The host's runs on every screen at once; anyone can also take it alone.

import { call, hasToken } from "../shared/api.js";
import { cards, parseCard } from "../shared/cards.js";
import { h, region } from "../shared/dom.js";
import { poll } from "../shared/picture.js";
import { tutorialSteps } from "../shared/tutorial.js";

const LOOK_EVERY_MS = 800;

/** Any suit will do, and each real card stands for one of the lesson's. */
function tick(rows, seen) {
  const spare = seen.map((code) => parseCard(code).rank);
  const isThere = (code) => {
    const place = spare.indexOf(parseCard(code).rank);
    return place >= 0 && Boolean(spare.splice(place, 1));
  };
  return rows.flatMap((row) => row.cards).filter(isThere).length;
}

function drawTask(rows, seen, watched) {
  if (!rows.length) return h("p.guide", "Clear the table and shuffle before the lesson ends.");
  const [found, wanted] = [tick(rows, seen), rows.flatMap((row) => row.cards).length];
  const progress = found === wanted ? "All there!" : `The camera sees ${found} of ${wanted}.`;
  return h("p.guide", "Find these cards, in any suit, and lay them out. ", watched && h("b", progress));
}

/** `redraw` asks for a new render. Returns {begin(), within(state), show(state)}. */
export function tutorialScreen(screen, redraw) {
  let own = null;
  let seen = [];
  let latest;

  const isHosts = () => latest.show.tutorial !== null;
  function turnTo(step) {
    if (isHosts()) return call("PATCH", "/api/show", { tutorial: step }).catch(() => {});
    own = step;
    redraw();
  }

  const draw = region(screen, (steps, place, real, watched, mayTurn, found) => {
    const { title, text, rows } = steps[place];
    const key = (label, step, kind = "") => h(`button.${kind}`, { onclick: () => turnTo(step) }, label);
    const isLast = place === steps.length - 1;
    return [
      h("header", h("p.eyebrow", `Blackjack in five minutes · ${place + 1} of ${steps.length}`), h("h2", title)),
      h("p", text),
      h(
        ".examples",
        rows.map((row) => h("div", h("p", row.title), cards(row.cards.map((card) => ({ card }))), h("b", row.note))),
      ),
      real && drawTask(rows, found, watched),
      mayTurn &&
        h(
          ".switches",
          isLast ? key("Finish", null, "primary") : key("Carry on", place + 1, "primary"),
          place > 0 && key("Previous", place - 1),
          !isLast && key("End the lesson", null),
        ),
    ];
  });

  poll(new AbortController().signal, screen, LOOK_EVERY_MS, async () => {
    if (!isHosts() || !latest.show.real_cards) return;
    seen = await call("GET", "/api/show/cards").catch(() => []);
    redraw();
  });

  return {
    begin() {
      turnTo(0);
      screen.querySelector("button")?.focus();
    },
    /** The state as this screen should show it. */
    within(state) {
      latest = state;
      if (isHosts()) own = null;
      return own === null ? state : { ...state, show: { ...state.show, tutorial: own, real_cards: false } };
    },
    show({ show, rules, camera }) {
      const steps = tutorialSteps(rules);
      screen.hidden = !steps[show.tutorial];
      if (!screen.hidden)
        draw(steps, show.tutorial, show.real_cards, camera !== "none", !isHosts() || hasToken(), seen);
    },
  };
}
