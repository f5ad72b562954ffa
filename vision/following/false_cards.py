"""Readings that are only some part of another card: a half-covered index, a pip, a court's robe."""

import math
from collections.abc import Sequence
from itertools import combinations

from upcard.vision.following import tuning
from upcard.vision.following.card_parts import Sighting, alike, among_indices, last_changed, lies_on, shows_part_of
from upcard.vision.following.missing_cards import under_a_card
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint, degrees_between, middle
from upcard.vision.look import Look
from upcard.vision.sight import SeenCard


def is_a_scrap(seen: SeenCard, look: Look) -> bool:
    """It reads poorly, at the edge or in the face of a whole card: a half-covered index, or a court's robe."""
    if seen.confidence >= tuning.BELIEVED:
        return False
    whole = (other for other in look.sight.cards if len(other.corners) > 1 and other.confidence >= tuning.AT_ONCE)
    return any(all(Footprint.of_card(other).holds(corner.at, 1.2) for corner in seen.corners) for other in whole)


def is_cut_off(stray: SeenCard, sightings: Sequence[Sighting], known: Sequence[CardTrack], look: Look) -> bool:
    """It lies where a known card or its index does, and all that shows of it is at the edge of a card on top."""
    if any(_borrows_a_pip(stray, track, sightings, known) for track in known):
        return True
    if stray.confidence >= tuning.UNOBSTRUCTED:
        return False
    within = tuning.SAME_PLACE if last_changed(stray, look) < look.seconds - tuning.HELD else tuning.SAME_INDEX
    established = [track for track in known if track.established]
    if len(stray.corners) == 1 and any(among_indices([stray.corners[0].at], track, within) for track in established):
        return True  # wherever it puts the card's middle
    near = tuning.SAME_PLACE * Footprint.of_card(stray).length
    covers = (footprint for other, footprint in sightings if len(other.corners) > len(stray.corners))
    at_an_edge = any(all(cover.holds(corner.at, 1.5) for corner in stray.corners) for cover in covers)
    places = [(stray.at, track.at) for track in established]
    if len(stray.corners) == 1 and stray.confidence < tuning.PLAIN_READING:
        places += [(stray.corners[0].at, index) for track in established for index in track.indices]
    return at_an_edge and any(math.dist(*pair) < near for pair in places)


def _borrows_a_pip(
    stray: SeenCard, track: CardTrack, sightings: Sequence[Sighting], known: Sequence[CardTrack]
) -> bool:
    """That card's rank still shows, and reads plainly with a pip of the card that covers its own."""
    if len(stray.corners) > 1 or stray.card.rank != track.card.rank or not track.established:
        return False
    corner, near = stray.corners[0], tuning.SAME_PLACE * track.footprint.length
    whole = (each for each in sightings if len(each[0].corners) > 1)
    landed = (footprint for seen, footprint in whole if not any(shows_part_of(seen, other) for other in known))
    covered = under_a_card(corner.bottom, known, track.since, 1.0) or any(new.holds(corner.bottom) for new in landed)
    return covered and any(math.dist(corner.at, index) < near for index in track.indices)


def is_same_paper(stray: SeenCard, other: SeenCard) -> bool:
    """Of two cards with one middle, the upper would hide the lower. So these are misread corners of the other."""
    if len(other.corners) < len(stray.corners) or stray.confidence >= other.confidence:
        return False
    loosely_placed = len(stray.corners) == 1 and stray.confidence < tuning.PLAIN_READING
    footprint = Footprint.of_card(other)
    diagonals = (middle([one.at, two.at]) for one, two in combinations(other.corners, 2))
    if not any(math.dist(at, other.at) < tuning.SAME_PLACE * footprint.length for at in diagonals):
        return False  # the corners of one side only guess at the middle
    near = (1.3 if loosely_placed else 0.5) * tuning.SAME_PLACE * footprint.length
    return math.dist(stray.at, other.at) < near and all(footprint.holds(corner.at, 1.1) for corner in stray.corners)


def is_other_corner(stray: SeenCard, footprint: Footprint, seen: SeenCard, track: CardTrack, look: Look) -> bool:
    """However a half-covered index reads, it is no second card unless it has newly come, and to a place of its own."""
    if shows_part_of(stray, track):
        return True
    near = math.dist(footprint.at, track.at) < tuning.NUDGE * footprint.length
    if len(stray.corners) == 1 and near and track.established and lies_on(stray, track):
        return True
    square = degrees_between(footprint.axis, Footprint.of_card(seen).axis) < tuning.SAME_ANGLE / 2
    same_middle = math.dist(footprint.at, track.at) < tuning.SAME_PLACE * footprint.length
    apart = all(math.dist(stray.corners[0].at, corner.at) > footprint.width / 2 for corner in seen.corners)
    doubtful = stray.confidence < tuning.AT_ONCE
    new = not alike(stray.card, track.card) and last_changed(stray, look) > track.seen_at
    likely = doubtful or (square and apart and not new)
    return len(stray.corners) == 1 and same_middle and track.established and likely


def is_part_of(track: CardTrack, whole: CardTrack) -> bool:
    """Its indices came with that card's, or as that card was moved, and have now been seen to belong to it."""
    together = any(abs(track.since - laid) < tuning.TOGETHER for laid, _ in whole.trail)
    glimpsed = track.chances < 2 and len(track.indices) < len(whole.indices)
    if glimpsed and math.dist(track.at, whole.at) < tuning.SAME_PLACE * whole.footprint.length:
        return together  # however it read
    if len(track.indices) == 1 < len(whole.indices) and track.confidence < tuning.PLAIN_READING:
        return together and among_indices(track.indices, whole, tuning.SAME_PLACE)  # two so close would overlap
    return together and alike(track.card, whole.card) and among_indices(track.indices, whole)


def is_misreading_of(track: CardTrack, whole: CardTrack) -> bool:
    """They came at once and have one middle, and only the other has ever been read plainly."""
    one_middle = math.dist(track.at, whole.at) < tuning.SAME_PLACE * whole.footprint.length
    plain = whole.confidence >= tuning.UNOBSTRUCTED and whole.most_corners > 1
    return one_middle and plain and track.confidence < tuning.CERTAIN and track.came_with(whole, tuning.TOGETHER)
