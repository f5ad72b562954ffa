"""The kinds of chip on a table. They are told apart by how their faces look, and named by all of a kind together."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import cast

import cv2
import numpy as np

from upcard.models.weights.formats import Array, Place
from upcard.vision.recognition.colours import Face, markings
from upcard.vision.sight import ChipStack, Picture

SAME_KIND = 0.055  # the root mean square difference between markings
USUAL_COLOURS, USUAL = ("white", "red", "blue", "green", "black"), 4  # times as likely as any other
PLAINLY_WHITE = 0.8  # the share of its readings: the white spots on a chip of any colour pass for a white chip
SHADE = 0.6  # its weight among the markings
FACE_RADII, FACE_TURNS = np.linspace(0.3, 0.45, 5), np.linspace(0, math.tau, 48, endpoint=False)  # in diameters
PORTRAIT, PORTRAIT_REACH = 128, 1.3  # pixels, and radii


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    stack: ChipStack
    face: Array
    portrait: Picture
    whole: bool  # the portrait lies inside the picture

    @classmethod
    def of(cls, picture: Picture, stack: ChipStack) -> "Sample":
        down = stack.lean / abs(stack.lean) if stack.lean else 1j
        squash = math.cos(math.radians(stack.tilt))
        place = Place(np.array(stack.at), np.array([down.real, down.imag]), 2 * stack.radius, squash=squash)
        side = max(round(2 * PORTRAIT_REACH * stack.radius), 1)
        face = np.append(markings(Face.of(picture, place)), SHADE * _shade(picture, place))
        whole = all(side / 2 <= at <= size - side / 2 for at, size in zip(stack.at, picture.shape[1::-1], strict=True))
        return cls(stack, face, cast(Picture, cv2.getRectSubPix(picture, (side, side), stack.at)), whole)


@dataclass(slots=True)
class Kind:
    colour: str
    samples: list[Sample] = field(default_factory=list)

    def jpeg(self) -> bytes:
        """Of the nearest whole chip among those that look most like the rest."""
        samples = [sample for sample in self.samples if sample.whole] or self.samples
        usual = np.median([sample.face for sample in samples], 0)
        typical = sorted(samples, key=lambda sample: _difference(sample.face, usual))
        best = max(typical[: len(typical) // 2 + 1], key=lambda sample: sample.stack.radius)
        portrait = cv2.resize(best.portrait, (PORTRAIT, PORTRAIT), interpolation=cv2.INTER_CUBIC)
        return cv2.imencode(".jpg", portrait)[1].tobytes()


def find_kinds(samples: Sequence[Sample]) -> list[Kind]:
    """The commonest first. A set has one kind of each colour, so look-alikes of one name are one kind."""
    kinds: dict[str, Kind] = {}
    for alike in _clusters(samples):
        colour = _colour_of(alike)
        kinds.setdefault(colour, Kind(colour)).samples.extend(alike)
    if "white" in kinds and (true := _taken_for_white(kinds["white"], kinds.values())):
        true.samples.extend(kinds.pop("white").samples)
    # One stack that looks like no other, and whose colour is in doubt, is a chip under a finger.
    plain = [kind for kind in kinds.values() if len(kind.samples) > 1 or kind.samples[0].stack.named]
    return sorted(plain or kinds.values(), key=lambda kind: -len(kind.samples))


def count_by_kind(samples: Sequence[Sample], kinds: Sequence[Kind]) -> Counter[str]:
    """A column is of one kind, and so is a short stack unless another kind is read in it."""
    counts: Counter[str] = Counter()
    colours = {kind.colour for kind in kinds}
    for sample in samples:
        top = min(kinds, key=lambda kind: min(_difference(sample.face, other.face) for other in kind.samples)).colour
        lower = sample.stack.colours[1:]
        counts.update([top, *(colour if colour in colours and len(lower) < 4 else top for colour in lower)])
    return counts


def _clusters(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Average linkage."""
    clusters = [[sample] for sample in samples]
    distances = np.array([[_distance(a, b) if a is not b else np.inf for b in samples] for a in samples])
    while clusters and distances.min() < SAME_KIND:
        i, j = divmod(int(distances.argmin()), len(clusters))
        weights = len(clusters[i]), len(clusters[j])
        distances[i] = distances[:, i] = np.average(distances[[i, j]], 0, weights)
        distances[j] = distances[:, j] = np.inf
        clusters[i], clusters[j] = clusters[i] + clusters[j], []
    return [cluster for cluster in clusters if cluster]


def _colour_of(alike: Sequence[Sample]) -> str:
    votes: dict[str, float] = {}
    for colours in (sample.stack.colours for sample in alike):
        for depth, colour in enumerate(colours):  # a bet may be of several kinds, so lower chips count for less
            votes[colour] = votes.get(colour, 0) + (1 / math.sqrt(len(colours)) if depth else 1)
    if votes.get("white", 0) < PLAINLY_WHITE * sum(votes.values()):
        votes.pop("white", None)
    return max(votes, key=lambda colour: votes[colour] * (USUAL if colour in USUAL_COLOURS else 1))


def _taken_for_white(white: Kind, kinds: Iterable[Kind]) -> Kind | None:
    """Pale edges read as white. If no such stack was named for sure, a face like another kind's settles it."""
    others = [kind for kind in kinds if kind is not white]
    if not others or any(sample.stack.named for sample in white.samples):
        return None

    def apart(kind: Kind) -> float:
        return min(_difference(one.face, other.face) for one in white.samples for other in kind.samples)

    nearest = min(others, key=apart)
    return nearest if apart(nearest) < SAME_KIND else None


def _shade(picture: Picture, place: Place) -> float:
    """How much darker its rim is than its palest ink. Only this tells white with blue spots from blue with white."""
    ring = np.outer(np.cos(FACE_TURNS), place.way(1, 0)) + np.outer(np.sin(FACE_TURNS), place.way(0, place.squash))
    points = (place.top + FACE_RADII[:, None, None] * place.diameter * ring).astype(np.float32)
    pixels = cv2.remap(picture, points[..., 0], points[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    paleness = pixels.min(2) + 24.0
    return math.log(paleness.mean() / np.percentile(paleness, 95))


def _distance(one: Sample, other: Sample) -> float:
    """Two columns that plainly read as different colours are so, even if one label fills both their faces."""
    stacks = one.stack, other.stack
    plain = all(stack.named and len(stack.colours) > 2 and len(set(stack.colours)) == 1 for stack in stacks)
    colours = {stack.colours[0] for stack in stacks}
    return _difference(one.face, other.face) + (plain and len(colours & set(USUAL_COLOURS)) > 1)


def _difference(one: Array, other: Array) -> float:
    return math.dist(one, other) / math.sqrt(len(one))
