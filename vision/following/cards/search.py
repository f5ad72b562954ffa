"""A beam search over accounts, as in multiple-hypothesis tracking. Nothing is retracted: another account overtakes."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

from upcard.vision.following.cards.arrivals import Arrival
from upcard.vision.following.cards.moves import Move, moves

MARGIN = 9.5  # an account that costs this much more than the best is dropped
WIDTH = 24
ALIKE = 2  # accounts that tell the same cards, and differ only in how they were handled

Beam = list[Move]


class Search:
    """Hindsight can revise any arrival, so the beam is kept after each, and the search resumes at the first change."""

    def __init__(self, start: Beam) -> None:
        self._arrivals: list[Arrival] = []
        self._beams = [start]

    def __getstate__(self) -> dict[str, object]:
        """The beams can be worked out again."""
        return {"_arrivals": [], "_beams": self._beams[:1]}

    def beam_after(self, arrivals: Sequence[Arrival]) -> Beam:
        kept = 0
        while kept < min(len(arrivals), len(self._arrivals)) and arrivals[kept] == self._arrivals[kept]:
            kept += 1
        del self._arrivals[kept:], self._beams[kept + 1 :]
        for arrival in arrivals[kept:]:
            self._arrivals.append(arrival)
            self._beams.append(_extended(self._beams[-1], arrival))
        return self._beams[-1]


def _extended(beam: Beam, arrival: Arrival) -> Beam:
    every = ((so_far + cost, after) for so_far, account in beam for cost, after in moves(account, arrival))
    ranked, alike = sorted(every, key=itemgetter(0)), Counter[object]()
    kept: Beam = []
    for cost, account in ranked:
        if cost > ranked[0][0] + MARGIN or len(kept) == WIDTH:
            break
        story = account.face_up, account.dealers_seat, account.layout, bool(account.next_round)
        alike[story] += 1
        if alike[story] <= ALIKE:
            kept.append((cost, account))
    return kept
