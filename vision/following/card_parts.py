"""Which corners make one card, and which are only a part of a card that is known."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.missing_cards import under_a_card
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint, degrees_between, dot, middle
from upcard.vision.look import Look
from upcard.vision.sight import Point, SeenCard

Sighting = tuple[SeenCard, Footprint]

RED_SUITS = ("H", "D")


def alike(one: Card, other: Card) -> bool:
    """Could these be two readings of one card? Suits of one colour are too easily confused to say no."""
    return one.rank == other.rank and (one.suit in RED_SUITS) == (other.suit in RED_SUITS)


def whole_cards(cards: Sequence[SeenCard], known: Sequence[CardTrack]) -> list[SeenCard]:
    """Two sightings of one rank around one middle are the two ends of one card."""
    whole: list[SeenCard] = []
    for seen in sorted((part for seen in cards for part in _parted(seen, known)), key=lambda seen: -seen.confidence):
        footprint = Footprint.of_card(seen)
        for position, other in enumerate(whole):
            facing = (
                len(seen.corners) == len(other.corners) == 1 and dot(footprint.axis, Footprint.of_card(other).axis) < 0
            )
            near = math.dist(seen.at, other.at) < (tuning.ONE_CARD if facing else tuning.NUDGE) * footprint.length
            opposite = min(math.dist(a.at, b.at) for a in seen.corners for b in other.corners) > footprint.width / 2
            if near and opposite and alike(seen.card, other.card) and not _known_apart(seen, other, known):
                whole[position] = replace(other, at=middle([seen.at, other.at]), corners=other.corners + seen.corners)
                break
        else:
            whole.append(seen)
    return whole


def _parted(seen: SeenCard, known: Sequence[CardTrack]) -> list[SeenCard]:
    """One end of a known card, and the other end of one laid almost on it, can be read as a single card."""
    ends = [SeenCard(c.card, c.confidence * max(c.ranks), c.centre, (c,), seen.lean) for c in seen.corners]
    if len(ends) != 2 or alike(ends[0].card, ends[1].card) or min(e.confidence for e in ends) < tuning.AT_ONCE:
        return [seen]
    if ends[0].card.rank == ends[1].card.rank and min(max(c.suits) for c in seen.corners) < tuning.AT_ONCE:
        return [seen]
    for track in known:
        old = [end for end in ends if lies_on(end, track)]
        if len(track.indices) > 1 and len(old) == 1 and alike(old[0].card, track.card):
            return ends
    return [seen]


def _known_apart(one: SeenCard, other: SeenCard, known: Sequence[CardTrack]) -> bool:
    """A card whose two ends are known has just one of these, and the other is a twin's or plainly another suit's."""
    for track in known:
        if _sticks_out(one, other, track) or _sticks_out(other, one, track):
            return True
        first, second = (lies_on(seen, track) for seen in (one, other))
        stray = other if first else one
        if len(track.indices) > 1 and first != second:
            named = stray.card != track.card and stray.confidence >= tuning.UNOBSTRUCTED
            askew = math.dist(stray.at, track.at) > tuning.SAME_PLACE * track.footprint.length
            if named and (any(each.card == stray.card for each in known) or (askew and len(stray.corners) > 1)):
                return True
            return any(lies_on(stray, twin) for twin in known)
    return False


def _sticks_out(stray: SeenCard, other: SeenCard, track: CardTrack) -> bool:
    """The other is a four-corner card that has not moved, and this lies off it."""
    unmoved = len(track.indices) > 2 and any(among_indices([corner.at], track) for corner in other.corners)
    return unmoved and not all(track.footprint.holds(corner.at, 1.0) for corner in stray.corners)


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
