// The console's controls for the television. `watch(listener)` calls back with each state; `onError` is given a message.

import { call } from "./api.js";
import { caller, deviceId, hasVoice, say } from "./caller.js";
import { fill, h, region } from "./dom.js";
import { wakeSounds } from "./sounds.js";
import { handDeck } from "./tape.js";
import { tutorialSteps } from "./tutorial.js";

const MODES = { full: "Everything", rulings: "Rulings only", off: "Off" };

const changer = (onError) => (change) => call("PATCH", "/api/show", change).catch((error) => onError(error.message));
const key = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);
const option = (label, chosen, onclick) => key(label, onclick, { "aria-pressed": String(chosen) });
const options = (title, ...keys) => h(".switches", { role: "group", "aria-label": title }, h("p.muted", title), keys);

/** Returns hear(state): this console is the caller whenever the host has chosen it. */
export const consoleCaller = () => caller(({ speaker }) => speaker === deviceId());

export function callerChoice(watch, onError) {
  const change = changer(onError);
  function speakHere() {
    wakeSounds();
    say("The caller is here."); // during the tap, or a phone would refuse all later speech
    change({ speaker: deviceId() });
  }
  const element = h("section.panel.stack", { "aria-label": "The caller" });
  const show = region(element, (mode, speaker, sounds, voiced) => [
    h("h2", "The caller"),
    options(
      "Says",
      Object.entries(MODES).map(([name, label]) => option(label, name === mode, () => change({ caller: name }))),
    ),
    options(
      "From",
      option("The TV", speaker === null, () => change({ speaker: null })),
      option("This device", speaker === deviceId(), speakHere),
    ),
    speaker === null && h("p.muted", "Press “Sound” on the TV once."),
    speaker === deviceId() && !voiced && h("p.down", "This device has no English voice of its own."),
    speaker !== null && speaker !== deviceId() && h("p.muted", "Another device is the caller."),
    options(
      "Card and chip sounds",
      option("On", sounds, () => change({ sounds: true })),
      option("Silent", !sounds, () => change({ sounds: false })),
    ),
  ]);
  watch(({ show: { caller: mode, speaker, sounds } }) => show(mode, speaker, sounds, hasVoice()));
  return element;
}

export function lessonRemote(watch, onError) {
  const change = changer(onError);
  const turnTo = (tutorial) => () => change({ tutorial });
  const begin = (real_cards) => () => change({ tutorial: 0, real_cards });

  const drawOffer = (guide) => [
    options("A five-minute lesson on the TV", key("With real cards", begin(true)), key("With none", begin(false))),
    options(
      "Talk a new dealer through each step",
      option("Guide the dealer", guide, () => change({ guide: !guide })),
    ),
  ];
  const drawPages = (place, titles, real) => [
    h("p", h("span.muted", `${place + 1} of ${titles.length} `), h("b", titles[place])),
    h(
      ".switches",
      key("Previous", turnTo(place - 1), { disabled: place === 0 }),
      place < titles.length - 1 && key("Carry on", turnTo(place + 1), { class: "primary" }),
      key("End the lesson", turnTo(null)),
    ),
    real && h("p.muted", "No score is kept meanwhile. Clear the table before you end it."),
  ];

  const element = h("section.panel.stack", { "aria-label": "Teaching" });
  const show = region(element, (place, titles, real, guide) => [
    h("h2", "Teach the game"),
    place === null ? drawOffer(guide) : drawPages(place, titles, real),
  ]);
  watch(({ show: { tutorial, real_cards, guide }, rules }) => {
    const titles = tutorialSteps(rules).map(({ title }) => title);
    show(tutorial, titles, real_cards, guide);
  });
  return element;
}

/** For a round in History: replays the whole of it, or the hand of one of `names`, here or on the TV. */
export function replayer(signal, round, names, onError) {
  const screen = h(".stack");
  let playing = new AbortController();
  signal.addEventListener("abort", () => playing.abort());

  async function replay(player) {
    playing.abort();
    const mine = (playing = new AbortController()).signal;
    const deck = await handDeck(round, player).catch(() => onError("The replay could not be loaded."));
    if (!deck || mine.aborted) return;
    fill(
      screen,
      deck.element,
      key("Show on the TV", () => changer(onError)({ replay: { round, player } })),
    );
    await deck.play(mine);
  }

  const keys = [null, ...names].map((name) => key(name ? `${name}'s hand` : "Whole round", () => replay(name)));
  return h("section.panel.stack", { "aria-label": "Replay" }, options("Replay", keys), screen);
}
