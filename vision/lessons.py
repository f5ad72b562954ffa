"""What the host has taught about their own chips, beans and deck.

Lessons keep pictures, not what a network made of them, so they still hold when the weights change.
"""

import base64
import json
from dataclasses import asdict, dataclass
from typing import Any

import cv2
import numpy as np

from upcard.engine.cards import RANKS, Card
from upcard.engine.errors import UpcardError
from upcard.models.weights.formats import Array, Place, cut, upright_frame
from upcard.vision.sight import Point

FORMAT = 2  # 1 had no beans
# A chip is kept upright and stretched: its crop's size, its pixels to a diameter, and where its top face's middle is.
CHIP_CROP, CHIP_SCALE, CHIP_TOP = (48, 160), np.array([37.0, 96.0]), np.array([23.5, 60.0])


@dataclass(frozen=True, slots=True)
class BeanLesson:
    name: str
    png: bytes  # of a card with a few beans around it
    card: tuple[Point, ...]  # its four corners there
    picture_length: int  # pixels, of the frame that this was cut from


@dataclass(frozen=True, slots=True)
class Lessons:
    chips: tuple[tuple[str, bytes], ...] = ()  # a name, and a PNG of its crop
    cards: tuple[tuple[Card, bytes], ...] = ()  # a card, and a PNG of the reader's crop
    beans: tuple[BeanLesson, ...] = ()

    def to_json(self) -> str:
        chips = [{"name": name, "png": base64.b64encode(png).decode()} for name, png in self.chips]
        cards = [
            {"rank": card.rank, "suit": card.suit, "png": base64.b64encode(png).decode()} for card, png in self.cards
        ]
        beans = [asdict(lesson) | {"png": base64.b64encode(lesson.png).decode()} for lesson in self.beans]
        return json.dumps({"format": FORMAT, "chips": chips, "cards": cards, "beans": beans}, indent=1)

    @staticmethod
    def from_json(text: str) -> "Lessons":
        try:
            stored = json.loads(text)
            if stored["format"] > FORMAT:
                raise UpcardError("The taught chips and cards were saved by a newer Upcard: upgrade to use them.")
            return Lessons(
                tuple((str(chip["name"]), _checked(chip["png"])) for chip in stored["chips"]),
                tuple(
                    (Card(RANKS[RANKS.index(card["rank"])], card["suit"]), _checked(card["png"]))
                    for card in stored["cards"]
                ),
                tuple(map(_bean_lesson, stored["beans"] if stored["format"] > 1 else ())),
            )
        except (ValueError, KeyError, TypeError, cv2.error) as error:
            raise UpcardError("The file of taught chips and cards is damaged.") from error


def chip_crop(picture: Array, place: Place) -> Array:
    across_step, down_step = place.diameter / CHIP_SCALE
    return cut(picture, upright_frame(place.top, place.down, across_step, down_step, CHIP_TOP), CHIP_CROP)


def chip_picture(png: bytes) -> tuple[Array, Array, float]:
    """A kept chip in its true shape: the picture, the middle of its top face, and its diameter."""
    diameter = float(CHIP_SCALE.mean())
    zoom = diameter / CHIP_SCALE
    return cv2.resize(from_png(png), None, fx=zoom[0], fy=zoom[1]), (CHIP_TOP + 0.5) * zoom - 0.5, diameter


def to_png(crop: Array) -> bytes:
    return cv2.imencode(".png", crop)[1].tobytes()


def from_png(png: bytes) -> Array:
    crop = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    if crop is None:
        raise ValueError("not a PNG")
    return crop


def _bean_lesson(stored: dict[str, Any]) -> BeanLesson:
    card, length = tuple((float(x), float(y)) for x, y in stored["card"]), int(stored["picture_length"])
    if len(card) != 4 or length < 1:
        raise ValueError("no card")
    return BeanLesson(str(stored["name"]), _checked(stored["png"]), card, length)


def _checked(text: str) -> bytes:
    png = base64.b64decode(text)
    from_png(png)
    return png
