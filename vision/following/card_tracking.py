"""Which card is which, from look to look."""

import math
from collections.abc import Sequence
from dataclasses import replace

from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.matching import not_gone, pair
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import Footprint, degrees_between, dot, middle, minus, plus
from upcard.vision.look import Cover, Look
from upcard.vision.sight import Point, SeenCard

RED_SUITS = ("H", "D")


def alike(one: Card, other: Card) -> bool:
    """Could these be two readings of one card? Suits of one colour are too easily confused to say no."""
    return one.rank == other.rank and (one.suit in RED_SUITS) == (other.suit in RED_SUITS)


class CardTracking:
    def __init__(self, tracks: list[CardTrack]) -> None:
        self.tracks = tracks

    def update(self, look: Look, twins: bool) -> None:
        sightings = [(seen, Footprint.of_card(seen)) for seen in _whole_cards(look.sight.cards, not_gone(self.tracks))]
        self._bring_back([seen for seen, _ in sightings], look)
        known = not_gone(self.tracks)
        pinned = {track for track in known if twins and _is_pinned(track, known, look)}
        pairs = list(pair(sightings, known, lambda seen, track: _card_cost(*seen, track, look, twins, pinned)))
        matched = [(seen, track) for (seen, _), track in pairs if track]
        pairs = [(each, track or _nudged_along(each[0], matched, known)) for each, track in pairs]
        pairs = [
            each for each in pairs if each[1] or not any(_is_other_corner(*each[0], *one, look) for one in matched)
        ]
        pairs = [each for each in pairs if each[1] or not _is_cut_off(each[0][0], sightings, known)]
        shifts, sighted = [], []
        for (seen, footprint), track in pairs:
            if track is None:
                since = max(_changed(seen, look), look.seconds - tuning.CARRY)
                since = min([since, *(other.trail[-1][0] for _, other in matched if _left_behind(seen, other))])
                track = CardTrack(at=footprint.at, footprint=footprint, since=since, looks=1, looked_at=look.seconds)
                track.brought, track.trail = look.ground.last_reach(track.at), [(since, track.at)]
                track.unprompted = (
                    since < look.seconds - tuning.HELD or track.brought is None or _is_a_scrap(seen, look)
                )
                if not any(_left_behind(seen, other) for _, other in matched):
                    track.echo_of = self._namesake_with_corners_to_spare(seen, look)
                self.tracks.append(track)
                for carried in known:
                    if not carried.free and carried.card == seen.card and all(carried is not t for _, t in pairs):
                        carried.leave(look)
                for namesake in known:
                    namesake.uncovered |= _may_have_slid(namesake, track, seen, look)
            elif _partly_covered(seen, track) or (track.established and seen.confidence < tuning.AT_ONCE):
                footprint = track.footprint  # a half-covered index misplaces its card
            elif math.dist(track.at, footprint.at) > tuning.SAME_PLACE * footprint.length:
                shifts.append((track.at, minus(footprint.at, track.at)))
                track.trail.append((look.seconds, footprint.at))
                track.looks = 1  # another look may find the first of two twins still lying under it
            if twins and track.established and not any(_among([corner.at], track) for corner in seen.corners):
                track.shifted_at += [look.seconds] if _dealers_arm_came(track, look) else []
            held = Cover.HIDDEN in map(look.ground.cover, footprint.outline(1.3))
            crowded = all(self._under_card(corner.at, track.since, 1.25) for corner in seen.corners)
            crowded |= track.established and _changed(seen, look) > track.seen_at
            if not _partly_covered(seen, track):
                track.at, track.footprint = footprint.at, footprint
                track.indices = [corner.at for corner in seen.corners]
            sighted.append((seen, track))
            track.vote(seen, tuning.HALF_COVERED if held or crowded else 1.0)
            track.sighted(look.seconds, 1 - math.prod(1 - corner.confidence for corner in seen.corners), held)
        for seen, track in sighted:
            if len(seen.corners) > 1 and any(len(its.corners) > 2 and t is track.echo_of for its, t in sighted):
                track.echo_of = None
        for track in known:
            if track.seen_at < look.seconds and track.gone is None:
                self._miss_card(track, look, shifts)
                if any(_is_part_of(track, whole) for _, whole in matched):
                    track.dismiss(look)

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
            same = [track for track in namesakes if _shows_part_of(seen, track) or math.dist(seen.at, track.at) < near]
            if same and all(track.gone is not None for track in same):
                last = same[-1]
                if last.believed and (look.seconds - (last.gone or 0) < tuning.HELD or self._untouched(seen, last)):
                    last.never_left()

    def _untouched(self, seen: SeenCard, track: CardTrack) -> bool:
        """Nobody puts a card back to the pixel. But a new deal may, so one that lay beside it must still show."""
        near = tuning.UNMOVED * track.footprint.length
        exactly = all(any(math.dist(corner.at, index) < near for index in track.indices) for corner in seen.corners)
        return exactly and any(other.showing and other.since < track.seen_at for other in self.tracks)

    def _miss_card(self, track: CardTrack, look: Look, shifts: Sequence[tuple[Point, Point]]) -> None:
        if not look.ground.was_read(track.at):
            return
        beside = [shift for start, shift in shifts if math.dist(start, track.at) < tuning.HEAPED * look.card_length]
        if beside and not track.showing and not track.hidden:  # buried in a hand that was nudged
            track.at = plus(track.at, beside[0])
            track.footprint = replace(track.footprint, at=track.at)
            track.indices = [plus(index, beside[0]) for index in track.indices]
        points = track.at, *track.footprint.outline(0.7)
        covers = [look.ground.cover(point) for point in points]
        bare = [point for point, cover in zip(points, covers, strict=True) if cover == Cover.BARE]
        if self._buried(track):  # on a pale table, the margin that still shows passes for bare
            bare = [point for point in bare if look.ground.changed(point) > track.seen_at]
        if track.showing or track.hidden:
            track.lost_at = look.seconds
        track.showing, track.hidden = False, Cover.HIDDEN in covers
        if len(bare) >= len(points) / 3:
            if not track.sure and look.seconds - track.first_seen < tuning.BRIEF:
                track.evidence = 0.0  # doubtful, and gone at once: it was never there
            track.leave(look)
        elif self._went_on(track, look):
            track.dismiss(look)
        elif not track.hidden:
            if self._buried(track):
                track.free |= look.seconds - track.seen_at > tuning.BRIEF  # or it would have landed elsewhere by now
            elif not track.let_go or _only_paused(track, look):  # it went on with the hand that held it
                track.leave(look)
            elif not track.established:
                track.chances += 1

    def _buried(self, track: CardTrack) -> bool:
        """One that was still in the hand a moment before another lay there was that card, misread on its way down."""
        if not track.let_go and self._came_next(track, tuning.DEAL_GAP):
            return False

        if track.chances < 2 and not any(other.trail[-1][0] > track.seen_at for other in self.tracks):
            return False  # it showed beside all that lies here now

        def covered(point: Point, scale: float) -> bool:
            return self._under_card(point, track.seen_at - tuning.TOGETHER / 3, scale, track)

        return (track.let_go and covered(track.at, 1.0)) or all(covered(index, 1.15) for index in track.indices)

    def _went_on(self, track: CardTrack, look: Look) -> bool:
        """It showed only for a moment, and went missing as a card of its name landed well away."""
        if track.lay_elsewhere or track.seen_at - track.since > tuning.PASSING:
            return False
        next_to_land = [other for other in self._came_next(track, tuning.BRIEF) if _just_came(other, look)]
        far = tuning.SLIDE * track.footprint.length
        return any(other.card == track.card and math.dist(other.at, track.at) > far for other in next_to_land)

    def _came_next(self, track: CardTrack, within: float) -> list[CardTrack]:
        return [other for other in self.tracks if 0 < other.since - track.seen_at < within]

    def _under_card(self, point: Point, laid_after: float, scale: float, but: CardTrack | None = None) -> bool:
        later = (card for card in self.tracks if card.gone is None and card.since > laid_after and card is not but)
        return any(other.footprint.holds(point, scale) for other in later)


def _card_cost(
    seen: SeenCard, footprint: Footprint, track: CardTrack, look: Look, twins: bool, pinned: set[CardTrack]
) -> float | None:
    """How unlikely it is that this sighting is that card, or None if it cannot be."""
    distance = math.dist(footprint.at, track.at) / footprint.length
    if distance > (2 * tuning.NUDGE if track in pinned and not _partly_covered(seen, track) else tuning.SLIDE):
        return None
    if seen.card == track.card and _partly_covered(seen, track):
        return min(distance, tuning.NUDGE)  # the corners on one side of a four-corner card can misplace its middle
    index = min(math.dist(corner.at, known) for corner in seen.corners for known in track.indices) / footprint.length
    unchanged = _changed(seen, look) <= track.seen_at
    unsure = seen.confidence < tuning.AT_ONCE or not track.sure
    turned = len(seen.corners) <= len(track.indices) and not _among([corner.at for corner in seen.corners], track)
    elsewhere = index > tuning.UNMOVED or turned or seen.card.rank != track.card.rank
    if seen.card != track.card and len(seen.corners) > 1 and elsewhere and not (unchanged or unsure):
        # A whole card was laid right on top, unless this one was nudged and its suit now reads otherwise.
        nudged = alike(seen.card, track.card) and distance < 2 * tuning.NUDGE
        return 1 + tuning.SLIDE + distance if nudged and _dealers_arm_came(track, look) is False else None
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
    if degrees_between(footprint.axis, track.footprint.axis) > tuning.SAME_ANGLE or not (track.free or unchanged):
        return None
    if (index < tuning.SAME_INDEX and distance < 2 * tuning.NUDGE) or (
        distance < tuning.SAME_PLACE and (unchanged or unsure)
    ):
        return 1 + tuning.SLIDE + distance
    return None


def _is_pinned(track: CardTrack, known: Sequence[CardTrack], look: Look) -> bool:
    """It was split off, and the card drawn to it still lies on it. So a namesake near by is a twin."""
    if len(track.trail) < 2:
        return False
    drawn = (other for other in known if other.since > track.trail[-1][0] and other.footprint.holds(track.at, 1.0))
    near = tuning.SAME_INDEX * look.card_length
    return any(
        seen.card == other.card and math.dist(seen.at, other.at) < near for other in drawn for seen in look.sight.cards
    )


def _nudged_along(
    seen: SeenCard, matched: Sequence[tuple[SeenCard, CardTrack]], known: Sequence[CardTrack]
) -> CardTrack | None:
    """The card whose half-covered index this is, however it reads, if it has moved with the card that covers it."""
    if len(seen.corners) > 1 or seen.confidence >= tuning.AT_ONCE:
        return None
    missing = [track for track in known if track.established and all(track is not other for _, other in matched)]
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


def _dealers_arm_came(track: CardTrack, look: Look) -> bool | None:
    """Did the arm that has just been to it come from the same side as the one that dealt it? None: no arm was seen."""
    reach = look.ground.last_reach(track.at)
    if reach is None or track.brought is None or reach.seconds <= track.seen_at:
        return None
    return dot(minus(reach.origin, track.at), minus(track.brought.origin, track.at)) > 0


def _may_have_slid(known: CardTrack, new: CardTrack, seen: SeenCard, look: Look) -> bool:
    """Its namesake has come near by, and its own place lay just outside what was read."""
    near = math.dist(known.at, new.at) < tuning.HEAPED * look.card_length
    return near and known.showing and known.card == seen.card and not look.ground.was_read(known.at)


def _just_came(track: CardTrack, look: Look) -> bool:
    return look.seconds - track.first_seen < tuning.HELD


def _left_behind(seen: SeenCard, track: CardTrack) -> bool:
    """It shows where that card lay before it seemed to be nudged, so the nudge was a twin landing on it."""
    if len(track.trail) < 2 or len(seen.corners) > 1 or seen.card != track.card:
        return False
    before, length = track.trail[-2][1], track.footprint.length
    return (
        math.dist(seen.at, before) < tuning.SAME_PLACE * length and math.dist(track.at, before) < tuning.HEAPED * length
    )


def _is_a_scrap(seen: SeenCard, look: Look) -> bool:
    """It reads poorly, at the edge or in the face of a whole card: a half-covered index, or a court's robe."""
    if seen.confidence >= tuning.BELIEVED:
        return False
    whole = (other for other in look.sight.cards if len(other.corners) > 1 and other.confidence >= tuning.AT_ONCE)
    return any(all(Footprint.of_card(other).holds(corner.at, 1.2) for corner in seen.corners) for other in whole)


def _is_cut_off(stray: SeenCard, sightings: Sequence[tuple[SeenCard, Footprint]], known: Sequence[CardTrack]) -> bool:
    """It is centred on a known card, and all that shows of it is at the edge of a card on top."""
    if stray.confidence >= tuning.UNOBSTRUCTED:
        return False
    near = tuning.SAME_PLACE * Footprint.of_card(stray).length
    covers = (footprint for other, footprint in sightings if len(other.corners) > len(stray.corners))
    at_an_edge = any(all(cover.holds(corner.at, 1.5) for corner in stray.corners) for cover in covers)
    return at_an_edge and any(track.established and math.dist(track.at, stray.at) < near for track in known)


def _is_other_corner(stray: SeenCard, footprint: Footprint, seen: SeenCard, track: CardTrack, look: Look) -> bool:
    """However a half-covered index reads, it is no second card unless it has newly come, and to a place of its own."""
    if _shows_part_of(stray, track):
        return True
    near = math.dist(footprint.at, track.at) < tuning.NUDGE * footprint.length
    if len(stray.corners) == 1 and near and track.established and _among([stray.corners[0].at], track):
        return True
    square = degrees_between(footprint.axis, Footprint.of_card(seen).axis) < tuning.SAME_ANGLE / 2
    same_middle = math.dist(footprint.at, track.at) < tuning.SAME_PLACE * footprint.length
    apart = all(math.dist(stray.corners[0].at, corner.at) > footprint.width / 2 for corner in seen.corners)
    doubtful = stray.confidence < tuning.AT_ONCE
    new = not alike(stray.card, track.card) and _changed(stray, look) > track.seen_at
    likely = doubtful or (square and apart and not new)
    return len(stray.corners) == 1 and same_middle and track.established and likely


def _partly_covered(seen: SeenCard, track: CardTrack) -> bool:
    return len(seen.corners) < len(track.indices) and _among([corner.at for corner in seen.corners], track)


def _shows_part_of(seen: SeenCard, track: CardTrack) -> bool:
    return alike(track.card, seen.card) and _among([corner.at for corner in seen.corners], track)


def _is_part_of(track: CardTrack, whole: CardTrack) -> bool:
    """Its indices came with that card's, or as that card was moved, and have now been seen to belong to it."""
    together = any(abs(track.since - laid) < tuning.TOGETHER for laid, _ in whole.trail)
    return together and alike(track.card, whole.card) and _among(track.indices, whole)


def _among(indices: Sequence[Point], track: CardTrack) -> bool:
    near = tuning.SAME_INDEX * track.footprint.length
    return all(any(math.dist(index, known) < near for known in track.indices) for index in indices)


def _changed(seen: SeenCard, look: Look) -> float:
    """By its indices: the middle of a card may be white on white, or under a later card."""
    return max(look.ground.changed(end) for corner in seen.corners for end in (corner.top, corner.bottom))


def _only_paused(track: CardTrack, look: Look) -> bool:
    changed = all(look.ground.changed(index) > track.seen_at for index in track.indices)
    return changed and look.seconds - track.since < tuning.HELD


def _whole_cards(cards: Sequence[SeenCard], known: Sequence[CardTrack]) -> list[SeenCard]:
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
        old = [end for end in ends if _among([end.corners[0].at], track)]
        if len(track.indices) > 1 and len(old) == 1 and alike(old[0].card, track.card):
            return ends
    return [seen]


def _known_apart(one: SeenCard, other: SeenCard, known: Sequence[CardTrack]) -> bool:
    """A card whose two ends are known has just one of these, and the other is a twin's."""
    for track in known:
        first, second = (_among([corner.at for corner in seen.corners], track) for seen in (one, other))
        stray = other if first else one
        if len(track.indices) > 1 and first != second:
            return any(_among([corner.at for corner in stray.corners], twin) for twin in known)
    return False
