"""Which of the chips near a betting mark are the bet. People miss the mark, and keep other chips close by."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from upcard.vision.following import tuning
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import ChipTrack, Track
from upcard.vision.geometry import dot
from upcard.vision.sight import Point


@dataclass(frozen=True, slots=True)
class BetFinder:
    mark: Point
    outward: Point  # on the table, from the cards towards their player
    rivals: Sequence[Point]  # the other seats' marks
    ruler: Ruler
    winnings: Set[ChipTrack]  # left lying from earlier rounds
    pile: Set[ChipTrack]  # lay there without being played

    def find(self, lying: Sequence[ChipTrack], dealt_to: bool) -> tuple[list[ChipTrack], bool]:
        """The likeliest chip and those that go with it, and whether winnings lie among or beside them."""
        likely = (chip for chip in lying if self.on_spot(chip) or (dealt_to and self._missed_the_spot(chip, lying)))
        first = min(likely, key=self._unlikeliness, default=None)
        if first is None:
            return [], False
        centre = self.mark if self.on_spot(first) else first.at
        away = {chip: self.ruler.between(chip.at, centre) for chip in lying if chip is not first}
        in_question = (chip for chip in away if away[chip] < tuning.BET_DEPTH or chip in self.winnings)
        bet, beside_winnings = [first], False
        for chip in sorted(in_question, key=away.__getitem__):
            near, touching = away[chip] < tuning.ON_SPOT, touches(chip, bet, tuning.TOUCHING)
            as_new = chip.since > first.since - tuning.HANDFUL
            if chip in self.winnings and first not in self.winnings:
                beside_winnings |= near or touching
            elif (near and (touching or as_new)) or (touching and as_new and away[chip] < tuning.BET_DEPTH):
                bet.append(chip)
        return bet, beside_winnings or 0 < sum(chip in self.winnings for chip in bet) < len(bet)

    def on_spot(self, chip: ChipTrack) -> bool:
        return self.ruler.between(chip.at, self.mark) < tuning.ON_SPOT

    def _unlikeliness(self, chip: ChipTrack) -> float:
        return self.ruler.between(chip.at, self.mark) + tuning.OFF_SPOT * (chip in self.pile or chip in self.winnings)

    def _missed_the_spot(self, chip: ChipTrack, lying: Sequence[ChipTrack]) -> bool:
        """It was put out for this round, nearer this mark than any other, and not on its player's pile."""
        away = self.ruler.between(chip.at, self.mark)
        put_out = chip.brought is not None or (chip.established and chip.support >= tuning.AT_ONCE)
        if not put_out or chip in self.winnings or chip in self.pile or away > tuning.OFF_SPOT:
            return False
        nearest = all(self.ruler.between(chip.at, rival) > away for rival in self.rivals)
        depth = dot(self.ruler.step(self.mark, chip.at), self.outward)
        piled = touches(chip, (other for other in lying if other in self.pile), tuning.TOUCHING)
        return nearest and depth < tuning.TOWARDS_PILE and not piled


def towards_player(cards: Point, mark: Point, dealer: Point, ruler: Ruler) -> Point:
    """Most tables bet behind the cards, but some bet in front of them or to one side."""
    (x, y), away = ruler.direction(cards, mark), ruler.direction(dealer, cards)
    if dot((x, y), away) > tuning.BETS_BEHIND:
        return x, y
    return max((-x, -y), (-y, x), (y, -x), key=lambda way: dot(way, away)) if x or y else away


def adjoining(group: Sequence[ChipTrack], chips: Iterable[ChipTrack], widths: float) -> list[ChipTrack]:
    """The other chips that touch the group, or touch one that does."""
    others = [chip for chip in chips if chip not in group]
    beside = [chip for chip in others if touches(chip, group, widths)]
    return beside and beside + adjoining([*group, *beside], others, widths)


def touches(thing: Track, chips: Iterable[ChipTrack], widths: float) -> bool:
    return any(chip.widths_from(thing.at) < widths for chip in chips)
