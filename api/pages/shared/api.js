// Requests that carry the host's token, or the key to a guest's seat.

const TOKEN_KEY = "upcard-token";
const TIMEOUT_MS = 60_000;

export class Refused extends Error {
  constructor(status, message, about = {}) {
    super(message);
    this.about = about; // the rest of the refusal, such as the setting at fault
    this.status = status; // 0 when nothing answered
  }
}

/** The token arrives after the # of the host's link, which browsers never send. It is kept and taken off show. */
export function adoptToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!given) return;
  localStorage.setItem(TOKEN_KEY, given);
  history.replaceState(null, "", location.pathname);
}

export const hasToken = () => localStorage.getItem(TOKEN_KEY) !== null;

/** "players.0.stack: Input should be…" becomes "The stack should be…". */
function inWords(detail) {
  const [, place, fault] = /^(.*?): (.*)$/s.exec(detail) ?? [];
  const field = place
    ?.split(".")
    .reverse()
    .find((part) => /^[a-z_]+$/.test(part));
  return field ? `The ${field.replaceAll("_", " ")} ${fault.replace(/^\w+ (?=should)/, "")}` : detail;
}

let seatKey = null;

/** From now on this page asks as a guest's seat, even in the host's own browser. */
export const useSeatKey = (key) => (seatKey = key);

export async function request(method, path, body, timeout = TIMEOUT_MS) {
  const headers = { authorization: `Bearer ${seatKey ?? localStorage.getItem(TOKEN_KEY)}` };
  if (body instanceof Blob) headers["content-type"] = "application/octet-stream";
  else if (body !== undefined) [headers["content-type"], body] = ["application/json", JSON.stringify(body)];
  const patience = new AbortController(); // televisions' browsers are too old for the one-line way
  setTimeout(() => patience.abort(), timeout);
  const response = await fetch(path, { method, headers, body, signal: patience.signal }).catch(() => {
    throw new Refused(0, "Upcard is not answering. Check that it is still running.");
  });
  if (response.ok) return response;
  const { detail, ...about } = await response.json().catch(() => ({}));
  if (response.status === 422 && detail) throw new Refused(422, inWords(detail));
  const message = detail ?? (response.status === 413 ? "That is too large." : response.statusText);
  throw new Refused(response.status, message, about);
}

/** The answer's JSON, or null when it has no body. */
export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

/** An <img> cannot send a header, so a guarded picture is fetched and handed to it. */
export async function loadPicture(image, path) {
  const url = URL.createObjectURL(await (await request("GET", path)).blob());
  const previous = image.src;
  image.src = url;
  URL.revokeObjectURL(previous);
  await image.decode();
}
