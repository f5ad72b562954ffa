"""What the decoder observes: each time that a face or a back came to lie in a place, frozen with its evidence."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.cards import costs
from upcard.vision.following.plan import Owner
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import CardTrack, PatchTrack, Track
from upcard.vision.look import Reach
from upcard.vision.sight import Point

ONE_BATCH = 0.1  # seconds within which arrivals came in no known order
NOTICED = 0.5  # seconds after an arrival by which whatever left with it has been missed
PEEK = 1.5  # seconds: a card that lies longer was not only passing, or being peeked at
LONGEST_HELD = 6.0  # seconds: if it lies longer still, what seemed fingers on it was something beside it
NEIGHBOUR = 1.6  # card lengths
ONE_CARD = 0.55  # card lengths within which lone corners of one name may be one card's
FAN = 5  # cards that appear in one place at once were spread, not dealt


class Absence(NamedTuple):
    seconds: float
    gone: bool  # False: it may only be covered
    arm: complex  # the direction in which the arm that took it lay, or 0


Scene = Mapping[Track, Absence]  # whatever is no longer in view


class Source(NamedTuple):
    """An earlier place of what may be the same card."""

    track: CardTrack
    place: complex
    mismatch: float  # the cost of the two readings being of one card
    old: bool  # it is of an earlier round
    stayed: bool  # nothing was seen to happen to it, then or soon after


class Correction(NamedTuple):
    """What the host, or the log of a round that was resumed, says of a card."""

    owner: Owner = None
    hand: int = 0
    face: Card | None = None
    face_down: bool = False
    position: float = math.inf  # in its hand
    struck: bool = False  # it is no card of the round


@dataclass(frozen=True, slots=True)
class Arrival:
    """Places are on the table, in card lengths."""

    track: Track
    seconds: float
    place: complex
    clutter: float  # the cost of its being no card of the game
    scene: Scene
    face: Card | None = None  # None: a back
    legible: bool = False
    axis: Point | None = None
    arm: complex = 0j  # the direction in which the arm that brought it lay, or 0
    lasting: bool = True  # it has lain longer than a card that is only passing or being peeked at
    in_hand: bool = False  # fingers have been on it all along, and not for long
    fleeting: bool = False  # it soon went again, and the card beside it stayed
    together: bool = False  # with another arrival
    fanned: bool = False
    sources: tuple[Source, ...] = ()
    touching: tuple[Track, ...] = ()  # the cards that it came to lie on
    correction: Correction | None = None


class Observer:
    """Freezes the tracks of one round, as they stand at one moment."""

    def __init__(self, tracks: Sequence[Track], old: Sequence[CardTrack], ruler: Ruler, now: float) -> None:
        """`old` are the cards of the last round, which are no arrivals, but may be sources."""
        self._ruler, self._now = ruler, now
        self._faces = [track for track in tracks if isinstance(track, CardTrack) and track.believed]
        first_face = min((track.since for track in self._faces), default=math.inf)
        backs = (track for track in tracks if not isinstance(track, CardTrack) and track.believed)
        self._backs = [back for back in backs if back.gone is None or back.gone > first_face]  # or it was a shuffle
        self._cards = [*old, *self._faces]
        self._places = {track: ruler.place(track.at) for track in (*self._cards, *self._backs)}
        self.scene: Scene = {
            track: Absence(missed, track.gone is not None, self._arm(track, track.taken))
            for track in self._places
            if (missed := track.missed_from) is not None
        }

    def arrivals(self, marks: Sequence[complex], corrections: Mapping[Track, Correction]) -> list[Arrival]:
        """The earliest first. Those that came together go round the table, and outwards from each mark."""
        sources = {track: tuple(self._sources(track)) for track in self._faces}
        times = {back: back.since for back in self._backs}
        for track in self._faces:  # white on white, a card that is moved can seem to have come before it first did
            times[track] = max(
                [track.since, *(times.get(each.track, -math.inf) + ONE_BATCH for each in sources[track])]
            )

        def order(track: Track) -> tuple[float, ...]:
            distance, seat = min((abs(self._places[track] - mark), seat) for seat, mark in enumerate(marks))
            moved = isinstance(track, CardTrack) and any(each.track in times for each in sources[track])
            return not moved, seat, corrections.get(track, Correction()).position, distance

        return [
            self._face(track, times[track], batch, sources[track], corrections.get(track))
            if isinstance(track, CardTrack)
            else self._back(track)
            for batch in _batches(times)
            for track in (sorted(batch, key=order) if len(batch) > 1 else batch)
        ]

    def _back(self, back: Track) -> Arrival:
        clutter = costs.PALE_BACK if isinstance(back, PatchTrack) else costs.STRAY_BACK[back.established]
        return Arrival(back, back.since, self._places[back], clutter, self._scene_at(back))

    def _face(
        self,
        track: CardTrack,
        seconds: float,
        batch: list[Track],
        sources: tuple[Source, ...],
        given: Correction | None,
    ) -> Arrival:
        near = {
            other: gap for other in self._cards if other is not track and (gap := self._apart(track, other)) < NEIGHBOUR
        }
        beside = {other: gap for other, gap in near.items() if _lay_together(track, other)}
        until = self._now if track.showing else track.in_view_until
        drawn_to = any(track.first_seen < other.first_seen <= (track.missed_from or math.inf) for other in beside)
        lasting = track.chances >= 2 and (until - track.first_seen >= PEEK or (drawn_to and track.let_go))
        return Arrival(
            track,
            seconds,
            self._places[track],
            clutter=min(
                costs.STRAY_CARD[bool(beside)] if lasting else costs.PASSING_CARD, self._phantom(track, beside)
            ),
            scene=self._scene_at(track),
            face=given.face if given and given.face else track.card,
            legible=track.sure and len(track.indices) > 1,
            axis=self._ruler.direction(track.at, track.footprint.point(1, 0)),
            arm=self._arm(track, track.brought),
            lasting=lasting,
            in_hand=not (track.let_go or drawn_to) and until - track.first_seen < LONGEST_HELD,
            fleeting=not lasting and _left_alone(track, beside),
            together=len(batch) > 1,
            fanned=sum(other in near for other in batch) + 1 >= FAN,
            sources=sources,
            touching=tuple(o for o, gap in beside.items() if gap < tuning.HEAPED and o.first_seen <= track.first_seen),
            correction=given,
        )

    def _sources(self, track: CardTrack) -> Iterator[Source]:
        """A card that has shown since this one came is another card."""
        for other in self._cards:
            if other.seen_at >= track.first_seen or (other.card.rank != track.card.rank and other.sure and track.sure):
                continue
            if (mismatch := -math.log(track.reading.agreement(other.reading))) < costs.ANOTHER_FACE:
                stayed = other.showing or other.in_view_until > track.first_seen + PEEK
                yield Source(other, self._places[other], round(2 * mismatch) / 2, other not in self._faces, stayed)

    def _phantom(self, track: CardTrack, beside: Mapping[CardTrack, float]) -> float:
        """The cost of its being a pattern in the cloth, a pip, or the far end of a card that is counted already."""
        corners = 4 if any(len(other.indices) > 2 for other in self._cards) else 2
        earlier = (other for other, gap in beside.items() if gap < ONE_CARD and other.first_seen <= track.first_seen)
        if any(other.card == track.card and len(track.indices) + len(other.indices) <= corners for other in earlier):
            return costs.UNJOINED_CORNERS
        chance = min(track.support * (track.confidence if len(track.indices) == 1 else 1), costs.SUREST)
        log_odds = math.log(chance / (1 - chance)) * min(track.chances, 2)
        cost = round(log_odds + costs.ANNOUNCED[track.announced or track.confidence >= tuning.PLAIN_READING])
        return cost if cost < costs.NO_PHANTOM else math.inf

    def _scene_at(self, track: Track) -> Scene:
        """As it was then: a card that was swept up later may have been only covered."""
        by, scene = track.first_seen + NOTICED, {}
        for other, absence in self.scene.items():
            if absence.seconds <= by:
                scene[other] = absence
            elif other.missing_since is not None and other.missing_since <= by:
                scene[other] = Absence(other.missing_since, False, 0j)
        return scene

    def _apart(self, one: Track, other: Track) -> float:
        return abs(self._places[one] - self._places[other])

    def _arm(self, track: Track, reach: Reach | None) -> complex:
        return complex(*self._ruler.direction(track.at, reach.origin)) if reach else 0j


def _batches(times: Mapping[Track, float]) -> list[list[Track]]:
    batches: list[list[Track]] = []
    for track in sorted(times, key=times.__getitem__):
        if batches and times[track] < times[batches[-1][0]] + ONE_BATCH / 2:
            batches[-1].append(track)
        else:
            batches.append([track])
    return batches


def _lay_together(one: CardTrack, other: CardTrack) -> bool:
    return max(one.first_seen, other.first_seen) < min(one.gone or math.inf, other.gone or math.inf)


def _left_alone(track: CardTrack, beside: Mapping[CardTrack, float]) -> bool:
    nearest = min(beside, key=beside.__getitem__, default=None)
    return track.gone is not None and (nearest is None or nearest.seen_at >= track.gone)
