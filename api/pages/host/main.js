// The host's console: signs in, follows the night, and shows the page that the address names.

import { adoptToken } from "../shared/api.js";
import { keepAwake } from "../shared/awake.js";
import { byId, fill, h, region } from "../shared/dom.js";
import { roundCount } from "../shared/format.js";
import { follow } from "../shared/stream.js";
import { historyPage, roundPage } from "./history.js";
import { nightsPage } from "./nights.js";
import { playPage } from "./play.js";
import { playersPage } from "./players.js";
import { stepPage, welcomePage, wizardPage } from "./setup/wizard.js";
import { closeSheet } from "./sheet.js";
import { act, changeSetup, receive, store, watch } from "./store.js";
import { tablePage } from "./table.js";

const TABS = { play: "Play", players: "Players", history: "History", table: "Table" };
const ANY_TIME = { setup: wizardPage, nights: nightsPage, welcome: welcomePage };
const IN_A_NIGHT = {
  play: playPage,
  players: playersPage,
  history: (signal, number) => (number ? roundPage(signal, Number(number)) : historyPage(signal)),
  table: (signal, step) => (step ? stepPage(signal, step) : tablePage(signal)),
};

let visit = new AbortController();
let shownNight;

const undo = () => act((state) => state.undo && { type: "undone", target: state.undo });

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

const showBar = region(byId("bar"), (night, count, canUndo) => [
  h("b", count),
  h("a.button.wide-only", { href: "/", target: "upcard-scoreboard" }, "Scoreboard"),
  night && h("button", { onclick: undo, disabled: !canUndo }, "Undo"),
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
  showTabs(night, address().name, state.questions.length);
  showBar(night, roundCount(state), Boolean(state.undo));
}

const refusal = (error) =>
  h(
    ".narrow.stack",
    h("h1", error.status === 401 ? "This page is the host's" : "Something is wrong"),
    h("p", error.status === 401 ? "Open the console link that Upcard printed when it started." : error.message),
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
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input")) undo();
});
adoptToken();
keepAwake();
follow(receive);
watch(undefined, (state) => {
  showFrame();
  if (state.night === shownNight) return;
  // Another console may have begun the night. One left in the set-up would keep the camera paused.
  if (shownNight !== undefined) history.replaceState(null, "", "#play");
  shownNight = state.night;
  showPage();
});
