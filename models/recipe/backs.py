"""The back checker: says whether a proposed box holds a face-down card, or only court art or a patterned cloth."""

import math
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example
from upcard.models.recipe.layers import convolution, recoloured, standardised
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.weights.formats import back_crop

BATCH = 64
NOT_THAT_BACK = 0.22  # a box that overlaps every back less than this is a false one


class BackChecker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            convolution(3, 16, 2),
            convolution(16, 32, 2),
            convolution(32, 48, 2),
            convolution(48, 64, 2),
            nn.Flatten(),
            nn.Linear(64 * 4 * 4, 64),
            nn.ReLU(),
            nn.Linear(64, 1),
        )

    def forward(self, crops: Tensor) -> Tensor:
        return self.layers(standardised(crops, 6))[:, 0].float()


def is_false(example: Example, box: Floats) -> bool:
    def overlap(other: Floats) -> float:
        shared = (np.minimum(box[2:], other[2:]) - np.maximum(box[:2], other[:2])).clip(0).prod()
        return float(shared / ((box[2:] - box[:2]).prod() + (other[2:] - other[:2]).prod() - shared))

    return all(overlap(back.box) < NOT_THAT_BACK for back in example.backs)


def _crop(example: Example, box: Floats, rng: Random) -> Image:
    jitter = np.array([rng.gauss(0, 0.06) for _ in range(4)]) * np.tile(box[2:] - box[:2], 2)
    crop = np.rot90(back_crop(example.picture(), (box + jitter).reshape(2, 2)), rng.randrange(4))
    return crop[:, ::-1] if rng.random() < 0.5 else crop


def _any_box(example: Example, rng: Random) -> Floats:
    """A face-up card, or any place at all."""
    anywhere = np.array([rng.uniform(20, 170), rng.uniform(20, 170)]), rng.uniform(15, 80)
    faces = [(index.centre, 0.85 * math.dist(index.top, index.centre)) for index in example.indices]
    middle, reach = rng.choice([*faces[:2], anywhere])
    half = reach * np.array([rng.uniform(0.7, 1), rng.uniform(0.7, 1)])
    return np.concatenate([middle - half, middle + half])


def stepper(examples: list[Example]) -> Step:
    real = [(example, back.box) for example in examples for back in example.backs]
    mined = [(example, box) for example in examples for box in example.false_backs]

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        batch = rng.choices(real, k=BATCH // 2 if real else 0)
        wanted = (torch.arange(BATCH) < len(batch)).float()
        batch += rng.choices(mined, k=BATCH // 3 if mined else 0)
        while len(batch) < BATCH:
            example = rng.choice(examples)
            if is_false(example, box := _any_box(example, rng)):
                batch.append((example, box))
        with half_precision():
            found = network(recoloured(as_batch([_crop(*sample, rng) for sample in batch]), rng))
        return {"back": functional.binary_cross_entropy_with_logits(found, wanted)}

    return step
