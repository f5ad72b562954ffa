"""Real photographs, as folders that each hold a labels.jsonl or an outlines.jsonl."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from upcard.engine.errors import UpcardError
from upcard.models.art.paint import Floats, Image, log_uniform, resized

Box = tuple[float, float, float, float]
SMALLEST_BACK = 4000  # pixels


@dataclass(frozen=True, slots=True)
class Photo:
    path: Path
    cards: tuple[tuple[str, Box], ...] = ()  # a name such as "10H", or "10?" without a suit, and the whole card's box
    backs: tuple[Floats, ...] = ()  # outlines
    stacks: tuple[Box, ...] = ()
    others: tuple[Box, ...] = ()  # jokers, and cards whose lettering cannot be trusted
    complete: bool = True  # outlines leave out some of the cards that lie about, and flat chips have no boxes
    has_chips: bool = False

    def picture(self) -> Image:
        picture = cv2.imread(str(self.path))
        if picture is None:
            raise UpcardError(f"{self.path} is not a picture.")
        return picture

    @property
    def boxes(self) -> list[Box]:
        return [*(box for _, box in self.cards), *map(box_of, self.backs), *self.stacks, *self.others]


def box_of(outline: Floats) -> Box:
    left, top, right, bottom = np.append(outline.min(0), outline.max(0)).tolist()
    return left, top, right, bottom


def list_photos(folder: Path) -> list[Photo]:
    """Every photo whose cards, if any, each have a box or an outline."""
    photos = []
    for path in sorted([*folder.glob("*/labels.jsonl"), *folder.glob("*/outlines.jsonl")]):
        for label in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            cards = tuple((box["card"], tuple(box["xyxy"])) for box in label.get("boxes", []))
            if "things" in label:
                photos.append(_outlined(path.parent / label["image"], label))
            elif label.get("chips"):
                photos.append(Photo(path.parent / label["image"], complete=False, has_chips=True))
            elif len(cards) == len(label.get("cards", [])):
                photos.append(Photo(path.parent / label["image"], cards))
    if not photos:
        raise UpcardError(f"{folder} holds no folder of photos with a labels.jsonl or an outlines.jsonl.")
    return photos


def _outlined(path: Path, label: dict[str, Any]) -> Photo:
    """An augmented picture may have been flipped, so its cards teach nothing."""
    things = [(thing["what"], np.array(thing.get("outline") or thing["box"], np.float32)) for thing in label["things"]]
    backs, stacks = ([outline for what, outline in things if what == kind] for kind in ("back", "stack"))
    faces = [(what, box_of(outline)) for what, outline in things if what not in ("back", "stack")]
    cards = [face for face in faces if face[0] != "joker" and not label.get("augmented")]
    others = [face[1] for face in faces if face not in cards]
    return Photo(
        path,
        tuple(cards),
        tuple(backs),
        tuple(map(box_of, stacks)),
        tuple(others),
        complete=bool(stacks),
        has_chips=bool(stacks),
    )


def overlaps(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def backgrounds(photos: list[Photo], rng: Random, size: int = 256) -> list[Image]:
    """Square patches that show no card or chip."""
    patches: list[Image] = []
    for photo in (photo for photo in photos if photo.complete):
        picture, wanted = photo.picture(), len(patches) + (2 if photo.boxes else 8)
        height, width = picture.shape[:2]
        for _ in range(30):
            side = int(min(height, width) * log_uniform(rng, 0.2, 1))
            left, top = rng.randint(0, width - side), rng.randint(0, height - side)
            clear = not any(overlaps((left, top, left + side, top + side), box) for box in photo.boxes)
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


def whole_backs(photos: list[Photo]) -> list[Image]:
    """Each face-down card whose outline is a whole quadrilateral, cut out flat."""
    backs, flat = [], np.array([(0, 0), (120, 0), (120, 168), (0, 168)], np.float32)
    for photo in photos:
        for outline in photo.backs:
            quad = cv2.approxPolyDP(outline, 0.04 * cv2.arcLength(outline, True), True)[:, 0]
            only_a_box = len(np.unique(outline[:, 0])) == 2
            if len(quad) == 4 and not only_a_box and quad.min() > 2 and cv2.contourArea(quad) > SMALLEST_BACK:
                wide = math.dist(*quad[:2]) > math.dist(*quad[1:3])
                matrix = cv2.getPerspectiveTransform(np.roll(quad, int(wide), 0), flat)
                backs.append(cv2.warpPerspective(photo.picture(), matrix, (120, 168)))
    return backs
