"""A training picture and what is in it."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np

from upcard.models.art.paint import Colour, Floats, Image
from upcard.models.weights.formats import BACK, CHIP, INDEX


@dataclass(frozen=True, slots=True)
class IndexLabel:
    top: Floats
    bottom: Floats
    centre: Floats
    halves: Floats  # from the card's middle to its far end, and to its far side; NaN where only a box is known
    glyph: int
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
    squash: float  # the top face's height over its width, in the picture
    seams: Floats  # pixels down from `top` to the front of each chip's edge, and lastly to the foot
    colours: tuple[int, ...]
    bodies: tuple[Colour, ...]
    spots: Colour

    @property
    def length(self) -> float:
        """From top to base, in diameters."""
        return math.dist(self.top, self.base) / self.diameter


@dataclass(slots=True)
class Example:
    jpeg: bytes = b""
    indices: list[IndexLabel] = field(default_factory=list)
    backs: list[BackLabel] = field(default_factory=list)
    stacks: list[StackLabel] = field(default_factory=list)
    false_indices: list[tuple[Floats, Floats]] = field(default_factory=list)  # top and bottom
    false_chips: list[tuple[Floats, float]] = field(default_factory=list)  # middle and diameter
    mistaken_for_chips: list[tuple[Floats, float]] = field(default_factory=list)  # the same, by the finder
    false_backs: list[Floats] = field(default_factory=list)  # boxes
    out_of_scale: bool = False  # too large or too small for the finder, which must then find nothing

    def picture(self) -> Image:
        return _decoded(self.jpeg)


@lru_cache(maxsize=32)
def _decoded(jpeg: bytes) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


def finder_objects(example: Example) -> Floats:
    """A row for each thing to find: its class, two corners of its box and three keypoints, in pixels."""
    if example.out_of_scale:
        return np.empty((0, 11), np.float32)
    rows = []
    for index in example.indices:
        height = math.dist(index.top, index.bottom)
        if index.legible and height > 7:
            middle, half = (index.top + index.bottom) / 2, max(6, 0.4 * height)
            rows.append([INDEX, *middle - half, *middle + half, *index.top, *index.bottom, *index.centre])
    rows += [[BACK, *back.box, *back.centre, *back.centre, *back.centre] for back in example.backs]
    for stack in example.stacks:
        radius = stack.diameter / 2
        downhill = stack.top + stack.down * stack.diameter * math.sin(math.radians(stack.tilt))
        rows.append([CHIP, *stack.top - radius, *stack.top + radius, *stack.top, *stack.base, *downhill])
    table = np.array(rows, np.float32).reshape(-1, 11)
    table[:, 1:] += 0.5  # YOLO measures from a pixel's corner
    return table
