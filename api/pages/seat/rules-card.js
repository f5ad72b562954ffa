// The game on one card, in tonight's rules.

import { h } from "../shared/dom.js";
import { blackjackWins } from "../shared/format.js";
import { sheet } from "../host/sheet.js";

function entries(rules) {
  return {
    "The aim": "Get nearer to 21 than the dealer. Over 21 you are bust, and lose.",
    Cards: "2 to 10 count their number. Jack, queen and king count 10. An ace is 11 (a “soft” hand) or 1.",
    "Hit or stand": "Hit to take a card. Stand to keep what you have.",
    Double: "On your first two cards, double your bet and take exactly one more.",
    Split: rules.max_hands > 1 && "With a pair, put out a second bet and play two hands.",
    Insurance: rules.insurance && "Against an ace, bet half as much again that the dealer has blackjack. It pays 2 to 1.",
    Surrender: rules.surrender !== "none" && "Before any other move, give up the hand and keep half your bet.",
    Charlie: rules.charlie > 0 && `${rules.charlie} cards without a bust win at once.`,
    "The dealer": `Draws to 16 and stands on 17${rules.dealer_hits_soft_17 ? ", but draws on a soft 17" : ""}.`,
    Winning: "A win pays as much as your bet. On a tie your bet comes back.",
    Blackjack: `An ace and a ten-card as your first two cards. A bet of 10 wins ${blackjackWins(rules, 10)}. Any other 21 is only 21.`,
  };
}

export function showRules({ rules, house_rules }) {
  sheet(
    "How to play",
    h(
      "dl.rules-card",
      Object.entries(entries(rules)).map(([term, text]) => text && [h("dt", term), h("dd", text)]),
    ),
    h("h3.eyebrow", "At this table"),
    h(
      "ul.muted",
      house_rules.map((line) => h("li", line)),
    ),
    h("p.links.row", h("a", { href: "/source" }, "Upcard's source code")),
  );
}
