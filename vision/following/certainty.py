"""How sure the amounts at each spot are. Nobody is accused on a reading that could be the camera's mistake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from upcard.vision.following.habits import Habits
from upcard.vision.following.round import Round
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack


@dataclass(frozen=True, slots=True)
class Certainty:
    round: Round
    spots: Mapping[str, Spot]
    habits: Habits

    def trusted(self) -> set[str]:
        """The players whose every chip is certain enough to accuse someone on."""
        murky = {player for player, spot in self.spots.items() if spot.murky_at_lock}
        if self.round.resumed or len(murky.intersection(self.round.hands)) > 1:
            return set()  # where chips are hard to see on the cloth, one may have been missed at any spot
        return {player for player, spot in self.spots.items() if player not in murky and self._all_clear(spot)}

    def bet_is_clear(self, spot: Spot) -> bool:
        read = bool(spot.bet) and spot.legible(spot.bet) and all(chip.sure for chip in spot.bet)
        in_doubt = spot.recounted or spot.beside_winnings or spot.off_spot or self.round.joined_late
        return read and self._heights_known(spot.bet) and not in_doubt

    def bet_in_doubt(self, spot: Spot) -> bool:
        return bool(spot.bet) and (spot.murky_at_lock or not self.bet_is_clear(spot))

    def _all_clear(self, spot: Spot) -> bool:
        if not self.habits.lays_flat and any(chip.edges_hardly_show for chip in spot.chips):
            return False  # the first stack of the night may have passed for one chip
        return self.bet_is_clear(spot) and spot.sure and self._heights_known(spot.chips)

    def _heights_known(self, chips: Sequence[ChipTrack]) -> bool:
        if self.habits.stacks and any(chip.edges_hardly_show for chip in chips):
            return False
        return all(chip.counted or (self.habits.lays_flat and len(chip.colours) == 1) for chip in chips)
