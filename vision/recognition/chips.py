"""Confirms the fitted chips, counts each stack and names its colours."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import (
    CHIP_COLOURS,
    STACK_ROW_STEP,
    STACK_SCALE,
    STACK_TOP,
    TALLEST_STACK,
    Array,
)
from upcard.vision.recognition.colours import Palette, markings, rim_colour
from upcard.vision.recognition.counting import count_from_afar, likeliest_count
from upcard.vision.recognition.finder import best_of_each
from upcard.vision.recognition.fitting import WELL_PLACED, Fit, Place
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.indices import point
from upcard.vision.recognition.lean import Leans
from upcard.vision.recognition.levels import Levels
from upcard.vision.recognition.network import Network, sigmoid, softmax
from upcard.vision.recognition.seams import CLOSE_UP, SeamReader, Side
from upcard.vision.recognition.stacks import StackReader, leaning_with, seen_from_afar
from upcard.vision.sight import ChipStack, Colours, Picture

LEAST_CONFIDENCE = 0.15  # the chips around it may yet bear it out
SURE_COUNT = 0.95  # the chance of being exact from which a count is given as one
SURE_COLOURS = 0.9  # likewise, for its colours
LIKELY_READING = 0.01  # the chance from which another count or colour is worth keeping in mind
SAME_CHIP = 0.27  # in diameters
BY_FITTER, BY_COUNTER = 0.9, 0.3  # the weights of their odds that it is a chip
AGAINST_STACKS = 2.5  # log odds: a coin's rim or a cup's side passes for a stack, and a real one shows far more
FITTERS_SAY = (18, 30), (1.0, 0.15)  # on one chip or several, by tilt: its crop is too coarse to show an edge well
FOOT_ROWS = 8  # a stack that reaches these last rows of its crop goes on below it
LEAST_TILT = 20  # degrees off vertical: nearer overhead, a stack's side does not show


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
    offset: Array  # only an aid to training: the fitter places chips better
    is_single: Array


class ChipReader:
    def __init__(self, counter: Network, seams: SeamReader, stacks: StackReader) -> None:
        self._network, self._seams, self._stacks = counter, seams, stacks

    def count(self, crops: list[Array]) -> list[Count]:
        by_height = defaultdict(list)
        for number, crop in enumerate(crops):
            by_height[len(crop)].append(number)
        counts: dict[int, Count] = {}
        for numbers in by_height.values():
            outputs = self._network.run_on_crops([crops[number] for number in numbers])
            counts.update(zip(numbers, (Count(*row) for row in zip(*outputs, strict=True)), strict=True))
        return [counts[number] for number in range(len(crops))]

    def read(self, picture: Picture, fits: list[Fit], palette: Palette, hints: Hints) -> list[ChipStack]:
        ranked = sorted(fits, key=lambda fit: -fit.is_chip - fit.proposed)
        fits = best_of_each(ranked, lambda later, kept: _same(later.place, kept.place))
        counts = self.count([fit.place.crop(picture) for fit in fits])
        likely = (pair for pair in zip(fits, counts, strict=True) if _confidence(*pair) >= LEAST_CONFIDENCE)
        found = [pair for pair in likely if not _stack_out_of_view(picture, *pair)]
        found.sort(key=lambda pair: -_odds(*pair))
        distinct = best_of_each(found, lambda later, kept: _part_of(later[0].place, kept[0].place))
        here = Leans()
        for fit, _ in distinct:
            if fit.place.diameter < CLOSE_UP:
                here.learn(point(fit.place.top), fit.place.diameter / 2, fit.lean)
        return [self._stack(picture, *pair, palette, hints, here) for pair in distinct]

    def _stack(
        self, picture: Picture, fit: Fit, count: Count, palette: Palette, hints: Hints, here: Leans
    ) -> ChipStack:
        at, radius = point(fit.place.top), fit.place.diameter / 2
        confidence, lean, usual = _confidence(fit, count), fit.lean, hints.lean(at)
        righted = leaning_with(fit, usual or here.at(at))
        if not hints.wanted(at):
            return ChipStack(at, radius, (palette.name(count.colour, count.inks),), confidence, False, righted.tilt)
        if righted is not fit:
            fit, (count,) = righted, self.count([righted.place.crop(picture)])
        alone, inks, marks = _top_colour(picture, fit, count), count.inks, markings(picture, fit.place, fit.tilt)
        top_odds = hints.kinds.judged(alone, inks, marks, palette.common)
        top, naming = palette.name(top_odds, inks), palette.chance(top_odds)
        readings: dict[Colours, float] = {}
        if seen_from_afar(fit, in_play=usual is not None):
            levels = self._stacks.read(picture, fit, hints.flanks)
            levels = replace(levels, colours=hints.kinds.judged_lower(levels.colours, levels.inks))
            number, chances = count_from_afar(levels, _single_odds(fit, count))
            chance, tilt = float(chances[number - 1]), levels.tilt
            colours = top, *map(palette.name, levels.colours[1:number], levels.inks[1:number])
            naming *= math.prod(map(palette.chance, levels.colours[1:number]))
            readings = {colours: LIKELY_READING} | _readings(top, chances, levels, palette)
        else:
            number, chance, count = self._count_by_seams(picture, fit, count)
            colours, tilt = (top, *_lower_colours(count, number, top, palette)), fit.tilt
            if number > 1 and tilt < LEAST_TILT:
                readings = _guesses(colours, _single(fit, count))
        counted, named = bool(chance >= SURE_COUNT), naming >= SURE_COLOURS
        evidence = tuple(readings.items()), tuple(alone.tolist()), tuple(inks.tolist()), tuple(marks.tolist())
        return ChipStack(at, radius, colours, confidence, counted, tilt, named, lean, *evidence)

    def _count_by_seams(self, picture: Picture, fit: Fit, count: Count) -> tuple[int, float, Count]:
        """The number, the chance that it is exact, and the counter's answer for the whole height."""
        place, single = fit.place, _single(fit, count)
        if single > 0.5:
            return 1, single, count
        if fit.tilt < LEAST_TILT:
            return max(2, round(float(count.shares.sum()))), 0, count
        while count.shares[-FOOT_ROWS:].sum() > 0.2 and place.length < TALLEST_STACK:
            place = replace(place, length=place.length + 0.6)
            (count,) = self.count([place.crop(picture)])
        seams = self._seams.count(picture, _side(place, count))
        number, chance = likeliest_count(fit, seams, float(count.shares.sum()), float(count.error))
        return number, chance * (1 - single), count


def _readings(top: str, chances: Array, levels: Levels, palette: Palette) -> dict[Colours, float]:
    """Every likely height, in every likely order of colours."""
    stems: dict[Colours, float] = {(top,): 1.0}
    readings: dict[Colours, float] = {(top,): float(chances[0])}
    for lower in range(1, len(chances)):
        if chances[lower:].sum() < LIKELY_READING:
            break
        names = palette.names(levels.colours[lower], levels.inks[lower])
        grown = (((*stem, name), share * each) for stem, share in stems.items() for name, each in names.items())
        stems = {stem: share for stem, share in grown if share >= LIKELY_READING}
        readings |= {stem: share * float(chances[lower]) for stem, share in stems.items()}
    return {colours: chance for colours, chance in readings.items() if chance >= LIKELY_READING}


def _guesses(colours: Colours, single: float) -> dict[Colours, float]:
    """From overhead, what seems a stack may be one chip with a patterned rim, or be a chip taller or shorter."""
    others = [(*colours, colours[-1]), *([colours[:-1]] if len(colours) > 2 else [])]
    return {colours[:1]: single, colours: (1 - single) / 2} | dict.fromkeys(others, (1 - single) / 2 / len(others))


def _top_colour(picture: Picture, fit: Fit, count: Count) -> Array:
    return np.asarray((count.colour + fit.colour) / 2 + rim_colour(picture, fit.place, fit.tilt))


def _single_odds(fit: Fit, count: Count) -> Array:
    return np.asarray(count.is_single + np.interp(fit.tilt, *FITTERS_SAY) * fit.is_single)


def _single(fit: Fit, count: Count) -> float:
    return float(sigmoid(_single_odds(fit, count)))


def _odds(fit: Fit, count: Count) -> float:
    by_counter, at_rest = float(count.is_chip), fit.outlined and fit.moved < WELL_PLACED
    by_fitter = max(fit.is_chip, by_counter) if at_rest else fit.is_chip
    return fit.proposed + BY_FITTER * by_fitter + BY_COUNTER * by_counter - AGAINST_STACKS * (1 - _single(fit, count))


def _confidence(fit: Fit, count: Count) -> float:
    return float(sigmoid(np.array(_odds(fit, count))))


def _stack_out_of_view(picture: Picture, fit: Fit, count: Count) -> bool:
    """Most of its crop repeats the picture's last pixels, and those streaks pass for seams."""
    place, (height, width) = fit.place, picture.shape[:2]
    ends = place.top, place.top + place.down * place.length * place.diameter
    return _single(fit, count) < 0.5 and not any(0 <= x < width and 0 <= y < height for x, y in ends)


def _same(place: Place, kept: Place) -> bool:
    return math.dist(place.top, kept.top) < 0.15 * kept.diameter and 0.8 < place.diameter / kept.diameter < 1.25


def _part_of(place: Place, kept: Place) -> bool:
    """One chip found twice, or the label or the side of a stack taken for another."""
    along = np.clip((place.top - kept.top) @ kept.down, 0, kept.length * kept.diameter)
    reach = 0.6 if place.diameter < 0.68 * kept.diameter else SAME_CHIP
    return math.dist(place.top, kept.top + along * kept.down) < reach * max(kept.diameter, place.diameter)


def _side(place: Place, count: Count) -> Side:
    reached = np.cumsum(count.shares)
    rim, foot = (np.searchsorted(reached, [0.2, reached[-1] - 0.2]) * STACK_ROW_STEP - STACK_TOP[1]) / STACK_SCALE[1]
    return Side(place, rim, 1.15 * max(place.length, foot - rim))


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
