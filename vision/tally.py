"""Counting each player's chips, so that they can be shown beside the ledger.

A pile should come to its last count and what has been paid since. That chooses among the likely readings of its
columns, and never stands in for one.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from upcard.engine import events as ev
from upcard.engine.journal import Journal
from upcard.vision.following.chips.readings import ChipSet, chances_of, likeliest, normalised, summed
from upcard.vision.following.chips.spot import Currency
from upcard.vision.following.follower import Follower
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.geometry import ring
from upcard.vision.sight import Point

AT_REST = 1.5  # seconds that a player's chips must lie untouched
OWN_CHIPS = 4.0  # card lengths from a player's betting mark
OFF_SPOT = 1.0  # card lengths: with no chip this far from the mark, the pile is out of view
NEXT_COLUMN = 4.0  # chip radii: a column this near the picture's edge may have a neighbour beyond it
COUNT_EVERY = 1.0  # seconds
COLUMN, MIXED = 4, 0.1  # a stack this tall is a column, and each further colour makes its reading so much less likely
BEARS_OUT = 0.15  # the least chance that the readings must give the expected count
PLAIN = 0.9  # and any other


@dataclass(frozen=True, slots=True)
class Pile:
    value: Fraction | None  # None: it cannot be counted from here, so the chips must be spread out
    chips: Mapping[str, int]

    @classmethod
    def of(cls, stacks: Iterable[Iterable[str]], values: Mapping[str, Fraction], countable: bool = True) -> "Pile":
        chips = Counter(colour for stack in stacks for colour in stack)
        if not countable or not chips or not chips.keys() <= values.keys():
            return cls(None, dict(chips))
        return cls(sum((values[colour] * count for colour, count in chips.items()), Fraction(0)), dict(chips))


class Tally:
    def __init__(self, in_view: Callable[[Point], bool] = lambda _: True) -> None:
        self.counted: dict[int, dict[str, Fraction]] = {}  # by the round after which
        self._in_view = in_view
        self._out_by: dict[tuple[str, int], float] = {}
        self._counted_at = -math.inf

    def count(self, follower: Follower) -> dict[str, Pile]:
        """Everything that each player has on the table, any bet included."""
        piles = _chips_by_player(follower).items()
        return {player: self._pile(follower, player, chips, asked=True) for player, chips in piles}

    def after_a_round(self, follower: Follower, seconds: float) -> Iterator[ev.PileCounted]:
        """Each pile once, between one round's last payment and the next one's first."""
        last = follower.round.number - 1
        if not last or seconds < self._counted_at + COUNT_EVERY or not follower.plan.chips:
            return
        self._counted_at, counted = seconds, self.counted.setdefault(last, {})
        if follower.round.first_draw < math.inf or counted.keys() >= set(follower.plan.players):
            return
        for player, chips in _chips_by_player(follower).items():
            resting = all(seconds - (chip.gone or chip.since) >= AT_REST for chip in chips)
            due = player not in counted and resting and follower.is_between_payments(player)
            if due and (value := self._pile(follower, player, chips).value) is not None:
                counted[player] = value
                yield ev.PileCounted(source="camera", player=player, amount=value, after_round=last)

    def _pile(self, follower: Follower, player: str, chips: list[ChipTrack], asked: bool = False) -> Pile:
        lying, plan = [chip for chip in chips if chip.gone is None], follower.plan
        pile = Pile.of((chip.colours for chip in lying), plan.chips)
        mark = plan.bet_at.get(player, plan.cards_at[player])
        in_view = any(follower.tracker.ruler.between(chip.at, mark) > OFF_SPOT for chip in lying)
        if pile.value is None or not in_view or not all(chip.showing and _height_shows(chip) for chip in lying):
            return Pile(None, pile.chips)
        currency, number = Currency(plan.chips), follower.round.number
        totals = reduce(summed, (_worth(chip, currency) for chip in lying))
        amount, counted_before = _expected(follower.journal, player)
        if totals.get(currency.units(amount), 0) >= BEARS_OUT:
            return Pile(amount, pile.chips)
        read = likeliest(totals)
        whole = all(all(map(self._in_view, ring(chip.at, NEXT_COLUMN * chip.radius))) for chip in lying)
        self._out_by[player, number] = out_by = read - currency.units(amount)
        again = self._out_by.get((player, number - 1)) == out_by  # for one round, a column may be behind a hand
        plain = totals[read] >= PLAIN and (asked or again or not counted_before)
        return Pile(currency.amount(read) if whole and plain else None, pile.chips)


def _height_shows(chip: ChipTrack) -> bool:
    return chip.counted or (chip.tilt > 0 and not chip.edges_hardly_show)


def _worth(chip: ChipTrack, currency: Currency) -> Mapping[float, float]:
    chances = chances_of(chip, ChipSet(tuple(currency.values), 1.0, frozenset()))
    mixed = MIXED if len(chip.colours) >= COLUMN else 1.0
    return normalised(
        (currency.worth(colours), p * mixed ** max(len(set(colours)) - 1, 0)) for colours, p in chances.items()
    )


def _expected(journal: Journal, player: str) -> tuple[Fraction, bool]:
    """What the pile should come to, and whether that goes by an earlier count or only by the starting stack."""
    start, after, counted = Fraction(0), 0, False
    nets: dict[int, Fraction] = {}
    for event in filter(journal.stands, journal.events.values()):
        match event:
            case ev.RoundSettled(net=net):
                nets[event.round] = (net or {}).get(player, Fraction(0))
            case ev.PlayerJoined() if event.player == player and not start:
                start = event.stack
            case ev.Rebought() if event.player == player:
                start += event.amount
            case ev.PileCounted(after_round=int(number)) if event.player == player:
                start, after, counted = event.amount, number, True
    for number in (number for number in nets if number > after):
        seat = journal.records[number].seats.get(player)
        start += seat.paid.amount if seat and seat.paid and seat.paid.amount is not None else nets[number]
    return start, counted


def _chips_by_player(follower: Follower) -> dict[str, list[ChipTrack]]:
    plan = follower.plan
    marks = {owner: plan.bet_at.get(owner, mark) if owner else mark for owner, mark in plan.cards_at.items()}
    found: dict[str, list[ChipTrack]] = {player: [] for player in plan.players}
    for chip in follower.tracker.chips if found else ():
        away = {owner: follower.tracker.ruler.between(chip.at, mark) for owner, mark in marks.items()}
        owner = min(away, key=away.__getitem__)
        if owner and chip.believed and away[owner] < OWN_CHIPS:
            found[owner].append(chip)
    return found
