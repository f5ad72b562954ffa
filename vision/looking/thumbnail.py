"""The small copies of a frame that motion, arms and camera bumps are judged on."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from upcard.vision.sight import Picture, Point

Grid = NDArray[Any]  # one value for each cell of a thumbnail

CELLS = 320  # along the longer side: a chip is about ten cells wide, and the smallest readable card is too
# Levels are logarithms, so that a change of light adds the same amount everywhere. The offset quietens dark noise.
_LEVELS = np.round(64 * np.log1p(np.arange(256) / 24)).astype(np.uint8)


@dataclass(frozen=True, slots=True)
class Thumbnail:
    levels: Grid  # rows, columns, BGR
    colours: Grid  # the same cells, in the picture's own colours
    detail: Grid  # likewise, at twice the size
    cell: float  # pixels of the picture

    @classmethod
    def of(cls, picture: Picture, shift: Point = (0, 0)) -> "Thumbnail":
        """`shift` is undone: it is how far the table lies from its usual place in the picture."""
        cell = max(picture.shape[:2]) / CELLS
        columns, rows = max(round(picture.shape[1] / cell), 1), max(round(picture.shape[0] / cell), 1)
        detail = _sampled(picture, (columns * 2, rows * 2), shift)
        colours = cv2.resize(detail, (columns, rows), interpolation=cv2.INTER_AREA)
        return cls(as_levels(colours), colours, detail, cell)


def _sampled(picture: Picture, size: tuple[int, int], shift: Point) -> Grid:
    """Sampling and then averaging is five times cheaper than averaging every pixel."""
    steps = np.divide(picture.shape[1::-1], size)
    if any(shift):
        matrix = np.column_stack([np.diag(steps), (steps - 1) / 2 + shift])
        return cv2.warpAffine(
            picture, matrix, size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        )
    on_pixels = (steps == 3).all()  # as at 1080p: each sample is one pixel's middle
    return cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST_EXACT if on_pixels else cv2.INTER_LINEAR)


def as_levels(colours: Grid) -> Grid:
    return cv2.LUT(colours, _LEVELS)


def difference(now: Grid, before: Grid) -> Grid:
    """How far each cell's colour has moved, once any change of exposure is taken out."""
    return strongest(cv2.absdiff(now, exposed_like(now, before)))


def exposed_like(now: Grid, before: Grid) -> Grid:
    """The levels `before`, as the camera's present exposure would have shown them."""
    sample = (now[::8, ::8].astype(np.int16) - before[::8, ::8]).reshape(-1, 3)
    exposure = np.sort(sample, axis=0)[len(sample) // 2]
    return cv2.add(before, np.array([*exposure, 0], np.float64)) if np.abs(exposure).max() > 1 else before


def strongest(colours: Grid) -> Grid:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def edges(levels: Grid) -> Grid:
    return strongest(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, square(3)))


def square(side: float) -> Grid:
    """A kernel of about this many cells a side; odd, so that it does not shift what it is applied to."""
    return cv2.getStructuringElement(cv2.MORPH_RECT, (int(side) | 1,) * 2)


def grown(mask: Grid, cells: float) -> Grid:
    return cv2.dilate(mask.view(np.uint8), square(2 * cells + 1)).view(bool)


def opened(mask: Grid, side: float) -> Grid:
    """Without the parts that are thinner than `side`."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square(side)).view(bool)


def shrunk(mask: Grid, cells: float) -> Grid:
    return cv2.erode(mask.view(np.uint8), square(2 * cells + 1)).view(bool)


def blobs(mask: Grid) -> tuple[Grid, Grid]:
    """Each cell's blob number, and each blob's left, top, width, height and area. Number 0 is the background."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return numbers, stats


def blob_numbers(mask: Grid) -> Grid:
    """Three times as quick as `blobs`."""
    return cv2.connectedComponents(mask.view(np.uint8))[1]


def overwrite(target: Grid, source: Grid, where: Grid) -> None:
    """Far quicker than NumPy's masks, on grids of colours. `target` must be contiguous."""
    cv2.copyTo(source.astype(target.dtype, copy=False), where.view(np.uint8), target)


def rim(shape: tuple[int, ...]) -> tuple[Grid, Grid]:
    """The rows and columns of the cells around the picture's edge."""
    inside = np.ones(shape[:2], bool)
    inside[1:-1, 1:-1] = False
    rows, columns = np.nonzero(inside)
    return rows, columns
