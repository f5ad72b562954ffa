"""The fitter: says whether a proposal is the top of a chip, and exactly how that chip lies.

The finder's keypoints are too rough to count by. A few degrees of turn smear a stack's seams across each other.
"""

import math
from collections import deque
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import convolution, recoloured, standardised
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.recipe.misplaced import decoy, near, turned
from upcard.models.weights.formats import FACE_CROP, FACE_SCALE, LONGEST_SEEN, Place, face_crop, face_frame

BATCH, FALSE = 128, 36
CHIPS_AGAIN, DECOYS_AGAIN, REMEMBERED = 12, 10, 3000
RUN = 4
PLAINLY = 2.0  # log odds
LABELS, LABEL_SIZES = 0.05, (0.45, 0.88)  # the share of looks that are cut around a label, and its size in diameters
LEAST_DIAMETER = 22


class Fitter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, 2),
            convolution(16, 16),
            convolution(16, 48, 2),
            convolution(48, 48),
            convolution(48, 64, 2),
            convolution(64, 64),
            convolution(64, 96, 2),
            nn.Flatten(),
        )
        self.head = nn.Sequential(nn.Linear(96 * (FACE_CROP // 16) ** 2, 192), nn.SiLU(), nn.Linear(192, 9))

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """The logit of being a chip; the top face's offset and log size; the way down the stack, across and down the
        crop; the sine of the tilt; the length in diameters; and the face's height over its width.
        """
        features = self.body(standardised(crops, 12))
        with torch.autocast("cpu", enabled=False):
            answers = self.head(features.float() / 3).split([1, 3, 2, 1, 1, 1], 1)
        chip, place, down, lean, length, squash = answers
        return chip[:, 0], place / 8, down / 2, lean[:, 0] / 4 + 0.5, length[:, 0] / 4, squash[:, 0] / 4 + 0.7


def _sample(picture: Image, stack: StackLabel, rng: Random) -> tuple[Image, Floats]:
    """A first look is as loose as the finder, which may take a label for its chip. A second is nearly right."""
    first_look = rng.random() < 0.55
    turn = rng.choice([rng.gauss(0, 0.3), rng.uniform(0, math.tau)]) if first_look else rng.gauss(0, 0.12)
    guess = near(stack, rng.choice([0.06, 0.13]) if first_look else 0.03, turn, rng)
    if rng.random() < LABELS:
        guess = replace(near(stack, 0.03, turn, rng), diameter=stack.diameter * rng.uniform(*LABEL_SIZES))
    to_crop = cv2.invertAffineTransform(face_frame(guess))
    offset, down = (to_crop[:, :2] @ way for way in (stack.top - guess.top, stack.down))
    truth = np.array(
        [
            *offset / FACE_SCALE,
            math.log(stack.diameter / guess.diameter),
            *down / np.hypot(*down),
            math.sin(math.radians(stack.tilt)),
            min(stack.length, LONGEST_SEEN),
            stack.squash,
        ]
    )
    crop = face_crop(picture, guess)
    return (crop[:, ::-1], truth * (-1, 1, 1, -1, 1, 1, 1, 1)) if rng.random() < 0.5 else (crop, truth)


def _losses(outputs: tuple[Tensor, ...], truths: Tensor) -> dict[str, Tensor]:
    _, place, down, lean, length, squash = (output[: len(truths)] for output in outputs)
    true_place, true_down, true_lean, true_length, true_squash = truths.split([3, 2, 1, 1, 1], 1)
    is_chip = (torch.arange(BATCH) < len(truths)).float()
    shows = (true_lean.square() * (0.4 + 3 * true_length)).clamp(max=1)  # from overhead there is no way down
    return {
        "chip": 2.5 * functional.binary_cross_entropy_with_logits(outputs[0], is_chip),
        "place": 20 * (place - true_place).abs().mean(),
        "down": 4 * ((down - true_down).abs() * shows).mean(),
        "lean": 3 * (lean - true_lean[:, 0]).abs().mean() + 3 * (length - true_length[:, 0]).abs().mean(),
        "squash": 5 * (squash - true_squash[:, 0]).abs().mean(),
    }


def stepper(examples: list[Example], mined: list[Example]) -> Step:
    """Most chips and decoys are soon easy, so part of each batch goes back to those that were lately misjudged."""
    real = [(one, stack) for one in examples + mined for stack in one.stacks if stack.diameter > LEAST_DIAMETER]
    real = [(one, stack) for one, stack in real if not one.out_of_scale]
    mistaken = [tile for tile in mined if tile.mistaken_for_chips] or examples
    hard_chips, hard_decoys = deque(real[:1], REMEMBERED), deque[tuple[Example, Place]](maxlen=REMEMBERED)

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        # Decoding a picture takes longer than learning from a crop, so each gives a run of its chips.
        starts = rng.choices(range(len(real)), k=(BATCH - FALSE - CHIPS_AGAIN) // RUN)
        chosen = [real[(start + each) % len(real)] for start in starts for each in range(RUN)] + rng.choices(
            hard_chips, k=CHIPS_AGAIN
        )
        samples = [_sample(example.picture(), stack, rng) for example, stack in chosen]
        again = rng.sample(hard_decoys, min(DECOYS_AGAIN, len(hard_decoys)))
        decoys = _decoys([examples, mined or examples, mistaken, mistaken], FALSE - len(again), rng)
        crops = [crop for crop, _ in samples]
        crops += [face_crop(example.picture(), guess) for example, guess in decoys]
        for example, guess in again:
            crops.append(face_crop(example.picture(), turned(guess.top, guess.diameter, rng.uniform(0, math.tau), rng)))
        with half_precision():
            outputs = network(recoloured(as_batch(crops)[:, rng.sample(range(3), 3)], rng))
        is_chip = outputs[0].tolist()
        hard_chips.extend(chip for chip, odds in zip(chosen[:-CHIPS_AGAIN], is_chip, strict=False) if odds < PLAINLY)
        hard_decoys.extend(one for one, odds in zip(decoys, is_chip[len(chosen) :], strict=False) if odds > -PLAINLY)
        truths = torch.tensor(np.array([truth for _, truth in samples])).float()
        return _losses(outputs, truths)

    return step


def _decoys(sources: list[list[Example]], count: int, rng: Random) -> list[tuple[Example, Place]]:
    decoys: list[tuple[Example, Place]] = []
    while len(decoys) < count:
        example = rng.choice(rng.choice(sources))
        if guess := decoy(example, example.picture(), rng):
            decoys.append((example, guess))
    return decoys
