// The people: joining, leaving, rebuys, the deal, and ending the night.

import { dot } from "../shared/colours.js";
import { fill, h, region } from "../shared/dom.js";
import { amount, dealerLine, signed, trend } from "../shared/format.js";
import { drawName, nameParts, namesOf } from "../shared/names.js";
import { pileNews } from "../shared/piles.js";
import { cashUp } from "../shared/summary.js";
import { luckPanel } from "./luck.js";
import { drawAllowed, drawRequests, waiting } from "./phones.js";
import { countEveryPile, countPile, drawPile } from "./piles.js";
import {
  amountSheet,
  attempt,
  button,
  choice,
  closeSheet,
  confirmSheet,
  field,
  nameInput,
  numberInput,
  select,
  sheet,
} from "./sheet.js";
import { act, send, store, watch } from "./store.js";

const STATUS = { dealing: "dealing", "sitting-out": "sitting out", left: "has left" };

const usualStack = () => store.setup.tonight.players[0]?.stack ?? 100;
const seated = () => store.state.players.filter(({ status }) => status !== "left");

const tidy = (name) => name.trim().replace(/\s+/g, " ").normalize();

function join() {
  const name = nameInput();
  const stack = numberInput(usualStack());
  const seat = select([["", "Last"], ...seated().map((player, index) => [index, `Before ${player.name}`])]);
  const note = h("p.muted", { role: "status" });
  const known = () => store.state.players.find((one) => one.name.toLowerCase() === tidy(name.value).toLowerCase());
  const alreadyHere = ({ name }) => `${name} is already at the table. For more chips, tap ${name} under Players.`;
  let stackWasTyped = false;

  stack.oninput = () => (stackWasTyped = true);
  name.oninput = () => {
    const player = known();
    const returns = player?.status === "left";
    if (!stackWasTyped) stack.value = returns ? 0 : usualStack();
    const comesBack = returns && `${player.name} comes back with ${amount(player.balance)}, plus any chips given here.`;
    fill(note, comesBack || (player && alreadyHere(player)));
  };
  const onsubmit = attempt(async () => {
    const player = known();
    if (player && player.status !== "left") throw new Error(alreadyHere(player));
    const joins = { type: "player_joined", seat: seat.value ? Number(seat.value) : null };
    const bought = stack.valueAsNumber;
    await send(
      player
        ? [{ ...joins, player: player.name }, bought > 0 && { type: "rebought", player: player.name, amount: bought }]
        : { ...joins, player: tidy(name.value), stack: bought },
    );
    closeSheet();
    if (store.state.camera !== "none") location.hash = "#table/seats";
  });
  sheet(
    "Someone joins",
    h(
      "form.stack",
      { onsubmit },
      field("Name", name),
      field("Chips to start with", stack),
      field("Plays", seat),
      note,
      h("button.primary", "Join"),
    ),
  );
}

function rename(player) {
  const name = nameInput(player);
  const onsubmit = attempt(async () => {
    await send(tidy(name.value) !== player && { type: "player_renamed", player, name: tidy(name.value) });
    closeSheet();
  });
  sheet(`Another name for ${player}`, h("form.stack", { onsubmit }, field("Name", name), h("button.primary", "Save")));
  name.select();
}

export function offerRebuy(player) {
  const rebuy = (value) => act({ type: "rebought", player, amount: value });
  amountSheet(`${player} buys more`, [usualStack() / 2, usualStack(), usualStack() * 2], rebuy);
}

function menu(player) {
  const { name, status } = player;
  const tell = (label, type, more, kind) => choice(label, () => act({ type, player: name, ...more }), kind);
  sheet(
    name,
    h(
      ".keys.words",
      button("Buys more chips…", () => offerRebuy(name)),
      button("Change the name…", () => rename(name)),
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
  const consequence = `${unsettled ? `Round ${round.number} is scored as it stands. ` : ""}The scoreboard shows the final standings. You can still carry on afterwards.`;
  confirmSheet("End the night?", consequence, "End it", async () => {
    await send([unsettled && { type: "round_closed", round: round.number }, { type: "night_ended" }]);
    location.hash = "#play";
  });
}

const drawPlayer = (player, _, players) =>
  h(
    "button.panel.line",
    { onclick: () => menu(player) },
    h(
      "b.clipped",
      dot(player.name),
      drawName(nameParts(player.name, namesOf(players))),
      player.status in STATUS && h("span.muted", ` · ${STATUS[player.status]}`),
    ),
    h("span", `${amount(player.balance)} `, h(`b.${trend(player.gain)}`, `(${signed(player.gain)})`)),
    drawPile(player),
  );

export function playersPage(signal) {
  const [list, actions, cashUpSheet] = [h(".stack"), h(".keys.words"), h("div")];
  const showList = region(list, (players, dealer) => [players.map(drawPlayer), dealer && h("p.muted", dealer)]);
  const showCashUp = region(cashUpSheet, cashUp);
  const showActions = region(actions, (canTally, finished) => [
    !finished && [button("Someone joins", join), button("Pass the deal left", passDeal)],
    canTally && button("Count every pile", countEveryPile),
    !finished && button("End the night", endNight, "danger"),
  ]);
  const [requests, phones] = [h(".stack"), h(".panel.stack")];
  const [showRequests, showPhones] = [region(requests, drawRequests), region(phones, drawAllowed)];
  watch(signal, (state) => {
    showRequests(waiting(state));
    showPhones(state.phones.filter(({ allowed }) => allowed));
    showList(
      state.players.map((player) => ({ ...player, news: pileNews(player, state) })),
      dealerLine(state),
    );
    showActions(state.camera !== "none" && Object.keys(state.chips).length > 0, state.finished);
    showCashUp({ players: state.players, bank: state.bank });
  });
  return h(
    ".broad.stack",
    h("h1", "Players"),
    h(
      ".columns",
      h(".stack", requests, list, actions, phones),
      h("section.panel.stack", h("h2", "Everyone's chips"), cashUpSheet),
      luckPanel(signal),
    ),
  );
}
