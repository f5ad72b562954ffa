"""The chips that this table has shown. A set has one kind of each colour, so each chip helps to name the rest."""

import math

import numpy as np

from upcard.models.weights.formats import Array
from upcard.vision.recognition.colours import ink_distance
from upcard.vision.sight import ChipStack

REMEMBERED, FEWEST = 40, 3  # places
SAME_KIND, OTHER_KIND = 0.07, 0.09  # distances between inks, with full scale as 1
PLAINER, TAKEN = 3.0, 4.0  # log odds: by how much another kind must suit a name better, and what that costs this one


class Kinds:
    def __init__(self) -> None:
        self._seen: list[ChipStack] = []

    def learn(self, chip: ChipStack) -> None:
        """A place has one vote, however often it is seen."""
        if chip.inks:
            others = [other for other in self._seen if math.dist(other.at, chip.at) > chip.radius]
            self._seen = [*others[1 - REMEMBERED :], chip]

    def judged(self, logits: Array, inks: Array, names: list[int]) -> Array:
        """A top chip's colour logits, given its look-alikes and the other kinds. `names` are the colours in use."""
        if len(self._seen) < FEWEST or len(names) < 2:
            return logits
        seen = np.array([chip.colour_odds for chip in self._seen])
        distances = np.array([ink_distance(inks, np.array(chip.inks)) for chip in self._seen])
        alike = np.vstack([logits, seen[distances <= SAME_KIND]])
        pooled: Array = alike.mean(0)
        if len(alike) >= FEWEST:
            plainer = _leads(seen[distances > OTHER_KIND][:, names]) > _leads(pooled[None, names]).clip(0) + PLAINER
            pooled[names] -= TAKEN * (plainer.sum(0) >= FEWEST)
        return pooled


def _leads(logits: Array) -> Array:
    """In each row, how far each colour is ahead of the runner-up."""
    return np.asarray(logits - np.sort(logits, 1)[:, -2:-1])
