"""Turns the finder's rough proposals into chips whose place, size and lean are known exactly."""

import math
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import LONGEST_SEEN, Array, Place, face_crop
from upcard.vision.recognition.finder import Find
from upcard.vision.recognition.network import Network
from upcard.vision.sight import Picture

MOST_LOOKS = 4
WELL_PLACED = 0.04  # in diameters, or radians: a look that moves the chip less is the last
HOPELESS = -4.0  # the log odds below which a proposal gets no further look
PLAINLY = 3.0  # and above which it is a chip whatever else is found
ON_OUTLINE, OUTLINE_SIZE = 0.15, 0.18  # in diameters: how far a fit may be from an outline that it bears out
STACKED = 0.1  # diameters from top to base
USUAL_SCORE = 0.6  # of a real chip, from the finder


def proposed_place(find: Find) -> Place:
    top, base, downhill = find.points
    way = base + downhill - 2 * top + (0, 1e-6)
    return Place(top, way / np.linalg.norm(way), find.size, math.dist(top, base) / find.size)


@dataclass(frozen=True, slots=True)
class Fit:
    """`proposed` and `is_chip` are log odds."""

    place: Place
    tilt: float  # degrees off vertical
    proposed: float  # by the finder
    is_chip: float
    moved: float
    outlined: bool = False  # it fills the outline of a chip-sized thing that was put down on the table

    @property
    def lean(self) -> complex:
        return complex(*self.place.down) * self.tilt

    @property
    def plainly_a_chip(self) -> bool:
        return self.is_chip + self.proposed > PLAINLY

    @property
    def is_a_stack(self) -> bool:
        return self.plainly_a_chip and self.place.length > STACKED


class Fitter:
    def __init__(self, network: Network) -> None:
        self._network = network

    def fit(self, picture: Picture, finds: list[Find], outlines: bool = False) -> list[Fit]:
        """Each look is cut where the last one put the chip, until it stays put.

        `outlines`: the finds are things that were put down on the table, each given the size of its chips. The fitter
        refuses some plain designs but still places them, so a fit that fills its outline is kept.
        """
        moving = [(find, proposed_place(find)) for find in finds]
        settled = []
        for look in range(1, MOST_LOOKS + 1):
            looked = zip(moving, self._look(picture, moving), strict=True)
            fits = [(find, replace(fit, outlined=outlines and _fills(fit, find))) for (find, _), fit in looked]
            hopeful = [(find, fit) for find, fit in fits if fit.outlined or fit.is_chip + fit.proposed > HOPELESS]
            settled += [fit for _, fit in hopeful if fit.moved < WELL_PLACED or look == MOST_LOOKS]
            moving = [(find, fit.place) for find, fit in hopeful if fit.moved >= WELL_PLACED]
        return settled

    def _look(self, picture: Picture, guesses: list[tuple[Find, Place]]) -> list[Fit]:
        crops = [face_crop(picture, place) for _, place in guesses]
        answers = zip(*self._network.run_on_crops(crops), strict=True)
        return [_fit(*guess, answer) for guess, answer in zip(guesses, answers, strict=True)]


def _fills(fit: Fit, find: Find) -> bool:
    centred = math.dist(fit.place.top, find.at) < ON_OUTLINE * find.size
    return centred and abs(fit.place.diameter / find.size - 1) < OUTLINE_SIZE


def _fit(find: Find, guess: Place, answer: tuple[Array, ...]) -> Fit:
    is_chip, offset, down, lean, length, squash = answer
    top, diameter = guess.top + guess.way(*offset[:2]) * guess.diameter, guess.diameter * math.exp(offset[2])
    way = guess.way(*down) + (0, 1e-6)
    # The foot of a tall stack lies outside the crop, so the finder's word for it stands.
    reach = max(float(length), proposed_place(find).length if length > 0.75 * LONGEST_SEEN else 0)
    turn = abs(math.atan2(*down)) * min(1, 3 * reach)  # no turn matters to a chip lying alone
    return Fit(
        Place(top, way / np.linalg.norm(way), diameter, reach, max(0.02, float(squash))),
        math.degrees(math.asin(lean.clip(0, 1))),
        2 * math.log(find.score / USUAL_SCORE),
        float(is_chip),
        max(float(np.abs(offset).max()), turn),
    )
