"""How many cards have been used since the last shuffle, and whether the next round could run the deck out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from upcard.engine.cards import JOKER, RANKS, SUITS
from upcard.engine.night import Night

DECK_SIZE = len(RANKS) * len(SUITS)
SHOES_LOOKED_BACK = 3  # nothing earlier bears on the count, and a long night stays quick

Shuffle = Literal["start", "tapped", "noticed"]


@dataclass(frozen=True, slots=True)
class Shoe:
    size: int
    used: int  # since the last shuffle, with the round in progress
    left: int
    needed: int  # what a long round takes at this table
    shuffle_due: bool  # before the next deal
    since_round: int  # the first round after the last shuffle
    known_by: Shuffle  # "start": the night's, or a change in the number of decks
    shuffle_round: int  # for a `shuffled` event sent now: in mid-play the cards on the table stay out of the deck
    text: str


@dataclass(frozen=True, slots=True)
class _Round:
    number: int
    players: int
    size: int
    seen: Counter[str]  # by rank, and by rank and suit
    shuffled: bool


def cards_needed(players: int) -> int:
    """Three cards a hand and a margin for splits: by the book, fewer than one round in a thousand takes more."""
    return 3 * (players + 1) + 8 + players // 2


def shoe_of(night: Night) -> Shoe:
    view = night.view()
    decks, size = view.rules.decks, view.rules.decks * DECK_SIZE
    rounds, known_by = _since_a_known_shuffle(night, decks)
    start = 0
    for end in range(1, len(rounds) + 1):
        if not _fit(rounds[start:end], decks):
            start, known_by = _likeliest_shuffle(rounds[start:end], decks) + start, "noticed"
    used = min(sum(each.size for each in rounds[start:]), size)
    needed = cards_needed(sum(player.status == "playing" for player in view.players))
    due = size - used < needed
    text = f"{'Time to shuffle: only ' if due else ''}{size - used} of {size} cards left."
    shuffle_round = view.round.number + (view.round.phase == "paying")
    return Shoe(size, used, size - used, needed, due, rounds[start].number, known_by, shuffle_round, text)


def _since_a_known_shuffle(night: Night, decks: int) -> tuple[list[_Round], Shuffle]:
    if night.record(following := night.round_number + 1).shuffled:
        return [_round(night, following, decks)], "tapped"
    rounds: list[_Round] = []
    cards = 0
    for number in range(night.round_number, 0, -1):
        if cards > SHOES_LOOKED_BACK * decks * DECK_SIZE or night.round(number).rules.decks != decks:
            break
        rounds.append(_round(night, number, decks))
        cards += rounds[-1].size
        if rounds[-1].shuffled:
            return rounds[::-1], "tapped"
    return rounds[::-1], "start"


def _round(night: Night, number: int, decks: int) -> _Round:
    record = night.record(number)
    cards = [dealt.card for *_, dealt in record.cards() if dealt.card != JOKER]
    seen = Counter(kind for card in cards if card for kind in {card.rank, str(card)})
    # Too many copies within one round is a misreading, which no shuffle could explain.
    seen = Counter({kind: min(count, _copies(kind, decks)) for kind, count in seen.items()})
    hole_card_unseen = (
        len(record.dealer.cards) == 1 and number < night.round_number and night.round(number).rules.has_hole_card
    )
    players = sum(seat.has_cards for seat in record.seats.values())
    return _Round(number, players, len(cards) + hole_card_unseen, seen, record.shuffled)


def _copies(kind: str, decks: int) -> int:
    return decks * len(SUITS) if kind in RANKS else decks


def _fit(rounds: Sequence[_Round], decks: int) -> bool:
    """Whether the last of these rounds could have come from the same shuffle as the others."""
    return len(rounds) == 1 or (
        sum(each.size for each in rounds) <= decks * DECK_SIZE
        and all(sum(each.seen[kind] for each in rounds) <= _copies(kind, decks) for kind in rounds[-1].seen)
    )


def _likeliest_shuffle(rounds: Sequence[_Round], decks: int) -> int:
    """Before which of these rounds the shuffle came.

    With several decks a card shows once too often only long afterwards. So take the first time that a shuffle was due
    or, failing that, the earliest that explains the cards, which can only make the next prompt early.
    """
    possible = [start for start in range(1, len(rounds)) if _fit(rounds[start:], decks)]
    for start in possible:
        if decks * DECK_SIZE - sum(each.size for each in rounds[:start]) < cards_needed(rounds[start].players):
            return start
    return possible[0]
