// A round with one line for each seat, so that a phone shows a full table above the keypad.

import { card, cardName } from "../shared/cards.js";
import { tint } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { amount, capital, dealerTitle, nameOf, trend } from "../shared/format.js";
import { drawName } from "../shared/names.js";
import { addButton, fixBet, fixCard, fixHand, playerMenu, spokenButtons } from "./fixes.js";

const CARDS_THAT_FIT = 4; // as buttons of their own

function shortLabel({ cards, label, total }) {
  if (!cards.length) return "";
  return total > 21 ? "Bust" : label === "blackjack" || label.startsWith("soft") ? capital(label) : String(total);
}

const drawTotal = (text) => h(text.length > 7 ? "b.long" : "b", text);

/** A hand that does not fit is one button, which opens it. */
const packed = (latest, place, hand) =>
  h(
    "button.packed",
    {
      "aria-label": `${nameOf(place.player)}'s hand: ${hand.cards.map(({ card }) => cardName(card)).join(", ")}`,
      style: { "--count": hand.cards.length },
      onclick: () => fixHand(latest(), place, hand),
    },
    hand.cards.map((shown) => card(shown)),
  );

function drawHands(latest, player, hands, turn, spoken) {
  const [first] = hands;
  const placeOf = ({ hand }) => ({ player, hand });
  if (hands.length > 1 || first.cards.length > CARDS_THAT_FIT) {
    const buttons = hands.map((hand) => packed(latest, placeOf(hand), hand));
    if (hands.length > 1) buttons[hands.findIndex(({ hand }) => hand === turn)]?.classList.add("playing");
    return h(".cards", buttons);
  }
  return h(
    ".cards",
    first.cards.map((shown) => card(shown, () => fixCard(latest(), placeOf(first), shown))),
    (first.cards.length === 2 && spoken) || (first.cards.length < CARDS_THAT_FIT && addButton(latest, placeOf(first))),
  );
}

function drawDue({ payout, insurance, hands }) {
  if (!payout) return h("small.muted", insurance > 0 ? "Insured" : hands.some(({ doubled }) => doubled) && "Doubled");
  const due = payout.hand_over;
  return h(`small.${trend(due)}`, due ? `${due > 0 ? "Pay" : "Take"} ${amount(Math.abs(due))}` : "Keeps bet");
}

export function drawSeatLine(latest, { player, hands, parts, turn }) {
  const { name, bet, basis } = player;
  const [spoken] = spokenButtons(latest, player, hands[0], turn !== null).reverse();
  const inView = hands.find(({ hand }) => hand === turn) ?? (hands.length === 1 && hands[0]);
  return h(
    `section.seat-line${turn === null ? "" : ".turn"}`,
    { "aria-label": name, style: tint(name) },
    h(
      "button.who",
      { "aria-label": `More for ${name}`, onclick: () => playerMenu(latest(), player) },
      h("span.clipped", drawName(parts)),
    ),
    h(
      `button.bet${basis === "assumed" ? ".assumed" : ""}`,
      { onclick: () => fixBet(latest(), player) },
      bet ? [h("small", "Bet "), amount(bet)] : h("small", "No bet"),
    ),
    drawHands(latest, name, hands, turn, spoken),
    h("p.reading", drawTotal(inView ? shortLabel(inView) : hands.map(({ total }) => total).join(" ")), drawDue(player)),
  );
}

export const drawDealerLine = (latest, { dealer, name }) =>
  h(
    "section.seat-line.dealer",
    { "aria-label": "Dealer" },
    h("h2.clipped", dealerTitle(name)),
    drawHands(latest, null, [{ hand: 0, ...dealer }]),
    h("p.reading", drawTotal(shortLabel(dealer))),
  );
