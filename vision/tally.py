"""Counting each player's pile, so that it can be shown beside the ledger."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine import events as ev
from upcard.vision.following.follower import Follower
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.sight import Sight

AT_REST = 3.0  # seconds that a player's chips must lie untouched between rounds
OWN_CHIPS = 4.0  # card lengths from a player's betting mark
OFF_SPOT = 1.0  # card lengths: with no chip this far from the mark, the pile is out of view
COUNT_EVERY = 1.0  # seconds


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


def count_pile(sight: Sight, values: Mapping[str, Fraction]) -> Pile:
    """From a close-up of one player's chips. The host has spread any that are seen from straight above."""
    stacks = sight.chips
    spread_out = all(len(stack.colours) == 1 for stack in stacks)
    return Pile.of((stack.colours for stack in stacks), values, spread_out or all(stack.counted for stack in stacks))


class Tally:
    def __init__(self) -> None:
        self._told: dict[str, tuple[int, Fraction]] = {}
        self._counted_at = -math.inf

    def count(self, follower: Follower) -> dict[str, Pile]:
        """Everything that each player has on the table, any bet included."""
        return {player: _pile(follower, player, chips) for player, chips in _chips_by_player(follower).items()}

    def between_rounds(self, follower: Follower, seconds: float) -> list[ev.PileCounted]:
        round_ = follower.round
        if round_.cards or seconds < max(self._counted_at + COUNT_EVERY, round_.began + AT_REST):
            return []
        self._counted_at = seconds
        events = []
        for player, chips in _chips_by_player(follower).items():
            value = _pile(follower, player, chips).value
            resting = all(seconds - (chip.gone or chip.since) >= AT_REST for chip in chips)
            if value is not None and resting and self._told.get(player) != (round_.number, value):
                self._told[player] = round_.number, value
                events.append(ev.PileCounted(source="camera", player=player, amount=value))
        return events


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


def _pile(follower: Follower, player: str, chips: list[ChipTrack]) -> Pile:
    lying = [chip for chip in chips if chip.gone is None]
    mark = follower.plan.bet_at.get(player, follower.plan.cards_at[player])
    in_view = any(follower.tracker.ruler.between(chip.at, mark) > OFF_SPOT for chip in lying)
    countable = in_view and all(chip.showing and chip.sure and chip.counted for chip in lying)
    return Pile.of((chip.colours for chip in lying), follower.plan.chips, countable)
