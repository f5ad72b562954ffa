"""Counts a stack that is seen from across the table, and tells the colour of each chip in it."""

from dataclasses import replace

import numpy as np

from upcard.models.weights.formats import (
    EDGE_TILTS,
    RIM_LEVELS,
    RIM_TILTS,
    cut,
    edge_crop,
    edge_rows,
    level_crop,
    rim_crop,
)
from upcard.vision.recognition.fitting import Fit, Place
from upcard.vision.recognition.flanks import FlankMemory, read_flank
from upcard.vision.recognition.levels import Levels, with_flank, with_rim, with_side
from upcard.vision.recognition.network import Network, softmax
from upcard.vision.recognition.seams import CLOSE_UP
from upcard.vision.sight import Picture

TILTS = (12, 66)  # degrees off vertical: the views that it was trained on
LONGEST = 0.8  # in diameters: the foot of a taller stack is outside the crop
USUAL_DIAMETER = 70.0  # pixels
PLAINLY_ONE = 0.9  # a chip that is this likely to lie alone has no side to read
WORTH_A_CLOSER_LOOK = 0.01  # the doubt from which the flank reader is asked, which takes ten times as long
MISFITTED = 13.0  # degrees by which a stack's lean must differ from its neighbours' to be taken for a mistake
PLAINLY_LEANING = 0.3  # in diameters: a stack this long shows its own lean better than flat chips can
NO_STACK = 20.0  # one that leans this much further than they do is something else, and must stay so


def seen_from_afar(fit: Fit, in_play: bool) -> bool:
    """A photo of large chips is a close-up, but the camera over a small table sees them large from afar too."""
    return (in_play or fit.place.diameter < CLOSE_UP) and fit.place.length < LONGEST and TILTS[0] < fit.tilt < TILTS[1]


def leaning_with(fit: Fit, usual: complex | None) -> Fit:
    """The same fit, unless it is at odds with the lean of the chips around it."""
    if usual is None or abs(usual) < EDGE_TILTS[0] or fit.place.length > PLAINLY_LEANING:
        return fit
    if abs(fit.lean - usual) < MISFITTED or fit.tilt > abs(usual) + NO_STACK:
        return fit
    down = np.array([usual.real, usual.imag]) / abs(usual)
    return replace(fit, place=replace(fit.place, down=down), tilt=abs(usual))


class StackReader:
    def __init__(self, stacks: Network, edges: Network, rims: Network, flanks: Network) -> None:
        self._stacks, self._edges, self._rims, self._flanks = stacks, edges, rims, flanks

    def read(self, picture: Picture, fit: Fit, memory: FlankMemory | None) -> Levels:
        """The whole stack says exactly how it lies. Then its side is read alone, and so is a short one's rim.

        The flank reader has the last word on whatever they leave in doubt.
        """
        picture, place = _shrunk(picture, fit.place)
        levels, place = self._whole(picture, place, fit.tilt, both_ways=False)
        if not _plainly_one(levels):
            levels, place = self._whole(picture, place, levels.tilt, both_ways=True)
        lying = picture, place.top, place.down, place.diameter, levels.tilt
        if not _plainly_one(levels) and levels.tilt >= EDGE_TILTS[0]:
            crop = edge_crop(*lying, edge_rows(int(levels.odds.argmax()) + 1), self._edges.width)
            levels = with_side(levels, Levels.of(self._edges.run_on_crops([crop, crop[:, ::-1]]), levels.tilt))
        if levels.odds.argmax() <= RIM_LEVELS and RIM_TILTS[0] < levels.tilt < RIM_TILTS[1]:
            crop = rim_crop(*lying)
            levels = with_rim(levels, Levels.of(self._rims.run_on_crops([crop, crop[::-1]]), levels.tilt))
        if levels.tilt >= EDGE_TILTS[0] and levels.doubt > WORTH_A_CLOSER_LOOK:
            levels = with_flank(levels, read_flank(self._flanks, picture, place, levels.tilt, memory))
        return levels

    def _whole(self, picture: Picture, place: Place, tilt: float, both_ways: bool) -> tuple[Levels, Place]:
        crop = level_crop(picture, place.top, place.down, place.diameter, tilt)
        odds, errors, *rest = self._stacks.run_on_crops([crop, crop[:, ::-1]] if both_ways else [crop])
        levels = Levels.of([odds, *rest], max(0, tilt + float(errors[:, -1].mean())))
        return levels, place.moved(*errors[0, :4].tolist())


def _plainly_one(levels: Levels) -> bool:
    return bool(softmax(levels.odds)[0] >= PLAINLY_ONE)


def _shrunk(picture: Picture, place: Place) -> tuple[Picture, Place]:
    """No larger than the networks have seen chips."""
    if place.diameter < CLOSE_UP:
        return picture, place
    side, scale = round(3 * place.diameter), USUAL_DIAMETER / place.diameter
    frame = np.column_stack([np.eye(2) / scale, place.top - side * 0.5])
    size = round(side * scale)
    return cut(picture, frame, (size, size)), replace(
        place, top=np.full(2, side * 0.5 * scale), diameter=USUAL_DIAMETER
    )
