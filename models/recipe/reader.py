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
from upcard.models.recipe.layers import convolution, recoloured, standardised
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.weights.formats import (
    CARD_CROP,
    INDEX_CROP,
    INDEX_ENDS,
    INDEX_SPAN,
    NOT_AN_INDEX,
    index_frame,
    reader_crop,
)

BATCH = 128
FEATURES, CARD_FEATURES = 192, 128
HALF_COVERED = 0.36  # with less than this of its rank or suit in view, an index must not be read
USUAL_POINTS = np.vstack([INDEX_ENDS, INDEX_ENDS[0] + np.array([1.1, 1.8]) * INDEX_SPAN])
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
        self.card = nn.Sequential(
            convolution(3, 16, 2),
            convolution(16, 32, 2),
            convolution(32, 48),
            convolution(48, 64, 2),
            convolution(64, 32),
            nn.Flatten(),
            nn.Linear(32 * CARD_CROP[0] * CARD_CROP[1] // 64, CARD_FEATURES, bias=False),
            nn.BatchNorm1d(CARD_FEATURES),
            nn.ReLU(),
        )
        self.head = nn.Linear(FEATURES, NOT_AN_INDEX + 1 + 4 + 1 + 4)
        self.joint = nn.Sequential(
            nn.Linear(FEATURES + CARD_FEATURES, CARD_FEATURES),
            nn.ReLU(),
            nn.Linear(CARD_FEATURES, NOT_AN_INDEX + 1 + 4 + 1 + 2),
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """Logits of the rank, the suit and being a right-hand corner; and three points in pixels of the index's
        crop: its top, its bottom and the middle of the card, mirrored for a right-hand corner. Last come the logits
        from the index alone, which are trained too, so that it stays readable when another card covers the pips.
        """
        index = self.body(standardised(crops[..., : INDEX_CROP[0]], 4))
        card = self.card(standardised(crops[..., INDEX_CROP[0] :], 8))
        with torch.autocast("cpu", enabled=False):
            alone, ends = self.head(index.float()).split([NOT_AN_INDEX + 1 + 4 + 1, 4], 1)
            evidence, middle = self.joint(torch.cat([index, card], 1).float()).split([NOT_AN_INDEX + 1 + 4 + 1, 2], 1)
        ranks, suits, right = (alone + evidence).split([NOT_AN_INDEX + 1, 4, 1], 1)
        points = torch.cat([ends * 4, middle * INDEX_SPAN], 1).reshape(-1, 3, 2) + torch.tensor(USUAL_POINTS).float()
        return ranks, suits, right[:, 0], points, alone


Sample = tuple[Image, int, int, int, Floats]  # crop, rank, suit, on the right, points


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
            ends = _jittered(index.top, index.bottom, rng, rng.choice([0.015, 0.03, 0.05, 0.08]))
            into_crop = cv2.invertAffineTransform(index_frame(*ends))
            points = cv2.transform(np.array([[index.top, index.bottom, index.centre]]), into_crop)[0]
            if index.on_right:
                points[2, 0] = 2 * INDEX_ENDS[0, 0] - points[2, 0]
            found.append((reader_crop(picture, *ends), index.rank, index.suit, int(index.on_right), points))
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
            crop = reader_crop(picture, *_jittered(top, bottom, rng, 0.03))
            found.append((crop, NOT_AN_INDEX, UNKNOWN, UNKNOWN, USUAL_POINTS))
    return found


def stepper(examples: list[Example]) -> Step:
    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        batch: list[Sample] = []
        while len(batch) < BATCH:
            batch += samples(rng.choice(examples), rng)
        crops, *columns = zip(*batch[:BATCH], strict=True)
        rank, suit, right, points = (torch.from_numpy(np.array(column)) for column in columns)
        with half_precision():
            ranks, suits, rights, found_points, alone = network(recoloured(as_batch(list(crops)), rng))
        real = rank != NOT_AN_INDEX
        miss = (found_points - points)[real].abs().float() / INDEX_SPAN
        return {
            "rank": functional.cross_entropy(ranks, rank, label_smoothing=0.005),
            "suit": functional.cross_entropy(suits, suit, label_smoothing=0.005),
            "side": 0.3 * functional.binary_cross_entropy_with_logits(rights[real], right[real].float()),
            "alone": 0.5 * functional.cross_entropy(alone[:, : NOT_AN_INDEX + 1], rank)
            + 0.5 * functional.cross_entropy(alone[:, NOT_AN_INDEX + 1 : -1], suit),
            "ends": 6 * miss[:, :2].mean(),
            "middle": 1.5 * miss[:, 2].mean(),
        }

    return step
