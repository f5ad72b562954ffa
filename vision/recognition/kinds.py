"""The chips that this table has shown. A set has one kind of each colour, so each chip helps to name the rest."""

from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import CHIP_COLOURS, Array
from upcard.vision.places import Places
from upcard.vision.recognition.colours import ink_distances, usual_ink
from upcard.vision.sight import Point

REMEMBERED, FEWEST = 40, 3  # places
SAME_KIND, OTHER_KIND = 0.15, 0.18  # distances between inks and markings, with full scale as 1
PLAINER, TAKEN = 3.0, 7.0  # log odds: by how much another kind must suit a name better, and what that costs this one
OWN_INKS = 7.0  # log odds, for each unit by which an ink is nearer the table's own than the usual one


@dataclass(frozen=True, slots=True)
class Specimen:
    """The top chip of a stack, as it read alone."""

    logits: Array  # of each common colour
    inks: Array  # its body and spots, in white light
    markings: Array  # the colours of its label and its rim, as measured


class Kinds:
    def __init__(self) -> None:
        self._seen = Places[Specimen](REMEMBERED)
        self._own_inks: dict[int, Array] = {}

    def learn(self, at: Point, radius: float, specimen: Specimen) -> None:
        self._seen.vote({at: specimen}, radius)
        self._own_inks = {}

    def judged(self, specimen: Specimen, prior: Array) -> Array:
        """Its colour logits, given its look-alikes and the other kinds. `prior` is that of the colours in use."""
        seen = list(self._seen.votes.values())
        if len(seen) < FEWEST:
            return specimen.logits
        logits, distances = np.array([each.logits for each in seen]), _distances(specimen, seen)
        others = np.array([each is not specimen for each in seen])
        alike = np.vstack([specimen.logits, logits[(distances <= SAME_KIND) & others]])
        pooled: Array = alike.mean(0)
        if len(alike) >= FEWEST:
            plainer = _leads(logits[distances > OTHER_KIND] + prior) > _leads(pooled[None] + prior).clip(0) + PLAINER
            pooled -= TAKEN * (plainer.sum(0) >= FEWEST)
        return pooled

    def judged_lower(self, logits: Array, inks: Array) -> Array:
        """The colour logits of each chip in a stack, for this table's own inks rather than the usual ones.

        A sliver of teal could be green or blue anywhere, but not at a table whose green is teal and whose blue is navy.
        """
        judged = logits.copy()
        for colour, own in self._inks_by_colour().items() if len(logits) else ():
            judged[:, colour] += OWN_INKS * (
                _hue_distance(inks, usual_ink(CHIP_COLOURS[colour])) - _hue_distance(inks, own)
            )
        return judged

    def _inks_by_colour(self) -> dict[int, Array]:
        if not self._own_inks:
            seen = self._seen.votes.values()
            names, bodies = (
                np.array([each.logits.argmax() for each in seen]),
                np.array([each.inks[:3] for each in seen]),
            )
            self._own_inks = {
                name: np.median(bodies[names == name], 0) for name in set(names) if sum(names == name) > 1
            }
        return self._own_inks


def _hue_distance(inks: Array, ink: Array) -> Array:
    difference = inks - ink
    return np.asarray(np.linalg.norm(difference - difference.mean(1, keepdims=True), axis=1))


def _distances(specimen: Specimen, others: list[Specimen]) -> Array:
    by_markings = np.sqrt(np.square(specimen.markings - [other.markings for other in others]).mean(1))
    return np.asarray(ink_distances(specimen.inks, np.array([other.inks for other in others])) + by_markings)


def _leads(logits: Array) -> Array:
    """In each row, how far each colour is ahead of the runner-up."""
    return np.asarray(logits - np.sort(logits, 1)[:, -2:-1])
