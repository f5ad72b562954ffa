// Cards and chips as pictures. Suits are drawn, since phones turn the suit characters into emoji.

import { h, svg } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const RANK_WORDS = { A: "ace", J: "jack", Q: "queen", K: "king" };
const SUIT_PATHS = {
  S: "M12 1C9 6 2 9 2 14a4.7 4.7 0 0 0 8.8 2.3C10.6 19.3 9.6 21.3 8 23h8c-1.6-1.7-2.6-3.7-2.8-6.7A4.7 4.7 0 0 0 22 14c0-5-7-8-10-13z",
  H: "M12 22.5C9 17 1.5 13.5 1.5 7.5A5.4 5.4 0 0 1 12 5.7 5.4 5.4 0 0 1 22.5 7.5c0 6-7.5 9.5-10.5 15z",
  D: "M12 .5Q16 7 21 12q-5 5-9 11.5Q8 17 3 12q5-5 9-11.5z",
  C: "M12 1a5 5 0 0 0-4 8.2 5 5 0 1 0 2.9 7.3C10.7 19.4 9.6 21.4 8 23h8c-1.6-1.6-2.7-3.6-2.9-6.5A5 5 0 1 0 16 9.2 5 5 0 0 0 12 1z",
};

export function parseCard(code) {
  const [, rank, suit] = /^(.+?)([SHDC]?)$/.exec(code);
  return { rank, suit };
}

export function cardName(code) {
  if (!code) return "face-down card";
  const { rank, suit } = parseCard(code);
  return (RANK_WORDS[rank] ?? rank) + (suit ? ` of ${SUITS[suit]}` : "");
}

export const suitIcon = (suit) =>
  svg("svg.suit", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SUIT_PATHS[suit] }));

/** A card, which is a button if it is given `onclick`. */
export function card({ id, card: code, burned }, onclick) {
  const { rank, suit } = code ? parseCard(code) : {};
  const classes = ["card", !code && "back", "HD".includes(suit || "-") && "red", burned && "burned"].filter(Boolean);
  return h(
    `${onclick ? "button" : "span"}.${classes.join(".")}`,
    {
      role: !onclick && "img",
      "aria-label": cardName(code) + (burned ? ", does not count" : ""),
      "data-id": id,
      onclick,
    },
    code && h(rank === "10" ? "b.ten" : "b", rank),
    suit && suitIcon(suit),
  );
}

export const cards = (shown, onTap) =>
  h(
    ".cards",
    { style: { "--count": shown.length } },
    shown.map((one) => card(one, onTap && (() => onTap(one)))),
  );

const CHIP_COLOURS = { red: "#d2322d", blue: "#2b62d9", green: "#1fa055", black: "#1b1b1b", white: "#d8d4c8" };

export function chip(colour) {
  const known = CHIP_COLOURS[colour] ?? (CSS.supports("color", colour) ? colour : "#7d8a84");
  return h("span.chip", { style: { "--colour": known }, "aria-hidden": "true" });
}

/** {blue: 1, red: 2} in words as well as colours. */
export const chipList = (counts) =>
  Object.entries(counts).map(([colour, count]) => h("span.chip-count", chip(colour), `${count} ${colour}`));
