"""Reads the corner indices that the finder proposed, and throws out those that are none."""

import math
from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import (
    CARD_CROP,
    INDEX_CROP,
    INDEX_ENDS,
    MIRROR,
    NOT_AN_INDEX,
    OVERHEAD,
    RANK_PART,
    Array,
    cut,
    index_frame,
    reader_crop,
)
from upcard.vision.recognition.finder import Find, best_of_each
from upcard.vision.recognition.lettering import Lettering
from upcard.vision.recognition.network import Network, sigmoid, softmax
from upcard.vision.recognition.templates import CardTemplates
from upcard.vision.sight import Corner, Picture, Point

LEAST_CONFIDENCE = 0.1  # below this a corner is not even evidence for another corner of its card
HOPELESS = 0.02  # a first look this poor gets no second
SAME_INDEX = 0.3  # two indices whose middles are nearer than this, in heights, are one
SETTLED = 0.95  # a reading less likely than this gets a third look
LATER_LOOK = 0.7  # its share of the say
FULL_INK, MOST_DEEPENING = 0.15, 4.0  # the share of the paper's light that fresh ink gives; the power that may reach it
_PRINT = np.pad(np.ones((32, 12), bool), ((8, 8), (10, 10)))  # of an index's crop
_MARGIN = np.pad(np.pad(np.zeros((38, 22), bool), 2, constant_values=True), 3)


@dataclass(frozen=True, slots=True)
class _Look:
    """A row for each index. Places are in the picture."""

    glyphs: Array  # logits
    suits: Array
    on_right: Array
    mirrored: Array
    pale_ink: Array
    ends: Array  # where its top and bottom really are
    centres: Array
    halves: Array

    def corner(self, row: int, ranks: Array, suits: Array, confidence: float) -> Corner:
        (top, bottom), (end, side) = map(point, self.ends[row]), map(point, self.halves[row])
        printed = tuple(ranks.tolist()), tuple(suits.tolist())
        on_right = float(sigmoid(self.on_right[row]))
        return Corner(top, bottom, point(self.centres[row]), (end, side), *printed, confidence, on_right)


def point(values: Array) -> Point:
    return float(values[0]), float(values[1])


def index_crop(picture: Picture, ends: Array, view: Array) -> Array:
    return cut(picture, view @ index_frame(*ends @ np.linalg.inv(view).T), INDEX_CROP)


def view_of(lettering: Lettering, slant: Array = OVERHEAD) -> Array:
    """The matrix that takes print, as it would be read from overhead, into the picture."""
    return slant @ MIRROR if lettering.mirrored else slant


def _pale_ink(crops: Array) -> Array:
    """Whether each index is lighter than the margin around it."""
    levels = crops[:, :, : INDEX_CROP[0]].sum(3)
    return np.asarray(levels[:, _PRINT].mean(1) > np.percentile(levels[:, _MARGIN], 70, axis=1))


def _deepened(crop: Array) -> Array:
    """With washed-out ink brought to full strength, and the paper left as it is."""
    rank = crop[RANK_PART].reshape(-1, 3)  # its strokes are thinner than the suit, and fade first
    paper = np.percentile(rank, 80, axis=0) + 1
    ink = np.percentile((rank / paper).min(1), 8).clip(FULL_INK, 0.99)
    power = min(MOST_DEEPENING, math.log(FULL_INK) / math.log(ink))
    return np.asarray((paper * np.minimum(crop / paper, 1.1) ** power).clip(0, 255), np.uint8)


class IndexReader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def look(self, picture: Picture, ends: Array, view: Array = OVERHEAD, deepen: bool = False) -> _Look:
        ends = ends @ np.linalg.inv(view).T
        crops = [reader_crop(picture, top, bottom, view) for top, bottom in ends]
        crops = [_deepened(crop) for crop in crops] if deepen else crops
        glyphs, suits, on_right, mirrored, in_crop, halves, _ = self._network.run_on_crops(crops)
        frames = view @ np.array([index_frame(*pair) for pair in ends])
        in_crop[on_right > 0, 2, 0] = 2 * INDEX_ENDS[0, 0] - in_crop[on_right > 0, 2, 0]
        halves[on_right > 0, :, 0] *= -1
        linear = frames[:, :, :2].transpose(0, 2, 1)
        points = in_crop @ linear + frames[:, None, :, 2]
        return _Look(
            glyphs, suits, on_right, mirrored, _pale_ink(np.array(crops)), points[:, :2], points[:, 2], halves @ linear
        )

    def read_alone(self, crop: Array) -> tuple[Array, Array]:
        """The logits of the glyph and the suit, from an index's crop without its card."""
        alone = self._network.run_on_crops([np.pad(crop, ((0, 0), (0, CARD_CROP[0]), (0, 0)))])[-1][0]
        return alone[: NOT_AN_INDEX + 1], alone[NOT_AN_INDEX + 1 :][:4]

    def read(
        self, picture: Picture, finds: list[Find], taught: CardTemplates, lettering: Lettering, slant: Array
    ) -> list[Corner]:
        """The first look says where the index lies exactly; the second, cut there, mostly decides what it is."""
        if not finds:
            return []
        scores, view = np.array([find.score for find in finds]), view_of(lettering, slant)
        first = self.look(picture, np.array([find.points[:2] for find in finds]), view)
        was_mirrored = lettering.mirrored
        lettering.learn_side(first.mirrored, _confidences(scores, first.glyphs))
        if lettering.mirrored != was_mirrored:
            first = self.look(picture, first.ends, view := view_of(lettering, slant))
        hopeful = np.flatnonzero((softmax(first.glyphs)[:, NOT_AN_INDEX] < 1 - HOPELESS) | bool(taught))
        if not hopeful.size:
            return []
        second = self.look(picture, first.ends[hopeful], view)
        glyphs, suits = _pooled(first, hopeful, second)
        likeliest = softmax(glyphs)[:, :NOT_AN_INDEX].max(1) * softmax(suits).max(1)
        if (doubtful := np.flatnonzero((likeliest > HOPELESS) & (likeliest < SETTLED))).size:
            third = self.look(picture, second.ends[doubtful], view, deepen=True)
            glyphs[doubtful], suits[doubtful] = _pooled(second, doubtful, third)
        for row, ends in enumerate(second.ends if taught else []):
            glyphs[row], suits[row] = taught.corrected(index_crop(picture, ends, view), glyphs[row], suits[row])
        against = lettering.of_this_deck(second.pale_ink, _confidences(scores[hopeful], glyphs))
        confidences = _confidences(scores[hopeful], glyphs, against)
        ranks = lettering.ranks(softmax(glyphs[:, :NOT_AN_INDEX]), confidences)
        corners = [
            second.corner(row, ranks[row], softmax(suits[row]), float(confidences[row])) for row in range(len(ranks))
        ]
        credible = [corner for corner in corners if corner.confidence > LEAST_CONFIDENCE and corner.height > 2]
        return best_of_each(sorted(credible, key=lambda corner: -corner.confidence * max(corner.ranks)), _same)


def _pooled(earlier: _Look, rows: Array, later: _Look) -> tuple[Array, Array]:
    pairs = (earlier.glyphs, later.glyphs), (earlier.suits, later.suits)
    glyphs, suits = ((1 - LATER_LOOK) * old[rows] + LATER_LOOK * new for old, new in pairs)
    return glyphs, suits


def _confidences(found: Array, glyphs: Array, log_odds: Array | float = 0) -> Array:
    """The finder saw the card around the index and the reader saw its print: their odds multiply."""
    legible = 1 - softmax(glyphs)[:, NOT_AN_INDEX]
    odds = (found / 0.45) ** 2 * (legible / (1.001 - legible)) / 2 * np.exp(log_odds)
    return np.asarray(odds / (1 + odds))


def _same(first: Corner, second: Corner) -> bool:
    return math.dist(first.at, second.at) < SAME_INDEX * max(first.height, second.height)
