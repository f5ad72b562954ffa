"""Cuts training tiles from real photos.

The photos come with a name and a box for each card. First-pass networks place the corners inside those boxes, so the
keypoints are model-labelled. A photo is used only if every one of its cards is fully accounted for.
"""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from upcard.engine.cards import SUITS
from upcard.models.art.paint import Floats, Image, log_uniform, moved, placing, resized
from upcard.models.recipe.camera import photograph
from upcard.models.recipe.labels import Example, IndexLabel
from upcard.models.recipe.loop import as_batch
from upcard.models.recipe.mining import proposals
from upcard.models.recipe.photos import Box, Photo, overlaps
from upcard.models.recipe.scenes import GIANT_INDICES, INDEX_HEIGHTS, TILE, TINY_INDICES
from upcard.models.weights.formats import GLYPHS, INDEX, NOT_AN_INDEX, index_frame, reader_crop

CARD_DIAGONAL = 175  # pixels: a card this large has indices that the finder sees well
TILES_A_PHOTO = 14
POSSIBLE, SURE = 0.05, 0.8


def real_tiles(photos: list[Photo], finder: nn.Module, reader: nn.Module, rng: Random) -> list[Example]:
    tiles = []
    only_faces = [photo for photo in photos if not (photo.backs or photo.stacks or photo.others)]
    usable = [photo for photo in only_faces if photo.complete or photo.cards]
    for photo in tqdm(usable, desc="labelling photos", unit="photo"):
        picture = photo.picture()
        indices = _label(photo, picture, finder, reader) if photo.cards else []
        if indices is not None:
            tiles += [_tile(picture, indices, rng) for _ in range(TILES_A_PHOTO)]
    return tiles


def _label(photo: Photo, picture: Image, finder: nn.Module, reader: nn.Module) -> list[IndexLabel] | None:
    scale = CARD_DIAGONAL / max(math.dist(box[:2], box[2:]) for _, box in photo.cards)
    small = resized(picture, picture.shape[1] * scale, picture.shape[0] * scale)
    small = cv2.copyMakeBorder(small, 0, -small.shape[0] % 32, 0, -small.shape[1] % 32, cv2.BORDER_CONSTANT)
    ends = [(found.points[:2] + 0.5) / scale - 0.5 for found in proposals(finder, [small])[0] if found.kind == INDEX]
    corners = _read(picture, ends, reader) if ends else []
    sure = [corner for corner, chance in corners if chance > SURE]
    printed = 4 if sum(corner.on_right for corner in sure) > 1 else 2
    labels: list[IndexLabel] = []
    for name, box in photo.cards:
        own = [
            corner
            for corner, chance in corners
            if _inside(corner.top, box) and GLYPHS[corner.glyph] == name[:-1] and not _among(corner, labels)
            if name[-1] in ("?", SUITS[corner.suit]) or chance < SURE or _alone(box, photo)
        ]
        suits = {SUITS.index(name[-1])} if name[-1] in SUITS else {corner.suit for corner in own}
        if len(own) == printed and len(suits) == 1:
            middle = np.mean([corner.top for corner in own], 0)
            labels += [replace(corner, suit=min(suits), centre=middle) for corner in own]
        elif own and printed == 2 and not _alone(box, photo) and all(_among(corner, sure) for corner in own):
            labels += own  # partly under another card
        else:
            return None
    # A sure corner that matches no card means that a label or a reading is wrong.
    return labels if all(_among(corner, labels) for corner in sure) else None


def _alone(box: Box, photo: Photo) -> bool:
    return sum(overlaps(box, other) for _, other in photo.cards) == 1


def _inside(point: Floats, box: Box) -> bool:
    return bool(box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3])


def _among(corner: IndexLabel, others: list[IndexLabel]) -> bool:
    return any(math.dist(corner.top, other.top) < 0.4 * math.dist(other.top, other.bottom) for other in others)


def _read(picture: Image, ends: list[Floats], reader: nn.Module) -> list[tuple[IndexLabel, float]]:
    """Each corner that may be one, with the chance that its rank is right."""
    for _ in range(3):
        with torch.no_grad():
            ranks, suits, right, _, points, *_ = reader(as_batch([reader_crop(picture, *pair) for pair in ends]))
        frames = [index_frame(*pair) for pair in ends]
        ends = [cv2.transform(found[None, :2], frame)[0] for found, frame in zip(points.numpy(), frames, strict=True)]
    corners: list[tuple[IndexLabel, float]] = []
    for number in ranks.softmax(1)[:, NOT_AN_INDEX].argsort().tolist():
        (top, bottom), on_right = ends[number], bool(right[number] > 0)
        down = bottom - top
        across, along = (points[number, 2] - points[number, 0]).numpy() / math.dist(*points[number, :2].tolist())
        centre = top + down * along + np.array([down[1], -down[0]]) * (-across if on_right else across)
        rank, suit = int(ranks[number, :NOT_AN_INDEX].argmax()), int(suits[number].argmax())
        corner = IndexLabel(top, bottom, centre, np.full((2, 2), np.nan), rank, suit, on_right, 1)
        chance = float(ranks[number].softmax(0)[rank])
        if chance > POSSIBLE and not _among(corner, [other for other, _ in corners]):
            corners.append((corner, chance))
    return corners


def _tile(picture: Image, indices: list[IndexLabel], rng: Random) -> Example:
    height, width = picture.shape[:2]
    sizes = rng.choices([INDEX_HEIGHTS, GIANT_INDICES, TINY_INDICES], [78, 17, 5])[0]
    if indices:
        chosen, index_height = rng.choice(indices), log_uniform(rng, *sizes)
        scale, detail = index_height / math.dist(chosen.top, chosen.bottom), min(3, index_height / 16)
        x, y = chosen.top + (chosen.centre - chosen.top) * rng.uniform(0, 1.2)
    else:
        scale, detail = log_uniform(rng, 0.2, 1.2), 1
        x, y = rng.uniform(0.2, 0.8) * width, rng.uniform(0.2, 0.8) * height
    at = TILE * rng.uniform(0.3, 0.7), TILE * rng.uniform(0.3, 0.7)
    squash = np.diag([1, rng.choice([1, rng.uniform(0.65, 1)]), 1])
    matrix = placing((0, 0), at, rng.uniform(0, 360)) @ squash @ placing((x, y), (0, 0), rng.uniform(0, 360), scale)
    small = resized(picture, width * min(1, scale), height * min(1, scale))
    across, down = width / small.shape[1], height / small.shape[0]
    from_small = np.array([[across, 0, across / 2 - 0.5], [0, down, down / 2 - 0.5], [0, 0, 1]])
    tile = cv2.warpPerspective(small, matrix @ from_small, (TILE, TILE), borderValue=cv2.mean(small)[:3])
    example = Example(photograph(tile, rng, detail, gentle=True), out_of_scale=sizes != INDEX_HEIGHTS)
    for index in indices:
        top, bottom, centre = moved([index.top, index.bottom, index.centre], matrix)
        line = np.linspace(top, bottom, 10)
        shown = float(((line > 1) & (line < TILE - 2)).all(1).reshape(2, 5).mean(1).min())
        example.indices.append(replace(index, top=top, bottom=bottom, centre=centre, shown=shown))
    example.indices = [index for index in example.indices if np.abs(index.top - TILE / 2).max() < 0.6 * TILE]
    return example
