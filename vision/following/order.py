"""Cards that came into view together came in no known order, and nobody is accused over a guess at it."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Protocol, TypeVar

from upcard.engine.cards import Card
from upcard.vision.following import tuning

MOST_REORDERED = 5


class Shown(Protocol):
    @property
    def face(self) -> Card | None: ...

    @property
    def shown_at(self) -> float: ...


S = TypeVar("S", bound=Shown)


def came_together(one: Shown, other: Shown) -> bool:
    return abs(one.shown_at - other.shown_at) < tuning.TOGETHER


def in_legal_order(cards: list[S], first: int, may_draw: Callable[[Sequence[Card]], bool]) -> list[S]:
    """The last cards, if they came together, in an order that drew none too many. The `first` few keep their places."""

    def is_legal(order: Sequence[S]) -> bool:
        faces = [card.face for card in order if card.face]
        return all(may_draw(faces[:held]) for held in range(2, len(faces)))

    if len(cards) < 3 or is_legal(cards):
        return cards
    settled = max([first, *(n for n, card in enumerate(cards, 1) if not came_together(card, cards[-1]))])
    orders = ([*cards[:settled], *last] for last in permutations(cards[settled:][:MOST_REORDERED]))
    return next((order for order in orders if len(order) == len(cards) and is_legal(order)), cards)
