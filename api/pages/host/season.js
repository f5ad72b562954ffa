// The season: every stored night added up by person, with a chart and the records.

import { call } from "../shared/api.js";
import { chart } from "../shared/chart.js";
import { dot } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { listed, plural, signed, trend } from "../shared/format.js";
import { dayOf } from "./nights.js";
import { NARROW } from "./round.js";
import { button, choice, sheet, toast } from "./sheet.js";
import { store } from "./store.js";

const MOST_LINES = 7;

const share = (part) => (part === null ? "–" : `${Math.round(part * 100)}%`);
const gainCell = (tag, value) => h(`${tag}.${trend(value)}`, signed(value));

// Each is [title, what it shows, whether a phone has room for it].
const COLUMNS = [
  ["Nights", (person) => h("td", person.nights), true],
  ["Nights won", (person) => h("td", person.nights_won)],
  ["Blackjacks", (person) => h("td", person.blackjacks)],
  ["Wins in a row", (person) => h("td", person.streak)],
  ["Right choices", (person) => h("td", share(person.right_choices)), true],
  ["Luck", (person) => gainCell("td", person.luck)],
  ["Choices", (person) => gainCell("td", person.skill)],
  ["Gain", (person) => gainCell("td.gain", person.gain), true],
];

const facts = (person) => ({
  Gain: signed(person.gain),
  "From luck": signed(person.luck),
  "From choices": signed(person.skill),
  "As the bank": person.as_bank !== 0 && signed(person.as_bank),
  "Right choices": share(person.right_choices),
  "Nights won": `${person.nights_won} of ${person.nights}`,
  "Rounds won": `${person.rounds_won} of ${person.rounds}`,
  Blackjacks: String(person.blackjacks),
  "Most wins in a row": String(person.streak),
  "Winning nights in a row": `${person.nights_up} (best ${person.most_nights_up})`,
  "Best night": signed(person.best_night),
});

function drawChart({ people }) {
  const regulars = [...people].sort((a, b) => b.nights - a.nights).slice(0, MOST_LINES);
  const lines = regulars.map(({ name, series }) => ({ name, gains: series }));
  return h(
    "section.panel.stack",
    h("h2", "Gain, night by night"),
    chart(lines, ...(NARROW.matches ? [380, 240] : [640, 300]), "night"),
    people.length > MOST_LINES && h("p.muted", `The ${MOST_LINES} who have played most.`),
  );
}

const drawRecords = ({ records }) =>
  h(
    "section.panel.stack",
    h("h2", "Records"),
    records.map(({ name, night, text }) => h("p.title", h("span", dot(name), text), h("span.muted.day", dayOf(night)))),
  );

export async function seasonPage(signal) {
  const page = h(".broad.stack");
  let season;

  const setMerges = async (merges) => show(await call("PUT", "/api/season/merges", { merges }));
  const merge = (spelling, name) => setMerges([...season.merges, { spelling, name }]);

  function askWhichName(one, other) {
    sheet(
      "Which name should stay?",
      h("p.muted", "Their nights are added together. You can part them again."),
      h(
        ".keys.words",
        choice(one, () => merge(other, one)),
        choice(other, () => merge(one, other)),
      ),
    );
  }

  function askWhoElse(name) {
    const others = season.people.filter((other) => other.name !== name);
    const choices = others.map((other) => button(other.name, () => askWhichName(name, other.name)));
    sheet(`${name} is the same person as`, h(".keys.words", choices));
  }

  function showPerson(person) {
    sheet(
      person.name,
      h(
        "dl.facts",
        Object.entries(facts(person)).map(([term, value]) => value && [h("dt", term), h("dd", value)]),
      ),
      season.people.length > 1 && button("Same person as…", () => askWhoElse(person.name)),
    );
  }

  function drawTable({ people }) {
    const columns = COLUMNS.filter(([, , onPhone]) => onPhone || !NARROW.matches);
    const drawRow = (person) =>
      h(
        "tr",
        h(
          "th",
          { scope: "row" },
          button([h("span.muted", person.rank), dot(person.name), h("span.clipped", person.name)], () =>
            showPerson(person),
          ),
        ),
        columns.map(([, cell]) => cell(person)),
      );
    const titles = ["Player", ...columns.map(([title]) => title)].map((title) => h("th", { scope: "col" }, title));
    return h(".panel", h("table.season", h("thead", h("tr", titles)), h("tbody", people.map(drawRow))));
  }

  const drawSpellings = ({ maybe_same, merges }) =>
    maybe_same.length + merges.length > 0 &&
    h(
      "section.panel.stack",
      h("h2", "Two spellings, one person"),
      maybe_same.map(([one, other]) =>
        h(
          ".title",
          `Are ${one} and ${other} the same?`,
          button("Merge…", () => askWhichName(one, other)),
        ),
      ),
      merges.map((made) =>
        h(
          ".title",
          `${made.spelling} counts as ${made.name}.`,
          button("Part them", () => setMerges(merges.filter((other) => other !== made))),
        ),
      ),
    );

  function show(fetched) {
    season = fetched;
    const { nights, people, pending, unreadable } = season;
    const back = !store.state.night && h("a.button", { href: "#welcome" }, "Back");
    fill(
      page,
      h("header.title", h("h1", "Season"), h("span.muted", plural(nights.length, "night")), back),
      pending > 0 && h("p.notice", { role: "status" }, `Still adding up ${plural(pending, "older night")}…`),
      unreadable.length > 0 && h("p.notice", `Left out, as Upcard cannot open them: ${listed(unreadable.map((id) => dayOf(id)))}.`),
      people.length
        ? [drawTable(season), h(".columns", drawChart(season), h(".stack", drawRecords(season), drawSpellings(season)))]
        : !pending && h("p.muted", "The season starts with the first round that you play."),
    );
  }

  async function catchUp() {
    while (season.pending && !signal.aborted) show(await call("GET", "/api/season"));
  }

  show(await call("GET", "/api/season"));
  catchUp().catch((error) => toast(error.message));
  NARROW.addEventListener("change", () => show(season), { signal });
  return page;
}
