// Names that stay apart when there is no room for all their letters.

import { h } from "./dom.js";

const SHARED_START = 4; // letters: any fewer are never all that shows
const KEPT_END = 2;

/** A name as [what it shares with the likest of `names`, the rest], or whole if none begins like it. */
export function nameParts(name, names) {
  const letters = [...name];
  const shared = (other) => {
    const differs = letters.findIndex((letter, index) => letter !== [...other][index]);
    return differs < 0 ? letters.length : differs;
  };
  const length = Math.max(0, ...names.filter((other) => other !== name).map(shared));
  return length < SHARED_START ? [name, ""] : [letters.slice(0, length).join(""), letters.slice(length).join("")];
}

export const namesOf = (players) => players.map(({ name }) => name);

/** The shared start gives way first: "Christo…M" beside "Christo…W". */
export const drawName = ([start, rest]) =>
  rest ? h("span.name", h("span.clipped", start), h("span.clipped", rest)) : start;

/** The same for a drawing, where the letters have to be counted. */
export function shortName([start, rest], most) {
  if ([...start, ...rest].length <= most) return start + rest;
  const end = [...rest.trim()].slice(0, KEPT_END);
  return [...[...start].slice(0, most - 1 - end.length), "…", ...end].join("");
}
