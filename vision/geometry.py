"""Points, and the shape of a card lying on the table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from upcard.models.weights.formats import OVERHEAD, THICKNESS, Array
from upcard.vision.sight import Back, ChipStack, Halves, Point, SeenCard

WIDTH_PER_LENGTH = 0.7
WORTH_FLATTENING, MOST_FLATTENED = 28.0, 55.0  # degrees off vertical


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return fmean(xs), fmean(ys)


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def plus(a: Point, b: Point, times: float = 1.0) -> Point:
    return a[0] + b[0] * times, a[1] + b[1] * times


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Point, b: Point) -> float:
    return a[0] * b[1] - a[1] * b[0]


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


def foot_of(stack: ChipStack) -> Point:
    """Where it stands on the table."""
    length = 2 * stack.radius * THICKNESS * len(stack.colours) * math.sin(math.radians(stack.tilt))
    return plus(stack.at, direction((0, 0), (stack.lean.real, stack.lean.imag)), length)


def foreshortening(lean: complex) -> Array:
    """The matrix that takes a step on the table, as seen from overhead, to one in the picture."""
    if abs(lean) < WORTH_FLATTENING:
        return OVERHEAD
    down = np.array([lean.real, lean.imag]) / abs(lean)
    return np.asarray(OVERHEAD - (1 - squash(lean)) * np.outer(down, down))


def from_overhead(step: Point, lean: complex) -> Point:
    """Undoes the foreshortening of a step in the picture."""
    if abs(lean) < WORTH_FLATTENING:
        return step
    down = lean.real / abs(lean), lean.imag / abs(lean)
    return plus(step, down, dot(step, down) * (1 / squash(lean) - 1))


def squash(lean: complex) -> float:
    """What the slant leaves of a step along the line of sight."""
    return 1.0 if abs(lean) < WORTH_FLATTENING else math.cos(math.radians(min(abs(lean), MOST_FLATTENED)))


@dataclass(frozen=True, slots=True)
class Footprint:
    """What a card covers: a rectangle from overhead, and a parallelogram from the side."""

    at: Point
    axis: Point  # a unit vector along its length
    length: float
    width: float
    slanted: Halves | None = None

    @classmethod
    def of_card(cls, seen: SeenCard) -> "Footprint":
        corner, (end, side) = max(seen.corners, key=lambda corner: corner.confidence), seen.halves
        length = 2 * math.hypot(*end, *side) / math.hypot(1, WIDTH_PER_LENGTH)
        axis = direction(corner.bottom, corner.top)
        end = end if dot(end, axis) > 0 else (-end[0], -end[1])
        side = side if cross(end, side) > 0 else (-side[0], -side[1])
        return cls(seen.at, axis, length, length * WIDTH_PER_LENGTH, (end, side))

    @classmethod
    def of_back(cls, back: Back) -> "Footprint":
        left, top, right, bottom = back.box
        wide, tall = right - left, bottom - top
        return cls(back.at, (1.0, 0.0) if wide > tall else (0.0, 1.0), max(wide, tall), min(wide, tall))

    def point(self, along: float, across: float) -> Point:
        """From the middle (0, 0) to a corner (1, 1)."""
        end, side = self._halves
        return plus(plus(self.at, end, along), side, across)

    def outline(self, scale: float = 1.0) -> list[Point]:
        """Its corners and the middles of its sides, in order."""
        around = ((1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1))
        return [self.point(along * scale, across * scale) for along, across in around]

    def holds(self, point: Point, scale: float = 1.0) -> bool:
        offset, (end, side) = minus(point, self.at), self._halves
        return max(abs(cross(offset, side)), abs(cross(offset, end))) <= scale * cross(end, side)

    @property
    def _halves(self) -> tuple[Point, Point]:
        (x, y), long, wide = self.axis, self.length / 2, self.width / 2
        return self.slanted or ((x * long, y * long), (-y * wide, x * wide))
