// The scoreboard, for a television or a guest's phone. It changes nothing in the score.

import { adoptToken, call, hasToken } from "../shared/api.js";
import { keepAwake } from "../shared/awake.js";
import { caller } from "../shared/caller.js";
import { chart } from "../shared/chart.js";
import { byId, h, region, regions } from "../shared/dom.js";
import { CAMERA_STATES, dealerLine, plural, roundCount, roundOnShow } from "../shared/format.js";
import { dealersStep } from "../shared/guide.js";
import { newsreader } from "../shared/news.js";
import { livePicture } from "../shared/picture.js";
import { allPileNews } from "../shared/piles.js";
import { follow } from "../shared/stream.js";
import { lessons } from "../shared/summary.js";
import { headline } from "../shared/wording.js";
import { callsOnShow, drawCalls, drawPrompt, takeTurns } from "./calls.js";
import { fullScreenSwitch, soundSwitch } from "./controls.js";
import { fit, measureFans } from "./fit.js";
import { move } from "./motion.js";
import { replayScreen } from "./replay.js";
import { drawDealer, drawSeat, seatsOf } from "./seats.js";
import { drawCorner, drawDealing, drawLuck, drawStandings } from "./side.js";
import { tutorialScreen } from "./tutorial.js";
import { drawWinner } from "./winner.js";

const DEMO_OVER = "That was the demo. For your own table, run “upcard serve”.";
const NO_VOICE = "This screen has no voice. The host can make a phone the caller.";
const NOTICE_MS = 8_000;
const WELCOME = [h(".verdict", h("p.eyebrow", "Welcome"), h("h1", "The host is setting up the table"))];
const CAPTIONED = ["blackjack", "charlie", "bust", "pay"];
const TELEVISION = matchMedia(document.querySelector("link[media]").media);

const costliestEach = (notes) =>
  notes.filter((note, index) => notes.findIndex(({ player }) => player === note.player) === index);

const replay = replayScreen(byId("replay"));
const tutorial = tutorialScreen(byId("tutorial"), redraw);
const isSoundOn = soundSwitch(byId("sound"), onSoundSwitched);
const hear = caller(({ speaker }) => isSoundOn(latest.demo) && speaker === null);
const read = newsreader();
const drawWithTape = (calls, filmed) => drawCalls(calls, filmed && replay.playCall);

const show = {
  progress: region(byId("progress"), (count, notes) => [h("h1", count), h("span.muted", notes)]),
  camera: region(byId("camera"), (state, demo, notice) =>
    notice ? notice : state !== "none" && h(`span.lamp.${state}`, demo && "Demo · ", CAMERA_STATES[state]),
  ),
  dealer: region(byId("dealer"), drawDealer),
  film: region(byId("film"), (shown) => shown && livePicture(new AbortController().signal, { marks: true })),
  calls: region(byId("calls"), drawWithTape),
  prompt: region(byId("prompt"), drawPrompt),
  seats: regions(byId("seats"), ".place", drawSeat),
  interlude: region(byId("interlude"), (night, fouls, filmed) =>
    night ? [drawWithTape(fouls, filmed), drawWinner(night)] : WELCOME,
  ),
  standings: region(byId("standings"), (players, piles, luck, notes) =>
    luck.length ? h(".stack", drawLuck(luck), lessons(notes)) : drawStandings(players, piles),
  ),
  dealing: region(byId("dealing"), drawDealing),
  chart: region(
    byId("chart"),
    (history, height) => history.length > 0 && [h("h2.eyebrow", "Round by round"), chart(history, 380, height)],
  ),
  corner: region(byId("corner"), drawCorner),
  rules: region(byId("rules"), (lines) => lines.map((line) => h("li", line))),
};

let latest, notice, caption, replayed, reviewed;
let review = { luck: [], dealing: [] };

function redraw() {
  if (latest) render(latest);
}

function onSoundSwitched(isMute) {
  notice = isMute && NO_VOICE;
  setTimeout(() => ((notice = null), redraw()), NOTICE_MS);
  redraw();
}

function fitAll() {
  ["says", "interlude", "tutorial", "standings"].map(byId).forEach(fit);
  measureFans();
}

/** Luck and the dealer's accuracy are not in the state, so they are asked for when they are due and have changed. */
async function fetchReview({ night, finished, version, rounds_played, last_round, show: { guide } }) {
  const due = JSON.stringify([night, finished && version, guide && [rounds_played, last_round?.calls]]);
  if (due === reviewed) return;
  reviewed = due;
  const ask = (wanted, path) => (wanted ? call("GET", path).catch(() => []) : []);
  const [luck, dealing] = await Promise.all([ask(finished, "/api/luck"), ask(finished || guide, "/api/dealing")]);
  if (due !== reviewed) return;
  review = { luck, dealing };
  redraw();
}

function showTable(state) {
  const round = roundOnShow(state);
  const seats = seatsOf(state, round);
  const nextBets = state.round.players.map(({ name, bet }) => ({ name, bet }));
  byId("seats").dataset.count = seats.length;
  byId("felt").classList.toggle("crowded", seats.length > 4);
  show.dealer(round.dealer, round === state.round ? state.dealer : state.last_dealer, round.phase === "dealer");
  show.calls(callsOnShow(state), state.camera !== "none", state.night);
  show.prompt({
    instruction: headline(state),
    swept: round === state.round ? null : { number: round.number, nextBets },
    caption: state.show.caller === "full" && round === state.round && caption?.text,
    guide: state.show.guide && dealersStep(state),
    advice: state.advice?.text,
    trouble: state.trouble,
  });
  show.seats(seats);
}

function showWinner(state) {
  const { night, players, history, bank, rounds_played, settling_up } = state;
  const fouls = callsOnShow(state).filter(({ level }) => level === "foul");
  const result = state.finished && { night, players, history, bank, rounds_played, settling_up };
  show.interlude(result, fouls, state.camera !== "none");
}

function showSide(state) {
  const { players, finished, demo } = state;
  const aside = document.querySelector("aside");
  const isFilming = demo && hasToken() && !finished;
  show.film(isFilming);
  show.standings(players, allPileNews(state), finished ? review.luck : [], costliestEach(state.lessons));
  show.dealing(review.dealing, state.show.guide);
  const fillsTheSide = TELEVISION.matches && !finished;
  const height = fillsTheSide ? Math.max((isFilming ? 360 : 480) - 40 * players.length, 170) : 220;
  const isCrowdedOut = TELEVISION.matches && finished && players.length > 3;
  show.chart(state.rounds_played && !isCrowdedOut ? state.history : [], height);
  show.corner(state.guest_url, demo && finished ? [{ text: DEMO_OVER }] : state.adjustments.slice(-2));
  aside.classList.toggle("idle", ![...aside.children].some((panel) => panel.childElementCount));
}

function showTapes(state, fresh) {
  replay.keepTo([...state.round.calls, ...(state.last_round?.calls ?? [])]);
  const sent = state.show.replay;
  if (TELEVISION.matches) {
    fresh.filter(({ kind }) => kind === "ruling").forEach(({ call: made }) => replay.offer(made));
    if (sent && replayed !== undefined && sent.id !== replayed) replay.playHand(sent);
  }
  replayed = sent?.id ?? null;
}

function render(received) {
  latest = received;
  const state = tutorial.within(received);
  const { facts, fresh } = read(state);
  const playing = Boolean(state.night) && !state.finished;
  const captions = fresh.filter(({ kind }) => CAPTIONED.includes(kind));
  caption = captions.at(-1) ?? facts.find(({ key }) => key === caption?.key);

  tutorial.show(state);
  byId("felt").hidden = !byId("tutorial").hidden || !playing;
  byId("interlude").hidden = !byId("tutorial").hidden || playing;
  byId("mine").hidden = !state.night;
  document.body.classList.toggle("finished", state.finished);
  const cardsLeft = playing && `${plural(state.shoe.left, "card")} left`;
  show.progress(roundCount(state), [dealerLine(state), cardsLeft].filter(Boolean).join(" · "));
  show.camera(state.camera, state.demo, notice);
  show.rules(state.night ? state.house_rules : []);
  showTable(state);
  showWinner(state);
  showSide(state);
  fitAll();
  move(fresh);
  hear(state);
  showTapes(state, fresh);
  fetchReview(state);
}

takeTurns(byId("calls"), fitAll);
addEventListener("resize", fitAll);
TELEVISION.addEventListener("change", redraw);
document.fonts.addEventListener("loadingdone", fitAll);
adoptToken();
byId("console").hidden = !hasToken();
byId("learn").onclick = () => latest && tutorial.begin();
fullScreenSwitch(byId("full-screen"));
keepAwake();
follow(render);
