"""The counter: says whether a crop shows chips, and how many of what colour.

Each output row gives the share of a chip that lies in it. Where seams show, each chip is a peak; where they do not,
the shares follow from the stack's height. Either way their sum is the count.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import convolution, recoloured, row_convolution, standardised
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.recipe.misplaced import decoy, near
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    STACK_ROW_STEP,
    STACK_SCALE,
    STACK_TOP,
    STACK_WIDTH,
    cut,
    stack_frame,
    stack_rows,
)

BATCH = 40
FALSE_SHARE = 0.16
CHANNELS = 64
TOP_ROW = int(STACK_TOP[1]) // STACK_ROW_STEP
COLOURS = len(CHIP_COLOURS)


class Counter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, (1, 2)), convolution(16, 32, 2), convolution(32, 32), convolution(32, 48, (1, 2))
        )
        self.across = row_convolution(48, CHANNELS, (1, STACK_WIDTH // 8), 1)
        self.down = nn.ModuleList(
            row_convolution(CHANNELS, CHANNELS, (3, 1), reach) for reach in (1, 2, 4, 8, 16, 24, 3, 1)
        )
        self.row_head = nn.Conv2d(CHANNELS, 1 + COLOURS + 3, 1)
        self.top_head = nn.Sequential(nn.Linear(3 * CHANNELS, 128), nn.ReLU(), nn.Linear(128, 2 + COLOURS + 6 + 3 + 1))
        self.depth = nn.Conv2d(1, CHANNELS, 1)
        self.row_head.bias.data[0] = -3

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """For each row: share, colour logits, body colour. Then for the whole: the logit of being chips, the count's
        likely error, the top chip's colour logits, its body and spot colours, the top face's offset and log size, and
        the logit of its being a single chip.
        """
        rows = self.across(self.body(standardised(crops, 12)))
        # Rows know how far below the top face they are, up to the lowest place where its rim can be.
        depth = (torch.ones_like(rows[:1, :1]).float().cumsum(2) / TOP_ROW - 1).clamp(max=1.2)
        rows = rows + self.depth(depth)
        for layer in self.down:
            rows = rows + layer(rows)
        with torch.autocast("cpu", enabled=False):
            rows = rows.float()
            shares, colours, bodies = self.row_head(rows)[..., 0].split([1, COLOURS, 3], 1)
            shares, rows = functional.softplus(shares), rows[..., 0]
            counted = (rows * shares.detach()).sum(2) / (shares.detach().sum(2) + 1)
            summary = torch.cat([rows[:, :, TOP_ROW], rows[:, :, 4 : 2 * TOP_ROW].mean(2), counted], 1)
            chip, error, colour, inks, place, single = self.top_head(summary / 4).split([1, 1, COLOURS, 6, 3, 1], 1)
        error = functional.softplus(error[:, 0]) + 0.04
        return shares[:, 0], colours, bodies, chip[:, 0], error, colour, inks, place / 8, single[:, 0]


@dataclass(frozen=True, slots=True)
class Sample:
    crop: Image
    shares: Floats
    layers: Floats  # for each row, which chip is nearest
    place: Floats
    stack: StackLabel | None


def _sample(picture: Image, stack: StackLabel, rows: int, rng: Random) -> Sample:
    """Cut a stack out as loosely as the fitter would place it."""
    turn = rng.gauss(0, 0.04 + 3 * math.exp(-12 * stack.length - stack.tilt / 10))
    guess = near(stack, rng.choice([0.01, 0.02, 0.045]), turn, rng)
    frame, diameter = stack_frame(guess.top, guess.down, guess.diameter), guess.diameter
    true_top = cv2.invertAffineTransform(frame) @ (*stack.top, 1)
    rims = (true_top[1] + stack.rims / diameter * STACK_SCALE[1]) / STACK_ROW_STEP
    pitch = (rims[-1] - rims[0]) / max(1, len(rims) - 1)
    distances = np.arange(rows // STACK_ROW_STEP) - rims[:, None]
    peaks = np.exp(-0.5 * (distances / (max(0.7, 0.3 * pitch) if pitch else 1.2)) ** 2)
    shares = (peaks / (peaks.sum(1, keepdims=True) + 1e-6)).sum(0)
    crop = cut(picture, frame, (STACK_WIDTH, rows))
    place = np.array([*(true_top - STACK_TOP) / STACK_SCALE, math.log(stack.diameter / diameter)])
    if rng.random() < 0.5:
        crop, place = crop[:, ::-1], place * (-1, 1, 1)
    return Sample(crop, shares, np.abs(distances).argmin(0), place, stack)


def _false_sample(example: Example, rows: int, rng: Random) -> Sample | None:
    picture = example.picture()
    if not (guess := decoy(example, picture, rng)):
        return None
    frame = stack_frame(guess.top, guess.down, guess.diameter)
    nothing = np.zeros(rows // STACK_ROW_STEP, int)
    return Sample(cut(picture, frame, (STACK_WIDTH, rows)), nothing, nothing, np.zeros(3), None)


def _losses(outputs: tuple[Tensor, ...], batch: list[Sample]) -> dict[str, Tensor]:
    real = [(sample, sample.stack) for sample in batch if sample.stack]
    is_chip = functional.binary_cross_entropy_with_logits(
        outputs[3], torch.tensor([float(bool(s.stack)) for s in batch])
    )
    shares, colours, bodies, _, error, colour, inks, place, single = (output[: len(real)] for output in outputs)

    def wanted(rows: list[Floats]) -> Tensor:
        return torch.from_numpy(np.array(rows)).float()

    true_shares = wanted([sample.shares for sample, _ in real])
    counts = true_shares.sum(1).clamp(min=1)
    weights = true_shares.clamp(max=1) / true_shares.clamp(max=1).sum()
    row_colours = wanted([np.array(stack.colours)[sample.layers] for sample, stack in real]).long()
    row_bodies = wanted([np.array(stack.bodies)[sample.layers].T / 255 for sample, stack in real])
    numbers = wanted([np.array(len(stack.rims)) for _, stack in real])
    miss = (shares.sum(1) - numbers).abs()
    divergence = shares - true_shares + torch.xlogy(true_shares, true_shares) - true_shares * (shares + 1e-5).log()
    return {
        "chip": is_chip,
        "single": 0.6 * functional.binary_cross_entropy_with_logits(single, (numbers == 1).float()),
        "rows": (divergence.sum(1) / counts.sqrt()).mean(),
        "count": 0.12 * (miss / error.detach().clamp(min=0.3)).mean(),
        "error": 0.2 * (miss.detach() / error + error.log()).mean(),
        "colour": 0.6 * functional.cross_entropy(colour, torch.tensor([stack.colours[0] for _, stack in real]))
        + 0.4 * (functional.cross_entropy(colours, row_colours, reduction="none") * weights).sum(),
        "inks": 2 * (inks - wanted([np.array(stack.bodies[0] + stack.spots) / 255 for _, stack in real])).abs().mean()
        + ((bodies - row_bodies).abs().mean(1) * weights).sum(),
        "place": 16 * (place - wanted([sample.place for sample, _ in real])).abs().mean(),
    }


def stepper(examples: list[Example], mined: list[Example]) -> Step:
    """A batch shares one crop height, so stacks are sorted by the height they need."""
    by_rows: dict[int, list[tuple[Example, StackLabel]]] = defaultdict(list)
    for example in examples:
        for stack in example.stacks:
            if stack.diameter > 24:
                by_rows[stack_rows(stack.length)].append((example, stack))
    heights, decoys = sorted(by_rows), [tile for tile in mined if tile.mistaken_for_chips] or examples
    # Tall stacks are few, and the hardest.
    weights = [len(by_rows[rows]) ** 0.85 for rows in heights]

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        rows = rng.choices(heights, weights)[0]
        size = BATCH * heights[0] // rows
        nearby = [by_rows[other] for other in heights if -64 <= other - rows <= 0]
        chosen = (rng.choice(rng.choice([by_rows[rows]] * 2 + nearby)) for _ in range(round(size * (1 - FALSE_SHARE))))
        batch = [_sample(example.picture(), stack, rows, rng) for example, stack in chosen]
        while len(batch) < size:
            if sample := _false_sample(rng.choice(rng.choice([examples, decoys, decoys])), rows, rng):
                batch.append(sample)
        with half_precision():
            outputs = network(recoloured(as_batch([sample.crop for sample in batch]), rng))
        return _losses(outputs, batch)

    return step
