"""What the host has taught about their own chips and deck.

Lessons keep pictures, not what a network made of them, so they still hold when the weights change.
"""

import base64
import json
from dataclasses import dataclass

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.engine.errors import UpcardError
from upcard.models.weights.formats import RANK_PART, SUIT_PART, Array

FORMAT = 1
SLACK = 2  # pixels that a part may be off
# The correlation from which a part is taken for a taught one. Overruling a sure reading takes more.
SAME_PRINT, SURE_READING, OVERRULING = 0.89, 0.9, 0.935
RED_APART = 0.12  # a taught suit is only matched by ink of about its own redness


@dataclass(frozen=True, slots=True)
class Lessons:
    chips: tuple[tuple[str, bytes], ...] = ()  # a name, and a PNG of the counter's crop
    cards: tuple[tuple[Card, bytes], ...] = ()  # a card, and a PNG of the reader's crop

    def to_json(self) -> str:
        chips = [{"name": name, "png": base64.b64encode(png).decode()} for name, png in self.chips]
        cards = [
            {"rank": card.rank, "suit": card.suit, "png": base64.b64encode(png).decode()} for card, png in self.cards
        ]
        return json.dumps({"format": FORMAT, "chips": chips, "cards": cards}, indent=1)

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
            )
        except (ValueError, KeyError, TypeError, cv2.error) as error:
            raise UpcardError("The file of taught chips and cards is damaged.") from error


def to_png(crop: Array) -> bytes:
    return cv2.imencode(".png", crop)[1].tobytes()


def from_png(png: bytes) -> Array:
    crop = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    if crop is None:
        raise ValueError("not a PNG")
    return crop


def _checked(text: str) -> bytes:
    png = base64.b64decode(text)
    from_png(png)
    return png


class CardTemplates:
    """Overrules the reader where a rank or suit is printed just as in a taught card.

    Rank and suit are matched apart, so one taught queen teaches all four. Another design's print does not correlate
    closely enough to be touched.
    """

    def __init__(self, lessons: Lessons) -> None:
        taught = [(card, from_png(png)) for card, png in lessons.cards]
        self._ranks = [(RANKS.index(card.rank), _ink(crop)[RANK_PART]) for card, crop in taught]
        self._suits = [
            (SUITS.index(card.suit), _ink(crop)[SUIT_PART], _redness(crop))
            for card, crop in taught
            if card.suit in SUITS
        ]

    def __bool__(self) -> bool:
        return bool(self._ranks)

    def corrected(self, crop: Array, ranks: Array, suits: Array) -> tuple[Array, Array]:
        ink, redness = _ink(crop), _redness(crop)
        like_ink = [(suit, part) for suit, part, known in self._suits if abs(redness - known) < RED_APART]
        return _matched(ink, RANK_PART, self._ranks, ranks), _matched(ink, SUIT_PART, like_ink, suits)


def _ink(crop: Array) -> Array:
    """Fine detail only: the outline that all print shares would make everything correlate."""
    dark = crop.min(2).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(dark, (0, 0), 0.8) - cv2.GaussianBlur(dark, (0, 0), 2.5))


def _redness(crop: Array) -> float:
    pixels = crop[SUIT_PART].reshape(-1, 3).astype(np.float32)
    order = np.argsort(pixels[:, 1])
    ink, paper = pixels[order[:30]].mean(0), pixels[order[-30:]].mean(0) + 1
    return float((ink / paper)[2] - (ink / paper)[1]) / 2


def _matched(ink: Array, part: tuple[slice, slice], templates: list[tuple[int, Array]], read: Array) -> Array:
    rows, columns = part
    around = ink[rows.start - SLACK : rows.stop + SLACK, columns.start - SLACK : columns.stop + SLACK]
    matches = [
        (cv2.matchTemplate(around, template, cv2.TM_CCOEFF_NORMED).max(), answer) for answer, template in templates
    ]
    likeness, answer = max(matches, default=(0, 0))
    needed = OVERRULING if read[: len(RANKS)].max() > SURE_READING else SAME_PRINT
    return 0.001 * read + 0.999 * np.eye(len(read))[answer] if likeness >= needed else read
