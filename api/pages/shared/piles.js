// How each player's real chips stand against the score, in words that blame nobody.

import { h } from "./dom.js";
import { amount, listed } from "./format.js";

const HINDRANCES = {
  hidden: ["Chips hidden from view", "Stand the stacks side by side, clear of hands and mugs."],
  "cut-off": ["Chips partly outside the picture", "Move them further in."],
  "too-steep": ["Chips not counted", "The camera looks too steeply down on them: take a close-up photo."],
  unclear: ["Chips not counted", "Sort them by colour and stand the stacks apart, or take a close-up photo."],
  beans: ["Chips not counted", "Beans and buttons are counted only as bets and winnings: type the total."],
};

export const adviceOn = (hindrance) => HINDRANCES[hindrance][1];

/** {kind, text, advice}, or null. A difference stays up while the pile is hidden; an old agreement does not. */
export function pileNews({ name, pile }, { rounds_played, uncounted_piles, camera }) {
  const fresh = pile?.after_round >= rounds_played;
  const [hindered, advice] =
    (!fresh && Object.hasOwn(uncounted_piles, name) && HINDRANCES[uncounted_piles[name]]) || [];
  if (pile?.difference) {
    const side = pile.difference > 0 ? "over" : "under";
    const text = `Chips ${amount(Math.abs(pile.difference))} ${side} the score ${pile.since}`;
    return { kind: "differs", text, advice: hindered && `${hindered} just now. ${advice}` };
  }
  if (hindered) return { kind: "uncounted", text: hindered, advice };
  if (!pile) return null;
  const beingCounted = camera === "live" && pile.after_round === rounds_played - 1;
  if (fresh || beingCounted) return { kind: "agrees", text: "Chips match the score" };
  const when = pile.after_round ? `after round ${pile.after_round}` : "at the start";
  return { kind: "uncounted", text: `Chips matched ${when}` };
}

/** For everyone who is still at the table, and has any. */
export const allPileNews = (state) =>
  state.players
    .filter(({ status }) => status !== "left")
    .map((player) => ({ name: player.name, ...pileNews(player, state) }))
    .filter(({ text }) => text);

const lower = (text) => text.charAt(0).toLowerCase() + text.slice(1);

/** [{name, kind, text}]: those of whom the same is said share a line. */
export function drawPiles(piles) {
  const alike = (text) => piles.filter((pile) => pile.text === text);
  return [...new Set(piles.map(({ text }) => text))]
    .map(alike)
    .map((group) =>
      h(`p.pile.${group[0].kind}`, h("b", `${listed(group.map(({ name }) => name))}: `), lower(group[0].text)),
    );
}
