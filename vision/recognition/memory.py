"""Stacks that have been counted. A pile is in a reading whenever a hand shifts beside it, and has seldom changed."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from upcard.models.weights.formats import Array, Place, cut, upright_frame
from upcard.vision.recognition.colours import Palette
from upcard.vision.sight import Box, ChipStack, Picture

REMEMBERED = 90  # stacks
LOOKS_A_PLACE = 3  # a stack looks as it did again once a finger has left it
READINGS = 3  # of a doubtful stack: further ones would repeat these
CELLS = 14  # across a chip
DARK = 24  # levels added to every pixel, which quietens the noise of dark ones
SAME_LOOK = 0.16  # the log of the most that noise changes a cell by
SHADOW_EDGE = 5  # cells


def _sketch(picture: Picture, place: Place) -> Array:
    """The logs of its colours, without the table around it."""
    step, rows = place.diameter / CELLS, max(3, round(CELLS * (place.squash + place.length)))
    top = np.array([CELLS / 2 - 0.5, CELLS * place.squash / 2 - 0.5])
    crop = cut(picture, upright_frame(place.top, place.down, step, step, top), (CELLS, rows))
    return np.log(crop + np.float32(DARK))


@dataclass(slots=True, eq=False)
class Counted:
    place: Place
    sketch: Array
    readings: list[ChipStack]

    @property
    def settled(self) -> bool:
        last = self.readings[-1]
        return (last.counted and last.named) or len(self.readings) >= READINGS

    def shows_in(self, picture: Picture) -> bool:
        """A soft shadow may have fallen across it."""
        change = _sketch(picture, self.place) - self.sketch
        change -= cv2.blur(change.mean(2), (SHADOW_EDGE, SHADOW_EDGE))[..., None]
        return bool(np.abs(change[1:-1, 1:-1]).max() < SAME_LOOK)

    def stands_at(self, place: Place) -> bool:
        return math.dist(self.place.top, place.top) < place.diameter / 4

    def next_reading(self) -> ChipStack:
        """Each in turn, so that all of them have their say."""
        self.readings.append(self.readings.pop(0))
        return self.readings[-1]


class StackMemory:
    def __init__(self) -> None:
        self._counted: list[Counted] = []  # the latest first
        self._palette: Palette | None = None

    def recall(self, picture: Picture, box: Box, palette: Palette) -> list[Counted]:
        """The stacks in this box that look as they did, and need no further reading."""
        if palette is not self._palette:
            self._counted, self._palette = [], palette
        known: list[Counted] = []
        for each in self._counted:
            x, y = each.place.top.tolist()
            wanted = box[0] <= x < box[2] and box[1] <= y < box[3] and each.settled
            if wanted and not any(other.stands_at(each.place) for other in known) and each.shows_in(picture):
                known.append(each)
        self._counted.sort(key=lambda each: each not in known)
        return known

    def keep(self, picture: Picture, place: Place, stack: ChipStack) -> None:
        here = [each for each in self._counted if each.stands_at(place)]
        if same := next((each for each in here if each.shows_in(picture)), None):
            same.readings.append(stack)
        else:
            others = [each for each in self._counted if each not in here[LOOKS_A_PLACE - 1 :]]
            self._counted = [Counted(place, _sketch(picture, place), [stack]), *others][:REMEMBERED]
