"""Counts a stack that is seen from across the table, and tells the colour of each chip in it."""

import math
from dataclasses import dataclass, replace

from upcard.models.weights.formats import Array, level_crop
from upcard.vision.recognition.fitting import Fit, Place
from upcard.vision.recognition.network import Network, softmax
from upcard.vision.recognition.seams import CLOSE_UP
from upcard.vision.sight import Picture

TILTS = (12, 66)  # degrees off vertical: the views that it was trained on
LONGEST = 0.8  # in diameters: the foot of a taller stack is outside the crop
PLAINLY_ONE = 0.9  # a first look this sure of a single chip is the last


@dataclass(frozen=True, slots=True)
class Levels:
    odds: Array  # logits of each count from one up
    colours: Array  # logits, a row for each chip from the top down
    inks: Array  # each chip's body as it would look in white light
    tilt: float


def seen_from_afar(fit: Fit) -> bool:
    return fit.place.diameter < CLOSE_UP and fit.place.length < LONGEST and TILTS[0] < fit.tilt < TILTS[1]


class StackReader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def read(self, picture: Picture, fit: Fit) -> Levels:
        """The first look says how the stack lies exactly. The second, and its mirror image, count it."""
        odds, errors, colours, inks, *_ = self._network.run_on_crops([_crop(picture, fit.place, fit.tilt)])
        place, tilt = _corrected(fit.place, errors[0]), max(0, fit.tilt + float(errors[0, -1]))
        if softmax(odds)[0, 0] < PLAINLY_ONE:
            crop = _crop(picture, place, tilt)
            odds, _, colours, inks, *_ = self._network.run_on_crops([crop, crop[:, ::-1]])
        return Levels(odds.mean(0), colours.mean(0).T, inks.mean(0).T, tilt)


def _crop(picture: Picture, place: Place, tilt: float) -> Array:
    return level_crop(picture, place.top, place.down, place.diameter, tilt)


def _corrected(place: Place, error: Array) -> Place:
    across, down, size, turn, _ = error.tolist()
    return replace(
        place,
        top=place.top + place.way(across, down) * place.diameter,
        down=place.way(math.sin(turn), math.cos(turn)),
        diameter=place.diameter * math.exp(size),
    )
