// A round's hands, open or long closed, with every card and bet a button that corrects it.

import { card } from "../shared/cards.js";
import { h, regions } from "../shared/dom.js";
import { OUTCOMES, amount, capital, insuranceLine, nameOf, signed, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { addCard, fixBet, fixCard, playerMenu } from "./fixes.js";
import { decision } from "./keypad.js";
import { act } from "./store.js";

const SPOKEN = { insure: "Insure", "even-money": "Even money", surrender: "Surrender" };
const NO_CARDS = { hand: 0, cards: [], actions: [], outcome: null, net: null };

/** The round's players, and in an open round also those not dealt in yet. */
function playersOf(state, round) {
  const names = new Set(round.players.map(({ name }) => name));
  const waiting = state.players
    .filter(
      ({ name, status }) => !names.has(name) && (round.phase === "closed" ? status !== "left" : status === "playing"),
    )
    .map(({ name, usual_bet }) => ({
      name,
      bet: round.phase === "closed" ? 0 : usual_bet,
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
      h(
        "button.card.add",
        { "aria-label": `Add a card for ${nameOf(player)}`, onclick: () => addCard(latest, place) },
        h("b", "+"),
      ),
    );
  }

  function drawHand(player, hand, isTurn, isOpen) {
    const said = (action, label) => h("button", { onclick: () => act(decision(latest, player, hand, action)) }, label);
    const offered = isOpen
      ? hand.actions.filter((action) => action in SPOKEN && (action !== "surrender" || isTurn))
      : [];
    const plain21 = isOpen && hand.total === 21 && hand.label !== "blackjack";
    return h(
      isTurn ? ".held.playing" : ".held",
      drawCards(player.name, hand),
      h(
        "p.reading",
        hand.cards.length > 0 && h("b", capital(hand.label)),
        hand.doubled && h("span.muted", "doubled"),
        hand.outcome &&
          h(
            `span.${trend(hand.net)}`,
            !/^(bust|blackjack)$/.test(hand.outcome) && OUTCOMES[hand.outcome],
            hand.net !== 0 && ` ${signed(hand.net)}`,
          ),
      ),
      (plain21 || offered.length > 0) &&
        h(
          ".row",
          offered.map((action) => said(action, SPOKEN[action])),
          plain21 && said("claim", "Claims blackjack"),
        ),
      explain && hand.reason && h("p.muted.reason", hand.reason),
    );
  }

  function drawPlayer({ player, parts, turn, isOpen }) {
    const { name, bet, basis, insurance, paid, payout } = player;
    const hands = player.hands.length ? player.hands : [NO_CARDS];
    return h(
      turn === null ? "section.panel" : "section.panel.turn",
      { "aria-label": name },
      h(
        "header",
        h("h2.clipped", turn !== null && "▶ ", drawName(parts)),
        h(
          "button",
          { onclick: () => fixBet(latest, player) },
          bet ? `Bet ${amount(bet)}` : "No bet",
          bet > 0 && basis === "assumed" && h("small.muted", "assumed"),
        ),
        h("button", { "aria-label": `More for ${name}`, onclick: () => playerMenu(latest, player) }, "More"),
      ),
      hands.map((hand) => drawHand(player, hand, hand.hand === turn, isOpen)),
      insurance > 0 && h("p.muted", insuranceLine(player)),
      payout &&
        h(
          "p.payout",
          payout.text,
          explain && paid !== null && h("span.muted", ` Really changed hands: ${signed(paid)}.`),
        ),
    );
  }

  const drawDealer = ({ dealer, name }) =>
    h(
      "section.panel.dealer",
      { "aria-label": "Dealer" },
      h("h2.clipped", name ? `Dealer · ${name}` : "Dealer"),
      h(
        ".held",
        drawCards(null, { hand: 0, ...dealer }),
        h("p.reading", dealer.cards.length > 0 && h("b", capital(dealer.label))),
      ),
    );

  const showRows = regions(element, ".seat-row", (row) => (row.dealer ? drawDealer(row) : drawPlayer(row)));

  function update(state, round) {
    const isOpen = round.phase !== "closed";
    const players = playersOf(state, round);
    latest = { ...round, players };
    showRows([
      { dealer: round.dealer, name: isOpen && state.dealer },
      ...players.map((player) => ({
        player,
        parts: nameParts(player.name, namesOf(players)),
        isOpen,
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
