"""Cards that were given to one seat, and have since been slid to the seat that they were meant for."""

import math

from upcard.vision.following.hands import Dealt
from upcard.vision.following.landing import landed_between_seats, owner_at, seat_under
from upcard.vision.following.round import Round


def follow_slid_cards(round_: Round) -> None:
    for card in round_.cards:
        if len(card.trail) < 2 or card.given_face:
            continue
        if player := _pulled_in_by(card, round_):
            card.owner = player
        elif player := _carried_on_to(card, round_):
            card.owner, (card.since, card.landed) = player, card.trail[-1]


def _pulled_in_by(card: Dealt, round_: Round) -> str | None:
    """A card of the deal that landed between two seats belongs to the one that takes it, and is short of cards."""
    player = seat_under(round_, card.at) if landed_between_seats(round_, card) else None
    return player if player is not None and len(round_.of(player)) < 2 else None


def _carried_on_to(card: Dealt, round_: Round) -> str | None:
    """A hit that moves on alone to a seat that is waiting had only paused, or gone to the wrong hand."""
    if card.face_down or round_.turned_at < math.inf:
        return None
    hand = round_.hand_of(card)
    if hand.split or len(hand.cards) <= 2 or card is not hand.cards[-1]:
        return None
    moved, here = card.trail[-1]
    if any(other.gone is not None or other.moved_at(moved) for other in hand.cards[:-1]):
        return None
    claim = owner_at(round_, here, without=card)
    return claim[0] if claim and claim[0] != card.owner and round_.wants_card(claim[0]) else None
