// Earlier rounds. Each opens to its pictures, its rule and arithmetic, and can be corrected like the one in play.

import { call } from "../shared/api.js";
import { h, region } from "../shared/dom.js";
import { insuranceLine, nameOf, plural, signed, trend } from "../shared/format.js";
import { drawNotices } from "./notices.js";
import { roundEditor } from "./round.js";
import { button, confirmSheet, toast } from "./sheet.js";
import { act, store, watch } from "./store.js";
import { drawRulings } from "./undo.js";

const PAGE = 30;

/** Fetches again whenever the log has grown, and drops an answer that a newer one has overtaken. */
function refetch(signal, path, onAnswer) {
  let version;
  watch(signal, async (state) => {
    if (state.version === version) return;
    version = state.version;
    const answer = await call("GET", path).catch((error) => toast(error.message));
    if (answer && state.version === version) onAnswer(answer);
  });
}

function drawLine({ number, dealer, players, calls }) {
  const counts = ["foul", "question"].map((level) => [level, calls.filter((one) => one.level === level).length]);
  return h(
    "a.panel.line",
    { href: `#history/${number}` },
    h("b", `Round ${number}`),
    h(
      "span.muted",
      dealer.cards.length > 0 && `Dealer ${dealer.label}`,
      counts.map(([level, count]) => count > 0 && h("span.badge", plural(count, level))),
    ),
    h(
      "span.nets",
      players.map((player) =>
        h(
          "span",
          `${player.name} `,
          h(`b.${trend(player.net)}`, signed(player.net ?? 0)),
          player.insurance > 0 && h("span.muted", ` (${insuranceLine(player).toLowerCase()})`),
        ),
      ),
    ),
  );
}

export function historyPage(signal) {
  const list = h(".stack");
  const show = region(list, (rounds) =>
    rounds.length ? rounds.map(drawLine) : h("p.muted", "No round has been played yet."),
  );
  let rounds = [];
  const earlier = button("Earlier rounds", async () => {
    update([...rounds, ...(await call("GET", `/api/rounds?limit=${PAGE}&before=${rounds.at(-1).number}`))]);
  });

  function update(fetched) {
    rounds = fetched;
    show(rounds);
    earlier.hidden = !(rounds.at(-1)?.number > 1);
  }

  earlier.hidden = true;
  refetch(signal, `/api/rounds?limit=${PAGE}`, (newest) =>
    update([...newest, ...rounds.filter(({ number }) => number < newest.at(-1)?.number)]),
  );
  return h(".narrow.stack", h("h1", "History"), list, earlier);
}

const drawPictures = (pictures) =>
  pictures.map(({ player, picture }) =>
    h(
      "figure",
      h("img", { src: `/api/pictures/${picture}`, alt: `${nameOf(player)}'s cards` }),
      h("figcaption.muted", nameOf(player)),
    ),
  );

export function roundPage(signal, asked) {
  const number = Number(asked);
  const heading = (text) => h("header.title", h("h1", text), h("a.button", { href: "#history" }, "All rounds"));
  if (!Number.isInteger(number) || number < 1 || number > store.state.round.number)
    return h(".narrow.stack", heading("There is no such round"));
  const editor = roundEditor({ explain: true });
  const [notices, adjustments, pictures] = [h(".stack"), h(".stack"), h(".figures")];
  const rulings = h(".stack");
  const showRulings = region(rulings, drawRulings);
  const showNotices = region(notices, drawNotices);
  const showAdjustments = region(adjustments, (made) => made.map(({ text }) => h("p.notice", text)));
  const showPictures = region(pictures, drawPictures);
  const voidAll = () => act({ type: "hand_voided", round: number, player: null });

  refetch(signal, `/api/rounds/${number}`, (round) => {
    editor.update(store.state, round);
    showNotices(round.calls);
    showRulings(round.rulings);
    showAdjustments(store.state.adjustments.filter((made) => made.round === number));
    showPictures(round.pictures);
  });
  return h(
    ".narrow.stack",
    heading(`Round ${number}`),
    h("p.muted", "Tap any card or bet to correct it. Later balances follow."),
    adjustments,
    rulings,
    notices,
    editor.element,
    pictures,
    button(
      "Void the whole round",
      () =>
        confirmSheet(
          `Void round ${number}?`,
          "Every bet goes back. You can take that back here later.",
          "Void it",
          voidAll,
        ),
      "danger",
    ),
  );
}
