// The scoreboard's own switches. They change nothing but this screen.

import { hasVoice, say } from "../shared/caller.js";
import { wakeSounds } from "../shared/sounds.js";

const SOUND_KEY = "upcard-speak";

/** Returns isOn(byDefault). A browser stays silent until its page has been tapped, and the button says so. */
export function soundSwitch(button, onChange) {
  let byDefault = false;
  let awake = navigator.userActivation?.hasBeenActive;
  const isWanted = () => (localStorage.getItem(SOUND_KEY) ?? String(byDefault)) === "true";

  function draw() {
    button.setAttribute("aria-pressed", Boolean(isWanted() && awake));
    button.textContent = isWanted() && !awake ? "Sound: press to start" : "Sound";
  }

  button.onclick = () => {
    const on = button.getAttribute("aria-pressed") !== "true";
    localStorage.setItem(SOUND_KEY, on);
    if (on) (wakeSounds(), say("Sound is on."));
    onChange(on && !hasVoice());
  };
  for (const gesture of ["click", "keyup"]) addEventListener(gesture, () => ((awake = true), draw()));
  return (unlessSwitchedOff) => {
    byDefault = unlessSwitchedOff;
    draw();
    return isWanted();
  };
}

export function fullScreenSwitch(button) {
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  document.addEventListener("fullscreenchange", () =>
    button.setAttribute("aria-pressed", Boolean(document.fullscreenElement)),
  );
}
