"""The language that the deck is printed in, whether its faces are black, and whether the camera mirrors it.

A German B is very like an 8, and a V is a French jack but a Dutch queen, so every index helps to read the others.
"""

import math

import numpy as np

from upcard.engine.cards import RANKS
from upcard.models.weights.formats import GLYPHS, LANGUAGES, MIRRORED_SHARE, Array
from upcard.vision.recognition.network import softmax

USUAL_LANGUAGES = np.log([0.9 if letters == "AJQK" else 0.1 * share for letters, share in LANGUAGES.items()])
OTHER_DECK = 0.01  # the chance that a card's letter is not of its table's language
USUALLY_MIRRORED, USUALLY_BLACK = -4.0, -3.0  # log odds
ONE_INDEX, MOST_REMEMBERED = 4.0, 8.0  # log odds: the most that one index may say, and that all the past may
KEPT = 0.98  # of the past, at each reading


def _meanings(letters: str) -> Array:
    """For each glyph, one at the rank that it stands for in this language."""
    printed = {rank: rank for rank in RANKS} | dict(zip("AJQK", letters, strict=True))
    return np.array([[printed[rank] == glyph for rank in RANKS] for glyph in GLYPHS], float)


_MEANINGS = np.array([_meanings(letters) for letters in LANGUAGES])  # by language, glyph and rank
_AS_TRAINED = np.average(_MEANINGS, 0, list(LANGUAGES.values()))
# What to multiply the reader's chances by, for a deck that is known to be of one language.
_WEIGHTS = (_MEANINGS + OTHER_DECK * np.sign(_AS_TRAINED)) / _AS_TRAINED.sum(1, keepdims=True)


def stands_for(glyph: int, rank: str) -> bool:
    """In the commonest language that has it."""
    return RANKS[_AS_TRAINED[glyph].argmax()] == rank


class Lettering:
    def __init__(self) -> None:
        self._languages = np.zeros(len(LANGUAGES))  # log likelihoods
        self._mirrored = self._black = 0.0

    @property
    def mirrored(self) -> bool:
        return self._mirrored + USUALLY_MIRRORED > 0

    def learn_side(self, backwards: Array, legible: Array) -> None:
        """`backwards` is the reader's logit for each index, as it was read, of being mirrored."""
        evidence = (backwards - math.log(MIRRORED_SHARE / (1 - MIRRORED_SHARE))).clip(-ONE_INDEX, ONE_INDEX) @ legible
        total = KEPT * self._mirrored + (-evidence if self.mirrored else evidence)
        self._mirrored = float(np.clip(total + USUALLY_MIRRORED, -MOST_REMEMBERED, MOST_REMEMBERED)) - USUALLY_MIRRORED

    def of_this_deck(self, pale_ink: Array, legible: Array) -> Array:
        """Log odds for each index. Pale print is rare on cards and common on felt, so others must bear it out."""
        votes = legible * np.where(pale_ink, ONE_INDEX, -ONE_INDEX) / 2
        total = KEPT * self._black + votes.sum()
        self._black = float(np.clip(total, -MOST_REMEMBERED, MOST_REMEMBERED))
        return np.asarray(pale_ink * (total - votes + USUALLY_BLACK).clip(-MOST_REMEMBERED, 0))

    def ranks(self, glyphs: Array, legible: Array) -> Array:
        """Each index's chances of each rank, from those of each glyph. The language is learnt from them too."""
        by_language = np.einsum("ig,lgr->ilr", glyphs, _WEIGHTS) + 1e-12
        total = KEPT * self._languages + legible @ np.log(by_language.sum(2))
        self._languages = (total - total.max()).clip(-MOST_REMEMBERED)
        ranks = np.einsum("ilr,l->ir", by_language, softmax(total + USUAL_LANGUAGES))
        return np.asarray(ranks / ranks.sum(1, keepdims=True))
