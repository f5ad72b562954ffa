"""What the chips put out during play were for: a split, a double, insurance, or a bet that was changed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from upcard.engine.events import Action
from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt, Hand, in_order_dealt, may_be_two_hands
from upcard.vision.following.raises import Raise, SortedSteps, just_drew
from upcard.vision.following.round import Round
from upcard.vision.following.spot import Spot
from upcard.vision.following.steps import Step


@dataclass(frozen=True, slots=True)
class Choice:
    amount: Fraction | None = None  # None: the usual stake
    after: int | None = None


@dataclass(slots=True)
class Stakes:
    choices: dict[tuple[Action, int], Choice] = field(default_factory=dict)  # by action and hand
    changed_bet: Fraction | None = None
    unexplained: bool = False  # the chips moved in a way that is no sure foul and no legal play
    doubled_unseen: int | None = None  # the hand whose double seems to have bought a card that was missed
    split_unseen: bool = False  # a stake bought nothing, and a hand may really be two
    matches_bet: bool = False  # each further stake was read as the same amount as the bet
    settling: list[Step] = field(default_factory=list)  # the steps that are not stakes


def count_stakes(spot: Spot | None, until: float, ace_up: bool) -> int | None:
    """How many further stakes the size of the bet were put out, or None if this spot's chips are not read."""
    if spot is None:
        return None
    rises = (step for step in spot.steps if step.change > 0 and step.seconds < until)
    added_up = sum(step.change for step in rises if step.total > step.change or not spot.bet)  # or it is the next bet
    if not spot.bet or not spot.legible(spot.chips) or not all(chip.counted for chip in spot.bet):
        return 1 if added_up else None
    insurance = Fraction(1, 2) if ace_up else 0  # at most
    return math.ceil(added_up / spot.worth(spot.bet) - insurance)


def read_stakes(
    round_: Round, player: str, hands: Sequence[Hand], spot: Spot | None, trusted: bool, tossed: bool
) -> Stakes:
    """`trusted`: the amounts on this spot are certain enough to accuse someone on. `tossed`: cards land anyhow."""
    stakes = Stakes()
    for hand in hands:
        if hand.number:
            stakes.choices["split", hand.number] = Choice()
    bet = spot.worth(spot.bet) if spot else Fraction(0)
    if spot and bet:
        _StakeReader(round_, player, hands, spot, trusted, stakes).read()
    for hand in hands:
        if hand.ends_sideways and _doubled_with_no_stake(stakes, bet, hand.split, tossed or trusted):
            stakes.choices.setdefault(("double", hand.number), Choice(after=2))
    return stakes


def _doubled_with_no_stake(stakes: Stakes, bet: Fraction, split: bool, needs_proof: bool) -> bool:
    """A sideways card is a double, unless the chips say otherwise. Some dealers' cards land anyhow."""
    if bet and split and not stakes.unexplained:
        return False  # the split's stake was seen, so a double's would have been
    paid = sum(step.change for step in stakes.settling if step.change > 0 and step.by != "player")
    if bet and not split and not stakes.unexplained and paid in (bet, 2 * bet):
        return paid > bet
    return not needs_proof


class _StakeReader:
    def __init__(
        self, round_: Round, player: str, hands: Sequence[Hand], spot: Spot, trusted: bool, stakes: Stakes
    ) -> None:
        self._round, self._player, self._hands = round_, player, hands
        self._spot, self._trusted, self._stakes = spot, trusted, stakes
        self._bet = spot.worth(spot.bet)
        self._adds_up = False  # to a whole number of bets, however the handfuls fell
        self._cards = in_order_dealt(hands)

    def read(self) -> None:
        steps = SortedSteps(self._round, self._hands, self._spot)
        raises, self._stakes.settling = steps.raises, steps.settling
        self._stakes.matches_bet = {each.amount for each in raises} == {self._bet}
        self._take_insurance(raises)
        self._adds_up = sum(each.amount for each in raises) % self._bet == 0
        self._take_splits(raises)
        spare = [each for each in raises if each.amount and not (self._take_double(each) or self._take_late(each))]
        left = sum((each.amount for each in spare), Fraction(0))
        if left and self._round.play_ended < math.inf:
            self._explain(left, spare)

    def _explain(self, left: Fraction, spare: Sequence[Raise]) -> None:
        """Play is over, and these raises seem to have bought nothing."""
        round_, stakes = self._round, self._stakes
        if left == self._bet and round_.has_back(self._player):
            return  # a double whose card is still face down
        stakes.unexplained = True
        witnessed = self._beyond_doubt(left) and all(each.by_player for each in spare)
        dealer_unseen = round_.turned_at == math.inf and round_.live_hands()  # so play's end is unknown
        if left == self._bet and (hand := self._drew_unseen(spare[-1])):
            stakes.choices["double", hand.number] = Choice(after=2)
            stakes.doubled_unseen = hand.number
        elif left > 0 and self._adds_up and self._may_hide_a_split():
            stakes.split_unseen = True
        elif witnessed and self._bet + left >= 0 and not dealer_unseen:
            stakes.changed_bet = self._bet + left

    def _beyond_doubt(self, excess: Fraction) -> bool:
        """The stakes are out by that much, and no stray chip, uneven handful or unseen split explains it."""
        explained = self._adds_up if excess % self._bet else excess > 0 and self._may_hide_a_split()
        return self._trusted and not explained and excess not in self._spot.disputed_stakes(self._round.play_ended)

    def _may_hide_a_split(self) -> bool:
        return any(may_be_two_hands(hand, self._round.ruler, self._round.play_ended) for hand in self._hands)

    def _take_insurance(self, raises: list[Raise]) -> None:
        if not raises or not self._round.ace_up:
            return
        first, offered = raises[0], self._round.plan.rules.insurance
        in_time = self._round.dealer.cards[0].since < first.seconds < self._round.first_draw
        if in_time and (0 < first.amount <= self._bet / 2 if offered else first.amount == self._bet / 2):
            if offered or self._trusted:
                self._stakes.choices["insure", 0] = Choice(first.amount)
                self._stakes.unexplained |= first.amount in self._spot.set_back_sums(self._round.first_draw)
            first.amount = Fraction(0)
            return
        drew = len(self._cards) > 2
        if offered and in_time and first.amount > 0 and not drew and self._round.play_ended < math.inf:
            self._stakes.choices["insure", 0] = Choice(first.amount if self._trusted and first.by_player else None)
            first.amount = Fraction(0)

    def _take_splits(self, raises: list[Raise]) -> None:
        for hand in sorted((hand for hand in self._hands if hand.number), key=lambda hand: hand.number):
            unspent = [each for each in raises if each.amount > 0]
            paired = self._paired_from(hand.cards[0])
            in_time = [each for each in unspent if each.seconds > paired] or unspent[:1]
            stake = next((each for each in in_time if each.amount % self._bet == 0), next(iter(in_time), None))
            if stake is None:
                self._stakes.unexplained = True  # it lies out of sight, and may be paid or taken there
                return
            amount = self._bet if stake.amount % self._bet == 0 else stake.amount
            stake.amount -= amount
            if amount != self._bet and not self._beyond_doubt(amount - self._bet):
                self._stakes.unexplained |= self._trusted
            elif amount != self._bet and len(hand.cards) > 1:
                self._stakes.choices["split", hand.number] = Choice(amount)

    def _paired_from(self, card: Dealt) -> float:
        """It may first be seen as it is split off. But a stake from before the seat's last card was a double's."""
        earlier = (other.since for other in self._cards if other.since < card.since - tuning.TOGETHER)
        return max([card.since - 2 * tuning.STAKE_LAG, *earlier])

    def _take_double(self, stake: Raise) -> bool:
        """A double is a stake that buys a card."""
        draws = [(card, hand) for hand in self._hands for card in hand.cards[2:]]
        draws.sort(key=lambda draw: draw[0].since)
        after = [draw for draw in draws if draw[0].since >= stake.seconds - tuning.TOGETHER]
        late = [draw for draw in draws if stake.seconds - tuning.STAKE_LAG < max(draw[0].since, draw[0].noticed)][:1]
        if any(len(hand.cards) == 2 for hand in self._hands):  # that hand's card may be yet to come
            late = [(card, hand) for card, hand in late if card is hand.cards[2]]
        if stake.amount < 0 or stake.seconds < self._cards[min(1, len(self._cards) - 1)].since or not (after or late):
            return False
        card, hand = (after or late)[0]
        held, equal = hand.cards.index(card), stake.amount == self._bet
        last, in_turn = card is hand.cards[-1], self._in_turn(stake, card)
        if not last and just_drew(self._hands, stake.seconds) not in (None, hand):
            return False  # it came late, for the hand before
        if not equal and ("double", hand.number) in self._stakes.choices:
            return False  # another stake has bought that card
        sure = self._beyond_doubt(stake.amount if equal else stake.amount - self._bet)
        if held == 2 and ((equal and (last or in_turn)) or (last and not sure)):
            self._stakes.choices["double", hand.number] = Choice(after=2)
            self._stakes.unexplained |= not equal
        elif last and in_turn and sure and (equal or (held == 2 and after)):
            self._stakes.choices["double", hand.number] = Choice(stake.amount, held)
        else:
            return False
        return True

    def _take_late(self, stake: Raise) -> bool:
        """A slow double and a bet raised on a good card look alike, unless the dealer laid that card as a double's."""
        bought_nothing = stake.amount == self._bet and self._round.play_ended < math.inf
        hand = just_drew(self._hands, stake.seconds) if bought_nothing else None
        if hand is None or ("double", hand.number) in self._stakes.choices:
            return False
        self._stakes.choices["double", hand.number] = Choice(after=2)
        self._stakes.unexplained |= not hand.ends_sideways
        return True

    def _drew_unseen(self, stake: Raise) -> Hand | None:
        """A hand of two cards that was disturbed after this stake, before the dealer went on to any other."""
        later = (card.since for card in self._round.cards if card.since > stake.seconds)
        start, end = stake.seconds + tuning.TOGETHER, min([self._round.play_ended, *later]) - tuning.PASSING
        for hand in self._hands:
            stirred = (seconds for card in hand.cards if card.track for seconds in card.track.stirred_at)
            if len(hand.faces) == len(hand.cards) == 2 and any(start < seconds < end for seconds in stirred):
                return hand
        return None

    def _in_turn(self, stake: Raise, card: Dealt) -> bool:
        """Was that the very next card to be dealt? A full stake may go out early, for a split hand that waits."""
        early = stake.amount == self._bet
        others = (other for other in self._round.cards if other.track and not (early and other.owner == self._player))
        return not any(stake.seconds + tuning.TOGETHER < other.since < card.since for other in others)
