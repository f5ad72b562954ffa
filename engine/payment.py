"""What should change hands, and the calls for a false blackjack or a wrong amount."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine import hands
from upcard.engine.calls import Docket
from upcard.engine.money import ZERO, in_chips, smallest_step, written
from upcard.engine.play import Play, PlayedHand
from upcard.engine.results import Payout, Unheard
from upcard.engine.rules import CHARLIES
from upcard.engine.settle import Showdown, Verdict

USUAL_BLACKJACK = Fraction(3, 2)
_ASKING: dict[Unheard, str] = {
    "even-money": "Did {} take even money?",
    "surrender": "Did {} surrender?",
    "blackjack": "Did the dealer have blackjack too?",
}


@dataclass(frozen=True, slots=True)
class Purse:
    """The chips in use, and what one player is still owed because no chip could pay it."""

    chips: Mapping[str, Fraction]
    carried: Fraction = ZERO

    def payable(self, net: Fraction) -> Fraction:
        due = net + self.carried
        return due - due % smallest_step(self.chips.values())

    def accepts(self, paid: Fraction, net: Fraction) -> bool:
        """Paying exactly, paying what the chips can, and paying off the carried part as well are all right."""
        return paid in (net, self.payable(net), Purse(self.chips).payable(net))


def payout(name: str, net: Fraction, purse: Purse) -> Payout:
    hand_over = purse.payable(net)
    carried = net + purse.carried - hand_over
    chips = in_chips(hand_over, purse.chips)
    if hand_over > 0:
        made_up = ", ".join(f"{count} {colour}" for colour, count in chips.items())
        text = f"Pay {name} {written(hand_over)}{': ' + made_up if made_up else ''}."
    elif hand_over < 0:
        text = f"Take {written(-hand_over)} from {name}."
    else:
        text = f"{name} keeps the bet."
    if carried != purse.carried:
        owed = f" {name} is still owed {written(carried)}, which no chip can pay yet."
        text += owed if carried else f" That includes the {written(purse.carried)} owed from before."
    return Payout(hand_over, chips, carried, text)


def rule_on_claims(play: Play, showdown: Showdown, docket: Docket) -> PlayedHand | None:
    """Only a natural is blackjack. Returns the hand whose false claim the host let stand, if any."""
    for claimed in play.hands:
        if "claim" not in claimed.dealt.decisions or claimed.natural or claimed.hidden or claimed.short:
            continue
        # A claim is spoken, so it may be meant for another of the player's hands.
        if not claimed.plain_21 and any(hand.natural for hand in play.hands):
            continue
        hand = next((hand for hand in (claimed, *play.hands) if hand.plain_21), None)
        if hand is None:
            message = f"{play.name}'s {hands.spoken(claimed.cards)} is {hands.total(claimed.cards)}, not blackjack."
            docket.call("not_blackjack", play.name, message, level="note")
            continue
        stake = hand.stake + hand.second_stake
        message = (
            f"{play.name}'s {_plain_21(hand)}: a win pays {written(stake)}, "
            f"not {written(stake * showdown.rules.blackjack_pays)}."
        )
        if not docket.call("not_blackjack", play.name, message):
            return hand
    return None


def rule_on_payment(
    play: Play, verdicts: Sequence[Verdict], net: Fraction, purse: Purse, showdown: Showdown, docket: Docket
) -> Fraction:
    """Compare what was paid with what is owed. Returns the net, which only the host's overruling can change."""
    payment = play.seat.paid
    if payment is None or payment.amount is None or payment.basis == "assumed":
        return net
    paid = payment.amount
    if docket.lets_stand("wrong_payout", play.name) or docket.lets_stand("not_blackjack", play.name):
        return paid
    if purse.accepts(paid, net):
        return net
    excess = paid - purse.payable(net)
    if excess > 0:
        transfer = f"{play.name} hands back {written(excess)}."
    else:
        transfer = f"The dealer owes {play.name} {written(-excess)}."
    if hand := _paid_as_natural(play, verdicts, paid, net, purse, showdown):
        code = "not_blackjack"
        owed = f"it pays {written(net)}" if len(play.hands) == 1 and net > 0 else f"{play.name} {_result(net)}"
        message = f"{_plain_21(hand)}: {owed}, not {written(paid)}. {transfer}"
    else:
        code = "wrong_payout"
        message = f"{play.name} {_result(net)} {_because(play, verdicts, showdown)}, but {_given(paid)}. {transfer}"
    level, rests_on_dealer = play.amount_level, any(verdict.outcome != "bust" for verdict in verdicts)
    unheard = _unheard_explanation(play, paid, purse, showdown) if payment.basis == "seen" else None
    if unheard:
        level, message = "question", f"{_ASKING[unheard].format(play.name)} If not: {message}"
    elif level == "question":
        message = f"Was {play.name}'s bet {written(play.bet)}? If so: {message}"
    docket.call(code, play.name, message, level=level, rests_on=[None] if rests_on_dealer else [], unheard=unheard)
    return net


def _unheard_explanation(play: Play, paid: Fraction, purse: Purse, showdown: Showdown) -> Unheard | None:
    """Something that the camera could not hear or see, and that would make the payment right."""
    hand, rules, dealer = play.hands[0], showdown.rules, showdown.dealer
    if hand.natural and rules.offers_even_money and dealer.shows_an_ace and paid == play.bet:
        return "even-money"
    if rules.surrender != "none" and not hand.acted and purse.accepts(paid, -play.bet / 2):
        return "surrender"
    if hand.natural and dealer.may_have_natural and not paid:
        return "blackjack"
    return None


def _paid_as_natural(
    play: Play, verdicts: Sequence[Verdict], paid: Fraction, net: Fraction, purse: Purse, showdown: Showdown
) -> PlayedHand | None:
    """A plain 21 that would explain the payment, had it been a natural."""
    plain = [(hand, verdict) for hand, verdict in zip(play.hands, verdicts, strict=True) if hand.plain_21]
    for ratio in {ZERO} if showdown.dealer.natural else {showdown.rules.blackjack_pays, USUAL_BLACKJACK}:
        nets = {net}
        for hand, verdict in plain:
            # A doubled 21 may be overpaid on the whole stake or on the first bet alone.
            won = {(hand.stake + hand.second_stake) * ratio, hand.stake * ratio + (hand.second_stake if ratio else 0)}
            nets |= {so_far + amount - verdict.net for so_far in nets for amount in won}
        if any(purse.accepts(paid, mistaken) for mistaken in nets):
            return plain[0][0]
    return None


def _plain_21(hand: PlayedHand) -> str:
    return f"{hands.spoken(hand.cards)}{' after a split' if len(hand.cards) == 2 else ''} is 21, not blackjack"


def _result(net: Fraction) -> str:
    return f"wins {written(net)}" if net > 0 else f"loses {written(-net)}" if net else "breaks even"


def _given(paid: Fraction) -> str:
    if not paid:
        return "nothing changed hands"
    return f"was paid {written(paid)}" if paid > 0 else f"the dealer took {written(-paid)}"


def _because(play: Play, verdicts: Sequence[Verdict], showdown: Showdown) -> str:
    if len(verdicts) > 1:
        return f"over {len(verdicts)} hands"
    if play.insurance:
        return "with the insurance counted"
    reasons = {
        "blackjack": f"as blackjack pays {showdown.rules.blackjack_ratio}",
        "bust": "as a bust always loses",
        "surrender": "by surrendering",
        "even-money": "at even money",
        "void": "as the hand does not count",
    }
    hand = play.hands[0]
    if hand.charlie and verdicts[0].outcome == "win":
        return f"with a {CHARLIES[showdown.rules.charlie]}"
    compared = f"with {hands.label(hand.cards, natural=hand.natural)} against the dealer's {showdown.dealer.label}"
    return reasons.get(verdicts[0].outcome, compared)
