// Cards land, chips change hands, and a blackjack gets confetti. None of it carries anything that the words do not.

import { chip } from "../shared/cards.js";
import { colourOf } from "../shared/colours.js";
import { byId, h, prefersStillness } from "../shared/dom.js";

const EASE = "cubic-bezier(0.2, 0.8, 0.3, 1)";
const CONFETTI = 36;

const seatOf = (name) => [...document.querySelectorAll("#seats .seat")].find((seat) => seat.ariaLabel === name);

function middleOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

function fly(element, keyframes, timing) {
  element.classList.add("flying");
  document.body.append(element);
  element.animate(keyframes, { easing: EASE, fill: "both", ...timing }).onfinish = () => element.remove();
}

const place = ([x, y], rest = "") => `translate(${x}px, ${y}px) ${rest}`;

function landCard({ id }) {
  const card = [...document.querySelectorAll("#felt .card")].find(({ dataset }) => dataset.id === id);
  const lifted = { opacity: 0, transform: "translate(0.4em, -0.5em) rotate(18deg) scale(1.3)" };
  card?.animate([lifted, {}], { duration: 350, easing: EASE });
}

function moveChips({ kind, name }) {
  const seat = seatOf(name);
  if (!seat) return;
  const ends = [middleOf(byId("dealer")), middleOf(seat)];
  const [from, to] = kind === "win" ? ends : ends.reverse();
  const path = [
    { opacity: 0, transform: place(from) },
    { opacity: 1, offset: 0.2 },
    { opacity: 1, offset: 0.9 },
    { opacity: 0, transform: place(to) },
  ];
  for (const delay of [200, 320, 440])
    fly(chip(colourOf(name)), path, { duration: 1_000, delay, easing: "ease-in-out" });
}

function confetti(origin, colour, reach) {
  for (let piece = 0; piece < CONFETTI; piece++) {
    const [angle, far] = [Math.random() * 2 * Math.PI, reach * (0.3 + Math.random())];
    const landing = [origin[0] + far * Math.cos(angle), origin[1] + far * Math.sin(angle)];
    fly(
      h("span.confetti", { style: { background: piece % 2 ? colour : "var(--brass)" } }),
      [
        { transform: place(origin, "rotate(0deg)") },
        { opacity: 1, offset: 0.85 },
        { opacity: 0, transform: place(landing, `rotate(${Math.random() * 900}deg)`) },
      ],
      { duration: 1_800 },
    );
  }
}

function celebrate({ name }) {
  const seat = seatOf(name);
  if (!seat) return;
  seat.animate([{}, { transform: "scale(1.06)" }, {}], { duration: 700, easing: EASE });
  confetti(middleOf(seat), colourOf(name), seat.clientWidth * 0.8);
}

const MOVES = {
  card: landCard,
  win: moveChips,
  loss: moveChips,
  blackjack: celebrate,
  charlie: celebrate,
  winner: () => confetti(middleOf(document.querySelector(".verdict")), "var(--paper)", innerWidth / 3),
};

export function move(news) {
  if (!prefersStillness()) news.forEach((fact) => MOVES[fact.kind]?.(fact));
}
