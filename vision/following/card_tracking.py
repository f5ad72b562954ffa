"""Which card is which, from look to look."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

from upcard.vision.following import tuning
from upcard.vision.following.card_joining import whole_cards
from upcard.vision.following.card_matching import card_cost, dealers_arm_came, has_surfaced, is_pinned, nudged_along
from upcard.vision.following.card_parts import (
    Sighting,
    alike,
    among_indices,
    further_corners,
    has_shifted,
    is_torn,
    last_changed,
    partly_covered,
    shows_part_of,
)
from upcard.vision.following.false_cards import (
    is_a_scrap,
    is_cut_off,
    is_misreading_of,
    is_other_corner,
    is_part_of,
    is_same_paper,
)
from upcard.vision.following.matching import not_gone, pair
from upcard.vision.following.missing_cards import miss, under_a_card
from upcard.vision.following.tracks import CardTrack, lying
from upcard.vision.geometry import Footprint, minus
from upcard.vision.look import Cover, Look
from upcard.vision.sight import Point, SeenCard

Pairing = tuple[Sighting, CardTrack | None]


class CardTracking:
    def __init__(self, tracks: list[CardTrack]) -> None:
        self.tracks = tracks

    def update(self, look: Look, twins: bool) -> None:
        sightings = [(seen, Footprint.of_card(seen)) for seen in whole_cards(look.sight.cards, not_gone(self.tracks))]
        self._bring_back([seen for seen, _ in sightings], look)
        known = not_gone(self.tracks)
        for card in known:
            card.stirred_at.add(look.ground.changed(card.at))
            if twins and look.ground.was_read(card.at):
                card.under_twin |= any(has_surfaced(seen, card, known, look) for seen, _ in sightings)
                card.pinned = card.under_twin or is_pinned(card, known, look)
        pairs = _paired(sightings, known, look, twins)
        twins_landed = _take_back_nudges(pairs, known, look)
        matched = _matched(pairs)
        shifts, sighted = [], []
        for place, ((seen, footprint), track) in enumerate(pairs):
            if track is None:
                track = self._begin_track(seen, footprint, twins_landed.get(place), look)
                for namesake in known:
                    if not namesake.free and namesake.card == seen.card and all(namesake is not t for _, t in pairs):
                        namesake.leave(look)  # it was only being carried here
                    namesake.uncovered |= _may_have_slid(namesake, track, seen, look)
            elif partly_covered(seen, track) or (track.established and seen.confidence < tuning.AT_ONCE):
                footprint = track.footprint  # a half-covered index misplaces its card
            elif math.dist(track.at, footprint.at) > tuning.SAME_PLACE * footprint.length:
                if track.free:  # one that is still in the hand moves nothing with it
                    shifts.append((track.at, minus(footprint.at, track.at)))
                track.trail.append((look.seconds, footprint.at))
                track.looks = 1  # another look may find the first of two twins still lying under it
            if twins and track.established and track.free and has_shifted(seen, track):
                dealt, moved = dealers_arm_came(track, look), math.dist(track.at, footprint.at) / footprint.length
                track.shifted_at += [look.seconds] if dealt or (dealt is None and moved > 2 * tuning.SAME_INDEX) else []
            self._note_sighting(seen, footprint, track, look)
            sighted.append((seen, track))
        for seen, track in sighted:
            if track.echo_of and len(seen.corners) > 1 and _has_none_to_spare(track.echo_of, track, sighted):
                track.echo_of = None
        for track in known:
            if track.seen_at < look.seconds and track.gone is None:
                if look.ground.was_read(track.at):
                    _drag(track, shifts, look)
                    miss(track, self.tracks, matched, look)
                if any(is_part_of(track, whole) for _, whole in matched):
                    track.dismiss(look)
            if track.gone is None and any(is_misreading_of(track, whole) for _, whole in sighted):
                track.dismiss(look)

    def _begin_track(self, seen: SeenCard, footprint: Footprint, on_twin_since: float | None, look: Look) -> CardTrack:
        changed = last_changed(seen, look)
        since = _landed(seen, changed, look) if on_twin_since is None else on_twin_since
        track = CardTrack(at=footprint.at, footprint=footprint, since=since, looks=1, looked_at=look.seconds)
        reach, track.trail = look.ground.last_reach(track.at), [(since, track.at)]
        track.brought = reach if reach and reach.seconds > since - tuning.BRIEF else None
        long_there = min(since, changed) < look.seconds - tuning.HELD
        track.unprompted = long_there or reach is None or is_a_scrap(seen, look)
        if on_twin_since is None:
            track.echo_of = self._namesake_with_corners_to_spare(seen, look)
        self.tracks.append(track)
        return track

    def _note_sighting(self, seen: SeenCard, footprint: Footprint, track: CardTrack, look: Look) -> None:
        held = Cover.HIDDEN in map(look.ground.cover, footprint.outline(1.3))
        crowded = all(under_a_card(corner.at, self.tracks, track.since, 1.25) for corner in seen.corners)
        if track.established:
            outvoted = seen.card.rank != track.card.rank and len(seen.corners) < track.most_corners
            crowded |= outvoted or last_changed(seen, look) > track.seen_at or is_torn(seen, track)
        if uncovered := further_corners(seen, track):
            track.indices += uncovered
        elif not partly_covered(seen, track):
            track.at, track.footprint = footprint.at, footprint
            track.indices = [corner.at for corner in seen.corners]
        track.vote(seen, tuning.HALF_COVERED if held or crowded else 1.0)
        track.sighted(look.seconds, 1 - math.prod(1 - corner.confidence for corner in seen.corners), held)

    def _namesake_with_corners_to_spare(self, seen: SeenCard, look: Look) -> CardTrack | None:
        """A four-corner card's indices can fail to join. A real pair shows more corners than one card has."""
        if not any(track.most_corners == 4 for track in self.tracks):
            return None
        near = (track for track in self.tracks if math.dist(track.at, seen.at) < tuning.HEAPED * look.card_length)
        return next((track for track in near if track.gone is None and alike(track.card, seen.card)), None)

    def _bring_back(self, sightings: Sequence[SeenCard], look: Look) -> None:
        """A card that shows again just as it lay never left. On a white table it can look as if it had."""
        for seen in sightings:
            near = tuning.SAME_PLACE * look.card_length
            namesakes = (track for track in self.tracks if track.card == seen.card)
            same = [track for track in namesakes if shows_part_of(seen, track) or math.dist(seen.at, track.at) < near]
            if same and all(track.gone is not None for track in same):
                last = same[-1]
                just_lost = look.seconds - (last.gone or 0) < tuning.HELD and not self._lies_elsewhere(last)
                if last.believed and (just_lost or self._untouched(seen, last)):
                    last.never_left()

    def _lies_elsewhere(self, track: CardTrack) -> bool:
        """It was split off, so what has come to its place is a twin."""
        since_then = (other for other in lying(self.tracks) if other.since > track.seen_at and other.showing)
        return any(other.card == track.card and other.established for other in since_then)

    def _untouched(self, seen: SeenCard, track: CardTrack) -> bool:
        """Nobody puts a card back to the pixel. But a new deal may, so one that lay beside it must still show."""
        near = tuning.UNMOVED * track.footprint.length
        exactly = all(any(math.dist(corner.at, index) < near for index in track.indices) for corner in seen.corners)
        return exactly and any(other.showing and other.since < track.seen_at for other in self.tracks)


def _has_none_to_spare(namesake: CardTrack, echo: CardTrack, sighted: Sequence[tuple[SeenCard, CardTrack]]) -> bool:
    """Most of its corners show beside the echo's, or all four are known and it has not moved since the echo came."""
    if any(len(seen.corners) > 2 and track is namesake for seen, track in sighted):
        return True
    stayed = namesake.trail[-1][0] < echo.since - tuning.TOGETHER and namesake.seen_at >= echo.first_seen
    shared = any(among_indices([index], namesake, tuning.SAME_PLACE) for index in echo.indices)
    return len(namesake.indices) == 4 and stayed and not shared


def _matched(pairs: Sequence[Pairing]) -> list[tuple[SeenCard, CardTrack]]:
    return [(seen, track) for (seen, _), track in pairs if track]


def _paired(sightings: Sequence[Sighting], known: Sequence[CardTrack], look: Look, twins: bool) -> list[Pairing]:
    """Each sighting with its known card, if it has one. Those that are only some part of another card are left out."""
    pairs = list(pair(sightings, known, lambda seen, track: card_cost(*seen, track, look, twins)))
    matched = _matched(pairs)
    pairs = [(each, track or nudged_along(each[0], matched, known)) for each, track in pairs]
    pairs = [each for each in pairs if each[1] or not any(is_other_corner(*each[0], *one, look) for one in matched)]
    pairs = [each for each in pairs if each[1] or not is_cut_off(each[0][0], sightings, known, look)]
    return [
        (each, track)
        for each, track in pairs
        if (track and track.established) or not any(is_same_paper(each[0], other) for other, _ in sightings)
    ]


def _drag(track: CardTrack, shifts: Sequence[tuple[Point, Point]], look: Look) -> None:
    """A buried card moves with the hand that is nudged."""
    beside = [shift for start, shift in shifts if math.dist(start, track.at) < tuning.HEAPED * look.card_length]
    if beside and not track.showing and not track.hidden:
        track.shift(beside[0])


def _landed(seen: SeenCard, changed: float, look: Look) -> float:
    """Where no change was noticed, as on a white table, it came with the arm that has just been there."""
    if changed > look.seconds - tuning.CARRY:
        return changed
    reach = look.ground.last_reach(seen.at)
    return reach.seconds if reach and reach.seconds > look.seconds - tuning.BRIEF else look.seconds - tuning.CARRY


def _may_have_slid(known: CardTrack, new: CardTrack, seen: SeenCard, look: Look) -> bool:
    """Its namesake has come near by, and its own place lay just outside what was read."""
    near = math.dist(known.at, new.at) < tuning.SLIDE * look.card_length
    return near and known.showing and known.card == seen.card and not look.ground.was_read(known.at)


def _take_back_nudges(pairs: list[Pairing], known: Sequence[CardTrack], look: Look) -> dict[int, float]:
    """Gives each track that followed a twin back to its own card. Returns the twins' places, and when each landed."""
    landed = {}
    for lower, track in product(range(len(pairs)), known):
        beneath, its_track = pairs[lower]
        if its_track or lower in landed or beneath[0].card != track.card:
            continue
        upper = next((place for place, (_, other) in enumerate(pairs) if other is track), None)
        moves = _false_moves(beneath[0], track, look)
        if not moves and upper is not None and _left_behind(beneath[0], track, look):
            moves = 1
        if moves:
            if upper is not None:
                pairs[upper], landed[upper] = (pairs[upper][0], None), track.trail[-1][0]
            del track.trail[-moves:]
            track.shift(minus(track.trail[-1][1], track.at))
            pairs[lower] = beneath, track
    return landed


def _false_moves(seen: SeenCard, track: CardTrack, look: Look) -> int:
    """How many of that card's last moves it cannot have made, since it shows where it lay and nothing there changed."""
    changed, near = last_changed(seen, look), tuning.SAME_PLACE * track.footprint.length
    for position, ((_, before), (moved, _)) in enumerate(pairwise(track.trail), 1):
        if math.dist(seen.at, before) < near and changed < moved - tuning.BRIEF:
            return len(track.trail) - position
    return 0


def _left_behind(seen: SeenCard, track: CardTrack, look: Look) -> bool:
    """It shows where that card lay before it seemed to be nudged, so the nudge was a twin landing on it."""
    if len(track.trail) < 2:
        return False
    since_the_nudge = last_changed(seen, look) - track.trail[-1][0]
    if since_the_nudge >= (-tuning.TOGETHER if len(seen.corners) > 1 else tuning.HELD):
        return False  # it may be the one that came last
    before, length = track.trail[-2][1], track.footprint.length
    return (
        math.dist(seen.at, before) < tuning.SAME_PLACE * length and math.dist(track.at, before) < tuning.HEAPED * length
    )
