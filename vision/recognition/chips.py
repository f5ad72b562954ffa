"""Confirms the fitted chips, and puts each stack's count and colours together."""

import math
from dataclasses import replace

import numpy as np

from upcard.models.weights.formats import LONGEST_SEEN, MOST_CHIPS, THICKNESS, Array, Place
from upcard.vision.camera_model import CameraModel
from upcard.vision.recognition.colours import Palette, markings, rim_colour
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


class ChipReader:
    def __init__(self, counter: Counter) -> None:
        self._counter = counter

    def read(self, picture: Picture, fits: list[Fit], palette: Palette, hints: Hints) -> list[ChipStack]:
        ranked = sorted(fits, key=lambda fit: -fit.is_chip - fit.proposed)
        fits = best_of_each(ranked, lambda later, kept: _same(later.place, kept.place))
        context = [fit for fit in fits if not hints.wanted(point(fit.place.top)) and fit.plainly_a_chip]
        fits = [fit for fit in fits if hints.wanted(point(fit.place.top))]
        counts = self._counter.count(picture, [_righted(fit, hints.camera) for fit in fits])
        found = sorted(
            zip(fits, counts, strict=True), key=lambda pair: -_odds(*pair) - BY_SIZE * math.log(pair[1].place.diameter)
        )
        found = [(fit, count) for fit, count in found if _confidence(fit, count) >= LEAST_CONFIDENCE]
        found = [pair for pair in found if not _stack_out_of_view(picture, pair[1])]
        found = best_of_each(found, lambda later, kept: _part_of(later[1].place, kept[1].place))
        specimens = [_specimen(picture, *pair) for pair in found]
        for pair, specimen in zip(found, specimens, strict=True):
            if _confidence(*pair) >= PLAINLY_A_CHIP:
                hints.kinds.learn(point(pair[1].place.top), pair[1].place.diameter / 2, specimen)
        stacks = [
            _stack(*pair, specimen, palette, hints.kinds) for pair, specimen in zip(found, specimens, strict=True)
        ]
        return stacks + [_uncounted(fit) for fit in context]


def _righted(fit: Fit, camera: CameraModel | None) -> Place:
    """One flat chip is sometimes fitted upside down, or as if from overhead."""
    if camera is None or fit.place.length > PLAINLY_LEANING:
        return fit.place
    lean = camera.lean_at(point(fit.place.top))
    if abs(fit.lean - lean) < MISFITTED or fit.tilt > abs(lean) + NO_CHIP or abs(lean) < MISFITTED:
        return fit.place
    down = np.array([lean.real, lean.imag]) / abs(lean)
    return replace(fit.place, down=down, squash=math.cos(math.radians(abs(lean))))


def _specimen(picture: Picture, fit: Fit, count: Count) -> Specimen:
    logits = count.colour + rim_colour(picture, count.place, fit.tilt)
    if (number := int(_chances(fit, count).argmax()) + 1) > 1:
        # An inlay can fill the face and hide its colour, but a chip mostly lies on another of its kind.
        logits = logits + np.log(softmax(count.lower_layers(number)[0][0]) + OTHER_KIND_BELOW)
    return Specimen(logits, count.inks, markings(picture, count.place))


def _stack(fit: Fit, count: Count, specimen: Specimen, palette: Palette, kinds: Kinds) -> ChipStack:
    chances, top = _chances(fit, count), kinds.judged(specimen, palette.prior)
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
        _confidence(fit, count),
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
        grown = (((*above, name), share * each) for above, share in readings.items() for name, each in names.items())
        readings = {colours: share for colours, share in grown if share >= LIKELY_READING}
    return readings


def _uncounted(fit: Fit) -> ChipStack:
    confidence = float(sigmoid(np.array(fit.proposed + fit.is_chip)))
    return ChipStack(point(fit.place.top), fit.place.diameter / 2, (), confidence, False, fit.tilt, False, fit.lean)


def _odds(fit: Fit, count: Count) -> float:
    at_rest = fit.outlined and fit.moved < WELL_PLACED
    by_fitter = max(fit.is_chip, count.is_chip) if at_rest else fit.is_chip
    return fit.proposed + BY_FITTER * by_fitter + BY_COUNTER * count.is_chip - AGAINST


def _confidence(fit: Fit, count: Count) -> float:
    return float(sigmoid(np.array(_odds(fit, count))))


def _stack_out_of_view(picture: Picture, count: Count) -> bool:
    """Most of its crop repeats the picture's last pixels, and those streaks pass for seams."""
    place, (height, width) = count.place, picture.shape[:2]
    ends = place.top, place.top + place.down * place.length * place.diameter
    return bool(count.chances.argmax()) and not any(0 <= x < width and 0 <= y < height for x, y in ends)


def _same(place: Place, kept: Place) -> bool:
    return math.dist(place.top, kept.top) < 0.15 * kept.diameter and 0.8 < place.diameter / kept.diameter < 1.25


def _part_of(place: Place, kept: Place) -> bool:
    """One chip found twice, or the label or the side of a stack taken for another."""
    offset = (place.top - kept.top) / max(kept.diameter, place.diameter)
    along = offset @ kept.down
    beyond = (along - np.clip(along, 0, kept.length)) / max(0.5, min(1, kept.squash))
    reach = 0.6 if place.diameter < 0.68 * kept.diameter else SAME_CHIP
    return math.hypot(offset @ kept.way(1, 0), beyond) < reach
