"""What the two readers of a far stack share: each gives every row its share of a chip, and the shares add up."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from upcard.models.art.paint import Floats
from upcard.models.recipe.labels import StackLabel
from upcard.models.recipe.layers import surprise
from upcard.models.weights.formats import MOST_LEVELS

COUNTS = torch.arange(1, MOST_LEVELS + 1)
CHIP_SPREAD = 0.3  # in chips: the rows that speak for one chip's colour


def by_chip(side: Tensor, share: Tensor, face: Tensor) -> Tensor:
    """For each chip from the top down, the features of its own rows and of the top face."""
    apart = (share.cumsum(2) - share / 2 - COUNTS[:, None] + 0.5) / CHIP_SPREAD
    weights = (share * torch.exp(-0.5 * apart.square().clamp(max=30))).detach()
    chips = torch.einsum("bcr,bkr->bck", side, weights / (weights.sum(2, keepdim=True) + 0.05))
    return torch.cat([chips, face[..., None].expand_as(chips)], 1)[..., None]


def chips_above(rims: Floats, half: float, rows: int) -> Floats:
    """How many lie above the top, the middle and the bottom of each row. `rims` and `half` a chip are in rows."""
    rims = np.maximum.accumulate(rims) + np.arange(len(rims)) * 1e-3
    ends = [rims[0] - half, *rims, rims[-1] + half]
    return np.asarray(np.interp(np.arange(2 * rows + 1) / 2, ends, [0, *np.arange(len(rims)) + 0.5, len(rims)]))


def level_losses(outputs: Sequence[Tensor], above: list[Floats], stacks: list[StackLabel]) -> dict[str, Tensor]:
    odds, colours, inks, reached, place = outputs
    chips = torch.tensor(np.array(above)).float()
    shares = chips[:, 2::2] - chips[:, :-1:2]
    found_shares = reached.diff(prepend=torch.zeros(len(stacks), 1))
    numbers = torch.tensor([len(stack.rims) for stack in stacks])
    present = numbers[:, None] >= COUNTS
    true_colours = torch.tensor([colour for stack in stacks for colour in stack.colours])
    true_inks = torch.tensor([body for stack in stacks for body in stack.bodies]) / 255
    inside = (3 * shares).clamp(max=1)
    return {
        "count": functional.cross_entropy(odds, numbers - 1),
        "rows": 0.8 * (reached - chips[:, 2::2]).abs().mean() + 3 * (found_shares - shares).abs().mean(),
        "seams": 0.5 * (surprise(place, chips[:, 1::2]) * inside).sum() / inside.sum(),
        "colour": 0.7 * functional.cross_entropy(colours.mT[present], true_colours)
        + (inks.mT[present] - true_inks).abs().mean(),
    }
