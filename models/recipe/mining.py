"""Finds what a first-pass finder wrongly proposes, so that the later networks learn to refuse it."""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.backs import is_false
from upcard.models.recipe.labels import Example
from upcard.models.recipe.loop import as_batch, half_precision
from upcard.models.weights.formats import BACK, CHIP, FINDER_CLASSES, INDEX

LEAST_SCORE = 0.08
BATCH = 32


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: int
    box: Floats  # left, top, right, bottom
    points: Floats


def proposals(finder: nn.Module, pictures: list[Image]) -> list[list[Proposal]]:
    """What the finder proposes at every peak of its scores, for each picture. Their sides are multiples of 32."""
    height, width = pictures[0].shape[:2]
    with torch.no_grad(), half_precision():
        output = finder(as_batch(pictures).flip(1) / 255).float()
    scores = output[:, 4 : 4 + len(FINDER_CLASSES)].unflatten(2, (height // 8, width // 8))
    peaks = ((scores == functional.max_pool2d(scores, 3, 1, 1)) & (scores > LEAST_SCORE)).flatten(2)
    found: list[list[Proposal]] = [[] for _ in pictures]
    for picture, kind, cell in peaks.nonzero().tolist():
        row = output[picture, :, cell].numpy().astype(np.float64)
        middle, half = row[:2] - 0.5, np.abs(row[2:4]) / 2 + 0.5
        found[picture].append(
            Proposal(kind, np.concatenate([middle - half, middle + half]), row[-6:].reshape(3, 2) - 0.5)
        )
    return found


def with_false_finds(finder: nn.Module, tiles: list[Example]) -> list[Example]:
    """The same tiles, with every proposal that matches no label listed as false."""
    mined: list[Example] = []
    for start in tqdm(range(0, len(tiles), BATCH), desc="mining false finds", unit_scale=BATCH, unit="tile"):
        batch = tiles[start : start + BATCH]
        mined += map(_with_false, batch, proposals(finder, [tile.picture() for tile in batch]))
    return mined


def _with_false(tile: Example, found: list[Proposal]) -> Example:
    indices = [(one.points[0], one.points[1]) for one in found if one.kind == INDEX and not _on_index(tile, one.points)]
    backs = [one.box for one in found if one.kind == BACK and is_false(tile, one.box)]
    chips = [
        (one.points[0], one.box[2] - one.box[0])
        for one in found
        if one.kind == CHIP and not _on_chip(tile, one.points[0])
    ]
    return replace(tile, false_indices=indices, false_backs=backs, mistaken_for_chips=chips)


def _on_index(tile: Example, points: Floats) -> bool:
    """Whether a real index is near enough, and enough the same size, that the proposal is merely a poor one."""
    height = math.dist(points[0], points[1])
    return any(
        math.dist(points[:2].mean(0), (index.top + index.bottom) / 2) < 0.35 * height
        and 0.6 < height / math.dist(index.top, index.bottom) < 1.6
        for index in tile.indices
    )


def _on_chip(tile: Example, top: Floats) -> bool:
    return any(math.dist(top, stack.top) < 0.9 * stack.diameter for stack in tile.stacks)
