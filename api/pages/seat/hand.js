// One guest's stack and hand.

import { cards } from "../shared/cards.js";
import { h } from "../shared/dom.js";
import { amount, capital, insuranceLine, roundCount, roundOnShow, signed, trend } from "../shared/format.js";
import { callKind, callTitle, handResult, whatNow } from "../shared/wording.js";

const PLACES = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (rank) => rank + PLACES[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];
const AWAY = { dealing: "You are dealing", "sitting-out": "You are sitting out", left: "You have left the table" };

const figure = (label, value, kind = "") => h("div", h("dt.eyebrow", label), h(`dd.${kind}`, value));

export const drawStack = ({ name, balance, gain, rank }, count) => [
  h("h1.player", name),
  h(
    "dl.figures",
    figure("Chips", amount(balance)),
    figure("Tonight", signed(gain), trend(gain)),
    figure("Place", `${ordinal(rank)} of ${count}`),
  ),
];

/** All that the hand's panel is drawn from. */
export function handOf(state, me) {
  const round = roundOnShow(state);
  const isMyTurn = state.round.turn?.player === me.name;
  const isOver = round !== state.round;
  return {
    title: isOver ? "Last round" : roundCount(state),
    prompt: AWAY[me.status] ?? (isMyTurn ? "Your turn" : whatNow(state.round)),
    isMyTurn,
    dealer: round.dealer,
    seat: round.players.find(({ name }) => name === me.name),
    calls: round.calls.filter(({ player, level }) => player === me.name && level !== "question"),
  };
}

const drawHeld = (hand) =>
  h(
    ".held",
    cards(hand.cards),
    h(
      "p",
      h("b.total", capital(hand.label)),
      hand.outcome
        ? h(`b.${trend(hand.net)}`, handResult(hand))
        : h("span", `${hand.doubled ? "Doubled to" : "Bet"} ${amount(hand.stake)}`),
    ),
  );

export const drawHand = ({ title, prompt, isMyTurn, dealer, seat, calls }) => [
  h(isMyTurn ? "h2.prompt.mine" : "h2.prompt", prompt),
  h("p.eyebrow", title),
  dealer.cards.length > 0 && h(".held.dealers", cards(dealer.cards), h("p", `Dealer: ${dealer.label}`)),
  seat?.hands.filter((hand) => hand.cards.length).map(drawHeld),
  seat?.insurance > 0 && h("p", insuranceLine(seat)),
  calls.map((call) => h(`p.said.${callKind(call)}`, h("b", `${callTitle(call)}: `), call.message)),
];
