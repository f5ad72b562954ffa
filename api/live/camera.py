"""The camera's thread: frames go to the watcher, and what it sees goes to the writer."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count

from upcard.api.live.bookmark import write_bookmark
from upcard.api.live.evidence import picture_fouls, picture_hands
from upcard.api.live.setup import Memory
from upcard.api.live.state import CameraState
from upcard.api.live.writer import Current, Writer
from upcard.api.table_file import table_text
from upcard.engine.errors import UpcardError
from upcard.engine.events import RoundEvent
from upcard.engine.rules import Rules
from upcard.vision.capture import Frame, Source, is_film
from upcard.vision.layout import Layout
from upcard.vision.recogniser import Recogniser
from upcard.vision.recording import Recorder
from upcard.vision.sight import Picture
from upcard.vision.watcher import Update, Watcher

FRAME_WAIT = 0.2  # seconds; also how soon a tap is heard when no frames come
REST_AFTER_TROUBLE = 2.0
PAUSE_LASTS = 8.0  # so that a console closed in the middle of a deck check cannot leave the table unwatched
NO_PICTURE_YET = "The camera has not sent a picture yet."
LOST_TRACK = "The camera lost track of the table: check this round."

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Shift:
    """One watcher's stretch of one night. Another night, a pause or the recording switch starts a new one."""

    night_id: str | None  # None: it only looks
    watcher: Watcher
    recorder: Recorder | None
    table: tuple[Layout | None, Rules]  # as the watcher was last told
    heard: int = 0  # how much of the log
    night_over: bool = False
    film_over: bool = False


class Camera:
    """Follows the writer's night, whichever it is. The host's taps never wait for it: it reads them from the log."""

    def __init__(
        self,
        name: str,
        source: Source,
        recogniser: Recogniser,
        writer: Writer,
        memory: Memory,
        on_change: Callable[[], None],
    ) -> None:
        self.name = name
        self.source = source
        self.state: CameraState = source.state
        self.trouble: str | None = None
        self.picture: Picture | None = None
        self._recogniser = recogniser
        self._writer = writer
        self._memory = memory
        self._on_change = on_change
        self._shift: Shift | None = None
        self._paused_until = 0.0
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, timeout: float | None = None) -> None:
        self._stop.set()
        self._thread.join(timeout)

    def pause(self, on: bool) -> None:
        self._paused_until = time.monotonic() + PAUSE_LASTS * on

    @contextmanager
    def watcher(self) -> Iterator[Watcher]:
        """The watcher, between two frames."""
        with self._lock:
            if (shift := self._shift) is None or self.picture is None:
                raise UpcardError(NO_PICTURE_YET)
            yield shift.watcher

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                frame = self.source.next_frame(FRAME_WAIT)
                with self._lock:
                    trouble = self._look(frame)
                self._report(trouble)
            except (UpcardError, OSError) as error:
                self._recover(str(error))
            except Exception:
                if self.trouble != LOST_TRACK:
                    log.exception("The camera's thread failed, and starts again from the log.")
                self._recover(LOST_TRACK)
        self._end_shift()
        self.source.close()

    def _report(self, trouble: str | None) -> None:
        paused = self.source.state == "live" and time.monotonic() < self._paused_until
        state: CameraState = "paused" if paused else self.source.state
        if (state, trouble) != (self.state, self.trouble):
            self.state, self.trouble = state, trouble
            self._on_change()

    def _recover(self, trouble: str) -> None:
        """The watcher has seen things that the log does not hold, so a new one starts from what the log does hold."""
        self._report(trouble)
        with suppress(UpcardError, OSError):
            self._end_shift()
        self._stop.wait(REST_AFTER_TROUBLE)

    def _look(self, frame: Frame | None) -> str | None:
        """Returns any trouble that does not stop the night being followed."""
        shift, current = self._catch_up()
        watcher = shift.watcher
        if frame:
            placed, self.picture = watcher.layout, frame.picture
            self._log(shift, current, watcher.see(frame.picture, frame.seconds), frame.seconds)
            if (moved := watcher.layout) and moved != placed:
                # The camera was knocked. The new places are kept, for the next change of seats and for next week.
                self._memory.change_table(lambda table: table.placed(moved))
                shift.table = self._memory.table.layout(current.view), current.view.rules
        if self.source.state == "ended" and not shift.film_over:
            shift.film_over = True
            self._log(shift, current, watcher.finish(), None)
        current = self._writer.current
        album = current.album if current.id == shift.night_id else None
        if album and (taken := picture_fouls(album, watcher, current.view)):
            self._writer.apply(taken, shift.night_id)
        return shift.recorder.failure if shift.recorder else None

    def _catch_up(self) -> tuple[Shift, Current]:
        """Bring the watcher up to date with the night, its seating and the host's taps."""
        current = self._writer.current
        night_id = None if time.monotonic() < self._paused_until else current.id
        recorded = bool(night_id) and self._memory.record
        shift, over = self._shift, current.view.finished
        if shift and (
            (shift.night_id, bool(shift.recorder)) != (night_id, recorded) or (shift.night_over and not over)
        ):
            self._end_shift()
            shift = None
        # A night that ends under the camera is still watched, since its last payments may be yet to come.
        followed = night_id and (not over or (shift and shift.table[0]))
        layout = self._memory.table.layout(current.view) if followed else None
        table = layout, current.view.rules
        if shift is None:
            recorder = self._new_recorder(current, layout) if recorded else None
            shift = self._shift = Shift(night_id, Watcher(self._recogniser, *table, recorder=recorder), recorder, table)
        elif table != shift.table:
            shift.table = table
            shift.watcher.set_table(*table)
        shift.night_over = over
        if night_id and shift.heard < current.view.version:
            logged = self._writer.logged_since(shift.heard, night_id)
            # A new watcher hears everything. After that, what the camera logged is its own.
            shift.watcher.hear([event for event in logged if not shift.heard or event.source != "camera"])
            shift.heard += len(logged)
        return shift, current

    def _new_recorder(self, current: Current, layout: Layout | None) -> Recorder:
        assert current.album
        folders = (current.album.folder / f"recording-{number}" for number in count(1))
        folder = next(folder for folder in folders if not folder.exists())
        return Recorder(folder, table_text(self._memory.table.as_played(current.view).to_file(layout)))

    def _log(self, shift: Shift, current: Current, update: Update, seconds: float | None) -> None:
        events = update.events
        if shift.night_over:
            events = tuple(e for e in events if isinstance(e, RoundEvent) and e.round <= current.view.rounds_played)
        if not (events and shift.night_id and current.album):
            return
        for picture, jpeg in update.pictures.items():
            current.album.keep(picture, jpeg)  # first, so that no question on show names a picture that is not there
        view = self._writer.apply(events, shift.night_id).view
        if seconds is not None and is_film(self.name):
            write_bookmark(current.album.folder, self.name, seconds)
        picture_hands(current.album, shift.watcher, events, view)

    def _end_shift(self) -> None:
        shift, self._shift = self._shift, None
        if shift and shift.recorder:
            shift.recorder.close()
