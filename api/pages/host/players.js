// The people: joining, leaving, rebuys, the deal, their piles of chips, and ending the night.

import { call } from "../shared/api.js";
import { chipList } from "../shared/cards.js";
import { fill, h, region } from "../shared/dom.js";
import { amount, dealerLine, listed, signed, trend } from "../shared/format.js";
import { cashUp } from "../shared/summary.js";
import {
  amountSheet,
  attempt,
  button,
  choice,
  closeSheet,
  confirmSheet,
  field,
  numberInput,
  select,
  sheet,
  toast,
} from "./sheet.js";
import { act, send, store, watch } from "./store.js";

const STATUS = { dealing: "dealing", "sitting-out": "sitting out", left: "has left" };

const usualStack = () => store.setup.table.players[0]?.stack ?? 100;
const seated = () => store.state.players.filter(({ status }) => status !== "left");

function join() {
  const name = h("input", { required: true, maxlength: 40, autocomplete: "off", autofocus: true });
  const stack = numberInput(usualStack());
  const seat = select([["", "Last"], ...seated().map((player, index) => [index, `Before ${player.name}`])]);
  const onsubmit = attempt(async () => {
    await send({
      type: "player_joined",
      player: name.value.trim(),
      stack: stack.valueAsNumber,
      seat: seat.value ? Number(seat.value) : null,
    });
    closeSheet();
    if (store.state.camera !== "none") location.hash = "#table/seats";
  });
  sheet(
    "Someone joins",
    h(
      "form.stack",
      { onsubmit },
      field("Name", name),
      field("Stack", stack),
      field("Plays", seat),
      h("button.primary", "Join"),
    ),
  );
}

function countPile({ name, balance, carried }) {
  const record = (value) => act({ type: "pile_counted", player: name, amount: value });
  const result = h(".stack", { role: "status" });
  const photo = h("input", {
    type: "file",
    accept: "image/*",
    capture: "environment",
    "aria-label": "A close-up photo",
  });
  photo.onchange = attempt(async () => {
    if (!photo.files.length) return;
    fill(result, h("p.muted", "Counting…"));
    try {
      const { value, chips } = await call("POST", "/api/tally/photo", photo.files[0]);
      fill(
        result,
        value === null
          ? h("p", "These cannot be counted for sure. Spread them out, or take the stacks from the side.")
          : [
              h("p", "The photo shows", chipList(chips)),
              choice(`Record ${amount(value)}`, () => record(value), "primary"),
            ],
      );
    } catch (error) {
      fill(result, h("p.down", error.message));
    }
  });
  const extra = Object.keys(store.state.chips).length > 0 && [
    field("Or count them from a close-up photo", photo),
    result,
  ];
  amountSheet(`${name}'s chips add up to`, [balance - carried], record, { extra });
}

async function tally() {
  const piles = await call("POST", "/api/tally");
  const unsure = piles.filter(({ value }) => value === null).map(({ player }) => player);
  toast(
    unsure.length
      ? `The camera cannot count for ${listed(unsure)}: spread the chips out, or take a photo.`
      : "Every pile is counted.",
  );
}

function menu(player) {
  const { name, status } = player;
  const tell = (label, type, more, kind) => choice(label, () => act({ type, player: name, ...more }), kind);
  const rebuy = (value) => act({ type: "rebought", player: name, amount: value });
  sheet(
    name,
    h(
      ".keys.words",
      button("Rebuy…", () =>
        amountSheet(`${name} buys more`, [usualStack() / 2, usualStack(), usualStack() * 2], rebuy),
      ),
      button("Count chips…", () => countPile(player)),
      status === "playing" && [tell("Sits out", "sat_out", { out: true }), tell("Takes the deal", "deal_passed")],
      status === "sitting-out" && tell("Is back in", "sat_out", { out: false }),
      status === "dealing" && tell("Gives up the deal", "deal_passed", { player: null }),
      status === "left" ? tell("Comes back", "player_joined") : tell("Leaves", "player_left", {}, "danger"),
    ),
  );
}

function passDeal() {
  const players = seated();
  const from = players.findIndex(({ status }) => status === "dealing");
  const next = [...players.slice(from + 1), ...players].find(({ status }) => status === "playing");
  return act(next && { type: "deal_passed", player: next.name });
}

function endNight() {
  const { round } = store.state;
  const unsettled = round.phase !== "betting";
  const consequence = `${unsettled ? `Round ${round.number} is settled as it lies. ` : ""}The scoreboard shows the final standings. Undo takes it back.`;
  confirmSheet("End the night?", consequence, "End it", async () => {
    await send([unsettled && { type: "round_closed", round: round.number }, { type: "night_ended" }]);
    location.hash = "#play";
  });
}

const drawPlayer = (player) =>
  h(
    "button.panel.line",
    { onclick: () => menu(player) },
    h("b.clipped", player.name, player.status in STATUS && h("span.muted", ` · ${STATUS[player.status]}`)),
    h("span", `${amount(player.balance)} `, h(`b.${trend(player.gain)}`, `(${signed(player.gain)})`)),
    player.pile &&
      h(
        `span.nets.${player.pile.difference ? "down" : "muted"}`,
        `Counted ${amount(player.pile.counted)}. ${player.pile.text}`,
      ),
  );

export function playersPage(signal) {
  const [list, actions, cashUpSheet] = [h(".stack"), h(".keys.words"), h(".panel")];
  const showList = region(list, (players, dealer) => [players.map(drawPlayer), dealer && h("p.muted", dealer)]);
  const showCashUp = region(cashUpSheet, cashUp);
  const showActions = region(actions, (canTally, finished) => [
    !finished && [button("Someone joins", join), button("Pass the deal left", passDeal)],
    canTally && button("Count every pile", tally),
    !finished && button("End the night", endNight, "danger"),
  ]);
  watch(signal, (state) => {
    showList(state.players, dealerLine(state));
    showActions(state.camera !== "none" && Object.keys(state.chips).length > 0, state.finished);
    showCashUp({ players: state.players, bank: state.bank });
  });
  return h(".narrow.stack", h("h1", "Players"), list, actions, h("h2", "Cash-up sheet"), cashUpSheet);
}
