"""Why a known card does not show: it has left, it is covered, or it was never there."""

import math
from collections.abc import Sequence

from upcard.vision.following import tuning
from upcard.vision.following.tracks import CardTrack
from upcard.vision.look import Cover, Look
from upcard.vision.sight import Point, SeenCard


def miss(
    track: CardTrack, tracks: Sequence[CardTrack], matched: Sequence[tuple[SeenCard, CardTrack]], look: Look
) -> None:
    """Its place was read, and it was not among the `matched` cards."""
    points = track.at, *track.footprint.outline(0.7)
    covers = [look.ground.cover(point) for point in points]
    bare = [point for point, cover in zip(points, covers, strict=True) if cover == Cover.BARE]
    if track.showing or track.hidden:
        track.lost_at = look.seconds
    track.showing, track.hidden = False, Cover.HIDDEN in covers
    buried = _buried(track, tracks)
    if buried or track.hidden or _undisturbed(track, points, look):  # on a pale table, its margin passes for bare
        left = sum(look.ground.changed(point) > track.seen_at for point in bare) >= len(points) / 3
    else:
        lifted = any(_shows_beneath(seen, lower, track) for seen, lower in matched)
        left = lifted or len(bare) >= len(points) / 3
    if _went_on(track, tracks, look):
        track.dismiss(look)
    elif left:
        if not track.sure and look.seconds - track.first_seen < tuning.BRIEF:
            track.evidence = 0.0  # doubtful, and gone at once: it was never there
        track.leave(look)
    elif not track.hidden:
        if buried:
            track.free |= look.seconds - track.seen_at > tuning.BRIEF  # or it would have landed elsewhere by now
        elif not track.let_go or _only_paused(track, look):  # it went on with the hand that held it
            track.leave(look)
        elif not track.established:
            track.chances += 1


def under_a_card(point: Point, tracks: Sequence[CardTrack], laid_after: float, scale: float) -> bool:
    return any(card.gone is None and card.since > laid_after and card.footprint.holds(point, scale) for card in tracks)


def _buried(track: CardTrack, tracks: Sequence[CardTrack]) -> bool:
    """One that was still in the hand a moment before another lay there was that card, misread on its way down."""
    if not track.let_go and _came_next(track, tracks, tuning.DEAL_GAP):
        return False
    if track.chances < 2 and not any(other.trail[-1][0] > track.seen_at for other in tracks):
        return False  # it showed beside all that lies here now
    others = [other for other in tracks if other is not track]

    def covered(point: Point, scale: float) -> bool:
        return under_a_card(point, others, track.seen_at - tuning.TOGETHER / 3, scale)

    return (track.let_go and covered(track.at, 1.0)) or all(covered(index, 1.15) for index in track.indices)


def _undisturbed(track: CardTrack, points: Sequence[Point], look: Look) -> bool:
    """It was read plainly, and since then no arm has been there and nothing has changed."""
    if (reach := look.ground.last_reach(track.at)) and reach.seconds > track.seen_at:
        return False
    plain = track.let_go and track.confidence >= tuning.UNOBSTRUCTED and len(track.indices) > 1
    return plain and all(look.ground.changed(point) <= track.seen_at for point in (*points, *track.indices))


def _shows_beneath(seen: SeenCard, lower: CardTrack, track: CardTrack) -> bool:
    """A card whose index it covered shows whole again, just where it was."""
    whole = len(seen.corners) > 1 and seen.confidence >= tuning.UNOBSTRUCTED
    unmoved = lower.trail[-1][0] < track.since - tuning.TOGETHER
    return whole and unmoved and any(track.footprint.holds(corner.at, 1.0) for corner in seen.corners)


def _went_on(track: CardTrack, tracks: Sequence[CardTrack], look: Look) -> bool:
    """It showed only for a moment, and went missing as a card of its name landed well away."""
    if track.lay_elsewhere or track.seen_at - track.since > tuning.PASSING:
        return False
    mates = (other for other in tracks if other is not track and other.established and other.since == track.since)
    if any(math.dist(other.at, track.at) < tuning.HEAPED * track.footprint.length for other in mates):
        return False  # it was turned up with another, and is being swept
    just_landed = (
        other for other in _came_next(track, tracks, tuning.BRIEF) if look.seconds - other.first_seen < tuning.HELD
    )
    far = tuning.SLIDE * track.footprint.length
    return any(other.card == track.card and math.dist(other.at, track.at) > far for other in just_landed)


def _came_next(track: CardTrack, tracks: Sequence[CardTrack], within: float) -> list[CardTrack]:
    return [other for other in tracks if 0 < other.since - track.seen_at < within]


def _only_paused(track: CardTrack, look: Look) -> bool:
    changed = all(look.ground.changed(index) > track.seen_at for index in track.indices)
    return changed and look.seconds - track.since < tuning.HELD
