// Whose phone this is, and the key to their seat once the host has been asked. Both outlast a reload.

import { call, useSeatKey } from "../shared/api.js";
import { receive } from "../host/store.js";

const STORAGE_KEY = "upcard-seat";

let kept = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
useSeatKey(kept.key ?? "none");

function keep(changed) {
  kept = changed;
  localStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
  useSeatKey(kept.key ?? "none");
}

export const phoneIn = (state) => state.phones.find(({ id }) => id === kept.id) ?? null;
export const wasTurnedDown = (state) => Boolean(kept.id) && kept.night === state.night && !phoneIn(state);

/** The order of joining finds a player again after a change of name. */
export function nameIn(state) {
  const joined = state.history.map(({ name }) => name);
  const asKept = joined.includes(kept.name) ? kept.name : kept.night === state.night && joined[kept.joined];
  return phoneIn(state)?.player ?? (asKept || null);
}

export function become(name, { night, history }) {
  keep(name ? { name, night, joined: history.findIndex((player) => player.name === name) } : {});
}

export async function askHost(name, state) {
  const { id, key } = await call("POST", "/api/seat/requests", { player: name });
  const asked = await call("GET", "/api/state"); // the stream may not have brought the request yet
  become(name, state);
  keep({ ...kept, id, key });
  receive(asked);
}
