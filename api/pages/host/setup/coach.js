// The live coach: a verdict drawn on the picture for each seat and the dealer, and one instruction at a time.

import { call } from "../../shared/api.js";
import { h, region, svg } from "../../shared/dom.js";
import { capital, nameOf, plural } from "../../shared/format.js";
import { at, livePicture, poll, untangle } from "../../shared/picture.js";
import { toggle } from "../sheet.js";

const READ_EVERY_MS = 700;
const FLAT_KEY = "upcard-flat-bets";
const PARTS = ["cards", "bet", "pile"];
const FAULTS = { "from above": "can't count", "from too low": "can't count", blurred: "hard to read" };
const ROUGHLY_CM = 5;
const LABEL_MARGIN = 0.08;

const inShort = (fault) => FAULTS[fault] ?? fault;
const amid = (points) =>
  [0, 1]
    .map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length)
    .map((part) => Math.min(Math.max(part, LABEL_MARGIN), 1 - LABEL_MARGIN));

function bySeat(verdicts) {
  const players = [...new Set(verdicts.map(({ player }) => player))];
  return players.map((player) => [nameOf(player), verdicts.filter((each) => each.player === player)]);
}

/** The camera model wavers a little, and an instruction that wavered with it could not be followed. */
function isTheSame(one, other) {
  const [ones, others] = [one, other].map((text) => text.split(/(\d+)(?= cm)/));
  const alike = (part, index) => (index % 2 ? Math.abs(part - others[index]) <= ROUGHLY_CM : part === others[index]);
  return ones.length === others.length && ones.every(alike);
}

const drawOutlines = (verdicts) =>
  verdicts.map(({ outline, fault }) => svg(`polygon.${fault ? "faulty" : ""}`, { points: outline.join(" ") }));

const drawLabels = (verdicts) =>
  bySeat(verdicts).map(([name, parts]) => {
    const faulty = parts.some(({ fault }) => fault);
    const style = at(amid(parts[0].outline));
    return h(`span.mark.centred.${faulty ? "suspect" : ""}`, { style }, `${faulty ? "✕" : "✓"} ${name}`);
  });

function drawTable(verdicts) {
  const cell = (verdict) =>
    verdict
      ? h(`td.${verdict.fault ? "down" : "up"}`, { title: verdict.finding }, inShort(verdict.fault) ?? "✓")
      : h("td");
  const row = ([name, parts]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      PARTS.map((wanted) => cell(parts.find(({ part }) => part === wanted))),
    );
  const head = h(
    "tr",
    ["seat", ...PARTS].map((title) => h("th", capital(title))),
  );
  return verdicts.length > 0 && h("table.seen", h("thead", head), h("tbody", bySeat(verdicts).map(row)));
}

/** Why the instruction is given. */
function reasonFor({ problems, verdicts, stacks }) {
  const worst = verdicts.find(({ finding }) => problems[0]?.startsWith(finding));
  return worst?.fault === "from above" ? stacks : worst?.finding;
}

/** Asks `path`, which ends in ? or &, again and again. `layOut` gives the view, with more before and after the verdicts. */
export function coach(signal, path, onReport) {
  const notice = h(".stack", { role: "status" }, h("p.notice.instruction-now", h("b", "Looking…")));
  const picture = livePicture(signal);
  const outlines = picture.appendChild(svg("svg.verdicts", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }));
  const labels = picture.appendChild(h(".marks", { "aria-hidden": "true" }));
  const [table, advice] = [h(".stack"), h("p.muted")];
  const isFlat = () => localStorage.getItem(FLAT_KEY) === "true";
  const flat = toggle("We lay our bets out flat", isFlat(), (on) => localStorage.setItem(FLAT_KEY, on));
  const shows = [region(outlines, drawOutlines), region(labels, drawLabels, untangle), region(table, drawTable)];
  const showNotice = region(notice, (instruction, reason, seats) =>
    instruction
      ? h("p.notice.check.instruction-now", h("b", instruction), reason)
      : h("p.notice.ready.instruction-now", h("b", "✓ Ready"), `The dealer and ${plural(seats, "seat")} are seen well.`),
  );
  let said = null;

  function show(report) {
    const { instruction, verdicts, stacks } = report;
    if (!(said && instruction && isTheSame(said, instruction))) said = instruction;
    const reason = reasonFor(report);
    showNotice(said, reason, bySeat(verdicts).length - 1);
    for (const each of shows) each(verdicts);
    advice.textContent = verdicts.length && stacks !== reason ? stacks : "";
    flat.hidden = !isFlat() && !verdicts.some(({ part, fault }) => part !== "cards" && fault);
    onReport(report);
  }

  flat.hidden = true;
  poll(signal, notice, READ_EVERY_MS, () =>
    call("GET", `${path}flat=${isFlat()}`).then(show, (error) => showNotice(error.message)),
  );
  return { layOut: (first, last) => [notice, h(".beside", picture, h(".stack", first, table, advice, flat, last))] };
}
