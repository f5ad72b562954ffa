"""Suits move no counters and are the hardest thing to read, so the deck may settle what the pixels cannot."""

from collections import Counter
from collections.abc import Sequence

from upcard.engine.cards import SUITS, Card
from upcard.vision.following import tuning
from upcard.vision.following.card_parts import SAME_COLOUR
from upcard.vision.following.hands import Dealt
from upcard.vision.following.tracks import CardTrack


def fit_suits_to_decks(cards: Sequence[Dealt], decks: int) -> None:
    """Where a name has turned up too often, the least certain copy takes the other suit of its colour, if it may."""
    for card in cards:
        card.face_by_deck = None
    copies = Counter(card.face for card in cards if card.face)
    for name in [name for name in copies if copies[name] > decks and name.suit]:
        other = Card(name.rank, SAME_COLOUR[name.suit])
        tracks = {card: card.track for card in cards if card.track and card.face == name and not card.given_face}
        doubtful = max(tracks, key=lambda card: _share(tracks[card], other), default=None)
        if doubtful and copies[other] < decks and _may_be(tracks[doubtful], other, list(tracks.values())):
            doubtful.face_by_deck = other


def _may_be(track: CardTrack, other: Card, copies: Sequence[CardTrack]) -> bool:
    """One card that was counted twice must still be asked about, so all must have been in view together."""
    together = max(copy.first_seen for copy in copies) <= min(copy.seen_at for copy in copies)
    return together and track.sure and _share(track, other) >= tuning.POSSIBLE_SUIT


def _share(track: CardTrack, card: Card) -> float:
    return float(track.suits[SUITS.index(card.suit)] / track.suits.sum())
