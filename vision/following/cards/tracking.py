"""Links a sighting to a card only if that plainly stayed put. Whether one has moved is the decoder's question."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.matching import not_gone, pair
from upcard.vision.following.tracks import CardTrack, Reading
from upcard.vision.geometry import Footprint
from upcard.vision.look import Cover, Look
from upcard.vision.sight import SeenCard

# How far a sighting may lie from its track, in card lengths
UNTOUCHED = 0.02  # if it had seemed to go
SAME_INDEX = 0.05  # whatever it reads as, if it is one index or its place has not changed
UNMOVED = 0.07  # if the two read alike
HALF_COVERED_INDEX = 0.12  # which is misplaced as well as misread
LOOSELY_PLACED = 0.2  # if they read alike, and it is one index or its place has not changed
ONE_OUTLINE = 0.45  # between their middles, in any case
ALIKE = 0.05  # the least agreement between two readings of a card that has not moved
AROUND = 1.3  # times its outline: whatever is in there touches a card
LEFT_BARE = 3  # of nine points on a card


def update_cards(tracks: list[CardTrack], look: Look) -> None:
    for lost in tracks:
        if lost.gone is not None and any(_is_back(seen, lost, look) for seen in look.sight.cards):
            lost.never_left()
    known = not_gone(tracks)
    pairs = pair(look.sight.cards, known, lambda seen, track: _mismatch(seen, track, look))
    for seen, track in sorted(pairs, key=lambda each: each[1] is not None):  # a new card may cut off an old one's index
        if track is None and any(_is_its_other_end(seen, other, look) for other in known):
            continue
        if track and _has_changed_face(seen, track, look):
            if _is_cut_off(seen, track, tracks, look):
                continue
            track = None
        if track is None:
            tracks.append(track := _begin_track(seen, look))
            for namesake in known:  # its place will tell a move from a twin
                namesake.uncovered |= namesake.showing and namesake.card == seen.card and not _was_read(namesake, look)
        _note_sighting(seen, track, look)
    for track in known:
        if _was_read(track, look):
            track.stirred_at.add(look.ground.changed(track.at))
            if track.seen_at < look.seconds:
                _note_miss(track, tracks, look)


def _is_back(seen: SeenCard, track: CardTrack, look: Look) -> bool:
    """Glare or a sleeve can pass for bare table, but nobody puts a card back to the pixel."""
    if seen.card != track.card or not track.believed or look.seconds - (track.gone or 0) > 2 * tuning.CARRY:
        return False
    exactly = _index_gap(seen, track) < UNTOUCHED
    return exactly and math.dist(seen.at, track.at) < LOOSELY_PLACED * track.footprint.length


def _was_read(track: CardTrack, look: Look) -> bool:
    return track.looked_at == look.seconds


def _mismatch(seen: SeenCard, track: CardTrack, look: Look) -> tuple[bool, float] | None:
    """Whether the two read differently, then how far apart they lie. None if this cannot be that card where it lay."""
    middles = math.dist(seen.at, track.at) / track.footprint.length
    if middles > ONE_OUTLINE:
        return None
    gap = min(middles, _index_gap(seen, track))
    unchanged, lone = _last_changed(seen, look) <= track.seen_at, len(seen.corners) == 1
    unlike = Reading.of(seen).agreement(track.reading) < ALIKE
    if not unlike:
        reach = LOOSELY_PLACED if unchanged or lone else UNMOVED
    elif look.after_gap:
        reach = 0
    elif (lone and unchanged) or seen.confidence < tuning.PLAIN_READING:
        reach = HALF_COVERED_INDEX
    else:
        reach = SAME_INDEX if lone or unchanged else 0
    return (unlike, gap) if gap < reach else None


def _index_gap(seen: SeenCard, track: CardTrack) -> float:
    return (
        min(math.dist(corner.at, index) for corner in seen.corners for index in track.indices) / track.footprint.length
    )


def _has_changed_face(seen: SeenCard, track: CardTrack, look: Look) -> bool:
    """Its place has changed, and it reads as another card: plainly, or after a look that did not find it."""
    plainly = seen.confidence >= tuning.PLAIN_READING and track.established
    unlike = Reading.of(seen).agreement(track.reading) < ALIKE
    return unlike and (plainly or track.missing_since is not None) and _last_changed(seen, look) > track.seen_at


def _is_cut_off(seen: SeenCard, track: CardTrack, tracks: Sequence[CardTrack], look: Look) -> bool:
    """An index that a finger or a later card half covers can read as anything, so it proves nothing either way."""
    later = [other.footprint for other in not_gone(tracks) if other.first_seen > track.first_seen]
    later += map(Footprint.of_back, look.sight.backs)
    ends = [end for corner in seen.corners for end in (corner.top, corner.bottom)]
    touched = any(cover.holds(end, AROUND) for cover in later for end in ends)
    return touched or _is_held(track, look) or seen.confidence < tuning.PLAIN_READING


def _is_held(track: CardTrack, look: Look) -> bool:
    return Cover.HIDDEN in map(look.ground.cover, track.footprint.outline(AROUND))


def _is_its_other_end(seen: SeenCard, track: CardTrack, look: Look) -> bool:
    """The recogniser can fail to join the corners of one card."""
    partial = len(seen.corners) < len(track.indices)
    return partial and _mismatch(seen, track, look) is not None and _index_gap(seen, track) < UNMOVED


def _last_changed(seen: SeenCard, look: Look) -> float:
    """By its indices: the middle of a card may be white on white, or under a later card."""
    return max(
        look.ground.changed(point) for corner in seen.corners for point in (corner.top, corner.at, corner.bottom)
    )


def _begin_track(seen: SeenCard, look: Look) -> CardTrack:
    changed, reach = _last_changed(seen, look), look.ground.last_reach(seen.at)
    since = max(changed, look.seconds - tuning.CARRY)
    if since > changed and reach and reach.seconds > look.seconds - tuning.BRIEF:
        since = reach.seconds  # on a white table, a card can come with no change noticed
    return CardTrack(
        at=seen.at,
        footprint=Footprint.of_card(seen),
        reading=Reading.of(seen, 0),
        since=since,
        brought=reach if reach and reach.seconds > since - tuning.BRIEF else None,
        announced=changed > look.seconds - tuning.HELD,
        looks=1,
        looked_at=look.seconds,
    )


def _note_sighting(seen: SeenCard, track: CardTrack, look: Look) -> None:
    if len(seen.corners) > len(track.indices):
        track.at, track.footprint = seen.at, Footprint.of_card(seen)
        track.indices = [corner.at for corner in seen.corners]
    held = not track.let_go and _is_held(track, look)
    obstructed = held or len(seen.corners) < len(track.indices) or (track.established and not _is_plain(seen))
    track.reading += Reading.of(seen, tuning.HALF_COVERED if obstructed else 1.0)
    track.confidence, track.missing_since = max(track.confidence, seen.confidence), None
    track.sighted(look.seconds, seen.presence, held)
    if track.chances == 1 and _is_plain(seen) and not held:  # two plain corners are as good as two looks
        track.sighted(look.seconds, seen.presence, held)


def _is_plain(seen: SeenCard) -> bool:
    return len(seen.corners) > 1 and seen.confidence >= tuning.UNOBSTRUCTED


def _note_miss(track: CardTrack, tracks: Sequence[CardTrack], look: Look) -> None:
    """Its place was read without it: it has left, it is covered, or it was never there."""
    ground, points = look.ground, (track.at, *track.footprint.outline(0.7))
    covers = [ground.cover(point) for point in points]
    if track.showing:
        track.in_view_until = look.seconds
    track.showing, track.hidden = False, Cover.HIDDEN in covers
    later = [
        other.footprint for other in not_gone(tracks) if other.first_seen >= track.first_seen and other is not track
    ]
    later += map(Footprint.of_back, look.sight.backs)
    buried = all(any(cover.holds(index, 1.15) for cover in later) for index in track.indices)
    exposed = not (buried or track.hidden)
    handled = exposed and (reach := ground.last_reach(track.at)) is not None and reach.seconds > track.seen_at
    bare = (point for point, cover in zip(points, covers, strict=True) if cover == Cover.BARE)
    # On a pale table a card's margin passes for bare, so something must also have happened there.
    cleared = sum(handled or ground.changed(point) > track.seen_at for point in bare) >= LEFT_BARE
    lifted = exposed and all(
        ground.changed(index) > track.seen_at and ground.cover(index) in (Cover.BARE, Cover.KNOWN)
        for index in track.indices
    )
    if track.missing_since is None and (cleared or buried or not track.hidden):
        track.missing_since = look.seconds
    if cleared or lifted or (exposed and not track.let_go and not track.free):
        track.leave(look)
    elif exposed and not track.established:
        track.chances += 1
    elif buried and not track.hidden:
        track.free |= look.seconds - track.seen_at > tuning.BRIEF  # or it would have landed elsewhere by now
