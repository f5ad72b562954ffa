"""Notices a lens that is hunting for focus. A blurred frame reads badly, and makes chips look like bare table."""

import math

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid, Thumbnail

BLURRED = 0.78  # a share of the sharpness that the last frame in focus had
PATIENCE = 2.0  # seconds, after which this is taken to be as sharp as the picture gets
GRAIN_POWERS = np.array([80, 20])  # fine and coarse, of grain with a spread of one in a cell
NOT_GRAIN = 1 / 6  # the least share of a power that is left, since coarse grain has less than that


class Focus:
    def __init__(self, first: Thumbnail) -> None:
        self._in_focus = _powers(first)
        self._lost_at: float | None = None

    def is_hunting(self, thumbnail: Thumbnail, grain: float, seconds: float) -> bool:
        powers = _powers(thumbnail)
        if _sharpness(powers, grain) < BLURRED * _sharpness(self._in_focus, grain):
            if self._lost_at is None or seconds > self._lost_at + 2 * PATIENCE:
                self._lost_at = seconds
            if seconds < self._lost_at + PATIENCE:
                return True
        self._in_focus, self._lost_at = powers, None
        return False


def _powers(thumbnail: Thumbnail) -> Grid:
    """Of the fine contrast, and of the coarse."""
    fine = cv2.extractChannel(thumbnail.detail, 1)
    coarse = cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.array([(cv2.norm(cv2.Laplacian(each, cv2.CV_16S)) + 1) ** 2 / each.size for each in (fine, coarse)])


def _sharpness(powers: Grid, grain: float) -> float:
    """Fine contrast over coarse, which a change of light leaves alone. Grain stays sharp, so it is taken out."""
    fine, coarse = np.maximum(powers - GRAIN_POWERS * grain**2, NOT_GRAIN * powers)
    return math.sqrt(fine / coarse)
