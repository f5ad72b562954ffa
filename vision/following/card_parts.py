"""How the indices of a sighting lie against those of a card that is known."""

import math
from collections.abc import Sequence

from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint
from upcard.vision.look import Look
from upcard.vision.sight import Point, SeenCard

Sighting = tuple[SeenCard, Footprint]

SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}


def alike(one: Card, other: Card) -> bool:
    """Could these be two readings of one card? Suits of one colour are too easily confused to say no."""
    return one.rank == other.rank and other.suit in (one.suit, SAME_COLOUR.get(one.suit))


def partly_covered(seen: SeenCard, track: CardTrack) -> bool:
    """Some of that card's indices show where they lay. One whose pip is covered is misplaced as well as misread."""
    indices = [corner.at for corner in seen.corners]
    if len(indices) >= len(track.indices):
        return False
    misread = len(indices) == 1 and seen.card != track.card and seen.confidence < tuning.PLAIN_READING
    return among_indices(indices, track, tuning.SAME_PLACE if misread else tuning.SAME_INDEX)


def further_corners(seen: SeenCard, track: CardTrack) -> list[Point]:
    """The fourth index of a card that has not moved, if it shows with fewer corners than have already placed it."""
    new = [corner.at for corner in seen.corners if not among_indices([corner.at], track)]
    unmoved = len(new) == 1 < len(seen.corners) <= len(track.indices) == 3 and seen.card == track.card
    return new if unmoved and track.footprint.holds(new[0], 1.0) else []


def is_torn(seen: SeenCard, track: CardTrack) -> bool:
    """It reads as another rank, though one of its corners still reads as that card."""
    return seen.card.rank != track.card.rank and any(corner.card == track.card for corner in seen.corners)


def shows_part_of(seen: SeenCard, track: CardTrack) -> bool:
    return alike(track.card, seen.card) and lies_on(seen, track)


def has_shifted(seen: SeenCard, track: CardTrack) -> bool:
    """Every index is in a new place, or one is just beside where it lay: a twin on top may leave the other showing."""
    gaps = [min(math.dist(corner.at, index) for index in track.indices) for corner in seen.corners]
    same, near = (share * track.footprint.length for share in (tuning.SAME_INDEX, tuning.NUDGE))
    return min(gaps) >= same or any(same <= gap < near for gap in gaps)


def lies_on(seen: SeenCard, track: CardTrack) -> bool:
    """Each of its indices is where one of that card's lay."""
    return among_indices([corner.at for corner in seen.corners], track)


def among_indices(indices: Sequence[Point], track: CardTrack, within: float = tuning.SAME_INDEX) -> bool:
    near = within * track.footprint.length
    return all(any(math.dist(index, known) < near for known in track.indices) for index in indices)


def last_changed(seen: SeenCard, look: Look) -> float:
    """By its indices: the middle of a card may be white on white, or under a later card."""
    points = (point for corner in seen.corners for point in (corner.top, corner.at, corner.bottom))
    return max(map(look.ground.changed, points))
