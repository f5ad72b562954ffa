"""Suits move no counters and are the hardest thing to read, so the deck may settle what the pixels cannot."""

from collections import Counter
from collections.abc import Sequence

from upcard.engine.cards import Card
from upcard.vision.following.hands import Dealt
from upcard.vision.following.tracks import SAME_COLOUR

POSSIBLE_SUIT = 0.02  # the share of the votes that lets a card take another suit


def faces_by_deck(cards: Sequence[Dealt], decks: int) -> dict[str, Card]:
    """Where a name has turned up too often, the least certain copy takes the other suit of its colour, if it may."""
    copies, faces = Counter(card.face for card in cards if card.face), {}
    for name in [name for name in copies if copies[name] > decks and name.suit]:
        other = Card(name.rank, SAME_COLOUR[name.suit])
        tracks = {card.id: card.track for card in cards if card.track and card.face == name}
        shares = {key: track.reading.suit_share(other.suit) for key, track in tracks.items() if track.sure}
        # One card that was counted twice must still be asked about, so all must have been in view together.
        together = max(each.first_seen for each in tracks.values()) <= min(each.seen_at for each in tracks.values())
        if shares and together and copies[other] < decks and max(shares.values()) >= POSSIBLE_SUIT:
            faces[max(shares, key=shares.__getitem__)] = other
    return faces
