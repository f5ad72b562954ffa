"""The front door of the camera's side: frames go in, and engine events and their pictures come out."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal

import cv2

from upcard.engine import events as ev
from upcard.engine.money import written
from upcard.engine.rules import Rules
from upcard.vision.evidence import Evidence
from upcard.vision.following.follower import Follower, Waited
from upcard.vision.following.plan import NO_LAYOUT, Plan
from upcard.vision.following.tracks import Track, lying
from upcard.vision.following.tuning import QUIET
from upcard.vision.layout import Layout, Seat
from upcard.vision.looking.darkness import Darkness
from upcard.vision.looking.lookout import Lookout, Reader
from upcard.vision.looking.motion import GAP
from upcard.vision.looking.registration import Mapping as Placement
from upcard.vision.notebook import Notebook
from upcard.vision.recording import Recorder
from upcard.vision.sight import Picture, Point
from upcard.vision.tally import Hindrance, Pile, Tally

MOST_FRAMES = 16  # a second: any more add work and no knowledge
IDLE_AFTER, IDLE_FRAMES = 1.0, 8  # seconds of stillness, and the frames a second that will then do to notice an arm


@dataclass(frozen=True, slots=True)
class Update:
    events: tuple[ev.Event, ...] = ()  # to be applied together, in order
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # JPEGs, by the name that a question gives


@dataclass(frozen=True, slots=True)
class Mark:
    """Something on the table, for drawing over the live picture."""

    kind: Literal["card", "back", "chips"]
    at: Point  # fractions of the picture's width and height
    size: float  # a fraction of its width
    label: str
    owner: str | None  # a player, "dealer", or None if it is not in play
    sure: bool


class Watcher:
    """One thread at a time. Without a layout it only looks."""

    def __init__(self, reader: Reader, layout: Layout | None, rules: Rules) -> None:
        cv2.setNumThreads(1)  # on grids this small, further threads only spin
        self._reader = reader
        self._recorder: Recorder | None = None
        self._notebook = Notebook()
        self._tally = Tally(self._is_in_view)
        self._evidence = Evidence()
        self._darkness = Darkness()
        self._lookout: Lookout | None = None
        self._size = (1, 1)
        self._seconds, self._clock_lead = -math.inf, 0.0
        self._backdrop_of: tuple[int, Placement] | None = None
        self.set_table(layout, rules)

    def take_up(self, notebook: Path, log: Sequence[ev.Event]) -> Update:
        """Before the first frame: carry on from the watcher that last kept its observations in this file."""
        self._notebook = Notebook(notebook)
        return Update(tuple(self._notebook.take_up(log)))

    def put_down(self, for_good: bool) -> None:
        """Leave the file ready for the next watcher, or remove it if the night is over."""
        if for_good:
            self._notebook.discard()
        else:
            self._notebook.checkpoint()

    def record_to(self, recorder: Recorder | None) -> None:
        self._recorder = recorder
        if recorder and (layout := self.layout):
            recorder.layout(layout)
        if recorder:
            recorder.events(self._follower.journal.events.values())

    def see(self, picture: Picture, seconds: float) -> Update:
        """`seconds` is any clock that rises. The picture is not kept."""
        now = seconds + self._clock_lead
        idle = self._lookout is not None and self._seconds - self._lookout.busy_at > IDLE_AFTER
        if now - self._seconds < 1 / (IDLE_FRAMES if idle else MOST_FRAMES) or self._darkness.hides(picture):
            return Update()
        self._size = picture.shape[1], picture.shape[0]
        lookout = self._lookout or self._start_looking(picture, seconds)
        self._seconds = now = seconds + self._clock_lead
        if self._recorder:
            self._recorder.frame(picture, now)
        look = lookout.see(picture, now, self._follower.second_looks(now))
        events = self._notebook.observe(look or Waited(now))
        if look and self._backdrop_of != (self._follower.round.number, lookout.to_picture):
            self._backdrop_of = self._follower.round.number, lookout.to_picture
            self._notebook.keep(lookout.backdrop)
        if look or events:
            self._evidence.keep(picture, lookout.to_picture, self._follower, look)
        return self._update([*events, *self._count_piles(now)])

    def finish(self) -> Update:
        """The film has ended."""
        events = self._notebook.observe(Waited(self._seconds, for_good=True))
        return self._update([*events, *self._count_piles(self._seconds + QUIET)])

    def hear(self, events: Iterable[ev.Event]) -> None:
        """Every logged event that did not come from this watcher."""
        news = tuple(event for event in events if event.id not in self._follower.journal.events)
        if self._recorder:
            self._recorder.events(news)
        self._notebook.observe(news)

    def set_table(self, layout: Layout | None, rules: Rules) -> None:
        """`layout` is as the table lies in the picture now."""
        self._layout, self._rules = layout, rules
        self._reader.expect_colours(list(layout.chips) if layout else [])
        if self._recorder and layout:
            self._recorder.layout(layout)
        if self._lookout:
            self._draw_plan(self._lookout.to_picture)

    @property
    def layout(self) -> Layout | None:
        """The layout as it lies in the picture now, which differs after the camera has been bumped."""
        if self._layout is None or self._lookout is None:
            return self._layout
        plan = self._follower.plan
        seats = (
            Seat(name, self._in_picture(plan.cards_at[name]), (at := plan.bet_at.get(name)) and self._in_picture(at))
            for name in plan.players
        )
        return replace(self._layout, dealer_at=self._in_picture(plan.cards_at[None]), seats=tuple(seats))

    def span(self, round_number: int) -> tuple[float, float] | None:
        """When a round that this watcher closed began and ended."""
        return self._follower.spans.get(round_number)

    def picture_of(self, player: str | None) -> bytes | None:
        """A JPEG of a seat, or with None of the dealer's place, as it last lay in play."""
        return self._evidence.jpeg(player)

    def marks(self) -> tuple[Mark, ...]:
        """A card is marked only once it is in the round, so a hole card that was glimpsed never shows."""
        tracker, round_ = self._follower.tracker, self._follower.round
        owners = {card.track: card.owner or "dealer" for card in round_.cards if card.track}
        faces = {card.track: card.face for card in round_.cards}
        stakes = {chip: player for player, seat in self._follower.seats.items() for chip in seat.decoding.tracks}
        card = tracker.ruler.card_length
        marks = [
            self._mark("card", track, card, str(faces.get(track) or track.card), owners.get(track))
            for track in lying(tracker.cards)
            if track in owners or not round_.face_down(None)
        ]
        for back in lying(tracker.backs):
            marks.append(
                self._mark("back", back, card, "", round_.backs[back] or "dealer" if back in round_.backs else None)
            )
        for chip in lying(tracker.chips):
            value = Pile.of([chip.colours], self._follower.plan.chips).value
            label = "?" if value is None else written(value)
            marks.append(self._mark("chips", chip, 2 * chip.radius, label, stakes.get(chip)))
        return tuple(marks)

    def piles(self) -> dict[str, Pile]:
        if self._reader.beans():
            return dict.fromkeys(self._follower.plan.players, Pile(None, {}, "beans"))
        return self._tally.count(self._follower)

    @property
    def uncounted_piles(self) -> Mapping[str, Hindrance]:
        """The piles that could not be counted after the last round, and why."""
        return self._tally.uncounted

    def piles_after(self, round_number: int) -> dict[str, Fraction | None]:
        """What each player's chips were counted at, once that round was paid."""
        return dict.fromkeys(self._follower.plan.players) | self._tally.counted.get(round_number, {})

    def _count_piles(self, seconds: float) -> tuple[ev.Event, ...]:
        counted = () if self._reader.beans() else tuple(self._tally.follow(self._follower, seconds))
        self._notebook.observe(counted)
        return counted

    def _is_in_view(self, at: Point) -> bool:
        return all(0 <= fraction <= 1 for fraction in self._in_picture(at))

    def _update(self, events: Sequence[ev.Event]) -> Update:
        if not events:
            return Update()
        wanted = self._follower.pictures_wanted()
        pictures = {
            name: self._evidence.jpeg(doubt.player, doubt.at, doubt.at is None) for name, doubt in wanted.items()
        }
        return Update(tuple(events), {name: jpeg for name, jpeg in pictures.items() if jpeg})

    @property
    def _follower(self) -> Follower:
        return self._notebook.follower

    def _start_looking(self, picture: Picture, seconds: float) -> Lookout:
        backdrop = self._notebook.backdrop
        if self._follower.seconds > -math.inf and not (backdrop and backdrop.is_shown_by(picture)):
            self._notebook.start_afresh()
            backdrop = None
        if backdrop:  # the camera's clock may have started again
            self._clock_lead = self._follower.seconds + GAP - seconds
        self._lookout = Lookout(self._reader, picture, seconds + self._clock_lead)
        self._draw_plan(backdrop.to_picture if backdrop else Placement())
        if backdrop:
            self._lookout.carry_on_from(backdrop)
        return self._lookout

    def _draw_plan(self, to_picture: Placement) -> None:
        to_table, (width, height) = to_picture.inverse(), self._size
        plan = NO_LAYOUT
        if self._layout:
            plan = Plan.of(self._layout, self._rules, lambda at: to_table((at[0] * width, at[1] * height)))
        self._notebook.observe(plan)
        if self._lookout:
            self._lookout.marks = [*plan.cards_at.values(), *plan.bet_at.values()]

    def _in_picture(self, at: Point) -> Point:
        x, y = self._lookout.to_picture(at) if self._lookout else at
        return x / self._size[0], y / self._size[1]

    def _mark(
        self, kind: Literal["card", "back", "chips"], track: Track, size: float, label: str, owner: str | None
    ) -> Mark:
        scale = self._lookout.to_picture.scale if self._lookout else 1.0
        return Mark(kind, self._in_picture(track.at), size * scale / self._size[0], label, owner, track.sure)
