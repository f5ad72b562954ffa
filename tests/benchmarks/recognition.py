"""Accuracy of the whole recogniser on drawn pictures, from designs that it was not trained on.

python tests/benchmarks/recognition.py indices   cards read right, by index height
python tests/benchmarks/recognition.py teaching  a deck with strange court letters, before and after teaching
"""

import argparse
import time
from collections import Counter
from random import Random

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.models.art.decks import HEIGHT, Deck
from upcard.models.art.paint import lay, placing
from upcard.models.art.surfaces import felt, wood
from upcard.vision.recogniser import Recogniser

CARDS = [Card(rank, suit) for rank in RANKS for suit in SUITS]


def webcam(picture, rng):
    """Soft focus, uneven exposure, sensor noise and compression, as from an ordinary webcam."""
    soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 0.9)) * np.float32(rng.uniform(0.6, 1))
    noisy = soft + np.random.default_rng(rng.getrandbits(32)).standard_normal(soft.shape, np.float32) * 3
    return cv2.imdecode(cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 1)


def hand(deck, cards, index_height, rng):
    """A cascade, in which all but the top card show one corner."""
    scale = index_height / deck.index_height
    side = round(2.6 * HEIGHT * scale)
    picture, degrees = rng.choice([felt, wood])(rng, side, side), rng.uniform(0, 360)
    for number, card in enumerate(cards):
        anchor = deck.width * (1 - 0.42 * number), HEIGHT * (0.4 + 0.1 * number)
        lay(picture, deck.face(card), placing(anchor, (side / 2, side / 2), degrees + rng.gauss(0, 2), scale), 0.3)
    return webcam(picture, rng)


def indices(recogniser, size):
    by_confidence = {floor: [] for floor in (0.99, 0.9, 0.7, 0)}
    print("index px | cards | read right | wrong or extra")
    for height in (10, 12, 14, 16, 20, 24, 32):
        tally = Counter()
        for seed in range(size):
            rng = Random(seed)
            cards = rng.sample(CARDS, 4)
            picture = hand(Deck(seed), cards, height, rng)
            seen = recogniser.read_region(picture, (0, 0, *picture.shape[:2]), height).cards
            right = len({card.card for card in seen} & set(cards))
            tally.update(cards=4, right=right, wrong=len(seen) - right)
            for card in seen:
                next(marks for floor, marks in by_confidence.items() if card.confidence >= floor).append(
                    card.card in cards
                )
        print(
            f"{height} | {tally['cards']} | {tally['right'] / tally['cards']:.1%} | "
            f"{tally['wrong'] / tally['cards']:.1%}"
        )
    print("confidence from | cards | right")
    for floor, marks in by_confidence.items():
        print(f"{floor} | {len(marks)} | {np.mean(marks or [0]):.1%}")


class MirroredCourts(Deck):
    """Prints J, Q and K upside down: letters that the reader has never seen."""

    def __init__(self, seed):
        super().__init__(seed)
        self._ranks |= {rank: self._ranks[rank][::-1, :: 1 if rank != "K" else -1].copy() for rank in "JQK"}


def teaching(recogniser, size):
    def share_right(deck, ranks):
        rng, right = Random(0), []
        for card in [card for card in CARDS if card.rank in ranks]:
            picture = hand(deck, [card], 24, rng)
            right.append([seen.card for seen in recogniser.read_region(picture, (0, 0, 999, 999), 24).cards] == [card])
        return np.mean(right)

    rows, untaught = [], recogniser.lessons
    for seed in range(max(1, size // 10)):
        strange, other, rng = MirroredCourts(seed), Deck(seed + 500), Random(seed)
        recogniser.lessons = untaught
        before = share_right(strange, "JQK"), share_right(strange, RANKS[:10]), share_right(other, RANKS)
        started = time.process_time()
        for rank in "JQK":
            scale, picture = 24 / strange.index_height, felt(rng, 320, 320)
            card = Card(rank, rng.choice(SUITS))
            lay(picture, strange.face(card), placing(strange.indices()[0].top, (100, 100), 0, scale))
            recogniser.teach_card(webcam(picture, rng), (100, 108), card)
        took = time.process_time() - started
        rows.append(
            [*before, share_right(strange, "JQK"), share_right(strange, RANKS[:10]), share_right(other, RANKS), took]
        )
    means = np.mean(rows, 0)
    for number, name in enumerate(["its courts", "its other cards", "another deck"]):
        print(f"{name}: {means[number]:.1%} before, {means[number + 3]:.1%} after")
    print(f"{len(rows)} decks; teaching three cards took {means[6]:.2f} s")


if __name__ == "__main__":
    measures = {"indices": indices, "teaching": teaching}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--size", type=int, default=100, help="designs in each row")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    measures[args.what](Recogniser(), args.size)
