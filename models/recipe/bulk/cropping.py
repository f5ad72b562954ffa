"""The flank reader's crops, cut about as far from each stack as the stack reader leaves them."""

import torch
from torch import Tensor
from torch.nn import functional

from upcard.models.recipe.bulk.dice import Dice, steps
from upcard.models.recipe.levels import Batch
from upcard.models.weights.formats import (
    FLANK_BEHIND,
    FLANK_FACE_ROWS,
    FLANK_HEADROOM,
    FLANK_PITCH,
    FLANK_REACH,
    FLANK_SIDE_ROWS,
    FLANK_WIDTH,
    THICKNESS,
)

# On drawn stacks the stack reader does a little better than the tightest of these, and on real chips it can be far out.
SHIFT, TURN, SIZE, TILT = 0.006, 0.045, 0.012, 1.1  # diameters, radians, a share of the diameter, degrees
LOOSENESS = (1.0, 2.0, 4.0), (15, 4, 1)  # and its odds


def misplaced_crops(stacks: Batch, dice: Dice) -> tuple[Tensor, Tensor]:
    """The crops, and each chip's nearest edge in rows of their side."""
    looseness = dice.choice(*LOOSENESS)
    top = stacks["top"] + dice.gauss(SHIFT, 2) * (looseness * stacks["diameter"])[:, None]
    roll = torch.atan2(*stacks["down"].T) + dice.gauss(TURN) * looseness
    diameter = stacks["diameter"] * (dice.gauss(SIZE) * looseness).exp()
    tilt = (stacks["tilt"] + dice.gauss(TILT) * looseness).clamp(12)
    down, radians = torch.stack([roll.sin(), roll.cos()], 1), tilt[:, None].deg2rad()
    depths = (stacks["rims"] + ((stacks["top"] - top) * down).sum(1, True)) / diameter[:, None] - radians.cos() / 2
    rims = (depths / (THICKNESS * radians.sin()) + FLANK_HEADROOM) * FLANK_PITCH
    return flank_crops(stacks["picture"], top, down, diameter, tilt), rims


def flank_crops(pictures: Tensor, top: Tensor, down: Tensor, diameter: Tensor, tilt: Tensor) -> Tensor:
    cos, edge = tilt[:, None].deg2rad().cos(), THICKNESS * tilt[:, None].deg2rad().sin()
    fine, front = 2 * FLANK_FACE_ROWS, -FLANK_HEADROOM * edge
    face = torch.lerp(-cos - FLANK_BEHIND, front, (steps(fine) + 0.5) / fine)
    depths = torch.cat([face, front + (steps(FLANK_SIDE_ROWS) + 0.5) / FLANK_PITCH * edge], 1)
    across = (2 * steps(FLANK_WIDTH) / (FLANK_WIDTH - 1) - 1) * FLANK_REACH
    drops = depths[..., None] + cos[..., None] * (0.25 - across.square()).clamp(0.04).sqrt()
    (x, y), (step_x, step_y) = top.T[..., None, None], (down.T * diameter)[..., None, None]
    x, y = x + drops * step_x + across * step_y, y + drops * step_y - across * step_x
    grid = torch.stack([2 * x / (pictures.shape[3] - 1) - 1, 2 * y / (pictures.shape[2] - 1) - 1], 3)
    face, side = functional.grid_sample(pictures, grid, "bicubic", "border", True).clamp(0, 255).tensor_split([fine], 2)
    crops = torch.cat([functional.avg_pool2d(face, (2, 1)), side], 2)
    return torch.cat([crops, tilt[:, None, None, None].expand_as(crops[:, :1])], 1).round()
