"""The reader: names the glyph and suit of one upright index, or says that it is none, and outlines its card."""

import math
from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, IndexLabel
from upcard.models.recipe.layers import convolution, recoloured, standardised
from upcard.models.recipe.loop import UNKNOWN, Step, as_batch, half_precision
from upcard.models.weights.formats import (
    CARD_CROP,
    INDEX_CROP,
    INDEX_ENDS,
    INDEX_SPAN,
    MIRROR,
    MIRRORED_SHARE,
    NOT_AN_INDEX,
    index_frame,
    reader_crop,
)

BATCH = 128
FEATURES, CARD_FEATURES = 192, 128
HALF_COVERED = 0.36  # with less than this of its rank or suit in view, an index must not be read
USUAL_POINTS = np.vstack([INDEX_ENDS, INDEX_ENDS[0] + np.array([1.1, 1.8]) * INDEX_SPAN])
USUAL_HALVES = np.array([[0, 0.25], [0.3, 0]]) * INDEX_SPAN  # beyond the way from an index's top to its card's middle
LOGITS = [NOT_AN_INDEX + 1, 4, 1, 1]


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
        self.head = nn.Linear(FEATURES, sum(LOGITS) + 4)
        self.joint = nn.Sequential(
            nn.Linear(FEATURES + CARD_FEATURES, CARD_FEATURES),
            nn.ReLU(),
            nn.Linear(CARD_FEATURES, sum(LOGITS) + 2 + 4),
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """Logits of the glyph, the suit, being a right-hand corner and being mirrored. Then, in pixels of the index's
        crop: its top, its bottom and the middle of the card, and the steps from there to the card's far end and far
        side, all as for a left-hand corner. Last come the logits from the index alone, which are trained too, so that
        it stays readable when another card covers the pips.
        """
        index = self.body(standardised(crops[..., : INDEX_CROP[0]], 4))
        card = self.card(standardised(crops[..., INDEX_CROP[0] :], 8))
        with torch.autocast("cpu", enabled=False):
            alone, ends = self.head(index.float()).split([sum(LOGITS), 4], 1)
            evidence, middle, halves = self.joint(torch.cat([index, card], 1).float()).split([sum(LOGITS), 2, 4], 1)
        glyphs, suits, right, mirrored = (alone + evidence).split(LOGITS, 1)
        points = torch.cat([ends * 4, middle * INDEX_SPAN], 1).reshape(-1, 3, 2) + torch.tensor(USUAL_POINTS).float()
        to_middle = (points[:, 2:] - points[:, :1]) * torch.tensor([[0, 1], [1, 0]])
        halves = to_middle + halves.reshape(-1, 2, 2) * INDEX_SPAN / 2 + torch.tensor(USUAL_HALVES).float()
        return glyphs, suits, right[:, 0], mirrored[:, 0], points, halves, alone


@dataclass(frozen=True, slots=True)
class Sample:
    crop: Image
    glyph: int = NOT_AN_INDEX
    suit: int = UNKNOWN
    on_right: bool = False
    mirrored: bool = False
    points: Floats = field(default_factory=lambda: np.full((5, 2), np.nan))  # and the two halves


def _read_off(picture: Image, index: IndexLabel, rng: Random) -> Sample:
    ends = np.array(_jittered(index.top, index.bottom, rng, rng.choice([0.015, 0.03, 0.05, 0.08])))
    mirrored = rng.random() < MIRRORED_SHARE
    view = MIRROR if mirrored else np.eye(2)
    into_crop = cv2.invertAffineTransform(view @ index_frame(*ends @ view))
    points = cv2.transform(np.array([[index.top, index.bottom, index.centre]]), into_crop)[0]
    halves, on_right = index.halves @ into_crop[:, :2].T, index.on_right != mirrored
    if on_right:
        points[2, 0], halves = 2 * INDEX_ENDS[0, 0] - points[2, 0], halves @ MIRROR
    crop = reader_crop(picture, view @ ends[0], view @ ends[1], view)
    return Sample(crop, index.glyph, index.suit, on_right, mirrored, np.vstack([points, halves]))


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
            found.append(_read_off(picture, index, rng))
        elif index.shown < HALF_COVERED and rng.random() < 0.5:
            wrong.append((index.top, index.bottom))
        if rng.random() < 0.16:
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
            found.append(Sample(reader_crop(picture, *_jittered(top, bottom, rng, 0.03))))
    return found


def _losses(outputs: tuple[Tensor, ...], batch: list[Sample]) -> dict[str, Tensor]:
    glyphs, suits, rights, mirrors, points, halves, alone = outputs
    glyph, suit, right, mirrored, wanted = (
        torch.from_numpy(np.array([getattr(sample, name) for sample in batch]))
        for name in ("glyph", "suit", "on_right", "mirrored", "points")
    )
    real, glyph_as_read = glyph != NOT_AN_INDEX, glyph.where(~mirrored, UNKNOWN)
    known = ~wanted.isnan() & real[:, None, None]
    miss = (torch.cat([points, halves], 1) - wanted.nan_to_num().float()).abs() * known / INDEX_SPAN
    ends, middle, outline = (
        miss[:, part].sum() / known[:, part].sum().clamp(min=1) for part in (np.s_[:2], 2, np.s_[3:])
    )
    # A mirrored index is still an index, but what it says is read once the picture has been turned back.
    is_index = glyphs[:, :NOT_AN_INDEX].logsumexp(1) - glyphs[:, NOT_AN_INDEX]
    glyphs_alone, suits_alone, *_ = alone.split(LOGITS, 1)
    return {
        "glyph": functional.cross_entropy(glyphs, glyph_as_read, label_smoothing=0.005),
        "suit": functional.cross_entropy(suits, suit, label_smoothing=0.005),
        "side": 0.3 * functional.binary_cross_entropy_with_logits(rights[real], right[real].float()),
        "mirror": 0.5 * functional.binary_cross_entropy_with_logits(mirrors[real], mirrored[real].float())
        + (functional.softplus(-is_index) * (mirrored & real)).mean(),
        "alone": 0.5
        * (functional.cross_entropy(glyphs_alone, glyph_as_read) + functional.cross_entropy(suits_alone, suit)),
        "ends": 6 * ends,
        "outline": 1.5 * middle + 1.5 * outline,
    }


def stepper(examples: list[Example]) -> Step:
    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        batch: list[Sample] = []
        while len(batch) < BATCH:
            batch += samples(rng.choice(examples), rng)
        del batch[BATCH:]
        with half_precision():
            outputs = network(recoloured(as_batch([sample.crop for sample in batch]), rng))
        return _losses(outputs, batch)

    return step
