"""Cards that came into view together came in no known order, and nobody is accused over a guess at it."""

from collections.abc import Sequence
from itertools import permutations

from upcard.engine import hands as worth
from upcard.engine.cards import Card
from upcard.engine.rules import Rules
from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.plan import Owner

MOST_REORDERED = 5


def came_together(one: Dealt, other: Dealt) -> bool:
    return abs(one.shown_at - other.shown_at) < tuning.TOGETHER


def may_draw(owner: Owner, rules: Rules, faces: Sequence[Card]) -> bool:
    return worth.dealer_must_draw(faces, rules) if owner is None else worth.hard_total(faces) < 21


def in_legal_order(cards: list[Dealt], owner: Owner, rules: Rules) -> list[Dealt]:
    """The last cards, if they came together, in an order that drew none too many. The first keep their places."""

    def is_legal(order: Sequence[Dealt]) -> bool:
        faces = [card.face for card in order if card.face]
        return all(may_draw(owner, rules, faces[:held]) for held in range(2, len(faces)))

    if is_legal(cards):
        return cards
    apart = (number for number, card in enumerate(cards, 1) if not came_together(card, cards[-1]))
    settled = max([1 if owner is None else 2, *apart])
    orders = ([*cards[:settled], *last] for last in permutations(cards[settled:][:MOST_REORDERED]))
    return next((order for order in orders if len(order) == len(cards) and is_legal(order)), cards)
