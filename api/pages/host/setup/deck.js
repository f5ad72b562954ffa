// The deck check, and teaching the cards that it reads wrongly.

import { call } from "../../shared/api.js";
import { RANKS, SUITS } from "../../shared/cards.js";
import { h, region } from "../../shared/dom.js";
import { capital, plural } from "../../shared/format.js";
import { at, cardLabel, livePicture, pointIn, untangle } from "../../shared/picture.js";
import { button, choice, sheet, toast } from "../sheet.js";
import { followSight } from "./sight.js";

export function deckStep(signal) {
  const picture = livePicture(signal);
  const pins = picture.appendChild(h(".pins"));
  const findings = h(".stack", { role: "status" }, h("p.notice", "Looking…"));

  function ask(where, readAs) {
    async function teach(card) {
      await call("POST", "/api/lessons/cards", { at: where, card });
      toast(`Taught: ${cardLabel(card)}`);
      await readAgain();
    }
    const askSuit = (rank) =>
      sheet(
        `${rank} of…`,
        h(
          ".keys.words",
          Object.entries(SUITS).map(([suit, name]) => choice(capital(name), () => teach(rank + suit))),
        ),
      );
    sheet(
      "Which card is this?",
      readAs && choice(`It is ${cardLabel(readAs)}`, () => teach(readAs), "primary"),
      h(
        ".keys.ranks",
        RANKS.map((rank) => button(rank, () => askSuit(rank))),
      ),
    );
  }

  const forget = () => call("DELETE", "/api/lessons/cards").then(readAgain);
  const showFindings = region(findings, (sentences, taught) => [
    sentences.map((sentence) => h("p.notice", sentence)),
    taught > 0 && h(".row", `${plural(taught, "card")} taught.`, button("Forget them", forget, "danger")),
  ]);
  const showPins = region(
    pins,
    (cards) =>
      cards.map(({ card, at: where, suspect }) =>
        h(
          `button.mark${suspect ? ".suspect" : ""}`,
          { type: "button", style: at(where), onclick: () => ask(where, card) },
          cardLabel(card),
          suspect && "?",
        ),
      ),
    untangle,
  );
  const readAgain = followSight(
    signal,
    findings,
    ({ deck, cards, taught_cards }) => (showFindings(deck, taught_cards), showPins(cards)),
    (problem) => showFindings([problem], 0),
  );
  pins.onclick = (event) => event.target === pins && ask(pointIn(picture, event));

  const advice =
    "Spread one deck face up with every corner showing. To teach a card that is misread or missed, tap its corner. Gather the deck before you go on.";
  return { element: [h("p.muted", advice), findings, picture] };
}
