// The page for play: what needs the host, the hands on the table, and the picture or the keypad.

import { h, region } from "../shared/dom.js";
import { CAMERA_STATES, amount, dealerLine, listed, recentCalls } from "../shared/format.js";
import { livePicture } from "../shared/picture.js";
import { cashUp, lessons, verdict } from "../shared/summary.js";
import { fixBet } from "./fixes.js";
import { keypad } from "./keypad.js";
import { exportButtons } from "./nights.js";
import { drawNotices, foldedQuestions } from "./notices.js";
import { offerRebuy } from "./players.js";
import { roundEditor } from "./round.js";
import { PHONE } from "./sharing.js";
import { button } from "./sheet.js";
import { act, store, watch } from "./store.js";
import { drawRulings, takeBack } from "./undo.js";

const hasCamera = ({ camera }) => ["live", "paused"].includes(camera);

/** A night's id starts with its date. */
const daysSince = (night) => Math.floor((Date.now() - new Date(`${night.slice(0, 10)}T00:00`)) / 86_400_000);

function drawWarnings(camera, phone, trouble, unplaced, daysOld) {
  return [
    daysOld > 1 &&
      h(
        ".notice.stack",
        `This night began ${daysOld} days ago, and was never ended.`,
        h("a.button.primary", { href: "#welcome" }, "Begin tonight's"),
      ),
    trouble && h("p.notice.foul", trouble),
    camera === "paused" && h("p.notice.question", "Play is not followed while a console is in the set-up or a check."),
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
    const bet = seat?.bet ?? usual_bet;
    const isShort = status === "playing" && balance < bet && !seat?.hands.some(({ cards }) => cards.length);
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
        button("Rebuy…", () => offerRebuy(name), "primary"),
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

function drawEnding(state) {
  if (!state) return null;
  const { ending } = state.ways_back;
  const more = { type: "rules_changed", rules: { ...state.next_rules, rounds: state.rounds_played + 10 } };
  return [
    verdict(state),
    h(".panel", cashUp(state)),
    h(
      ".row",
      h("a.button.primary", { href: "#welcome" }, "Another night"),
      state.rounds_left === 0 && !ending && button("Play 10 more rounds", () => act(more)),
      ending && button("Carry on playing", () => takeBack(ending)),
      exportButtons(state.night),
    ),
    lessons(state.lessons),
  ];
}

export function playPage(signal) {
  const parts = { warnings: h(".stack"), notices: h(".stack"), status: h(".status"), ending: h(".stack.ending") };
  const showWarnings = region(parts.warnings, drawWarnings);
  const [short, rulings] = [h(".stack"), h(".stack")];
  const showShort = region(short, drawShortOfChips);
  const showRulings = region(rulings, drawRulings);
  const showNotices = region(parts.notices, drawNotices);
  const earlier = foldedQuestions();
  const showEnding = region(parts.ending, drawEnding);
  const showStatus = region(parts.status, (instruction, dealer, advice, camera) => [
    h("h1", { "aria-live": "polite" }, instruction),
    h("p.muted", dealer, dealer && camera !== "none" && " · ", h(`span.lamp.${camera}`, CAMERA_STATES[camera])),
    advice && h("p", h("b", "Coach "), advice),
  ]);
  const editor = roundEditor();
  const pad = keypad(signal);
  const picture = livePicture(signal, { marks: true });
  let wantsKeys = false;
  let due;
  const firstRound = store.state.round.number;
  const keysSwitch = button("Tap cards in", () => ((wantsKeys = !wantsKeys), update(store.state)));
  const endRound = button("End round", () => act({ type: "round_closed", round: store.state.round.number }));
  const lastRound = h("a.button", "Last round");
  const table = h(
    ".stack.hands-column",
    parts.status,
    editor.element,
    h(".row", endRound, lastRound, keysSwitch),
    rulings,
  );

  function update(state) {
    if (!state.night) return;
    const { round, last_round, finished } = state;
    const keys = !finished && (wantsKeys || !hasCamera(state));
    const recent = recentCalls(state);
    showWarnings(
      state.camera,
      phoneTrouble(state),
      state.trouble,
      unplaced(state),
      finished || round.number > firstRound ? 0 : daysSince(state.night),
    );
    showShort(shortOfChips(state));
    showRulings(state.ways_back.rulings);
    showNotices(recent, round.number);
    earlier.update(
      state.questions.filter((call) => !recent.some((shown) => shown.round === call.round)),
      round.number,
    );
    showEnding(finished && state);
    showStatus(round.instruction, dealerLine(state), state.advice?.text, state.camera);
    editor.update(state, round);
    pad.update(state);
    table.hidden = finished;
    pad.element.hidden = !keys;
    picture.hidden = finished || state.camera === "none";
    keysSwitch.hidden = !hasCamera(state);
    keysSwitch.setAttribute("aria-pressed", wantsKeys);
    endRound.hidden = round.phase === "betting" || (keys && round.phase === "paying");
    lastRound.hidden = !last_round;
    lastRound.href = `#history/${last_round?.number}`;
    // With seven players on a phone, the hand being tapped in would otherwise be behind the keypad.
    if (keys && due !== round.next_card?.player) editor.reveal((due = round.next_card?.player));
  }

  watch(signal, update);
  return h(
    ".play",
    h(".stack.attention", parts.warnings, short, parts.notices, earlier.element, parts.ending),
    table,
    h(".tools", picture, pad.element),
  );
}
