"""The parts of a thumbnail that go to the recogniser. Boxes and lengths are in its cells."""

from collections.abc import Iterable

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid
from upcard.vision.sight import Box, Point


def padded(box: Box, margin: float, shape: tuple[int, ...]) -> Box:
    left, top, right, bottom = box
    by = round(margin)
    return max(left - by, 0), max(top - by, 0), min(right + by, shape[1]), min(bottom + by, shape[0])


def merged(boxes: Iterable[Box], gap: float) -> list[Box]:
    """Boxes that overlap, or nearly, become one, so that nothing is read or reported twice."""
    apart: list[Box] = []
    waiting = [box for box in boxes if box[0] < box[2] and box[1] < box[3]]
    while waiting:
        a = waiting.pop()
        for b in apart:
            if a[0] < b[2] + gap and b[0] < a[2] + gap and a[1] < b[3] + gap and b[1] < a[3] + gap:
                apart.remove(b)
                waiting.append((min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])))
                break
        else:
            apart.append(a)
    return apart


def around(places: Iterable[Point], reach: float, shape: tuple[int, ...]) -> Grid:
    mask = np.zeros(shape[:2], np.uint8)
    for x, y in places:
        cv2.circle(mask, (round(x), round(y)), round(reach), [1], cv2.FILLED)
    return mask.view(bool)


def as_mask(boxes: Iterable[Box], shape: tuple[int, ...]) -> Grid:
    mask = np.zeros(shape[:2], bool)
    for left, top, right, bottom in boxes:
        mask[top:bottom, left:right] = True
    return mask
