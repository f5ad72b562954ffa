"""What a guest's phone may do for its own seat in the open round, and the coach's word to that seat alone.

The host may report anything, legal or not. A phone gets only what the rules offer at that moment.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from upcard.engine import events as ev
from upcard.engine.coach import advise
from upcard.engine.errors import UpcardError
from upcard.engine.money import check_amount, written
from upcard.engine.night import Night
from upcard.engine.results import HandResult, Place, RoundResult
from upcard.engine.view import Advice, NightView

GuestAction = Literal["bet", "claim", "insure", "even-money", "surrender"]

MOST_TAPS = 30  # from one seat in one round, so that no phone can fill a round up


@dataclass(frozen=True, slots=True)
class Offer:
    action: GuestAction
    hand: int = 0


def offers_to(name: str, night: Night) -> tuple[Offer, ...]:
    view = night.view()
    if view.finished:
        return ()
    record = night.record(view.round.number)
    if not record.has_cards:
        return (Offer("bet"),) if any(one.name == name and one.status == "playing" for one in view.players) else ()
    anyone_drew = any(len(hand.cards) > 2 for player in view.round.players for hand in player.hands)
    offers = []
    for hand in _hands_of(name, view.round):
        dealt = record.seats[name].hand(hand.hand)
        allowed: dict[GuestAction, bool] = {
            "claim": (len(hand.cards) == 2 or hand.total == 21) and bool(dealt and "claim" not in dealt.decisions),
            "insure": "insure" in hand.actions and not anyone_drew,
            "even-money": "even-money" in hand.actions and not anyone_drew,
            "surrender": "surrender" in hand.actions and not _turn_has_passed(name, view.round),
        }
        offers += [Offer(action, hand.hand) for action, is_allowed in allowed.items() if is_allowed]
    return tuple(offers)


def guests_event(name: str, night: Night, number: int, offer: Offer, amount: Fraction | None) -> ev.RoundEvent:
    """The event for a tap on a phone. Whatever is not on offer is refused."""
    if number != night.round_number:
        raise UpcardError("A phone can only change the round that is being played.")
    if offer not in offers_to(name, night):
        raise UpcardError("It is too late to bet." if offer.action == "bet" else "That is not open to you just now.")
    if night.guest_taps(name) >= MOST_TAPS:
        raise UpcardError("That is a lot of changes for one round: ask the host.")
    if offer.action == "bet":
        return ev.BetPlaced(source="guest", round=number, player=name, amount=_checked_bet(name, night.view(), amount))
    if amount is not None:
        raise UpcardError("Only a bet takes an amount.")
    return ev.Decided(source="guest", round=number, player=name, action=offer.action, hand=offer.hand)


def advice_to(name: str, result: RoundResult) -> Advice | None:
    """A stand cannot be seen, so a player is advised without waiting for the turn to reach them."""
    hand = next((hand for hand in _hands_of(name, result) if "stand" in hand.actions), None)
    if hand is None or _turn_has_passed(name, result):
        return None
    return advise(
        result if result.turn and result.turn.player == name else replace(result, turn=Place(name, hand.hand))
    )


def _hands_of(name: str, result: RoundResult) -> list[HandResult]:
    return [hand for player in result.players if player.name == name for hand in player.hands if hand.outcome != "void"]


def _turn_has_passed(name: str, result: RoundResult) -> bool:
    order = [player.name for player in result.players]
    in_turn = result.turn.player if result.turn else None
    return in_turn is None or order.index(in_turn) > order.index(name)


def _checked_bet(name: str, view: NightView, amount: Fraction | None) -> Fraction:
    """Zero is no bet: the player skips the round."""
    rules, balance = view.rules, next(one.balance for one in view.players if one.name == name)
    if amount is None or (amount and not rules.min_bet <= amount <= rules.max_bet):
        raise UpcardError(f"Bets go from {written(rules.min_bet)} to {written(rules.max_bet)}.")
    check_amount(amount)
    if amount and amount > balance:
        raise UpcardError(f"You have only {written(balance)}: ask the host for more chips.")
    return amount
