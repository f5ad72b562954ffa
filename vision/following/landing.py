"""Whose card would land at a place: the nearest seat's, allowing for which seats are waiting for one."""

import math
from collections.abc import Iterable

from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.sight import Point


def owner_at(
    round_: Round, at: Point, marks_only: bool = False, drawn: bool = False, without: Dealt | None = None
) -> tuple[Owner, float] | None:
    """Whose card would land here, and how many card lengths it is from their mark or their cards.

    One that was plainly `drawn` from the deck just now may have been tossed well short of a hand that awaits it.
    """
    claims = []
    for owner, mark in round_.plan.cards_at.items():
        holder = None if owner == round_.dealers_seat else owner
        cards = () if marks_only else round_.of(holder)
        lying = [card for card in cards if card is not without and (card.gone is None or card.held)]
        to_mark, to_cards = round_.ruler.between(at, mark), _gap(round_, at, lying)
        if holder is None and _dealer_is_drawing(round_):
            astray = to_cards < tuning.STRAY
        else:
            astray = drawn and min(to_mark, to_cards) < tuning.STRAY and _awaits_card(round_, holder)
        if to_mark < tuning.LANDING or to_cards < tuning.BESIDE or astray:
            # Cards that are turned up at the end go by their mark and by each other, wherever hits have crept.
            if holder is not None and round_.face_down(holder) and round_.turned_at < math.inf:
                to_cards = _gap(round_, at, [card for card in lying if card.face_down and card.track])
            distance = min(to_mark, to_cards)
            out_of_turn = _out_of_turn(round_, holder, distance) if drawn and _being_dealt(round_) else 0
            claims.append((distance + _handicap(round_, holder, to_cards) + out_of_turn, holder, distance))
    return min(claims, key=lambda claim: claim[0])[1:] if claims else None


def on_a_mark(round_: Round, at: Point) -> bool:
    return any(round_.ruler.between(at, mark) < tuning.ON_MARK for mark in round_.plan.cards_at.values())


def seat_under(round_: Round, at: Point) -> str | None:
    """The player on whose mark this lies."""
    claim = owner_at(round_, at, marks_only=True)
    return claim[0] if claim and claim[1] < tuning.ON_MARK else None


def landed_between_seats(round_: Round, card: Dealt) -> bool:
    """In the deal, so that it may not be the card of the seat that it was given to."""
    if card.face_down:
        return False  # its trail begins where it was turned
    if card.owner is None:  # whose hand then only seems to have been played
        in_the_deal = card.since < min(round_.dealt_at + tuning.DEAL_PASS, round_.first_draw) and not round_.sweeping
    else:
        in_the_deal = round_.turned_at == math.inf and (not round_.of(None) or card.since < round_.dealt_by)
    return in_the_deal and not on_a_mark(round_, card.trail[0][1])


def may_be_meant_for(round_: Round, card: Dealt) -> str | None:
    """A seat within its reach that is short of cards, if it has lain on no mark and its own seat has more than two."""
    if len(round_.of(card.owner)) <= 2 or not landed_between_seats(round_, card) or seat_under(round_, card.at):
        return None
    marks = round_.plan.cards_at
    short = [player for player in round_.plan.players if len(round_.of(player)) < 2]
    return next((player for player in short if round_.ruler.between(card.at, marks[player]) < tuning.STRAY), None)


def _dealer_is_drawing(round_: Round) -> bool:
    return round_.turned_at < math.inf and not round_.dealer_stands and bool(round_.live_hands())


def _being_dealt(round_: Round) -> bool:
    if min(round_.turned_at, round_.first_draw) < math.inf:
        return False
    return round_.dealt_at == math.inf or not round_.of(None) or not round_.betting <= round_.hands.keys()


def _awaits_card(round_: Round, owner: Owner) -> bool:
    if _being_dealt(round_):
        return owner is not None and len(round_.of(owner)) < 2
    if round_.sweeping or round_.turned_at < math.inf or round_.is_empty(owner):
        return False
    return round_.wants_card(owner) and not (owner is None and round_.back_shows(None))


def _out_of_turn(round_: Round, owner: Owner, distance: float) -> float:
    """The handicap in the deal. Beside the up card, only a hole card that is turned in its place can show."""
    if owner is None and round_.dealer.faces and round_.plan.rules.hole_card != "open":
        return tuning.DEALT_TO + distance
    return tuning.DEALT_TO * any(len(round_.of(other)) < len(round_.of(owner)) for other in round_.plan.players)


def _handicap(round_: Round, owner: Owner, to_cards: float) -> float:
    """How much nearer than a neighbour's this place must be to claim a card."""
    if round_.wants_card(owner):
        return 0
    on_top = to_cards < tuning.ON_TOP and round_.dealers_seat is None
    if owner is not None and on_top and not all(hand.bust for hand in round_.hands.get(owner, ())):
        return 0  # a hit can be seen late, and a double's card is often turned last
    if round_.turned_at < math.inf and not round_.dealer_stands:
        return tuning.BESIDE  # a seated dealer's row can reach a neighbour's cards
    if owner is None or round_.turned_at < math.inf:
        return tuning.FINISHED_HAND
    bust = all(hand.bust and hand.shown for hand in round_.hands[owner])
    return tuning.BUST_HAND if bust else tuning.FINISHED_HAND


def _gap(round_: Round, at: Point, cards: Iterable[Dealt]) -> float:
    return min((round_.ruler.between(at, card.at) for card in cards), default=math.inf)
