"""The flank reader: counts a far stack and names its lower chips, where the smaller readers are in doubt.

From high up a chip's edge is as thin as an untidy stack's wander, so the count lies in marks a pixel wide: where each
chip's spots are, and how it juts out at the sides. Learning those takes tens of millions of stacks, and so a GPU.
"""

from functools import cache
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.recipe.bulk.cropping import LANES, misplaced_crops
from upcard.models.recipe.bulk.dice import DEVICE, ON_GPU, Dice
from upcard.models.recipe.bulk.supply import BATCH, LONE, Supply
from upcard.models.recipe.layers import Attending, Residual, convolution, recoloured, standardised
from upcard.models.recipe.levels import Batch, by_chip, chip_head, chips_above, count_odds, level_losses, row_losses
from upcard.models.recipe.loop import Step, half_precision
from upcard.models.recipe.scenes import Materials
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    EDGE_PITCH,
    FLANK_ERRORS,
    FLANK_FACE_ROWS,
    FLANK_SIDE_ROWS,
    FLANK_WIDTH,
    MOST_LEVELS,
)

CELL = 2, 4  # the crop's rows and columns in each of the first cells
FACE_ROWS, SIDE_ROWS, PITCH = (rows // CELL[0] for rows in (FLANK_FACE_ROWS, FLANK_SIDE_ROWS, EDGE_PITCH))
ROWS, COLUMNS = FACE_ROWS + SIDE_ROWS, FLANK_WIDTH // CELL[1]
CELL_CHANNELS, ROW_CHANNELS = 128, 256
LOSS_WEIGHTS = {"count": 2, "rows": 0.7, "seams": 1.5, "colour": 0.6, "sides": 1, "place": 0.3}
SWAPPED = BATCH // 6  # crops whose colours are swapped about, and so teach no names


class FlankReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(4 * CELL[0] * CELL[1], CELL_CHANNELS)
        self.place = nn.Parameter(0.2 * torch.randn(1, CELL_CHANNELS, ROWS, COLUMNS))
        self.body = nn.Sequential(
            Residual(CELL_CHANNELS),
            convolution(CELL_CHANNELS, CELL_CHANNELS, (1, 2)),
            *(Residual(CELL_CHANNELS) for _ in range(3)),
        )
        self.across = nn.Linear(CELL_CHANNELS * COLUMNS // 2, ROW_CHANNELS)
        self.depth = nn.Parameter(0.5 * torch.randn(1, ROWS, ROW_CHANNELS))
        self.down = nn.Sequential(*(Attending(ROW_CHANNELS) for _ in range(6)), nn.LayerNorm(ROW_CHANNELS))
        self.row_head = nn.Linear(ROW_CHANNELS, 3 * len(LANES))
        self.chip_head = chip_head(ROW_CHANNELS)
        self.whole_head = nn.Sequential(
            nn.Linear(3 * ROW_CHANNELS + MOST_LEVELS, 256),
            nn.ReLU(),
            nn.Linear(256, MOST_LEVELS + 1 + len(FLANK_ERRORS)),
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """The logits of each count from one up; each chip's colour logits, and its body's ink; for training, the chips
        down to each row and the place in a chip there, along each lane; and how far the crop was misplaced.
        """
        planes = torch.cat([standardised(crops[:, :3], 12), crops[:, 3:] / 12 - 3], 1)
        cells = planes.reshape(-1, 4, ROWS, CELL[0], COLUMNS, CELL[1]).permute(0, 2, 4, 1, 3, 5).flatten(3)
        cells = self.stem(cells.permute(0, 3, 1, 2))
        # The cast keeps training in 16 bits. In an export it would lose the name that thawing finds this by.
        cells = self.body(cells + (self.place.to(cells.dtype) if self.training else self.place))
        rows = self.down(self.across(cells.permute(0, 2, 3, 1).flatten(2)) + self.depth)
        with torch.autocast(crops.device.type, enabled=False):
            face, side = rows.float().split([FACE_ROWS, SIDE_ROWS], 1)
            lanes = self.row_head(side).transpose(1, 2).reshape(-1, len(LANES), 3, SIDE_ROWS)
            shares, face, side = functional.softplus(lanes[:, :, 0] - 2), face.mean(1), side.transpose(1, 2)
            reached, share = shares.cumsum(2), shares[:, :1]
            colours, inks = self.chip_head(by_chip(side, share, face))[..., 0].split([len(CHIP_COLOURS), 3], 1)
            odds, error = count_odds(self.whole_head, [face], side, share, reached[:, :1, -1])
        return odds, colours, inks, reached, lanes[:, :, 1:], error


def losses(network: nn.Module, crops: Tensor, targets: Batch) -> dict[str, Tensor]:
    with half_precision(DEVICE):
        odds, colours, inks, reached, place, error = network(crops)
    front, *sides = (
        chips_above(rims / CELL[0], targets["number"], PITCH / 2, SIDE_ROWS) for rims in targets["rims"].unbind(1)
    )
    found = level_losses((odds, colours, inks, reached[:, 0], place[:, 0]), targets, front, SWAPPED)
    # Only the lone stacks are labelled with how far each chip lies to one side.
    at_sides = reached[:LONE, 1:].flatten(0, 1), place[:LONE, 1:].flatten(0, 1)
    found["sides"] = torch.stack(row_losses(*at_sides, torch.stack(sides, 1)[:LONE].flatten(0, 1))).sum()
    found["place"] = (error - targets["error"]).abs().mean()
    return {name: loss * LOSS_WEIGHTS[name] for name, loss in found.items()}


def stepper(materials: Materials) -> Step:
    supply, compiled = Supply(materials), cache(torch.compile)

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        stacks = supply.stacks(rng)
        crops, labels = misplaced_crops(stacks, Dice(rng, BATCH))
        crops[:SWAPPED, :3] = torch.stack([crops[:SWAPPED, channel] for channel in rng.sample(range(3), 3)], 1)
        crops[:, :3] = recoloured(crops[:, :3], rng)
        targets = {name: stacks[name] for name in ("number", "colours", "inks")} | labels
        return (compiled(losses) if ON_GPU and network.training else losses)(network, crops, targets)

    return step
