"""Weighs the evidence for a stack's count.

The weights are rounded from a logistic fit to drawn stacks, from other seeds than the benchmark's.
"""

import math

import numpy as np

from upcard.models.weights.formats import THICKNESS, Array
from upcard.vision.recognition.fitting import Fit
from upcard.vision.recognition.levels import Levels
from upcard.vision.recognition.network import softmax
from upcard.vision.recognition.seams import CLOSE_UP, MOST_CHIPS, SHARP, Seams

BY_SEAMS, BY_HEIGHT, BY_OUTLINE, BY_GEOMETRY = 0.6, 0.5, 0.3, 0.4
TOWARDS_MORE = 4.5  # blur merges chips, so every measure comes out a little short
BY_OTHERS = 0.8  # more than drawn chips call for: the stack reader alone can take a real chip's bevel for a second
SIDES_SAY = (20, 30), (0, 0.9)  # on one chip or several, by tilt: it rises as an edge comes to show
COUNTS = np.arange(2, MOST_CHIPS + 1)


def count_from_afar(levels: Levels, single_odds: Array) -> tuple[int, Array]:
    """The count, and each count's chance from one up. `single_odds` is what other networks say of one or several.

    A real chip's edge or shadow can pass for a sliver of another, so the side only raises a doubt. The follower acts
    on it at a table that stacks.
    """
    cautious = single = levels.single + BY_OTHERS * float(single_odds)
    if levels.single_by_side is not None:
        single += float(np.interp(levels.tilt, *SIDES_SAY)) * (levels.single_by_side - cautious)
    return int(levels.chances(cautious).argmax()) + 1, levels.chances(single)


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
