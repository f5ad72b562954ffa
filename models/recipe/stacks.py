"""The stack reader: counts a bet or a pile as the table's camera sees it, and names each chip's colour.

From that far a chip's edge is two or three pixels tall, too fine for the seam reader to follow. This network is
trained on such views alone, where it can rely on true geometry, and gives the odds of every count directly.
"""

import math
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import default_collate

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import convolution, recoloured, standardised
from upcard.models.recipe.levels import by_chip, chip_head, chips_above, count_odds, level_losses, level_targets
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.recipe.misplaced import near
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    LEVEL_FACE_ROWS,
    LEVEL_HEADROOM,
    LEVEL_SIDE_ROWS,
    LEVEL_WIDTH,
    MOST_LEVELS,
    level_crop,
)

BATCH = 48
CHANNELS = 64
FACE_ROWS, SIDE_ROWS = LEVEL_FACE_ROWS // 2, LEVEL_SIDE_ROWS // 2  # after the network's one halving
RIM_ROW = FACE_ROWS + round(LEVEL_HEADROOM * SIDE_ROWS)
USUAL_ERRORS = (0.03, 0.03, 0.04, 0.12, 5.0)  # across and down in diameters, log size, radians of turn, degrees of tilt


def _layer(inputs: int, kernel: tuple[int, int], reach: int) -> nn.Module:
    padding = 0, reach * (kernel[1] // 2)
    layer = nn.Conv2d(inputs, CHANNELS, kernel, padding=padding, dilation=(1, reach), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(CHANNELS), nn.ReLU())


class StackReader(nn.Module):
    """It lays the crop on its side, since a CPU convolves long rows twice as fast as tall columns."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, (2, 1)), convolution(16, 32, 2), convolution(32, 48, (2, 1)), convolution(48, 48)
        )
        self.across = _layer(48, (LEVEL_WIDTH // 8, 1), 1)
        self.depth = nn.Parameter(0.3 * torch.randn(1, CHANNELS, 1, FACE_ROWS + SIDE_ROWS))
        self.tilt = nn.Conv2d(1, CHANNELS, 1)
        self.down = nn.ModuleList(_layer(CHANNELS, (1, 3), reach) for reach in (1, 2, 4, 8, 16, 5, 2, 1))
        self.row_head = nn.Conv2d(CHANNELS, 3, 1)
        self.chip_head = chip_head(CHANNELS)
        self.whole_head = nn.Sequential(
            nn.Linear(4 * CHANNELS + MOST_LEVELS, 128), nn.ReLU(), nn.Linear(128, MOST_LEVELS + 1 + len(USUAL_ERRORS))
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """The logits of each count from one up; how far the crop was misplaced; each chip's colour logits, and its
        body's ink; and, for training, the chips down to each row and the place in a chip there.
        """
        sideways = crops[:, :3].permute(0, 3, 2, 1).contiguous().permute(0, 3, 1, 2)  # with channels last in memory
        rows = self.across(self.body(standardised(sideways, 12)))
        rows = rows + self.depth + self.tilt(crops[:, 3:, :1, :1] / 12 - 3)
        for layer in self.down:
            rows = rows + layer(rows)
        with torch.autocast("cpu", enabled=False):
            rows = rows.float() / 3
            share, place = self.row_head(rows)[:, :, 0, FACE_ROWS:].split([1, 2], 1)
            share = functional.softplus(share - 2)
            reached, rows = share.cumsum(2), rows[:, :, 0]
            face, side = rows[:, :, :RIM_ROW].mean(2), rows[:, :, FACE_ROWS:]
            colours, inks = self.chip_head(by_chip(side, share, face))[..., 0].split([len(CHIP_COLOURS), 3], 1)
            odds, error = count_odds(self.whole_head, [face, rows[:, :, RIM_ROW]], side, share, reached[:, :, -1])
        return odds, error * torch.tensor(USUAL_ERRORS), colours, inks, reached[:, 0], place


@dataclass(frozen=True, slots=True)
class Sample:
    crop: Image
    half: float  # a chip, in rows of the side
    error: Floats
    stack: StackLabel  # with its rims in those rows


def _sample(picture: Image, stack: StackLabel, rng: Random) -> Sample:
    """A first look is as loose as the fitter, and a second nearly right."""
    looseness = rng.choice([0.3, 0.3, 1])
    turn = rng.gauss(0, looseness * (0.07 + 0.25 * math.exp(-5 * stack.length - stack.tilt / 60)))
    guess, tilt = near(stack, 0.025 * looseness, turn, rng), abs(stack.tilt + rng.gauss(0, 2 + 3.5 * looseness))
    offset = (stack.top - guess.top) / guess.diameter
    across, down = offset @ (guess.down[1], -guess.down[0]), offset @ guess.down
    error = np.array([across, down, math.log(stack.diameter / guess.diameter), turn, stack.tilt - tilt])
    depths = stack.rims / guess.diameter + down - math.cos(math.radians(tilt)) / 2
    half = max(0.5, 0.04 * math.sin(math.radians(stack.tilt)) * SIDE_ROWS)
    crop = level_crop(picture, guess.top, guess.down, guess.diameter, tilt)
    if rng.random() < 0.5:
        crop, error = crop[:, ::-1], error * (-1, 1, 1, -1, 1)
    return Sample(crop, half, error, replace(stack, rims=(depths + LEVEL_HEADROOM) * SIDE_ROWS))


def _losses(outputs: tuple[Tensor, ...], batch: list[Sample]) -> dict[str, Tensor]:
    odds, error, *rest = outputs
    true_error = torch.tensor(np.array([sample.error for sample in batch])).float()
    targets = default_collate([level_targets(sample.stack) for sample in batch])
    above = chips_above(targets["rims"], targets["number"], torch.tensor([[each.half] for each in batch]), SIDE_ROWS)
    losses = level_losses([odds, *rest], targets, above)
    return losses | {"place": 1.5 * ((error - true_error) / torch.tensor(USUAL_ERRORS)).abs().mean()}


def stepper(examples: list[Example]) -> Step:
    stacks = [(example, stack) for example in examples for stack in example.stacks]

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        batch = [_sample(example.picture(), stack, rng) for example, stack in rng.choices(stacks, k=BATCH)]
        pictures, tilts = as_batch([sample.crop for sample in batch]).split([3, 1], 1)
        with half_precision():
            outputs = network(torch.cat([recoloured(pictures, rng), tilts], 1))
        return _losses(outputs, batch)

    return step
