"""Who wins what: each hand against the dealer's."""

from dataclasses import dataclass
from fractions import Fraction

from upcard.engine import hands
from upcard.engine.dealer import Dealer
from upcard.engine.money import ZERO, written
from upcard.engine.play import Play, PlayedHand
from upcard.engine.results import Outcome
from upcard.engine.rules import CHARLIES, Rules

INSURANCE_PAYS = 2


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    net: Fraction
    reason: str


@dataclass(frozen=True, slots=True)
class Showdown:
    """How far the dealer's hand has got."""

    dealer: Dealer
    rules: Rules
    closed: bool
    peeked: bool  # play has gone on, so the peek should have found nothing
    final: bool  # the dealer's total is the one to beat
    first_bet_only: bool  # what a dealer natural takes


def settle_hand(hand: PlayedHand, is_first: bool, showdown: Showdown) -> Verdict | None:
    """The hand's result, or None while it still depends on cards to come."""
    dealer, rules = showdown.dealer, showdown.rules
    stake = hand.stake + hand.second_stake
    undecided = dealer.may_have_natural and not showdown.closed and not showdown.peeked

    if hand.even_money:
        return Verdict("even-money", stake, f"Even money pays 1:1 whatever the dealer has: wins {written(stake)}.")
    if hand.surrendered:
        if rules.surrender != "early" and dealer.natural:
            return Verdict("lose", -stake, f"A late surrender loses in full to a blackjack: loses {written(stake)}.")
        if rules.surrender != "early" and undecided:
            return None
        return Verdict("surrender", -stake / 2, f"Surrender gives up half the bet: loses {written(stake / 2)}.")
    # A hole card that makes a natural ended the round before the hand could grow; a card drawn later did not.
    if hand.charlie and not (dealer.natural and rules.has_hole_card):
        return Verdict("win", stake, f"A {CHARLIES[rules.charlie]} needs nothing more: wins {written(stake)}.")
    if dealer.natural:
        return _against_a_natural(hand, is_first, showdown)
    if hands.is_bust(hand.cards):
        return _bust(hand)
    if hand.hidden or undecided:
        return None
    if hand.natural and (rules.has_hole_card or not dealer.may_have_natural or showdown.final):
        return blackjack(stake, rules)
    if showdown.final:
        return _compare(hand, dealer)
    if showdown.closed:
        return Verdict("push", ZERO, "The dealer's hand was never finished, so the bet goes back.")
    return None


def settle_unshown(play: Play, dealer: Dealer) -> Verdict | None:
    """A player who has lost, or whose dealer has bust, often throws the cards in unturned. The chips then tell."""
    payment, (hand, *split) = play.seat.paid, play.hands
    if payment is None or payment.basis == "assumed" or split or play.insurance or not hand.hidden:
        return None
    stake = hand.stake + hand.second_stake
    if payment.amount == -stake:
        return Verdict("lose", -stake, f"The cards were thrown in unseen and the stake taken: loses {written(stake)}.")
    if payment.amount == stake and hands.is_bust(dealer.cards):
        return Verdict("win", stake, f"The dealer bust, and paid without seeing the cards: wins {written(stake)}.")
    return None


def blackjack(stake: Fraction, rules: Rules) -> Verdict:
    won = stake * rules.blackjack_pays
    return Verdict("blackjack", won, f"Blackjack pays {rules.blackjack_ratio}: {written(stake)} wins {written(won)}.")


def settle_insurance(stake: Fraction, showdown: Showdown) -> Fraction | None:
    """Insurance pays 2:1 on a dealer natural and is otherwise lost."""
    if showdown.dealer.natural:
        return stake * INSURANCE_PAYS
    if not stake or not showdown.dealer.may_have_natural or showdown.peeked:
        return -stake
    if not showdown.closed:
        return None
    return -stake if showdown.rules.has_hole_card and showdown.dealer.upcard else ZERO


def _bust(hand: PlayedHand) -> Verdict:
    stake = hand.stake + hand.second_stake
    reason = f"{hands.total(hand.cards)} is bust, whatever the dealer does: loses {written(stake)}."
    return Verdict("bust", -stake, reason)


def _against_a_natural(hand: PlayedHand, is_first: bool, showdown: Showdown) -> Verdict | None:
    """Only a natural pushes a dealer's natural."""
    # With a hole card the round was over before anyone drew, so nothing after the deal counts, not even a bust.
    never_played = showdown.first_bet_only and showdown.rules.has_hole_card
    if hand.hidden and len(hand.counted) == 2 and not showdown.closed:
        return None
    if hand.natural and not (never_played and hand.split):
        return Verdict("push", ZERO, "Two blackjacks tie.")
    if hands.is_bust(hand.cards) and not never_played:
        return _bust(hand)
    if not showdown.first_bet_only or not hand.acted:
        stake = hand.stake + hand.second_stake
        return Verdict("lose", -stake, f"The dealer's blackjack beats any other hand: loses {written(stake)}.")
    reason = "The dealer's blackjack takes the first bet only"
    if is_first:
        return Verdict("lose", -hand.stake, f"{reason}: loses {written(hand.stake)}.")
    return Verdict("push", ZERO, f"{reason}: this stake goes back.")


def _compare(hand: PlayedHand, dealer: Dealer) -> Verdict:
    """Higher than the dealer, or a dealer bust, wins 1:1. Equal pushes. Lower loses."""
    mine, theirs = hands.total(hand.cards), hands.total(dealer.cards)
    stake = hand.stake + hand.second_stake
    amount = written(stake)
    if hand.second_stake:
        amount = f"{written(hand.stake)} + {written(hand.second_stake)} = {amount}"
    if hands.is_bust(dealer.cards):
        return Verdict("win", stake, f"The dealer bust with {theirs}: wins {amount}.")
    if mine > theirs:
        return Verdict("win", stake, f"{mine} beats the dealer's {theirs}: wins {amount}.")
    if mine == theirs:
        return Verdict("push", ZERO, f"{mine} equals the dealer's {theirs}: a tie.")
    return Verdict("lose", -stake, f"{mine} is under the dealer's {theirs}: loses {amount}.")
