"""The chips that came to a spot and left it, gathered into the steps by which its sum went up and down."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from typing import Literal, NamedTuple

from upcard.vision.following import tuning

Mover = Literal["dealer", "player"] | None


class Move(NamedTuple):
    """Of one chip or stack."""

    seconds: float
    change: Fraction
    by: Mover
    laid: float  # when it was put down


@dataclass(frozen=True, slots=True)
class Step:
    seconds: float
    change: Fraction
    total: Fraction
    by: Mover
    lasted: float
    laid: float = math.inf  # when the newest of its chips was put down

    def undoes(self, seconds: float) -> bool:
        """It takes away chips that were put down then."""
        return self.change < 0 and abs(self.laid - seconds) < tuning.TOGETHER


def in_steps(moves: Iterable[Move], total: Fraction, now: float) -> list[Step]:
    """`total` is what lay there before them."""
    groups: list[list[Move]] = []
    for move in sorted(moves, key=lambda move: move.seconds):
        if groups and move.seconds - groups[-1][-1].seconds < tuning.TOGETHER * 1.5:
            groups[-1].append(move)
        else:
            groups.append([move])
    groups = [group for group in groups if sum(move.change for move in group)]
    steps = []
    for group, following in zip_longest(groups, groups[1:]):
        change = sum((move.change for move in group), Fraction(0))
        movers = {move.by for move in group} - {None}
        lasted = (following[0].seconds if following else now) - group[-1].seconds
        total += change
        by = movers.pop() if len(movers) == 1 else None
        steps.append(Step(group[0].seconds, change, total, by, lasted, max(move.laid for move in group)))
    return steps
