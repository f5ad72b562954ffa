"""How this table has been seen to handle chips. It decides what an unusual move can prove."""

from collections import deque
from dataclasses import dataclass, field
from itertools import permutations

from upcard.vision.following import tuning
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack


@dataclass(slots=True)
class Habits:
    lays_flat: bool = False  # so a chip whose height cannot be seen is one chip
    stacks: bool = False  # so what looks like one chip may be two
    dealer_collects: bool = False
    players_hand_over: bool = False
    colours: set[str] = field(default_factory=set)  # of the chips that have been seen at any seat
    confused: set[tuple[str, str]] = field(default_factory=set)  # two names that one chip in play has had
    bets: deque[ChipTrack] = field(default_factory=lambda: deque(maxlen=tuning.BETS_REMEMBERED))

    @property
    def never_stacks(self) -> bool:
        return self.lays_flat and not self.stacks

    def may_pass_for(self, true: str, taken: str) -> bool:
        """A colour that has never been seen may be one that is always misnamed."""
        return true not in self.colours or (true, taken) in self.confused

    def learn(self, spot: Spot, dealt_to: bool) -> None:
        """Until a seat is dealt to, what lies on its spot may be the last round's winnings."""
        self.colours.update(chip.colours[0] for chip in spot.nearby if chip.established)
        self.confused.update(pair for chip in spot.chips for pair in permutations(chip.names_given, 2))
        self.lays_flat |= spot.laid_flat
        self.stacks |= any(map(self._is_a_stack, spot.chips))
        if dealt_to:
            self.bets.extend([chip for chip in spot.bet if chip not in self.bets])

    def _is_a_stack(self, chip: ChipTrack) -> bool:
        """Some designs look like two from above, so a table that has laid chips flat needs plain proof."""
        side_shows = chip.tilt >= tuning.OVERHEAD or chip.looks >= tuning.OVERHEAD_LOOKS
        plain = side_shows and chip.chance_of_several >= tuning.SURE_STACK
        return len(chip.colours) > 1 and chip.established and (plain or not self.lays_flat)
