"""What the readers of a far stack share: each gives every row its share of a chip, and the shares add up."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.recipe.labels import StackLabel
from upcard.models.recipe.layers import surprise
from upcard.models.weights.formats import CHIP_COLOURS, MOST_LEVELS

CHIP_SPREAD = 0.3  # in chips: the rows that speak for one chip's colour

Batch = dict[str, Tensor]  # or one sample of it


def count_odds(head: nn.Module, top: list[Tensor], side: Tensor, share: Tensor, total: Tensor) -> tuple[Tensor, Tensor]:
    """The logits of each count from one up, drawn towards the shares' `total`, and whatever else the head says."""
    misses = (total - torch.arange(1, MOST_LEVELS + 1, device=total.device)).abs()
    along = (side * share.detach()).sum(2) / (total.detach() + 0.5)
    answers = head(torch.cat([*top, along, side.mean(2), torch.exp(-misses.detach())], 1))
    odds, trust = answers[:, :MOST_LEVELS], answers[:, MOST_LEVELS : MOST_LEVELS + 1]
    return odds - functional.softplus(trust + 1) * misses, answers[:, MOST_LEVELS + 1 :]


def by_chip(side: Tensor, share: Tensor, face: Tensor) -> Tensor:
    """For each chip from the top down, the features of its own rows and of the top face."""
    middles = torch.arange(MOST_LEVELS, device=side.device)[:, None] + 0.5
    apart = (share.cumsum(2) - share / 2 - middles) / CHIP_SPREAD
    weights = (share * torch.exp(-0.5 * apart.square().clamp(max=30))).detach()
    chips = torch.einsum("bcr,bkr->bck", side, weights / (weights.sum(2, keepdim=True) + 0.05))
    return torch.cat([chips, face[..., None].expand_as(chips)], 1)[..., None]


def chip_head(channels: int) -> nn.Module:
    """From those features, the chip's colour logits and its body's ink."""
    return nn.Sequential(nn.Conv2d(2 * channels, 96, 1), nn.ReLU(), nn.Conv2d(96, len(CHIP_COLOURS) + 3, 1))


def level_targets(stack: StackLabel) -> Batch:
    """Padded to the tallest stack."""
    spare = MOST_LEVELS - len(stack.rims)
    return {
        "number": torch.tensor(len(stack.rims)),
        "rims": torch.from_numpy(np.pad(stack.rims, (0, spare))).float(),
        "colours": torch.tensor(stack.colours + (0,) * spare),
        "inks": torch.tensor(stack.bodies + ((0, 0, 0),) * spare).T / 255,
    }


def chips_above(rims: Tensor, numbers: Tensor, half: Tensor | float, rows: int) -> Tensor:
    """How many lie above the top, the middle and the bottom of each row. `rims` and `half` a chip are in rows."""
    chips, numbers, rims = torch.arange(MOST_LEVELS + 1, device=rims.device), numbers[:, None], rims.cummax(1).values
    foot = rims.gather(1, numbers - 1) + half
    ends = torch.cat([rims[:, :1] - half, torch.where(chips[:-1] < numbers, rims, foot), foot], 1)[..., None]
    rises = functional.pad(torch.minimum(chips + 0.5, numbers), (1, 0)).diff()
    passed = (torch.arange(2 * rows + 1, device=rims.device) / 2 - ends[:, :-1]) / (ends.diff(dim=1) + 1e-3)
    return (passed.clamp(0, 1) * rises[..., None]).sum(1)


def row_losses(reached: Tensor, place: Tensor, chips: Tensor) -> tuple[Tensor, Tensor]:
    """For the chips down to each row, and for the place in a chip there. `chips` is from `chips_above`."""
    shares, found_shares = chips[:, 2::2] - chips[:, :-1:2], functional.pad(reached, (1, 0)).diff()
    inside = (3 * shares).clamp(max=1)
    return (
        0.8 * (reached - chips[:, 2::2]).abs().mean() + 3 * (found_shares - shares).abs().mean(),
        0.5 * (surprise(place, chips[:, 1::2]) * inside).sum() / inside.sum(),
    )


def level_losses(outputs: Sequence[Tensor], targets: Batch, chips: Tensor, unnamed: int = 0) -> dict[str, Tensor]:
    """The colours of the first `unnamed` stacks are not learnt."""
    odds, colours, inks, reached, place = outputs
    named = torch.arange(MOST_LEVELS, device=odds.device) < targets["number"][:, None]
    named[:unnamed] = False
    misnamed = 0.7 * functional.cross_entropy(colours, targets["colours"], reduction="none")
    rows, seams = row_losses(reached, place, chips)
    return {
        "count": functional.cross_entropy(odds, targets["number"] - 1),
        "rows": rows,
        "seams": seams,
        "colour": ((misnamed + (inks - targets["inks"]).abs().mean(1)) * named).sum() / named.sum(),
    }
