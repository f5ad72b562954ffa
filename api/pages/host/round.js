// A round's hands, open or long closed, with every card and bet a button that corrects it.

import { card } from "../shared/cards.js";
import { tint } from "../shared/colours.js";
import { h, regions } from "../shared/dom.js";
import { amount, capital, dealerTitle, insuranceLine, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { handResult } from "../shared/wording.js";
import { addButton, fixBet, fixCard, playerMenu, spokenButtons } from "./fixes.js";
import { decision } from "./keypad.js";
import { drawDealerLine, drawSeatLine } from "./seat-lines.js";
import { act } from "./store.js";

export const NARROW = matchMedia("(max-width: 899px)");
const ROOM_FOR_PANELS = 2; // seats, on a phone with the keypad up
const NO_CARDS = { hand: 0, cards: [], actions: [], outcome: null, net: null };

const paidLine = (paid) =>
  paid ? `The dealer ${paid > 0 ? "gave" : "took"} ${amount(Math.abs(paid))}.` : "No chips changed hands.";

/** The round's players, and in an open round also those not dealt in yet. */
function playersOf(state, round) {
  const names = new Set(round.players.map(({ name }) => name));
  const waiting = state.players
    .filter(
      ({ name, status }) => !names.has(name) && (round.phase === "closed" ? status !== "left" : status === "playing"),
    )
    .map(({ name, usual_bet }) => ({
      name,
      bet: round.phase === "closed" || round.skipping.includes(name) ? 0 : usual_bet,
      basis: "assumed",
      hands: [],
    }));
  const seat = ({ name }) => state.players.findIndex((player) => player.name === name);
  return [...round.players, ...waiting].sort((a, b) => seat(a) - seat(b));
}

export function roundEditor({ explain = false } = {}) {
  const element = h(".stack.editor");
  let latest; // sheets open on the round as it is when tapped, not as it was when a row was drawn

  function drawCards(player, hand) {
    const place = { player, hand: hand.hand };
    return h(
      ".cards",
      hand.cards.map((shown) => card(shown, () => fixCard(latest, place, shown))),
      addButton(() => latest, place),
    );
  }

  function drawHand(player, hand, isTurn, isOpen) {
    const offered = spokenButtons(() => latest, player, hand, isTurn);
    const claim = () => act(decision(latest, player, hand, "claim"));
    const plain21 = isOpen && hand.total === 21 && hand.label !== "blackjack";
    return h(
      isTurn ? ".held.playing" : ".held",
      drawCards(player.name, hand),
      h(
        "p.reading",
        hand.cards.length > 0 && h("b", capital(hand.label)),
        hand.doubled && h("span.muted", "doubled"),
        hand.outcome && h(`span.${trend(hand.net)}`, handResult(hand)),
      ),
      h(".row", offered, plain21 && h("button", { onclick: claim }, "Claims blackjack")),
      explain && hand.reason && h("p.muted.reason", hand.reason),
    );
  }

  function drawPlayer({ player, hands, parts, turn, isOpen }) {
    const { name, bet, basis, insurance, paid, payout } = player;
    return h(
      turn === null ? "section.panel" : "section.panel.turn",
      { "aria-label": name, style: tint(name) },
      h(
        "header",
        h("h2.clipped.player", turn !== null && "▶\ufe0e ", drawName(parts)),
        h(
          "button",
          { onclick: () => fixBet(latest, player) },
          bet ? `Bet ${amount(bet)}` : "No bet",
          bet > 0 && basis === "assumed" && h("small.muted", "as usual"),
        ),
        h("button", { "aria-label": `More for ${name}`, onclick: () => playerMenu(latest, player) }, "More"),
      ),
      hands.map((hand) => drawHand(player, hand, hand.hand === turn, isOpen)),
      insurance > 0 && h("p.muted", insuranceLine(player)),
      payout && h("p.payout", payout.text, explain && paid !== null && h("span.muted", ` ${paidLine(paid)}`)),
    );
  }

  const drawDealer = ({ dealer, name }) =>
    h(
      "section.panel.dealer",
      { "aria-label": "Dealer" },
      h("h2.clipped", dealerTitle(name)),
      h(
        ".held",
        drawCards(null, { hand: 0, ...dealer }),
        h("p.reading", dealer.cards.length > 0 && h("b", capital(dealer.label))),
      ),
    );

  function drawRow(row) {
    if (row.inLines) return (row.dealer ? drawDealerLine : drawSeatLine)(() => latest, row);
    return row.dealer ? drawDealer(row) : drawPlayer(row);
  }

  const showRows = regions(element, ".seat-row", drawRow);

  function update(state, round) {
    const isOpen = round.phase !== "closed";
    const players = playersOf(state, round);
    const inLines = !explain && NARROW.matches && players.length > ROOM_FOR_PANELS;
    latest = { ...round, players };
    element.classList.toggle("in-lines", inLines);
    element.dataset.seats = players.length;
    showRows([
      { dealer: round.dealer, name: round.dealt_by, inLines },
      ...players.map((player) => ({
        player,
        hands: player.hands.length ? player.hands : [NO_CARDS],
        parts: nameParts(player.name, namesOf(players)),
        isOpen,
        inLines,
        turn: round.turn?.player === player.name ? round.turn.hand : null,
      })),
    ]);
  }

  function reveal(player) {
    const row =
      player === undefined ? null : element.children[latest.players.findIndex(({ name }) => name === player) + 1];
    row?.scrollIntoView({ block: "nearest" });
  }

  return { element, update, reveal };
}
