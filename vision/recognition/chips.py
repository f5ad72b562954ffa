"""Confirms the fitted chips, and puts each stack's count and colours together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import LONGEST_SEEN, MOST_CHIPS, THICKNESS, Array, Place
from upcard.vision.camera_model import CameraModel
from upcard.vision.recognition.colours import Face, Palette, markings, rim_colour
from upcard.vision.recognition.counting import Count, Counter
from upcard.vision.recognition.finder import best_of_each
from upcard.vision.recognition.fitting import WELL_PLACED, Fit
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.indices import point
from upcard.vision.recognition.kinds import Kinds, Specimen
from upcard.vision.recognition.network import sigmoid, softmax
from upcard.vision.sight import ChipStack, Colours, Picture

LEAST_CONFIDENCE = 0.15  # the chips around it may yet bear it out
PLAINLY_A_CHIP = 0.9
SURE_COUNT = 0.95  # the chance of being exact from which a count is given as one
SURE_COLOURS = 0.9  # likewise, for its colours
LIKELY_READING = 0.01  # the chance from which another count or colour is worth keeping in mind
SAME_CHIP = 0.27  # in diameters
BY_FITTER, BY_COUNTER = 0.7, 0.5  # the weights of their odds that it is a chip
LENGTH_ERROR, LEAST_TILT = 0.02, 15  # diameters, and degrees
OTHER_KIND_BELOW = 0.05  # the odds of any one other kind, against the same
AS_ABOVE = 1.0  # log odds: people sort their chips more than the drawn stacks are sorted
AGAINST = 2.0  # log odds: more of what the finder proposes is a coin or a cap than the networks were shown
BY_SIZE = 4.0  # log odds, for each factor of e: of two stacks in one place, the smaller is often a part of the larger
MISFITTED = 13.0  # degrees by which a chip's lean must differ from the camera's to be taken for a mistake
NO_CHIP = 25.0  # one that leans this much further than the camera says is something else, and must stay so
PLAINLY_LEANING = 0.3  # in diameters: a stack this long shows its own lean better than the camera model can


@dataclass(frozen=True, slots=True)
class _Stack:
    """What the fitter and the counter said of one."""

    fit: Fit
    count: Count
    odds: float  # log odds of being chips

    @classmethod
    def of(cls, fit: Fit, count: Count) -> "_Stack":
        at_rest = fit.outlined and fit.moved < WELL_PLACED
        by_fitter = max(fit.is_chip, count.is_chip) if at_rest else fit.is_chip
        return cls(fit, count, fit.proposed + BY_FITTER * by_fitter + BY_COUNTER * count.is_chip - AGAINST)

    @property
    def place(self) -> Place:
        return self.count.place

    @property
    def confidence(self) -> float:
        return float(sigmoid(np.array(self.odds)))


class ChipReader:
    def __init__(self, counter: Counter) -> None:
        self._counter = counter

    def read(
        self, picture: Picture, fits: list[Fit], palette: Palette, hints: Hints, beside: Sequence[Place] = ()
    ) -> list[ChipStack]:
        """`beside` are stacks that are known already."""
        ranked = sorted(fits, key=lambda fit: -fit.is_chip - fit.proposed)
        fits = best_of_each(ranked, lambda later, kept: _same(later.place, kept.place))
        counts = self._counter.count(picture, [_righted(fit, hints.camera) for fit in fits])
        found = [
            stack
            for stack in map(_Stack.of, fits, counts)
            if stack.confidence >= LEAST_CONFIDENCE and not _stack_out_of_view(picture, stack.count)
        ]
        found.sort(key=lambda stack: -stack.odds - BY_SIZE * math.log(stack.place.diameter))
        found = best_of_each(found, lambda later, kept: part_of(later.place, kept.place))
        chances = [_chances(stack.fit, stack.count) for stack in found]
        places = [*(stack.place for stack in found), *beside]
        specimens = [_specimen(picture, *each, places) for each in zip(found, chances, strict=True)]
        for stack, specimen in zip(found, specimens, strict=True):
            if stack.confidence >= PLAINLY_A_CHIP:
                hints.kinds.learn(point(stack.place.top), stack.place.diameter / 2, specimen)
        named = [_named(*each, palette, hints.kinds) for each in zip(found, chances, specimens, strict=True)]
        for stack, reading in zip(found, named, strict=True):
            if stack.confidence >= PLAINLY_A_CHIP:
                hints.stacks.keep(picture, stack.place, reading)
        return named


def _righted(fit: Fit, camera: CameraModel | None) -> Place:
    """One flat chip is sometimes fitted upside down, or as if from overhead."""
    if camera is None or fit.place.length > PLAINLY_LEANING:
        return fit.place
    lean = camera.lean_at(point(fit.place.top))
    if abs(fit.lean - lean) < MISFITTED or fit.tilt > abs(lean) + NO_CHIP or abs(lean) < MISFITTED:
        return fit.place
    down = np.array([lean.real, lean.imag]) / abs(lean)
    return replace(fit.place, down=down, squash=math.cos(math.radians(abs(lean))))


def _specimen(picture: Picture, stack: _Stack, chances: Array, neighbours: list[Place]) -> Specimen:
    count = stack.count
    face = Face.of(picture, count.place, neighbours)
    logits = count.colour + rim_colour(face.rim, stack.fit.tilt)
    if (number := int(chances.argmax()) + 1) > 1:
        # An inlay can fill the face and hide its colour, but a chip mostly lies on another of its kind.
        logits = logits + np.log(softmax(count.lower_layers(number)[0][0]) + OTHER_KIND_BELOW)
    return Specimen(logits, count.inks, markings(face))


def _named(stack: _Stack, chances: Array, specimen: Specimen, palette: Palette, kinds: Kinds) -> ChipStack:
    fit, count, top = stack.fit, stack.count, kinds.judged(specimen, palette.prior)
    number = int(chances.argmax()) + 1
    likely_counts = {number, *(np.flatnonzero(chances >= LIKELY_READING) + 1).tolist()}
    layers = {
        likely: _layers(top, specimen.inks, *count.lower_layers(likely), palette, kinds) for likely in likely_counts
    }
    colours = tuple(max(names, key=names.__getitem__) for names in layers[number])
    naming = math.prod(max(names.values()) for names in layers[number])
    readings = {colours: naming * float(chances[number - 1])}
    for likely, names in layers.items():
        readings |= _readings(names, float(chances[likely - 1]))
    return ChipStack(
        point(count.place.top),
        count.place.diameter / 2,
        colours,
        stack.confidence,
        bool(chances.max() >= SURE_COUNT),
        fit.tilt,
        naming >= SURE_COLOURS,
        fit.lean,
        tuple(readings.items()),
    )


def _layers(
    top: Array, top_inks: Array, lower: Array, inks: Array, palette: Palette, kinds: Kinds
) -> list[dict[str, float]]:
    """The names that each chip may have, from the top down. Each leans towards the name of the one above."""
    logits = [top]
    for own in kinds.judged_lower(lower, inks):
        logits.append(own + AS_ABOVE * softmax(logits[-1] + palette.prior))
    return list(map(palette.names, logits, [top_inks, *inks]))


def _chances(fit: Fit, count: Count) -> Array:
    """Of each count from one up. The fitter sees all round a chip, and so is not misled by one that lies across it."""
    length = fit.place.length
    if length > 0.75 * LONGEST_SEEN:
        return count.chances
    counts = np.arange(1, MOST_CHIPS + 1)
    lengths = counts * THICKNESS * math.sin(math.radians(max(fit.tilt, LEAST_TILT)))
    by_counter = np.log(count.chances + 1e-3 * (counts == 1) + 1e-9)  # a single chip is never ruled out
    return softmax(by_counter - np.abs(lengths - length) / (LENGTH_ERROR + length / 2))


def _readings(layers: list[dict[str, float]], chance: float) -> dict[Colours, float]:
    """Every likely order of colours."""
    readings: dict[Colours, float] = {(): chance}
    for names in layers:
        likely = [(name, each) for name, each in names.items() if each >= LIKELY_READING]
        grown = (((*above, name), share * each) for above, share in readings.items() for name, each in likely)
        readings = {colours: share for colours, share in grown if share >= LIKELY_READING}
    return readings


def _stack_out_of_view(picture: Picture, count: Count) -> bool:
    """Most of its crop repeats the picture's last pixels, and those streaks pass for seams."""
    place, (height, width) = count.place, picture.shape[:2]
    ends = place.top, place.top + place.down * place.length * place.diameter
    return bool(count.chances.argmax()) and not any(0 <= x < width and 0 <= y < height for x, y in ends)


def _same(place: Place, kept: Place) -> bool:
    return math.dist(place.top, kept.top) < 0.15 * kept.diameter and 0.8 < place.diameter / kept.diameter < 1.25


def part_of(place: Place, kept: Place) -> bool:
    """One chip found twice, or the label or the side of a stack taken for another."""
    (x, y), (right, down) = (place.top - kept.top).tolist(), kept.down.tolist()
    size = max(kept.diameter, place.diameter)
    across, along = (x * down - y * right) / size, (x * right + y * down) / size
    beyond = (along - min(max(along, 0), kept.length)) / max(0.5, min(1, kept.squash))
    return math.hypot(across, beyond) < (0.6 if place.diameter < 0.68 * kept.diameter else SAME_CHIP)
