// Asking the recogniser for a fresh reading of the whole picture, again and again.

import { call } from "../../shared/api.js";
import { poll } from "../../shared/picture.js";

const READ_EVERY_MS = 2_000;

/** Returns readAgain(), for when a lesson should show at once. */
export function followSight(signal, element, onSight, onProblem = () => {}) {
  const read = () => call("GET", "/api/camera/sight").then(onSight, (error) => onProblem(error.message));
  poll(signal, element, READ_EVERY_MS, read);
  return read;
}
