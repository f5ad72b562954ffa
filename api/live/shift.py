"""One watcher's stretch of one night: what it is told, and what is logged of what it sees."""

from itertools import count

from upcard.api.live.album import Album
from upcard.api.live.bookmark import write_bookmark
from upcard.api.live.evidence import picture_fouls, picture_hands
from upcard.api.live.setup import Memory
from upcard.api.live.writer import Writer
from upcard.api.table_file import table_text
from upcard.engine.events import RoundEvent
from upcard.engine.rules import Rules
from upcard.engine.view import NightView
from upcard.vision.capture import Frame
from upcard.vision.layout import Layout
from upcard.vision.recogniser import Recogniser
from upcard.vision.recording import Recorder
from upcard.vision.watcher import Update, Watcher


class Shift:
    """With no night, a finished one or a pause, its watcher only looks. `film` is the camera's file, if it is one."""

    def __init__(self, recogniser: Recogniser, writer: Writer, memory: Memory, film: str | None, paused: bool) -> None:
        current = writer.current
        self._writer, self._memory, self._film = writer, memory, film
        self._night_id, self._view = current.id, current.view
        self._terms = (current.id, paused, memory.record)
        self._album = None if paused or current.view.finished else current.album
        self._table = self._table_of(current.view)
        self._heard = 0  # how much of the log
        self._film_over = False
        self._recorder = self._new_recorder(self._album) if self._album and memory.record else None
        self.watcher = Watcher(recogniser, *self._table, recorder=self._recorder)

    @property
    def trouble(self) -> str | None:
        return self._recorder.failure if self._recorder else None

    def catch_up(self, paused: bool) -> bool:
        """Tell the watcher of the seating and the host's taps. False if it is time for a new shift instead."""
        current = self._writer.current
        taken_up_again = self._view.finished and not current.view.finished
        if taken_up_again or self._terms != (current.id, paused, self._memory.record):
            return False
        self._view = current.view
        if (table := self._table_of(current.view)) != self._table:
            self._table = table
            self.watcher.set_table(*table)
        if self._album and self._heard < current.view.version:
            logged = self._writer.logged_since(self._heard, self._night_id)
            # A new watcher hears everything. After that, what the camera logged is its own.
            self.watcher.hear([event for event in logged if not self._heard or event.source != "camera"])
            self._heard += len(logged)
        return True

    def see(self, frame: Frame) -> None:
        placed = self.watcher.layout
        self._log(self.watcher.see(frame.picture, frame.seconds), frame.seconds)
        if (moved := self.watcher.layout) and moved != placed:
            # The camera was knocked. The new places are kept, for the next change of seats and for next week.
            self._memory.change_table(lambda table: table.placed(moved))
            self._table = self._table_of(self._view)

    def end_of_film(self) -> None:
        if not self._film_over:
            self._film_over = True
            self._log(self.watcher.finish(), None)

    def picture_fouls(self) -> None:
        if self._album and (taken := picture_fouls(self._album, self.watcher, self._view)):
            self._view = self._writer.apply(taken, self._night_id).view

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()

    def _table_of(self, view: NightView) -> tuple[Layout | None, Rules]:
        return self._memory.table.layout(view) if self._album else None, view.rules

    def _new_recorder(self, album: Album) -> Recorder:
        folders = (album.folder / f"recording-{number}" for number in count(1))
        table = self._memory.table.as_played(self._view).to_file(self._table[0])
        return Recorder(next(folder for folder in folders if not folder.exists()), table_text(table))

    def _log(self, update: Update, seconds: float | None) -> None:
        events = update.events
        if self._view.finished:  # the last round's payments may be yet to come, but a new deal does not count
            events = tuple(e for e in events if isinstance(e, RoundEvent) and e.round <= self._view.rounds_played)
        if not (events and self._album):
            return
        for picture, jpeg in update.pictures.items():
            self._album.keep(picture, jpeg)  # first, so that no question on show names a picture that is not there
        self._view = self._writer.apply(events, self._night_id).view
        if self._film and seconds is not None:
            write_bookmark(self._album.folder, self._film, seconds)
        picture_hands(self._album, self.watcher, events, self._view)
