"""Notices a lens that is hunting for focus. A blurred frame reads badly, and makes chips look like bare table."""

import cv2

from upcard.vision.looking.thumbnail import Thumbnail

BLURRED = 0.78  # a share of the sharpness that the last frame in focus had
PATIENCE = 2.0  # seconds, after which this is taken to be as sharp as the picture gets


class Focus:
    def __init__(self, first: Thumbnail) -> None:
        self._sharpness = _sharpness(first)
        self._lost_at: float | None = None

    def is_hunting(self, thumbnail: Thumbnail, seconds: float) -> bool:
        sharpness = _sharpness(thumbnail)
        if sharpness < BLURRED * self._sharpness:
            if self._lost_at is None or seconds > self._lost_at + 2 * PATIENCE:
                self._lost_at = seconds
            if seconds < self._lost_at + PATIENCE:
                return True
        self._sharpness, self._lost_at = sharpness, None
        return False


def _sharpness(thumbnail: Thumbnail) -> float:
    """Fine contrast over coarse contrast, which a change of light leaves alone."""
    fine = cv2.extractChannel(thumbnail.detail, 1)
    coarse = cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    fine_contrast, coarse_contrast = (cv2.norm(cv2.Laplacian(each, cv2.CV_16S)) + 1 for each in (fine, coarse))
    return fine_contrast / coarse_contrast
