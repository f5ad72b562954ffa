"""Points, and the shape of a card lying on the table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from upcard.vision.sight import Back, Point, SeenCard

# A card's length over the distance from its middle to the top of an index, which is much the same for jumbo ones.
LENGTH_PER_REACH = 1.97
WIDTH_PER_LENGTH = 0.7


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return fmean(xs), fmean(ys)


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def plus(a: Point, b: Point, times: float = 1.0) -> Point:
    return a[0] + b[0] * times, a[1] + b[1] * times


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end) or 1.0
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def degrees_between(a: Point, b: Point) -> float:
    """Between two lines given as unit vectors: 0 to 90, since a card looks the same from either end."""
    return math.degrees(math.acos(min(abs(dot(a, b)), 1.0)))


def ring(at: Point, radius: float, count: int = 8) -> list[Point]:
    turns = (math.tau * step / count for step in range(count))
    return [plus(at, (math.cos(turn), math.sin(turn)), radius) for turn in turns]


def is_a_gap(at: Point, radius: float, chips: Iterable[Point]) -> bool:
    """The rims of three or four chips enclose something very like another, which would overlap them all."""
    return sum(math.dist(at, chip) < 1.9 * radius for chip in chips) >= 3


@dataclass(frozen=True, slots=True)
class Footprint:
    """The rectangle that a card covers."""

    at: Point
    axis: Point  # a unit vector along its length
    length: float
    width: float

    @classmethod
    def of_card(cls, seen: SeenCard) -> "Footprint":
        corner = max(seen.corners, key=lambda corner: corner.confidence)
        centre = seen.at
        length = LENGTH_PER_REACH * fmean(math.dist(corner.top, centre) for corner in seen.corners)
        return cls(centre, direction(corner.bottom, corner.top), length, length * WIDTH_PER_LENGTH)

    @classmethod
    def of_back(cls, back: Back) -> "Footprint":
        left, top, right, bottom = back.box
        wide, tall = right - left, bottom - top
        return cls(back.at, (1.0, 0.0) if wide > tall else (0.0, 1.0), max(wide, tall), min(wide, tall))

    def point(self, along: float, across: float) -> Point:
        """From the middle (0, 0) to a corner (1, 1)."""
        sideways = (-self.axis[1], self.axis[0])
        return plus(plus(self.at, self.axis, along * self.length / 2), sideways, across * self.width / 2)

    def outline(self, scale: float = 1.0) -> list[Point]:
        """Its corners and the middles of its sides, in order."""
        around = ((1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1))
        return [self.point(along * scale, across * scale) for along, across in around]

    def holds(self, point: Point, scale: float = 1.0) -> bool:
        offset = minus(point, self.at)
        along, across = dot(offset, self.axis), dot(offset, (-self.axis[1], self.axis[0]))
        return abs(along) <= self.length * scale / 2 and abs(across) <= self.width * scale / 2
