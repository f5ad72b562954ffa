"""The flank reader's crops, cut about as far from each stack as the stack reader leaves them."""

import torch
from torch import Tensor
from torch.nn import functional

from upcard.models.recipe.bulk.dice import Dice, constant, steps
from upcard.models.recipe.levels import Batch
from upcard.models.weights.formats import (
    EDGE_HEADROOM,
    EDGE_PITCH,
    FLANK_BEHIND,
    FLANK_ERRORS,
    FLANK_FACE_ROWS,
    FLANK_REACH,
    FLANK_SIDE_ROWS,
    FLANK_WIDTH,
    THICKNESS,
)

# Each crop's errors spread by one of these times FLANK_ERRORS, with these odds. On drawn stacks the stack reader does a
# little better than the tightest, and on real chips it can be far out.
LOOSENESS = (1.0, 2.0, 4.0), (15, 4, 1)
LANES = 0.0, -0.38, 0.38  # diameters across: a chip that is hidden at the front may show at one side


def misplaced_crops(stacks: Batch, dice: Dice) -> tuple[Tensor, Batch]:
    """The crops, every other one mirrored, with the row of each chip's edge in each lane, and their placing errors."""
    error = dice.gauss(1, 5) * dice.choice(*LOOSENESS)[:, None]
    aside, lower, turn, size, steeper = (error * constant(*FLANK_ERRORS)).split(1, 1)
    true_diameter, true_tilt = stacks["diameter"][:, None], stacks["tilt"][:, None]
    diameter, tilt = true_diameter * size.exp(), (true_tilt + steeper).clamp(12)
    roll = torch.atan2(*stacks["down"].T)[:, None] + turn
    down = torch.cat([roll.sin(), roll.cos()], 1)
    top = stacks["top"] + (lower * down + aside * down.flip(1) * constant(1, -1)) * diameter
    crops = flank_crops(stacks["picture"].float(), top, down, diameter[:, 0], tilt[:, 0])

    lanes = constant(*LANES)[:, None, None]
    x = (stacks["slips"] + lanes * true_diameter) / diameter
    y = (stacks["rims"] + (_sag(lanes, true_tilt) - _sag(0 * lanes, true_tilt)) * true_diameter) / diameter
    across, drops = x * turn.cos() - y * turn.sin() - aside, x * turn.sin() + y * turn.cos() - lower
    rims = ((drops - _sag(across, tilt)) / (THICKNESS * tilt.deg2rad().sin()) + EDGE_HEADROOM) * EDGE_PITCH

    crops[::2], rims[1:, ::2] = crops[::2].flip(3), rims[1:, ::2].flip(0)
    error[::2] *= constant(-1, 1, -1, 1, 1)
    return crops, {"rims": rims.transpose(0, 1).contiguous(), "error": error}


def _sag(across: Tensor, tilt: Tensor) -> Tensor:
    """How far the front of a chip's outline lies below its middle, in diameters."""
    return tilt.deg2rad().cos() * (0.25 - across.square()).clamp(0.04).sqrt()


def flank_crops(pictures: Tensor, top: Tensor, down: Tensor, diameter: Tensor, tilt: Tensor) -> Tensor:
    cos, edge = tilt[:, None].deg2rad().cos(), THICKNESS * tilt[:, None].deg2rad().sin()
    fine, front = 2 * FLANK_FACE_ROWS, -EDGE_HEADROOM * edge
    face = torch.lerp(-cos - FLANK_BEHIND, front, (steps(fine) + 0.5) / fine)
    depths = torch.cat([face, front + (steps(FLANK_SIDE_ROWS) + 0.5) / EDGE_PITCH * edge], 1)
    across = (2 * steps(FLANK_WIDTH) / (FLANK_WIDTH - 1) - 1) * FLANK_REACH
    drops = depths[..., None] + _sag(across, tilt[:, None, None])
    (x, y), (step_x, step_y) = top.T[..., None, None], (down.T * diameter)[..., None, None]
    x, y = x + drops * step_x + across * step_y, y + drops * step_y - across * step_x
    grid = torch.stack([2 * x / (pictures.shape[3] - 1) - 1, 2 * y / (pictures.shape[2] - 1) - 1], 3)
    face, side = functional.grid_sample(pictures, grid, "bicubic", "border", True).clamp(0, 255).tensor_split([fine], 2)
    crops = torch.cat([functional.avg_pool2d(face, (2, 1)), side], 2)
    return torch.cat([crops, tilt[:, None, None, None].expand_as(crops[:, :1])], 1).round()
