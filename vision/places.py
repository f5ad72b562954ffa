"""What was measured at each place in the picture. A camera that looks across the table sees every place differently."""

import math
from collections.abc import Mapping
from typing import Generic, TypeVar

from upcard.vision.sight import Point

T = TypeVar("T")


class Places(Generic[T]):
    """A place has one vote, however often it is seen, so a busy seat does not outvote the rest."""

    def __init__(self, remembered: int) -> None:
        self._remembered = remembered
        self.votes: dict[Point, T] = {}

    def vote(self, new: Mapping[Point, T], near: float) -> int:
        """These take the place of earlier votes from that near. Returns how many places they add."""
        if not new:
            return 0
        kept = [(at, vote) for at, vote in self.votes.items() if all(math.dist(at, other) > near for other in new)]
        added = len(kept) + len(new) - len(self.votes)
        self.votes = dict([*kept, *new.items()][-self._remembered :])
        return max(0, added)
