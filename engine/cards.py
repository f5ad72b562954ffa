"""Playing cards."""

import re
from dataclasses import dataclass
from functools import lru_cache

from upcard.engine.errors import UpcardError

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
_RANK_WORDS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_SUIT_WORDS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}

_VALUES = {rank: min(number, 10) for number, rank in enumerate(RANKS, 1)}
# Phones add an invisible variation selector after a suit symbol.
_PLAIN_SUITS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")
_CARD = re.compile(r"(10|[2-9ATJQK])([SHDC]?)")


@dataclass(frozen=True, slots=True)
class Card:
    """A face-up card. The suit is empty when nobody gave it."""

    rank: str
    suit: str = ""

    def __str__(self) -> str:
        return self.rank + self.suit

    @property
    def value(self) -> int:
        """Pips count their number and pictures ten. An ace is one here; a hand may count it as eleven."""
        return _VALUES.get(self.rank, 0)


JOKER = Card("JOKER")


@lru_cache(256)
def read_card(text: str) -> Card:
    """A card as people type it: AS, 10h, T♥, or a bare rank."""
    plain = text.strip().upper().translate(_PLAIN_SUITS)
    if plain == JOKER.rank:
        return JOKER
    if match := _CARD.fullmatch(plain):
        return Card("10" if match[1] == "T" else match[1], match[2])
    raise UpcardError(f"{text[:40]!r} is not a card, such as AS or 10H.")


def in_words(card: Card) -> str:
    """As it is said: "queen of hearts", or "9" where the suit is not known."""
    rank = _RANK_WORDS.get(card.rank, card.rank)
    return f"{rank} of {_SUIT_WORDS[card.suit]}" if card.suit else rank
