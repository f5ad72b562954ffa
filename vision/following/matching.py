"""Pairing what a look saw with what was known."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from upcard.vision.following.tracks import T
from upcard.vision.sight import Point

S = TypeVar("S")
C = TypeVar("C", float, tuple[bool, float])


def pair(sightings: Sequence[S], tracks: Sequence[T], cost: Callable[[S, T], C | None]) -> Iterator[tuple[S, T | None]]:
    """Each sighting with its track, if it has one. The cheapest pairs are made first."""
    costs = ((cost(seen, track), i, j) for i, seen in enumerate(sightings) for j, track in enumerate(tracks))
    chosen: dict[int, int] = {}
    for _, i, j in sorted(entry for entry in costs if entry[0] is not None):
        if i not in chosen and j not in chosen.values():
            chosen[i] = j
    return ((seen, tracks[chosen[i]] if i in chosen else None) for i, seen in enumerate(sightings))


def within(one: Point, other: Point, limit: float) -> float | None:
    distance = math.dist(one, other)
    return distance if distance < limit else None


def not_gone(tracks: Sequence[T]) -> list[T]:
    return [track for track in tracks if track.gone is None]
