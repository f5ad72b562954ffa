"""A training picture and what is in it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from upcard.models.art.paint import Colour, Floats, Image


@dataclass(frozen=True, slots=True)
class IndexLabel:
    top: Floats
    bottom: Floats
    centre: Floats
    width: float
    rank: int
    suit: int
    on_right: bool
    shown: float  # the share in view of its rank or its suit, whichever is less

    @property
    def legible(self) -> bool:
        return self.shown >= 0.64


@dataclass(frozen=True, slots=True)
class BackLabel:
    box: Floats  # left, top, right, bottom of the part in view
    centre: Floats


@dataclass(frozen=True, slots=True)
class StackLabel:
    top: Floats
    base: Floats
    down: Floats  # unit vector
    diameter: float
    tilt: float  # degrees
    rims: Floats  # how far down from `top` each chip's nearest edge is, in pixels
    colours: tuple[int, ...]
    bodies: tuple[Colour, ...]
    spots: Colour


@dataclass(slots=True)
class Example:
    jpeg: bytes = b""
    indices: list[IndexLabel] = field(default_factory=list)
    backs: list[BackLabel] = field(default_factory=list)
    stacks: list[StackLabel] = field(default_factory=list)
    false_indices: list[tuple[Floats, Floats]] = field(default_factory=list)  # top and bottom
    false_chips: list[tuple[Floats, float]] = field(default_factory=list)  # middle and diameter

    def picture(self) -> Image:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))
