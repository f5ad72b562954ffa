// Setting up: the walk through every step before a night, and any one step during it.
// A step is (signal, tonight) => {element, save}. With `tonight` it changes the night in play.
// It may also give `onward`, a button of its own for going on.

import { h, region } from "../../shared/dom.js";
import { attempt } from "../sheet.js";
import { store, watchSetup } from "../store.js";
import { cameraStep } from "./camera.js";
import { checkStep } from "./check.js";
import { chipsStep } from "./chips.js";
import { deckStep } from "./deck.js";
import { namesStep } from "./names.js";
import { pauseCamera } from "./pause.js";
import { placeStep } from "./place.js";
import { practiceStep } from "./practice.js";
import { rulesStep } from "./rules.js";
import { needsMarks, seatsStep } from "./seats.js";
import { beginNight } from "./welcome.js";

const hasCamera = ({ camera }) => Boolean(camera);
const STEPS = {
  camera: { label: "Camera", title: "Choose a camera", step: cameraStep },
  place: { label: "Place", title: "Where the camera goes", step: placeStep, when: hasCamera },
  practice: { label: "Deal", title: "Deal a practice round", step: practiceStep, when: hasCamera },
  names: { label: "Names", title: "Who is playing?", step: namesStep },
  seats: {
    label: "Seats",
    title: "Where do the cards land?",
    step: seatsStep,
    when: (setup, asked) => hasCamera(setup) && (asked === "seats" || needsMarks(setup.table)),
  },
  rules: { label: "Rules", title: "House rules", step: rulesStep },
  chips: { label: "Chips", title: "What are the chips worth?", step: chipsStep },
  check: { label: "Check", title: "Ready to play?", step: checkStep },
};
const DURING_A_NIGHT = {
  ...STEPS,
  check: { title: "Sight check", step: checkStep, pauses: true },
  deck: { title: "Deck check", step: deckStep, pauses: true },
};

const stepNames = (asked) => Object.keys(STEPS).filter((name) => STEPS[name].when?.(store.setup, asked) ?? true);

function frame(above, title, { element, save, onward }, back, label, goOn) {
  const onsubmit = attempt(async () => {
    await save?.();
    await goOn();
  });
  const form = h(
    "form.step.stack",
    { onsubmit },
    h("header", above, h("h1", title)),
    element,
    h("footer", h("a.button", { href: back }, "Back"), onward ?? h("button.primary", label)),
  );
  // A browser cannot point at a field that is folded away, and would refuse the form in silence.
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  return form;
}

export async function wizardPage(signal, asked) {
  const names = stepNames(asked);
  if (store.state.night) pauseCamera(signal);
  const index = Math.max(names.indexOf(asked), 0);
  const current = names[index];
  const { title, step } = STEPS[current];
  const isLast = index === names.length - 1;
  const back = index ? `#setup/${names[index - 1]}` : "#welcome";

  function next() {
    const steps = stepNames(current); // this step may have changed which others are needed
    location.hash = `#setup/${steps[steps.indexOf(current) + 1]}`;
  }

  const trail = h("ol.trail");
  const showTrail = region(trail, (steps) =>
    steps.map((name) => h("li", { "aria-current": name === current && "step" }, STEPS[name].label)),
  );
  watchSetup(signal, () => showTrail(stepNames(current)));

  return frame(
    trail,
    title,
    await step(signal, false),
    back,
    isLast ? "Start the night" : "Next",
    isLast ? beginNight : next,
  );
}

export async function stepPage(signal, name) {
  const { title, step, pauses } = DURING_A_NIGHT[name] ?? DURING_A_NIGHT.rules;
  if (pauses) pauseCamera(signal);
  return frame(
    pauses && h("p.eyebrow", "The camera keeps no score until you are done"),
    title,
    await step(signal, true),
    "#table",
    "Done",
    () => (location.hash = "#play"),
  );
}
