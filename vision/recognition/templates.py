"""Corrects the reader where a rank or suit is printed just as on a card that the host has taught."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from upcard.engine.cards import SUITS
from upcard.models.weights.formats import GLYPHS, NOT_AN_INDEX, RANK_PART, SUIT_PART, Array
from upcard.vision.lessons import Lessons, from_png
from upcard.vision.recognition.lettering import stands_for

SLACK = 2  # pixels that a part may be off
SAME_PRINT = 0.89  # the correlation from which a part is taken for a taught one
RED_APART = 0.12  # a taught suit is only matched by ink of about its own redness
WINNING = 5.0  # log odds by which the taught answer wins, on print just like the lesson's


@dataclass(frozen=True, slots=True)
class _Correction:
    answer: int
    boost: float
    template: Array
    redness: float


class CardTemplates:
    """Rank and suit are matched apart, so one taught queen teaches all four.

    A club is very like a spade. So a part that already reads right teaches nothing, and any other gains only the odds
    that its own misreading calls for, which leaves a plainer reading as it is.
    """

    def __init__(self, lessons: Lessons, read: Callable[[Array], tuple[Array, Array]]) -> None:
        self._ranks: list[_Correction] = []
        self._suits: list[_Correction] = []
        for card, png in lessons.cards:
            crop = from_png(png)
            glyphs, suits = read(crop)
            if glyphs.argmax() == NOT_AN_INDEX or not stands_for(int(glyphs.argmax()), card.rank):
                self._ranks.append(_correction(GLYPHS.index(card.rank), glyphs, crop, RANK_PART))
            if card.suit in SUITS and suits.argmax() != SUITS.index(card.suit):
                self._suits.append(_correction(SUITS.index(card.suit), suits, crop, SUIT_PART))

    def __bool__(self) -> bool:
        return bool(self._ranks or self._suits)

    def corrected(self, crop: Array, glyphs: Array, suits: Array) -> tuple[Array, Array]:
        """The reader's logits for an index's crop."""
        ink, redness = _ink(crop), _redness(crop)
        like_ink = [each for each in self._suits if abs(redness - each.redness) < RED_APART]
        return _matched(ink, RANK_PART, self._ranks, glyphs), _matched(ink, SUIT_PART, like_ink, suits)


def _correction(answer: int, logits: Array, crop: Array, part: tuple[slice, slice]) -> _Correction:
    return _Correction(answer, float(logits.max() - logits[answer]) + WINNING, _ink(crop)[part], _redness(crop))


def _ink(crop: Array) -> Array:
    """Fine detail only: the outline that all print shares would make everything correlate."""
    dark = crop.min(2).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(dark, (0, 0), 0.8) - cv2.GaussianBlur(dark, (0, 0), 2.5))


def _redness(crop: Array) -> float:
    pixels = crop[SUIT_PART].reshape(-1, 3).astype(np.float32)
    order = np.argsort(pixels[:, 1])
    ink, paper = pixels[order[:30]].mean(0), pixels[order[-30:]].mean(0) + 1
    return float((ink / paper)[2] - (ink / paper)[1]) / 2


def _matched(ink: Array, part: tuple[slice, slice], corrections: list[_Correction], logits: Array) -> Array:
    rows, columns = part
    around = ink[rows.start - SLACK : rows.stop + SLACK, columns.start - SLACK : columns.stop + SLACK]
    likeness = [cv2.matchTemplate(around, each.template, cv2.TM_CCOEFF_NORMED).max() for each in corrections]
    if max(likeness, default=0) < SAME_PRINT:
        return logits
    best = corrections[int(np.argmax(likeness))]
    return np.asarray(logits + best.boost * np.eye(len(logits))[best.answer])
