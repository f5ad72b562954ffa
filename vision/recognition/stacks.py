"""Counts a stack that is seen from across the table, and tells the colour of each chip in it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from upcard.models.weights.formats import EDGE_TILTS, Array, cut, edge_crop, edge_rows, level_crop
from upcard.vision.recognition.fitting import Fit, Place
from upcard.vision.recognition.network import Network, softmax
from upcard.vision.recognition.seams import CLOSE_UP
from upcard.vision.sight import Picture

TILTS = (12, 66)  # degrees off vertical: the views that it was trained on
LONGEST = 0.8  # in diameters: the foot of a taller stack is outside the crop
USUAL_DIAMETER = 70.0  # pixels
PLAINLY_ONE = 0.9  # a look this sure of a single chip is the last
BY_EDGES, COLOURS_BY_EDGES = 0.6, 0.9  # the edge reader's share of the say
CAUTION = 0.85  # together the readers are surer of a height than they are right
MISFITTED = 13.0  # degrees by which a stack's lean must differ from its neighbours' to be taken for a mistake
PLAINLY_LEANING = 0.3  # in diameters: a stack this long shows its own lean better than flat chips can
NO_STACK = 20.0  # one that leans this much further than they do is something else, and must stay so


@dataclass(frozen=True, slots=True)
class Levels:
    odds: Array  # logits of each count from one up
    colours: Array  # logits, a row for each chip from the top down
    inks: Array  # each chip's body as it would look in white light
    tilt: float
    single_by_side: float | None = None  # the edge reader's log odds of one chip, if it was asked

    @property
    def single(self) -> float:
        return float(self.odds[0] - np.logaddexp.reduce(self.odds[1:]))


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
    def __init__(self, stacks: Network, edges: Network) -> None:
        self._stacks, self._edges = stacks, edges

    def read(self, picture: Picture, fit: Fit) -> Levels:
        """The first look says how the stack lies exactly. The second counts it, and then its side is read alone."""
        picture, place = _shrunk(picture, fit.place)
        odds, errors, colours, inks, *_ = self._stacks.run_on_crops([_crop(picture, place, fit.tilt)])
        place, tilt = _corrected(place, errors[0]), max(0, fit.tilt + float(errors[0, -1]))
        if softmax(odds)[0, 0] < PLAINLY_ONE:
            crop = _crop(picture, place, tilt)
            odds, errors, colours, inks, *_ = self._stacks.run_on_crops([crop, crop[:, ::-1]])
        whole = Levels(odds.mean(0), colours.mean(0).T, inks.mean(0).T, tilt)
        if softmax(whole.odds)[0] >= PLAINLY_ONE or tilt < EDGE_TILTS[0]:
            return whole
        place, tilt = _corrected(place, errors[0]), tilt + float(errors[:, -1].mean())
        crop = edge_crop(picture, place.top, place.down, place.diameter, tilt, edge_rows(int(whole.odds.argmax()) + 1))
        odds, colours, inks, *_ = self._edges.run_on_crops([crop, crop[:, ::-1]])
        return with_side(whole, Levels(odds.mean(0), colours.mean(0).T, inks.mean(0).T, tilt))


def with_side(whole: Levels, side: Levels) -> Levels:
    """What the edge reader says of one chip or several is kept apart: it takes many a real chip's edge for two."""

    def mixed(first: Array, second: Array, share: float = BY_EDGES) -> Array:
        return (1 - share) * first + share * second

    several = CAUTION * mixed(whole.odds[1:], side.odds[1:])
    several += np.logaddexp.reduce(whole.odds[1:]) - np.logaddexp.reduce(several)
    odds = np.append(whole.odds[0], several)
    colours = mixed(whole.colours, side.colours, COLOURS_BY_EDGES)
    return Levels(odds, colours, mixed(whole.inks, side.inks), whole.tilt, side.single)


def _crop(picture: Picture, place: Place, tilt: float) -> Array:
    return level_crop(picture, place.top, place.down, place.diameter, tilt)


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
