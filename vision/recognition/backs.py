"""Confirms the face-down cards that the finder proposed."""

from dataclasses import replace

import numpy as np

from upcard.models.weights.formats import BACK, BACK_CROP, Array, back_crop
from upcard.vision.recognition.finder import Find, distinct
from upcard.vision.recognition.indices import point
from upcard.vision.recognition.network import Network, sigmoid
from upcard.vision.sight import Back, Picture

LEAST_CONFIDENCE = 0.5
USUAL_SCORE = 0.36  # of a real back, from the finder
SAME_CLOTH = 10  # of 255
ODD_SIZE = 2.2  # no back is this many times as large or as small as the surest


class BackReader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def read(self, picture: Picture, finds: list[Find]) -> list[Back]:
        finds = [find for find in finds if find.kind == BACK]
        if not finds:
            return []
        crops = [back_crop(picture, find.box) for find in finds]
        (logits,) = self._network.run_on_crops(crops)
        logits = np.where([_only_an_outline(crop) for crop in crops], -np.inf, logits)
        chances = sigmoid(logits + 4 * np.log(np.array([find.score for find in finds]) / USUAL_SCORE))
        checked = [replace(find, score=float(chance)) for find, chance in zip(finds, chances, strict=True)]
        kept = distinct([find for find in checked if find.score >= LEAST_CONFIDENCE], BACK)
        return [_back(find) for find in kept if 1 / ODD_SIZE < find.size / kept[0].size < ODD_SIZE]


def _only_an_outline(crop: Array) -> bool:
    """A box printed on the felt, for a card to lie in, has the same cloth inside as around it."""
    inside = crop[BACK_CROP // 3 : -BACK_CROP // 3, BACK_CROP // 3 : -BACK_CROP // 3].reshape(-1, 3)
    around = np.median(np.concatenate([crop[2], crop[-3], crop[:, 2], crop[:, -3]]), 0)
    return bool(np.percentile(np.abs(inside - around).max(1), 85) < SAME_CLOTH)


def _back(find: Find) -> Back:
    left, top, right, bottom = np.round(find.box).astype(int).ravel().tolist()
    return Back(point(find.points.mean(0)), (left, top, right, bottom), find.score)
