"""Counts a stack that is seen from across the table, and tells the colour of each chip in it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import (
    EDGE_TILTS,
    FLANK_ERRORS,
    RIM_LEVELS,
    RIM_TILTS,
    Array,
    cut,
    edge_crop,
    edge_rows,
    flank_crop,
    level_crop,
    rim_crop,
)
from upcard.vision.recognition.fitting import Fit, Place
from upcard.vision.recognition.network import Network, softmax
from upcard.vision.recognition.seams import CLOSE_UP
from upcard.vision.sight import Picture

TILTS = (12, 66)  # degrees off vertical: the views that it was trained on
LONGEST = 0.8  # in diameters: the foot of a taller stack is outside the crop
USUAL_DIAMETER = 70.0  # pixels
PLAINLY_ONE = 0.9  # a chip that is this likely to lie alone has no side to read
BY_EDGES = 0.9  # the edge reader's share of the say
SINGLE_BY_RIM, BY_RIM, COLOURS_BY_RIM = 0.8, 0.55, 0.7  # and the rim reader's, of what they then say
CAUTION = 0.72  # together the readers are surer of a height than they are right
SINGLE_BY_FLANK = 0.5  # alone, it can be sure that a real chip in a stretched picture is two
WORTH_A_CLOSER_LOOK = 0.01  # the doubt from which the flank reader is asked, which takes ten times as long
FLANK_LOOKS, SETTLED = (1, -1, 1, -1), 0.02  # every other one is mirrored, until the doubt is less than this
MISFITTED = 13.0  # degrees by which a stack's lean must differ from its neighbours' to be taken for a mistake
PLAINLY_LEANING = 0.3  # in diameters: a stack this long shows its own lean better than flat chips can
NO_STACK = 20.0  # one that leans this much further than they do is something else, and must stay so


@dataclass(frozen=True, slots=True)
class Levels:
    odds: Array  # logits of each count from one up
    colours: Array  # logits, a row for each chip from the top down
    inks: Array  # each chip's body as it would look in white light
    tilt: float
    single_by_side: float | None = None  # the log odds of one chip by its side, if that was read

    @property
    def single(self) -> float:
        return float(self.odds[0] - np.logaddexp.reduce(self.odds[1:]))

    @property
    def surest_single(self) -> float:
        return self.single if self.single_by_side is None else self.single_by_side

    @property
    def doubt(self) -> float:
        """The chance that its likeliest count is wrong."""
        return 1 - float(self.chances(self.surest_single).max())

    def chances(self, single: float) -> Array:
        """Of each count from one up, if these are the log odds of one chip."""
        return softmax(np.append(self.odds[0] + single - self.single, self.odds[1:]))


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

    def read(self, picture: Picture, fit: Fit) -> Levels:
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
            levels = with_side(levels, _levels(self._edges.run_on_crops([crop, crop[:, ::-1]]), levels.tilt))
        if levels.odds.argmax() <= RIM_LEVELS and RIM_TILTS[0] < levels.tilt < RIM_TILTS[1]:
            crop = rim_crop(*lying)
            levels = with_rim(levels, _levels(self._rims.run_on_crops([crop, crop[::-1]]), levels.tilt))
        if levels.tilt >= EDGE_TILTS[0] and levels.doubt > WORTH_A_CLOSER_LOOK:
            levels = with_flank(levels, self._flank(picture, place, levels.tilt))
        return levels

    def _flank(self, picture: Picture, place: Place, tilt: float) -> Levels:
        """Each look also says where the next should be cut."""
        looks: list[list[Array]] = []
        for way in FLANK_LOOKS:
            crop = flank_crop(picture, place.top, place.down, place.diameter, tilt)
            looks.append(self._flanks.run_on_crops([crop[:, ::way]]))
            levels = _levels([np.concatenate(parts) for parts in zip(*looks, strict=True)], tilt)
            if levels.doubt < SETTLED:
                break
            error = -looks[-1][-1][0] * FLANK_ERRORS * (way, 1, way, 1, 1)
            place, tilt = _corrected(place, error[[0, 1, 3, 2, 4]]), tilt + float(error[4])
        return levels

    def _whole(self, picture: Picture, place: Place, tilt: float, both_ways: bool) -> tuple[Levels, Place]:
        crop = level_crop(picture, place.top, place.down, place.diameter, tilt)
        odds, errors, *rest = self._stacks.run_on_crops([crop, crop[:, ::-1]] if both_ways else [crop])
        return _levels([odds, *rest], max(0, tilt + float(errors[:, -1].mean()))), _corrected(place, errors[0])


def with_side(whole: Levels, side: Levels) -> Levels:
    """What the side says of one chip or several is kept apart, since not every view can be trusted on that."""
    several = _as_likely_as(CAUTION * _mixed(whole.odds[1:], side.odds[1:], BY_EDGES), whole.odds[1:])
    colours, inks = _mixed(whole.colours, side.colours, BY_EDGES), _mixed(whole.inks, side.inks, BY_EDGES)
    return Levels(np.append(whole.odds[0], several), colours, inks, whole.tilt, side.single)


def with_rim(levels: Levels, rim: Levels) -> Levels:
    """The rim's last odds are of any greater height, and its colours begin at the second chip."""
    by_rim = np.append(rim.odds[1:-1], _as_likely_as(levels.odds[RIM_LEVELS:], rim.odds[-1:]))
    several = _as_likely_as(_mixed(levels.odds[1:], by_rim, BY_RIM), levels.odds[1:])
    colours, inks, lower = levels.colours.copy(), levels.inks.copy(), slice(1, RIM_LEVELS)
    share = COLOURS_BY_RIM if levels.odds.argmax() else 1  # the others saw no lower chip to name
    colours[lower], inks[lower] = _mixed(colours[lower], rim.colours, share), _mixed(inks[lower], rim.inks, share)
    single = levels.surest_single + SINGLE_BY_RIM * (rim.single - levels.surest_single)
    return Levels(np.append(levels.odds[0], several), colours, inks, levels.tilt, single)


def with_flank(levels: Levels, flank: Levels) -> Levels:
    """The smaller readers add nothing to its word on the height."""
    odds = np.append(levels.odds[0], _as_likely_as(flank.odds[1:], levels.odds[1:]))
    single = levels.surest_single + SINGLE_BY_FLANK * (flank.single - levels.surest_single)
    return replace(flank, odds=odds, single_by_side=single)


def _levels(outputs: list[Array], tilt: float) -> Levels:
    odds, colours, inks = (output.mean(0) for output in outputs[:3])
    return Levels(odds, colours.T, inks.T, tilt)


def _plainly_one(levels: Levels) -> bool:
    return bool(softmax(levels.odds)[0] >= PLAINLY_ONE)


def _mixed(first: Array, second: Array, share: float) -> Array:
    return (1 - share) * first + share * second


def _as_likely_as(odds: Array, others: Array) -> Array:
    """These logits, raised or lowered until they together weigh what the others do."""
    return np.asarray(odds + np.logaddexp.reduce(others) - np.logaddexp.reduce(odds))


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


def _corrected(place: Place, error: Array) -> Place:
    across, down, size, turn, _ = error.tolist()
    return replace(
        place,
        top=place.top + place.way(across, down) * place.diameter,
        down=place.way(math.sin(turn), math.cos(turn)),
        diameter=place.diameter * math.exp(size),
    )
