"""Looks at a doubtful stack with the flank reader, which is too slow to be asked the same thing twice."""

import math
from collections import deque

import cv2
import numpy as np

from upcard.models.weights.formats import EDGE_HEADROOM, EDGE_PITCH, FLANK_ERRORS, FLANK_FACE_ROWS, Array, flank_crop
from upcard.vision.recognition.fitting import Place
from upcard.vision.recognition.levels import Levels
from upcard.vision.recognition.network import Network
from upcard.vision.sight import Picture

IN_A_PHOTO, IN_PLAY = 4, 2  # looks, at most
SETTLED = 0.02  # the doubt below which another look is not worth its time
REMEMBERED = 60  # stacks
SAME_PLACE = 0.03  # in diameters: less than one more chip raises a top face
CELL = 4  # pixels of a crop, when two are compared
SPARE_CHIPS = 2  # how far below the top of the lowest chip they are compared
SAME_LOOK = 20  # levels by which noise may change a cell


class _Looks:
    """All those at one stack. Every other one is mirrored, and each says where the next should be cut."""

    def __init__(self, picture: Picture, place: Place, tilt: float) -> None:
        self._first = self._next = place, tilt
        self._sketch = self._sketched(picture)
        self._answers: list[list[Array]] = []

    @property
    def levels(self) -> Levels:
        return Levels.of([np.concatenate(parts) for parts in zip(*self._answers, strict=True)], self._first[1])

    def enough(self, most: int) -> bool:
        return len(self._answers) >= most or (bool(self._answers) and self.levels.doubt < SETTLED)

    def take(self, network: Network, picture: Picture) -> None:
        (place, tilt), way = self._next, (-1) ** len(self._answers)
        self._answers.append(network.run_on_crops([_crop(picture, place, tilt)[:, ::way]]))
        across, down, turn, size, steeper = (self._answers[-1][-1][0] * FLANK_ERRORS).tolist()
        self._next = place.moved(-way * across, -down, -size, -way * turn), tilt - steeper

    def still_show(self, picture: Picture, place: Place) -> bool:
        near = math.dist(place.top, self._first[0].top) < SAME_PLACE * place.diameter
        if not near:
            return False
        rows = (FLANK_FACE_ROWS + EDGE_PITCH * (EDGE_HEADROOM + self.levels.odds.argmax() + SPARE_CHIPS)) // CELL
        change = (self._sketched(picture) - self._sketch)[:rows, :, :3]
        return bool(np.abs(change - change.mean((0, 1))).max() < SAME_LOOK)  # a shadow dims all of it alike

    def _sketched(self, picture: Picture) -> Array:
        crop = _crop(picture, *self._first)
        return cv2.resize(crop, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA).astype(np.float32)


class FlankMemory:
    """A pile is read whenever a hand passes it, and seldom has changed."""

    def __init__(self) -> None:
        self._stacks = deque[_Looks](maxlen=REMEMBERED)

    def looks_at(self, picture: Picture, place: Place, tilt: float) -> _Looks:
        if known := next((each for each in reversed(self._stacks) if each.still_show(picture, place)), None):
            self._stacks.remove(known)
        self._stacks.append(known or _Looks(picture, place, tilt))
        return self._stacks[-1]


def read_flank(network: Network, picture: Picture, place: Place, tilt: float, memory: FlankMemory | None) -> Levels:
    """In play, where there is a `memory`, nothing may wait, so each reading adds one look at most."""
    if memory is None:
        looks = _Looks(picture, place, tilt)
        while not looks.enough(IN_A_PHOTO):
            looks.take(network, picture)
    elif not (looks := memory.looks_at(picture, place, tilt)).enough(IN_PLAY):
        looks.take(network, picture)
    return looks.levels


def _crop(picture: Picture, place: Place, tilt: float) -> Array:
    return flank_crop(picture, place.top, place.down, place.diameter, tilt)
