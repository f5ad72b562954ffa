// The last look before play: whether the camera can see well enough, and who may connect.

import { call } from "../../shared/api.js";
import { h, region } from "../../shared/dom.js";
import { capital, listed } from "../../shared/format.js";
import { livePicture, poll } from "../live.js";
import { sharing } from "../sharing.js";
import { store } from "../store.js";

const CHECK_EVERY_MS = 2_000;

function sightCheck(signal) {
  const verdict = h(".stack", { role: "status" }, h("p.notice", "Looking…"));
  const show = region(verdict, (problems) =>
    problems.length ? problems.map((problem) => h("p.notice.question", capital(problem))) : h("p.notice.ready", "✓ Ready"),
  );
  poll(signal, verdict, CHECK_EVERY_MS, () =>
    call("GET", "/api/camera/check").then(
      ({ problems }) => show(problems),
      (error) => show([error.message]),
    ),
  );
  return [h("p.muted", "Lay a card face up at each seat, and a small stack of chips. Clear them before you start."), verdict, livePicture(signal, { marks: true })];
}

export function checkStep(signal, tonight) {
  const { camera, table } = store.setup;
  const byHand = h("p", `${listed(table.players.map(({ name }) => name))}, with no camera: you tap each card as it is dealt.`);
  return { element: [camera ? sightCheck(signal) : byHand, !tonight && h(".panel.stack", sharing())] };
}
