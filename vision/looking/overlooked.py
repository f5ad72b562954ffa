"""Places where a chip may lie that the finder passed over. It misses some designs that the later stages know well."""

import math

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid, blobs, square
from upcard.vision.sight import Point

# Of a chip's radius: the widest circle that fits in a tilted chip, and in a tall stack. A card holds a wider one.
INNER_RADII = (0.55, 1.5)
APART = 1.2  # radii
MARGIN = 2  # cells
MOST_PLACES = 6  # each costs a look from a network


def chip_sized(strange: Grid, radius: float) -> list[Point]:
    """The middles of the round parts of a mask. Chips that touch are one blob, with a middle for each."""
    if np.count_nonzero(strange) < radius**2:
        return []
    left, top, width, height = cv2.boundingRect(strange.view(np.uint8))
    part = np.pad(strange[top : top + height, left : left + width], MARGIN)
    solid = cv2.morphologyEx(part.view(np.uint8), cv2.MORPH_CLOSE, square(3))
    # A label of the table's colour leaves only a ring. So does the gap between three chips, so both are tried.
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    filled = cv2.drawContours(solid.copy(), outlines, -1, [1], cv2.FILLED)
    middles = _middles(solid, radius) + (_middles(filled, radius) if (filled != solid).any() else [])
    places: list[Point] = []
    for _, at in sorted(middles, reverse=True):
        if all(math.dist(at, other) > APART * radius for other in places):
            places.append(at)
    return [(x + left - MARGIN, y + top - MARGIN) for x, y in places[:MOST_PLACES]]


def _middles(mask: Grid, radius: float) -> list[tuple[float, Point]]:
    """Each with its distance from the mask's edge."""
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 5)
    least, most = (share * radius for share in INNER_RADII)
    _, peaks = blobs((depth >= cv2.dilate(depth, square(radius + 1))) & (depth > least) & (depth < most))
    return [
        (float(depth[top : top + height, left : left + width].max()), (left + width / 2, top + height / 2))
        for left, top, width, height, _ in peaks[1:].tolist()
        if max(width, height) < 1.5 * radius  # a ridge is the edge of a card, or a finger
    ]
