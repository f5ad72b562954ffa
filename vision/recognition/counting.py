"""Weighs the evidence for a stack's count.

The weights are rounded from a logistic fit to drawn stacks, from other seeds than the benchmark's.
"""

import math

import numpy as np

from upcard.models.weights.formats import THICKNESS, Array
from upcard.vision.recognition.fitting import Fit
from upcard.vision.recognition.network import softmax
from upcard.vision.recognition.seams import CLOSE_UP, MOST_CHIPS, SHARP, Seams
from upcard.vision.recognition.stacks import Levels

BY_SEAMS, BY_HEIGHT, BY_OUTLINE, BY_GEOMETRY = 0.6, 0.5, 0.3, 0.4
TOWARDS_MORE = 4.5  # blur merges chips, so every measure comes out a little short
BY_OTHERS = 0.8  # more than drawn chips call for: the stack reader alone can take a real chip's bevel for a second
OTHERS_CERTAINTY = (20, 30), (BY_OTHERS, 0.25)  # their weight in the chance, by tilt: it falls once an edge shows
SIDES_CERTAINTY = (20, 30), (0, 0.55)  # likewise the edge reader's, which rises
COUNTS = np.arange(2, MOST_CHIPS + 1)


def count_from_afar(levels: Levels, single_odds: Array) -> tuple[int, Array]:
    """The count, and each count's chance from one up. `single_odds` is what other networks say of one or several."""

    def chances(towards_one: Array) -> Array:
        return softmax(np.append(levels.odds[0] + towards_one, levels.odds[1:]))

    by_others, by_side = np.interp(levels.tilt, *OTHERS_CERTAINTY) * single_odds, 0.0
    if levels.single_by_side is not None:
        say = float(np.interp(levels.tilt, *SIDES_CERTAINTY))
        by_others, by_side = (1 - say) * by_others, say * (levels.single_by_side - levels.single)
    return int(chances(BY_OTHERS * single_odds).argmax()) + 1, chances(by_others + by_side)


def likeliest_count(fit: Fit, seams: Seams, outline: float, outline_error: float) -> tuple[int, float]:
    """The count of a stack of two or more, and the chance that it is exact."""
    logits = (
        BY_SEAMS * min(1, seams.sharpness / SHARP) * np.log(seams.chances[COUNTS] + 1e-3)
        - BY_OUTLINE * np.abs(COUNTS - outline) / outline_error
        + TOWARDS_MORE * np.log(COUNTS)
    )
    measures = [(BY_HEIGHT, seams.total)]
    if fit.place.diameter < CLOSE_UP:  # a close-up bends the geometry, and has seams enough
        measures.append((BY_GEOMETRY, fit.place.length / math.sin(math.radians(fit.tilt)) / THICKNESS))
    for weight, measure in measures:
        logits -= weight * np.abs(COUNTS - measure) / (0.3 + 0.05 * measure)
    chances = softmax(logits)
    return int(COUNTS[chances.argmax()]), float(chances.max())
