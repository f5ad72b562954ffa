// The last look before play: whether the camera can see well enough, and who may connect.

import { h, region } from "../../shared/dom.js";
import { listed } from "../../shared/format.js";
import { livePicture } from "../../shared/picture.js";
import { sharing } from "../sharing.js";
import { store } from "../store.js";
import { followSight } from "./sight.js";

function sightCheck(signal, tonight) {
  const verdict = h(".stack", { role: "status" }, h("p.notice", "Looking…"));
  const show = region(verdict, (problems, stacks) => [
    problems.length ? problems.map((problem) => h("p.notice.question", problem)) : h("p.notice.ready", "✓ Ready"),
    stacks && h("p", stacks),
  ]);
  followSight(
    signal,
    verdict,
    ({ problems, stacks }) => show(problems, stacks),
    (problem) => show([problem]),
    tonight,
  );
  return [
    h("p.muted", "Lay a card face up at each seat, and a short stack of chips. Clear the cards before you go on."),
    verdict,
    livePicture(signal, { marks: true }),
  ];
}

export function checkStep(signal, tonight) {
  const { camera, table } = store.setup;
  const byHand = h(
    "p",
    `${listed(table.players.map(({ name }) => name))}, with no camera: you tap each card as it is dealt.`,
  );
  return { element: [camera ? sightCheck(signal, tonight) : byHand, !tonight && h(".panel.stack", sharing())] };
}
