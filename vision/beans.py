"""Beans and buttons, found by their colour against the table's, and counted by their area. No network is used.

Colours are a thumbnail's levels, to which a change of light adds the same amount everywhere.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid, as_levels
from upcard.vision.sight import Picture, Point

LIGHTNESS = 0.5  # counts for less than hue
SHADE, SHEEN = 15, 8  # levels by which a shadow darkens the table, and by which a bean's own sides differ
LEAST_CONTRAST, SAME_COLOUR = 4.0, 12.0  # distances between colours
BEYOND, SHARP_EDGE, ALL_ROUND = (2, 4), 7.0, 0.85  # pixels from a bean, a distance between colours, and a share
CRUMB, LARGEST_SINGLE = 0.45, 1.7  # in beans' areas
CONVEX = 0.9  # the share of its hull that one bean fills
SIZE_SPREAD, SCALE_SPREAD = 0.13, 0.05  # of the log of an area: bean by bean, and all together
ON_EACH_OTHER = 0.04  # the chance, for each bean in a clump, that another lies on it
HEAP = 4.5  # beans' areas: in a larger clump, any number may be hidden
LARGEST_HEAP = 40
SLAB, SLAB_CONVEX = 8, 0.96  # a clump so large, with so smooth an outline, is a card, a mug or a phone


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    name: str
    colour: Grid
    paper: Grid  # a card's, in the light that it was taught in
    area: float  # square millimetres
    scale: float  # picture lengths to a millimetre when it was taught, which must do until a card has been seen


@dataclass(frozen=True, slots=True, eq=False)
class Blob:
    outline: Grid
    at: Point
    area: float  # pixels
    solidity: float
    colour: Grid


@dataclass(frozen=True, slots=True)
class Clump:
    """One bean, or several that touch."""

    name: str
    blob: Blob
    chances: Mapping[int, float]  # of each number
    heap: bool


def levels_of(picture: Picture) -> Grid:
    return np.asarray(cv2.GaussianBlur(as_levels(picture).astype(np.float32), (3, 3), 0.7))


def distance(levels: Grid, colour: Grid, darker: float = SHEEN, brighter: float = SHEEN) -> Grid:
    """Being so much darker or brighter than the colour costs nothing."""
    off = levels - colour
    brightness = off @ np.full(3, 1 / 3, np.float32)
    hue = np.maximum(np.square(off) @ np.ones(3, np.float32) - 3 * brightness**2, 0)
    return np.asarray(np.sqrt(hue + np.square(LIGHTNESS * (brightness - np.clip(brightness, -darker, brighter)))))


def contrast_with(levels: Grid, tables: Sequence[Grid]) -> Grid:
    """`tables` are the colours that the bare table may have at each pixel."""
    return np.asarray(np.min([distance(levels, table, SHADE, 0) for table in tables], 0))


def blobs_in(mask: Grid, levels: Grid) -> list[Blob]:
    """With their holes filled, since a button has some and a glossy bean has a highlight."""
    solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    found = []
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        inside, box = np.zeros((height, width), np.uint8), np.s_[top : top + height, left : left + width]
        cv2.drawContours(inside, [outline], -1, [1], cv2.FILLED, offset=(-left, -top))
        rows, columns = np.nonzero(inside)
        solidity = cv2.contourArea(outline) / max(cv2.contourArea(cv2.convexHull(outline)), 1)
        colour = np.median(levels[box][(inside > 0) & (solid[box] > 0)], 0)
        at = left + float(columns.mean()), top + float(rows.mean())
        found.append(Blob(outline, at, len(rows), solidity, colour))
    return found


def coloured_blobs(levels: Grid, contrast: Grid, colours: Sequence[Grid]) -> list[list[Blob]]:
    """For each colour, the blobs that are more like it than like the table or any of the others."""
    distances = np.array([distance(levels, colour) for colour in colours])
    nearest = np.where(contrast > np.maximum(distances.min(0), LEAST_CONTRAST), distances.argmin(0), -1)
    found = []
    for number, colour in enumerate(colours):
        alike = [blob for blob in blobs_in(nearest == number, levels) if distance(blob.colour, colour) < SAME_COLOUR]
        plain = [blob for blob in alike if _stands_out(blob, levels, contrast, nearest < 0)]
        found.append(alike if 2 * len(plain) >= len(alike) else plain)  # among beans, a faint one is a bean too
    return found


def _stands_out(blob: Blob, levels: Grid, contrast: Grid, no_bean: Grid) -> bool:
    """A bean has a sharp edge all round, with the table beyond it. A knuckle fades into the rest of its hand."""
    left, top, width, height = cv2.boundingRect(blob.outline)
    left, top, reach = max(left - BEYOND[1], 0), max(top - BEYOND[1], 0), 2 * BEYOND[1]
    box = np.s_[top : top + height + reach, left : left + width + reach]
    outside = cv2.fillPoly(np.ones(no_bean[box].shape, np.uint8), [blob.outline], [0], offset=(-left, -top))
    away = cv2.distanceTransform(outside, cv2.DIST_L2, 3)
    ring = (away > BEYOND[0]) & (away <= BEYOND[1]) & no_bean[box]
    unlike = distance(levels[box][ring], blob.colour) > np.maximum(SHARP_EDGE, contrast[box][ring])
    return bool(unlike.sum() > ALL_ROUND * len(unlike))


def clumps_of(name: str, blobs: Sequence[Blob], usual_area: float) -> list[Clump]:
    """Those that lie alone show the size of the rest better than the camera model can."""
    blobs = [blob for blob in blobs if blob.area > CRUMB * usual_area]
    alone = [blob for blob in blobs if blob.solidity >= CONVEX and blob.area < LARGEST_SINGLE * usual_area]
    one = median([usual_area, *(blob.area for blob in alone)])
    return [
        Clump(name, blob, {1: 1.0} if blob in alone else _chances(blob.area / one), blob.area > HEAP * one)
        for blob in blobs
        if blob.area < SLAB * one or blob.solidity < SLAB_CONVEX
    ]


def _chances(size: float) -> dict[int, float]:
    """Of each number of beans in a clump that covers the area of `size` of them."""
    size = min(size, LARGEST_HEAP)
    if size > HEAP:
        numbers = range(round(0.7 * size), round(2 * size))
        return dict.fromkeys(numbers, 1 / len(numbers))
    weights = {}
    for number in range(1, math.ceil(size) + 3):
        spread = math.hypot(SIZE_SPREAD / math.sqrt(number), SCALE_SPREAD)
        side_by_side = math.exp(-((math.log(size / number) / spread) ** 2) / 2)
        weights[number] = side_by_side + ON_EACH_OTHER * (size - 1) * (size < number < 1.7 * size) + 1e-9
    return {number: weight / sum(weights.values()) for number, weight in weights.items()}
