"""The flank reader: counts a far stack and names its lower chips, once the stack reader has said exactly how it lies.

From high up a chip's edge is as thin as an untidy stack's wander, so the count lies in marks a pixel wide: where each
chip's spots are, and how it juts out at the sides. Learning those takes tens of millions of stacks, so most are drawn
in bulk for a single step, and it trains on a GPU if there is one.
"""

from functools import cache
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.recipe.bulk.cropping import misplaced_crops
from upcard.models.recipe.bulk.dice import DEVICE, Dice
from upcard.models.recipe.bulk.supply import Supply
from upcard.models.recipe.layers import Residual, convolution, recoloured, standardised
from upcard.models.recipe.levels import Batch, by_chip, chip_head, chips_above, level_losses, misses
from upcard.models.recipe.loop import Step, half_precision
from upcard.models.recipe.scenes import Materials
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    FLANK_FACE_ROWS,
    FLANK_PITCH,
    FLANK_SIDE_ROWS,
    FLANK_WIDTH,
    MOST_LEVELS,
)

BATCH = 1024 if DEVICE == "cuda" else 24
CHANNELS = 192
FACE_ROWS, SIDE_ROWS, PITCH = FLANK_FACE_ROWS // 2, FLANK_SIDE_ROWS // 2, FLANK_PITCH // 2  # after its one halving
LOSS_WEIGHTS = {"count": 1, "rows": 0.7, "seams": 1.5, "colour": 0.6}


class FlankReader(nn.Module):
    """It lays the crop on its side, as the stack reader does."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 5, 2, 2, bias=False), nn.BatchNorm2d(32), nn.ReLU(inplace=True))
        self.place = nn.Parameter(0.2 * torch.randn(1, 32, FLANK_WIDTH // 2, FACE_ROWS + SIDE_ROWS))
        self.body = nn.Sequential(
            convolution(32, 32),
            convolution(32, 64, (2, 1)),
            Residual(64, (3, 3)),
            convolution(64, 96, (2, 1)),
            Residual(96, (3, 3)),
            Residual(96, (3, 3)),
            nn.Conv2d(96, CHANNELS, (FLANK_WIDTH // 8, 1), bias=False),
            nn.BatchNorm2d(CHANNELS),
        )
        self.depth = nn.Parameter(0.3 * torch.randn(1, CHANNELS, 1, FACE_ROWS + SIDE_ROWS))
        self.tilt = nn.Conv2d(1, CHANNELS, 1)
        self.near = nn.Sequential(*(Residual(CHANNELS, (1, 3), reach) for reach in (1, 2, 4)))
        self.design = nn.Conv2d(2 * CHANNELS, CHANNELS, 1)
        self.far = nn.Sequential(*(Residual(CHANNELS, (1, 3), reach) for reach in (8, 3, 1)))
        self.row_head = nn.Conv2d(CHANNELS, 3, 1)
        self.chip_head = chip_head(CHANNELS)
        self.whole_head = nn.Sequential(
            nn.Linear(3 * CHANNELS + MOST_LEVELS, 192), nn.ReLU(), nn.Linear(192, MOST_LEVELS + 1)
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """As the stack reader answers, less how far the crop was misplaced."""
        sideways = crops[:, :3].permute(0, 3, 2, 1).contiguous().permute(0, 3, 1, 2)
        rows = self.body(self.stem(standardised(sideways, 12)) + self.place)
        rows = self.near(rows + self.depth + self.tilt(crops[:, 3:, :1, :1] / 12 - 3))
        # Every row is told what the set's spots look like, and how sharp the picture is.
        design = torch.cat([part.mean(3, keepdim=True) for part in rows.split([FACE_ROWS, SIDE_ROWS], 3)], 1)
        rows = self.far(rows + self.design(design))
        with torch.autocast(crops.device.type, enabled=False):
            rows = rows.float() / 3
            share, place = self.row_head(rows)[:, :, 0, FACE_ROWS:].split([1, 2], 1)
            share = functional.softplus(share - 2)
            reached, face, side = share.cumsum(2), rows[:, :, 0, :FACE_ROWS].mean(2), rows[:, :, 0, FACE_ROWS:]
            colours, inks = self.chip_head(by_chip(side, share, face))[..., 0].split([len(CHIP_COLOURS), 3], 1)
            total = reached[:, :, -1]
            along = (side * share.detach()).sum(2) / (total.detach() + 0.5)
            summary = torch.cat([face, along, side.mean(2), torch.exp(-misses(total).detach())], 1)
            odds, trust = self.whole_head(summary).split([MOST_LEVELS, 1], 1)
        return odds - functional.softplus(trust + 1) * misses(total), colours, inks, reached[:, 0], place


def losses(network: nn.Module, stacks: Batch, rng: Random) -> dict[str, Tensor]:
    """Half of the crops are mirrored. A sixth have their colours swapped about, and so teach no names."""
    crops, rims = misplaced_crops(stacks, Dice(rng, len(stacks["number"])))
    crops[::2] = crops[::2].flip(3)
    swapped = len(crops) // 6
    crops[:swapped, :3] = torch.stack([crops[:swapped, channel] for channel in rng.sample(range(3), 3)], 1)
    with half_precision(DEVICE):
        outputs = network(torch.cat([recoloured(crops[:, :3], rng), crops[:, 3:]], 1))
    above = chips_above(rims / 2, stacks["number"], PITCH / 2, SIDE_ROWS)
    return {name: loss * LOSS_WEIGHTS[name] for name, loss in level_losses(outputs, stacks, above, swapped).items()}


def stepper(materials: Materials) -> Step:
    supply, compiled = Supply(materials), cache(torch.compile)

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        supply.restock(rng)
        fast = compiled(network) if DEVICE == "cuda" and network.training else network
        return losses(fast, supply.stacks(BATCH, rng), rng)

    return step
