"""Whether two pictures show one table from one place, whatever lies on it and however it is lit."""

from dataclasses import dataclass
from typing import Literal, cast

import cv2
import numpy as np

from upcard.models.weights.formats import Array
from upcard.vision.sight import Picture, Point

LONG_SIDE = 640  # pixels that views are compared at
FEATURES, LEAST_AGREEING, TOLERANCE = 1500, 12, 2.0
DISTINCT = 0.85  # Lowe's ratio: on a checked cloth, most corners match many others
FINE, COARSE = 1.2, 5.0  # blurs, whose difference leaves out both grain and lighting
TILE = 40
TELLING = 0.012  # the spread of a tile's log brightness below which it is blank
ALIKE = 0.6  # the correlation from which a tile is unchanged
FEWEST_TILES, LEAST_SHARE = 6, 0.3  # that must be unchanged; the share is of those that are blank in neither view
CLEARLY_BETTER = 1.15  # times as many tiles, for a move to be believed over none
LEAST_SHIFT = 1.5  # pixels


@dataclass(frozen=True, slots=True)
class Change:
    """`unsure` is for a table with too little on it to tell."""

    kind: Literal["same", "shifted", "different", "unsure"]
    matrix: Array | None = None  # of a shift, between fractions of the two pictures

    def __call__(self, at: Point) -> Point:
        if self.matrix is None:
            return at
        x, y, depth = (self.matrix @ (*at, 1)).tolist()
        return x / depth, y / depth


def view_of(picture: Picture) -> Picture:
    """A small grey copy."""
    scale = LONG_SIDE / max(picture.shape[:2])
    width, height = (max(round(side * scale), 1) for side in picture.shape[1::-1])
    twice = cv2.cvtColor(cv2.resize(picture, (2 * width, 2 * height)), cv2.COLOR_BGR2GRAY)
    return cast(Picture, cv2.resize(twice, (width, height), interpolation=cv2.INTER_AREA))


def compare(before: Picture, after: Picture) -> Change:
    """A table is flat, so a homography takes one view of it to any other. Features propose one, and tiles judge it."""
    if min(*before.shape, *after.shape) < TILE:
        return Change("unsure")
    old, new, size = _texture(before), _texture(after), after.shape[::-1]
    unmoved, telling = _agreement(old, new) if old.shape == new.shape else (0, FEWEST_TILES)
    beyond_doubt = _is_enough(unmoved, telling) and unmoved * CLEARLY_BETTER >= telling
    if not beyond_doubt and (matrix := _homography(before, after)) is not None:
        moved, overlap = _agreement(cv2.warpPerspective(old, matrix, size), new)
        if _is_enough(moved, overlap) and moved > CLEARLY_BETTER * unmoved:
            fractions = np.diag([1 / size[0], 1 / size[1], 1]) @ matrix @ np.diag([*before.shape[::-1], 1])
            return Change("shifted", fractions)
    if _is_enough(unmoved, telling):
        return Change("same")
    return Change("different" if unmoved < LEAST_SHARE * telling and telling >= FEWEST_TILES else "unsure")


def _is_enough(unchanged: int, telling: int) -> bool:
    return unchanged >= max(FEWEST_TILES, LEAST_SHARE * telling)


def _texture(view: Picture) -> Array:
    levels = np.log(view.astype(np.float32) + 24)
    return np.asarray(cv2.GaussianBlur(levels, (0, 0), FINE) - cv2.GaussianBlur(levels, (0, 0), COARSE))


def _agreement(old: Array, new: Array) -> tuple[int, int]:
    """How many tiles are unchanged, and how many could have told."""
    tiles = new.shape[1] // TILE, new.shape[0] // TILE
    olds, news, both = (
        cv2.resize(each, tiles, interpolation=cv2.INTER_AREA) for each in (old * old, new * new, old * new)
    )
    telling = np.minimum(olds, news) > TELLING**2
    return int((telling & (both > ALIKE * np.sqrt(olds * news))).sum()), int(telling.sum())


def _homography(before: Picture, after: Picture) -> Array | None:
    """None if nothing matches, or nothing moved."""
    finder, leveller = cv2.ORB.create(FEATURES, fastThreshold=8, edgeThreshold=16), cv2.createCLAHE(3)
    (old, old_codes), (new, new_codes) = (finder.detectAndCompute(leveller.apply(v), None) for v in (before, after))
    if min(len(old), len(new)) < LEAST_AGREEING:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(old_codes, new_codes, 2)
    matches = [best for best, second in pairs if best.distance < DISTINCT * second.distance]
    if len(matches) < LEAST_AGREEING:
        return None
    starts = np.array([old[match.queryIdx].pt for match in matches])
    ends = np.array([new[match.trainIdx].pt for match in matches])
    matrix, inliers = cv2.findHomography(starts, ends, cv2.USAC_MAGSAC, TOLERANCE)
    if matrix is None or inliers.sum() < LEAST_AGREEING:
        return None
    shifts = np.linalg.norm(ends - starts, axis=1)[inliers.ravel() > 0]
    return np.asarray(matrix) if np.percentile(shifts, 75) > LEAST_SHIFT else None
