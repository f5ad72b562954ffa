// Each player's gain, round by round. Lines are named at their ends and differ in dash, so colour is only a help.

import { colourOf } from "./colours.js";
import { svg } from "./dom.js";
import { signed } from "./format.js";
import { nameParts, namesOf, shortName } from "./names.js";

const DASHES = ["none", "9 4", "2 5"];
const MARGIN = { left: 50, right: 84, top: 12, bottom: 26 };
const LABEL_GAP = 17;
const LABEL_LETTERS = 8;

/** Heights for the end labels, pushed apart where lines finish close together. */
function spread(heights, floor) {
  const order = heights.map((_, index) => index).sort((a, b) => heights[a] - heights[b]);
  const placed = [...heights];
  order.forEach((index, place) => {
    const lowest = floor - (order.length - 1 - place) * LABEL_GAP;
    const highest = place ? placed[order[place - 1]] + LABEL_GAP : -Infinity;
    placed[index] = Math.max(Math.min(placed[index], lowest), highest);
  });
  return placed;
}

/** The lowest and highest gain to draw. A long night has too many to spread into Math.min. */
export function rangeOf(history) {
  const all = history.flatMap(({ gains }) => gains);
  return [all.reduce((a, b) => Math.min(a, b), -10), all.reduce((a, b) => Math.max(a, b), 10)];
}

export function chart(history, width = 380, height = 220, step = "round") {
  const rounds = Math.max(1, ...history.map(({ gains }) => gains.length - 1));
  const [low, high] = rangeOf(history);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const x = (round) => MARGIN.left + ((right - MARGIN.left) * round) / rounds;
  const y = (gain) => bottom - ((bottom - MARGIN.top) * (gain - low)) / (high - low);
  const labels = spread(
    history.map(({ gains }) => y(gains.at(-1))),
    bottom,
  );
  const axis = { fill: "var(--muted)", "text-anchor": "end" };

  return svg(
    "svg.chart",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Each player's gain, ${step} by ${step}`,
      "font-size": 15,
    },
    [low, 0, high]
      .filter((gain) => gain === 0 || Math.abs(y(gain) - y(0)) > LABEL_GAP)
      .map((gain) => [
        svg("path", { d: `M${MARGIN.left} ${y(gain)}H${right}`, stroke: gain ? "var(--raised)" : "var(--muted)" }),
        svg("text", { x: MARGIN.left - 6, y: y(gain) + 5, ...axis }, signed(Math.round(gain))),
      ]),
    svg("text", { x: right, y: height - 4, ...axis }, `${step} ${rounds}`),
    history.map(({ name, gains }, index) => {
      const label = shortName(nameParts(name, namesOf(history)), LABEL_LETTERS);
      const colour = colourOf(name);
      return [
        svg("polyline", {
          points: gains.map((gain, round) => `${x(round).toFixed(1)},${y(gain).toFixed(1)}`).join(" "),
          fill: "none",
          stroke: colour,
          "stroke-width": 2.5,
          "stroke-linecap": "round",
          "stroke-linejoin": "round",
          "stroke-dasharray": DASHES[index % DASHES.length],
        }),
        svg("text", { x: right + 7, y: labels[index] + 5, fill: colour, "font-weight": 600 }, label),
      ];
    }),
  );
}
