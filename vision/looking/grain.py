"""Averages a dim camera's grain out of the thumbnails. Left in, it passes for movement all over the table."""

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid, Thumbnail, as_levels, strongest

CLEAN = 0.1  # the spread of a cell's colour, of 255, in a film whose still parts are only repeated
MEASURES = 6  # frames: grain is in every one, and a lamp or a bump in only a few
TILE = 8  # cells
MOST_AVERAGED = 8  # frames
BEYOND_GRAIN = 4.5  # spreads
BEYOND_BLOCKS = 7.0  # of 255: a JPEG's blocks now and then jump much further than their spread


class Grain:
    def __init__(self, first: Thumbnail) -> None:
        self._last = first.colours
        self._spreads: deque[float] = deque([0], maxlen=MEASURES)
        self._mean: Grid = np.empty(0)
        self._frames: Grid = np.empty(0)

    @property
    def spread(self) -> float:
        """The standard deviation of a still cell's colour."""
        return min(self._spreads)

    def removed(self, thumbnail: Thumbnail) -> Thumbnail:
        """Each cell is the mean of the frames since it last changed, so whatever moves leaves no trail."""
        now, before = thumbnail.colours, self._last
        self._last = now
        if now.shape == before.shape:
            if np.array_equal(now, before):  # a frozen picture must stay frozen
                return self._averaged(thumbnail)
            self._spreads.append(_spread(now, before))
        if now.shape != before.shape or self.spread < CLEAN:
            self._mean = np.empty(0)
            return thumbnail
        if not self._mean.size:
            self._mean, self._frames = before.astype(np.float32), np.ones(now.shape[:2], np.float32)
        exposure = np.median((_tiled(now) + 1) / (_tiled(self._mean) + 1), axis=(0, 1))
        self._mean = np.asarray(cv2.transform(self._mean, np.diag(exposure)), np.float32)
        off = now - self._mean
        # Over nine cells the grain is about half as strong, so a faint arm shows there.
        alone, around = strongest(np.abs(off)), strongest(np.abs(cv2.blur(off, (3, 3))))
        grain = BEYOND_GRAIN * self.spread * np.sqrt(1 + 1 / self._frames)
        changed = (np.maximum(alone, 2 * around) > grain) & (np.maximum(alone, around) > BEYOND_BLOCKS)
        self._frames = np.where(changed, 1, np.minimum(self._frames + 1, MOST_AVERAGED))
        self._mean += off / self._frames[..., None]
        return self._averaged(thumbnail)

    def _averaged(self, thumbnail: Thumbnail) -> Thumbnail:
        return replace(thumbnail, levels=as_levels(cv2.convertScaleAbs(self._mean))) if self._mean.size else thumbnail


def _spread(now: Grid, before: Grid) -> float:
    """In a typical tile, which no arm crosses."""
    return float(np.median(_tiled(cv2.absdiff(now, before)))) * math.sqrt(math.pi) / 2


def _tiled(cells: Grid) -> Grid:
    """Each tile's mean, from a quarter of its cells."""
    tiles = max(cells.shape[1] // TILE, 1), max(cells.shape[0] // TILE, 1)
    return cv2.resize(cells[::2, ::2].astype(np.float32), tiles, interpolation=cv2.INTER_AREA)
