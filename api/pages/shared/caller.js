// The caller. Only voices on the device itself are used: the others send the words to a server.

import { newsreader } from "./news.js";
import { playSounds, wakeSounds } from "./sounds.js";

const DEVICE_KEY = "upcard-device";
const LATE_MS = 3_000;
const LONGEST_MS_A_LETTER = 150; // some voices never report that they have finished
const ASKED_FOR = ["ruling", "guide", "tutorial"]; // said even when the caller keeps to rulings

const voices = () => window.speechSynthesis?.getVoices().filter((v) => v.localService && /^en/i.test(v.lang)) ?? [];
export const hasVoice = () => voices().length > 0;

export function deviceId() {
  if (!localStorage.getItem(DEVICE_KEY))
    localStorage.setItem(DEVICE_KEY, crypto.getRandomValues(new Uint32Array(2)).join("-"));
  return localStorage.getItem(DEVICE_KEY);
}

export function say(text, onDone) {
  if (!hasVoice()) return onDone?.();
  const utterance = new SpeechSynthesisUtterance(text.replace(/(\d):(\d)/g, "$1 to $2"));
  utterance.voice = voices().find((voice) => voice.default) ?? voices()[0];
  utterance.rate = 1.1;
  utterance.onend = utterance.onerror = onDone;
  speechSynthesis.speak(utterance);
}

/**
 * Returns hear(state), which speaks and sounds the news whenever isChosen(show). It is never late: a line that has
 * stopped being true is dropped or cut off, one that has waited is dropped, and a ruling goes before all else.
 */
export function caller(isChosen) {
  const read = newsreader();
  let waiting = [];
  let speaking, watchdog, show;

  function next() {
    clearTimeout(watchdog);
    waiting = waiting.filter(({ kind, since }) => ASKED_FOR.includes(kind) || Date.now() - since < LATE_MS);
    const line = (speaking = waiting.shift());
    if (!line) return;
    const done = () => speaking === line && next();
    watchdog = setTimeout(done, 1_000 + line.text.length * LONGEST_MS_A_LETTER);
    say(line.text, done);
  }

  for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => show && isChosen(show) && wakeSounds());
  voices(); // the first asking makes the browser load them

  return (state) => {
    show = state.show;
    const { facts, fresh } = read(state);
    const isOn = isChosen(show) && show.caller !== "off";
    const isWanted = ({ kind }) => isOn && (show.caller === "full" || ASKED_FOR.includes(kind));
    const holds = (line) => isWanted(line) && facts.some(({ key }) => key === line.key);
    if (isChosen(show) && show.sounds) playSounds(fresh.map(({ kind }) => kind));

    const lines = fresh.filter((fact) => fact.text && isWanted(fact));
    const added = [...new Map(lines.map((line) => [line.text, { ...line, since: Date.now() }])).values()];
    const isRuling = ({ kind }) => kind === "ruling";
    waiting = [...waiting.filter(holds), ...added].sort((a, b) => isRuling(b) - isRuling(a));
    if (speaking && (!holds(speaking) || (!isRuling(speaking) && added.some(isRuling)))) {
      speaking = null;
      speechSynthesis.cancel();
    }
    if (!speaking) next();
  };
}
