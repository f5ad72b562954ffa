// Setting up: the walk through every step before a night, and any one step during it.
// A step is (signal, tonight) => {element, save}. With `tonight` it changes the night in play.

import { call } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { capital, listed } from "../../shared/format.js";
import { attempt, button } from "../sheet.js";
import { receive, store } from "../store.js";
import { aboutButton } from "../table.js";
import { cameraStep } from "./camera.js";
import { checkStep } from "./check.js";
import { chipsStep } from "./chips.js";
import { deckStep } from "./deck.js";
import { namesStep } from "./names.js";
import { pauseCamera } from "./pause.js";
import { rulesStep } from "./rules.js";
import { seatsStep } from "./seats.js";

const STEPS = {
  camera: { title: "Choose a camera", step: cameraStep },
  names: { title: "Who is playing?", step: namesStep },
  seats: { title: "Where do the cards land?", step: seatsStep, needsCamera: true },
  rules: { title: "House rules", step: rulesStep },
  chips: { title: "What are the chips worth?", step: chipsStep },
  check: { title: "Ready to play?", step: checkStep },
};
const DURING_A_NIGHT = {
  ...STEPS,
  check: { title: "Sight check", step: checkStep, pauses: true },
  deck: { title: "Deck check", step: deckStep, pauses: true },
};

const stepNames = () => Object.keys(STEPS).filter((name) => store.setup.camera || !STEPS[name].needsCamera);

async function beginNight() {
  receive(await call("POST", "/api/nights"));
  location.hash = "#play";
}

function frame(above, title, { element, save }, back, label, onward) {
  const onsubmit = attempt(async () => {
    await save?.();
    await onward();
  });
  const form = h(
    "form.step.stack",
    { onsubmit },
    h("header", above, h("h1", title)),
    element,
    h("footer", h("a.button", { href: back }, "Back"), h("button.primary", label)),
  );
  // A browser cannot point at a field that is folded away, and would refuse the form in silence.
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  return form;
}

export function wizardPage(signal, asked) {
  const names = stepNames();
  if (store.state.night) pauseCamera(signal);
  const index = Math.max(names.indexOf(asked), 0);
  const { title, step } = STEPS[names[index]];
  const isLast = index === names.length - 1;
  const next = () => (location.hash = `#setup/${stepNames()[index + 1]}`);
  const back = index ? `#setup/${names[index - 1]}` : "#welcome";
  return frame(
    h(
      "ol.trail",
      Object.keys(STEPS).map((name) => h("li", { "aria-current": name === names[index] && "step" }, capital(name))),
    ),
    title,
    step(signal, false),
    back,
    isLast ? "Start the night" : "Next",
    isLast ? beginNight : next,
  );
}

export function stepPage(signal, name) {
  const { title, step, pauses } = DURING_A_NIGHT[name] ?? DURING_A_NIGHT.rules;
  if (pauses) pauseCamera(signal);
  return frame(
    pauses && h("p.eyebrow", "The camera keeps no score until you are done"),
    title,
    step(signal, true),
    "#table",
    "Done",
    () => (location.hash = "#play"),
  );
}

export function welcomePage() {
  const { table, camera } = store.setup;
  const names = table.players.map(({ name }) => name);
  return h(
    ".welcome.stack",
    h("img", { src: "/static/shared/logo.svg", alt: "" }),
    names.length
      ? [
          h("h1", "The same table as last time?"),
          h("p", listed(names), h("br"), h("span.muted", camera ?? "No camera")),
          button("Start the night", beginNight, "primary"),
          h("a.button", { href: "#setup/camera" }, "Change the set-up"),
        ]
      : [
          h("h1", "You deal. Upcard keeps the score."),
          h("p.muted", "Set the table up once, in about two minutes. It is remembered for next time."),
          h("a.button.primary", { href: "#setup/camera" }, "Set up the table"),
        ],
    h(
      "p.row.links",
      h("a", { href: "#season" }, "Season"),
      h("a", { href: "#nights" }, "Past nights"),
      aboutButton(),
    ),
  );
}
