// The host's console: signs in, follows the night, and shows the page that the address names.

import { adoptToken } from "../shared/api.js";
import { keepAwake } from "../shared/awake.js";
import { byId, fill, h, region } from "../shared/dom.js";
import { roundCount } from "../shared/format.js";
import { consoleCaller } from "../shared/remote.js";
import { follow } from "../shared/stream.js";
import { historyPage, roundPage } from "./history.js";
import { nightsPage } from "./nights.js";
import { waiting } from "./phones.js";
import { playPage } from "./play.js";
import { playersPage } from "./players.js";
import { seasonPage } from "./season.js";
import { welcomePage } from "./setup/welcome.js";
import { stepPage, wizardPage } from "./setup/wizard.js";
import { closeSheet } from "./sheet.js";
import { changeSetup, receive, store, watch } from "./store.js";
import { tablePage } from "./table.js";
import { redo, undo } from "./undo.js";

const TABS = { play: "Play", players: "Players", history: "History", season: "Season", table: "Table" };
const ANY_TIME = { setup: wizardPage, nights: nightsPage, season: seasonPage, welcome: welcomePage };
const IN_A_NIGHT = {
  play: playPage,
  players: playersPage,
  history: (signal, number) => (number ? roundPage(signal, number) : historyPage(signal)),
  table: (signal, step) => (step ? stepPage(signal, step) : tablePage(signal)),
};

let visit = new AbortController();
let shownNight, shownNames;

const showTabs = region(byId("tabs"), (night, current, questions) =>
  Object.entries(night ? TABS : {}).map(([name, label]) =>
    h(
      "a",
      { href: `#${name}`, "aria-current": name === current && "page" },
      label,
      name === "play" && questions > 0 && h("span.badge", { "aria-label": `${questions} to answer` }, questions),
    ),
  ),
);

const showBar = region(byId("bar"), (night, count, undone, redone) => [
  h("b.clipped", count),
  h("a.button.wide-only", { href: "/", target: "upcard-scoreboard" }, "Scoreboard"),
  redone && h("button", { onclick: redo, title: `Bring back ${redone}` }, "Redo"),
  night && h("button", { onclick: undo, disabled: !undone, title: undone && `Take back ${undone}` }, "Undo"),
]);

function address() {
  const [name, detail] = location.hash.slice(1).split("/");
  const pages = store.state.night ? { ...ANY_TIME, ...IN_A_NIGHT } : ANY_TIME;
  const shown = Object.hasOwn(pages, name) ? name : store.state.night ? "play" : "welcome";
  return { name: shown, page: pages[shown], detail };
}

function showFrame() {
  const { state } = store;
  const night = store.setup && state.night;
  showTabs(night, address().name, state.questions.length + waiting(state).length);
  showBar(night, roundCount(state), state.ways_back.undo?.text, night && state.ways_back.redo?.text);
}

const refusal = (error) =>
  h(
    ".narrow.stack",
    h("h1", error.status === 401 ? "This page is the host's" : "Something went wrong"),
    h("p", error.status === 401 ? "Open the console link that Upcard printed when it started." : error.message),
    h("a.button", { href: "/me" }, "Find my seat"),
    h("a.button", { href: "/" }, "Go to the scoreboard"),
  );

async function showPage() {
  adoptToken();
  if (!store.state) return;
  visit.abort();
  const { signal } = (visit = new AbortController());
  let content;
  try {
    await changeSetup("GET", "/api/setup");
    const { page, detail } = address();
    content = await page(signal, detail);
  } catch (error) {
    content = refusal(error);
    shownNight = undefined; // so that the next state tries again
  }
  if (signal.aborted) return;
  closeSheet();
  fill(byId("page"), content).focus({ preventScroll: true });
  scrollTo(0, 0);
  showFrame();
}

addEventListener("hashchange", showPage);
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("input")) return;
  (event.shiftKey ? redo : undo)();
});
adoptToken();
keepAwake();
follow(receive);
watch(undefined, consoleCaller());
watch(undefined, (state) => {
  showFrame();
  const names = JSON.stringify(state.players.map(({ name }) => name));
  const namesChanged = names !== shownNames;
  shownNames = names;
  // The page for play reads the seats from the set-up, which has followed any change of name.
  if (state.night === shownNight) return namesChanged && address().name === "play" && showPage();
  // Another console may have begun the night. One left in the set-up would keep the camera paused.
  if (shownNight !== undefined) history.replaceState(null, "", "#play");
  shownNight = state.night;
  showPage();
});
