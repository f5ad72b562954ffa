// The live picture, with what the camera has made of it laid over the top.

import { call, loadPicture } from "./api.js";
import { h, pause, region } from "./dom.js";

const REFRESH_MS = 400;
const MOST_LIFT = 4; // label heights
const SUIT_SIGNS = { S: "♠\ufe0e", H: "♥\ufe0e", D: "♦\ufe0e", C: "♣\ufe0e" };

export const at = ([x, y]) => ({ left: `${x * 100}%`, top: `${y * 100}%` });

export const inside = (point) => point.map((part) => Number(Math.min(Math.max(part, 0), 1).toFixed(4)));
export const cardLabel = (code) => code.replace(/[SHDC]$/, (suit) => SUIT_SIGNS[suit]);

export function pointIn(picture, { clientX, clientY }) {
  const box = picture.getBoundingClientRect();
  return inside([(clientX - box.left) / box.width, (clientY - box.top) / box.height]);
}

/** Runs `work` again and again, never twice at once, while the page and the element are on show. */
export async function poll(signal, element, everyMs, work) {
  await Promise.resolve();
  while (!signal.aborted) {
    const onShow = !document.hidden && element.isConnected && !element.hidden;
    if (onShow) await work();
    await pause(onShow ? everyMs : 100);
  }
}

/** Lifts each label that would cover one below it, so that all the cards of a hand can be read. */
export function untangle(parent) {
  const placed = [];
  const labels = [...parent.children].map((label) => ({ label, box: label.getBoundingClientRect() }));
  for (const { label, box } of labels.sort((a, b) => b.box.top - a.box.top)) {
    const covers = (lift) => (other) =>
      box.left < other.right && other.left < box.right && Math.abs(box.top - lift - other.top) < box.height;
    let lift = 0;
    while (lift < MOST_LIFT * box.height && placed.some(covers(lift))) lift += box.height / 4;
    label.style.setProperty("--lift", `${lift}px`);
    placed.push({ left: box.left, right: box.right, top: box.top - lift });
  }
}

/** What the camera saw of a call, if it kept a picture. */
export const callPicture = ({ picture }) =>
  picture && h("img", { src: `/api/pictures/${encodeURIComponent(picture)}`, alt: "What the camera saw" });

function drawMark({ kind, at: where, label, owner, sure }) {
  const text = kind === "card" ? cardLabel(label) : kind === "back" ? "face down" : label;
  return h(
    `span.mark.${kind}-mark${owner ? "" : ".unowned"}`,
    { style: at(where), title: owner },
    text,
    !sure && text !== "?" && "?",
  );
}

/** The deck, the discards and the players' own piles would only be clutter. */
const isTelling = ({ kind, owner }) => owner || kind === "card";

export function livePicture(signal, { marks = false } = {}) {
  const image = h("img", { alt: "The live picture", draggable: "false", hidden: true });
  const waiting = h("p.muted", "Waiting for the camera…");
  const overlay = h(".marks", { "aria-hidden": "true" });
  const showMarks = region(overlay, (found) => found.filter(isTelling).map(drawMark), untangle);
  const element = h(".picture", image, waiting, overlay);

  poll(signal, element, REFRESH_MS, async () => {
    const width = Math.min(Math.max(Math.round(element.clientWidth * devicePixelRatio), 320), 1280);
    element.style.setProperty("--width", `${element.clientWidth}px`);
    try {
      await loadPicture(image, `/api/camera/picture?width=${width}`);
      [image.hidden, waiting.hidden] = [false, true];
      if (marks) showMarks(await call("GET", "/api/camera/marks"));
    } catch {
      showMarks([]); // the camera's lamp and the stale notice say why
    }
  });
  return element;
}
