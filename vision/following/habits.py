"""How this table has been seen to handle chips and cards. It decides what an unusual move can prove."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, permutations

from upcard.vision.following import tuning
from upcard.vision.following.hands import Hand
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack


@dataclass(slots=True)
class Habits:
    lays_flat: bool = False  # so a chip whose height cannot be seen is one chip
    seemed_to_stack: bool = False
    plainly_stacks: bool = False
    dealer_collects: bool = False
    players_hand_over: bool = False
    colours: set[str] = field(default_factory=set)  # of the chips that have been seen at any seat
    confused: set[tuple[str, str]] = field(default_factory=set)  # two names that one chip in play has had
    seen_as_stacks: set[ChipTrack] = field(default_factory=set)  # from overhead, where it takes two to prove it
    bets: deque[ChipTrack] = field(default_factory=lambda: deque(maxlen=tuning.BETS_REMEMBERED))
    _askew: dict[str, bool] = field(default_factory=dict)  # by card, the latest last

    @property
    def stacks(self) -> bool:
        """So what looks like one chip may be two.

        Some designs look like two from above, so a table that lays chips flat needs plain proof, whichever came first.
        """
        return self.plainly_stacks or (self.seemed_to_stack and not self.lays_flat)

    @property
    def never_stacks(self) -> bool:
        return self.lays_flat and not self.stacks

    @property
    def tosses_cards(self) -> bool:
        askew = sum(self._askew.values())
        return askew > 1 and askew >= tuning.TOSSED * len(self._askew)

    def learn_of_aim(self, hands: Iterable[Hand]) -> None:
        """A third card, and the one card of a split ace, may be turned on purpose."""
        for hand in hands:
            for position, (last, card) in enumerate(pairwise(hand.cards), 2):
                meant = position == 3 == len(hand.cards) or (hand.split and position == 2)
                if last.axis and card.axis and not (meant or last.face_down):
                    self._askew[card.id] = card.lies_across(last, tuning.ASKEW)
        self._askew = dict(list(self._askew.items())[-tuning.CARDS_REMEMBERED :])

    def may_pass_for(self, true: str, taken: str) -> bool:
        """A colour that has never been seen may be one that is always misnamed."""
        return true not in self.colours or (true, taken) in self.confused

    def learn(self, spot: Spot, dealt_to: bool) -> None:
        """Until a seat is dealt to, what lies on its spot may be the last round's winnings."""
        new = (chip for chip in spot.nearby if chip.colours[0] not in self.colours)
        self.colours.update([chip.colours[0] for chip in new if chip.established])
        self.confused.update(pair for chip in spot.chips for pair in permutations(chip.names_given, 2))
        self.lays_flat |= spot.laid_flat
        for chip in spot.chips:
            self._learn_of_stacking(chip)
        if dealt_to:
            self.bets.extend([chip for chip in spot.bet if chip not in self.bets])

    def _learn_of_stacking(self, chip: ChipTrack) -> None:
        if len(chip.colours) < 2 or not chip.established or self.plainly_stacks:
            return
        plain = chip.chance_of_several >= tuning.SURE_STACK
        if plain and chip.looks >= tuning.OVERHEAD_LOOKS:
            self.seen_as_stacks.add(chip)
        self.seemed_to_stack = True
        self.plainly_stacks = (plain and chip.tilt >= tuning.OVERHEAD) or len(self.seen_as_stacks) > 1
