// A guest's phone: their own hand, stack and standing, their coach, and what the host lets them do.

import { dot, tint } from "../shared/colours.js";
import { byId, fill, h, region } from "../shared/dom.js";
import { follow } from "../shared/stream.js";
import { verdict } from "../shared/summary.js";
import { button, closeSheet, toggle } from "../host/sheet.js";
import { receive, refetch, store, watch } from "../host/store.js";
import { drawLuck, largestPart } from "../review/luck.js";
import { drawPayments } from "../review/payments.js";
import { drawStandings } from "../review/standings.js";
import { drawHand, drawStack, handOf } from "./hand.js";
import { askHost, become, nameIn, phoneIn, wasTurnedDown } from "./identity.js";
import { drawAsking, drawMoves, stakesOf } from "./moves.js";
import { showRules } from "./rules-card.js";

const COACH_KEY = "upcard-coach";

let visit = new AbortController();
let shownFor;

const choose = (name) => (become(name, store.state), showPage(store.state));

function choosingPage(signal) {
  const page = h(".stack.choosing");
  const show = region(page, (names) =>
    names.length
      ? [
          h("h1", "Who are you?"),
          names.map((name) => button([dot(name), h("span.clipped", `I'm ${name}`)], () => choose(name))),
          h("a.button", { href: "/" }, "Just watching"),
        ]
      : [h("h1", "The host is setting up the table"), h("p.muted", "The names will be here in a moment.")],
  );
  watch(signal, ({ players }) => show(players.map(({ name }) => name)));
  return page;
}

function seatPage(signal, name) {
  const panel = (label, kind = "panel") => h(`section.stack.${kind}`, { "aria-label": label });
  const [stack, hand, moves] = [h(".stack"), panel("Your hand", "felt"), panel("Your moves")];
  const [ending, luck, standings] = [panel("The end of the night"), panel("Luck or skill"), panel("Standings")];
  const advice = h("p.advice", { role: "status" });
  const switchCoach = (on) => (localStorage.setItem(COACH_KEY, on ? "on" : ""), update(store.state));
  const coach = fill(
    panel("Coach"),
    toggle("Coach me", Boolean(localStorage.getItem(COACH_KEY)), switchCoach, "The best play, on this phone only."),
    advice,
  );
  const ask = () => askHost(name, store.state).then(() => update(store.state));
  const show = {
    stack: region(stack, drawStack),
    hand: region(hand, drawHand),
    moves: region(moves, (phone, turnedDown, offers, stakes) =>
      phone?.allowed ? drawMoves(offers, stakes) : drawAsking(phone, turnedDown, ask),
    ),
    advice: region(advice, (text) => text),
    ending: region(ending, (end) => end && [verdict(end), h("h2", "Settling up"), drawPayments(end.settling_up)]),
    luck: region(luck, (own) => own && [h("h2", "Luck or skill?"), drawLuck(own, largestPart([own]), true)]),
    standings: region(standings, (players) => [h("h2", "Standings"), drawStandings(players, name)]),
  };
  let seat = { offers: [], advice: null };

  function update(state) {
    const { players, rounds_played, settling_up, finished } = state;
    const me = players.find((player) => player.name === name);
    if (!me) return;
    const phone = phoneIn(state);
    hand.hidden = coach.hidden = finished;
    moves.hidden = finished || me.status === "left";
    show.stack(me, players.length);
    show.hand(handOf(state, me));
    show.moves(phone, wasTurnedDown(state), phone?.allowed && seat.offers, phone?.allowed && stakesOf(state, me));
    show.advice(localStorage.getItem(COACH_KEY) && seat.advice?.text);
    show.ending(finished && { players, rounds_played, settling_up });
    show.standings(players);
  }

  watch(signal, update);
  refetch(signal, `/api/seat?player=${encodeURIComponent(name)}`, (answer) => ((seat = answer), update(store.state)));
  refetch(signal, "/api/luck", (reviews) => show.luck(reviews.find((review) => review.name === name)));
  return h(
    ".own-seat",
    { style: tint(name) },
    h(".stack", stack, ending, hand, moves, coach),
    h(
      ".stack",
      luck,
      standings,
      button([h("span.clipped", `I'm not ${name}`)], () => choose(null)),
    ),
  );
}

function showPage(state) {
  const name = nameIn(state);
  const shown = JSON.stringify([state.night, name]);
  if (shown === shownFor) return;
  shownFor = shown;
  visit.abort();
  const { signal } = (visit = new AbortController());
  closeSheet();
  fill(byId("page"), name ? seatPage(signal, name) : choosingPage(signal));
  scrollTo(0, 0);
}

byId("rules").onclick = () => store.state && showRules(store.state);
watch(undefined, showPage);
follow(receive);
