"""Luck or skill: how much of each player's gain came from the cards, and how much their decisions cost.

A decision costs what it gives up on average beside the coach's best play. Luck is the rest of the result, so it holds
the house's small edge too. Each cost is rounded once, and everything after that is exact.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine.coach import choices
from upcard.engine.money import DECIMAL_PARTS, ZERO, written
from upcard.engine.results import RoundResult

COSTLIEST = 3


@dataclass(frozen=True, slots=True)
class Mistake:
    round: int
    cost: Fraction
    habit: str  # "standing on 16"
    text: str  # "Round 4: with 10-6 against K, hitting beats standing."


@dataclass(frozen=True, slots=True)
class Habit:
    """One mistake, however often it was made."""

    text: str  # "standing on 16"
    times: int
    cost: Fraction


@dataclass(frozen=True, slots=True)
class LuckAndSkill:
    """`gain` is exactly `luck + skill + as_bank`, and the habits' costs are exactly `-skill`."""

    name: str
    gain: Fraction
    luck: Fraction
    skill: Fraction  # 0 for perfect play, and otherwise below
    as_bank: Fraction  # won or lost as a dealer who was the bank
    decisions: int
    mistakes: int
    habits: tuple[Habit, ...]  # the dearest first
    costliest: tuple[Mistake, ...]  # up to three single decisions, the dearest first
    text: str  # to follow "You" or a name: "lost 70: 58 was luck, and 12 was standing on 16."


@dataclass(frozen=True, slots=True)
class _Share:
    """One person's part in one round."""

    name: str
    net: Fraction
    as_bank: Fraction
    decisions: int
    mistakes: tuple[Mistake, ...]


class Reviewer:
    """Keep one for a night: it prices a round again only when that round's result has changed."""

    def __init__(self) -> None:
        self._priced: dict[int, tuple[RoundResult, list[_Share]]] = {}

    def review(self, rounds: Iterable[RoundResult]) -> dict[str, LuckAndSkill]:
        """For everyone who played or banked in these closed rounds."""
        by_name: defaultdict[str, list[_Share]] = defaultdict(list)
        for result in rounds:
            known = self._priced.get(result.number)
            if known is None or (known[0] is not result and known[0] != result):
                known = self._priced[result.number] = result, _shares(result)
            for share in known[1]:
                by_name[share.name].append(share)
        return {name: _added_up(name, shares) for name, shares in by_name.items()}


def _shares(result: RoundResult) -> list[_Share]:
    made = list(choices(result))
    played = {player.name: player.net or ZERO for player in result.players}
    shares = []
    for name, net in result.net.items():
        own = [choice for choice in made if choice.player == name]
        mistakes = tuple(
            Mistake(result.number, cost, choice.habit, f"Round {result.number}: {choice.remark}.")
            for choice in own
            if choice.cost and (cost := _rounded(choice.cost, choice.bet))
        )
        shares.append(_Share(name, net, net - played.get(name, ZERO), len(own), mistakes))
    return shares


def _rounded(cost: float, bet: Fraction) -> Fraction:
    """To a tenth of a counter, or finer where bets are under five."""
    parts = 10
    while bet * parts < 50 and parts < DECIMAL_PARTS:
        parts *= 10
    return Fraction(round(cost * parts), parts)


def _added_up(name: str, shares: Sequence[_Share]) -> LuckAndSkill:
    mistakes = [mistake for share in shares for mistake in share.mistakes]
    costs: defaultdict[str, list[Fraction]] = defaultdict(list)
    for mistake in mistakes:
        costs[mistake.habit].append(mistake.cost)
    habits = sorted((Habit(text, len(each), sum(each, ZERO)) for text, each in costs.items()), key=lambda h: -h.cost)
    gain, as_bank = sum((share.net for share in shares), ZERO), sum((share.as_bank for share in shares), ZERO)
    skill = -sum((habit.cost for habit in habits), ZERO)
    luck, decisions = gain - as_bank - skill, sum(share.decisions for share in shares)
    return LuckAndSkill(
        name=name,
        gain=gain,
        luck=luck,
        skill=skill,
        as_bank=as_bank,
        decisions=decisions,
        mistakes=len(mistakes),
        habits=tuple(habits),
        costliest=tuple(sorted(mistakes, key=lambda mistake: -mistake.cost)[:COSTLIEST]),
        text=_in_words(gain, luck, as_bank, habits, decisions),
    )


def _in_words(gain: Fraction, luck: Fraction, as_bank: Fraction, habits: Sequence[Habit], decisions: int) -> str:
    result = f"{'won' if gain > 0 else 'lost'} {written(abs(gain))}" if gain else "broke even"
    named = [(habit.text, -habit.cost) for habit in habits]
    if len(named) > 2:
        named[1:] = [("other choices", sum((amount for _, amount in named[1:]), ZERO))]
    parts = [(what, amount) for what, amount in (("luck", luck), ("being the bank", as_bank), *named) if amount]
    if not habits and not as_bank:
        return result + (", all of it luck" if gain else "") + (": every choice was right." if decisions else ".")
    if len({amount > 0 for _, amount in parts}) == 1:
        said = [f"{written(abs(amount))} was {what}" for what, amount in parts]
    else:
        said = [f"{what} {'brought' if amount > 0 else 'cost'} {written(abs(amount))}" for what, amount in parts]
    if len(said) > 1:
        said[-1] = f"and {said[-1]}"
    return f"{result}: {', '.join(said)}."
