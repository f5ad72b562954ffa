// Plays the tape of a call or a hand, with the cards or chips in question ringed.

import { cards } from "./cards.js";
import { fill, h, pause } from "./dom.js";
import { capital } from "./format.js";

const PICTURE_MS = 250;
const RINGED_MS = 700;
const DRAWN_CARD_MS = 600;
const WIDTH = 1280;
const CLOSE_UP = 1.6;

async function fetched(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** The shots of a call (by its key), of a player's hand, or of the round. None if the camera kept none. */
export function findTape({ round, call, player }) {
  const query = new URLSearchParams(call ? { call } : player ? { player } : {});
  return fetched(`/api/rounds/${round}/tape?${query}`)
    .then((response) => response.json())
    .catch(() => []);
}

/** The middle and the half-sizes, in pixels, of a box around these cards or chips. */
function around(rings, { width, height }) {
  const span = (middle) => {
    const ends = rings.flatMap((ring) => [-0.55, 0.55].map((side) => middle(ring) + side * ring.size * width));
    return [(Math.min(...ends) + Math.max(...ends)) / 2, (Math.max(...ends) - Math.min(...ends)) / 2];
  };
  const [[x, across], [y, down]] = [span((ring) => ring.x * width), span((ring) => ring.y * height)];
  return { x, y, across, down };
}

function paint(canvas, picture, rings, subject) {
  [canvas.width, canvas.height] = [WIDTH, Math.round((WIDTH * picture.height) / picture.width)];
  const pen = canvas.getContext("2d");
  if (subject.length) {
    const { x, y, across, down } = around(subject, canvas);
    const zoom = Math.max(1, Math.min(CLOSE_UP, canvas.width / across / 3, canvas.height / down / 3));
    const shift = (middle, size) => Math.min(0, Math.max(size / 2 - middle * zoom, size * (1 - zoom)));
    pen.setTransform(zoom, 0, 0, zoom, shift(x, canvas.width), shift(y, canvas.height));
  }
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  for (const chips of [false, true]) {
    const group = rings.filter((ring) => ring.chips === chips);
    if (!group.length) continue;
    const { x, y, across, down } = around(group, canvas);
    pen.beginPath();
    pen.ellipse(x, y, across * 1.15 + 10, down * 1.05 + 10, 0, 0, 2 * Math.PI);
    for (const [colour, width] of Object.entries({ "#081712": 9, "#ecc869": 5 })) {
      [pen.strokeStyle, pen.lineWidth] = [colour, width];
      pen.stroke();
    }
  }
}

/** {element, play(signal, from)}. A call's tape ends on its rings, and is shown closer. */
export function tapeDeck(round, shots, { closeUp = false } = {}) {
  const canvas = h("canvas", { role: "img", "aria-label": `The tape of round ${round}` });
  const note = h("figcaption", { hidden: true }, "The dealer's side is hidden while a card is face down");
  const subject = closeUp ? shots.at(-1).rings : [];
  const load = (shot) =>
    shot &&
    fetched(`/api/rounds/${round}/tape/${shot.picture}`)
      .then(async (response) => createImageBitmap(await response.blob()))
      .catch(() => null);

  async function play(signal, from = 0) {
    let coming = load(shots[from]);
    for (let place = from; place < shots.length; place++) {
      const { rings, covered } = shots[place];
      const picture = await coming;
      if (signal.aborted) return;
      coming = load(shots[place + 1]);
      if (!picture) continue;
      paint(canvas, picture, rings, subject);
      picture.close();
      note.hidden = !covered;
      await pause(rings.length ? RINGED_MS : PICTURE_MS);
    }
  }
  return { element: h("figure.tape", canvas, note), play };
}

/** With no film, the round is dealt again in drawn cards. */
function drawnDeck({ dealer, players }, player) {
  const seats = players.filter(({ name }) => !player || name === player);
  const hands = [...seats.flatMap(({ name, hands }) => hands.map((hand) => ({ ...hand, name }))), dealer];
  const opening = [0, 1].flatMap((place) => hands.map((hand) => hand.cards[place]));
  const order = [...opening, ...hands.flatMap((hand) => hand.cards.slice(2))].filter(Boolean);
  const element = h(".tape.drawn");

  function draw(dealt) {
    const rows = hands.map(({ name, label, cards: held }) => {
      const shown = held.filter((one) => dealt.includes(one));
      return h("div", h("b", name ?? "Dealer"), cards(shown), shown.length === held.length && capital(label));
    });
    fill(element, rows);
  }

  async function play(signal) {
    for (let count = 1; count <= order.length && !signal.aborted; count++) {
      draw(order.slice(0, count));
      await pause(DRAWN_CARD_MS);
    }
  }
  return { element, play };
}

/** A deck for any hand of any round, filmed or not. */
export async function handDeck(round, player) {
  const shots = await findTape({ round, player });
  if (shots.length) return tapeDeck(round, shots);
  return drawnDeck(await (await fetched(`/api/rounds/${round}`)).json(), player);
}
