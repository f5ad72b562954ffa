"""Confirms the chips that the finder proposed, counts each stack and names its colours."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import CHIP_COLOURS, STACK_WIDTH, Array, cut, stack_frame, stack_rows
from upcard.vision.finder import Find, best_of_each
from upcard.vision.indices import point
from upcard.vision.network import Network, sigmoid, softmax
from upcard.vision.sight import ChipStack, Picture

LEAST_CONFIDENCE = 0.5
SURE_COUNT = 0.9  # the chance of being exact from which a count is given as one
WELL_PLACED = 0.035  # in diameters: a lone chip cut this close to its middle needs no second look
SAME_CHIP = 0.27  # in diameters
TAUGHT_REACH = 0.3  # how far a chip's inks may lie from a taught one's, with full scale as 1
# A stack is counted again in crops a little wider, narrower and mirrored, since each errs in its own way.
RECOUNTS = ((1.0, False), (1.0, True), (0.95, True), (1.05, False))


@dataclass(frozen=True, slots=True)
class Place:
    top: Array
    down: Array
    diameter: float
    length: float  # from top to base, in diameters
    mirrored: bool = False

    @staticmethod
    def of(find: Find) -> "Place":
        top, base, downhill = find.points
        way = base + downhill - 2 * top + (0, 1e-6)
        return Place(top, way / np.linalg.norm(way), find.size, math.dist(top, base) / find.size)

    def crop(self, picture: Picture) -> Array:
        crop = cut(picture, stack_frame(self.top, self.down, self.diameter), (STACK_WIDTH, stack_rows(self.length)))
        return crop[:, ::-1] if self.mirrored else crop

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
    def __init__(self, network: Network) -> None:
        self._network = network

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
        stacks = []
        for find, place, first in zip(
            finds, places, self.count([place.crop(picture) for place in places]), strict=True
        ):
            if _confidence(find, [first]) < LEAST_CONFIDENCE / 10:
                continue
            place, counts = place.corrected(first.offset), [first]
            stacked = first.is_single < 1.5
            if stacked or np.abs(first.offset).max() > WELL_PLACED:
                views = RECOUNTS if stacked else RECOUNTS[:1]
                recut = [replace(place, diameter=place.diameter * zoom, mirrored=mirrored) for zoom, mirrored in views]
                counts = self.count([view.crop(picture) for view in recut])
            if _confidence(find, counts) >= LEAST_CONFIDENCE:
                stacks.append((_stack(find, place, counts, palette), place, find.score))
        stacks.sort(key=lambda entry: -entry[0].confidence * entry[2])
        return [stack for stack, _, _ in best_of_each(stacks, lambda first, second: _same(first[1], second[1]))]


def _confidence(find: Find, counts: list[Count]) -> float:
    return float(sigmoid(np.mean([count.is_chip for count in counts]) + 2 * np.log(find.score / 0.6)))


def _same(first: Place, second: Place) -> bool:
    """One chip found twice, or its label or the side of its stack taken for another."""
    larger, smaller = sorted((first, second), key=lambda place: -place.diameter)
    if smaller.diameter < 0.68 * larger.diameter and math.dist(first.top, second.top) < 0.45 * larger.diameter:
        return True
    along = np.clip((first.top - second.top) @ second.down, 0, second.length * second.diameter)
    return math.dist(first.top, second.top + along * second.down) < SAME_CHIP * larger.diameter


def _stack(find: Find, place: Place, counts: list[Count], palette: Palette) -> ChipStack:
    totals = [float(count.shares.sum()) for count in counts]
    total = float(np.mean(totals))
    single = float(sigmoid(np.mean([count.is_single for count in counts])))
    number = 1 if single > 0.5 else max(2, round(total))
    error = max(float(np.mean([count.error for count in counts])), float(np.std(totals)))
    # The count's error is taken to fall off exponentially on both sides.
    inexact = math.exp(-0.5 / error) * math.cosh(min(0.5, abs(total - number)) / error)
    top = palette.name(np.mean([count.colour for count in counts], 0), np.mean([count.inks for count in counts], 0))
    tilt = math.degrees(math.asin(min(1, math.dist(find.points[0], find.points[2]) / find.size)))
    colours = (top, *_lower_colours(counts[0], number, top, palette))
    counted = (single if number == 1 else (1 - single) * (1 - inexact)) >= SURE_COUNT
    return ChipStack(point(place.top), place.diameter / 2, colours, _confidence(find, counts), counted, tilt)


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
