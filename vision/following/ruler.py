"""Distances on the table itself, in card lengths. A low camera shortens them one way, and more at the far side."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean

from upcard.vision.following.tracks import CardTrack, ChipTrack
from upcard.vision.geometry import agreed_lean, direction, dot, from_overhead, length_from_overhead, middle, minus
from upcard.vision.look import Look
from upcard.vision.places import Places, size_gradient
from upcard.vision.sight import Point, SeenCard

REMEMBERED = 60  # places
PLACES_CACHED = 512
FEWEST_LEANS = 3
AGREEING = 12.0  # degrees, within which most of the chips must lean
ALIGNED = 0.5  # the cosine within which cards must grow the way that the chips lean
ONE_PLACE = 0.5  # card lengths
GROWTH = 1.5  # nearer the camera, widths grow as the nearness does and depths as its square
MISPLACED = 0.15  # the share by which a card must differ from the fit to be left out of it
FARTHEST = 0.4  # of the usual nearness: an arm may come from near the horizon


@dataclass(frozen=True)
class Ruler:
    """A homography: exact for a flat table through any lens without distortion."""

    card_length: float  # pixels at `centre`, across the line of sight
    centre: Point = (0.0, 0.0)
    gradient: Point = (0.0, 0.0)  # of the nearness, for each pixel
    lean: complex = 0j  # at `centre`

    def between(self, one: Point, other: Point) -> float:
        return math.dist(self.on_table(one), self.on_table(other))

    def step(self, start: Point, end: Point) -> Point:
        return minus(self.on_table(end), self.on_table(start))

    def direction(self, start: Point, end: Point) -> Point:
        return direction(self.on_table(start), self.on_table(end))

    @cached_property
    def on_table(self) -> Callable[[Point], Point]:
        """The follower measures from the same few places many times in each look."""
        return lru_cache(maxsize=PLACES_CACHED)(self._on_table)

    def _on_table(self, at: Point) -> Point:
        size = self.card_length * self.nearness(at)
        return from_overhead(((at[0] - self.centre[0]) / size, (at[1] - self.centre[1]) / size), self.lean)

    def nearness(self, at: Point) -> float:
        return max(1 + dot(self.gradient, minus(at, self.centre)), FARTHEST)


class Survey:
    """Makes the ruler: its sizes from the cards, and its lean from the chips."""

    def __init__(self) -> None:
        self.ruler = Ruler(1.0)
        self._cards = Places[SeenCard](REMEMBERED)
        self._leans = Places[complex](REMEMBERED)

    def learn(self, look: Look, cards: Iterable[CardTrack], chips: Iterable[ChipTrack]) -> None:
        lying = {card.at for card in cards if card.established and card.let_go}
        whole = {seen.at: seen for seen in look.sight.cards if seen.at in lying and len(seen.corners) > 1}
        leans = {chip.at: chip.lean for chip in chips if chip.seen_at == look.seconds and chip.established}
        near = ONE_PLACE * look.card_length
        self._cards.vote(whole, near)
        self._leans.vote(leans, near)
        if not self._cards.votes:
            self.ruler = Ruler(look.card_length)
        elif whole:
            self.ruler = self._fitted()

    def _fitted(self) -> Ruler:
        """A wide lens makes chips seem to lean where the table does not, so the cards' sizes must bear a lean out."""
        ruler = self._fitted_with(lean := self._lean())
        towards = direction((0, 0), (lean.real, lean.imag))
        return self._fitted_with(0j) if lean and dot(direction((0, 0), ruler.gradient), towards) < ALIGNED else ruler

    def _fitted_with(self, lean: complex) -> Ruler:
        sizes = {at: length_from_overhead(seen, lean) for at, seen in self._cards.votes.items()}
        ruler = _fit(sizes)
        errors = {at: size / (ruler.card_length * ruler.nearness(at) ** GROWTH) for at, size in sizes.items()}
        agreeing = {at: size for at, size in sizes.items() if abs(errors[at] - 1) < MISPLACED}
        return replace(_fit(agreeing) if 0 < len(agreeing) < len(sizes) else ruler, lean=lean)

    def _lean(self) -> complex:
        """At the middle of the cards. Chips lie to one side of that, and so are seen from lower or higher."""
        if len(self._leans.votes) < FEWEST_LEANS:
            return 0j
        leans = [_nearer(lean, 1 / self.ruler.nearness(at)) for at, lean in self._leans.votes.items()]
        return agreed_lean(leans, AGREEING) or 0j


def _nearer(lean: complex, times: float) -> complex:
    squash = min(math.cos(math.radians(abs(lean))) * times, 1.0)
    return lean and lean / abs(lean) * math.degrees(math.acos(squash))


def _fit(sizes: dict[Point, float]) -> Ruler:
    nearness = {at: size ** (1 / GROWTH) for at, size in sizes.items()}
    length = fmean(nearness.values()) ** GROWTH
    return Ruler(length, middle(sizes), size_gradient(nearness, length))
