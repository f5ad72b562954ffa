"""The seam reader: follows the chips down the unrolled side of a stack.

For each row it gives the share of a chip there, and where within a chip the row lies. That place is an angle, a full
turn to a chip, given as a vector whose length is its certainty. Counting turns is exact where summing shares drifts.
"""

import math
from collections import defaultdict
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import convolution, recoloured, row_convolution, standardised, surprise
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.weights.formats import STACK_SCALE, side_crop, side_rows

BATCH_ROWS = 4600
CHANNELS = 48
LEAST_TILT, LEAST_DIAMETER = 24, 38  # below these there is nothing to follow


class SeamReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(convolution(3, 16, (1, 2)), convolution(16, 32), convolution(32, 32, (1, 2)))
        self.across = row_convolution(32, CHANNELS, (1, 4), 1)
        self.down = nn.ModuleList(
            row_convolution(CHANNELS, CHANNELS, (3, 1), reach) for reach in (1, 2, 4, 8, 16, 32, 5, 3, 1)
        )
        self.head = nn.Conv2d(CHANNELS, 4, 1)

    def forward(self, sides: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For each row: the logit of being on the stack's side, the share of a chip if so, and the place in a chip."""
        rows = self.across(self.body(standardised(sides, 6)))
        for layer in self.down:
            rows = rows + layer(rows)
        with torch.autocast("cpu", enabled=False):
            inside, share, place = self.head(rows.float() / 2)[..., 0].split([1, 1, 2], 1)
        return inside[:, 0], (share[:, 0] / 2 - 1.5).exp(), place


def _sample(picture: Image, stack: StackLabel, rows: int, rng: Random) -> tuple[Image, Floats, float]:
    """The crop, how many chips lie above each row's middle, and the share of a chip in a row."""
    looseness = rng.choice([0.01, 0.02, 0.04])
    top = stack.top + np.array([rng.gauss(0, looseness), rng.gauss(0, looseness)]) * stack.diameter
    diameter = stack.diameter * math.exp(rng.gauss(0, 1.5 * looseness))
    way = stack.base - stack.top + stack.down * stack.diameter * 0.5
    turn = math.atan2(way[1], way[0]) + rng.gauss(0, 0.03)
    down = np.array([math.cos(turn), math.sin(turn)])
    rims = np.maximum.accumulate(stack.rims + (stack.top - top) @ down) / diameter * STACK_SCALE[1]
    pitch = max(1.2, (rims[-1] - rims[0]) / (len(rims) - 1))
    sag = (stack.rims[0] + stack.rims[-1] - stack.length * stack.diameter) / 2 / diameter
    crop = side_crop(picture, top, down, diameter, sag + rng.gauss(0, 0.045), rows)
    ends = [rims[0] - 1000 * pitch, *rims + np.arange(len(rims)) * 1e-3, rims[-1] + 1000 * pitch]
    chips = np.interp(np.arange(rows), ends, [-999.5, *np.arange(len(rims)) + 0.5, len(rims) + 999.5])
    return crop[:, ::-1] if rng.random() < 0.5 else crop, chips, 1 / pitch


def stepper(examples: list[Example]) -> Step:
    by_rows: dict[int, list[tuple[Example, StackLabel]]] = defaultdict(list)
    for example in examples:
        for stack in example.stacks:
            if len(stack.rims) > 1 and stack.tilt > LEAST_TILT and stack.diameter > LEAST_DIAMETER:
                by_rows[side_rows(stack.length)].append((example, stack))
    heights = sorted(by_rows)
    weights = [len(by_rows[rows]) * rows for rows in heights]

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        rows = rng.choices(heights, weights)[0]
        nearby = [by_rows[other] for other in heights if other == rows or -64 <= other - rows < 0]
        chosen = [rng.choice(rng.choice([by_rows[rows], *nearby])) for _ in range(BATCH_ROWS // rows)]
        crops, above, shares = zip(
            *(_sample(example.picture(), stack, rows, rng) for example, stack in chosen), strict=True
        )
        chips, share = torch.tensor(np.array(above)).float(), torch.tensor(shares).float()[:, None]
        numbers = torch.tensor([len(stack.rims) for _, stack in chosen])[:, None]
        inside = (torch.minimum(chips, numbers - chips) / share + 0.5).clamp(0, 1)
        with half_precision():
            found_inside, found_share, place = network(recoloured(as_batch(list(crops)), rng))
        return {
            "inside": 6 * functional.binary_cross_entropy_with_logits(found_inside, inside),
            "share": 3 * ((found_share / share).log().abs() * inside).sum() / inside.sum(),
            "place": 1.5 * (surprise(place, chips) * inside).sum() / inside.sum(),
        }

    return step
