"""Which known card a sighting is, if any."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.card_parts import alike, among_indices, is_torn, last_changed, lies_on, partly_covered
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint, degrees_between, dot, minus
from upcard.vision.look import Cover, Look
from upcard.vision.sight import Point, SeenCard


def card_cost(seen: SeenCard, footprint: Footprint, track: CardTrack, look: Look, twins: bool) -> float | None:
    """How unlikely it is that this sighting is that card, or None if it cannot be."""
    distance = math.dist(footprint.at, track.at) / footprint.length
    if distance > (2 * tuning.NUDGE if track.pinned and not partly_covered(seen, track) else tuning.SLIDE):
        return None
    if track.under_twin and len(seen.corners) > 1 and distance > tuning.SAME_PLACE:
        return None
    if seen.card == track.card and partly_covered(seen, track):
        return min(distance, tuning.NUDGE)  # the corners on one side of a four-corner card can misplace its middle
    index = min(math.dist(corner.at, known) for corner in seen.corners for known in track.indices) / footprint.length
    unchanged = last_changed(seen, look) <= track.seen_at
    unsure = seen.confidence < tuning.AT_ONCE or not track.sure
    torn = is_torn(seen, track)
    if torn and track.established and lies_on(seen, track):
        return tuning.NUDGE + distance  # a hand rests on it, and has cut an 8 to a 3
    if torn and not track.free and distance < 2 * tuning.NUDGE:
        return tuning.NUDGE + distance  # it has left the hand, and one of its ends still reads as it did there
    if track.support < tuning.BELIEVED and not (unchanged or alike(seen.card, track.card)):
        return None  # that was a back's or the cloth's pattern, and would lend this card its date and its doubts
    turned = len(seen.corners) <= len(track.indices) and not lies_on(seen, track)
    elsewhere = index > tuning.UNMOVED or turned or seen.card.rank != track.card.rank
    if seen.card != track.card and len(seen.corners) > 1 and elsewhere and not (unchanged or unsure):
        # A whole card was laid right on top, unless this one was nudged and its suit now reads otherwise.
        nudged = alike(seen.card, track.card) and distance < 2 * tuning.NUDGE
        dealt = dealers_arm_came(track, look)
        by_a_bump = dealt is None and distance < tuning.SAME_PLACE  # the camera's, which is never undone to the pixel
        return 1 + tuning.SLIDE + distance if nudged and (dealt is False or by_a_bump) else None
    if alike(seen.card, track.card):
        if min(distance, index) < tuning.NUDGE and distance < 2 * tuning.NUDGE:
            if seen.card == track.card:
                return distance
            # A hand that is nudged can put one card near where the other lay, so true namesakes are paired first.
            return distance + (tuning.NUDGE if unchanged or unsure or index < tuning.SAME_INDEX else 1 + tuning.SLIDE)
        missing = look.ground.was_read(track.at) and look.ground.cover(track.at) != Cover.HIDDEN
        lately = track.showing or track.hidden or look.seconds - track.lost_at < tuning.PASSING
        if seen.card == track.card and seen.confidence >= tuning.AT_ONCE and (not twins or (missing and lately)):
            return 1 + distance
        near = distance < 2 * tuning.NUDGE and look.ground.was_read(track.at)
        if near and track.established and dealers_arm_came(track, look) is False:
            return 1 + tuning.SLIDE + distance  # its player has pushed it
    if degrees_between(footprint.axis, track.footprint.axis) > tuning.SAME_ANGLE or not (track.free or unchanged):
        return None
    if (index < tuning.SAME_INDEX and distance < 2 * tuning.NUDGE) or (
        distance < tuning.SAME_PLACE and (unchanged or unsure)
    ):
        return 1 + tuning.SLIDE + distance
    return None


def is_pinned(track: CardTrack, known: Sequence[CardTrack], look: Look) -> bool:
    """It was split off, and the card drawn to it still lies on it. So a namesake near by is a twin."""
    (landed, first_place), (moved, place) = track.trail[0], track.trail[-1]
    if moved < landed + tuning.HELD or math.dist(first_place, place) < tuning.NUDGE * look.card_length:
        return False
    later = (other for other in known if other.since > moved and not alike(other.card, track.card))
    drawn = (other for other in later if other.footprint.holds(track.at, 1.0))
    near = tuning.SAME_INDEX * look.card_length
    return any(
        seen.card == other.card and math.dist(seen.at, other.at) < near for other in drawn for seen in look.sight.cards
    )


def has_surfaced(seen: SeenCard, track: CardTrack, known: Sequence[CardTrack], look: Look) -> bool:
    """That card lay under another, and this one lies on top of it. A nudge keeps their order, so this is a twin."""
    footprint = Footprint.of_card(seen)
    moved = tuning.SAME_PLACE < math.dist(footprint.at, track.at) / footprint.length < tuning.HEAPED
    if seen.card != track.card or len(seen.corners) < 2 or not moved or not dealers_arm_came(track, look):
        return False
    if any(among_indices([corner.at], track) for corner in seen.corners):
        return False  # it is that card where it lay, joined to another's corners
    later = (other for other in known if other.established and other.trail[-1][0] > track.trail[-1][0])
    return any(
        other.card.value != track.card.value  # or it may have been split off
        and other.showing
        and any(other.footprint.holds(index, 1.0) for index in track.indices)
        and math.dist(other.at, footprint.at) < tuning.NUDGE * footprint.length
        and not any(alike(each.card, other.card) for each in look.sight.cards)
        for other in later
    )


def nudged_along(
    seen: SeenCard, matched: Sequence[tuple[SeenCard, CardTrack]], known: Sequence[CardTrack]
) -> CardTrack | None:
    """The card whose half-covered index this is, if it has moved with the card that covers it."""
    if len(seen.corners) > 1:
        return None
    could_be = (track for track in known if seen.confidence < tuning.AT_ONCE or alike(seen.card, track.card))
    missing = [track for track in could_be if track.established and all(track is not other for _, other in matched)]
    for cover, was in matched:
        length = was.footprint.length
        shift = min((minus(corner.at, index) for corner in cover.corners for index in was.indices), key=_length)
        before = minus(seen.corners[0].at, shift)
        for track in missing if _length(shift) > tuning.SAME_INDEX * length else ():
            under = track.since < was.since and math.dist(track.at, was.at) < tuning.HEAPED * length
            if under and any(math.dist(before, index) < tuning.SAME_PLACE * length for index in track.indices):
                return track
    return None


def _length(step: Point) -> float:
    return math.hypot(*step)


def dealers_arm_came(track: CardTrack, look: Look) -> bool | None:
    """Did the arm that has just been to it come from the same side as the one that dealt it? None: no arm was seen."""
    reaches = filter(None, map(look.ground.last_reach, (track.at, *track.footprint.outline(0.7))))
    reach = max(reaches, key=lambda reach: reach.seconds, default=None)
    if reach is None or track.brought is None or reach.seconds <= track.seen_at:
        return None
    return dot(minus(reach.origin, track.at), minus(track.brought.origin, track.at)) > 0
