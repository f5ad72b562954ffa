"""Learning a kind of bean or button from a few that lie around a card, which gives their size and the light."""

import math
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from upcard.engine.errors import UpcardError
from upcard.vision.beans import (
    CONVEX,
    SAME_COLOUR,
    Blob,
    Kind,
    blobs_in,
    coloured_blobs,
    contrast_with,
    distance,
    levels_of,
)
from upcard.vision.camera_model import CARD_LENGTH, CARD_WIDTH
from upcard.vision.geometry import Footprint, cross
from upcard.vision.lessons import BeanLesson, from_png, to_png
from upcard.vision.looking.surface import stock_colour
from upcard.vision.looking.thumbnail import Grid
from upcard.vision.sight import Picture, Point, SeenCard

AROUND = 1.4  # card lengths from the card's middle, within which they are sought
FRINGE = 1.15  # of the card's size
FEWEST, MOST = 3, 12
SMALLEST, LARGEST = 25.0, 900.0  # square millimetres: a pea, and a coat's button
FEWEST_PIXELS = 30
ALIKE = 1.5  # the most that one's area is over another's
CONTRASTS = (8, 12, 18, 27)  # each is tried as the least that a bean differs from the table
TABLE_COLOURS, TABLE_SHARE = 5, 0.07  # a colour that covers this share of the place is the table's own
NO_CARD = "Lay one card face up, with five of them spread out around it. The card shows how big they are."
NONE_FOUND = "They do not stand out. Lay five close to the card and apart, on a plain cloth of another colour."


def lesson_from(picture: Picture, cards: Sequence[SeenCard], name: str) -> tuple[BeanLesson, list[Point]]:
    """With the places of the beans that it was learnt from."""
    if len(cards) != 1:
        raise UpcardError(NO_CARD)
    card = Footprint.of_card(cards[0])
    left, top = (max(round(middle - AROUND * card.length), 0) for middle in card.at)
    right, bottom = (round(middle + AROUND * card.length) for middle in card.at)
    corners = tuple((x - left, y - top) for x, y in card.outline()[::2])
    lesson = BeanLesson(name, to_png(picture[top:bottom, left:right]), corners, max(picture.shape[:2]))
    kind, shown = _learnt(lesson)
    if kind is None:
        raise UpcardError(NONE_FOUND)
    return lesson, [(left + x, top + y) for x, y in shown]


def with_lesson(lessons: Sequence[BeanLesson], new: BeanLesson) -> tuple[BeanLesson, ...]:
    """It replaces any of the same name or colour, since kinds are told apart by colour alone."""
    [kind] = kinds_of([new])
    alike = {
        other.name
        for other in kinds_of(lessons)
        if distance(kind.colour - kind.paper, other.colour - other.paper) < SAME_COLOUR
    }
    return *(lesson for lesson in lessons if lesson.name not in {new.name, *alike}), new


def kinds_of(lessons: Sequence[BeanLesson]) -> list[Kind]:
    return [kind for kind, _ in map(_learnt, lessons) if kind]


def _learnt(lesson: BeanLesson) -> tuple[Kind | None, list[Point]]:
    levels, corners = levels_of(from_png(lesson.png)), np.array(lesson.card)
    per_mm2 = abs(cross(corners[1] - corners[0], corners[3] - corners[0])) / (CARD_LENGTH * CARD_WIDTH)
    face, off_card = _within(corners, 0.9, levels), ~_within(corners, FRINGE, levels)
    if not (face.any() and off_card.any()):
        return None, []
    contrast = contrast_with(levels, _table_colours(levels[off_card])) * off_card
    tried = ((least, _alike(blobs_in(contrast > least, levels), per_mm2)) for least in CONTRASTS)
    _, shown = max(tried, key=lambda each: each[0] * len(each[1]) ** 2)
    if not shown:
        return None, []
    colour = np.median([blob.colour for blob in shown], 0)
    # They are measured as they will be in play. On a cloth that has their colour, they are lost there too.
    if not (shown := _alike(coloured_blobs(levels, contrast, [colour])[0], per_mm2)):
        return None, []
    area, scale = median(blob.area for blob in shown) / per_mm2, math.sqrt(per_mm2) / lesson.picture_length
    return Kind(lesson.name, colour, stock_colour(levels[face]), area, scale), [blob.at for blob in shown]


def _within(corners: Grid, size: float, levels: Grid) -> Grid:
    outline = corners.mean(0) + size * (corners - corners.mean(0))
    return cv2.fillConvexPoly(np.zeros(levels.shape[:2], np.uint8), outline.round().astype(np.int32), [1]) > 0


def _table_colours(pixels: Grid) -> list[Grid]:
    """By k-means, begun from bands of brightness so that it always ends alike."""
    samples = np.ascontiguousarray(pixels[:: len(pixels) // 3000 + 1])
    bands = (samples.sum(1).argsort().argsort() * TABLE_COLOURS // len(samples)).astype(np.int32)[:, None]
    until = cv2.TERM_CRITERIA_MAX_ITER, 10, 0.0
    _, labels, colours = cv2.kmeans(samples, TABLE_COLOURS, bands, until, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    return list(colours[np.bincount(labels.ravel(), minlength=TABLE_COLOURS) >= TABLE_SHARE * len(samples)])


def _alike(blobs: Sequence[Blob], per_mm2: float) -> list[Blob]:
    """The largest set of bean-like blobs that have one size and colour, if it is a few."""
    least = max(SMALLEST * per_mm2, FEWEST_PIXELS)
    beans = [blob for blob in blobs if least <= blob.area <= LARGEST * per_mm2 and blob.solidity >= CONVEX]

    def like(one: Blob) -> list[Blob]:
        sized = (other for other in beans if 1 / ALIKE < other.area / one.area < ALIKE)
        return [other for other in sized if distance(other.colour, one.colour) < SAME_COLOUR]

    most = max(map(like, beans), key=len, default=[])
    return most if FEWEST <= len(most) <= MOST else []
