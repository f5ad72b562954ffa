"""The chips that this table has shown. A set has one kind of each colour, so each chip helps to name the rest."""

import math

import numpy as np

from upcard.models.weights.formats import CHIP_COLOURS, Array
from upcard.vision.recognition.colours import ink_distances, usual_ink
from upcard.vision.sight import ChipStack

REMEMBERED, FEWEST = 40, 3  # places
SAME_KIND, OTHER_KIND = 0.15, 0.18  # distances between inks and markings, with full scale as 1
PLAINER, TAKEN = 3.0, 7.0  # log odds: by how much another kind must suit a name better, and what that costs this one
OWN_INKS = 7.0  # log odds, for each unit by which an ink is nearer the table's own than the usual one


class Kinds:
    def __init__(self) -> None:
        self._seen: list[ChipStack] = []

    def learn(self, chip: ChipStack) -> None:
        """A place has one vote, however often it is seen."""
        if chip.inks:
            others = [other for other in self._seen if math.dist(other.at, chip.at) > chip.radius]
            self._seen = [*others[1 - REMEMBERED :], chip]

    def judged(self, logits: Array, inks: Array, markings: Array, names: list[int]) -> Array:
        """A top chip's colour logits, given its look-alikes and the other kinds. `names` are the colours in use."""
        if len(self._seen) < FEWEST or len(names) < 2:
            return logits
        seen = np.array([chip.colour_odds for chip in self._seen])
        distances = _distances(inks, markings, self._seen)
        alike = np.vstack([logits, seen[distances <= SAME_KIND]])
        pooled: Array = alike.mean(0)
        if len(alike) >= FEWEST:
            plainer = _leads(seen[distances > OTHER_KIND][:, names]) > _leads(pooled[None, names]).clip(0) + PLAINER
            pooled[names] -= TAKEN * (plainer.sum(0) >= FEWEST)
        return pooled

    def judged_lower(self, logits: Array, inks: Array) -> Array:
        """The colour logits of each chip in a stack, for this table's own inks rather than the usual ones.

        A sliver of teal could be green or blue anywhere, but not at a table whose green is teal and whose blue is navy.
        """
        judged = logits.copy()
        for place, name in enumerate(CHIP_COLOURS):
            own = [chip.inks[:3] for chip in self._seen if chip.named and chip.colours[0] == name]
            if len(own) > 1:
                nearer = _hue_distance(inks, usual_ink(name)) - _hue_distance(inks, np.median(own, 0))
                judged[:, place] += OWN_INKS * nearer
        return judged


def _hue_distance(inks: Array, ink: Array) -> Array:
    difference = inks - ink
    return np.asarray(np.linalg.norm(difference - difference.mean(1, keepdims=True), axis=1))


def _distances(inks: Array, markings: Array, chips: list[ChipStack]) -> Array:
    by_markings = np.sqrt(np.square(markings - [chip.markings for chip in chips]).mean(1))
    return np.asarray(ink_distances(inks, np.array([chip.inks for chip in chips])) + by_markings)


def _leads(logits: Array) -> Array:
    """In each row, how far each colour is ahead of the runner-up."""
    return np.asarray(logits - np.sort(logits, 1)[:, -2:-1])
