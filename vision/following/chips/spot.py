"""Where things lie around one betting mark, and whose side an arm comes from."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from upcard.engine.money import smallest_step
from upcard.vision.following.round import Round
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import ChipTrack, Track
from upcard.vision.geometry import dot
from upcard.vision.look import Reach
from upcard.vision.sight import Point

Mover = Literal["dealer", "player"] | None

CHIP_WIDTH = 0.46  # card lengths
BETS_BEHIND = 0.35  # the cosine within which a mark lies on the far side of its cards from the dealer
TOWARDS = 0.6  # the cosine within which an arm comes from someone's side


@dataclass(frozen=True)
class Spot:
    mark: Point
    cards_at: Point
    dealer_at: Point
    dealer_from: Point  # where the dealing arm comes into the picture
    ruler: Ruler
    neighbours: tuple[Point, ...] = ()  # the other seats' marks
    _steps: dict[Point, Point] = field(default_factory=dict)  # from the mark, which are asked for many times

    @classmethod
    def of(cls, round_: Round, player: str) -> "Spot":
        plan = round_.plan
        others = tuple(mark for name, mark in plan.bet_at.items() if name != player)
        marks = plan.bet_at[player], plan.cards_at[player], plan.cards_at[None]
        return cls(*marks, round_.dealer_from, round_.ruler, others)

    @cached_property
    def outward(self) -> Point:
        """Towards the player. Most tables bet behind the cards, but some bet in front of them or to one side."""
        (x, y), away = (
            self.ruler.direction(self.cards_at, self.mark),
            self.ruler.direction(self.dealer_at, self.cards_at),
        )
        if dot((x, y), away) > BETS_BEHIND:
            return x, y
        return max((-x, -y), (-y, x), (y, -x), key=lambda way: dot(way, away)) if x or y else away

    def from_mark(self, track: Track) -> float:
        return math.hypot(*self._step(track.at))

    def nearer_another(self, at: Point) -> float:
        """How much nearer it lies to a neighbour's mark than to this one."""
        step = self._step(at)
        return math.hypot(*step) - min(
            (math.dist(step, self._step(mark)) for mark in self.neighbours), default=math.inf
        )

    def depth(self, track: Track) -> float:
        """How far behind the mark it lies."""
        return dot(self._step(track.at), self.outward)

    def widths(self, one: Track, other: Track) -> float:
        """Middle to middle, in chips."""
        if isinstance(one, ChipTrack):
            return one.widths_from(other.at)
        return self.ruler.between(one.at, other.at) / CHIP_WIDTH

    def mover(self, reach: Reach | None) -> Mover:
        if reach is None:
            return None
        came = self.ruler.direction(self.mark, reach.origin)
        dealers, players = dot(came, self.ruler.direction(self.mark, self.dealer_from)), dot(came, self.outward)
        if abs(dealers - players) < TOWARDS / 2 or max(dealers, players) < TOWARDS:
            return None
        return "dealer" if dealers > players else "player"

    def _step(self, at: Point) -> Point:
        if at not in self._steps:
            self._steps[at] = self.ruler.step(self.mark, at)
        return self._steps[at]


@dataclass(frozen=True)
class Currency:
    """The decoder counts in units, the least that these chips can move, since adding fractions is slow."""

    values: Mapping[str, Fraction]

    @cached_property
    def unit(self) -> Fraction:
        return smallest_step(self.values.values())

    @cached_property
    def of_colour(self) -> dict[str, int]:
        return {colour: int(value / self.unit) for colour, value in self.values.items()}

    def worth(self, colours: Iterable[str]) -> float:
        return float(sum(map(self.of_colour.__getitem__, colours)))

    def units(self, amount: Fraction) -> float:
        return float(amount / self.unit)

    def amount(self, units: float) -> Fraction:
        return (Fraction(units) * self.unit).limit_denominator(10_000)
