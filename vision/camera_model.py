"""A pinhole camera over a flat table. It relates pixels of the picture to millimetres on the table."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from upcard.models.weights.formats import Array
from upcard.vision.sight import Point

CARD_LENGTH, CARD_WIDTH = 88.0, 61.5  # millimetres; the width lies between a poker card's and a bridge card's
CHIP_DIAMETER = 39.0
HORIZON = 0.06  # the cosine of the lowest ray that is taken to meet the table: an arm may come from above the horizon


@dataclass(frozen=True)
class CameraModel:
    """A lean is a complex number: its length is a tilt in degrees off vertical, and it points down a stack.

    Methods that take places take one, or an array with a row for each.
    """

    centre: Point  # where the lens's axis meets the picture
    focal: float  # pixels
    lean: complex  # of that axis
    height: float  # millimetres above the table
    chip: float = CHIP_DIAMETER  # of this table's set

    @classmethod
    def overhead(cls, card_length: float) -> "CameraModel":
        """From so high that a card is this many pixels long everywhere."""
        return cls((0.0, 0.0), 1e6 * card_length, 0j, 1e6 * CARD_LENGTH)

    def on_table(self, at: Point) -> Point:
        """In millimetres from the point below the camera, with axes that lie as the picture's do."""
        ray = self._rays(at)
        x, y = (self._axes[:2] @ ray * self.height / max(ray @ self._axes[2], HORIZON)).tolist()
        return x, y

    def in_picture(self, on_table: Point) -> Point:
        """The inverse of `on_table`."""
        ray = np.array([*on_table, self.height]) @ self._axes
        x, y = (self.centre + self.focal * ray[:2] / max(ray[2], HORIZON * self.height)).tolist()
        return x, y

    def stretch(self, places: Point | Array) -> Array:
        """The Jacobian: the matrix that takes a small step on the table to one in the picture."""
        return np.asarray(self._steps(places)[..., :2])

    def scale(self, places: Point | Array) -> Array:
        """Pixels to a millimetre across the line of sight, which no tilt shortens."""
        return np.asarray(self.focal * np.maximum(self._rays(places) @ self._axes[2], HORIZON) / self.height)

    def leans(self, places: Point | Array) -> Array:
        rays, down = self._rays(places), self._steps(places)[..., 2] @ (1, 1j)
        cosines = rays @ self._axes[2] / np.linalg.norm(rays, axis=-1)
        return np.asarray(np.degrees(np.arccos(cosines.clip(0, 1))) * np.exp(1j * np.angle(down)))

    def lean_at(self, at: Point) -> complex:
        return complex(self.leans(at))

    def _rays(self, places: Point | Array) -> Array:
        offsets = np.subtract(places, self.centre) / self.focal
        return np.concatenate([offsets, np.ones_like(offsets[..., :1])], -1)

    def _steps(self, places: Point | Array) -> Array:
        """Where a millimetre along each of the table's axes, the last being downwards, leads in the picture."""
        steps = self._axes.T[:2] - self._rays(places)[..., :2, None] * self._axes.T[2]
        return np.asarray(steps * self.scale(places)[..., None, None])

    @cached_property
    def _axes(self) -> Array:
        """The table's, a row each, in the camera's own frame: its own axes turned by the tilt."""
        tilt = math.radians(abs(self.lean))
        way = np.array([self.lean.real, self.lean.imag]) / (abs(self.lean) or 1)
        in_plane = np.eye(2) - (1 - math.cos(tilt)) * np.outer(way, way)
        return np.block([[in_plane, -math.sin(tilt) * way[:, None]], [math.sin(tilt) * way, math.cos(tilt)]])
