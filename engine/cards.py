"""Playing cards."""

from dataclasses import dataclass

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")


@dataclass(frozen=True, slots=True)
class Card:
    """A face-up card. The suit is empty when nobody gave it."""

    rank: str
    suit: str = ""

    def __str__(self) -> str:
        return self.rank + self.suit
