"""Chips are conserved: a bet comes off its player's pile, and winnings go back on it. Piles stand in columns of one
colour, so a column that grows or shrinks says how many chips of that colour moved."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from statistics import median

from upcard.vision.following.chips.readings import Chances, ChipSet, chances_of, normalised, summed
from upcard.vision.following.chips.spot import Spot
from upcard.vision.following.tracks import ChipTrack, Track

Counts = Mapping[float, float]  # numbers of chips, each with its chance

PILE_DEPTH = 0.55  # card lengths behind the mark, from which chips may be a column
LEAST_TILT = 30.0  # degrees: from higher up, a column's height is a guess
SAME_MOVE = 2.0  # seconds between a column's change and that of the spot
MISCOUNTED = 0.02  # the chance that a column is a chip taller than any reading of it, and that it is one shorter
UNRELATED = 0.05  # how well a change fits any number of chips: columns hide each other, and people shuffle them


class PileChanges:
    def __init__(self, spot: Spot, tracks: Iterable[ChipTrack], chips: ChipSet) -> None:
        self._spot, self._set = spot, chips
        own = [track for track in tracks if spot.nearer_another(track.at) < 0]
        behind = [track for track in own if spot.depth(track) > PILE_DEPTH]
        self._columns = behind if behind and median(track.tilt for track in behind) >= LEAST_TILT else []
        self._in_front = [track for track in own if track not in behind]

    def weigh(self, lot: Collection[Track], came: float, went: float, chances: Chances) -> Chances:
        """A lot's chances, given how the pile changed as it came and as it went."""
        for seconds, sign in ((came, -1), (went, 1)):
            if self._columns and any(track in lot for track, _, _ in self._moves(self._in_front, seconds)):
                gains = self._gains(seconds, besides=lot)
                chances = normalised((colours, p * _fit(colours, sign, gains)) for colours, p in chances.items())
        return chances

    def _gains(self, seconds: float, besides: Collection[Track]) -> dict[str, Counts]:
        """What all the player's other chips gained, by the colours of the columns in view. Empty if none changed."""
        columns = [column for column in self._columns if column not in besides]
        changed = list(self._moves(columns, seconds))
        signs = {each: 0 for each in columns if changed and each.since < seconds < (each.gone or math.inf)}
        gains: dict[str, Counts] = {}
        for column, sign in (signs | {column: sign for column, sign, _ in changed}).items():
            colour = self._colour(column)
            gains[colour] = summed(gains.get(colour, {0: 1.0}), _gain(column, sign))
        for track, sign, chance in self._moves(self._in_front, seconds):
            for colour in gains if track not in besides else ():
                counts = ((sign * each.count(colour), p * chance) for each, p in chances_of(track, self._set).items())
                gains[colour] = summed(gains[colour], normalised([*counts, (0, 1 - chance)]))
        return gains

    def _colour(self, column: ChipTrack) -> str:
        readings = column.readings.items()
        return max(self._set.colours, key=lambda colour: sum(p * each.count(colour) for each, p in readings))

    def _moves(self, tracks: Iterable[ChipTrack], seconds: float) -> Iterator[tuple[ChipTrack, int, float]]:
        """Those that came (1) or went (-1) about then, each with the chance that it was by the player's hand."""
        for track in tracks if seconds < math.inf else ():
            came, went = (abs(when - seconds) < SAME_MOVE for when in (track.since, track.gone or math.inf))
            if came != went:
                mover = self._spot.mover(track.brought if came else track.taken)
                if mover != "dealer":
                    yield track, came - went, 1.0 if mover else 0.5


def _gain(column: ChipTrack, sign: int) -> Counts:
    """A column that seems to stand as it did (0) may yet have changed by a chip, if its height is in doubt."""
    read = normalised((len(each), p) for each, p in column.readings.items()) or {len(column.colours): 1.0}
    slip = MISCOUNTED if sign else 1 - max(read.values())
    return normalised(
        (sign * height + out, p * (slip if out else 1)) for height, p in read.items() for out in (-1, 0, 1)
    )


def _fit(colours: tuple[str, ...], sign: int, gains: Mapping[str, Counts]) -> float:
    return math.prod(counts.get(sign * colours.count(colour), 0) + UNRELATED for colour, counts in gains.items())
