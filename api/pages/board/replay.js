// Check the tape: a ruling's few seconds, or a hand that the host has sent, played over the table.

import { fill, h, pause, prefersStillness } from "../shared/dom.js";
import { findTape, handDeck, tapeDeck } from "../shared/tape.js";
import { drawCalls } from "./calls.js";

const WRITTEN_MS = 400; // a call is out a moment before its last picture is on disk
const HOLD_MS = 5_000;
const MOST_WAITING = 2; // any more would keep the game off the screen

const isSame = (one, other) => one.round === other.round && one.key === other.key;

export function replayScreen(screen) {
  let waiting = [];
  let current;

  async function deckFor({ call, hand }) {
    if (hand) return handDeck(hand.round, hand.player).catch(() => null);
    await pause(WRITTEN_MS);
    const shots = await findTape({ round: call.round, call: call.key });
    return shots.length > 0 && { ...tapeDeck(call.round, shots, { closeUp: true }), last: shots.length - 1 };
  }

  async function next() {
    current?.stop.abort();
    screen.hidden = true;
    const item = (current = waiting.shift());
    if (!item) return;
    const { call, hand, asked, stop } = item;
    const deck = await deckFor(item);
    if (stop.signal.aborted) return;
    if (deck || asked) {
      const title = hand && h("h2", `Round ${hand.round} again`, hand.player && `: ${hand.player}'s hand`);
      const picture = deck ? deck.element : h("p.muted", "The camera kept no tape of this.");
      fill(screen, picture, title ?? drawCalls([{ ...call, picture: null }]), h("button", { onclick: next }, "Close"));
      screen.hidden = false;
      if (deck) await deck.play(stop.signal, prefersStillness() && !asked ? deck.last : 0);
      await pause(HOLD_MS);
    }
    if (current === item) next();
  }

  function add(item) {
    const added = { ...item, stop: new AbortController() };
    waiting = item.asked ? [added] : [...waiting, added].slice(0, MOST_WAITING);
    if (item.asked || !current) next();
  }

  return {
    offer: (call) => add({ call }),
    playCall: (call) => add({ call, asked: true }),
    playHand: (hand) => add({ hand, asked: true }),
    /** A call that has been overruled or put right is not replayed. */
    keepTo(calls) {
      const stands = ({ call }) => !call || calls.some((each) => isSame(each, call));
      waiting = waiting.filter(stands);
      if (current && !stands(current)) next();
    },
  };
}
