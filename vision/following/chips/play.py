"""One seat's cards, as the chips' decoder needs them: when each stake could have gone out, and when chips fall due."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from upcard.engine import hands as worth
from upcard.vision.following import tuning
from upcard.vision.following.hands import Hand, may_be_two_hands
from upcard.vision.following.round import Round

Purpose = Literal["double", "split", "insure", "raise", "unseen double", "unseen split"]

# How likely each use of a stake is, against a legal one made in good time.
UNUSUAL_DOUBLE = 0.3  # on a total other than 9 to 11
SIDEWAYS = 10.0  # its card was laid across the others
DREW_ON = 0.1  # the double was given a further card
AFTER_A_HIT = 0.05
NOT_OFFERED = 0.02
NATURAL_INSURED = 0.05  # it takes even money instead
RAISED = 0.01
CARD_MISSED, CARD_NEVER_CAME = 0.3, 1e-4  # a double's: if the hand was disturbed after the stake, and if not
SPLIT_MISSED = 0.1
EARLY, LAGGING, LATE = 0.05, 0.1, 0.004  # the stake: before its hand's turn, just after its card, and well after
# The chance that a play was made with no stake in view.
UNSTAKED_SPLIT = 0.03
UNSTAKED_DOUBLE = 0.003  # where its card lies sideways


@dataclass(frozen=True, slots=True)
class Slot:
    """Something that a stake could be for."""

    purpose: Purpose
    hand: int
    weight: float
    opens: float
    closes: float
    held: int = 2  # cards, when the choice was made
    unstaked: float = 0.0  # the weight of that choice with no stake seen
    barred: bool = False  # by the rules, whatever its amount

    def proper(self, bet: float) -> float:
        return bet / 2 if self.purpose == "insure" else bet

    def timing(self, seconds: float) -> float:
        if seconds < self.opens:
            return EARLY * (self.purpose in ("double", "split"))
        late = seconds - self.closes
        if late <= 0 or self.purpose not in ("double", "split"):
            return float(late <= 0)
        return LAGGING if late < tuning.STAKE_LAG else LATE * (late < tuning.FUMBLING)


@dataclass(frozen=True, slots=True)
class Play:
    """Times are infinite until they have come."""

    dealt_to: bool
    locked_at: float  # the bet is what lay there then
    dealt_at: float
    pays_from: float
    takes_from: float
    play_ended: float
    cleared_at: float  # this seat's cards
    closed_at: float  # the round
    bust: bool
    slots: tuple[Slot, ...]
    may_lose: bool = True  # some stake, as far as the cards have shown
    lost: bool = False  # a hand has

    @property
    def split(self) -> bool:
        return any(slot.purpose == "split" for slot in self.slots)

    @property
    def settles_from(self) -> float:
        return min(self.pays_from, self.takes_from)


def play_of(round_: Round, player: str, sideways_tells: bool) -> Play:
    hands, cards, ended = round_.hands.get(player, []), round_.of(player), round_.play_ended
    last_seat = round_.first_card + tuning.DEAL_PASS * len(round_.plan.players)
    locked_at = min(cards[0].since, last_seat) if cards else round_.first_card
    left = [hand.gone - tuning.MOVED_ON for hand in hands if hand.gone is not None and not hand.held]
    lost = [hand.cards[-1].since for hand in hands if hand.bust]
    won = [hand.cards[-1].since for hand in hands if _may_be_paid_at_once(hand, round_)]
    given_up = [hand.gone for hand in hands if hand.held and hand.gone and round_.plan.rules.surrender != "none"]
    stakes_until = min(ended, max(map(_over_at, hands), default=math.inf))
    return Play(
        dealt_to=bool(cards),
        locked_at=locked_at + tuning.LATE_BET,
        dealt_at=round_.dealt_at,
        pays_from=min([ended, *left, *won, *given_up]),
        takes_from=min([ended, *left, *lost, *given_up]),
        play_ended=ended,
        cleared_at=max((hand.gone or round_.closed_at for hand in hands), default=math.inf),
        closed_at=round_.closed_at,
        bust=bool(hands) and len(lost) == len(hands),
        slots=tuple(_slots(round_, hands, stakes_until, sideways_tells)) if hands else (),
    )


def _over_at(hand: Hand) -> float:
    """After this, what its player puts out is the next bet."""
    if hand.bust or hand.natural:
        return hand.cards[-1].since + tuning.STAKE_LAG
    return math.inf if hand.gone is None or hand.held else hand.gone


def _may_be_paid_at_once(hand: Hand, round_: Round) -> bool:
    return worth.total(hand.faces) == 21 or worth.is_charlie(hand.faces, round_.plan.rules)


def _slots(round_: Round, hands: Sequence[Hand], until: float, sideways_tells: bool) -> Iterator[Slot]:
    yield Slot("raise", 0, RAISED, -math.inf, until)
    if round_.ace_up:
        weight = 1.0 if round_.plan.rules.insurance else NOT_OFFERED
        weight *= NATURAL_INSURED if hands[0].natural else 1
        closes = min(round_.first_draw, round_.play_ended)
        yield Slot("insure", 0, weight, round_.dealer.cards[0].since, closes, barred=not round_.plan.rules.insurance)
    for hand in hands:
        if hand.number:
            drew = hand.cards[1].since if len(hand.cards) > 1 else until
            yield Slot("split", hand.number, 1.0, hand.cards[0].since - 2 * tuning.STAKE_LAG, drew, 2, UNSTAKED_SPLIT)
        if len(hand.cards) == 2 and not hand.natural:
            yield from _awaiting_a_card(round_, hand, until)
        for held in sorted({2, len(hand.cards) - 1}) if len(hand.cards) > 2 else ():
            yield _double(hand, held, sideways_tells)
        if may_be_two_hands(hand, round_.ruler, round_.play_ended):
            yield Slot("unseen split", hand.number, SPLIT_MISSED, hand.cards[0].since, until)


def _double(hand: Hand, held: int, sideways_tells: bool) -> Slot:
    card, sideways = hand.cards[held], hand.ends_sideways and sideways_tells
    weight = AFTER_A_HIT if held > 2 else 1.0 if card is hand.cards[-1] else DREW_ON
    if held == 2 and hand.shown and not 9 <= worth.hard_total(hand.faces[:2]) <= 11:
        weight *= UNUSUAL_DOUBLE
    opens, closes = hand.cards[held - 1].since - tuning.TOGETHER, max(card.since, card.noticed) + tuning.TOGETHER
    unstaked = UNSTAKED_DOUBLE * hand.ends_sideways * (SIDEWAYS if sideways else 1)
    barred = len(hand.cards) > 3
    return Slot("double", hand.number, weight * (SIDEWAYS if sideways else 1), opens, closes, held, unstaked, barred)


def _awaiting_a_card(round_: Round, hand: Hand, until: float) -> Iterator[Slot]:
    """While play goes on, the card may be yet to come. Afterwards, only a hand that was disturbed can have had one."""
    opens = hand.cards[1].since
    if round_.play_ended == math.inf:
        yield Slot("unseen double", hand.number, CARD_MISSED, opens, until)
        return
    end = round_.play_ended - tuning.PASSING
    stirred = [when for card in hand.cards if card.track for when in card.track.stirred_at if opens < when < end]
    if hand.shown and stirred:
        yield Slot("unseen double", hand.number, CARD_MISSED, opens, max(stirred) - tuning.TOGETHER)
    else:
        yield Slot("unseen double", hand.number, CARD_NEVER_CAME, opens, until)
