"""What a season needs to know of one night: small enough to keep beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine.luck import LuckAndSkill, Reviewer
from upcard.engine.money import ZERO
from upcard.engine.results import RoundResult


@dataclass(frozen=True, slots=True)
class PersonsNight:
    name: str
    gain: Fraction
    luck: Fraction
    skill: Fraction
    as_bank: Fraction
    rounds: int  # as a player
    rounds_won: int
    blackjacks: int
    decisions: int
    mistakes: int
    streak: int  # the most rounds won in a row; a push neither counts nor ends it
    best_round: Fraction  # 0 if none was won


@dataclass(frozen=True, slots=True)
class NightSummary:
    night: str  # its id
    people: tuple[PersonsNight, ...]  # everyone who played or banked a round


def summarise(night_id: str, rounds: Sequence[RoundResult], reviewer: Reviewer | None = None) -> NightSummary:
    reviews = (reviewer or Reviewer()).review(rounds)
    return NightSummary(night_id, tuple(_persons_night(review, rounds) for review in reviews.values()))


def _persons_night(review: LuckAndSkill, rounds: Sequence[RoundResult]) -> PersonsNight:
    played = [
        player
        for result in rounds
        for player in result.players
        if player.name == review.name and any(hand.outcome != "void" for hand in player.hands)
    ]
    nets = [player.net or ZERO for player in played]
    return PersonsNight(
        name=review.name,
        gain=review.gain,
        luck=review.luck,
        skill=review.skill,
        as_bank=review.as_bank,
        rounds=len(played),
        rounds_won=sum(net > 0 for net in nets),
        blackjacks=sum(hand.label == "blackjack" for player in played for hand in player.hands),
        decisions=review.decisions,
        mistakes=review.mistakes,
        streak=max(winning_runs(nets), default=0),
        best_round=max([ZERO, *nets]),
    )


def winning_runs(results: Sequence[Fraction]) -> list[int]:
    """After each result, how many wins there have been since the last loss."""
    runs = [0]
    for result in results:
        runs.append(0 if result < 0 else runs[-1] + (result > 0))
    return runs[1:]
