"""What lies where. Things are matched by place, and one leaves only when the table is seen without it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.tracks import CardTrack, ChipTrack, PatchTrack, Track, lying
from upcard.vision.geometry import Footprint, degrees_between, dot, middle, minus, plus, ring
from upcard.vision.look import Cover, Look
from upcard.vision.sight import ChipStack, Point, SeenCard

S = TypeVar("S")
T = TypeVar("T", bound=Track)

RED_SUITS = ("H", "D")


def alike(one: Card, other: Card) -> bool:
    """Could these be two readings of one card? Suits of one colour are too easily confused to say no."""
    return one.rank == other.rank and (one.suit in RED_SUITS) == (other.suit in RED_SUITS)


class Tracker:
    def __init__(self) -> None:
        self.cards: list[CardTrack] = []
        self.backs: list[Track] = []
        self.chips: list[ChipTrack] = []
        self.patches: list[PatchTrack] = []
        self.card_length = 1.0

    def update(self, look: Look, twins: bool) -> None:
        """`twins`: the shoe holds more than one of each card."""
        self.card_length = look.card_length
        for track in self._all():
            if look.ground.was_read(track.at):
                track.looks += 1
                track.looked_at, track.uncovered = look.seconds, False
            elif track.hidden:
                track.uncovered = look.ground.cover(track.at) != Cover.HIDDEN
        self._update_cards(look, twins)
        self._update_backs(look)
        self._update_chips(look)
        self._update_patches(look)
        recent = look.seconds - tuning.FORGET
        self.cards, self.backs = _kept(self.cards, recent), _kept(self.backs, recent)
        self.chips, self.patches = _kept(self.chips, recent), _kept(self.patches, recent)

    def due(self, seconds: float) -> list[Track]:
        """The things that deserve another look."""
        return [track for track in self._all() if track.due(seconds)]

    def forget_covered_cards(self, seconds: float) -> None:
        """A new round has begun, so a card that is out of sight under it must not be waited for."""
        for track in self.cards:
            if track.gone is None and not track.showing and not track.hidden:
                track.gone = seconds

    def start_afresh(self, look: Look, twins: bool) -> None:
        """The cards were all changed unseen, so one that lies where another lay is not that card."""
        for track in _not_gone(self.cards):
            track.gone, track.showing = look.seconds, False
        self.cards = []
        self._update_cards(look, twins)

    def _all(self) -> list[Track]:
        return _not_gone([*self.cards, *self.backs, *self.chips, *self.patches])

    def _update_cards(self, look: Look, twins: bool) -> None:
        sightings = [(seen, Footprint.of_card(seen)) for seen in _whole_cards(look.sight.cards)]
        self._bring_back([seen for seen, _ in sightings], look)
        known = _not_gone(self.cards)
        pairs = list(_pair(sightings, known, lambda seen, track: _card_cost(*seen, track, look, twins)))
        matched = [track for _, track in pairs if track]
        pairs = [pair for pair in pairs if pair[1] or not any(_shows_part_of(pair[0][0], one) for one in matched)]
        shifts = []
        for (seen, footprint), track in pairs:
            if track is None:
                since = max(_changed(seen, look), look.seconds - tuning.CARRY)
                track = CardTrack(at=footprint.at, footprint=footprint, since=since, looks=1, looked_at=look.seconds)
                track.brought, track.trail = look.ground.last_reach(track.at), [(since, track.at)]
                self.cards.append(track)
                for carried in known:
                    if not carried.free and carried.card == seen.card and all(carried is not t for _, t in pairs):
                        _leave(carried, look)
            elif math.dist(track.at, footprint.at) > tuning.SAME_PLACE * footprint.length:
                shifts.append((track.at, minus(footprint.at, track.at)))
                track.trail.append((look.seconds, footprint.at))
            held = Cover.HIDDEN in map(look.ground.cover, footprint.outline(1.3))
            crowded = all(self._under_card(corner.at, track.since, 1.25) for corner in seen.corners)
            crowded |= track.established and _changed(seen, look) > track.seen_at
            track.at, track.footprint, track.indices = footprint.at, footprint, [corner.at for corner in seen.corners]
            track.vote(seen, tuning.HALF_COVERED if held or crowded else 1.0)
            track.sighted(look.seconds, 1 - math.prod(1 - corner.confidence for corner in seen.corners), held)
        for track in known:
            if track.seen_at < look.seconds and track.gone is None:
                self._miss_card(track, look, shifts)
                if any(_is_part_of(track, whole) for whole in matched):
                    track.evidence = 0.0
                    _leave(track, look)

    def _bring_back(self, sightings: Sequence[SeenCard], look: Look) -> None:
        """A card that shows again just as it lay never left. On a white table it can look as if it had."""
        for seen in sightings:
            same = [track for track in self.cards if track.card == seen.card and _shows_part_of(seen, track)]
            if same and all(track.gone is not None for track in same):
                last = same[-1]
                if last.believed and look.seconds - (last.gone or 0) < tuning.HELD:
                    last.gone = last.taken = None

    def _miss_card(self, track: CardTrack, look: Look, shifts: Sequence[tuple[Point, Point]]) -> None:
        if not look.ground.was_read(track.at):
            return
        beside = [shift for start, shift in shifts if math.dist(start, track.at) < tuning.HEAPED * look.card_length]
        if beside and not track.showing and not track.hidden:  # buried in a hand that was nudged
            track.at = plus(track.at, beside[0])
            track.footprint = replace(track.footprint, at=track.at)
            track.indices = [plus(index, beside[0]) for index in track.indices]
        covers = [look.ground.cover(point) for point in (track.at, *track.footprint.outline(0.7))]
        if track.showing or track.hidden:
            track.lost_at = look.seconds
        track.showing, track.hidden = False, Cover.HIDDEN in covers
        if covers.count(Cover.BARE) >= len(covers) / 3:
            if not track.sure and look.seconds - track.first_seen < tuning.BRIEF:
                track.evidence = 0.0  # doubtful, and gone at once: it was never there
            _leave(track, look)
        elif not track.hidden:
            if all(
                self._under_card(index, track.seen_at - tuning.TOGETHER / 3, 1.15, track) for index in track.indices
            ):
                track.free |= look.seconds - track.seen_at > tuning.BRIEF  # or it would have landed elsewhere by now
            elif not track.let_go or _only_paused(track, look):  # it went on with the hand that held it
                _leave(track, look)
            elif not track.established:
                track.chances += 1

    def _under_card(self, point: Point, laid_after: float, scale: float, but: CardTrack | None = None) -> bool:
        later = (card for card in self.cards if card.gone is None and card.since > laid_after and card is not but)
        return any(other.footprint.holds(point, scale) for other in later)

    def _update_backs(self, look: Look) -> None:
        known = _not_gone(self.backs)
        near = tuning.NUDGE * look.card_length
        for back, track in _pair(look.sight.backs, known, lambda back, track: _within(back.at, track.at, near)):
            if track is None:
                track = Track(at=back.at, since=look.ground.changed(back.at), looks=1, looked_at=look.seconds)
                self.backs.append(track)
            held = Cover.HIDDEN in map(look.ground.cover, Footprint.of_back(back).outline(1.3))
            track.sighted(look.seconds, back.confidence, held)
        self._miss(known, look)

    def _update_chips(self, look: Look) -> None:
        known = _not_gone(self.chips)
        for stack, track in _pair(look.sight.chips, known, lambda stack, track: _chip_cost(stack, track, look)):
            if track is None:
                since, brought = look.ground.changed(stack.at), look.ground.last_reach(stack.at)
                track = ChipTrack(at=stack.at, radius=stack.radius, since=since, looks=1, looked_at=look.seconds)
                track.brought = brought if brought and brought.seconds > since - tuning.PASSING else None
                self.chips.append(track)
            held = Cover.HIDDEN in map(look.ground.cover, ring(stack.at, 1.4 * stack.radius))
            track.at = stack.at
            track.votes[stack.colours] += 1
            track.counts += stack.counted
            track.tilt = stack.tilt
            track.sighted(look.seconds, stack.confidence, held)
        self._miss(known, look)

    def _miss(self, tracks: Sequence[Track], look: Look) -> None:
        """A back or a chip that was not recognised is still there if its pixels are."""
        for track in tracks:
            if track.seen_at == look.seconds or not look.ground.was_read(track.at):
                continue
            cover = look.ground.cover(track.at)
            track.showing, track.hidden = False, cover == Cover.HIDDEN
            changed = look.ground.changed(track.at) > track.seen_at
            if cover in (Cover.BARE, Cover.KNOWN) and (changed or cover == Cover.BARE):
                _leave(track, look)
            elif not track.hidden and not changed and not track.established:
                track.chances += tuning.SOMETHING_THERE if cover == Cover.UNKNOWN else 1

    def _update_patches(self, look: Look) -> None:
        cards, chips = lying(self.cards), lying(self.chips)

        def explained(at: Point) -> bool:
            on_chip = any(math.dist(at, chip.at) < 1.2 * chip.radius for chip in chips)
            return on_chip or any(card.footprint.holds(at, 1.15) for card in cards)

        unread = [patch for patch in look.unread if not explained(patch.at)]
        known = _not_gone(self.patches)
        near = 2 * tuning.NUDGE * look.card_length
        for patch, track in _pair(unread, known, lambda patch, track: _within(patch.at, track.at, near)):
            if track is None:
                since = look.ground.changed(patch.at)
                track = PatchTrack(at=patch.at, like_card=patch.like_card, since=since, looks=1, looked_at=look.seconds)
                self.patches.append(track)
            track.sighted(look.seconds, 1.0, held=False)
        for track in known:
            if track.seen_at < look.seconds and look.ground.was_read(track.at):
                track.showing = False
                if explained(track.at) and look.ground.changed(track.at) <= track.seen_at:
                    track.evidence = 0.0  # it has been read after all
                if look.ground.cover(track.at) != Cover.HIDDEN:
                    _leave(track, look)


def _card_cost(seen: SeenCard, footprint: Footprint, track: CardTrack, look: Look, twins: bool) -> float | None:
    """How unlikely it is that this sighting is that card, or None if it cannot be."""
    distance = math.dist(footprint.at, track.at) / footprint.length
    if distance > tuning.SLIDE:
        return None
    index = min(math.dist(corner.at, known) for corner in seen.corners for known in track.indices) / footprint.length
    unchanged = _changed(seen, look) <= track.seen_at
    unsure = seen.confidence < tuning.AT_ONCE or not track.sure
    if seen.card != track.card and len(seen.corners) > 1 and index > tuning.UNMOVED and not (unchanged or unsure):
        return None  # a whole card, laid right on top
    if alike(seen.card, track.card):
        if min(distance, index) < tuning.NUDGE and distance < 2 * tuning.NUDGE:
            return distance + (seen.card != track.card) * tuning.NUDGE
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


def _shows_part_of(seen: SeenCard, track: CardTrack) -> bool:
    return alike(track.card, seen.card) and _among([corner.at for corner in seen.corners], track)


def _is_part_of(track: CardTrack, whole: CardTrack) -> bool:
    """Its indices came with that card's, and have now been seen to belong to it."""
    together = abs(track.since - whole.since) < tuning.TOGETHER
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


def _chip_cost(stack: ChipStack, track: ChipTrack, look: Look) -> float | None:
    """Chips that read differently after their place changed are different chips."""
    if stack.colours != track.colours and look.ground.changed(stack.at) > track.seen_at:
        return None
    return _within(stack.at, track.at, stack.radius * (1.0 if stack.colours == track.colours else 0.6))


def _within(one: Point, other: Point, limit: float) -> float | None:
    distance = math.dist(one, other)
    return distance if distance < limit else None


def _pair(
    sightings: Sequence[S], tracks: Sequence[T], cost: Callable[[S, T], float | None]
) -> Iterator[tuple[S, T | None]]:
    """Each sighting with its track, if it has one. The cheapest pairs are made first."""
    costs = ((cost(seen, track), i, j) for i, seen in enumerate(sightings) for j, track in enumerate(tracks))
    chosen: dict[int, int] = {}
    for _, i, j in sorted(entry for entry in costs if entry[0] is not None):
        if i not in chosen and j not in chosen.values():
            chosen[i] = j
    return ((seen, tracks[chosen[i]] if i in chosen else None) for i, seen in enumerate(sightings))


def _whole_cards(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """Two sightings of one rank around one middle are the two ends of one card."""
    whole: list[SeenCard] = []
    for seen in sorted(cards, key=lambda seen: -seen.confidence):
        footprint = Footprint.of_card(seen)
        for position, other in enumerate(whole):
            facing = (
                len(seen.corners) == len(other.corners) == 1 and dot(footprint.axis, Footprint.of_card(other).axis) < 0
            )
            near = math.dist(seen.at, other.at) < (tuning.ONE_CARD if facing else tuning.NUDGE) * footprint.length
            opposite = min(math.dist(a.at, b.at) for a in seen.corners for b in other.corners) > footprint.width / 2
            if near and opposite and alike(seen.card, other.card):
                whole[position] = replace(other, at=middle([seen.at, other.at]), corners=other.corners + seen.corners)
                break
        else:
            whole.append(seen)
    return whole


def _leave(track: Track, look: Look) -> None:
    reach = look.ground.last_reach(track.at)
    track.gone, track.showing, track.hidden = look.seconds, False, False
    track.taken = reach if reach and reach.seconds > max(track.seen_at, look.seconds - tuning.BRIEF) else None


def _not_gone(tracks: Sequence[T]) -> list[T]:
    return [track for track in tracks if track.gone is None]


def _kept(tracks: Sequence[T], recent: float) -> list[T]:
    def worth_keeping(track: T) -> bool:
        if track.gone is not None:
            return track.gone > recent
        return track.support >= tuning.FAINT / 2 or track.seen_at > recent

    return list(filter(worth_keeping, tracks))
