// The scoreboard: read-only, for a television or a guest's phone.

import { adoptToken, hasToken } from "../shared/api.js";
import { keepAwake } from "../shared/awake.js";
import { chart } from "../shared/chart.js";
import { byId, h, region, regions } from "../shared/dom.js";
import { CAMERA_STATES, dealerLine, roundCount, roundOnShow } from "../shared/format.js";
import { livePicture } from "../shared/picture.js";
import { follow } from "../shared/stream.js";
import { cashUp, lessons, verdict } from "../shared/summary.js";
import { callsOnShow, drawCalls, drawPrompt, takeTurns } from "./calls.js";
import { fit } from "./fit.js";
import { drawDealer, drawSeat, seatsOf } from "./seats.js";
import { drawCorner, drawStandings } from "./side.js";
import { speaker } from "./speech.js";

const DEMO_OVER = "That was the demo. For your own table, run “upcard serve”.";
const WELCOME = [h(".verdict", h("p.eyebrow", "Welcome"), h("h1", "The host is setting up the table"))];

const costliestEach = (notes) =>
  notes.filter((note, index) => notes.findIndex(({ player }) => player === note.player) === index);

const show = {
  progress: region(byId("progress"), (count, dealer) => [h("h1", count), h("span.muted", dealer)]),
  camera: region(byId("camera"), (state, demo) => h(`span.lamp.${state}`, demo && "Demo · ", CAMERA_STATES[state])),
  dealer: region(byId("dealer"), drawDealer),
  film: region(byId("film"), (shown) => shown && livePicture(new AbortController().signal, { marks: true })),
  calls: region(byId("calls"), drawCalls),
  prompt: region(byId("prompt"), drawPrompt),
  seats: regions(byId("seats"), ".place", drawSeat),
  interlude: region(byId("interlude"), (state) =>
    state ? [drawCalls(state.fouls), verdict(state), cashUp(state)] : WELCOME,
  ),
  standings: region(byId("standings"), (players, notes) => (notes.length ? lessons(notes) : drawStandings(players))),
  chart: region(
    byId("chart"),
    (history, height) => history.length > 0 && [h("h2.eyebrow", "The night so far"), chart(history, 380, height)],
  ),
  corner: region(byId("corner"), drawCorner),
  rules: region(byId("rules"), (lines) => lines.map((line) => h("li", line))),
};
const fitAll = () => ["says", "interlude", "standings"].map(byId).forEach(fit);
const speak = speaker(byId("speak"));

function render(state) {
  const playing = Boolean(state.night) && !state.finished;
  const round = roundOnShow(state);
  const calls = callsOnShow(state);
  const seats = seatsOf(state, round);
  const fouls = calls.filter(({ level }) => level === "foul");
  const nextBets = state.round.players.map(({ name, bet }) => ({ name, bet }));
  const { players, bank, rounds_played } = state;

  byId("felt").hidden = !playing;
  byId("interlude").hidden = playing;
  byId("seats").dataset.count = seats.length;
  show.progress(roundCount(state), dealerLine(state));
  show.camera(state.camera, state.demo);
  show.dealer(round.dealer, round === state.round ? state.dealer : state.last_dealer, round.phase === "dealer");
  show.film(state.demo && hasToken());
  show.calls(calls, state.night);
  show.prompt(
    state.demo && state.camera === "ended" ? DEMO_OVER : state.round.instruction,
    round === state.round ? null : { number: round.number, nextBets },
    state.advice?.text,
    state.trouble,
  );
  show.seats(seats);
  show.interlude(state.finished ? { players, bank, rounds_played, fouls } : null);
  show.standings(players, costliestEach(state.lessons));
  show.chart(rounds_played ? state.history : [], Math.max((state.demo ? 360 : 480) - 40 * players.length, 170));
  show.corner(state.guest_url, state.adjustments.slice(-2));
  show.rules(state.night ? state.house_rules : []);
  fitAll();
  speak(calls, state.night);
}

takeTurns(byId("calls"), fitAll);
addEventListener("resize", fitAll);
adoptToken();
byId("console").hidden = !hasToken();
keepAwake();
follow(render);
