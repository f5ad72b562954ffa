"""Reads the corner indices that the finder proposed, and throws out those that are none."""

import math
from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import (
    INDEX_CROP,
    INDEX_ENDS,
    NOT_AN_INDEX,
    OVERHEAD,
    RANK_PART,
    Array,
    cut,
    index_frame,
    reader_crop,
)
from upcard.vision.lessons import CardTemplates
from upcard.vision.recognition.finder import Find, best_of_each
from upcard.vision.recognition.network import Network, sigmoid, softmax
from upcard.vision.sight import Corner, Picture, Point

LEAST_CONFIDENCE = 0.1  # below this a corner is not even evidence for another corner of its card
HOPELESS = 0.02  # a first look this poor gets no second
SAME_INDEX = 0.3  # two indices whose middles are nearer than this, in heights, are one
SETTLED = 0.95  # a reading less likely than this gets a third look
FULL_INK, MOST_DEEPENING = 0.15, 4.0  # the share of the paper's light that fresh ink gives; the power that may reach it


@dataclass(frozen=True, slots=True)
class _Look:
    ranks: Array  # logits, a row an index
    suits: Array
    on_right: Array
    ends: Array  # where each index's top and bottom really are
    centres: Array


def point(values: Array) -> Point:
    return float(values[0]), float(values[1])


def index_crop(picture: Picture, ends: Array) -> Array:
    return cut(picture, index_frame(ends[0], ends[1]), INDEX_CROP)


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

    def look(self, picture: Picture, ends: Array, slant: Array = OVERHEAD, deepen: bool = False) -> _Look:
        crops = [reader_crop(picture, top, bottom, slant) for top, bottom in ends]
        crops = [_deepened(crop) for crop in crops] if deepen else crops
        ranks, suits, on_right, in_crop, _ = self._network.run_on_crops(crops)
        frames = np.array([index_frame(*pair) for pair in ends])
        in_crop[on_right > 0, 2, 0] = 2 * INDEX_ENDS[0, 0] - in_crop[on_right > 0, 2, 0]
        points = in_crop @ frames[:, :, :2].transpose(0, 2, 1) + frames[:, None, :, 2]
        return _Look(ranks, suits, on_right, points[:, :2], points[:, 2])

    def read(self, picture: Picture, finds: list[Find], taught: CardTemplates, slant: Array) -> list[Corner]:
        """The first look says where the index lies exactly; the second, cut there, mostly decides what it is.

        The corners are read, and placed, as seen from overhead. `slant` takes them back into the picture.
        """
        if not finds:
            return []
        first = self.look(picture, np.array([find.points[:2] for find in finds]) @ np.linalg.inv(slant).T, slant)
        hopeful = np.flatnonzero((softmax(first.ranks)[:, NOT_AN_INDEX] < 1 - HOPELESS) | bool(taught))
        if not hopeful.size:
            return []
        second = self.look(picture, first.ends[hopeful], slant)
        all_ranks = softmax(0.3 * first.ranks[hopeful] + 0.7 * second.ranks)
        all_suits = softmax(0.3 * first.suits[hopeful] + 0.7 * second.suits)
        likeliest = all_ranks[:, :NOT_AN_INDEX].max(1) * all_suits.max(1)
        if (doubtful := np.flatnonzero((likeliest > HOPELESS) & (likeliest < SETTLED))).size:
            third = self.look(picture, second.ends[doubtful], slant, deepen=True)
            all_ranks[doubtful] = softmax(0.3 * second.ranks[doubtful] + 0.7 * third.ranks)
            all_suits[doubtful] = softmax(0.3 * second.suits[doubtful] + 0.7 * third.suits)
        corners, known = [], set[Point]()
        for row, number in enumerate(hopeful):
            find, ends, ranks, suits = finds[number], second.ends[row], all_ranks[row], all_suits[row]
            if taught:
                as_read = ranks
                ranks, suits = taught.corrected(index_crop(picture, ends @ slant.T), ranks, suits)
                known |= {point(ends[0])} if ranks is not as_read else set()
            legible = float(ranks[:NOT_AN_INDEX].sum())
            corners.append(
                Corner(
                    point(ends[0]),
                    point(ends[1]),
                    point(second.centres[row]),
                    tuple((ranks[:NOT_AN_INDEX] / max(legible, 1e-12)).tolist()),
                    tuple(suits.tolist()),
                    _confidence(find.score, legible),
                    float(sigmoid(second.on_right[row])),
                )
            )
        credible = [corner for corner in corners if corner.confidence > LEAST_CONFIDENCE and corner.height > 2]
        credible.sort(key=lambda corner: (corner.top not in known, -corner.confidence * max(corner.ranks)))
        return best_of_each(credible, _same)


def _confidence(found: float, legible: float) -> float:
    """The finder saw the card around the index and the reader saw its print: their odds multiply."""
    odds = (found / 0.45) ** 2 * (legible / (1.001 - legible)) / 2
    return odds / (1 + odds)


def _same(first: Corner, second: Corner) -> bool:
    return math.dist(first.at, second.at) < SAME_INDEX * max(first.height, second.height)
