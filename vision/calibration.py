"""Fits the camera model to the cards and chips in view, which are rectangles and circles of nearly known size.

It is a robust least-squares fit (Gauss-Newton, with Cauchy weights), so a misread thing is outvoted.
"""

import math
from collections.abc import Sequence

import numpy as np

from upcard.models.weights.formats import Array
from upcard.vision.camera_model import CARD_LENGTH, CARD_WIDTH, CHIP_DIAMETER, CameraModel
from upcard.vision.geometry import foot_of
from upcard.vision.sight import ChipStack, Point, SeenCard

# The unknowns: the logs of the focal length (in picture widths), of the scale at the centre and of the chips' size
# (over the usual one); and the lean, across and down.
USUAL = np.array([math.log(0.85), 0, 0, 0, 20])  # cameras mostly stand upright
SPREADS = np.array([0.3, 100, 0.08, 30, 30])
STEPS = np.diag([0.01, 0.01, 0.01, 0.2, 0.2])  # for derivatives
LONGEST_MOVE = np.array([0.3, 0.5, 0.1, 15, 15])
CARD_SIZE_ERROR, CARD_SHAPE_ERROR = 0.06, 0.09  # log ratios, for a card with opposite corners in view
ONE_CORNER = 2.0  # times those
CHIP_SIZE_ERROR = 0.04
LEAN_ERRORS = (15, 35), (12, 5)  # degrees, by tilt: from overhead a chip's outline hardly changes
EDGE_ON = 76  # degrees: beside anything else, such chips are taken to lie in a tray
TOGETHER = 10  # radii
OUTLYING = 2.5  # errors, at which a measurement has half its say
ROUNDS, SETTLED = 12, 0.03


class _Measurements:
    def __init__(self, cards: Sequence[SeenCard], chips: Sequence[ChipStack]) -> None:
        self.card_places = np.reshape([card.at for card in cards], (-1, 2))
        self.chip_places = np.reshape([foot_of(chip) for chip in chips], (-1, 2))
        # Chips that lie together are one witness, or a trayful on their sides would outvote the table.
        together = [sum(math.dist(chip.at, other.at) < TOGETHER * chip.radius for other in chips) for chip in chips]
        self.say = np.array(
            [card.confidence * len(card.corners) / 2 for card in cards] + [1 / each for each in together]
        )
        self.card_shapes = _shapes(np.reshape([_stretch_of(card) for card in cards], (-1, 2, 2)))
        looseness = np.array([1 if len(card.corners) > 1 else ONE_CORNER for card in cards])
        self.card_errors = np.outer(looseness, [CARD_SIZE_ERROR, CARD_SHAPE_ERROR, CARD_SHAPE_ERROR])
        self.diameters, self.leans = (
            np.log([2 * chip.radius for chip in chips]),
            np.array([chip.lean for chip in chips]),
        )
        self.lean_errors = np.interp(np.abs(self.leans), *LEAN_ERRORS)

    def misfits(self, camera: CameraModel) -> Array:
        """Three for each thing, in its own errors: its size, and the two parts of its slant."""
        cards = (self.card_shapes - _shapes(camera.stretch(self.card_places))) / self.card_errors
        sizes = (self.diameters - np.log(camera.chip * camera.scale(self.chip_places))) / CHIP_SIZE_ERROR
        leans = (self.leans - camera.leans(self.chip_places)) / self.lean_errors
        return np.vstack([cards, np.column_stack([sizes, leans.real, leans.imag])])

    def starts(self) -> list[Array]:
        """Cards cannot tell a tilt from its opposite, and chips in a tray lie on their sides, so several are tried."""
        scales = np.append(self.card_shapes[:, 0], self.diameters - math.log(CHIP_DIAMETER))
        scale = np.quantile(scales, 0.5, weights=self.say, method="inverted_cdf")
        leans = [35j, *([complex(np.median(self.leans.real), np.median(self.leans.imag))] if self.leans.size else [])]
        return [np.array([USUAL[0], scale, 0, lean.real, lean.imag]) for lean in leans]

    def fit(self, unknowns: Array, size: Point) -> tuple[float, CameraModel]:
        """The best camera near these unknowns, and its cost."""
        for _ in range(ROUNDS):
            misfits, *nudged = (self.misfits(_camera(unknowns + step, size)) for step in (0, *STEPS))
            trust = 1 / (1 + np.square(misfits).sum(1) / OUTLYING**2)
            weights = np.repeat(trust * self.say, misfits.shape[1])
            slopes = np.array([(each - misfits).ravel() for each in nudged]) / STEPS.diagonal()[:, None]
            curvature = slopes * weights @ slopes.T + np.diag(SPREADS**-2)
            move = np.linalg.solve(curvature, slopes * weights @ misfits.ravel() + (unknowns - USUAL) / SPREADS**2)
            longest = np.abs(move / LONGEST_MOVE).max()
            unknowns = unknowns - move / max(1, longest)
            if longest < SETTLED:
                break
        cost = np.square((unknowns - USUAL) / SPREADS).sum() - OUTLYING**2 * self.say @ np.log(trust)
        return float(cost), _camera(unknowns, size)


def fit_camera(cards: Sequence[SeenCard], chips: Sequence[ChipStack], size: Point) -> CameraModel | None:
    """`size` is the picture's width and height. With nothing in view there is no fit."""
    standing = [chip for chip in chips if chip.tilt < EDGE_ON]
    chips = standing if standing or cards else chips
    if not cards and not chips:
        return None
    measurements = _Measurements(cards, chips)
    return min((measurements.fit(start, size) for start in measurements.starts()), key=lambda fit: fit[0])[1]


def card_size_ratio(card: SeenCard, camera: CameraModel) -> float:
    """Its size over that of a card that lies there."""
    return math.sqrt(abs(np.linalg.det(_stretch_of(card)) / np.linalg.det(camera.stretch(card.at))))


def chip_size_ratio(chip: ChipStack, camera: CameraModel) -> float:
    return 2 * chip.radius / float(camera.chip * camera.scale(foot_of(chip)))


def _camera(unknowns: Array, size: Point) -> CameraModel:
    focal, scale, chip = np.exp(unknowns[:3]).tolist()
    lean = complex(*unknowns[3:])
    lean *= min(1, 85 / (abs(lean) or 1))
    height = focal * max(size) * math.cos(math.radians(abs(lean))) / scale
    return CameraModel((size[0] / 2, size[1] / 2), focal * max(size), lean, height, chip * CHIP_DIAMETER)


def _stretch_of(card: SeenCard) -> Array:
    return np.asarray(np.transpose(card.halves) / (CARD_LENGTH / 2, CARD_WIDTH / 2))


def _shapes(stretches: Array) -> Array:
    """What each does to a circle, however it is turned: its log size, and two measures of how it is flattened."""
    (xx, xy), (_, yy) = (stretches @ stretches.transpose(0, 2, 1)).transpose(1, 2, 0)
    return np.column_stack([np.log(np.maximum(xx * yy - xy**2, 1e-12)) / 4, (xx - yy) / (xx + yy), 2 * xy / (xx + yy)])
