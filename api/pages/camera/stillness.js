// A table mostly lies still, and every picture costs the phone heat and the computer time: only changes are sent at speed.

const GRID = [192, 108];
const CHANGED = 14; // levels of green, in one cell
const CELLS = 6; // fewer may be a sensor's noise
const SETTLING_MS = 1_200; // the computer reads a place once it has seen it at rest, and a doubtful one again
const QUIET_EVERY_MS = 800; // well within the silence that counts as a lost camera

const grid = Object.assign(document.createElement("canvas"), { width: GRID[0], height: GRID[1] });
const context = grid.getContext("2d", { willReadFrequently: true });
let sent = [];
let [changedAt, sentAt] = [0, 0];

export function isWorthSending(video) {
  context.imageSmoothingQuality = "high";
  context.drawImage(video, 0, 0, ...GRID);
  const { data } = context.getImageData(0, 0, ...GRID);
  const now = performance.now();
  let changed = 0;
  for (let green = 1; green < data.length; green += 4) changed += !(Math.abs(data[green] - sent[green]) < CHANGED);
  if (changed >= CELLS) changedAt = now;
  if (now - changedAt > SETTLING_MS && now - sentAt < QUIET_EVERY_MS) return false;
  [sent, sentAt] = [data, now];
  return true;
}
