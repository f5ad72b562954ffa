// What each player starts with: the camera's count of their piles, and what to hand out from the set.

import { call } from "../../shared/api.js";
import { chip } from "../../shared/cards.js";
import { fill, h, region } from "../../shared/dom.js";
import { amount, listed } from "../../shared/format.js";
import { button, field, numberInput } from "../sheet.js";
import { store } from "../store.js";

const USUAL_STACK = 100;

/** Null if they differ. */
export const commonStack = ({ players }) =>
  players.every(({ stack }) => stack === players[0].stack) ? (players[0]?.stack ?? USUAL_STACK) : null;

/** The total that more piles have than any other, and how many. One pile alone speaks only for a lone player. */
function agreed(piles, chips, players) {
  const worth = (pile) => Object.entries(pile).reduce((sum, [colour, count]) => sum + count * chips[colour], 0);
  const totals = piles.map((pile) => Number(worth(pile).toFixed(4)));
  const [first, second] = [...new Set(totals.filter((total) => total > 0))]
    .map((count) => ({ count, alike: totals.filter((total) => total === count).length }))
    .sort((a, b) => b.alike - a.alike);
  return first?.alike >= Math.min(players, 2) && first.alike !== second?.alike ? first : {};
}

function countInWords({ count, alike }, players) {
  if (!count) return "The camera could not count the piles, so check this amount.";
  return `The camera counts ${amount(count)} in ${alike < players ? `${alike} of the ${players} piles` : "each pile"}.`;
}

function drawBlackjacks({ bank_only, bet_step, missing }, chips, setValue) {
  const pays = store.setup.table.rules.blackjack_pays;
  const keep = bank_only.length > 0 && `Keep the ${listed(bank_only)} chips in the bank, for paying with.`;
  if (missing === null) return h("p", h("span.up", `✓ Every ${pays} can be paid. `), keep);
  const spare = bank_only.find((colour) => chips[colour] < 2 * missing);
  const label = spare ? `Make ${spare} worth ${amount(missing)}` : `Add a chip worth ${amount(missing)}`;
  return [
    h(
      "p",
      `To pay every ${pays} exactly, bet in multiples of ${amount(bet_step)}, or give the bank some chips worth `,
      `${amount(missing)}. Otherwise the scoreboard keeps track of the odd amount.`,
    ),
    h(
      ".row",
      button(label, () => setValue(spare ?? "", missing)),
    ),
  ];
}

/**
 * `entered()` gives the values typed so far, and `setValue(colour, value)` changes one. Call `update` after either.
 * `piles` is null if the camera has seen no chips.
 */
export function startingChips(entered, piles, setValue) {
  const { table } = store.setup;
  const common = commonStack(table);
  const stack = numberInput(common ?? table.players[0].stack);
  const [counted, shares, blackjacks] = [h(".row"), h("tbody"), h(".stack")];
  const short = h("p.down", "These chips cannot make that amount for everyone.");
  const head = h("tr", h("th", "Chip"), h("th", "Hand each player"), h("th", "In your set"));
  const folded = h("details", h("summary", "What to hand out"), h("table.hand-out", h("thead", head), shares), short);
  const handOut = h(".stack", { hidden: true }, folded, blackjacks);
  const [box, cells] = [new Map(), new Map()];
  let followsCamera = common === USUAL_STACK && !Object.keys(table.chips).length;
  let asked = 0;

  const showCount = region(counted, (words, count, differs) => [
    words && h(count ? "span.muted" : "span.doubts", words),
    count && differs && button(`Start with ${amount(count)}`, () => ((stack.value = count), update())),
  ]);
  const showBlackjacks = region(blackjacks, (answer, chips) => drawBlackjacks(answer, chips, setValue));
  const showShares = region(shares, (colours) =>
    colours.map((colour) => {
      const attributes = { required: false, step: 1, placeholder: "plenty", "aria-label": `${colour} chips in your set` };
      const have = numberInput(box.get(colour), attributes);
      have.oninput = () => (have.value ? box.set(colour, have.valueAsNumber) : box.delete(colour), update());
      cells.set(colour, h("b"));
      return h("tr", h("th", chip(colour), ` ${colour}`), h("td", cells.get(colour)), h("td", have));
    }),
  );

  async function update() {
    const chips = Object.fromEntries(Object.entries(entered()).filter(([colour, value]) => colour && value > 0));
    const isCounted = piles && common !== null && Object.keys(chips).length > 0;
    const seen = isCounted ? agreed(piles, chips, table.players.length) : {};
    if (followsCamera) stack.value = seen.count ?? common;
    const differs = seen.count !== stack.valueAsNumber;
    showCount(isCounted && countInWords(seen, table.players.length), seen.count, differs);
    folded.open ||= differs; // players who already have their chips need no list
    const turn = ++asked;
    const body = { chips, stack: stack.valueAsNumber, box: Object.fromEntries(box) };
    const isComplete = Object.keys(chips).length > 0 && body.stack > 0;
    const answer = isComplete && (await call("POST", "/api/setup/hand-out", body).catch(() => null));
    if (turn !== asked) return;
    if (!isComplete || answer) handOut.hidden = !answer; // a slip in a field must not hide that field
    if (!answer) return;
    showShares(Object.keys(chips));
    for (const colour of Object.keys(chips)) fill(cells.get(colour), answer.each[colour] ?? "none");
    short.hidden = Object.keys(answer.each).length > 0;
    showBlackjacks(answer, chips);
  }

  stack.oninput = () => ((followsCamera = false), update());
  const label = common === null ? "Work out the chips for" : "Each player starts with";
  return {
    element: h(".panel.stack", field(label, stack), counted, handOut),
    update,
    players: () => table.players.map((guest) => (common === null ? guest : { ...guest, stack: stack.valueAsNumber })),
  };
}
