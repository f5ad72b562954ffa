"""Counting each player's chips after every round, so that they can be shown beside the ledger.

A count is always the inventory's likeliest total, which owes nothing to the ledger. What the pile is expected to hold
decides only how sure that total must be before it is told: a difference is news, and needs better evidence.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from upcard.engine import events as ev
from upcard.engine.journal import Journal
from upcard.vision.columns import Columns
from upcard.vision.following.chips.spot import Currency, Spot
from upcard.vision.following.follower import Follower
from upcard.vision.following.tracks import ChipTrack, lying
from upcard.vision.geometry import ring
from upcard.vision.sight import Point

Hindrance = Literal["hidden", "cut-off", "too-steep", "unclear", "beans"]

OWN_CHIPS = 4.0  # card lengths from a player's betting mark
OFF_SPOT = 1.0  # card lengths: with no chip this far from the mark, the pile is out of view
NEXT_COLUMN = 4.0  # chip radii: a column this near the picture's edge may have a neighbour beyond it
COUNT_EVERY = 0.4  # seconds
LIKELY, SURE = 0.5, 0.9  # the chance that a total needs if it is as expected, and if it is not
# Seconds for which an unexpected total must have stood. People hold their chips and toy with them.
LASTING_GAIN, LASTING_LOSS = 4.0, 15.0
BREAK = 60.0  # seconds after a payment, from which chips may be being lent, carried off or cashed up


@dataclass(frozen=True, slots=True)
class Pile:
    value: Fraction | None  # None: it cannot be counted from here
    chips: Mapping[str, int]
    hindrance: Hindrance | None = None

    @classmethod
    def of(cls, stacks: Iterable[Iterable[str]], values: Mapping[str, Fraction]) -> "Pile":
        chips = Counter(colour for stack in stacks for colour in stack)
        if not chips or not chips.keys() <= values.keys():
            return cls(None, dict(chips))
        return cls(sum((values[colour] * count for colour, count in chips.items()), Fraction(0)), dict(chips))


class Tally:
    def __init__(self, in_view: Callable[[Point], bool] = lambda _: True) -> None:
        self.counted: dict[int, dict[str, Fraction]] = {}  # by the round after which
        self.uncounted: dict[str, Hindrance] = {}  # the piles that had no count by the time that play went on
        self._in_view = in_view
        self._columns: dict[str, Columns] = {}
        self._hindered: dict[str, Hindrance] = {}
        self._expected: dict[str, tuple[int, set[Fraction]]] = {}  # with the length of the log that they go by
        self._seconds = -math.inf

    def count(self, follower: Follower) -> dict[str, Pile]:
        """Everything that each player has on the table, any bet included."""
        return {player: self._pile(follower, player, chips) for player, chips in _chips_by_player(follower).items()}

    def follow(self, follower: Follower, seconds: float) -> Iterator[ev.PileCounted]:
        """Counts each pile between one round's last payment and the next one's first, and again if it must be."""
        if seconds < self._seconds + COUNT_EVERY:
            return
        self._seconds, round_ = seconds, follower.round
        counted, piles = self.counted.setdefault(round_.number - 1, {}), _chips_by_player(follower)
        for player, chips in piles.items():
            columns = self._follow_columns(follower, player, chips)
            if follower.is_between_payments(player) and columns.at_rest and (round_.number > 1 or round_.cards):
                pile = self._pile(follower, player, chips)
                self._hindered[player] = pile.hindrance or "unclear"
                if pile.value is not None and self._is_worth_telling(follower, player, pile.value):
                    counted[player] = pile.value
                    columns.inventory.bear_out(columns.total)
                    yield ev.PileCounted(
                        source="camera", player=player, amount=pile.value, after_round=round_.number - 1
                    )
        hindered = self._hindered if min(round_.first_draw, round_.turned_at) < math.inf else self.uncounted
        self.uncounted = {name: why for name, why in hindered.items() if name in piles and name not in counted}

    def _is_worth_telling(self, follower: Follower, player: str, value: Fraction) -> bool:
        columns, told = self._columns[player], self.counted[follower.round.number - 1].get(player)
        if value == told:
            return False
        if not (surprise := self._surprise(follower.journal, player, value)):
            return True
        if columns.total_since > columns.paid_at + BREAK or (told is not None and value < told):
            return False
        return self._seconds - columns.total_since >= (LASTING_GAIN if surprise > 0 else LASTING_LOSS)

    def _surprise(self, journal: Journal, player: str, value: Fraction) -> Fraction:
        """How far a count is from the nearest that was expected. What is too little for any chip to pay is owed."""
        heard, amounts = self._expected.get(player, (-1, set()))
        if heard != len(journal.events):
            heard, amounts = self._expected[player] = len(journal.events), _expected(journal, player)
        difference = min((value - amount for amount in amounts), key=abs)
        return difference * (abs(difference) >= self._columns[player].currency.unit)

    def _follow_columns(self, follower: Follower, player: str, chips: list[ChipTrack]) -> Columns:
        plan, columns = follower.plan, self._columns.get(player)
        if columns is None or columns.currency.values != plan.chips:
            columns = self._columns[player] = Columns(Currency(plan.chips))
        marks = plan.bet_at.get(player, plan.cards_at[player]), plan.cards_at[player], plan.cards_at[None]
        spot = Spot(*marks, follower.round.dealer_from, follower.tracker.ruler)
        columns.follow(chips, spot, not follower.is_between_payments(player), self._seconds)
        return columns

    def _pile(self, follower: Follower, player: str, chips: list[ChipTrack]) -> Pile:
        plan, ruler, there = follower.plan, follower.tracker.ruler, lying(chips)
        unsure = Pile(None, dict(Counter(colour for chip in there for colour in chip.colours)), "unclear")
        mark, columns = plan.bet_at.get(player, plan.cards_at[player]), self._columns.get(player)
        if columns is None or not any(ruler.between(chip.at, mark) > OFF_SPOT for chip in there):
            return replace(unsure, hindrance="hidden")
        inventory, value = columns.inventory, columns.currency.amount(columns.total)
        likely = columns.at_rest and inventory.totals()[columns.total] >= LIKELY
        surprise = self._surprise(follower.journal, player, value)
        if likely and not surprise:
            return Pile(value, unsure.chips)
        if not all(all(map(self._in_view, ring(chip.at, NEXT_COLUMN * chip.radius))) for chip in there):
            return replace(unsure, hindrance="cut-off")
        if not all(map(_height_shows, there)):
            return replace(unsure, hindrance="too-steep")
        in_sight = inventory.totals(in_sight=True)
        if not all(chip.showing for chip in there) or sum(in_sight.values()) < LIKELY:
            return replace(unsure, hindrance="hidden")
        if likely and in_sight[columns.total] >= SURE:
            return Pile(value, unsure.chips)
        return replace(unsure, hindrance="hidden") if surprise < 0 else unsure


def _height_shows(chip: ChipTrack) -> bool:
    return chip.counted or (chip.tilt > 0 and not chip.edges_hardly_show)


def _expected(journal: Journal, player: str) -> set[Fraction]:
    """The totals that would be no news: the ledger's, and the last count with what was due or was seen paid since."""
    ledger, start, after = Fraction(0), Fraction(0), 0
    nets: dict[int, Fraction] = {}
    for event in filter(journal.stands, journal.events.values()):
        match event:
            case ev.RoundSettled(net=net):
                nets[event.round] = (net or {}).get(player, Fraction(0))
            case ev.PlayerJoined() if event.player == player and not ledger:
                ledger = start = event.stack
            case ev.Rebought() if event.player == player:
                ledger, start = ledger + event.amount, start + event.amount
            case ev.PileCounted() if event.player == player:
                start, after = event.amount, max(nets, default=0) if event.after_round is None else event.after_round
    due = paid = start
    for number in (number for number in nets if number > after):
        seat = journal.records[number].seats.get(player)
        due += nets[number]
        paid += seat.paid.amount if seat and seat.paid and seat.paid.amount is not None else nets[number]
    return {ledger + sum(nets.values()), due, paid}


def _chips_by_player(follower: Follower) -> dict[str, list[ChipTrack]]:
    plan = follower.plan
    marks = {owner: plan.bet_at.get(owner, mark) if owner else mark for owner, mark in plan.cards_at.items()}
    found: dict[str, list[ChipTrack]] = {player: [] for player in plan.players if plan.chips}
    for chip in follower.tracker.chips if found else ():
        away = {owner: follower.tracker.ruler.between(chip.at, mark) for owner, mark in marks.items()}
        owner = min(away, key=away.__getitem__)
        if owner and chip.believed and away[owner] < OWN_CHIPS:
            found[owner].append(chip)
    return found
