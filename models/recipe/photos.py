"""Real photographs, as folders that each hold a labels.jsonl."""

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from upcard.engine.errors import UpcardError
from upcard.models.art.paint import Image, log_uniform, resized

Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Photo:
    path: Path
    cards: tuple[tuple[str, Box], ...]  # a name such as "10H", or "10?" without a suit, and the whole card's box

    def picture(self) -> Image:
        picture = cv2.imread(str(self.path))
        if picture is None:
            raise UpcardError(f"{self.path} is not a picture.")
        return picture


def list_photos(folder: Path) -> list[Photo]:
    """Every photo that has no chips, and whose cards, if any, all have boxes."""
    photos = []
    for labels in sorted(folder.glob("*/labels.jsonl")):
        for label in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
            cards = tuple((box["card"], tuple(box["xyxy"])) for box in label.get("boxes", []))
            if not label.get("chips") and len(cards) == len(label.get("cards", [])):
                photos.append(Photo(labels.parent / label["image"], cards))
    if not photos:
        raise UpcardError(f"{folder} holds no folder of photos with a labels.jsonl.")
    return photos


def overlaps(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def backgrounds(photos: list[Photo], rng: Random, size: int = 256) -> list[Image]:
    """Square patches that show no card."""
    patches: list[Image] = []
    for photo in photos:
        picture, wanted = photo.picture(), len(patches) + (2 if photo.cards else 8)
        height, width = picture.shape[:2]
        for _ in range(30):
            side = int(min(height, width) * log_uniform(rng, 0.2, 1))
            left, top = rng.randint(0, width - side), rng.randint(0, height - side)
            clear = not any(overlaps((left, top, left + side, top + side), box) for _, box in photo.cards)
            if clear and len(patches) < wanted:
                patches.append(resized(picture[top : top + side, left : left + side], size, size))
    return patches


def court_art(photos: list[Photo]) -> list[Image]:
    """The middles of court cards that lie alone: print that is easily taken for an index or a back."""
    middles = []
    for photo in photos:
        for name, box in photo.cards:
            if name[0] in "JQK" and sum(overlaps(box, other) for _, other in photo.cards) == 1:
                left, top, right, bottom = (
                    (np.reshape(box, (2, 2)).T @ [[0.76, 0.24], [0.24, 0.76]]).T.ravel().astype(int)
                )
                middle = photo.picture()[top:bottom, left:right]
                middles.append(resized(middle if len(middle) > middle.shape[1] else np.rot90(middle), 120, 180))
    return middles
