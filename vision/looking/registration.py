"""Finding how the camera moved, and keeping positions on the table steady when it does."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from upcard.vision.camera_model import CameraModel
from upcard.vision.looking.thumbnail import Grid
from upcard.vision.sight import Box, Corner, Point, Sight

FEATURES = 1200
LEAST_AGREEING = 12
LEAST_SPREAD = 0.25  # of the picture: features any closer together could be one hand of cards being slid
TOLERANCE = 2.0  # pixels of the compared pictures
LEAST_SHIFT = 0.8  # likewise: anything less is no move
TILES = 12  # along the picture
MOST_STAYING = 0.5  # tiles in which something stayed put, for each in which something moved with the camera


def camera_move(before: Grid, after: Grid) -> Grid | None:
    """The 2x3 matrix that takes one picture onto the other, or None if the camera did not move or nothing matches."""
    finder = cv2.ORB.create(FEATURES, fastThreshold=8, edgeThreshold=16)
    (old, old_codes), (new, new_codes) = (
        finder.detectAndCompute(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), None) for picture in (before, after)
    )
    if min(len(old), len(new)) < LEAST_AGREEING:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_codes, new_codes)
    if len(matches) < LEAST_AGREEING:
        return None
    starts = np.array([old[match.queryIdx].pt for match in matches])
    ends = np.array([new[match.trainIdx].pt for match in matches])
    matrix, inliers = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=TOLERANCE)
    agrees = inliers.ravel() > 0
    agreeing = starts[agrees]
    if len(agreeing) < LEAST_AGREEING or np.ptp(agreeing, axis=0).max() < LEAST_SPREAD * max(before.shape):
        return None
    shifts = np.abs(starts @ matrix[:, :2].T + matrix[:, 2] - starts).max(axis=1)
    stayed = ~agrees & (np.abs(ends - starts).max(axis=1) < LEAST_SHIFT) & (shifts > TOLERANCE)
    tile = max(before.shape) / TILES
    if _places(starts[stayed], tile) >= MOST_STAYING * _places(agreeing, tile):
        return None
    return matrix if shifts[agrees].max() > LEAST_SHIFT else None


def _places(features: Grid, tile: float) -> int:
    """Cards hold most of a plain cloth's features, so two hands that are swept at once would outvote the table."""
    return len(np.unique(features // tile, axis=0))


@dataclass(frozen=True, slots=True)
class Mapping:
    """A turn, a scale and a shift, which in complex numbers are one product and one sum."""

    factor: complex = 1
    shift: complex = 0

    @classmethod
    def of(cls, matrix: Grid) -> "Mapping":
        return cls(complex(matrix[0, 0], matrix[1, 0]), complex(matrix[0, 2], matrix[1, 2]))

    def __call__(self, point: Point) -> Point:
        moved = complex(*point) * self.factor + self.shift
        return moved.real, moved.imag

    @property
    def scale(self) -> float:
        return abs(self.factor)

    @property
    def turn(self) -> complex:
        return self.factor / self.scale

    @property
    def matrix(self) -> Grid:
        factor, shift = self.factor, self.shift
        return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]], float)

    def inverse(self) -> "Mapping":
        return Mapping(1 / self.factor, -self.shift / self.factor)

    def then(self, other: "Mapping") -> "Mapping":
        return Mapping(self.factor * other.factor, self.shift * other.factor + other.shift)

    def sight(self, sight: Sight) -> Sight:
        if self == Mapping():
            return sight
        cards = tuple(
            replace(card, at=self(card.at), corners=tuple(map(self._corner, card.corners))) for card in sight.cards
        )
        backs = tuple(replace(back, at=self(back.at), box=self._box(back.box)) for back in sight.backs)
        chips = tuple(
            replace(stack, at=self(stack.at), radius=stack.radius * self.scale, lean=stack.lean * self.turn)
            for stack in sight.chips
        )
        return Sight(cards, backs, chips)

    def camera(self, camera: CameraModel) -> CameraModel:
        return replace(
            camera, centre=self(camera.centre), focal=camera.focal * self.scale, lean=camera.lean * self.turn
        )

    def _corner(self, corner: Corner) -> Corner:
        end, side = map(Mapping(self.factor), corner.halves)
        return replace(
            corner, top=self(corner.top), bottom=self(corner.bottom), centre=self(corner.centre), halves=(end, side)
        )

    def _box(self, box: Box) -> Box:
        (x1, y1), (x2, y2) = self(box[:2]), self(box[2:])
        return math.floor(min(x1, x2)), math.floor(min(y1, y2)), math.ceil(max(x1, x2)), math.ceil(max(y1, y2))
