"""Chips are conserved: a bet comes off its player's pile, and winnings go back on it. Piles stand in columns of one
colour, so a column that grows or shrinks says how many chips of that colour moved."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from upcard.vision.following.chips.readings import Chances, likeliest, normalised
from upcard.vision.following.chips.spot import Spot
from upcard.vision.following.tracks import ChipTrack, Track

Change = Mapping[str, Mapping[int, float]]  # by colour: how many chips a pile gained, each with its chance

PILE_DEPTH = 0.55  # card lengths behind the mark, from which chips may be a column
STOOD = 2.5  # seconds: a column that is read for less was half under a hand
SAME_MOVE = 2.0  # seconds between a column's change and that of the spot
UNRELATED = 0.04  # how well a change fits any number of chips, since people also shuffle and palm them


class PileChanges:
    def __init__(self, spot: Spot, chips: Iterable[ChipTrack]) -> None:
        self._spot = spot
        stood = (chip for chip in chips if chip.believed and (chip.gone is None or chip.gone - chip.since > STOOD))
        self._columns = [chip for chip in stood if spot.depth(chip) > PILE_DEPTH and not chip.edges_hardly_show]

    def weigh(self, lots: Sequence[tuple[Track, float]], chances: Sequence[Chances]) -> list[Chances]:
        """Each lot's chances, given how the pile changed as it came and as it went. A lot is a track and its end."""
        in_front = [n for n, (track, _) in enumerate(lots) if self._spot.depth(track) <= PILE_DEPTH]
        weighed = list(chances)
        for number in in_front if self._columns else ():
            track, went = lots[number]
            if self._spot.mover(track.brought) != "dealer":
                beside = (n for n in in_front if abs(lots[n][0].since - track.since) < SAME_MOVE and n != number)
                others = [chances[n] for n in beside]
                weighed[number] = _given(weighed[number], self._change(track.since), others, -1)
            if went < math.inf:
                others = [chances[n] for n in in_front if abs(lots[n][1] - went) < SAME_MOVE and n != number]
                weighed[number] = _given(weighed[number], self._change(went), others, 1)
        return weighed

    def _change(self, seconds: float) -> Change:
        change: dict[str, Mapping[int, float]] = {}
        for column in self._columns:
            came, went = (abs(when - seconds) < SAME_MOVE for when in (column.since, column.gone or math.inf))
            if came != went:
                so_far, sign = change.get(column.colours[0], {0: 1.0}), 1 if came else -1
                heights = normalised((sign * len(colours), chance) for colours, chance in column.readings.items())
                change[column.colours[0]] = normalised(
                    (gain + height, p * q) for gain, p in so_far.items() for height, q in heights.items()
                )
        return change


def _given(chances: Chances, change: Change, others: Iterable[Chances], sign: int) -> Chances:
    """`others` moved with it, and `sign` is 1 if they all went to the pile."""
    if not change:
        return chances
    with_it = Counter(colour for other in others for colour in likeliest(other))

    def fit(colours: Sequence[str]) -> float:
        moved = ((gains, sign * (colours.count(colour) + with_it[colour])) for colour, gains in change.items())
        return math.prod(gains.get(count, 0) + UNRELATED for gains, count in moved)

    return normalised((colours, chance * fit(colours)) for colours, chance in chances.items())
