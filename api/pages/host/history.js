// Earlier rounds. Each opens to its pictures, its rule and arithmetic, and can be corrected like the one in play.

import { call } from "../shared/api.js";
import { dot } from "../shared/colours.js";
import { h, region } from "../shared/dom.js";
import { insuranceLine, nameOf, plural, signed, trend } from "../shared/format.js";
import { replayer } from "../shared/remote.js";
import { callKind } from "../shared/wording.js";
import { drawNotices } from "./notices.js";
import { roundEditor } from "./round.js";
import { button, confirmSheet, toast } from "./sheet.js";
import { act, refetch, store } from "./store.js";
import { drawRulings } from "./undo.js";

const PAGE = 30;

function drawLine({ number, dealer, players, calls }) {
  const counts = ["foul", "check", "question"].map((kind) => [kind, calls.filter((one) => callKind(one) === kind).length]);
  return h(
    "a.panel.line",
    { href: `#history/${number}` },
    h("b", `Round ${number}`),
    h(
      "span.muted",
      dealer.cards.length > 0 && `Dealer: ${dealer.label}`,
      counts.map(([kind, count]) => count > 0 && h(`span.badge.${kind}`, plural(count, kind === "foul" ? "call" : kind))),
    ),
    h(
      "span.nets",
      players.map((player) =>
        h(
          "span",
          dot(player.name),
          `${player.name} `,
          h(`b.${trend(player.net)}`, signed(player.net ?? 0)),
          player.insurance > 0 && h("span.muted", ` (${insuranceLine(player).toLowerCase()})`),
        ),
      ),
    ),
  );
}

export function historyPage(signal) {
  const list = h(".tiles");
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
  return h(".broad.stack", h("h1", "History"), list, earlier);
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
  const replay = h(".stack");
  const showReplay = region(replay, (names) => replayer(signal, number, names, toast));
  const voidAll = () => act({ type: "hand_voided", round: number, player: null });

  refetch(signal, `/api/rounds/${number}`, (round) => {
    editor.update(store.state, round);
    showNotices(round.calls);
    showRulings(round.rulings);
    showAdjustments(store.state.adjustments.filter((made) => made.round === number));
    showPictures(round.pictures);
    showReplay(round.players.map(({ name }) => name));
  });
  return h(
    ".broad.stack",
    heading(`Round ${number}`),
    h("p.muted", "Tap any card or bet to correct it. Everyone's chips follow."),
    adjustments,
    rulings,
    notices,
    editor.element,
    replay,
    pictures,
    button(
      "Cancel the whole round",
      () =>
        confirmSheet(
          `Cancel round ${number}?`,
          "Every bet goes back. You can take that back here later.",
          "Cancel it",
          voidAll,
        ),
      "danger",
    ),
  );
}
