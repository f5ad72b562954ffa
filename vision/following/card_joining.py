"""Which of the corners in one look make one card, given the cards that are known."""

import math
from collections.abc import Sequence
from dataclasses import replace

from upcard.vision.following import tuning
from upcard.vision.following.card_parts import alike, among_indices, lies_on
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint, dot, middle
from upcard.vision.sight import SeenCard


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
    ends = [SeenCard(c.card, c.confidence * max(c.ranks), c.centre, (c,)) for c in seen.corners]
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
