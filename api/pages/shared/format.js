// Amounts and names as the pages write them.

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const amount = (value) => NUMBER.format(value).replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + amount(value);
export const trend = (value) => (value > 0 ? "up" : value < 0 ? "down" : "muted");
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const nameOf = (player) => player ?? "Dealer";
export const dealerTitle = (name) => (name ? `Dealer · ${name}` : "Dealer");
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** A night's id starts with its date. */
export const dateOf = (id) => new Date(`${id.slice(0, 10)}T00:00`);

export function blackjackWins({ blackjack_pays }, bet) {
  const [wins, staked] = blackjack_pays.split(":");
  return amount((bet * wins) / staked);
}

export function roundCount({ night, finished, round, rounds_played, rules }) {
  if (!night) return "";
  if (finished) return `${plural(rounds_played, "round")} played`;
  return rules.rounds ? `Round ${round.number} of ${rules.rounds}` : `Round ${round.number}`;
}

export function dealerLine({ dealer, next_dealer, deal_passes_in, finished }) {
  if (finished) return "";
  const when = deal_passes_in === 1 ? "after this round" : `in ${deal_passes_in} rounds`;
  const next = next_dealer && deal_passes_in && `${next_dealer} takes over ${when}`;
  return [dealer && `${dealer} deals`, next].filter(Boolean).join(" · ");
}

export function insuranceLine({ insurance, insurance_net }) {
  if (!insurance) return "";
  if (insurance_net === null) return `Insured for ${amount(insurance)}`;
  if (insurance_net === 0) return `Insurance of ${amount(insurance)} goes back`;
  return `Insurance ${insurance_net > 0 ? "wins" : "loses"} ${amount(Math.abs(insurance_net))}`;
}

export const CAMERA_STATES = {
  none: "",
  waiting: "Waiting for the camera",
  live: "Camera watching",
  paused: "Camera paused",
  lost: "Camera lost: reconnecting",
  ended: "The film has ended",
};

/** Until the next deal begins, the round just swept stays up, with what it paid. */
export function roundOnShow({ round, last_round }) {
  const begun =
    round.dealer.cards.length || round.players.some((player) => player.hands.some((hand) => hand.cards.length));
  return begun || !last_round ? round : last_round;
}

export function handInTurn({ turn, players }) {
  const player = players.find(({ name }) => name === turn?.player);
  return { player, hand: player?.hands.find(({ hand }) => hand === turn.hand) };
}

/** The calls of the round before stay up while the next is dealt, so that a foul cannot be missed. */
export function recentCalls({ round, last_round }) {
  const lingering = ["betting", "dealing"].includes(round.phase) ? (last_round?.calls ?? []) : [];
  return [...round.calls, ...lingering];
}
