"""What a practice round has shown so far. It outlasts the sweep, an arm in the way, and a nudge of the camera."""

import math
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from upcard.engine.table import MAX_SEATS
from upcard.vision.camera_model import CameraModel
from upcard.vision.looking.survey import USUAL_INDEX, Survey
from upcard.vision.places import Places
from upcard.vision.setting_up.chip_kinds import Kind, Sample, count_by_kind, find_kinds
from upcard.vision.setting_up.seating import (
    ELBOW_ROOM,
    Deal,
    Sitting,
    find_deal,
    in_picture,
    in_playing_order,
    is_mirrored,
    on_table,
)
from upcard.vision.setting_up.sight_check import PILE_TILT, Scene
from upcard.vision.setting_up.views import Change, compare, view_of
from upcard.vision.sight import Picture, Point, Sight

RECENT = 3  # readings in which a hand may hide a pile
STAYED = 0.015  # of the picture's longer side, between two readings
SURE_CHIP, SAMPLES = 0.9, 48
BELIEVED, FADES = 1.5, 0.9  # a deal with a hole card counts 2 and one without 1; each deal fades the others by this
ABSENCES = 3  # deals in a row with nothing at a seat, after which it is gone; only fresh ones, if it has had cards
COUNTS = 5  # of each seat's chips: the first ones, since play soon changes them


@dataclass(frozen=True, slots=True)
class FoundSeat:
    """In fractions of the picture."""

    cards_at: Point
    bet_at: Point
    dealt: bool  # if not, its places are a guess from its pile's
    chips: dict[str, int] | None  # by kind, if they could be counted


@dataclass(slots=True)
class _Seat:
    sitting: Sitting
    absences: int = 0
    counts: list[list[Sample]] = field(default_factory=list)


@dataclass(slots=True)
class _Seating:
    """One account of where everyone sits. Half-way through a deal, a player can pass for the dealer."""

    dealer: complex
    seats: list[_Seat] = field(default_factory=list)
    belief: float = 0.0

    def take(self, deal: Deal, samples: Callable[[Sitting], list[Sample]]) -> None:
        self.belief += 1 + deal.hole_card
        fresh = deal.hole_card and all(seat.held <= 2 for seat in deal.seats)
        self.dealer = deal.dealer if deal.hole_card else self.dealer
        for seat in self.seats:
            seat.absences += fresh or not seat.sitting.held
        for new in deal.seats:
            known = min(self.seats, key=lambda seat: _apart(seat.sitting, new), default=None)
            if known is None or _apart(known.sitting, new) > ELBOW_ROOM:
                self.seats.append(known := _Seat(new))
            known.sitting, known.absences = _updated(known.sitting, new, fresh), 0
            if len(known.counts) < COUNTS and (counted := samples(new)):
                known.counts.append(counted)
        self.seats = [seat for seat in self.seats if seat.absences < ABSENCES]

    def move(self, to: Callable[[complex], complex]) -> None:
        self.dealer = to(self.dealer)
        for seat in self.seats:
            was = seat.sitting
            seat.sitting = replace(was, cards=to(was.cards), bet=to(was.bet), pile=was.pile and to(was.pile))


class Practice:
    """Give it a reading of the whole picture every second or two."""

    def __init__(self) -> None:
        self._view: Picture | None = None
        self._size = (1, 1)
        self._survey = Survey(self._size)
        self._recent = deque[Sight](maxlen=RECENT)
        self._indices = deque[float](maxlen=SAMPLES)  # millimetres
        self._mirrored = False
        self._samples = Places[Sample](SAMPLES)
        self._seatings: list[_Seating] = []
        # The seatings are in the millimetres of this camera model, which had this view in a picture of this size.
        self._seen_from: tuple[CameraModel, Picture, Point] | None = None
        self._since = Change("same")

    def see(self, picture: Picture, sight: Sight) -> None:
        view, size = view_of(picture), (picture.shape[1], picture.shape[0])
        change = Change("different") if self._view is None else compare(self._view, view)
        steady = _steady(sight, self._recent[-1], STAYED * max(size)) if self._recent else Sight()
        if change.kind == "unsure" and self._recent and _has_all_moved(self._recent[-1], sight, steady):
            change = Change("different")
        if change.kind in ("shifted", "different") or size != self._size:
            self._survey, self._size, steady = Survey(size), size, Sight()
            self._recent.clear()
        if self._seen_from:
            self._since = change if self._seen_from[1] is self._view else compare(self._seen_from[1], view)
        self._view = view
        self._survey.learn(sight)
        self._recent.append(sight)
        sure = [stack for stack in steady.chips if stack.confidence >= SURE_CHIP]
        samples = {stack.at: Sample.of(picture, stack) for stack in sure}
        self._samples.vote(samples, self._survey.chip_radius)
        if camera := self._camera:
            indices = [card.corners[0] for card in sight.cards]
            self._indices.extend(abs(on_table(camera, one.top) - on_table(camera, one.bottom)) for one in indices)
            self._mirrored = is_mirrored(sight.cards) if len(sight.cards) > 2 else self._mirrored
            self._seat(find_deal(steady, camera), camera, view, samples)

    @property
    def scene(self) -> Scene:
        index = median(self._indices) if self._indices else USUAL_INDEX
        return Scene(self._size, self._camera, tuple(self._recent), index, self._survey.knows_the_cards, self._mirrored)

    def kinds(self) -> list[Kind]:
        return find_kinds(list(self._samples.votes.values()))

    def seats(self, kinds: Sequence[Kind]) -> tuple[Point, list[FoundSeat]] | None:
        """The dealer's place, and the players' from the dealer's left. None until a deal has been seen from here."""
        seating = max(self._seatings, key=lambda each: each.belief, default=None)
        if seating is None or seating.belief < BELIEVED or self._since.kind == "different":
            return None
        seats = sorted(seating.seats, key=lambda seat: (not seat.sitting.held, seat.absences))[:MAX_SEATS]
        counts = {seat.sitting: [count_by_kind(each, kinds) for each in seat.counts if kinds] for seat in seats}
        found = [
            FoundSeat(self._now(seat.cards), self._now(seat.bet), seat.held > 0, _likeliest(counts[seat]))
            for seat in in_playing_order(seating.dealer, list(counts), self._mirrored)
        ]
        return self._now(seating.dealer), found

    @property
    def _camera(self) -> CameraModel | None:
        return self._survey.camera if self._survey.knows_the_cards else self._survey.trusted

    def _now(self, place: complex) -> Point:
        """Where a seating's place lies in the newest picture, in fractions."""
        assert self._seen_from
        camera, _, (width, height) = self._seen_from
        x, y = in_picture(camera, place)
        return self._since((x / width, y / height))

    def _seat(self, deal: Deal | None, camera: CameraModel, view: Picture, samples: dict[Point, Sample]) -> None:
        if self._since.kind == "different":
            if deal is None:
                return  # someone may only be standing in the way
            self._seatings = []
        width, height = self._size

        def refitted(place: complex) -> complex:
            x, y = self._now(place)
            return on_table(camera, (x * width, y * height))

        def countable(seat: Sitting) -> list[Sample]:
            plain = all(s.at in samples and abs(camera.lean_at(s.at)) >= PILE_TILT for s in seat.stacks)
            return [samples[stack.at] for stack in seat.stacks] if plain and seat.pile is not None else []

        for seating in self._seatings:
            seating.move(refitted)
        self._seen_from, self._since = (camera, view, self._size), Change("same")
        if deal is None:
            return
        same = next((each for each in self._seatings if abs(each.dealer - deal.dealer) < ELBOW_ROOM), None)
        for other in self._seatings:
            other.belief *= 1 if other is same else FADES
        if same is None:
            self._seatings.append(same := _Seating(deal.dealer))
        same.take(deal, countable)


def _steady(now: Sight, before: Sight, reach: float) -> Sight:
    """Without whatever is on its way somewhere."""
    cards = (c for c in now.cards if any(math.dist(c.at, other.at) < reach for other in before.cards))
    backs = (b for b in now.backs if any(math.dist(b.at, other.at) < reach for other in before.backs))
    chips = (s for s in now.chips if any(math.dist(s.at, other.at) < reach for other in before.chips))
    return Sight(tuple(cards), tuple(backs), tuple(chips))


def _has_all_moved(before: Sight, now: Sight, steady: Sight) -> bool:
    """On a plain cloth, only what lies on it shows that the camera has moved."""
    was, is_, stayed = (len(each.cards) + len(each.backs) + len(each.chips) for each in (before, now, steady))
    return min(was, is_) > 3 and stayed < min(was, is_) / 4


def _apart(one: Sitting, other: Sitting) -> float:
    piles = math.inf if one.pile is None or other.pile is None else abs(one.pile - other.pile)
    return min(abs(one.cards - other.cards), piles)


def _updated(old: Sitting, new: Sitting, fresh: bool) -> Sitting:
    """What was seen beats a guess, and a fresh deal beats the middle of a round."""
    fresh = fresh and (new.as_dealt or not old.held)
    cards = new if (new.held > 0, fresh) > (old.held > 0, False) else old
    bet = new if (new.bet_seen and (fresh or not old.bet_seen)) or (not old.bet_seen and cards is new) else old
    return Sitting(cards.cards, cards.held, bet.bet, bet.bet_seen, old.pile if new.pile is None else new.pile)


def _likeliest(counts: Sequence[Counter[str]]) -> dict[str, int] | None:
    """Hands hide chips, so of two counts that were made as often, the larger."""
    return dict(max(counts, key=lambda count: (counts.count(count), count.total()))) if counts else None
