// A colour for each player, the same on every page. It always goes with the name, so it is only a help.

import { h } from "./dom.js";

// Light enough to be text on any of the dark panels, and to carry --ink as a background.
const COLOURS = ["#7cc7ff", "#ff9ec7", "#ffb45e", "#c9b0ff", "#5fe3d4", "#d3ec6b", "#f3dcc0", "#ff9a85", "#a9c0d6"];

let people = [];

/** In the order of joining, which a change of seats or of name leaves be. follow() does this for tonight's players. */
export function assignColours(names) {
  people = [...names];
}

/** Someone who is not playing tonight gets the next colour. */
export function colourOf(name) {
  if (!people.includes(name)) people.push(name);
  return COLOURS[people.indexOf(name) % COLOURS.length];
}

/** A style that sets --player: h("b.player", { style: tint(name) }, name). */
export const tint = (name) => ({ "--player": colourOf(name) });

export const dot = (name) => h("span.dot", { style: tint(name), "aria-hidden": "true" });
