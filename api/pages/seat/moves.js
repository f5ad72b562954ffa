// What a guest can do from the phone, once the host has allowed it.

import { call } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { amount } from "../shared/format.js";
import { amountSheet, button, confirmSheet, toast } from "../host/sheet.js";
import { receive } from "../host/store.js";

const MULTIPLES = [1, 2, 4];

async function tap(round, offer, more) {
  receive(await call("POST", "/api/seat/taps", { round, ...offer, ...more }));
}

function drawBets(offer, { round, bet, smallest, largest }) {
  const place = (value) => tap(round, offer, { amount: value });
  const likely = [...MULTIPLES.map((times) => Number((times * smallest).toFixed(4))), largest];
  const key = (value) => {
    const control = button(amount(value), () => place(value));
    control.setAttribute("aria-pressed", value === bet);
    return control;
  };
  if (largest < smallest) return h("p", "You have too few chips to bet. Ask the host for more.");
  return [
    h("h2", bet === null ? "Place your bet" : bet ? `Your bet is ${amount(bet)}` : "You are skipping this round"),
    h(".keys.amounts", [...new Set(likely)].filter((value) => value <= largest).map(key)),
    h(
      ".keys.words",
      button("Another amount…", () => amountSheet("Your bet", [], place)),
      button("Skip this round", () => place(0)),
    ),
  ];
}

function drawMove(offer, { round, bet, hands }) {
  const make = () => tap(round, offer);
  const half = amount(bet / 2);
  switch (offer.action) {
    case "insure":
      return button(`Insure for ${half}`, make);
    case "even-money":
      return button("Take even money", make);
    case "surrender":
      return button("Surrender…", () =>
        confirmSheet("Give up this hand?", `You lose half your bet: ${half}.`, "Surrender", make),
      );
    default: {
      const which = hands.length > 1 ? ` (hand ${hands.indexOf(offer.hand) + 1})` : "";
      return button(`Claim blackjack${which}`, () => make().then(() => toast("The table has your claim.")));
    }
  }
}

/** What the buttons need to know of the state. */
export function stakesOf({ round }, me) {
  const seat = round.players.find(({ name }) => name === me.name);
  const skips = round.skipping.includes(me.name);
  return {
    round: round.number,
    bet: seat?.bet ?? (skips ? 0 : null),
    hands: seat?.hands.map(({ hand }) => hand) ?? [],
    smallest: round.rules.min_bet,
    largest: Math.min(round.rules.max_bet, me.balance),
  };
}

export function drawMoves(offers, stakes) {
  if (offers[0]?.action === "bet") return drawBets(offers[0], stakes);
  const moves = offers.map((offer) => drawMove(offer, stakes));
  return moves.length ? h(".keys.words", moves) : h("p.muted", "Nothing to tap now. Tell the dealer to hit or stand.");
}

export function drawAsking(phone, wasTurnedDown, ask) {
  if (phone) return h("p", { role: "status" }, "Waiting for the host. Your number is ", h("b.code", phone.code));
  return [
    wasTurnedDown && h("p", { role: "status" }, "The host is not letting this phone play."),
    button("Ask to bet from this phone", ask, "primary"),
    h("p.muted", "If the host agrees, you can set your own bet, claim blackjack, insure and surrender."),
  ];
}
