"""Cards and chips as a real lens would show them, projected by OpenCV rather than by the camera model."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.vision.sight import ChipStack, Corner, SeenCard

SIZE = 1920, 1080


@dataclass(frozen=True)
class Pinhole:
    """It looks at the table's origin. Places on the table are in millimetres."""

    tilt: float = 45
    roll: float = 0
    focal: float = 1500
    distance: float = 1100

    def project(self, x, y, up=0):
        tilt, roll = (cv2.Rodrigues(np.radians(turn))[0] for turn in ([-self.tilt, 0.0, 0.0], [0.0, 0.0, self.roll]))
        lens = np.array([[self.focal, 0, SIZE[0] / 2], [0, self.focal, SIZE[1] / 2], [0, 0, 1]], float)
        pose = cv2.Rodrigues(roll @ tilt)[0], np.array([0, 0, self.distance], float)
        return tuple(cv2.projectPoints(np.array([[x, y, -up]], float), *pose, lens, None)[0].ravel().tolist())

    def card(self, x, y, degrees=0, times=1, ends=(1, -1), confidence=0.999, index=18):
        def at(across, along):
            turned = complex(across, along) * times * complex(math.cos(turn := math.radians(degrees)), math.sin(turn))
            return np.array(self.project(x + turned.real, y + turned.imag))

        def corner(end):
            halves = tuple(end * (at(0, 44) - at(0, -44)) / 2), tuple(end * (at(31, 0) - at(-31, 0)) / 2)
            places = at(-25 * end, -40 * end), at(-25 * end, (index - 40) * end), at(0, 0)
            return Corner(*map(tuple, places), halves, (1.0,) * len(RANKS), (1.0,) * len(SUITS), confidence)

        return SeenCard(Card("A", "S"), confidence, tuple(at(0, 0)), tuple(map(corner, ends)))

    def chip(self, x, y, diameter=39, confidence=0.999):
        foot = -self.distance * math.sin(math.radians(self.tilt)), self.distance * math.cos(math.radians(self.tilt))
        away = complex(x, y + foot[0])
        tilt, at = math.degrees(math.atan2(abs(away), foot[1])), self.project(x, y)
        across = 1j * (away or 1) / abs(away or 1) * diameter / 2
        sides = (self.project(x + way * across.real, y + way * across.imag) for way in (1, -1))
        down = complex(*at) - complex(*self.project(x, y, up=1))
        return ChipStack(
            at, math.dist(*sides) / 2, ("red",), confidence, True, tilt, lean=tilt * down / (abs(down) or 1)
        )

    def table(self):
        """A deal to four seats."""
        seats = (-380, 60), (-140, 190), (140, 190), (380, 60)
        cards = [self.card(x, y, 0.1 * x) for x, y in (*seats, (0, -200))]
        return cards, [self.chip(1.2 * x, y + 90) for x, y in seats]
