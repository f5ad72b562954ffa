"""Lone stacks on patches of table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from upcard.models.art.chips import EDGE_COLUMNS, EDGE_ROWS, FACE, Chip
from upcard.models.art.stacks import UNTIDY
from upcard.models.recipe.bulk.dice import DEVICE, ON_GPU, Dice, constant, steps
from upcard.models.recipe.levels import Batch
from upcard.models.recipe.scenes import FAR, PATCH, WEBCAM_HEIGHTS, WEBCAM_MIXES
from upcard.models.weights.formats import CHIP_COLOURS, MOST_LEVELS

SPRITE = 192, 272  # pixels, at twice the patch's scale
DIAMETERS = 42, 74  # what fits in it
TILTS = 25, 30, 58  # the least, the likeliest and the most: there is little to learn from the side
SLIPS = 0.005, UNTIDY, 0.036  # likewise, for how untidy a stack is
SHADOWED, LEANING, LINED_UP, NEARER = 0.4, 0.12, 0.08, 0.2  # shares of the stacks
NEAREST = 5  # diameters from the camera


class View(NamedTuple):
    diameter: Tensor
    tilt: Tensor  # radians
    distance: Tensor  # diameters


class Layout(NamedTuple):
    """Each chip's middle, half-axes and edge in the sprite's pixels, its turn in radians, and its place in the kit."""

    x: Tensor
    y: Tensor
    wide: Tensor
    tall: Tensor
    depth: Tensor
    turn: Tensor
    kind: Tensor
    number: Tensor


class Light(NamedTuple):
    side: Tensor
    bearing: Tensor
    ambient: Tensor
    gloom: Tensor
    sheen: Tensor  # on the top face: at its middle, and the slopes across and down


def kit(chips: Sequence[Chip]) -> Batch:
    """Some colours of one set. Each one's face and edge are a single list of pixels."""
    prints = [np.vstack([chip.face.reshape(-1, 3), chip.edge.reshape(-1, 3)]) for chip in chips]
    return {
        "prints": torch.from_numpy(np.stack(prints)),
        "colours": torch.tensor([CHIP_COLOURS.index(chip.colour) for chip in chips]),
        "inks": torch.tensor([chip.body for chip in chips]) / 255,
        "thickness": torch.tensor([chips[0].thickness]),
    }


def stacks_on(tables: Tensor, kits: Batch, dice: Dice) -> Batch:
    """A clean picture of a stack from each kit, with its labels."""
    diameter = dice.uniform(*DIAMETERS)
    tilt = dice.triangular(*TILTS)
    number = dice.choice(range(1, MOST_LEVELS + 1), WEBCAM_HEIGHTS)
    mix = dice.choice(WEBCAM_MIXES, [1] * len(WEBCAM_MIXES))[:, None]
    kind = _in_runs(dice.below(kits["prints"].shape[1], MOST_LEVELS), mix, dice)
    turn = _in_runs(dice.uniform(0, math.tau, MOST_LEVELS), 1 - 0.7 * dice.chance(LINED_UP, 1), dice)
    wander = dice.gauss(1, 2, MOST_LEVELS) * dice.triangular(*map(math.log, SLIPS)).exp()[:, None, None]
    wander += dice.gauss(0.02, 2, 1) * dice.chance(LEANING, 1, 1)
    distance = FAR * (NEAREST / FAR) ** (dice.uniform(0, 1, 1) * dice.chance(NEARER, 1))
    view = View(diameter[:, None], tilt[:, None].deg2rad(), distance)
    layout = laid_out(number, kind, kits["thickness"], wander, turn + dice.gauss(0.04, MOST_LEVELS), view)
    inks = kits["inks"].gather(1, kind[..., None].expand(-1, -1, 3))
    sprites = _painted_fast(layout, _light(dice), kits["prints"], inks[:, 0] * 128)

    roll = dice.gauss(0.09).clamp(-0.2, 0.2)
    down = torch.stack([roll.sin(), roll.cos()], 1)
    top = torch.stack([PATCH[0] / 2 - 20 * down[:, 0], layout.y[:, 0] / 2 + 2], 1) + dice.uniform(-4, 4, 2)
    rims = (layout.y + layout.tall + layout.depth / 2 - layout.y[:, :1]) / 2
    return {
        "picture": _lay(sprites, tables, layout, top, down, dice),
        "top": top,
        "down": down,
        "diameter": diameter,
        "tilt": tilt,
        "rims": rims,
        "slips": (layout.x - layout.x[:, :1]) / 2,
        "number": number,
        "colours": kits["colours"].gather(1, kind),
        "inks": inks.mT,
    }


def _in_runs(values: Tensor, change: Tensor, dice: Dice) -> Tensor:
    """Each chip takes its own value with the chance `change`, and otherwise that of the one above."""
    own = dice.uniform(0, 1, MOST_LEVELS) < change
    return values.gather(1, (own * steps(MOST_LEVELS)).cummax(1).values)


def laid_out(number: Tensor, kind: Tensor, thickness: Tensor, wander: Tensor, turn: Tensor, view: View) -> Layout:
    unit, sin, cos, distance = 2 * view.diameter, view.tilt.sin(), view.tilt.cos(), view.distance
    wander = wander * (steps(MOST_LEVELS) < number[:, None, None])
    across, down = (wander + 0.35 * wander.flip(2).cumsum(2).flip(2)).unbind(1)
    drops = steps(MOST_LEVELS + 1) * thickness
    wide = unit / 2 * distance / (distance + drops * cos)
    tall = wide * (distance * cos + drops) / torch.hypot(distance * sin, distance * cos + drops)
    levels = (cos / 2 + 0.14) * unit + 2 * drops * sin * wide
    x, y = SPRITE[0] / 2 + (across - across[:, :1] / 2) * unit, levels[:, :-1] + (down - down[:, :1]) * cos * unit
    return Layout(x, y, wide[:, :-1], tall[:, :-1], (levels + tall).diff(), turn, kind, number)


def _light(dice: Dice) -> Light:
    seam, rounding = dice.uniform(0.08, 0.85, 1), dice.uniform(0, 1, 1)
    side = dice.uniform(0.55, 1.05, 1).repeat(1, EDGE_ROWS)
    side[:, -1:] *= seam
    side[:, -3:-1] *= 1 - (1 - seam) * rounding * constant(0.5, 1)
    side[:, :1] *= dice.uniform(0.7, 1.35, 1)
    side[:, 5:7] *= 1 + dice.gauss(0.15, 1) * dice.chance(0.4, 1)
    sheen = 50 * dice.uniform(0, 1, 1) ** 2 * (constant(0.4, 0, 0) + dice.gauss(0.3, 3))
    return Light(side, dice.uniform(-1.3, 1.3, 1), dice.uniform(0.45, 0.95, 1), 0.7 * dice.uniform(0, 1, 1) ** 2, sheen)


def painted(layout: Layout, light: Light, prints: Tensor, fringe: Tensor) -> Tensor:
    """Upright sprites, whose fourth channel is their cover from 0 to 1. `fringe` is the colour around them."""
    columns, rows = steps(SPRITE[0]), steps(SPRITE[1])[:, None]
    sines = (columns - layout.x[..., None]) / layout.wide[..., None]
    sag = layout.tall[..., None] * (1 - sines.square()).clamp(0).sqrt()
    there = (sines.abs() <= 1) & (steps(MOST_LEVELS) < layout.number[:, None])[..., None]
    back = torch.where(there, layout.y[..., None] - sag - 0.2, SPRITE[1])
    foot = (layout.y + layout.depth)[..., None] + sag
    seen = torch.full((len(prints), *SPRITE[::-1]), -1, device=DEVICE)
    for layer in reversed(range(MOST_LEVELS)):
        seen = torch.where((rows >= back[:, layer, None]) & (rows <= foot[:, layer, None]), layer, seen)

    # From here each pixel is in one flat list, with the values of the chip that shows there.
    pixels = steps(SPRITE[0] * SPRITE[1])
    cover, layers = seen.flatten(1) >= 0, seen.flatten(1).clamp(0)
    x, y, wide, tall, depth, turn, kind = (each.gather(1, layers) for each in layout[:-1])
    across, down = ((pixels % SPRITE[0] - x) / wide).clamp(-1, 1), (pixels // SPRITE[0] - y) / tall
    below = (down - (1 - across.square()).sqrt()) * tall
    on_face, row = below <= 0.2, (below / depth * EDGE_ROWS - 0.5).clamp(0, EDGE_ROWS - 1.001)

    in_face = (across * turn.cos() + down * turn.sin(), down * turn.cos() - across * turn.sin())
    face_x, face_y = (((FACE / 2 - 1) * each + FACE / 2).round().long().clamp(0, FACE - 1) for each in in_face)
    degrees = (90 - (across.asin() + turn).rad2deg()).long() % EDGE_COLUMNS
    place = torch.where(on_face, face_y * FACE + face_x, FACE * FACE + row.round().long() * EDGE_COLUMNS + degrees)
    ink = prints.flatten(1, 2).mT.gather(2, (kind * prints.shape[2] + place)[:, None].expand(-1, 3, -1))

    seams = torch.lerp(light.side.gather(1, row.long()), light.side.gather(1, row.long() + 1), row.frac())
    shade = light.ambient + (1.1 - light.ambient) * (across.asin() - light.bearing).cos().clamp(0)
    gloom = 1 - light.gloom * 0.6 ** (layout.number[:, None] - 1 - layers)
    gain = torch.where(on_face, torch.where(layers == 0, 1.0, 0.8), seams * shade * gloom)
    middle, rightwards, downwards = light.sheen.split(1, 1)
    sheen = (middle + rightwards * across + downwards * down).clamp(0) * (on_face & (layers == 0))
    colour = torch.where(cover[:, None], (ink * gain[:, None] + sheen[:, None]).clamp(max=255), fringe[..., None])
    return torch.cat([colour, cover[:, None].float()], 1).unflatten(2, SPRITE[::-1])


_painted_fast = torch.compile(painted, disable=not ON_GPU)


def _lay(sprites: Tensor, tables: Tensor, layout: Layout, top: Tensor, down: Tensor, dice: Dice) -> Tensor:
    """Half are averaged down before they are sampled, and half are not, as with `paint.lay`."""
    x, y = steps(PATCH[0]) - top[:, 0, None, None], steps(PATCH[1])[:, None] - top[:, 1, None, None]
    sin, cos = down[..., None, None].unbind(1)
    x, y = layout.x[:, :1, None] + 2 * (x * cos - y * sin), layout.y[:, :1, None] + 2 * (x * sin + y * cos)
    grid, half = torch.stack([(2 * x + 1) / SPRITE[0] - 1, (2 * y + 1) / SPRITE[1] - 1], 3), len(x) // 2
    parts = (functional.avg_pool2d(sprites[:half], 2), grid[:half]), (sprites[half:], grid[half:])
    colour, cover = torch.cat([functional.grid_sample(*part, align_corners=False) for part in parts]).split([3, 1], 1)

    shadow = dice.uniform(0.08, 0.55, 1, 1)
    light = 1 - shadow * functional.avg_pool2d(cover, 4, 1, 2)[:, 0, :-1, :-1]
    base = [each.gather(1, layout.number[:, None] - 1)[..., None] for each in (layout.x, layout.y + layout.depth)]
    x, y = (x - base[0]) / layout.wide[:, :1, None], (y - base[1]) / layout.tall[:, :1, None]
    cast = dice.chance(SHADOWED, 1, 1)
    for reach, darkness, softness in (
        (0.35, 1.8 * shadow, dice.uniform(0.12, 0.6, 1, 1)),
        (0.16, dice.uniform(0.3, 0.9, 1, 1) * dice.chance(0.5, 1, 1), dice.uniform(0.05, 0.15, 1, 1)),
    ):
        radii = torch.hypot(x - dice.uniform(-reach, reach, 1, 1), y - dice.uniform(-reach, reach, 1, 1))
        light = light * (1 - cast * darkness * (0.5 + (1 - radii) / softness).clamp(0, 1))
    return torch.lerp(tables * light[:, None], colour, cover)
