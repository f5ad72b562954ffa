// The last look before play: whether the camera can see well enough, and who may connect.

import { h } from "../../shared/dom.js";
import { listed } from "../../shared/format.js";
import { sharing } from "../sharing.js";
import { store } from "../store.js";
import { coach } from "./coach.js";

function sightCheck(signal, tonight) {
  const clear = h("p.notice.check", { hidden: true }, "Clear the cards before you go on, or they will count as a deal.");
  const view = coach(signal, `/api/camera/sight?tonight=${tonight}&`, ({ cards }) => (clear.hidden = !cards.length));
  return view.layOut(clear, !tonight && h(".panel.stack", sharing()));
}

export function checkStep(signal, tonight) {
  const { camera, table } = store.setup;
  const byHand = h(
    "p",
    `${listed(table.players.map(({ name }) => name))}, with no camera: you tap each card as it is dealt.`,
  );
  return { element: camera ? sightCheck(signal, tonight) : [byHand, !tonight && h(".panel.stack", sharing())] };
}
