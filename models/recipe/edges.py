"""The edge reader: counts a far stack again, once the stack reader has said exactly how it lies.

Its crop holds the side alone, with every chip equally tall, so none of the network is spent on tilt or scale.
"""

import math
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import default_collate

from upcard.models.art.paint import Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import plain_convolution, recoloured, standardised
from upcard.models.recipe.levels import by_chip, chip_head, chips_above, count_odds, level_losses, level_targets
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.recipe.misplaced import PlacingError
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    EDGE_HEADROOM,
    EDGE_PITCH,
    EDGE_TILTS,
    EDGE_WIDTH,
    LEVEL_WIDTH,
    MOST_LEVELS,
    edge_crop,
    edge_height,
    edge_rows,
)

BATCH, BATCHES_A_STEP = 48, 2  # a batch's crops are equally tall, and short stacks teach other things than tall ones
PITCH = EDGE_PITCH // 2  # after the network's one halving
FACE_ROWS = EDGE_HEADROOM * PITCH
LOSS_WEIGHTS = {"count": 1, "rows": 0.7, "seams": 2, "colour": 0.6}
PLACING_ERROR = PlacingError(shift=0.004, turn=0.04, size=0.013, tilt=0.8)


@dataclass(frozen=True, slots=True)
class Size:
    width: int  # of the crop
    cells: tuple[int, int]  # channels in the first convolution, and in those after it
    blocks: int
    rows: int  # channels along the rows
    reaches: tuple[int, ...]


USUAL = Size(EDGE_WIDTH, (64, 64), 2, 128, (1, 2, 4, 8, 1, 2, 4, 1, 2))
SMALL = Size(LEVEL_WIDTH, (32, 48), 0, 96, (1, 2, 4, 8, 1, 2))  # of older runs, which carry on at that size


def size_of(stored: Path) -> Size:
    """Of a checkpoint, or of exported weights."""
    if stored.suffix == ".pt":
        names = list(torch.load(stored)["network"])
    else:
        names = [tensor.name for tensor in onnx.load(stored).graph.initializer]
    return USUAL if any(name.startswith("blocks.") for name in names) else SMALL


class EdgeReader(nn.Module):
    def __init__(self, size: Size = USUAL) -> None:
        super().__init__()
        self.width, (first, cells), channels = size.width, size.cells, size.rows
        fine = size.width // LEVEL_WIDTH
        self.body = nn.ModuleList(
            [
                plain_convolution(3, first, (5 * fine, 5), (2 * fine, 2)),
                plain_convolution(first, cells, (3, 3), (2, 1)),
                plain_convolution(cells, cells, (3, 3)),
            ]
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(plain_convolution(cells, cells, (3, 3)), nn.ReLU(), plain_convolution(cells, cells, (3, 3)))
            for _ in range(size.blocks)
        )
        self.across = nn.Linear(cells * LEVEL_WIDTH // 4, channels, bias=False)
        self.depth = nn.Parameter(0.3 * torch.randn(1, channels, 1, 2 * FACE_ROWS))
        self.tilt = nn.Conv2d(1, channels, 1)
        self.down = nn.ModuleList(plain_convolution(channels, channels, (1, 3), reach=far) for far in size.reaches)
        self.row_head = nn.Conv2d(channels, 3, 1)
        self.chip_head = chip_head(channels)
        self.whole_head = nn.Sequential(
            nn.Linear(3 * channels + MOST_LEVELS, 96), nn.ReLU(), nn.Linear(96, MOST_LEVELS + 1)
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """As the stack reader answers, less how far the crop was misplaced."""
        with half_precision() if self.training else nullcontext():
            rows = self._rows(crops)
        share, place = self.row_head(rows)[:, :, 0].split([1, 2], 1)
        share, side = functional.softplus(share - 2), rows[:, :, 0]
        reached, face = share.cumsum(2), side[:, :, :FACE_ROWS].mean(2)
        colours, inks = self.chip_head(by_chip(side, share, face))[..., 0].split([len(CHIP_COLOURS), 3], 1)
        odds, _ = count_odds(self.whole_head, [face], side, share, reached[:, :, -1])
        return odds, colours, inks, reached[:, 0], place

    def _rows(self, crops: Tensor) -> Tensor:
        cells = standardised(crops[:, :3].permute(0, 3, 2, 1).contiguous().permute(0, 3, 1, 2), 12)
        for layer in self.body:
            cells = layer(cells).relu_()
        for block in self.blocks:
            cells = cells + 0.3 * block(cells)
        rows: Tensor = self.across(cells.permute(0, 3, 2, 1).flatten(2)).permute(0, 2, 1)[:, :, None].float()
        rows = torch.cat([rows[..., : 2 * FACE_ROWS] + self.depth, rows[..., 2 * FACE_ROWS :]], 3)
        rows = rows + self.tilt(crops[:, 3:, :1, :1] / 12 - 3)
        # The batch takes the place of the picture's height: a CPU is slow on pictures one pixel tall.
        rows = rows.transpose(0, 2).permute(0, 2, 3, 1).contiguous().permute(0, 3, 1, 2)
        for layer in self.down:
            rows = rows + 0.4 * layer(rows.relu())
        return rows.transpose(0, 2) / 3


@dataclass(frozen=True, slots=True)
class Sample:
    crop: Image
    stack: StackLabel  # with its rims in rows of the side


def _sample(picture: Image, stack: StackLabel, width: int, rng: Random) -> Sample:
    """It is cut as long as a rough count calls for."""
    guess, tilt = PLACING_ERROR.placed(stack, rng)
    tilt = max(12, tilt)
    rows = edge_rows(min(MOST_LEVELS, max(1, len(stack.rims) * rng.gauss(1, 0.08) + rng.gauss(0, 0.6))))
    depths = (stack.rims + (stack.top - guess.top) @ guess.down) / guess.diameter - math.cos(math.radians(tilt)) / 2
    rims = (depths / edge_height(tilt) + EDGE_HEADROOM) * PITCH
    crop = edge_crop(picture, guess.top, guess.down, guess.diameter, tilt, rows, width)
    return Sample(crop, replace(stack, rims=rims))


def _cut_samples(examples: list[Example], width: int, rng: Random) -> list[Sample]:
    """Cutting is slow, so it is done once."""
    samples = []
    for example in examples:
        picture = example.picture()
        samples += [_sample(picture, stack, width, rng) for stack in example.stacks if stack.tilt > EDGE_TILTS[0]]
    return samples


def stepper(examples: list[Example], width: int) -> Step:
    samples = _cut_samples(examples, width, Random(0))
    by_height = defaultdict(list)
    for sample in samples:
        by_height[len(sample.crop)].append(sample)

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        totals = dict.fromkeys(LOSS_WEIGHTS, torch.zeros(()))
        for like in rng.choices(samples, k=BATCHES_A_STEP):
            batch = rng.choices(by_height[len(like.crop)], k=BATCH)
            pictures, tilts = as_batch([each.crop[:, :: rng.choice([1, -1])] for each in batch]).split([3, 1], 1)
            outputs = network(torch.cat([recoloured(pictures, rng), tilts], 1))
            targets = default_collate([level_targets(each.stack) for each in batch])
            above = chips_above(targets["rims"], targets["number"], PITCH / 2, len(like.crop) // 2)
            losses = level_losses(outputs, targets, above)
            totals = {name: totals[name] + losses[name] * LOSS_WEIGHTS[name] / BATCHES_A_STEP for name in totals}
        return totals

    return step
