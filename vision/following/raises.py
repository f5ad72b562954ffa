"""Which changes at a spot were the player's own moves during play, and which were part of settling up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine import hands as worth
from upcard.vision.following import tuning
from upcard.vision.following.hands import Hand, in_order_dealt
from upcard.vision.following.round import Round
from upcard.vision.following.spot import Spot
from upcard.vision.following.steps import Step


@dataclass(slots=True)
class Raise:
    seconds: float
    amount: Fraction
    by_player: bool = False  # their own arm was seen to do it


class SortedSteps:
    """Chips that were put out and taken back are in neither list."""

    def __init__(self, round_: Round, hands: Sequence[Hand], spot: Spot) -> None:
        self._round, self._hands, self._cards = round_, hands, in_order_dealt(hands)
        self._bet = spot.worth(spot.bet)
        self.raises: list[Raise] = []
        self.settling: list[Step] = []
        for step in self._without_lifts(spot.steps):
            self._sort(step)

    def _sort(self, step: Step) -> None:
        if self._loses_insurance(step):
            self.settling.append(step)
        elif undone := self._taken_back(step):
            undone.amount += step.change
            if not undone.amount:
                self.raises.remove(undone)
        elif toy := self._only_toyed_with(step):
            self.settling.remove(toy)
        elif not self._is_players_move(step):
            self.settling.append(step)
        elif self.raises and self._continues(self.raises[-1], step):
            self.raises[-1].amount += step.change
        else:
            self.raises.append(Raise(step.seconds, step.change, step.by == "player"))

    def _taken_back(self, step: Step) -> Raise | None:
        """The raise whose very chips its player has picked up again in time: all of them, or those too many."""
        unsettled = not (self.settling or self._round.ace_up)  # with an ace up, it may be insurance that has won
        in_time = step.seconds < self._round.play_ended or unsettled
        if step.by != "player" or not in_time or step.change == -self._bet:
            return None
        same_chips = (each for each in self.raises if step.undoes(each.seconds))
        return next((each for each in same_chips if each.amount + step.change in (0, self._bet)), None)

    def _only_toyed_with(self, step: Step) -> Step | None:
        """These chips did not raise the bet when they came, and were no payment, so their going is nothing."""
        toy = next((each for each in self.settling if step.undoes(each.seconds) and each.change == -step.change), None)
        if toy is None or self._is_players_move(step):
            return toy
        may_be_owed = self._round.ace_up or any(worth.total(hand.faces) >= 21 for hand in self._hands)
        too_early = toy.seconds < self._round.play_ended and self.settling == [toy] and not may_be_owed
        return toy if too_early and step.by == "player" else None

    def _loses_insurance(self, step: Step) -> bool:
        """It lay through the peek, so it was lost whichever arm takes it."""
        if not (self._round.ace_up and self._round.plan.rules.insurance and len(self.raises) == 1):
            return False
        (put_out,) = self.raises
        return put_out.amount == -step.change <= self._bet / 2 and step.seconds - put_out.seconds > tuning.HANDFUL

    def _without_lifts(self, steps: Sequence[Step]) -> list[Step]:
        """Chips that were lifted, or lost from sight, and are back before any hand has bust never left."""
        bust = min((hand.cards[-1].since for hand in self._hands if hand.bust), default=math.inf)
        kept: list[Step] = []
        for step in steps:
            back = bool(kept) and step.change == -kept[-1].change > 0 and kept[-1].total < self._bet
            if back and kept[-1].seconds < min(bust, self._round.play_ended):
                kept.pop()
            else:
                kept.append(step)
        return kept

    def _continues(self, last: Raise, step: Step) -> bool:
        if any(last.seconds < card.since < step.seconds for card in self._cards) and last.amount > 0:
            return False
        if self._round.ace_up and 2 * last.amount == self._bet == step.change:  # insurance, and then a stake
            return False
        return step.seconds - last.seconds < tuning.HANDFUL or (step.change > 0) != (last.amount > 0)

    def _is_players_move(self, step: Step) -> bool:
        if self._is_late_stake(step):
            return True
        if step.seconds >= self._round.play_ended:
            return False
        done = [hand for hand in self._hands if hand.cards[-1].since <= step.seconds]
        if step.change > 0:
            if self._is_out_of_play(step):
                return False
            has_21 = len(done) == len(self._hands) and any(worth.total(hand.faces) == 21 for hand in done)
            just_drawn = step.seconds - self._cards[-1].since < tuning.TOGETHER and len(self._cards) > 2
            nothing_owed = not has_21 and step.seconds < self._round.first_draw  # so the arm was mistaken
            first = not self.settling and (step.by != "dealer" or nothing_owed)
            insures = first and self._round.ace_up and step.change <= self._bet / 2
            return insures or just_drawn or not (has_21 or (step.by == "dealer" and len(done) == len(self._hands)))
        cleared_by = step.seconds + tuning.MOVED_ON
        over = any(worth.total(hand.faces) >= 21 or (hand.gone or math.inf) < cleared_by for hand in done)
        return not (over or step.by == "dealer" or (self._round.ace_up and step.by is None))

    def _is_late_stake(self, step: Step) -> bool:
        """A player says "double", and the dealer may have dealt the card and gone on before the chips are out."""
        beside_the_bet = step.by == "player" and step.total > step.change == self._bet
        in_time = not self.settling and step.seconds < self._round.play_ended + tuning.STAKE_LAG
        return beside_the_bet and in_time and just_drew(self._hands, step.seconds) is not None

    def _is_out_of_play(self, step: Step) -> bool:
        """The bet was taken, or every hand has bust or left, so the next bet may go out while the others play on."""
        settled, drawn = bool(self.settling), max(self._cards[-1].since, self._cards[-1].noticed)
        if settled and step.total == step.change:
            return True
        lost = settled or step.seconds > drawn + tuning.STAKE_LAG
        over = ((hand.bust and lost) or (hand.gone or math.inf) < step.seconds for hand in self._hands)
        return step.seconds > drawn and all(over)


def just_drew(hands: Sequence[Hand], seconds: float) -> Hand | None:
    """A hand whose third and last card came shortly before."""
    threes = (hand for hand in hands if len(hand.cards) == 3 and not hand.bust)
    return next((hand for hand in threes if 0 < seconds - hand.cards[2].since < tuning.FUMBLING), None)
