"""Who sits where, from one deal: each hand of cards, the bet beside it and the pile behind it.

Places on the table are complex numbers, in millimetres.
"""

import cmath
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import cross, foot_of
from upcard.vision.sight import ChipStack, Point, SeenCard, Sight

ONE_HAND = 110  # between neighbouring cards
HOLE_CARD = 125  # from the up card
ONE_HEAP = 64  # between neighbouring stacks of one bet or pile
ONE_PILE = 110  # between heaps that one player keeps apart
BET, PILE = 175, 330  # the furthest from their cards
ELBOW_ROOM = 150  # the least between two seats' cards
AHEAD_OF_DEALER = 100  # the bank lies level with the dealer's cards, or behind them
OWN_PILE = 260  # a pile this near is no bank, so the hand is a player's whose bet is hidden
USUAL_BET = 100  # behind its cards
PILE_COLUMNS, PILE_CHIPS = 3, 12  # so many stacks, or chips, are no practice bet
ALIKE_OVER = 100  # seats this close together say little about how the row of seats bends

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Heap:
    """Stacks that stand together."""

    at: complex
    stacks: tuple[ChipStack, ...]

    @property
    def chips(self) -> int:
        return sum(len(stack.colours) for stack in self.stacks)

    @property
    def is_a_pile(self) -> bool:
        return self.chips >= PILE_CHIPS or sum(len(stack.colours) > 1 for stack in self.stacks) >= PILE_COLUMNS


@dataclass(frozen=True, slots=True)
class Sitting:
    cards: complex  # where the first one lands
    held: int  # cards; with none, the place is a guess from the pile's
    bet: complex
    bet_seen: bool = False
    pile: complex | None = None
    stacks: tuple[ChipStack, ...] = ()  # of the bet and the pile
    as_dealt: bool = False  # no card has been drawn, and no second stake has come to push the cards apart


@dataclass(frozen=True, slots=True)
class Deal:
    dealer: complex
    seats: tuple[Sitting, ...]
    hole_card: bool  # without one, the dealer is only whoever seems to have no bet


def on_table(camera: CameraModel, at: Point) -> complex:
    return complex(*camera.on_table(at))


def in_picture(camera: CameraModel, place: complex) -> Point:
    return camera.in_picture((place.real, place.imag))


def along(step: complex, way: complex) -> float:
    return (step * way.conjugate()).real / (abs(way) or 1)


def find_deal(sight: Sight, camera: CameraModel) -> Deal | None:
    """None until the dealer can be told from at least one player."""
    hands = _groups([on_table(camera, card.at) for card in sight.cards], lambda card: card, ONE_HAND)
    heaps = heaps_of(sight, camera)
    bets = find_bets(hands, heaps)
    found = _dealer(hands, bets, heaps, [on_table(camera, back.at) for back in sight.backs])
    if found is None:
        return None
    index, dealer, hole_card = found
    del hands[index], bets[index]
    # A hand is fanned away from its player.
    firsts = [
        min(hand, key=lambda card: abs(card - bet.at) if bet else -abs(card - dealer))
        for hand, bet in zip(hands, bets, strict=True)
    ]
    spare = [heap for heap in heaps if heap not in bets]
    piles = find_piles(dealer, firsts, spare)
    seats = [_sitting(dealer, *each, heaps) for each in zip(firsts, map(len, hands), bets, piles, strict=True)]
    seats = _without_strays(dealer, seats)
    if not seats:
        return None
    taken = {stack for seat in seats for stack in seat.stacks}
    unclaimed = [heap for heap in spare if heap.stacks[0] not in taken]
    return Deal(dealer, (*seats, *_sitting_out(dealer, seats, unclaimed)), hole_card)


def in_playing_order(dealer: complex, seats: Sequence[Sitting], mirrored: bool) -> list[Sitting]:
    """From the dealer's left."""
    ahead = _middle(seat.cards for seat in seats) - dealer
    return sorted(seats, key=lambda seat: cmath.phase((seat.cards - dealer) * ahead.conjugate()), reverse=mirrored)


def is_mirrored(cards: Iterable[SeenCard]) -> bool:
    """Every deck has an index at the top left, and only some have one at the top right as well."""
    on_right = [float(cross(*corner.halves)) > 0 for card in cards for corner in card.corners]
    return len(on_right) > 2 and sum(on_right) > 0.9 * len(on_right)


def heaps_of(sight: Sight, camera: CameraModel) -> list[Heap]:
    feet = {stack: on_table(camera, foot_of(stack)) for stack in sight.chips}
    groups = _groups(sight.chips, feet.__getitem__, ONE_HEAP)
    return [Heap(_middle(feet[stack] for stack in group), tuple(group)) for group in groups]


def find_bets(hands: Sequence[Sequence[complex]], heaps: Sequence[Heap]) -> list[Heap | None]:
    small = [heap for heap in heaps if not heap.is_a_pile]
    return _paired(hands, small, lambda hand, heap: min(abs(card - heap.at) for card in hand) / BET)


def find_piles(dealer: complex, cards: Sequence[complex], heaps: Sequence[Heap]) -> list[Heap | None]:
    """The pile behind each seat's cards. `heaps` leaves out the bets."""
    groups = _groups(heaps, lambda heap: heap.at, ONE_PILE)
    joined = [Heap(_middle(h.at for h in group), tuple(s for h in group for s in h.stacks)) for group in groups]

    def cost(first: complex, pile: Heap) -> float:
        return abs(pile.at - first) / PILE + (along(pile.at - first, first - dealer) < 0) + (pile.chips < 2)

    return _paired(cards, joined, cost)


def _dealer(
    hands: Sequence[Sequence[complex]], bets: Sequence[Heap | None], heaps: Sequence[Heap], backs: Sequence[complex]
) -> tuple[int, complex, bool] | None:
    """Which hand, where its up card lies, and whether a hole card says so."""
    unbacked = [index for index, bet in enumerate(bets) if bet is None]
    if len(hands) < 2 or not unbacked:
        return None
    pairs = [(abs(card - back), index, card) for index in unbacked for card in hands[index] for back in backs]
    if pairs and (nearest := min(pairs, key=lambda pair: pair[0]))[0] < HOLE_CARD:
        return nearest[1], nearest[2], True
    middles = [_middle(hand) for hand in hands]
    piles = [heap.at for heap in heaps if heap.is_a_pile]
    unbacked = [index for index in unbacked if all(abs(pile - middles[index]) > OWN_PILE for pile in piles)]
    if not unbacked or (len(unbacked) > 1 and len(hands) < 3):
        return None
    # Players sit closer to each other than to the dealer, and are dealt before the dealer's second card.
    index = max(unbacked, key=lambda index: (len(hands[index]) == 1, sorted(abs(middles[index] - m) for m in middles)))
    return index, min(hands[index], key=lambda card: abs(card - middles[index])), False


def _sitting(
    dealer: complex, first: complex, held: int, bet: Heap | None, pile: Heap | None, heaps: Sequence[Heap]
) -> Sitting:
    outward = pile.at - first if pile else first - dealer
    guess = first + outward * min(USUAL_BET / abs(outward), 0.5)
    stacks = tuple(stack for heap in (bet, pile) if heap for stack in heap.stacks)
    stakes = sum(len(heap.stacks) for heap in heaps if not heap.is_a_pile and abs(heap.at - first) < BET)
    places = bet.at if bet else guess, bet is not None, pile.at if pile else None
    return Sitting(first, held, *places, stacks, as_dealt=held <= 2 and stakes <= 1)


def _without_strays(dealer: complex, seats: Sequence[Sitting]) -> list[Sitting]:
    """Less the other half of a split, the end of the dealer's row, and cards that are being gathered up."""
    kept: list[Sitting] = []
    for seat in sorted(seats, key=lambda seat: (seat.pile is None, not seat.bet_seen)):
        nearest = min(abs(seat.cards - other) for other in (dealer, *(each.cards for each in kept)))
        if seat.pile is not None or (nearest > ELBOW_ROOM and (seat.bet_seen or seat.held <= 2)):
            kept.append(seat)
    return kept


def _sitting_out(dealer: complex, seats: Sequence[Sitting], heaps: Sequence[Heap]) -> list[Sitting]:
    """A pile like the players' with no cards before it is a seat too, laid out as its neighbours are."""
    models = [seat for seat in seats if seat.pile is not None]
    if not models:
        return []
    piles, widest = np.array([seat.pile for seat in models]), max(len(seat.stacks) for seat in models)
    ahead = complex(piles.mean()) - _middle(seat.cards for seat in models)
    found: list[Sitting] = []
    for heap in sorted(heaps, key=lambda heap: -heap.chips):
        cards, bet = (
            _by_analogy(heap.at, piles, np.array(places))
            for places in zip(*((seat.cards, seat.bet) for seat in models), strict=True)
        )
        like_theirs = heap.is_a_pile and len(heap.stacks) <= widest + 1
        has_room = all(abs(cards - other) > ELBOW_ROOM for other in (dealer, *(s.cards for s in (*seats, *found))))
        if like_theirs and has_room and along(heap.at - dealer, ahead) > AHEAD_OF_DEALER:
            found.append(Sitting(cards, 0, bet, pile=heap.at, stacks=heap.stacks))
    return found


def _by_analogy(pile: complex, piles: np.ndarray, places: np.ndarray) -> complex:
    """The place that is to this pile as each of the others is to its own: a ridge fit of the steps between them."""
    spread, steps = piles - piles.mean(), places - piles
    bend = np.vdot(spread, steps) / (np.vdot(spread, spread) + ALIKE_OVER**2)
    return complex(pile + steps.mean() + bend * (pile - piles.mean()))


def _paired(owners: Sequence[T], heaps: Sequence[Heap], cost: Callable[[T, Heap], float]) -> list[Heap | None]:
    """The cheapest pairs first, and none that costs more than one."""
    paired: list[Heap | None] = [None] * len(owners)
    pairs = sorted((cost(owner, heap), i, j) for i, owner in enumerate(owners) for j, heap in enumerate(heaps))
    for price, i, j in pairs:
        if price < 1 and paired[i] is None and heaps[j] not in paired:
            paired[i] = heaps[j]
    return paired


def _groups(things: Iterable[T], place: Callable[[T], complex], reach: float) -> list[list[T]]:
    """Single linkage."""
    groups: list[list[T]] = []
    for thing in things:
        joins = [any(abs(place(thing) - place(other)) < reach for other in group) for group in groups]
        joined = [other for group, near in zip(groups, joins, strict=True) if near for other in group]
        groups = [*(group for group, near in zip(groups, joins, strict=True) if not near), [*joined, thing]]
    return groups


def _middle(places: Iterable[complex]) -> complex:
    return complex(np.mean(list(places)))
