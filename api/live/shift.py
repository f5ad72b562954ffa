"""One watcher's stretch of one night: what it is told, and what is logged of what it sees."""

import math
from itertools import count

from upcard.api.live.album import Album
from upcard.api.live.bookmark import write_bookmark
from upcard.api.live.evidence import picture_fouls, picture_hands
from upcard.api.live.memory import Memory
from upcard.api.live.seat_check import SeatCheck
from upcard.api.live.setup import Table
from upcard.api.live.shapes import OTHER_SHAPE, is_same_shape, shape_of
from upcard.api.live.tape import Taper
from upcard.api.live.writer import Writer
from upcard.api.table_file import table_text
from upcard.engine.errors import UpcardError
from upcard.engine.events import Event, PileCounted, RoundEvent
from upcard.engine.rules import Rules
from upcard.engine.view import NightView
from upcard.vision.capture import Frame
from upcard.vision.layout import Layout
from upcard.vision.recogniser import Recogniser
from upcard.vision.recording import Recorder
from upcard.vision.watcher import Update, Watcher

NOTEBOOK = "observations.bin"
BOOKMARK_EVERY = 1.0  # seconds of a film


def _round_of(event: Event) -> float:
    if isinstance(event, PileCounted):
        return event.after_round or 0
    return event.round if isinstance(event, RoundEvent) else math.inf


class Shift:
    """With no night, a finished one or a pause, its watcher only looks. `film` is the camera's file, if it is one."""

    def __init__(self, recogniser: Recogniser, writer: Writer, memory: Memory, film: str | None, paused: bool) -> None:
        with writer.reading():
            current, self._seats = writer.current, memory.tonight(writer.current.view)
        self._writer, self._memory, self._film = writer, memory, film
        self._night_id, self._view = current.id, current.view
        self._terms = (current.id, current.renames, paused)
        self._album = None if paused or current.view.finished else current.album
        self._table = self._table_of(current.view)
        self._shape: float | None = None  # of the pictures that the watcher has had
        self._wrong_shape = False
        self._not_recording: str | None = None
        self._heard = 0  # how much of the log
        self._film_over = False
        self._taper = Taper(self._album.folder, len(current.renames)) if self._album else None
        self._bookmarked = -math.inf
        self._seat_check = SeatCheck(writer, memory, current.id)
        self._recording = False
        self._recorder: Recorder | None = None
        self.watcher = Watcher(recogniser, *self._table)
        if self._album:
            logged = writer.logged_since(0, self._night_id)
            self._heard = len(logged)
            self._log(self.watcher.take_up(self._album.folder / NOTEBOOK, logged), None)

    @property
    def following(self) -> str | None:
        """The night that its sightings go to."""
        return self._night_id if self._album else None

    @property
    def trouble(self) -> str | None:
        if self._wrong_shape:
            return OTHER_SHAPE
        return self._seat_check.trouble or (self._recorder.failure if self._recorder else self._not_recording)

    def catch_up(self, paused: bool) -> bool:
        """Tell the watcher of the seating and the host's taps. False if it is time for a new shift instead."""
        with self._writer.reading():
            current, seats = self._writer.current, self._memory.tonight(self._writer.current.view)
        taken_up_again = self._view.finished and not current.view.finished
        if taken_up_again or self._terms != (current.id, current.renames, paused):
            return False
        self._view, self._seats = current.view, seats
        if (table := self._table_of(current.view)) != self._table:
            self._table = table
            self.watcher.set_table(*table)
        if self._album and self._heard < current.view.version:
            logged = self._writer.logged_since(self._heard, self._night_id)
            self.watcher.hear([event for event in logged if event.source != "camera"])
            self._heard += len(logged)
        if self._album and self._recording != self._memory.record:
            self._switch_recording(self._album)
        return True

    def can_take(self, frame: Frame) -> bool:
        """False if it is time for a new shift: a watcher would stretch its places over a picture of another shape."""
        return self._is_held_back(frame) or is_same_shape(shape_of(frame.picture), self._shape)

    def see(self, frame: Frame, first_shape: float | None) -> None:
        """`first_shape` is that of the camera's first picture. It stands in for seats marked on an unknown one."""
        self._wrong_shape = self._is_held_back(frame)
        if self._wrong_shape:
            return
        self._shape = shape_of(frame.picture)
        placed, marked = self.watcher.layout, self._table[0]
        self._log(update := self.watcher.see(frame.picture, frame.seconds), frame.seconds)
        if self._taper:
            self._taper.see(frame, self.watcher, self._view, update.events)
        if frame.seconds > self._bookmarked + BOOKMARK_EVERY:
            self._bookmark(frame.seconds)
        moved = self.watcher.layout
        if marked and moved and moved != placed and is_same_shape(self._shape, self._seats.shape or first_shape):
            self._keep_places(marked, moved)
        if marked:
            self._seat_check.see(frame, self._seats)

    def end_of_film(self) -> None:
        if not self._film_over:
            self._film_over = True
            self._log(self.watcher.finish(), None)

    def picture_fouls(self) -> None:
        if self._album and (taken := picture_fouls(self._album, self.watcher, self._view)):
            self._view = self._writer.apply(taken, self._night_id).view

    def close(self) -> None:
        self.watcher.put_down(for_good=self._view.finished)
        if self._recorder:
            self._recorder.close()

    def _table_of(self, view: NightView) -> tuple[Layout | None, Rules]:
        return self._seats.layout(view) if self._album else None, view.rules

    def _is_held_back(self, frame: Frame) -> bool:
        return self._table[0] is not None and not is_same_shape(shape_of(frame.picture), self._seats.shape)

    def _keep_places(self, marked: Layout, moved: Layout) -> None:
        """The camera was knocked. The new places are kept, for the next change of seats and for next week."""

        def move(table: Table) -> Table:
            return table.moved(marked, moved)

        with self._writer.reading():
            if (current := self._writer.current).id == self._night_id:
                self._memory.change(current.view, move, move)
        self._seats = self._memory.tonight(self._view)
        self._table = self._table_of(self._view)

    def _switch_recording(self, album: Album) -> None:
        if self._recorder:
            self._recorder.close()
        self._recording, self._not_recording = self._memory.record, None
        self._recorder = self._new_recorder(album) if self._recording else None
        self.watcher.record_to(self._recorder)

    def _bookmark(self, seconds: float) -> None:
        if self._film and self._album:
            self._bookmarked = seconds
            write_bookmark(self._album.folder, self._film, seconds)

    def _new_recorder(self, album: Album) -> Recorder | None:
        """A recording that cannot begin is no reason to stop following the game."""
        folders = (album.folder / f"recording-{number}" for number in count(1))
        table = self._seats.to_file(self._table[0])
        try:
            return Recorder(next(folder for folder in folders if not folder.exists()), table_text(table))
        except UpcardError as error:
            self._not_recording = str(error)
            return None

    def _log(self, update: Update, seconds: float | None) -> None:
        events = update.events
        if self._view.finished:  # the last round's payments may be yet to come, but a new deal does not count
            events = tuple(event for event in events if _round_of(event) <= self._view.rounds_played)
        if not (events and self._album):
            return
        for picture, jpeg in update.pictures.items():
            self._album.keep(picture, jpeg)  # first, so that no question on show names a picture that is not there
        self._view = self._writer.apply(events, self._night_id).view
        if seconds is not None:
            self._bookmark(seconds)
        picture_hands(self._album, self.watcher, events, self._view)
