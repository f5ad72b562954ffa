"""Distances on the table itself, in card lengths. A low camera shortens them one way, and more at the far side."""

import math
from dataclasses import dataclass
from functools import lru_cache

from upcard.vision.camera_model import CARD_LENGTH, CameraModel
from upcard.vision.geometry import direction, minus
from upcard.vision.sight import Point

PLACES_CACHED = 1024  # the follower measures from the same few places many times in each look


@dataclass(frozen=True, slots=True)
class Ruler:
    card_length: float  # pixels
    camera: CameraModel | None = None  # without one, the table is taken to be seen from overhead

    def between(self, one: Point, other: Point) -> float:
        return math.dist(self.on_table(one), self.on_table(other))

    def step(self, start: Point, end: Point) -> Point:
        return minus(self.on_table(end), self.on_table(start))

    def direction(self, start: Point, end: Point) -> Point:
        return direction(self.on_table(start), self.on_table(end))

    def place(self, at: Point) -> complex:
        return complex(*self.on_table(at))

    def on_table(self, at: Point) -> Point:
        return _on_table(self.camera, at) if self.camera else (at[0] / self.card_length, at[1] / self.card_length)


@lru_cache(maxsize=PLACES_CACHED)
def _on_table(camera: CameraModel, at: Point) -> Point:
    x, y = camera.on_table(at)
    return x / CARD_LENGTH, y / CARD_LENGTH
