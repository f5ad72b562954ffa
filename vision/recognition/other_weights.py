"""Lets another ultralytics model stand in for the shipped finder."""

import ast
import math
import re

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.engine.errors import UpcardError
from upcard.models.weights.formats import FINDER_CLASSES, NOT_AN_INDEX, Array
from upcard.vision.recognition.finder import STRIDE, rescaled, yolo_input
from upcard.vision.recognition.indices import IndexReader
from upcard.vision.recognition.network import Network, softmax
from upcard.vision.sight import Box, Corner, Picture

LEAST_SCORE = 0.4
SAME_BOX = 0.5  # intersection over union
TURNS = np.linspace(0, math.tau, 16, endpoint=False)
RANK_WORDS = {"T": "10", "ACE": "A", "JACK": "J", "QUEEN": "Q", "KING": "K"}


def class_names(network: Network) -> list[str]:
    if "names" not in network.metadata:
        raise UpcardError("Those weights name no classes: export them with ultralytics.")
    return [str(name) for name in ast.literal_eval(network.metadata["names"]).values()]


def is_finder(network: Network) -> bool:
    if tuple(class_names(network)) != FINDER_CLASSES:
        return False
    if network.fixed_size or network.metadata.get("kpt_shape") != "[3, 2]":
        raise UpcardError("A finder must be a pose model with kpt_shape [3, 2], exported with dynamic=True.")
    return True


def _card_named(name: str) -> Card | None:
    """Classes are named like "10C", "Th" or "queen of spades"."""
    parts = re.fullmatch(r"(10|[2-9TJQKA]|ACE|JACK|QUEEN|KING)[ _-]*(?:OF[ _-]*)?([SHDC])[A-Z]*", name.upper())
    return Card(RANK_WORDS.get(parts[1], parts[1]), parts[2]) if parts else None


class CornerModel:
    """A detector with a class for each card and a box on each corner. The reader only finds which way is up."""

    def __init__(self, network: Network, reader: IndexReader) -> None:
        self._network, self._reader = network, reader
        self._cards = [_card_named(name) for name in class_names(network)]
        if not any(self._cards):
            raise UpcardError("Those weights have neither Upcard's classes (index, back, chip) nor cards (AS, 10H).")

    def corners(self, picture: Picture, box: Box) -> list[Corner]:
        left, top, right, bottom = box
        width, height = (
            self._network.fixed_size or (ast.literal_eval(self._network.metadata.get("imgsz", "[640]"))[0],) * 2
        )
        scale = min(width / (right - left), height / (bottom - top))
        view = rescaled(picture[top:bottom, left:right], scale)
        output = self._network.run(yolo_input(view, *(math.ceil(side / STRIDE) * STRIDE for side in (width, height))))[
            0
        ][0]
        if output.shape[1] == 6:  # end-to-end models give two corners, a score and a class
            starts, sizes, scores, classes = output[:, :2], output[:, 2:4] - output[:, :2], output[:, 4], output[:, 5]
        else:
            by_class = output[4 : 4 + len(self._cards)]
            starts, sizes = (output[:2] - output[2:4] / 2).T, output[2:4].T
            scores, classes = by_class.max(0), by_class.argmax(0)
        corners = []
        for kept in cv2.dnn.NMSBoxes(np.hstack([starts, sizes]).tolist(), scores.tolist(), LEAST_SCORE, SAME_BOX):
            if card := self._cards[int(classes[kept])]:
                middle = (starts[kept] + sizes[kept] / 2) / scale + (left, top)
                corners.append(
                    self._corner(picture, middle, max(4, sizes[kept].max() / scale), card, float(scores[kept]))
                )
        return corners

    def _corner(self, picture: Picture, middle: Array, height: float, card: Card, score: float) -> Corner:
        halves = 0.45 * height * np.stack([np.sin(TURNS), np.cos(TURNS)], 1)
        look = self._reader.look(picture, np.stack([middle - halves, middle + halves], 1))
        best = int(softmax(look.glyphs)[:, NOT_AN_INDEX].argmin())
        ranks, suits = (np.equal(names, own).astype(float) for names, own in ((RANKS, card.rank), (SUITS, card.suit)))
        return look.corner(best, ranks, suits, score)
