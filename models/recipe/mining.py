"""Finds what a first-pass finder wrongly proposes, so that the reader and the counter learn to refuse it."""

import math
from dataclasses import replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example
from upcard.models.recipe.loop import as_batch, half_precision
from upcard.models.weights.formats import CHIP, FINDER_CLASSES, INDEX

LEAST_SCORE = 0.08
BATCH = 32


def proposals(
    finder: nn.Module, pictures: list[Image], kinds: tuple[int, ...]
) -> list[list[tuple[int, float, Floats]]]:
    """For each picture, the class, size and keypoints at every peak of the score. Sides are multiples of 32."""
    height, width = pictures[0].shape[:2]
    with torch.no_grad(), half_precision():
        output = finder(as_batch(pictures).flip(1) / 255).float()
    scores = output[:, 4 : 4 + len(FINDER_CLASSES)].unflatten(2, (height // 8, width // 8))
    peaks = ((scores == functional.max_pool2d(scores, 3, 1, 1)) & (scores > LEAST_SCORE)).flatten(2)
    found: list[list[tuple[int, float, Floats]]] = [[] for _ in pictures]
    for picture, kind, cell in peaks.nonzero().tolist():
        if kind in kinds:
            row = output[picture, :, cell].numpy().astype(np.float64)
            found[picture].append((kind, float(row[2:4].mean()), row[-6:].reshape(3, 2) - 0.5))
    return found


def with_false_finds(finder: nn.Module, tiles: list[Example]) -> list[Example]:
    """The same tiles, with every proposal that matches no label listed as false."""
    mined = []
    for start in tqdm(range(0, len(tiles), BATCH), desc="mining false finds", unit_scale=BATCH, unit="tile"):
        batch = tiles[start : start + BATCH]
        for tile, found in zip(
            batch, proposals(finder, [tile.picture() for tile in batch], (INDEX, CHIP)), strict=True
        ):
            indices = [
                (points[0], points[1]) for kind, _, points in found if kind == INDEX and not _on_index(tile, points)
            ]
            chips = [
                (points[0], size) for kind, size, points in found if kind == CHIP and not _on_chip(tile, points[0])
            ]
            mined.append(replace(tile, false_indices=indices, false_chips=tile.false_chips + chips))
    return mined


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
