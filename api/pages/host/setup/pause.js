import { call } from "../../shared/api.js";
import { poll } from "../../shared/picture.js";

const RENEW_PAUSE_MS = 3_000;
let pausing = 0;

/** Keeps whatever is laid on the table out of the night, for as long as the page is open. */
export function pauseCamera(signal) {
  const pause = (on) => call("PUT", "/api/camera/pause", { on }).catch(() => {}); // it lapses by itself
  pausing += 1;
  poll(signal, document.body, RENEW_PAUSE_MS, () => pause(true));
  // After a moment, in case the next page pauses too.
  signal.addEventListener("abort", () => setTimeout(() => --pausing || pause(false), 1_000));
}
