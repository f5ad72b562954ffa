"""Names a chip's colour."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from upcard.models.weights.formats import CHIP_COLOURS, CHIP_INKS, Array, Place
from upcard.vision.recognition.network import softmax
from upcard.vision.sight import Picture

TAUGHT_REACH = 0.3  # how far a chip's inks may lie from a taught one's, with full scale as 1
UNEXPECTED = 6.0  # log odds against a colour that has no value at this table
RIM = np.array([0.4, 0.43, 0.46])  # in diameters from the middle: outside any inlay
LABEL = np.linspace(0.06, 0.31, 6)
BEARINGS = np.linspace(0, math.tau, 48, endpoint=False)
ACROSS = (0.3, 1.05)  # diameters between the middles of two chips that overlap
COVERS, LEAST_CLEAR = 0.55, 0.3  # diameters from a chip's middle, with its shadow; and the share of a ring that will do
SPOT_WHITE = 0.9  # the brightness of a chip's spots in white light
OFF_WHITE = 0.2  # the log of how much greener, or less green, than their other colours white spots can look
OUTSHINES = 1.1  # spots that the body outshines by more than this, in any channel, are grey or black
MAYBE_WHITE = 0.4  # the share of the rim from which its paler ink may be the chip's body
INK_DOUBT = 1.5  # the distance in CIELAB that costs a colour one in log odds
MOST_AGAINST = 7.0  # log odds: the rim may be hidden, or have spots of another colour
TRUSTED_TILTS = (24, 38)  # degrees, between which the edge comes to say more than the rim can
LIGHTNESS = 0.6  # counts for less than hue, since shade and glare change it
SHEEN, PALENESS = 60, 0.3  # in markings: the levels that gloss may add to a dark ink, and what paleness counts for


@dataclass(frozen=True, slots=True)
class Face:
    """The pixels of a chip's top, less any that a chip lying across it may cover."""

    label: Array
    rim: Array

    @classmethod
    def of(cls, picture: Picture, place: Place, neighbours: Sequence[Place] = ()) -> "Face":
        across = [
            each for each in neighbours if ACROSS[0] < math.dist(place.top, each.top) / place.diameter < ACROSS[1]
        ]
        return cls(*(_pixels(picture, _clear_of(across, _rings(place, radii))) for radii in (LABEL, RIM)))


def rim_colour(rim: Array, tilt: float) -> Array:
    """Colour logits measured from the rim's own pixels, with its spots for white.

    The networks learnt under lamps of every tint, so they doubt colours that an ordinary camera shows plainly.
    """
    inks = rim + 1.0
    paleness = inks.min(1)
    darkest, palest = np.percentile(paleness, [8, 95])
    pale = paleness >= (darkest + palest) / 2
    white = inks[paleness >= palest].mean(0)
    body = np.median(inks[paleness <= (3 * darkest + palest) / 4], 0)
    if palest >= 1.5 * darkest and _white_under_some_lamp(white) and (body <= OUTSHINES * white).all():
        distances = _distances(body / white * SPOT_WHITE)
    else:  # either ink may be the body's
        distances = np.min([_distances(ink / 255) for ink in _two_inks(inks)], 0)
    if pale.mean() > MAYBE_WHITE:  # the darker ink may be the spots, which is for the networks to say
        distances[CHIP_COLOURS.index("white")] = distances.min()
    trust = np.interp(tilt, TRUSTED_TILTS, (1, 0))
    return np.asarray(-trust * np.minimum((distances - distances.min()) / INK_DOUBT, MOST_AGAINST))


def markings(face: Face) -> Array:
    """Its label's colour, and its rim's darker and paler ones. They tell apart two kinds of one body colour."""
    rim = face.rim[face.rim.sum(1).argsort()]
    parts = face.label, rim[: len(rim) // 3], rim[-len(rim) // 4 :]
    logs = np.log(np.array([part.mean(0) for part in parts]) + SHEEN)
    paleness = logs.mean(1, keepdims=True)
    return np.ravel(logs - paleness + PALENESS * (paleness - paleness.mean()))


def _rings(place: Place, radii: Array) -> Array:
    """Points of the top face, all the way round at these distances from its middle."""
    ring = np.outer(np.cos(BEARINGS), place.way(1, 0)) + np.outer(np.sin(BEARINGS), place.way(0, place.squash))
    return np.asarray(place.top + radii[:, None, None] * place.diameter * ring).reshape(-1, 2)


def _clear_of(chips: Sequence[Place], points: Array) -> Array:
    clear = np.ones(len(points), bool)
    for chip in chips:
        on_face = np.linalg.solve(np.transpose([chip.way(1, 0), chip.way(0, chip.squash)]), (points - chip.top).T)
        clear &= np.hypot(*on_face) > COVERS * chip.diameter
    return points[clear] if clear.mean() >= LEAST_CLEAR else points


def _pixels(picture: Picture, points: Array) -> Array:
    xs, ys = points.T.astype(np.float32, order="C")[:, None]
    return np.asarray(cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0], float)


def _two_inks(pixels: Array) -> Array:
    """The colour of each half, when the pixels are parted along the line in which they differ most."""
    along = pixels @ np.linalg.eigh(np.cov(pixels.T))[1][:, -1]
    return np.array([np.median(half, 0) for half in np.array_split(pixels[along.argsort()], 2)])


def _distances(bgr: Array) -> Array:
    """From an ink to the nearest of each colour's."""
    return np.asarray(np.linalg.norm((_known_inks() - _lab(bgr)) * (LIGHTNESS, 1, 1), axis=2).min(1))


def _white_under_some_lamp(bgr: Array) -> bool:
    """Lamps run from blue to amber. None is green or magenta."""
    blue, green, red = bgr
    return bool(bgr.min() >= 0.6 * bgr.max() and abs(math.log(green / math.sqrt(blue * red))) < OFF_WHITE)


def _lab(bgr: Array) -> Array:
    return cv2.cvtColor(bgr.clip(0, 1).astype(np.float32).reshape(1, -1, 3), cv2.COLOR_BGR2Lab).reshape(bgr.shape)


@cache
def _known_inks() -> Array:
    """For each colour, a lattice of the inks that go by its name."""
    lattices = [itertools.product(*(np.linspace(low, high, 6) for low, high in spans)) for spans in CHIP_INKS.values()]
    inks = np.array([[(hue % 360, *rest) for hue, *rest in lattice] for lattice in lattices], np.float32)
    return _lab(cv2.cvtColor(inks, cv2.COLOR_HSV2BGR))


@cache
def usual_ink(name: str) -> Array:
    """The middle of all that goes by this name."""
    hue, *rest = np.mean(CHIP_INKS[name], 1)
    return cv2.cvtColor(np.array([[[hue % 360, *rest]]], np.float32), cv2.COLOR_HSV2BGR).ravel()


@dataclass(frozen=True)
class Palette:
    """The names that chips may get: taught kinds by their inks, and common colours."""

    taught: Sequence[tuple[str, Array]] = ()
    expected: Sequence[str] = ()

    @cached_property
    def prior(self) -> Array:
        """Logits of the common colours. One that has no value is unlikely, but is never priced as another."""
        return np.array([-UNEXPECTED * (bool(self.expected) and name not in self.expected) for name in CHIP_COLOURS])

    def names(self, logits: Array, inks: Array) -> dict[str, float]:
        """Each name that a chip may have, with its chance."""
        common = dict(zip(CHIP_COLOURS, softmax(logits + self.prior).tolist(), strict=True))
        taught = [(name, known) for name, known in self.taught if not self.expected or name in self.expected]
        if not taught:
            return common
        names, known = zip(*taught, strict=True)
        distance, nearest = min(zip(ink_distances(inks, np.array(known)), names, strict=True))
        alone = CHIP_COLOURS[int(logits.argmax())]
        untaught_kind = alone in self.expected and alone not in names
        return common if distance > TAUGHT_REACH / (2 if untaught_kind else 1) else {nearest: 1.0}


def ink_distances(seen: Array, known: Array) -> Array:
    """To each row of `known`.

    Brightness counts for less than hue, since a shadow changes it. Chips down a stack show only their body.
    """
    difference = (seen - known[:, : len(seen)]).reshape(len(known), -1, 3)
    distances = np.linalg.norm(difference - 0.55 * difference.mean(2, keepdims=True), axis=2)
    return np.asarray(distances[:, 0] + 0.4 * distances[:, 1:].sum(1))
