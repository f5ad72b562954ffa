"""Tells a picture of the table from no picture. A power cut or a covered lens hides the cards, and sweeps none."""

import cv2
import numpy as np

from upcard.vision.looking.thumbnail import Grid
from upcard.vision.sight import Picture

CELLS = (64, 36)  # coarse enough to average a dark sensor's noise away, and fine enough to show one card
BLACK = 20  # levels
FEATURELESS = 40  # levels from the darkest cell to the brightest: a card on any cloth spans more
OTHER_COLOUR = 1.5  # times brighter or darker than the table was, in any channel
LIGHTS_OUT = 6.0  # times darker: more than a lamp is ever undone by


class Darkness:
    def __init__(self) -> None:
        self._table: Grid | None = None  # its usual colour, when it was last seen

    def hides(self, picture: Picture) -> bool:
        step = max(min(picture.shape[:2]) // (3 * CELLS[1]), 1)
        sampled = cv2.resize(picture, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
        cells = np.sort(cv2.resize(sampled, CELLS, interpolation=cv2.INTER_AREA).reshape(-1, 3), axis=0, kind="stable")
        darkest, usual, brightest = cells[[0, len(cells) // 2, -1]].astype(float)
        if self._table is None:
            hidden = brightest.max() < BLACK
        else:
            change = np.abs(np.log((usual + BLACK / 2) / (self._table + BLACK / 2))).max()
            blank = (brightest - darkest).max() < FEATURELESS and change > np.log(OTHER_COLOUR)
            hidden = blank or usual.max() < min(BLACK, self._table.max() / LIGHTS_OUT)
        if not hidden:
            self._table = usual
        return bool(hidden)
