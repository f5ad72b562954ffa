"""Places where a chip may lie that the finder passed over. It misses some designs that the later stages know well."""

import math

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid, blobs, square
from upcard.vision.sight import Point

# Of a chip's radius: the widest circle that fits in a tilted chip, and in a tall stack. A card holds a wider one.
INNER_RADII = (0.55, 1.35)
APART = 1.2  # radii
MOST_PLACES = 6  # each costs a look from a network


def chip_sized(strange: Grid, radius: float) -> list[Point]:
    """The middles of the round parts of a mask. Chips that touch are one blob, with a middle for each."""
    if np.count_nonzero(strange) < radius**2:
        return []
    solid = cv2.morphologyEx(strange.view(np.uint8), cv2.MORPH_CLOSE, square(3))  # a label may match the table
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 5)
    peaks = (depth >= cv2.dilate(depth, square(radius + 1))) & (depth > INNER_RADII[0] * radius)
    _, stats = blobs(peaks & (depth < INNER_RADII[1] * radius + 0.5))
    places: list[Point] = []
    for left, top, width, height, _ in sorted(stats[1:].tolist(), key=lambda peak: -depth[peak[1], peak[0]]):
        at = left + width / 2, top + height / 2
        if max(width, height) < 1.5 * radius and all(math.dist(at, other) > APART * radius for other in places):
            places.append(at)
    return places[:MOST_PLACES]
