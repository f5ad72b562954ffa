// The dealer's hand and each player's seat.

import { cards, chipList } from "../shared/cards.js";
import { tint } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { amount, capital, dealerTitle, insuranceLine, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { handResult, stillOwed } from "../shared/wording.js";

const HOW = { surrender: "Gave up", "even-money": "Even money" };

/** Everyone at the table, with their part in the round if they have one. */
export function seatsOf(state, round) {
  return state.players
    .map((standing) => ({
      standing,
      name: nameParts(standing.name, namesOf(state.players)),
      watched: state.camera !== "none",
      played: round.players.find((player) => player.name === standing.name),
      turn: round.turn?.player === standing.name ? round.turn.hand : null,
    }))
    .filter(({ standing, played }) => played || ["playing", "sitting-out"].includes(standing.status));
}

export function drawDealer(dealer, name, hasTurn) {
  return h(
    hasTurn ? ".seat.turn" : ".seat",
    h(
      "header",
      h("h2.clipped", dealerTitle(name)),
      h("b.total", dealer.cards.length > 0 && capital(dealer.label)),
    ),
    h(".hands", h(".hand", h(".fan", cards(dealer.cards)))),
  );
}

function drawHand(hand, isTurn, isSplit) {
  const [total, remark] = hand.label.split(/(?=, )/);
  const how = hand.doubled ? "Doubled" : HOW[hand.outcome];
  return h(
    isTurn && isSplit ? ".hand.playing" : ".hand",
    h(".fan", cards(hand.cards)),
    h(
      ".facts",
      hand.cards.length > 0 && h("b.total", capital(total), remark && h("small", remark)),
      hand.net === null
        ? h("span.stake", `${hand.doubled ? "Doubled" : "Bet"} ${amount(hand.stake)}`)
        : h(`span.stake.${trend(hand.net)}`, how && h("span.outcome", `${how} · `), h("b", handResult(hand))),
    ),
  );
}

function drawPayout({ hand_over, chips, carried }) {
  return [
    h("b", hand_over ? `Dealer ${hand_over > 0 ? "pays" : "takes"} ${amount(Math.abs(hand_over))}` : "Nothing to pay"),
    hand_over > 0 && chipList(chips),
    carried !== 0 && h("span.chip-count", stillOwed(carried)),
  ];
}

function drawFoot({ standing: { status }, played, watched }, hasTurn) {
  const insured = played && insuranceLine(played);
  if (hasTurn) return h("footer", h("b", "Your turn"));
  if (played?.held) return h("footer", "The host is checking this");
  if (played?.payout) return h("footer", drawPayout(played.payout), insured && h("span.chip-count", insured));
  const notes = [
    status === "sitting-out" && "Sitting out",
    insured,
    watched && played?.basis === "assumed" && "Bet not seen: taken as usual",
  ];
  return h("footer.muted", notes.filter(Boolean).join(" · "));
}

export function drawSeat(seat) {
  const { standing, played, turn } = seat;
  const hands = played?.hands ?? [];
  const looks = {
    turn: turn !== null,
    away: standing.status === "sitting-out",
    natural: hands.some(({ outcome }) => outcome === "blackjack"),
  };
  return h(
    ["section.seat", ...Object.keys(looks).filter((look) => looks[look])].join("."),
    { "aria-label": standing.name, style: tint(standing.name) },
    h("header", h("h2.clipped.player", drawName(seat.name)), h("b.balance", amount(standing.balance))),
    h(
      ".hands",
      { "data-count": Math.min(hands.length, 3) },
      hands.map((hand) => drawHand(hand, hand.hand === turn, hands.length > 1)),
    ),
    drawFoot(seat, turn !== null),
  );
}
