"""Runs the YOLO model that says where indices, backs and chips may be. Later stages confirm and name them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from upcard.models.weights.formats import BACK, CHIP, FINDER_CLASSES, INDEX, Array
from upcard.vision.recognition.network import Network
from upcard.vision.sight import Box, Picture, Point

# The lowest score worth a second look. Indices and chips get one from another network; backs do not.
LEAST_SCORE = {INDEX: 0.12, BACK: 0.3, CHIP: 0.15}
AT_ONE_SCALE = LEAST_SCORE | {CHIP: 0.03}  # no other scale will find what this one all but missed
SAME_PLACE = {INDEX: 0.2, CHIP: 0.24}  # two finds nearer than this, in their own sizes, are one
SAME_BACK = 0.5  # share of the smaller box that lies in the other
STRIDE = 32  # the network's input is a multiple of this
# A large picture goes through in overlapping windows, to keep memory low.
WINDOW, WINDOW_OVERLAP = 1216, 192
HALVE_FROM = 1.9  # times too large
MOST_ZOOM = 2.5
SHORTEST_LEVEL = 56  # pixels
MOST_FINDS = 4000  # cells of one class in one window, best first

Thing = TypeVar("Thing")
Zoom = float | Array  # one for both axes, or one across and one down


@dataclass(frozen=True, slots=True)
class Find:
    kind: int
    score: float
    box: Array  # two corners
    points: Array  # three keypoints; formats.py says what they are

    @property
    def size(self) -> float:
        """An index's height, or a chip's diameter."""
        if self.kind == INDEX:
            return math.dist(self.points[0], self.points[1])
        (left, top), (right, bottom) = self.box.tolist()
        return float(right - left + bottom - top) / 2

    @property
    def at(self) -> Array:
        return np.asarray(self.points[:2].mean(0) if self.kind == INDEX else self.points[0])


def suspected_chip(at: Point, radius: float) -> Find:
    """A proposal from elsewhere, which counts as a faint one of the finder's."""
    middle = np.array(at)
    return Find(CHIP, 2 * LEAST_SCORE[CHIP], np.array([middle - radius, middle + radius]), np.array([middle] * 3))


def best_of_each(things: Iterable[Thing], same: Callable[[Thing, Thing], bool]) -> list[Thing]:
    """Keep the first of every set of things that are the same. They must come best first."""
    kept: list[Thing] = []
    for thing in things:
        if not any(same(thing, other) for other in kept):
            kept.append(thing)
    return kept


def distinct(finds: list[Find], kind: int) -> list[Find]:
    """The best find of one kind at each place."""
    finds = sorted((find for find in finds if find.kind == kind), key=lambda find: -find.score)
    if not finds:
        return []
    points, boxes = np.array([find.points for find in finds]), np.array([find.box for find in finds])
    kept, open_ = [], np.ones(len(finds), bool)
    while open_.any():
        best = int(open_.argmax())
        kept.append(finds[best])
        open_ &= ~_same_as(finds[best], points, boxes)
        open_[best] = False
    return kept


def _same_as(find: Find, points: Array, boxes: Array) -> Array:
    if find.kind == BACK:
        shared = (np.minimum(boxes[:, 1], find.box[1]) - np.maximum(boxes[:, 0], find.box[0])).clip(0).prod(1)
        areas, area = (boxes[:, 1] - boxes[:, 0]).prod(1), (find.box[1] - find.box[0]).prod()
        # Cascaded backs share most of a box, but their cards have different middles.
        near = np.linalg.norm(points[:, 0] - find.points[0], axis=1) < 0.22 * find.size
        return np.asarray(
            (shared > SAME_BACK * np.minimum(areas, area)) & (near | (shared > 0.85 * np.minimum(areas, area)))
        )
    ends = slice(2 if find.kind == INDEX else 1)
    apart = np.linalg.norm(points[:, ends] - find.points[ends], axis=2).mean(1)
    sizes = (boxes[:, 1] - boxes[:, 0]).mean(1) / (find.box[1] - find.box[0]).mean()
    return np.asarray((apart < SAME_PLACE[find.kind] * find.size) & (sizes > 0.7) & (sizes < 1.4))


def rescaled(picture: Array, scale: Zoom) -> Array:
    width, height = (max(1, round(side)) for side in np.multiply(picture.shape[1::-1], scale))
    # Averaging is slow but for halving, and only matters once neighbouring samples stop touching.
    while picture.shape[1] >= HALVE_FROM * width and len(picture) >= HALVE_FROM * height:
        picture = cv2.resize(picture, (picture.shape[1] // 2, len(picture) // 2), interpolation=cv2.INTER_LINEAR)
    return picture if picture.shape[:2] == (height, width) else cv2.resize(picture, (width, height))


def yolo_input(picture: Array, width: int, height: int) -> Array:
    """A picture as ultralytics models take it, padded on the right and below."""
    padding = 0, height - picture.shape[0], 0, width - picture.shape[1]
    padded = cv2.copyMakeBorder(picture, *padding, cv2.BORDER_CONSTANT, value=(114, 114, 114))
    return np.multiply(cv2.split(padded)[::-1], 1 / 255, dtype=np.float32)[None]


def _windows(length: int) -> list[tuple[int, int, float, float]]:
    """Each window's start and end along one axis, and the stretch whose finds it answers for."""
    count = max(1, math.ceil((length - WINDOW_OVERLAP) / (WINDOW - WINDOW_OVERLAP)))
    seams = np.linspace(WINDOW_OVERLAP / 2, length - WINDOW_OVERLAP / 2, count + 1)
    owned = [-math.inf, *seams[1:-1], math.inf]
    reach = WINDOW_OVERLAP / 2
    return [
        (max(0, round(seams[n] - reach)), round(seams[n + 1] + reach), owned[n] - 8, owned[n + 1] + 8)
        for n in range(count)
    ]


class Finder:
    def __init__(self, network: Network) -> None:
        self._network = network

    def find(self, picture: Picture, box: Box, scale: Zoom, least: Mapping[int, float] = LEAST_SCORE) -> list[Find]:
        """Look at one part of a picture at one scale. The finds are in pixels of the whole picture."""
        left, top, right, bottom = box
        return self._find_in(rescaled(picture[top:bottom, left:right], scale), box, least)

    def search(self, picture: Picture, scale: float) -> list[Find]:
        """It knows sizes over a range of three to one, so halving the picture again and again misses none."""
        whole, level = (0, 0, picture.shape[1], picture.shape[0]), rescaled(picture, scale)
        finds = self._find_in(level, whole, LEAST_SCORE)
        while min(level.shape[:2]) >= 2 * SHORTEST_LEVEL:
            finds += self._find_in(level := rescaled(level, 0.5), whole, LEAST_SCORE)
        return finds

    def _find_in(self, level: Array, box: Box, least: Mapping[int, float]) -> list[Find]:
        """`level` is what the box holds, at any scale."""
        left, top, right, bottom = box
        step = np.array([(right - left) / level.shape[1], (bottom - top) / level.shape[0]])
        finds = []
        for x, x_end, x_from, x_to in _windows(level.shape[1]):
            for y, y_end, y_from, y_to in _windows(level.shape[0]):
                for kind, scores, points in self._cells(level[y:y_end, x:x_end], least):
                    points = points + np.array([x, y])
                    middles = points[:, :2].mean(1)
                    owned = ((middles >= (x_from, y_from)) & (middles < (x_to, y_to))).all(1)
                    placed = points[owned] * step + (left - 0.5, top - 0.5)
                    finds += [
                        Find(kind, score, each[:2], each[2:])
                        for score, each in zip(scores[owned].tolist(), placed, strict=True)
                    ]
        return [find for kind in LEAST_SCORE for find in distinct(finds, kind) if find.size > 2]

    def _cells(self, window: Array, least: Mapping[int, float]) -> Iterator[tuple[int, Array, Array]]:
        """For each class, the score and five points (box, then keypoints) of each cell that may have found one."""
        height, width = (math.ceil(side / STRIDE) * STRIDE for side in window.shape[:2])
        output = self._network.run(yolo_input(window, width, height))[0][0]
        for kind, floor in least.items():
            scores = output[4 + kind]
            if (chosen := np.flatnonzero(scores > floor)).size:
                chosen = chosen[np.argsort(-scores[chosen])[:MOST_FINDS]]
                middle, half = output[:2, chosen].T, np.abs(output[2:4, chosen].T) / 2 + 0.01
                points = np.hstack([middle - half, middle + half, output[4 + len(FINDER_CLASSES) :, chosen].T])
                yield kind, scores[chosen], points.reshape(-1, 5, 2)
