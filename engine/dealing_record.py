"""How accurately each dealer dealt and paid."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from upcard.engine.money import ZERO
from upcard.engine.results import Call, RoundResult

# What a dealer can get wrong, and how to get it right. Bets, doubles and splits are the players' own.
TIPS = {
    "wrong_payout": "Compare each hand with yours before you touch its chips.",
    "not_blackjack": "Only an ace and a ten or picture, as the first two cards, is blackjack.",
    "dealer_overdraw": "Say your total aloud before each card, and stop as soon as the rules say so.",
    "dealer_stopped_short": "Say your total aloud, and draw until the rules say stop.",
    "extra_card": "Move on once a hand is finished, as after a double or a bust.",
    "missed_peek": "With an ace, a ten or a picture up, check for blackjack before anyone plays.",
    "misdeal": "Check that everyone with a bet has two cards before play begins.",
}


@dataclass(frozen=True, slots=True)
class DealingRecord:
    dealer: str | None  # None: someone who was not playing
    rounds: int
    clean_rounds: int
    accuracy: float  # the share of rounds that were clean
    payments_checked: int  # those that were seen or typed
    payments_right: int
    slips: tuple[Call, ...]
    tip: str  # for the commonest slip; empty if there was none
    text: str  # to follow "You" or a name: "dealt 9 of 10 rounds without a slip."


def dealing_records(rounds: Iterable[RoundResult]) -> tuple[DealingRecord, ...]:
    """A record for each dealer of these closed rounds. A slip that was put right or overruled no longer counts."""
    dealt: defaultdict[str | None, list[RoundResult]] = defaultdict(list)
    for result in rounds:
        if any(hand.outcome != "void" for player in result.players for hand in player.hands) or _slips(result):
            dealt[result.dealt_by].append(result)
    return tuple(_record(dealer, results) for dealer, results in dealt.items())


def _slips(result: RoundResult) -> list[Call]:
    """A false claim of blackjack is the player's, until the dealer pays it."""
    overpaid = {
        player.name
        for player in result.players
        if player.paid is not None and player.payout and player.paid > max(player.net or ZERO, player.payout.hand_over)
    }
    return [
        call
        for call in result.calls
        if call.level == "foul" and call.code in TIPS and (call.code != "not_blackjack" or call.player in overpaid)
    ]


def _record(dealer: str | None, results: Sequence[RoundResult]) -> DealingRecord:
    slips = [slip for result in results for slip in _slips(result)]
    clean = len(results) - len({slip.round for slip in slips})
    checked = sum(player.paid is not None for result in results for player in result.players)
    wrong = sum(slip.code in ("wrong_payout", "not_blackjack") for slip in slips)
    commonest = Counter(slip.code for slip in slips).most_common(1)
    how_many = f"{clean} of {len(results)}" if slips else str(clean)
    return DealingRecord(
        dealer=dealer,
        rounds=len(results),
        clean_rounds=clean,
        accuracy=clean / len(results),
        payments_checked=checked,
        payments_right=checked - wrong,
        slips=tuple(slips),
        tip=TIPS[commonest[0][0]] if commonest else "",
        text=f"dealt {how_many} round{'' if len(results) == 1 else 's'} without a slip.",
    )
