// What the console knows, and the queue through which the host's taps reach the night.

import { Refused, call } from "../shared/api.js";
import { pause } from "../shared/dom.js";
import { toast } from "./sheet.js";

const TRIES = 6;
const RETRY_MS = 700;

export const store = { state: null, setup: null };
const changes = new EventTarget();
let queue = Promise.resolve();

/** Takes a state from the stream or from an answer, whichever is the newer. */
export function receive(state) {
  if (state.run === store.state?.run && state.revision <= store.state.revision) return;
  store.state = state;
  changes.dispatchEvent(new Event("state"));
}

/** Calls back now and on every change, until the signal says that the page has gone. */
export function watch(signal, listener) {
  changes.addEventListener("state", () => listener(store.state), { signal });
  if (store.state) listener(store.state);
}

/** Fetches again whenever the log has grown, and drops an answer that a newer one has overtaken. */
export function refetch(signal, path, onAnswer) {
  let version;
  watch(signal, async (state) => {
    if (state.version === version) return;
    version = state.version;
    const answer = await call("GET", path).catch((error) => {
      version = undefined; // so that the next state tries again
      toast(error.message);
    });
    if (answer && state.version === version && !signal.aborted) onAnswer(answer);
  });
}

export async function changeSetup(method, path, body) {
  store.setup = await call(method, path, body);
  changes.dispatchEvent(new Event("setup"));
}

/** As watch, for the set-up. */
export function watchSetup(signal, listener) {
  changes.addEventListener("setup", listener, { signal });
  listener();
}

/** For the next night: one that is in play is left as it is. */
export const saveTable = (changed) =>
  changeSetup("PUT", "/api/setup/table?tonight=false", { ...store.setup.table, ...changed });

// Not randomUUID, which pages served over plain HTTP do not get.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Each event has its id before it is first sent, so sending it again cannot count it twice. */
async function post(events) {
  if (!events.length) return;
  const tap = newId(); // what one tap logs is undone as one, by the start of its ids
  const body = {
    night: store.state.night,
    events: events.map((event, place) => ({ id: `${tap}~${place}`, ...event })),
  };
  for (let tries = 1; ; tries++) {
    try {
      return receive(await call("POST", "/api/events", body));
    } catch (error) {
      if (!(error instanceof Refused) || error.status || tries === TRIES) throw error;
      await pause(RETRY_MS);
    }
  }
}

/**
 * Logs events in the order tapped, and rejects if they are refused. A function is given the state as the taps
 * before it left it, so that quick taps on the keypad land on the right hands. When a tap fails, so do those that
 * wait behind it: each would land one place early.
 */
export function send(events) {
  const sent = queue.then(
    () => post([typeof events === "function" ? events(store.state) : events].flat().filter(Boolean)),
    (error) => {
      const cause = error.cause ?? error;
      throw new Error(`${cause.message} Your last taps were not saved.`, { cause });
    },
  );
  queue = sent;
  sent.catch(() => queue === sent && (queue = Promise.resolve()));
  return sent;
}

/** As send, for a tap that has nothing to do afterwards: a refusal is shown. */
export const act = (events) => send(events).catch((error) => toast(error.message));
