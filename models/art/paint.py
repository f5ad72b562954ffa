"""The brushes that all the artwork is made with."""

import colorsys
import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Image = NDArray[Any]  # uint8: a mask, a BGR picture or a BGRA sprite
Floats = NDArray[Any]
Colour = tuple[int, int, int]  # BGR
Point = tuple[float, float]
Region = tuple[slice, slice]

SUBPIXEL_BITS = 4


def hsv(degrees: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(degrees % 360 / 360, saturation, value)
    return int(blue * 255), int(green * 255), int(red * 255)


def any_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.random(), rng.uniform(0.08, 1))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    blue, green, red = (int(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return blue, green, red


def log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def filled(width: int, height: int, colour: Colour) -> Image:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1)


def resized(image: Image, width: float, height: float) -> Image:
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if size[1] < image.shape[0] else cv2.INTER_LINEAR)


def trimmed(mask: Image) -> Image:
    left, top, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[top : top + height, left : left + width]


def polygon(canvas: Image, points: ArrayLike, colour: Sequence[int], thickness: int = 0, closed: bool = True) -> None:
    """Fill a smooth-edged polygon, or stroke it if a thickness is given."""
    fixed = [np.round(np.asarray(points) * 2**SUBPIXEL_BITS).astype(np.int32)]
    if thickness:
        cv2.polylines(canvas, fixed, closed, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)
    else:
        cv2.fillPoly(canvas, fixed, colour, cv2.LINE_AA, SUBPIXEL_BITS)


def blend(canvas: Image, picture: Image, mask: Image) -> None:
    weight = mask.astype(np.float32)
    canvas[:] = cv2.blendLinear(picture, canvas, weight, 255 - weight)


def stamp(canvas: Image, mask: Image, colour: Colour, x: float, y: float) -> None:
    """Print a mask with its middle at x, y."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    mask = mask[max(0, -top) : max(0, canvas.shape[0] - top), max(0, -left) : max(0, canvas.shape[1] - left)]
    if mask.size:
        left, top, (height, width) = max(0, left), max(0, top), mask.shape
        blend(canvas[top : top + height, left : left + width], filled(width, height, colour), mask)


def outline_of(sprite: Image) -> Floats:
    """A sprite's four corners, clockwise from its top left."""
    height, width = sprite.shape[:2]
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5


def moved(points: ArrayLike, matrix: Floats) -> Floats:
    return cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), matrix).reshape(-1, 2)


def placing(anchor: Point, at: Point, degrees: float = 0, scale: float = 1) -> Floats:
    """The homography that turns and scales a sprite about its anchor, and puts the anchor at a place."""
    cos, sin = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    x, y = anchor
    return np.array([[cos, -sin, at[0] - cos * x + sin * y], [sin, cos, at[1] - sin * x - cos * y], [0, 0, 1]])


def lay(canvas: Image, sprite: Image, matrix: Floats, shadow: float = 0) -> tuple[Region, Image] | None:
    """Lay a sprite through a homography. Returns the region painted and the cover there, or None if out of view."""
    quad = moved(outline_of(sprite), matrix)
    left, top = np.maximum(quad.min(0) - 3, 0).astype(int)
    right, bottom = np.minimum(quad.max(0) + 5, canvas.shape[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return None
    # Warping samples points, so a sprite that shrinks much is averaged down first.
    while cv2.contourArea(quad) < 0.25 * sprite.shape[0] * sprite.shape[1] and min(sprite.shape[:2]) > 8:
        sprite = cv2.resize(sprite, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        matrix = matrix @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
    into_region = placing((left, top), (0, 0)) @ matrix
    warped = cv2.warpPerspective(sprite, into_region, (right - left, bottom - top), borderValue=(128, 128, 128, 0))
    region = slice(top, bottom), slice(left, right)
    cover = cv2.extractChannel(warped, 3)
    if shadow:
        light = cv2.convertScaleAbs(cv2.blur(cover, (4, 4)), alpha=-shadow, beta=255)
        canvas[region] = cv2.multiply(canvas[region], cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    blend(canvas[region], cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), cover)
    return region, cover


@cache
def _noise_bank() -> Floats:
    return np.random.default_rng(0).standard_normal((2600, 2600), np.float32)


def noise(rng: Random, width: int, height: int, grain: float = 1, stretch: float = 1) -> Floats:
    """Smooth noise of about unit spread, with blobs `grain` pixels tall and `stretch` times as wide."""
    bank = _noise_bank()
    columns = min(len(bank), max(2, round(width / grain / stretch)))
    rows = min(len(bank), max(2, round(height / grain)))
    left, top = rng.randint(0, len(bank) - columns), rng.randint(0, len(bank) - rows)
    return cv2.resize(bank[top : top + rows, left : left + columns], (width, height), interpolation=cv2.INTER_CUBIC)


def lit(picture: Image, gain: Floats) -> Image:
    """A picture with each pixel's brightness multiplied."""
    return cv2.multiply(picture, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)
