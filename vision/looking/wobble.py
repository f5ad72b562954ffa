"""Follows a camera that trembles on its mount. A pixel's shift changes every outline, as if all had been replaced."""

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid
from upcard.vision.sight import Picture, Point

APART = 0.2  # of the picture's shorter side: between landmarks, so that no hand of cards can outvote the table
MOST_LANDMARKS, FEWEST = 25, 3
STEP = 4  # pixels between those that are searched for landmarks
PATCH, WINDOW = 24, 15  # pixels around a landmark that are kept, and that are followed
UNSTIRRED = 1.5  # the mean difference, of 255, under which a patch cannot have moved
CONTRAST, UNLIKE = 40, 14  # that every patch is given, and the mean difference at which it has then been covered
AGREEING = 0.5  # pixels
LEAST, MOST = 0.3, 4.0  # pixels: any less is noise, and any more is a bump
RENEW_AFTER = 3.0  # seconds, once half of the landmarks are lost
STEADY_AFTER, CHECK_EVERY = 3.0, 0.45  # seconds: a camera that has been steady is only checked now and then


class Wobble:
    def __init__(self, picture: Picture, seconds: float) -> None:
        self._shift: Grid = np.zeros(2)
        self._steady_since = self._checked_at = seconds
        self._first: Grid  # the landmarks' patches when they were chosen
        self._last: Grid  # and when they were last followed
        self._choose_landmarks(picture, seconds)

    def shift(self, picture: Picture, seconds: float) -> Point:
        """How far the table lies from its usual place in the picture."""
        if picture.shape != self._shape:
            self._shift = np.zeros(2)
            self._choose_landmarks(picture, seconds)
        if self._steady_since + STEADY_AFTER < seconds < self._checked_at + CHECK_EVERY:
            return 0, 0
        self._checked_at = seconds
        if len(self._corners) < FEWEST:
            self._shift, self._followed = np.zeros(2), 0
        elif _stirred(patches := self._patches(picture), self._last):
            moves = _agreeing_moves(self._first, patches)
            self._last, self._followed = patches, len(moves)
            shift = self._chosen_with + moves.mean(0) if len(moves) >= FEWEST else np.zeros(2)
            self._shift = shift * (LEAST < np.abs(shift).max() < MOST)
        if self._shift.any() or len(self._corners) < FEWEST:
            self._steady_since = seconds
        if self._followed < max(FEWEST, len(self._corners) / 2) and seconds > self._chosen_at + RENEW_AFTER:
            self._choose_landmarks(picture, seconds)
        return float(self._shift[0]), float(self._shift[1])

    def _choose_landmarks(self, picture: Picture, seconds: float) -> None:
        self._shape, self._chosen_at, self._chosen_with = picture.shape, seconds, self._shift
        self._corners = _landmarks(picture)
        self._first = self._last = self._patches(picture)
        self._followed = len(self._corners)

    def _patches(self, picture: Picture) -> Grid:
        return np.array([picture[y : y + PATCH, x : x + PATCH, 1] for x, y in self._corners], np.float32)


def _landmarks(picture: Picture) -> list[tuple[int, int]]:
    """The top left of a patch around each of the plainest corners."""
    inner = picture[PATCH // 2 : -PATCH // 2 : STEP, PATCH // 2 : -PATCH // 2 : STEP, 1]
    corners = cv2.goodFeaturesToTrack(inner.copy(), MOST_LANDMARKS, 0.01, APART * min(inner.shape))
    return [] if corners is None else [(STEP * int(x), STEP * int(y)) for x, y in corners[:, 0]]


def _stirred(now: Grid, before: Grid) -> bool:
    return bool(np.median(np.abs(now - before).mean((1, 2))) > UNSTIRRED)


def _agreeing_moves(before: Grid, now: Grid) -> Grid:
    """Of the patches that still show, if most of those agree."""
    starts = np.array([(0.5, row + 0.5) for row in range(len(now))], np.float32) * PATCH
    ends, found, unlike = cv2.calcOpticalFlowPyrLK(
        _column(before), _column(now), starts, starts.copy(), winSize=(WINDOW, WINDOW), maxLevel=0
    )
    moves: Grid = (ends - starts)[(found.ravel() > 0) & (unlike.ravel() < UNLIKE)]
    if not len(moves):
        return moves
    agreeing: Grid = moves[np.abs(moves - np.median(moves, 0)).max(1) < AGREEING]
    return agreeing if 2 * len(agreeing) > len(moves) else moves[:0]


def _column(patches: Grid) -> Grid:
    """One small picture of them all, which is the same in any light."""
    even = (patches - patches.mean((1, 2), keepdims=True)) / (patches.std((1, 2), keepdims=True) + 1)
    return np.asarray((128 + CONTRAST * even).clip(0, 255), np.uint8).reshape(-1, PATCH)
