"""The reader: names the rank and suit of one upright index, or says that it is none."""

import math
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example
from upcard.models.recipe.loop import Step, as_batch, convolution, half_precision, standardised
from upcard.models.weights.formats import INDEX_CROP, INDEX_ENDS, INDEX_SPAN, NOT_AN_INDEX, cut, index_frame

BATCH = 128
FEATURES = 192
HALF_COVERED = 0.36  # with less than this of its rank or suit in view, an index must not be read
UNKNOWN = -100  # torch's mark for a target to leave out


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16),
            convolution(16, 32, 2),
            convolution(32, 48),
            convolution(48, 64, 2),
            convolution(64, 96),
            convolution(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * INDEX_CROP[0] * INDEX_CROP[1] // 64, FEATURES, bias=False),
            nn.BatchNorm1d(FEATURES),
            nn.ReLU(),
        )
        self.head = nn.Linear(FEATURES, NOT_AN_INDEX + 1 + 4 + 1 + 4)

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """Logits of the rank, the suit and being a right-hand corner; where the index's ends lie; the features."""
        features = self.body(standardised(crops, 4))
        ranks, suits, right, ends = self.head(features).float().split([NOT_AN_INDEX + 1, 4, 1, 4], 1)
        return ranks, suits, right[:, 0], ends.reshape(-1, 2, 2) * 4 + torch.tensor(INDEX_ENDS).float(), features


Sample = tuple[Image, int, int, int, Floats]  # crop, rank, suit, on the right, ends in the crop


def _jittered(top: Floats, bottom: Floats, rng: Random, spread: float) -> tuple[Floats, Floats]:
    reach = math.dist(top, bottom) * spread
    return top + (rng.gauss(0, reach), rng.gauss(0, reach)), bottom + (rng.gauss(0, reach), rng.gauss(0, reach))


def _near_miss(top: Floats, bottom: Floats, centre: Floats, rng: Random) -> tuple[Floats, Floats]:
    """A place on a card that could be taken for an index: the index upside down or shifted, or the pips and art."""
    down, kind = bottom - top, rng.random()
    if kind < 0.3:
        return bottom, top
    if kind < 0.5:
        shift = down * rng.choice([-1, 1]) * rng.uniform(0.5, 0.9)
        return top + shift, bottom + shift
    middle = top + (centre - top) * rng.uniform(0.3, 1.2) + np.array([down[1], -down[0]]) * rng.gauss(0, 0.4)
    half = down * rng.choice([-1, 1]) * rng.uniform(0.35, 0.8)
    return middle - half, middle + half


def samples(example: Example, rng: Random) -> list[Sample]:
    picture = example.picture()
    found: list[Sample] = []
    wrong = rng.sample(example.false_indices, min(3, len(example.false_indices)))
    for index in rng.sample(example.indices, min(7, len(example.indices))):
        if index.legible and math.dist(index.top, index.bottom) > 9.5:
            frame = index_frame(*_jittered(index.top, index.bottom, rng, rng.choice([0.015, 0.03, 0.05, 0.08])))
            ends = cv2.transform(np.array([[index.top, index.bottom]]), cv2.invertAffineTransform(frame))[0]
            found.append((cut(picture, frame, INDEX_CROP), index.rank, index.suit, int(index.on_right), ends))
        elif index.shown < HALF_COVERED and rng.random() < 0.5:
            wrong.append((index.top, index.bottom))
        if rng.random() < 0.13:
            wrong.append(_near_miss(index.top, index.bottom, index.centre, rng))
    if rng.random() < 0.25:
        middles = [stack.top for stack in example.stacks] + [back.centre for back in example.backs]
        anywhere = np.array([rng.random(), rng.random()]) * picture.shape[1::-1]
        middle, half = rng.choice([*middles, anywhere]), np.array([rng.gauss(0, 9), rng.gauss(0, 9)]) + 3
        wrong.append((middle - half, middle + half))
    for top, bottom in wrong:
        reach = 0.4 * math.dist(top, bottom)
        if reach > 3 and not any(
            index.shown > HALF_COVERED and math.dist(top, index.top) < reach and math.dist(bottom, index.bottom) < reach
            for index in example.indices
        ):
            crop = cut(picture, index_frame(*_jittered(top, bottom, rng, 0.03)), INDEX_CROP)
            found.append((crop, NOT_AN_INDEX, UNKNOWN, UNKNOWN, INDEX_ENDS))
    return found


def _recoloured(crops: Tensor, rng: Random) -> Tensor:
    """Another lamp and another camera: a colour cast, and colours washed out or deepened."""
    generator = torch.Generator().manual_seed(rng.getrandbits(32))
    gains = (torch.randn(len(crops), 3, 1, 1, generator=generator) * 0.05).exp()
    saturation = torch.rand(len(crops), 1, 1, 1, generator=generator) * 0.75 + 0.5
    return torch.lerp(crops.mean(1, keepdim=True), crops, saturation) * gains


def stepper(examples: list[Example]) -> Step:
    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        batch: list[Sample] = []
        while len(batch) < BATCH:
            batch += samples(rng.choice(examples), rng)
        crops, *columns = zip(*batch[:BATCH], strict=True)
        rank, suit, right, ends = (torch.from_numpy(np.array(column)) for column in columns)
        with half_precision():
            ranks, suits, rights, found_ends, _ = network(_recoloured(as_batch(list(crops)), rng))
        real = rank != NOT_AN_INDEX
        return {
            "rank": functional.cross_entropy(ranks, rank, label_smoothing=0.005),
            "suit": functional.cross_entropy(suits, suit, label_smoothing=0.005),
            "side": 0.3 * functional.binary_cross_entropy_with_logits(rights[real], right[real].float()),
            "ends": 6 * (found_ends - ends)[real].abs().mean().float() / INDEX_SPAN,
        }

    return step
