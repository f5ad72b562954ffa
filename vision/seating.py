"""Suggesting seats from a practice deal: a card and a chip for each player, and the dealer's two cards."""

import math
from collections.abc import Sequence

from upcard.vision.following.ruler import Ruler
from upcard.vision.geometry import middle, minus
from upcard.vision.sight import Point

ONE_HAND = 1.1  # card lengths between neighbouring cards of a hand
HOLE_CARD = 1.4  # from the up card
BET = 2.6  # from its seat's cards


def suggest_seats(
    cards: Sequence[Point], backs: Sequence[Point], chips: Sequence[Point], ruler: Ruler
) -> tuple[Point, list[tuple[Point, Point | None]]] | None:
    """The dealer's mark, then each seat's marks for cards and bet, from the dealer's left. `cards` is as dealt."""

    def nearest(point: Point, others: Sequence[Point]) -> float:
        return min((ruler.between(point, other) for other in others), default=math.inf)

    hands: list[list[Point]] = []
    for card in cards:
        hand = next((hand for hand in hands if nearest(card, hand) < ONE_HAND), None)
        if hand is None:
            hands.append([card])
        else:
            hand.append(card)
    marks = [hand[0] for hand in hands]
    if len(marks) < 2:
        return None
    dealer = min(marks, key=lambda mark: nearest(mark, backs))
    if nearest(dealer, backs) > HOLE_CARD:
        if not chips:
            return None
        dealer = max(marks, key=lambda mark: nearest(mark, chips))
    centre = middle(marks)

    def clockwise_from_dealer(mark: Point) -> float:
        (x, y), (dealer_x, dealer_y) = minus(mark, centre), minus(dealer, centre)
        return (math.atan2(y, x) - math.atan2(dealer_y, dealer_x)) % math.tau

    def bet_of(mark: Point) -> Point | None:
        near = [chip for chip in chips if ruler.between(chip, mark) <= min(nearest(chip, marks), BET)]
        return min(near, key=lambda chip: ruler.between(chip, mark), default=None)

    seats = sorted((mark for mark in marks if mark != dealer), key=clockwise_from_dealer)
    return dealer, [(mark, bet_of(mark)) for mark in seats]
