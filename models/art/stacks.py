"""Draws chips, alone or stacked, as a tilted camera sees them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from upcard.models.art.chip_patterns import EDGE_COLUMNS, EDGE_ROWS
from upcard.models.art.chips import FACE, Chip
from upcard.models.art.paint import Floats, Image, Point, lit, noise

LIT_FROM_ABOVE = 0.4  # the share of stacks whose sides get far less light than their faces
FULL_SHADE = 0.015  # diameters of overhang
UNTIDY = 0.015  # diameters: a stack as it is dropped on the table, with each chip about 1 mm off the next


@dataclass(frozen=True, slots=True)
class StackSprite:
    """An upright stack, drawn larger than asked for smooth edges: lay it at `scale`."""

    sprite: Image
    scale: float
    top: Point  # the middle of the top face
    base: Point  # the middle of the underside, on the table
    radius: float  # of the top face
    squash: float  # the top face's height over its width
    seams: Floats  # how far below `top` the front of each chip's edge begins, and lastly where the lowest ends


@dataclass(frozen=True, slots=True)
class _Light:
    side: Floats  # gain for each row of an edge: dark in the seams
    bearing: float
    ambient: float
    gloss: float
    under: float  # what is left of the light on a face that juts out from under another
    gloom: float  # how much of the light is lost at the foot of a stack
    shade: float  # what is left of it on an edge that the chip above overhangs


def _choose_light(rng: Random) -> _Light:
    from_above = rng.random() < LIT_FROM_ABOVE
    rows = np.full(EDGE_ROWS, rng.uniform(0.15, 0.75) if from_above else rng.triangular(0.4, 1.1, 0.85), np.float32)
    seam = rng.uniform(0.08, 1)
    rows[-1] *= seam
    rows[-3:-1] *= 1 - (1 - seam) * rng.random() * np.array([0.5, 1], np.float32)  # a rounded edge widens it
    rows[0] *= rng.uniform(0.7, 1.35)
    rounded = rng.randint(0, 4) * from_above  # rows of the edge that still face the lamp
    rows[:rounded] += (1 - rows[:rounded]) * np.linspace(1, 0, rounded, endpoint=False) * rng.uniform(0.4, 1)
    rows[5:7] *= 1 + rng.gauss(0, 0.15) * (rng.random() < 0.4)  # where the mould's halves met
    gloss, under, gloom = rng.random() ** 2 * 50, rng.uniform(0.8 if from_above else 0.55, 1), rng.random() ** 2 * 0.7
    shade = rng.uniform(0.25, 0.8) if from_above or rng.random() < 0.2 else 1
    return _Light(rows, rng.uniform(-1.3, 1.3), rng.uniform(0.45, 0.95), gloss, under, gloom, shade)


def draw_stack(
    chips: Sequence[Chip], diameter: float, tilt: float, rng: Random, untidy: float = UNTIDY, distance: float = 25
) -> StackSprite:
    """`chips` run from the top down and `tilt` is in degrees off vertical.

    `untidy` and the camera's `distance` are in diameters. Each chip slips by about `untidy` each way, and drags those
    above it a little, so neighbours lie 1.7 times that apart.
    """
    scale = min(1, max(0.5, diameter / 150))
    unit, light = diameter / scale, _choose_light(rng)
    sin, cos = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    drops = np.concatenate([[0], np.cumsum([chip.thickness for chip in chips])])
    wander = np.array([[rng.gauss(0, untidy), rng.gauss(0, untidy) * cos] for _ in chips])
    wander += np.cumsum(wander[::-1], 0)[::-1] * 0.35
    sizes = unit * distance / (distance + drops * cos)
    # Lower chips are seen more from above, which matters in a close-up.
    squash = (distance * cos + drops) / np.hypot(distance * sin, distance * cos + drops)
    spread = np.abs(wander).max() + 0.54
    width, height = int(2 * spread * unit) + 2, int((2 * spread + drops[-1] * sin) * unit) + 2
    sprite = np.zeros((height, width, 4), np.uint8)
    sprite[..., :3] = np.array(chips[0].body) // 2
    levels = spread * unit + drops * sin * sizes
    centres = [(width / 2 + x * unit, level + y * unit) for (x, y), level in zip(wander, levels, strict=False)]
    seams: list[float] = []
    for layer in reversed(range(len(chips))):
        radius, turn = sizes[layer] / 2, rng.uniform(0, 360)
        depth = (
            levels[layer + 1]
            - levels[layer]
            + (sizes[layer + 1] * squash[layer + 1] - sizes[layer] * squash[layer]) / 2
        )
        depth = max(depth, 0.6 * (levels[layer + 1] - levels[layer]))
        axes = radius, max(radius * squash[layer], 0.6)
        dimmed = replace(light, side=light.side * (1 - light.gloom * 0.6 ** (len(chips) - 1 - layer)))
        overhang = wander[layer - 1] - wander[layer] if layer else np.zeros(2)
        _draw_edge(sprite, chips[layer], centres[layer], axes, depth, turn, dimmed, overhang / (1, max(cos, 0.3)))
        face = _glossed(chips[0].face, radius, light.gloss, rng) if layer == 0 else chips[layer].face
        _draw_face(sprite, face, centres[layer], axes, turn, light.under if layer else 1)
        seams += [centres[layer][1] + axes[1] + drop for drop in ([depth, 0] if not seams else [0])]
    base = centres[-1][0], centres[-1][1] + levels[-1] - levels[-2]
    below_top = np.maximum.accumulate(seams[::-1]) - centres[0][1]
    return StackSprite(sprite, scale, centres[0], base, unit / 2, float(squash[0]), below_top)


def _draw_edge(
    sprite: Image, chip: Chip, centre: Point, axes: Point, depth: float, turn: float, light: _Light, overhang: Floats
) -> None:
    """`overhang` is how far the chip above lies from this one, in diameters."""
    if depth < 0.3:
        return
    left, right = math.ceil(centre[0] - axes[0]), math.floor(centre[0] + axes[0]) + 1
    top, bottom = int(centre[1]), min(len(sprite), int(centre[1] + axes[1] + depth) + 2)
    bearings = np.arcsin(np.clip((np.arange(left, right) - centre[0]) / axes[0], -1, 1))
    columns = (90 - np.degrees(bearings) - turn).astype(int) % EDGE_COLUMNS
    shade = light.ambient + (1.1 - light.ambient) * np.maximum(np.cos(bearings - light.bearing), 0)
    overhung = ((overhang[0] * np.sin(bearings) + overhang[1] * np.cos(bearings)) / FULL_SHADE + 0.3).clip(0, 1)
    shade *= 1 - overhung * (1 - light.shade)
    strip = lit(np.ascontiguousarray(chip.edge[:, columns]), np.outer(light.side, shade).astype(np.float32))
    down = ((np.arange(top, bottom)[:, None] - centre[1] - axes[1] * np.cos(bearings)) / depth).astype(np.float32)
    across = np.tile(np.arange(right - left, dtype=np.float32), (bottom - top, 1))
    band = cv2.remap(
        cv2.cvtColor(strip, cv2.COLOR_BGR2BGRA),
        across,
        down * EDGE_ROWS - 0.5,
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REPLICATE,
    )
    cv2.copyTo(band, cv2.inRange(down, np.array(-1.5 / depth), np.array(1.0)), sprite[top:bottom, left:right])


def _glossed(face: Image, radius: float, gloss: float, rng: Random) -> Image:
    sheen = np.clip(noise(rng, FACE, FACE, 56) * gloss * 0.5 + gloss * 0.4, 0, 255).astype(np.uint8)
    return cv2.GaussianBlur(cv2.add(face, cv2.cvtColor(sheen, cv2.COLOR_GRAY2BGR)), (0, 0), max(0.3, FACE / radius / 5))


def _draw_face(sprite: Image, face: Image, centre: Point, axes: Point, turn: float, light: float) -> None:
    left, top = max(0, int(centre[0] - axes[0])), max(0, int(centre[1] - axes[1]))
    region = sprite[top : int(centre[1] + axes[1]) + 2, left : int(centre[0] + axes[0]) + 2]
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    matrix = np.diag(axes) @ np.array([[cos, -sin], [sin, cos]]) / (FACE / 2 - 1)
    middle = np.array([centre[0] - left, centre[1] - top])
    shift = middle - matrix @ (FACE / 2, FACE / 2)
    warped = cv2.warpAffine(
        face, np.column_stack([matrix, shift]), region.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
    )
    warped = cv2.convertScaleAbs(warped, alpha=light)
    disc = np.zeros(region.shape[:2], np.uint8)
    cv2.ellipse(disc, (middle.tolist(), (2 * axes[0] - 0.6, max(2 * axes[1] - 0.6, 1)), 0), [255], -1)
    cv2.copyTo(cv2.cvtColor(warped, cv2.COLOR_BGR2BGRA), disc, region)
