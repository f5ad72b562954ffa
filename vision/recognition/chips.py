"""Confirms the chips that the finder proposed, counts each stack and names its colours."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import (
    CHIP_COLOURS,
    STACK_ROW_STEP,
    STACK_SCALE,
    STACK_TOP,
    STACK_WIDTH,
    Array,
    cut,
    side_crop,
    side_rows,
    stack_frame,
    stack_rows,
)
from upcard.vision.recognition.finder import Find, best_of_each
from upcard.vision.recognition.indices import point
from upcard.vision.recognition.network import Network, sigmoid, softmax
from upcard.vision.recognition.seams import SeamReader
from upcard.vision.sight import ChipStack, Picture

LEAST_CONFIDENCE = 0.5
SURE_COUNT = 0.9  # the chance of being exact from which a count is given as one
WELL_PLACED = 0.045  # in diameters: a chip cut this close to its middle needs no second look
SAME_CHIP = 0.27  # in diameters
TAUGHT_REACH = 0.3  # how far a chip's inks may lie from a taught one's, with full scale as 1
HOPELESS = 0.03  # a first look this poor gets no second
SECOND_LOOKS = 2
ODD_SIZE = 2.1  # perspective seldom makes one chip this many times as wide as another
LEAST_TILT = 20  # degrees off vertical: nearer overhead, a stack's side does not show
OUTLINE_DOUBT = 2.5  # the counter's error is widened by this before it is weighed against the seams
# The side is unrolled in several ways, as more sag and a turn in radians, since neither is known exactly.
SIDE_VIEWS = ((-0.04, 0), (0.02, 0), (0.08, 0), (0.03, -0.06), (0.03, 0.06))


@dataclass(frozen=True, slots=True)
class Place:
    top: Array
    down: Array
    diameter: float
    length: float  # from top to base, in diameters

    @staticmethod
    def of(find: Find) -> "Place":
        top, base, downhill = find.points
        way = base + downhill - 2 * top + (0, 1e-6)
        return Place(top, way / np.linalg.norm(way), find.size, math.dist(top, base) / find.size)

    def crop(self, picture: Picture) -> Array:
        return cut(picture, stack_frame(self.top, self.down, self.diameter), (STACK_WIDTH, stack_rows(self.length)))

    def corrected(self, offset: Array) -> "Place":
        across = np.array([self.down[1], -self.down[0]])
        top = self.top + (across * offset[0] + self.down * offset[1]) * self.diameter
        return replace(self, top=top, diameter=self.diameter * math.exp(offset[2]))


@dataclass(frozen=True, slots=True)
class Count:
    """The counter's answer for one crop, in the order of its outputs."""

    shares: Array  # of a chip, in each row
    row_colours: Array
    row_bodies: Array
    is_chip: Array
    error: Array  # the count's likely error
    colour: Array
    inks: Array  # the top chip's body and spots as they would look in white light
    offset: Array
    is_single: Array


@dataclass(frozen=True, slots=True)
class Palette:
    """The names that chips may get: taught kinds by their inks, and common colours."""

    taught: Sequence[tuple[str, Array]] = ()
    expected: Sequence[str] = ()

    def name(self, logits: Array, inks: Array) -> str:
        taught = [(name, known) for name, known in self.taught if not self.expected or name in self.expected]
        common = [name for name in self.expected if name in CHIP_COLOURS and name not in dict(taught)]
        likeliest = max(common or CHIP_COLOURS, key=lambda name: logits[CHIP_COLOURS.index(name)])
        if not taught:
            return likeliest
        distance, nearest = min((_ink_distance(inks, known), name) for name, known in taught)
        untaught_kind = bool(common) and likeliest == CHIP_COLOURS[int(logits.argmax())]
        return (
            likeliest
            if distance > TAUGHT_REACH / (2 if untaught_kind else 1) and (common or not self.expected)
            else nearest
        )


def _ink_distance(seen: Array, known: Array) -> float:
    """Brightness counts for less than hue, since a shadow changes it. Chips down a stack show only their body."""
    difference = (seen - known[: len(seen)]).reshape(-1, 3)
    body, *spots = np.linalg.norm(difference - 0.55 * difference.mean(1, keepdims=True), axis=1)
    return float(body + 0.4 * sum(spots))


class ChipReader:
    def __init__(self, counter: Network, seams: SeamReader) -> None:
        self._network, self._seams = counter, seams

    def count(self, crops: list[Array]) -> list[Count]:
        by_height = defaultdict(list)
        for number, crop in enumerate(crops):
            by_height[len(crop)].append(number)
        counts: dict[int, Count] = {}
        for numbers in by_height.values():
            for batch in np.array_split(numbers, math.ceil(len(numbers) / 16)):
                outputs = self._network.run_on_crops([crops[number] for number in batch])
                counts.update(zip(batch, (Count(*row) for row in zip(*outputs, strict=True)), strict=True))
        return [counts[number] for number in range(len(crops))]

    def read(self, picture: Picture, finds: list[Find], palette: Palette) -> list[ChipStack]:
        places = [Place.of(find) for find in finds]
        found = []
        for find, place, count in zip(
            finds, places, self.count([place.crop(picture) for place in places]), strict=True
        ):
            for _ in range(SECOND_LOOKS):
                if _confidence(find, count) < HOPELESS or np.abs(count.offset).max() < WELL_PLACED:
                    break
                place = place.corrected(count.offset)
                (count,) = self.count([place.crop(picture)])
            if _confidence(find, count) >= LEAST_CONFIDENCE:
                found.append((find, place.corrected(count.offset), count))
        found.sort(key=lambda entry: -_confidence(entry[0], entry[2]) * entry[0].score)
        distinct = best_of_each(found, lambda later, kept: _part_of(later[1], kept[1]))
        return [self._stack(picture, *entry, palette) for entry in _of_one_size(distinct)]

    def _stack(self, picture: Picture, find: Find, place: Place, count: Count, palette: Palette) -> ChipStack:
        tilt = math.degrees(math.asin(min(1, math.dist(find.points[0], find.points[2]) / find.size)))
        single = float(sigmoid(count.is_single))
        if single > 0.5:
            number, chance = 1, single
        elif tilt < LEAST_TILT:
            number, chance = max(2, round(float(count.shares.sum()))), 0
        else:
            chances = self._seams.count(_sides(picture, place, count))
            # The counter judges by the stack's outline, which settles it where seams are too fine to see.
            chances *= np.exp(-np.abs(np.arange(len(chances)) - count.shares.sum()) / (OUTLINE_DOUBT * count.error))
            number = 2 + int(chances[2:].argmax())
            chance = (1 - single) * chances[number] / chances.sum()
        top = palette.name(count.colour, count.inks)
        colours = (top, *_lower_colours(count, number, top, palette))
        return ChipStack(
            point(place.top), place.diameter / 2, colours, _confidence(find, count), bool(chance >= SURE_COUNT), tilt
        )


def _confidence(find: Find, count: Count) -> float:
    return float(sigmoid(count.is_chip + 2 * np.log(find.score / 0.6)))


def _part_of(place: Place, kept: Place) -> bool:
    """One chip found twice, or the label or the side of a stack taken for another."""
    along = np.clip((place.top - kept.top) @ kept.down, 0, kept.length * kept.diameter)
    reach = 0.6 if place.diameter < 0.68 * kept.diameter else SAME_CHIP
    return math.dist(place.top, kept.top + along * kept.down) < reach * max(kept.diameter, place.diameter)


def _of_one_size(found: list[tuple[Find, Place, Count]]) -> list[tuple[Find, Place, Count]]:
    """Chips come in one size, so anything far from that of the surest is something else."""
    return [entry for entry in found if 1 / ODD_SIZE < entry[1].diameter / found[0][1].diameter < ODD_SIZE]


def _sides(picture: Picture, place: Place, count: Count) -> list[Array]:
    reached = np.cumsum(count.shares)
    rim, foot = (np.searchsorted(reached, [0.2, reached[-1] - 0.2]) * STACK_ROW_STEP - STACK_TOP[1]) / STACK_SCALE[1]
    rows = side_rows(1.15 * max(place.length, foot - rim))
    sides = []
    for extra_sag, turn in SIDE_VIEWS:
        down = place.down * math.cos(turn) + np.array([place.down[1], -place.down[0]]) * math.sin(turn)
        sides.append(side_crop(picture, place.top, down, place.diameter, rim + extra_sag, rows))
    return sides + [side[:, ::-1] for side in sides]


def _lower_colours(count: Count, number: int, top: str, palette: Palette) -> list[str]:
    """Give each chip its share of the rows. A chip is taken to match the one above unless its rows clearly say not."""
    reached = np.concatenate([[0], np.cumsum(count.shares)]) * number / max(float(count.shares.sum()), 1e-6)
    names = [top]
    for chip in range(1, number):
        weights = np.diff(reached.clip(chip, chip + 1))
        logits = np.log(softmax(count.row_colours, 0) @ weights + 1e-6)
        if names[-1] in CHIP_COLOURS:
            logits[CHIP_COLOURS.index(names[-1])] += 1.2
        names.append(palette.name(logits, count.row_bodies @ weights))
    return names[1:]
