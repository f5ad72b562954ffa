"""What was measured at each place in the picture. A camera that looks across the table sees every place differently."""

import math
from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np

from upcard.vision.geometry import middle
from upcard.vision.sight import Point

DOUBT = 1.0  # card lengths squared: holds a gradient back while all the places lie close together

T = TypeVar("T")


class Places(Generic[T]):
    """A place has one vote, however often it is seen, so a busy seat does not outvote the rest."""

    def __init__(self, remembered: int) -> None:
        self._remembered = remembered
        self.votes: dict[Point, T] = {}

    def vote(self, new: Mapping[Point, T], near: float) -> None:
        """These take the place of earlier votes from that near."""
        if new:
            kept = [(at, vote) for at, vote in self.votes.items() if all(math.dist(at, other) > near for other in new)]
            self.votes = dict([*kept, *new.items()][-self._remembered :])

    def nearest(self, at: Point, count: int) -> dict[Point, T]:
        return dict(sorted(self.votes.items(), key=lambda vote: math.dist(vote[0], at))[:count])


def size_gradient(sizes: Mapping[Point, float], card_length: float) -> Point:
    """The share by which they grow for each pixel from their middle. On a flat table, widths grow evenly."""
    values = np.array(list(sizes.values()))
    places = (np.array(list(sizes)) - middle(sizes)) / card_length
    x, y = np.linalg.solve(places.T @ places + DOUBT * np.eye(2), places.T @ (values / values.mean() - 1))
    return float(x / card_length), float(y / card_length)
