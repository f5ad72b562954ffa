// The page for play: what needs the host, the hands on the table, and the picture or the keypad.

import { chart } from "../shared/chart.js";
import { h, region } from "../shared/dom.js";
import { CAMERA_STATES, amount, dateOf, dealerLine, listed, plural, recentCalls } from "../shared/format.js";
import { livePicture } from "../shared/picture.js";
import { allPileNews, drawPiles } from "../shared/piles.js";
import { headline } from "../shared/wording.js";
import { drawStandings } from "../review/standings.js";
import { endingPage } from "./ending.js";
import { fixBet } from "./fixes.js";
import { keypad } from "./keypad.js";
import { drawNotices, foldedQuestions } from "./notices.js";
import { drawRequests, waiting } from "./phones.js";
import { offerRebuy } from "./players.js";
import { NARROW, roundEditor } from "./round.js";
import { PHONE } from "./sharing.js";
import { button } from "./sheet.js";
import { act, store, watch } from "./store.js";
import { drawRulings } from "./undo.js";

const hasCamera = ({ camera }) => ["live", "paused"].includes(camera);

const daysSince = (night) => Math.floor((Date.now() - dateOf(night)) / 86_400_000);

function drawWarnings(camera, phone, trouble, unplaced, daysOld) {
  return [
    daysOld > 1 &&
      h(
        ".notice.stack",
        `This night began ${daysOld} days ago, and was never ended.`,
        h("a.button.primary", { href: "#welcome" }, "Begin tonight's"),
      ),
    trouble && h("p.notice.foul", trouble),
    camera === "paused" &&
      h("p.notice.question", "The camera is not keeping score while the set-up, a check or a lesson is open."),
    phone && h(".notice.stack", phone, h("a.button", { href: "#table/camera" }, "Connect the phone")),
    camera === "lost" &&
      !phone &&
      h("p.notice.foul", "The camera has dropped out. Upcard keeps trying; until then, tap the cards in."),
    unplaced.length > 0 &&
      h(
        ".notice.stack",
        `The camera does not know where to look for ${listed(unplaced)}.`,
        h("a.button", { href: "#table/seats" }, "Show it"),
      ),
  ];
}

function phoneTrouble({ camera, guest_url, finished }) {
  if (store.setup.camera !== PHONE || finished || !["waiting", "lost"].includes(camera)) return null;
  if (!guest_url) return "The phone is cut off, because Upcard is closed to this Wi-Fi. Until then, tap the cards in.";
  return camera === "waiting" ? "The phone has not sent a picture yet." : null;
}

/** Those who cannot cover their bet, until they are dealt a card. */
function shortOfChips({ players, round, finished }) {
  if (finished || !["betting", "dealing"].includes(round.phase)) return [];
  return players.flatMap(({ name, status, balance, usual_bet }) => {
    const seat = round.players.find((player) => player.name === name);
    const bet = seat?.bet ?? (round.skipping.includes(name) ? 0 : usual_bet);
    const isShort = bet > 0 && status === "playing" && balance < bet && !seat?.hands.some(({ cards }) => cards.length);
    return isShort ? [{ name, balance, bet, canBet: balance >= round.rules.min_bet }] : [];
  });
}

const drawShortOfChips = (players) =>
  players.map(({ name, balance, bet, canBet }) =>
    h(
      "section.notice.question",
      { "aria-label": `${name} is short of chips` },
      h(
        "b",
        balance > 0
          ? `${name} has only ${amount(balance)}, and the bet is ${amount(bet)}.`
          : `${name} has nothing left.`,
      ),
      h(
        ".row",
        button("Buys more chips…", () => offerRebuy(name), "primary"),
        canBet && button("Bet less…", () => fixBet(store.state.round, { name })),
        button("Sits out", () => act({ type: "sat_out", player: name })),
      ),
    ),
  );

function unplaced(state) {
  if (state.camera === "none" || state.finished) return [];
  const { players, dealer_at } = store.setup.tonight;
  const placed = new Set(players.filter((player) => player.cards_at).map((player) => player.name));
  const names = state.players
    .filter(({ name, status }) => status === "playing" && !placed.has(name))
    .map(({ name }) => name);
  return dealer_at ? names : ["the dealer", ...names];
}

/** The count of cards, which becomes a prompt when the next round could run out. */
function drawShuffle({ text, shuffle_due, left }, isBetweenRounds) {
  const isPrompt = shuffle_due && isBetweenRounds;
  const shuffled = () => act(({ shoe }) => ({ type: "shuffled", round: shoe.shuffle_round }));
  return h(
    isPrompt ? "button.primary" : "button",
    { onclick: shuffled, title: text },
    "Shuffled ",
    h("small", `${plural(left, "card")} left`),
  );
}

const drawStatus = (instruction, dealer, advice, camera) => [
  h("h1", instruction),
  h("p.muted", dealer, dealer && camera !== "none" && " · ", h(`span.lamp.${camera}`, CAMERA_STATES[camera])),
  advice && h("p.advice", h("b", "Coach: "), advice),
];

const drawGlance = (players, piles, history) => [
  h(".stack", h("h2", "Standings"), drawStandings(players), h("div", drawPiles(piles))),
  history && chart(history, 380, 260),
];

function tableInPlay(signal) {
  const [status, shuffle, rulings] = [h(".status", { "aria-live": "polite" }), h(".shuffle"), h(".stack")];
  const [fromPhones, glance] = [h(".stack"), h("section.panel.glance")];
  const show = {
    status: region(status, drawStatus),
    shuffle: region(shuffle, drawShuffle),
    rulings: region(rulings, drawRulings),
    fromPhones: region(fromPhones, (steps) => steps.length > 0 && [h("h2.eyebrow", "From phones"), drawRulings(steps)]),
    glance: region(glance, drawGlance),
  };
  const editor = roundEditor();
  const pad = keypad(signal);
  const picture = livePicture(signal, { marks: true });
  let wantsKeys = false;
  let due;
  const keysSwitch = button("Tap cards in", () => ((wantsKeys = !wantsKeys), update(store.state)));
  const endRound = button("End round", () => act({ type: "round_closed", round: store.state.round.number }));
  const lastRound = h("a.button", "Last round");
  const hands = h(
    ".stack.hands-column",
    h(".title", status, shuffle),
    editor.element,
    h(".row", endRound, lastRound, keysSwitch),
    rulings,
    fromPhones,
  );

  function update(state) {
    const { round, last_round, finished, shoe } = state;
    const keys = !finished && (wantsKeys || !hasCamera(state));
    show.status(headline(state), dealerLine(state), state.advice?.text, state.camera);
    show.shuffle(shoe, ["betting", "paying"].includes(round.phase));
    show.rulings(state.ways_back.rulings);
    show.fromPhones(state.ways_back.phones);
    show.glance(state.players, allPileNews(state), state.rounds_played > 0 && state.history);
    editor.update(state, round);
    pad.update(state);
    hands.hidden = glance.hidden = finished;
    pad.element.hidden = !keys;
    picture.hidden = finished || state.camera === "none";
    keysSwitch.hidden = !hasCamera(state);
    keysSwitch.setAttribute("aria-pressed", wantsKeys);
    endRound.hidden = round.phase === "betting" || (keys && round.phase === "paying");
    lastRound.hidden = !last_round;
    lastRound.href = `#history/${last_round?.number}`;
    // Under a notice on a phone, the hand being tapped in would otherwise be behind the keypad.
    if (keys && due !== round.next_card?.player) editor.reveal((due = round.next_card?.player));
  }

  watch(signal, (state) => state.night && update(state));
  NARROW.addEventListener("change", () => update(store.state), { signal });
  return [hands, h(".tools", picture, pad.element, glance)];
}

export function playPage(signal) {
  const [warnings, requests, short, notices, ending] = Array.from({ length: 5 }, () => h(".stack"));
  let atTheEnd = new AbortController();
  const show = {
    warnings: region(warnings, drawWarnings),
    requests: region(requests, drawRequests),
    short: region(short, drawShortOfChips),
    notices: region(notices, drawNotices),
    ending: region(ending, (finished) => {
      atTheEnd.abort();
      return finished && endingPage((atTheEnd = new AbortController()).signal);
    }),
  };
  const earlier = foldedQuestions();
  const firstRound = store.state.round.number;

  signal.addEventListener("abort", () => atTheEnd.abort());
  watch(signal, (state) => {
    if (!state.night) return;
    const { round, finished } = state;
    const recent = recentCalls(state);
    const daysOld = finished || round.number > firstRound ? 0 : daysSince(state.night);
    show.warnings(state.camera, phoneTrouble(state), state.trouble, unplaced(state), daysOld);
    show.requests(finished ? [] : waiting(state));
    show.short(shortOfChips(state));
    show.notices(recent, round.number);
    earlier.update(
      state.questions.filter((call) => !recent.some((shown) => shown.round === call.round)),
      round.number,
    );
    show.ending(finished);
  });
  return h(
    ".play",
    h(".stack.attention", warnings, requests, short, notices, earlier.element, ending),
    tableInPlay(signal),
  );
}
