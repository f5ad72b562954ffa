"""The counter: says whether a crop shows chips, and how many of what colour.

Each row of a stack's side gets its share of a chip, and its phase within one. Where seams show, the phase follows
them; where they do not, the shares follow from the stack's height.
"""

import math
from collections import defaultdict
from dataclasses import replace
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import Residual, convolution, recoloured, row_convolution, standardised, surprise
from upcard.models.recipe.loop import UNKNOWN, Step, as_batch, half_precision
from upcard.models.recipe.misplaced import decoy, missized, near
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    FACE_ROWS,
    HEADROOM,
    MOST_CHIPS,
    ROW_STEP,
    SIDE_SCALE,
    SIDE_WIDTH,
    layer_weights,
    side_crop,
    side_rows,
)

BATCH_ROWS = 3600  # a batch has fewer crops when they are tall
DECOYS = 0.14  # of a batch
MISSIZED = 0.3  # of those are chips, but cut far too large or too small
CUT_SHORT = 0.08  # of a batch are stacks that go on below their crop
SWAPPED = 0.05  # of the batches have their colours swapped about, and so teach no names
CHANNELS, COLOURS = 96, len(CHIP_COLOURS)
SHORT = 5  # counts up to this have logits of their own, since a sliver at one side may be all that shows of a chip
ERRORS = 5  # of the crop: across, down, log size, turn and squash
ERROR_UNITS = (0.02, 0.02, 0.025, 0.06, 0.03)
LEAST_DIAMETER = 26
NAMED_LAYERS = 8  # from the top: bets are short, and each of their chips must be named

Sample = dict[str, np.typing.ArrayLike]


class Counter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(7 * ROW_STEP**2, 32),
            convolution(32, 48, (1, 2)),
            Residual(48),
            convolution(48, 64, (1, 2)),
            row_convolution(64, CHANNELS, (1, SIDE_WIDTH // 8), 1),
        )
        self.depth = nn.Conv2d(2, CHANNELS, 1)
        self.near = nn.ModuleList(row_convolution(CHANNELS, CHANNELS, (3, 1), reach) for reach in (1, 2, 4, 8))
        self.context = nn.Linear(2 * CHANNELS, CHANNELS)
        self.far = nn.ModuleList(row_convolution(CHANNELS, CHANNELS, (3, 1), reach) for reach in (14, 5, 2, 1))
        self.row_head = nn.Conv2d(CHANNELS, 4 + COLOURS + 3, 1)
        self.whole_head = nn.Sequential(
            nn.Linear(3 * CHANNELS + SHORT, 192), nn.ReLU(), nn.Linear(192, 2 + SHORT + COLOURS + 6 + ERRORS)
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """For the whole: the logit of being chips, the logits of each count from one up, the top chip's colour logits,
        its body and spots in white light, and how far the crop was misplaced. For each row of the side: the logit of
        being on the stack, the share of a chip if so, the phase, the colour logits, and the body in white light.
        """
        # Logarithms bring out a black chip's edge, and keep the true black that standardising loses.
        logs = (crops[:, :3].clamp(min=0) + 10).log()
        planes = torch.cat(
            [standardised(crops[:, :3], 12), crops[:, 3:] / 40 - 3, logs - logs.mean((1, 2, 3), True)], 1
        )
        rows = self.body(functional.pixel_unshuffle(planes, ROW_STEP).contiguous(memory_format=torch.channels_last))
        face = FACE_ROWS // ROW_STEP
        # Rows know how far they are from the top face's front, as far as that matters.
        depth = torch.ones_like(rows[:1, :1]).float().cumsum(2) / face - 1 - HEADROOM * SIDE_SCALE / FACE_ROWS
        rows = rows + self.depth(torch.cat([depth.clamp(max=1.5), (3 * depth).clamp(-1, 1)], 1))
        for layer in self.near:
            rows = rows + layer(rows)
        both = torch.cat([rows[:, :, : 2 * face].mean((2, 3)), rows[:, :, face:].mean((2, 3))], 1)
        rows = rows + self.context(both / 2)[:, :, None, None]
        for layer in self.far:
            rows = rows + layer(rows)
        with torch.autocast("cpu", enabled=False):
            return self._answers(rows[:, :, :face].float() / 3, rows[:, :, face:].float() / 3)

    def _answers(self, face: Tensor, side: Tensor) -> tuple[Tensor, ...]:
        inside, share, phase, colours, bodies = self.row_head(side)[..., 0].split([1, 1, 2, COLOURS, 3], 1)
        share, side = (share / 2 - 1.3).exp(), side[..., 0]
        chips = inside.sigmoid() * share
        total = chips.sum(2)
        misses = (total - torch.arange(1, MOST_CHIPS + 1)).abs()
        along = (side * chips.detach()).sum(2) / (total.detach() + 0.5)
        summary = [
            face.mean((2, 3)),
            side[:, :, : FACE_ROWS // 2].mean(2),
            along,
            torch.exp(-misses[:, :SHORT].detach()),
        ]
        answers = self.whole_head(torch.cat(summary, 1))
        is_chip, trust, short, colour, inks, error = answers.split([1, 1, SHORT, COLOURS, 6, ERRORS], 1)
        counts = functional.pad(short, (0, MOST_CHIPS - SHORT)) - functional.softplus(2 * trust + 1) * misses
        whole = is_chip[:, 0], counts, 2 * colour, inks, error * torch.tensor(ERROR_UNITS)
        return *whole, inside[:, 0], share[:, 0], 2 * phase, 2 * colours, bodies


def sample(picture: Image, stack: StackLabel, rows: int, rng: Random) -> tuple[Image, Sample]:
    """Cut a stack out as loosely as the fitter would place it, or as well as a second look does."""
    looseness = rng.choice([0.006, 0.012, 0.02, 0.035])
    turn = rng.gauss(
        0, 2 * looseness + 0.05 / (1 + 6 * stack.length) + 3 * math.exp(-12 * stack.length - stack.tilt / 7)
    )
    guess, squash = near(stack, looseness, turn, rng), max(0.02, stack.squash + rng.gauss(0, 1.5 * looseness))
    crop, way = side_crop(picture, replace(guess, squash=squash), rows), rng.choice([1, -1])
    offset = (stack.top - guess.top) / guess.diameter
    across, down = offset @ (guess.down[1], -guess.down[0]), offset @ guess.down
    number = len(stack.colours)
    seams = (stack.seams / guess.diameter + down - squash / 2 + HEADROOM) * SIDE_SCALE / ROW_STEP
    # From overhead a chip's edge has no height, but its row must still count.
    pitch = max(1.0, (seams[-1] - seams[0]) / number)
    seams = np.maximum.accumulate(seams - 0.5 * pitch * np.arange(number + 1)) + 0.5 * pitch * np.arange(number + 1)
    seams[-1] = max(seams[-1], seams[0] + pitch * number)
    above = np.interp(np.arange(2 * rows // ROW_STEP + 1) / 2, seams, np.arange(number + 1))
    layers = above[1::2].astype(int).clip(max=number - 1)
    return crop[:, ::way], {
        "number": number,
        "whole": seams[-1] < rows // ROW_STEP,
        "reached": above[2::2],
        "phase": above[1::2],
        "inside": np.diff(np.interp(np.arange(rows // ROW_STEP + 1), seams[[0, -1]], [0, seams[-1] - seams[0]])),
        "share": number / (seams[-1] - seams[0]),
        "colour": stack.colours[0],
        "colours": np.array(stack.colours)[layers],
        "layers": layer_weights(above[::2], NAMED_LAYERS),
        "layer_colours": [*stack.colours, *[UNKNOWN] * NAMED_LAYERS][:NAMED_LAYERS],
        "inks": np.array(stack.bodies[0] + stack.spots) / 255,
        "bodies": np.array(stack.bodies)[layers].T / 255,
        "error": [way * across, down, math.log(stack.diameter / guess.diameter), way * turn, stack.squash - squash],
        "turn_shows": float(stack.tilt > 22 and abs(turn) < 0.4),
    }


def _losses(outputs: tuple[Tensor, ...], samples: list[Sample], named: bool) -> dict[str, Tensor]:
    """The outputs of decoys come after those of the samples."""
    true = {name: torch.tensor(np.array([each[name] for each in samples])).float() for name in samples[0]}
    _, counts, colour, inks, error, inside, share, phase, colours, bodies = (each[: len(samples)] for each in outputs)
    are_chips, on_stack = (torch.arange(len(outputs[0])) < len(samples)).float(), true["inside"] / true["inside"].sum()
    drift = ((inside.sigmoid() * share).cumsum(1) - true["reached"]).abs().mean(1) / true["number"].sqrt()
    misplaced = (error - true["error"]).abs() / torch.tensor(ERROR_UNITS)
    by_row = functional.cross_entropy(colours, true["colours"].long(), reduction="none")
    names = 0.5 * functional.cross_entropy(colour, true["colour"].long()) + 0.4 * (by_row * on_stack).sum()
    by_layer, wanted = colours @ true["layers"].transpose(1, 2), true["layer_colours"].long()
    wanted[true["layers"].sum(2) < 0.9] = UNKNOWN  # below the crop
    names += (
        1.5
        * functional.cross_entropy(by_layer[..., 1:], wanted[:, 1:], reduction="sum")
        / (wanted[:, 1:] >= 0).sum().clamp(min=8)
    )
    tints = 2 * (inks - true["inks"]).abs().mean() + ((bodies - true["bodies"]).abs().mean(1) * on_stack).sum()
    return {
        "chip": functional.binary_cross_entropy_with_logits(outputs[0], are_chips),
        "count": 0.7
        * (functional.cross_entropy(counts, true["number"].long() - 1, reduction="none") * true["whole"]).mean(),
        "inside": 5 * functional.binary_cross_entropy_with_logits(inside, true["inside"]),
        "share": 3 * ((share / true["share"][:, None]).log().abs() * on_stack).sum() + drift.mean(),
        "phase": 1.5 * (surprise(phase, true["phase"]) * on_stack).sum(),
        "colour": named * (names + tints),
        "place": 0.15 * (misplaced[:, [0, 1, 2, 4]].sum(1) + misplaced[:, 3] * true["turn_shows"]).mean(),
    }


def stepper(examples: list[Example], mined: list[Example]) -> Step:
    """A batch shares one crop height, so stacks are sorted by the height they need."""
    by_rows: dict[int, list[tuple[Example, StackLabel]]] = defaultdict(list)
    for example in examples:
        for stack in example.stacks:
            if stack.diameter > LEAST_DIAMETER:
                by_rows[side_rows(stack.length)].append((example, stack))
    heights, mistaken = sorted(by_rows), [tile for tile in mined if tile.mistaken_for_chips] or examples
    weights = [len(by_rows[rows]) * (FACE_ROWS + rows) ** 0.8 for rows in heights]

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        # A crop's height must not give its count away, so shorter stacks share it.
        rows = rng.choices(heights, weights)[0]
        pools = [by_rows[other] for other in heights if rows - 32 - rows // 6 <= other <= rows]
        size = BATCH_ROWS // (FACE_ROWS + rows)
        taller = [by_rows[other] for other in heights if rows < other <= rows + 96] or pools
        chosen = rng.choices([*pools, pools[-1]], k=math.ceil(size * (1 - DECOYS - CUT_SHORT)))
        chosen += rng.choices(taller, k=round(size * CUT_SHORT))
        pairs = [sample(example.picture(), stack, rows, rng) for example, stack in map(rng.choice, chosen)]
        crops, samples = [crop for crop, _ in pairs], [labels for _, labels in pairs]
        while len(crops) < size:
            example = rng.choice(rng.choice([examples, mistaken]))
            picture = example.picture()
            if guess := missized(example, rng) if rng.random() < MISSIZED else decoy(example, picture, rng):
                crops.append(side_crop(picture, replace(guess, squash=rng.uniform(0.1, 1.05)), rows))
        batch, named = as_batch(crops), rng.random() > SWAPPED
        batch[:, :3] = recoloured(batch[:, :3] if named else batch[:, rng.sample(range(3), 3)], rng)
        with half_precision():
            outputs = network(batch)
        return _losses(outputs, samples, named)

    return step
