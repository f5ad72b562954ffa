"""Checks a deck that is spread under the camera."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.vision.sight import SeenCard

READ_WELL = 0.9


@dataclass(frozen=True, slots=True)
class DeckCheck:
    missing: tuple[Card, ...]
    doubled: tuple[SeenCard, ...]  # every copy of a card that shows too often, since any may be the misread one
    doubtful: tuple[SeenCard, ...]

    def sentences(self) -> list[str]:
        findings = {
            "Missing or hidden": [str(card) for card in self.missing],
            "Seen too often": list(dict.fromkeys(str(seen.card) for seen in self.doubled)),
            "Read badly": [str(seen.card) for seen in self.doubtful],
        }
        said = [f"{finding}: {', '.join(names)}." for finding, names in findings.items() if names]
        return said or ["Every card is there and reads well."]


def check_deck(cards: Iterable[SeenCard], decks: int = 1) -> DeckCheck:
    seen = sorted(cards, key=lambda card: (SUITS.index(card.card.suit), RANKS.index(card.card.rank)))
    copies = Counter(card.card for card in seen)
    full = Counter({Card(rank, suit): decks for suit in SUITS for rank in RANKS})
    return DeckCheck(
        tuple((full - copies).elements()),
        tuple(card for card in seen if copies[card.card] > decks),
        tuple(card for card in seen if card.confidence < READ_WELL),
    )
