"""What the dealer gave or took at one spot, and whether the payment is complete."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, zip_longest

from upcard.engine.money import smallest_step
from upcard.engine.results import PlayerResult
from upcard.vision.following import tuning
from upcard.vision.following.habits import Habits
from upcard.vision.following.steps import Step


@dataclass(frozen=True, slots=True)
class Clearing:
    """When the player's cards and the dealer's left the table, if they have."""

    hand: float
    table: float
    next_deal: bool


class Payment:
    """Follows the chips after the last stake. `amount` is all that the dealer gave, less all that the dealer took."""

    def __init__(
        self, steps: Sequence[Step], owed: PlayerResult, chips: Collection[Fraction], clearing: Clearing, habits: Habits
    ) -> None:
        self.due, self._bet = owed.net or Fraction(0), owed.bet
        self._values, self._smallest = chips, smallest_step(chips)
        self._clearing, self._habits = clearing, habits
        nets = [hand.net or Fraction(0) for hand in owed.hands] + [owed.insurance_net or Fraction(0)]
        self._wins = [net for net in nets if net > 0] if len(owed.hands) >= tuning.CROWDING_HANDS else []
        self._bust = all(hand.outcome == "bust" for hand in owed.hands)
        self._to_take = -sum((net for net in nets if net < 0), Fraction(0))
        self._to_give = self.due + self._to_take
        self._gave = self._took = self._collected = False
        self._last: Step | None = None
        self._began = steps[0].seconds if steps else math.inf
        self.amount = self._by_player = Fraction(0)
        making_change = False
        for step, following in zip_longest(steps, steps[1:]):
            if making_change:
                self._gave, making_change = True, False
                self._count(step)
            elif step.change > 0:
                self._rise(step)
            elif step.by != "player" and step.seconds < clearing.hand and self._makes_change(step, following):
                making_change = True
                self._count(step)
                self._to_take += step.change
            else:
                self._fall(step)

    @property
    def last_moved(self) -> float | None:
        return self._last.seconds if self._last else None

    @property
    def excess(self) -> Fraction:
        return self.amount - self.due

    @property
    def square(self) -> bool:
        """Nothing more is owed either way. A half that no chip can pay may go to either; the engine knows which."""
        return abs(self.excess) < self._smallest

    @property
    def right(self) -> bool:
        return self.square and self._last is not None

    @property
    def wrong_way(self) -> bool:
        """It settles a win, a push or a loss as one of the others."""
        return (self.amount > 0, self.amount < 0) != (self.due > 0, self.due < 0)

    @property
    def found_no_room(self) -> bool:
        """It is short by just what some hands won, at a spot so full that those chips may lie on others or off it."""
        sizes = range(1, len(self._wins))
        return any(sum(unseen) == -self.excess for size in sizes for unseen in combinations(self._wins, size))

    def wrong(self, now: float) -> bool:
        """It is complete, and not what was owed. Winnings that never touched the spot prove nothing."""
        if -self._by_player - self._smallest < self.excess < self._smallest:
            return False
        if self._to_give and not self._gave and not (self._took and self.amount < min(self.due, Fraction(0))):
            return False
        if self.due < self.amount < 0 and not self._gave and self.excess % self._bet:
            return False  # what seems to be left of a lost stake is the next bet, put down in its place
        if self._last is None or (self._to_take > 0 and not self._gave):  # a losing stake was left
            usual = self._habits.dealer_collects and not self._habits.players_hand_over
            return usual and (self._collected or self._clearing.next_deal)
        hasty = self._last.lasted < 2 * tuning.PASSING  # so another handful may be on its way
        if self._last.lasted < tuning.PASSING or (hasty and not self._collected):
            return False
        if self._gave and self.amount > self.due and self._to_take <= 0:
            return self._collected or self._last.lasted > self._time_for_change or self._clearing.next_deal
        moved_on = now > max(self._clearing.hand, self._last.seconds) + tuning.MOVED_ON
        return moved_on or (self._collected and (self.excess > 0 or not hasty)) or self._clearing.next_deal

    @property
    def _time_for_change(self) -> float:
        """The dealer soon takes back a chip too many. For a large chip, the player must first find the difference."""
        rounded_up = any(self.amount % value == 0 and self.excess < value for value in self._values)
        return tuning.FUMBLING if rounded_up else tuning.HANDFUL

    def _makes_change(self, step: Step, following: Step | None) -> bool:
        """Chips go and others come straight back, and not because a lost bet was followed by the next."""
        returned = following is not None and following.change > 0 and following.by != "player"
        settled = self.square or self._completes(step)
        return returned and step.lasted < tuning.HANDFUL and not settled

    def _completes(self, step: Step) -> bool:
        return abs(self.excess + step.change) < self._smallest

    def _rise(self, step: Step) -> None:
        """Chips that a player adds are the next bet. But arms are mistaken, so they may yet excuse a short payment."""
        emptied = self._collected or step.total == step.change
        in_time = step.seconds < self._clearing.table and not emptied
        may_be_refunded = self._bust and step.seconds < self._clearing.hand
        over = (self.right and not may_be_refunded) or step.seconds > self._clearing.hand + tuning.MOVED_ON
        next_bet = emptied and over  # whoever puts it out
        if (step.by == "dealer" and not next_bet) or (step.by != "player" and (in_time or self._completes(step))):
            self._gave, self._collected = True, False
            self._count(step)
        elif in_time or (step.by is None and (step.seconds < self._clearing.hand or not emptied)):
            self._by_player += step.change

    def _fall(self, step: Step) -> None:
        taken = -step.change
        puts_right = self.amount > self.due and self._completes(step)
        rest_stayed = step.total and step.lasted > tuning.PASSING  # or the player is just picking it all up
        own_stake = step.by == "player" and step.laid < self._began and taken > self._to_take
        if puts_right and self._gave and ((rest_stayed and not own_stake) or step.by == "dealer"):
            self._to_take -= taken  # a losing hand's stake, or an overpayment put right
            self._count(step)
        elif taken <= self._to_take and (step.by != "player" or step.seconds < self._clearing.hand):
            self._habits.dealer_collects |= step.by == "dealer"
            self._habits.players_hand_over |= step.by == "player"
            self._to_take -= taken
            self._count(step)
        elif step.by == "dealer" and not self._gave and step.laid < self._began and step.seconds < self._clearing.hand:
            self._to_take, self._took = Fraction(0), True
            self._count(step)
        else:
            self._collected = True

    def _count(self, step: Step) -> None:
        self.amount += step.change
        self._last = step
