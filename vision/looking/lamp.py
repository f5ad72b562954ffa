"""Undoes a dim or tinted lamp, with the cards' paper for white. Under an amber lamp a blue chip is truly green."""

from collections import deque

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid, Thumbnail
from upcard.vision.sight import Picture

REMEMBERED = 15  # measurements of the paper: one card may lie in shade or glare
PAPER = 200  # paper darker than this is dimly lit
CREAM = 0.12  # the log of how far a channel of old paper may lie from the mean, in white light
MOST_GAIN = 3.0
WORTH_UNDOING = 0.06  # the log of the least gain
TELLING = (12, 248)  # pixels darker or brighter than these do not follow the light
SAME_LIGHT = 0.2  # the log of how differently two colours may brighten under one lamp


class Lamp:
    def __init__(self, first: Thumbnail) -> None:
        self._last = _samples(first)
        self._least_tint = np.array([-CREAM, 0, CREAM])  # of the paper, in the best light that it has been seen in
        self._papers: deque[Grid] = deque(maxlen=REMEMBERED)  # as each would look in the light of the last frame

    def undone(self, picture: Picture, thumbnail: Thumbnail) -> Picture:
        """The picture in white light. The lamp may have been switched since a card was last seen."""
        now, before = _samples(thumbnail), self._last
        self._last = now
        if not self._papers:
            return picture
        if now.shape == before.shape:
            change = _change(before, now)
            for paper in self._papers:
                paper += change
        paper = np.median(self._papers, axis=0)
        tint = paper - paper.mean()
        if len(self._papers) == REMEMBERED and np.ptp(tint) < np.ptp(self._least_tint):
            self._least_tint = tint
        own = min(tint, self._least_tint, key=np.ptp).clip(-CREAM, CREAM)
        gains = max(0, np.log(PAPER) - paper.mean()) - tint + own
        if np.abs(gains).max() < WORTH_UNDOING:
            return picture
        return np.asarray(cv2.transform(picture, np.diag(np.exp(gains).clip(max=MOST_GAIN))))

    def learn(self, faces: Grid) -> None:
        """`faces` are pixels of cards, in the frame that was last undone."""
        self._papers.append(np.log(np.percentile(faces, 75, axis=0) + 1))


def _samples(thumbnail: Thumbnail) -> Grid:
    return thumbnail.detail[::12, ::12].reshape(-1, 3).astype(np.float32)


def _change(before: Grid, now: Grid) -> Grid:
    """The log of each channel's gain. Brown wood tells nothing of blue, and a floor in other light must not instead."""
    telling = (np.minimum(before, now) > TELLING[0]) & (np.maximum(before, now) < TELLING[1])
    if not (lit := telling.any(1)).any():
        return np.zeros(3)
    brighter = np.log((now.sum(1) + 1.5) / (before.sum(1) + 1.5))
    usual = np.median(brighter[lit])
    telling &= (np.abs(brighter - usual) < SAME_LIGHT)[:, None]
    ratios = zip(np.log((now + 0.5) / (before + 0.5)).T, telling.T, strict=True)
    return np.array([np.median(own[told]) if told.any() else usual for own, told in ratios])
