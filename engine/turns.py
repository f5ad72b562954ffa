"""Whose turn it is, where the next card goes, and the notes on order of play."""

from collections.abc import Sequence
from dataclasses import dataclass

from upcard.engine import hands
from upcard.engine.calls import Docket
from upcard.engine.dealer import Dealer
from upcard.engine.events import Action
from upcard.engine.play import Play, PlayedHand
from upcard.engine.record import DealtCard
from upcard.engine.results import Phase, Place
from upcard.engine.rules import Rules


@dataclass(frozen=True, slots=True)
class Turn:
    phase: Phase
    instruction: str
    next_card: Place | None = None


def find_turn(plays: Sequence[Play], expected: Sequence[str], dealer: Dealer, rules: Rules) -> Turn:
    """`expected` names, in playing order, everyone who will be dealt in unless passed over."""
    if dealer.natural:
        return Turn("paying", "Dealer has blackjack: settle up")
    dealer_has_begun = len(dealer.counted) > 2 or (dealer.revealed and rules.hole_card != "open")
    if not dealer_has_begun and not paying_has_begun(plays):
        turn = _dealing(plays, expected, dealer, rules) or _playing(plays, dealer, rules)
        if turn:
            return turn
    if dealer.stands:
        return Turn("paying", f"{dealer.label.capitalize()}: " + ("pay" if hands.is_bust(dealer.cards) else "stand"))
    if not _dealer_must_play(plays, dealer):
        return Turn("paying", "No hand left to beat: drawing is optional", Place(None))
    if dealer.revealed:
        return Turn("dealer", f"{dealer.label.capitalize()}: draw", Place(None))
    return Turn("dealer", "Turn the hole card" if rules.has_hole_card else "Draw the second card", Place(None))


def play_has_begun(plays: Sequence[Play]) -> bool:
    return any(_has_begun(hand) for play in plays for hand in play.hands)


def paying_has_begun(plays: Sequence[Play]) -> bool:
    """A natural or a bust is settled at once, but a live hand only at the end."""
    return any(
        play.seat.paid and play.seat.paid.amount is not None and not play.insurance
        for play in plays
        if all(hand.live and not hand.plain_21 for hand in play.hands)
    )


def is_finished(play: Play, hand: PlayedHand, rules: Rules) -> bool:
    if hand.short:
        return False
    stands_on_21 = hand.plain_21 and len(hand.cards) + 1 != rules.charlie  # a soft 21 can draw to a Charlie safely
    if not hand.live or stands_on_21 or hand.doubled_on or "stand" in hand.dealt.decisions:
        return True
    return _plays(play, hand, rules) == ("stand",)


def allowed_actions(play: Play, hand: PlayedHand, dealer: Dealer, rules: Rules) -> tuple[Action, ...]:
    """The decisions open to a hand. Hitting is not among them: that is just a card."""
    if hand.short or hand.surrendered or hand.even_money:
        return ()
    actions: list[Action] = []
    if not is_finished(play, hand, rules):
        actions += (choice for choice in _plays(play, hand, rules) if choice != "hit")
    against_an_ace = dealer.shows_an_ace and not dealer.revealed
    if rules.insurance and against_an_ace and not hand.acted and not play.insurance:
        actions.append("even-money" if hand.natural and rules.offers_even_money else "insure")
    return tuple(actions)


def _plays(play: Play, hand: PlayedHand, rules: Rules) -> tuple[hands.Move, ...]:
    if hand.hidden:
        return ("stand", "hit", "double") if len(hand.counted) == 2 else ("stand", "hit")
    return hands.legal_plays(hand.cards, rules, len(play.hands))


def _dealing(plays: Sequence[Play], expected: Sequence[str], dealer: Dealer, rules: Rules) -> Turn | None:
    """A card each, the up card, then a second card each."""
    if any(hand.acted for play in plays for hand in play.hands):
        return None
    held = {play.name: len(play.hands[0].counted) for play in plays}
    if not dealer.counted and not any(held.values()):
        return Turn("betting", "Place your bets", Place(expected[0]) if expected else None)
    first_pass = not dealer.counted and max(held.values()) < 2
    last_dealt = max((i for i, name in enumerate(expected) if held.get(name)), default=-1)
    for position, name in enumerate(expected):
        if not held.get(name) and (name in held or (first_pass and position > last_dealt)):
            return Turn("dealing", f"Deal to {name}", Place(name))
    if not dealer.counted:
        return Turn("dealing", "Deal the up card", Place(None))
    for name, count in held.items():
        if count == 1:
            return Turn("dealing", f"Deal to {name}", Place(name))
    if rules.hole_card == "open" and len(dealer.counted) == 1:
        return Turn("dealing", "Deal the dealer's second card", Place(None))
    return None


def _playing(plays: Sequence[Play], dealer: Dealer, rules: Rules) -> Turn | None:
    """A stand cannot be seen, so a hand's turn is over once a later hand has acted."""
    order = [(play, hand) for play in plays for hand in play.hands if hand.counted]
    start = max((i for i, (_, hand) in enumerate(order) if _has_begun(hand)), default=0)
    waiting = [(play, hand) for play, hand in order[start:] if not is_finished(play, hand, rules)]
    waiting += [(play, hand) for play, hand in order[:start] if hand.short]
    if not waiting:
        return None
    play, hand = waiting[0]
    if hand.short:
        instruction = f"Deal {play.name} one card"
    else:
        instruction = f"{play.name} to play" + ("" if hand.hidden else f" on {hands.label(hand.cards)}")
    if dealer.may_have_natural and not play_has_begun(plays):
        insurance = rules.insurance and dealer.shows_an_ace
        steps = {"offer insurance": insurance, "peek": rules.hole_card == "peek"}
        if first := " and ".join(step for step, due in steps.items() if due):
            instruction = f"{first.capitalize()}, then {instruction}"
    return Turn("playing", instruction, Place(play.name, hand.number))


def _has_begun(hand: PlayedHand) -> bool:
    """A later split hand's second card shows nothing, as it may be dealt at once."""
    decided = "stand" in hand.dealt.decisions or hand.doubled_on is not None
    return decided or len(hand.counted) > 2 or (hand.split and hand.number == 0)


def _dealer_must_play(plays: Sequence[Play], dealer: Dealer) -> bool:
    played = [hand for play in plays for hand in play.hands]
    waiting = any(play.insurance for play in plays) or any(
        (hand.natural or hand.surrendered) and not hand.even_money for hand in played
    )
    return any(hand.live for hand in played) or (waiting and dealer.may_have_natural)


def note_order_of_play(plays: Sequence[Play], dealer: Dealer, rules: Rules, docket: Docket) -> None:
    """Only cards that the camera saw land face up are evidence of order, and a teaching hand has no order."""
    if rules.hole_card == "open" or any(play.seat.dealt_face_down for play in plays):
        return
    draws = [(play.name, card.dealt_at) for play in plays for card in _draws(play) if card.in_sequence]
    for position, (name, dealt_at) in enumerate(draws):
        for later_name, later_dealt_at in draws[position:]:
            if later_name != name and later_dealt_at < dealt_at:
                message = f"{later_name} took a card before {name} had finished: the cards stand."
                docket.call("out_of_turn", later_name, message, level="note")
    if len(dealer.counted) > 1 and (hole := dealer.counted[1]).shown_at and not hole.pinned:
        shown_at = hole.shown_at
        if any(dealt_at > shown_at for _, dealt_at in draws):
            message = "The dealer's second card showed before the players had finished: play goes on."
            docket.call("hole_card_exposed", None, message, level="note")


def _draws(play: Play) -> list[DealtCard]:
    return [card for hand in play.hands for card in hand.counted[2:]]
