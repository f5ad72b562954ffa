// The picture of a finished night, drawn on this device, to send to friends or to keep.

import { rangeOf } from "./chart.js";
import { colourOf } from "./colours.js";
import { h } from "./dom.js";
import { dateOf, plural, signed } from "./format.js";
import { byRank } from "./summary.js";
import { winnerWords } from "./wording.js";

const [WIDTH, MARGIN, ROW] = [1080, 90, 66];
const CHART = { top: 420, height: 260 };
const [BRASS, TEXT, MUTED, WIN, LOSS] = ["#ecc869", "#f6f1e3", "#b0c5b8", "#8fe6ae", "#ffab9e"];
const FILE = "upcard-night.png";

function drawChart(pen, history) {
  const [low, high] = rangeOf(history);
  const line = (gains, colour, width) => {
    pen.beginPath();
    gains.forEach((gain, round) =>
      pen.lineTo(
        MARGIN + ((WIDTH - 2 * MARGIN) * round) / Math.max(gains.length - 1, 1),
        CHART.top + (CHART.height * (high - gain)) / (high - low),
      ),
    );
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round", lineCap: "round" }).stroke();
  };
  line([0, 0], "#fff4", 2);
  history.forEach(({ name, gains }) => line(gains, colourOf(name), 6));
}

async function nightPicture({ night, players, history, rounds_played }) {
  const ranked = byRank(players);
  const [winners, verb] = winnerWords(players);
  await document.fonts.load("800 1rem Figtree", `a${ranked.map(({ name }) => name).join("")}`);
  const listTop = CHART.top + CHART.height + 100;
  const height = Math.max(WIDTH, listTop + ranked.length * ROW + 80);
  const canvas = h("canvas", { width: WIDTH, height });
  const pen = canvas.getContext("2d");
  const write = (text, x, y, size, colour, align, room = WIDTH - 2 * MARGIN) => {
    Object.assign(pen, { font: `800 ${size}px Figtree, sans-serif`, fillStyle: colour, textAlign: align });
    pen.font = `800 ${size * Math.min(1, room / pen.measureText(text).width)}px Figtree, sans-serif`;
    pen.fillText(text, x, y);
  };

  const felt = pen.createRadialGradient(WIDTH / 2, 200, 50, WIDTH / 2, 400, height);
  felt.addColorStop(0, "#146044");
  felt.addColorStop(1, "#081712");
  pen.fillStyle = felt;
  pen.fillRect(0, 0, WIDTH, height);
  const day = dateOf(night).toLocaleDateString("en-GB", { dateStyle: "long" });
  write(`${day} · ${plural(rounds_played, "round")} of blackjack`, WIDTH / 2, 120, 34, MUTED, "center");
  write(winners, WIDTH / 2, 260, 130, ranked[1]?.rank === 1 ? BRASS : colourOf(winners), "center");
  write(verb, WIDTH / 2, 345, 60, BRASS, "center");
  drawChart(pen, history);
  ranked.forEach(({ rank, name, gain }, place) => {
    const y = listTop + place * ROW;
    write(rank, MARGIN, y, 46, MUTED, "left");
    write(name, MARGIN + 70, y, 46, colourOf(name), "left", 600);
    write(signed(gain), WIDTH - MARGIN, y, 46, gain > 0 ? WIN : gain < 0 ? LOSS : TEXT, "right", 220);
  });
  write("Refereed by Upcard", WIDTH / 2, height - 50, 28, MUTED, "center");
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** Opens the device's share sheet where it has one, and otherwise saves the picture. */
export function shareButton(state) {
  async function onclick() {
    const files = [new File([await nightPicture(state)], FILE, { type: "image/png" })];
    if (navigator.canShare?.({ files })) return navigator.share({ files }).catch(() => {}); // closed without sharing
    h("a", { href: URL.createObjectURL(files[0]), download: FILE }).click();
  }
  return (
    state.players.length > 0 && h("button.share", { type: "button", onclick }, "Share a picture of the night")
  );
}
