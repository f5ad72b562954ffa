"""The camera's thread: frames go to the watcher, and what it sees goes to the writer."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from upcard.api.live.allocator import return_free_memory
from upcard.api.live.bookmark import read_bookmark
from upcard.api.live.memory import Memory
from upcard.api.live.shapes import shape_of
from upcard.api.live.shift import Shift
from upcard.api.live.state import CameraState
from upcard.api.live.writer import Writer
from upcard.engine.errors import UpcardError
from upcard.vision.capture import Frame, Source, is_film, open_source
from upcard.vision.recogniser import Recogniser
from upcard.vision.sight import Picture
from upcard.vision.tally import Hindrance
from upcard.vision.watcher import Watcher

TIDY_EVERY = 2.0  # seconds
FRAME_WAIT = 0.2  # seconds; also how soon a tap is heard when no frames come
REST_AFTER_TROUBLE = 2.0
PAUSE_LASTS = 8.0  # so that a console closed in the middle of a deck check cannot leave the table unwatched
REST_LASTS = 4.0
NO_PICTURE_YET = "The camera has not sent a picture yet."
LOST_TRACK = "The camera lost track of the table: check this round."

log = logging.getLogger(__name__)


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
        self.uncounted_piles: Mapping[str, Hindrance] = {}
        self.picture: Picture | None = None
        self.held = False  # a pause that does not lapse
        self._recogniser = recogniser
        self._writer = writer
        self._memory = memory
        self._on_change = on_change
        self._shift: Shift | None = None
        self._first_shape: float | None = None
        self._film_is_for: str | None = None  # the night whose rounds a film has been dealing
        self._paused_until = self._resting_until = 0.0
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._film_is_for = self._writer.current.id
        self._thread.start()

    def stop(self, timeout: float | None = None) -> None:
        self._stop.set()
        self._thread.join(timeout)

    def pause(self, on: bool) -> None:
        self._paused_until = time.monotonic() + PAUSE_LASTS * on

    def rest(self) -> None:
        """The set-up is reading whole pictures, so a watcher that follows no night would only do the work twice."""
        self._resting_until = time.monotonic() + REST_LASTS

    @contextmanager
    def watcher(self) -> Iterator[Watcher]:
        """The watcher, between two frames."""
        with self._lock:
            if (shift := self._shift) is None or self.picture is None:
                raise UpcardError(NO_PICTURE_YET)
            yield shift.watcher

    @property
    def _paused(self) -> bool:
        return self.held or time.monotonic() < self._paused_until

    def _run(self) -> None:
        tidied_at = time.monotonic()
        while not self._stop.is_set():
            if time.monotonic() > tidied_at + TIDY_EVERY:
                return_free_memory()
                tidied_at = time.monotonic()
            try:
                if is_film(self.name):
                    self._cue_film()
                frame = self.source.next_frame(FRAME_WAIT)
                with self._lock:
                    trouble = self._look(frame)
                self._report(trouble)
            except (UpcardError, OSError) as error:
                self._recover(str(error))
            except Exception:
                if self.trouble != LOST_TRACK:
                    log.exception("The camera's thread failed, and starts again.")
                self._recover(LOST_TRACK)
        self._end_shift()
        self.source.close()

    def _cue_film(self) -> None:
        """A film goes round and round during the set-up, and each night has it from where that night had got to."""
        current = self._writer.current
        night = None if self._paused else current.id
        is_due = night != self._film_is_for if night else self.source.state == "ended"
        if not is_due:
            return
        rewound = open_source(self.name, start=read_bookmark(current.album if night else None, self.name))
        with self._lock:
            self._end_shift()
            self.source.close()
            self.source, self._film_is_for = rewound, night

    def _report(self, trouble: str | None) -> None:
        state: CameraState = self.source.state
        if state == "ended" and (self._paused or self._film_is_for is None):
            state = "live"  # it is about to go round again
        if state == "live" and self._paused:
            state = "paused"
        uncounted = self._shift.watcher.uncounted_piles if self._shift else {}
        if (state, trouble, uncounted) != (self.state, self.trouble, self.uncounted_piles):
            self.state, self.trouble, self.uncounted_piles = state, trouble, uncounted
            self._on_change()

    def _recover(self, trouble: str) -> None:
        """A new watcher carries on from the observations that this one stored, or failing that from the log."""
        self._report(trouble)
        with suppress(UpcardError, OSError):
            self._end_shift()
        self._stop.wait(REST_AFTER_TROUBLE)

    def _look(self, frame: Frame | None) -> str | None:
        """Returns any trouble that does not stop the night being followed."""
        if frame:
            self._first_shape = self._first_shape or shape_of(frame.picture)
            if self._shift and not self._shift.can_take(frame):
                self._end_shift()
        while not (self._shift and self._shift.catch_up(self._paused)):
            self._end_shift()
            film = self.name if is_film(self.name) else None
            self._shift = Shift(self._recogniser, self._writer, self._memory, film, self._paused)
        if is_film(self.name) and self._shift.following not in (None, self._film_is_for):
            return None  # the night began while this frame was awaited, and the film has yet to be cued for it
        if frame:
            self.picture = frame.picture
            if self._shift.following or time.monotonic() > self._resting_until:
                self._shift.see(frame, self._first_shape)
        if self.source.state == "ended":
            self._shift.end_of_film()
        if self.source.state != "lost":  # its pictures would be of an earlier round
            self._shift.picture_fouls()
        return self._shift.trouble

    def _end_shift(self) -> None:
        shift, self._shift = self._shift, None
        if shift:
            shift.close()
