// Marking each seat on the live picture by hand: by tapping, by dragging or by arrow keys.

import { fill, h } from "../../shared/dom.js";
import { at, inside, livePicture, pointIn } from "../../shared/picture.js";
import { button } from "../sheet.js";
import { changeSetup, saveTable, store } from "../store.js";

const NUDGE = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Each spot is a field of the table, with the words that ask for it. */
function spotsOf(table) {
  return [
    { holder: table, key: "dealer_at", label: "Dealer", ask: "where the dealer's up card lands" },
    ...table.players.flatMap((holder) => [
      { holder, key: "cards_at", label: holder.name, ask: `where ${holder.name}'s first card lands` },
      { holder, key: "bet_at", label: `${holder.name}'s bet`, ask: `${holder.name}'s betting spot` },
    ]),
  ];
}

export const needsMarks = ({ dealer_at, players }) => players.some(({ cards_at }) => !cards_at || !dealer_at);

export function seatsStep(signal, tonight) {
  const table = structuredClone(tonight ? store.setup.tonight : store.setup.table);
  const hasLeft = ({ name }) => store.state.players.some((one) => one.name === name && one.status === "left");
  if (tonight) table.players = table.players.filter((guest) => !hasLeft(guest));
  const picture = livePicture(signal);
  const pins = picture.appendChild(h(".pins"));
  const prompt = h("p.prompt", { role: "status" });
  const nextSpot = () => spotsOf(table).find(({ holder, key }) => !holder[key]);

  /** A pin takes touches from a finger's width around it, so on a phone those of two seats can overlap. */
  function nearestPin({ clientX, clientY }) {
    const away = (pin) => {
      const { x, y, width, height } = pin.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    };
    return [...pins.children].sort((a, b) => away(a) - away(b))[0];
  }

  function drawPin({ holder, key, label }) {
    const pin = h(
      `button.pin.${key}`,
      { type: "button", style: at(holder[key]), "aria-label": label },
      h("span", key === "bet_at" ? "bet" : label),
    );
    const move = (point) => Object.assign(pin.style, at((holder[key] = point)));
    pin.onpointerdown = (event) => nearestPin(event).setPointerCapture(event.pointerId);
    pin.onpointermove = (event) => pin.hasPointerCapture(event.pointerId) && move(pointIn(picture, event));
    pin.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      move(inside(holder[key].map((part, axis) => part + ARROWS[event.key][axis] * NUDGE)));
    };
    return pin;
  }

  function draw() {
    const spot = nextSpot();
    fill(
      pins,
      spotsOf(table)
        .filter(({ holder, key }) => holder[key])
        .map(drawPin),
    );
    fill(prompt, spot ? `Tap ${spot.ask}.` : "Every seat is marked. Drag any that is off.");
    byKeys.hidden = !spot;
    pins.classList.toggle("placed", !spot);
  }

  function place(point) {
    const spot = nextSpot();
    if (!spot) return;
    spot.holder[spot.key] = point;
    draw();
    pins.querySelector(`[aria-label="${CSS.escape(spot.label)}"]`).focus({ preventScroll: true });
  }

  function clear() {
    for (const { holder, key } of spotsOf(table)) holder[key] = null;
    draw();
  }

  function save() {
    const { naturalWidth, naturalHeight } = picture.querySelector("img");
    const marked = { ...table, shape: naturalWidth / naturalHeight || table.shape };
    return tonight ? changeSetup("PUT", "/api/setup/seats", marked) : saveTable(marked);
  }

  const byKeys = button("Place with arrow keys", () => place([0.5, 0.5]), "wide-only");
  pins.onclick = (event) => event.target === pins && place(pointIn(picture, event));
  draw();
  return { element: [prompt, picture, h(".row", button("Start again", clear), byKeys)], save };
}
