"""Which chips are which, from look to look. Chips do not move or change by themselves, but readings of them do."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from upcard.vision.following import tuning
from upcard.vision.following.matching import not_gone, pair, within
from upcard.vision.following.tracks import CardTrack, ChipTrack
from upcard.vision.geometry import ring
from upcard.vision.look import Cover, Look
from upcard.vision.sight import ChipStack, Point

INSIDE_THE_RIM = 0.65  # of the radius
CHIP_UNMOVED = 0.2  # of its radius: a misreading can misplace a chip this far
CHIP_UNTOUCHED = 0.06  # and two good readings differ by less than this
PART_OF_A_CHIP = 0.75  # a reading that is smaller than this saw only some of the chip


def update_chips(tracks: list[ChipTrack], cards: Sequence[CardTrack], look: Look) -> None:
    for stack in look.sight.chips:
        _bring_back(stack, tracks, look)
    known = not_gone(tracks)
    for stack, track in pair(look.sight.chips, known, lambda stack, track: _cost(stack, track, look)):
        held = Cover.HIDDEN in map(look.ground.cover, ring(stack.at, 1.4 * stack.radius))
        if track is None:
            if _is_echo(stack, known, held, look):
                continue
            tracks.append(track := _arrival(stack, tracks, held, look))
        elif track.undated and not held:
            others = [other for other in tracks if other is not track]
            track.since, track.undated = min(track.since, _came(stack, others, look)), False
        partial = held or _is_part_of(stack, track)
        if partial and track.established and math.dist(stack.at, track.at) > CHIP_UNMOVED * stack.radius:
            stack = replace(stack, at=track.at)  # a chip half under an arm seems to lie in its other half
        if track.established and not partial:
            other_top = stack.colours[0] != track.colours[0]
            track.may_be_topped = other_top and (track.may_be_topped or _changed(stack, look) > track.seen_at)
        track.at, track.missed_at = stack.at, None
        track.vote(stack, tuning.HALF_COVERED if partial else 1.0)
        track.sighted(look.seconds, stack.confidence, held)
    for track in known:
        if track.seen_at < look.seconds and look.ground.was_read(track.at):
            _miss(track, cards, look)


def _is_part_of(stack: ChipStack, track: ChipTrack) -> bool:
    """What shows of a chip beside a resting arm can read as a smaller one, of any height."""
    smaller = stack.radius < PART_OF_A_CHIP * track.radius
    return smaller and track.established and math.dist(stack.at, track.at) < track.radius - stack.radius / 2


def _is_echo(stack: ChipStack, known: list[ChipTrack], held: bool, look: Look) -> bool:
    """A known chip, found a second time or misplaced by the arm across it."""
    return any(
        held or (track.colours == stack.colours and _changed(stack, look) <= track.seen_at)
        for track in known
        if track.believed and math.dist(track.at, stack.at) < max(stack.radius, track.radius)
    )


def _arrival(stack: ChipStack, tracks: list[ChipTrack], held: bool, look: Look) -> ChipTrack:
    """Under a hand of the table's colour its place seems unchanged, so it is dated again once the hand has gone."""
    came = _came(stack, tracks, look)
    undated = held and came < look.seconds - tuning.HELD
    since, reach = look.seconds if undated else came, look.ground.last_reach(stack.at)
    track = ChipTrack(at=stack.at, radius=stack.radius, since=since, undated=undated, looks=1, looked_at=look.seconds)
    track.brought = reach if reach and reach.seconds > since - tuning.PASSING else None
    return track


def _came(stack: ChipStack, tracks: list[ChipTrack], look: Look) -> float:
    """It cannot have come while other chips still lay in its place."""
    before = (other for other in tracks if other.believed and math.dist(other.at, stack.at) < 0.5 * stack.radius)
    return max([_changed(stack, look), *(other.gone or other.seen_at for other in before)])


def _bring_back(stack: ChipStack, tracks: list[ChipTrack], look: Look) -> None:
    """Chips that show again just as they lay never left, and whatever was read there meanwhile was a misreading."""
    here = [track for track in tracks if math.dist(track.at, stack.at) < CHIP_UNMOVED * stack.radius]
    last = next((track for track in here[::-1] if track.colours == stack.colours and track.believed), None)
    if last is None or last.gone is None:
        return
    # An arm of the table's colour passes for bare table, but nobody puts a chip back to the pixel.
    exactly = math.dist(last.at, stack.at) < CHIP_UNTOUCHED * stack.radius
    just_lost = look.seconds - last.gone < tuning.HELD and (exactly or not last.left_bare_table)
    if just_lost or _changed(stack, look) <= last.seen_at:
        for misread in here[here.index(last) + 1 :]:
            misread.dismiss(look)
        last.never_left()


def _miss(track: ChipTrack, cards: Sequence[CardTrack], look: Look) -> None:
    """Chips that were not recognised are still there if their pixels are, or if a card now shares their place."""
    covers = [look.ground.cover(point) for point in (track.at, *_inside(track))]
    track.showing, track.hidden = False, Cover.HIDDEN in covers
    if track.hidden:
        return
    bare, unknown = (covers.count(cover) > len(covers) / 2 for cover in (Cover.BARE, Cover.UNKNOWN))
    if bare and _undisturbed(track, look):  # a busy cloth of its colour can make its place look bare
        bare, unknown = False, True
    if track.established and not bare and any(card.footprint.holds(track.at) for card in cards):
        track.missed_at = None
    elif _changed(track, look) <= track.seen_at and not bare:
        if not (track.established or (unknown and track.seen_well)):
            track.chances += tuning.SOMETHING_THERE if unknown else 1
    elif not unknown:
        track.leave(look)
        track.left_bare_table = bare
    elif track.missed_at is None:
        track.missed_at = look.seconds
    elif look.seconds - track.missed_at >= tuning.SECOND_LOOK:
        track.leave(look)


def _undisturbed(track: ChipTrack, look: Look) -> bool:
    """It was put down and read plainly, and since then no arm has been there and nothing has changed."""
    reach = look.ground.last_reach(track.at)
    plain = track.let_go and track.evidence >= tuning.UNOBSTRUCTED and track.brought is not None
    return plain and reach is not None and max(reach.seconds, _changed(track, look)) <= track.seen_at


def _cost(stack: ChipStack, track: ChipTrack, look: Look) -> float | None:
    """Chips that read differently after they were handled are different chips."""
    if track.support < tuning.FAINT and _changed(stack, look) > track.seen_at:
        return None  # that was the cloth's pattern, and would lend these chips its date and its doubts
    if _is_part_of(stack, track):
        return within(stack.at, track.at, track.radius)
    if math.dist(stack.at, track.at) > stack.radius or stack.colours == track.colours:
        return within(stack.at, track.at, stack.radius)
    distance = within(stack.at, track.at, 0.6 * stack.radius)
    changed, reach = _changed(stack, look), look.ground.last_reach(stack.at)
    if distance is None or changed <= track.seen_at:
        return distance
    untouched = reach is None or reach.seconds < max(track.seen_at, changed - tuning.PASSING)
    named_so_before = len(stack.colours) == len(track.colours) == 1 and stack.colours[0] in track.names_given
    return within(stack.at, track.at, CHIP_UNMOVED * stack.radius) if untouched or named_so_before else None


def _changed(chips: ChipStack | ChipTrack, look: Look) -> float:
    """A chip's label may be the colour of the table, and its rim may touch a neighbour that has just come."""
    return max(look.ground.changed(chips.at), median(map(look.ground.changed, _inside(chips))))


def _inside(chips: ChipStack | ChipTrack) -> list[Point]:
    return ring(chips.at, INSIDE_THE_RIM * chips.radius, 7)
