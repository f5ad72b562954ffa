"""The camera's thread: frames go to the watcher, and what it sees goes to the writer."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from upcard.api.live.album import hand_picture_id
from upcard.api.live.bookmark import write_bookmark
from upcard.api.live.setup import Memory
from upcard.api.live.writer import Current, Writer
from upcard.api.table_file import table_text
from upcard.engine.errors import UpcardError
from upcard.engine.events import CardDealt, Paid, PictureTaken, QuestionAsked
from upcard.engine.rules import Rules
from upcard.vision.capture import Frame, Source, State, is_film
from upcard.vision.layout import Layout
from upcard.vision.recogniser import Recogniser
from upcard.vision.recording import Recorder
from upcard.vision.sight import Picture
from upcard.vision.watcher import Update, Watcher

FRAME_WAIT = 0.2  # seconds; also how soon a tap is heard when no frames come
PAUSE_AFTER_TROUBLE = 2.0

log = logging.getLogger(__name__)


class Lookout:
    """Follows the writer's night, whichever it is. The host's taps never wait for it: it reads them from the log."""

    def __init__(
        self,
        camera: str,
        source: Source,
        recogniser: Recogniser,
        writer: Writer,
        memory: Memory,
        on_change: Callable[[], None],
    ) -> None:
        self.camera = camera
        self.source = source
        self.state: State = source.state
        self.trouble: str | None = None
        self.picture: Picture | None = None
        self._recogniser = recogniser
        self._writer = writer
        self._memory = memory
        self._on_change = on_change
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._watcher: Watcher | None = None
        self._recorder: Recorder | None = None
        self._watching: tuple[str | None, bool] = (None, False)  # the night, and whether it is recorded
        self._table: tuple[Layout | None, Rules] | None = None
        self._seen_layout: Layout | None = None
        self._heard = 0
        self._thread = threading.Thread(target=self._run, name="lookout", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, timeout: float | None = None) -> None:
        self._stop.set()
        self._thread.join(timeout)

    @contextmanager
    def watcher(self) -> Iterator[Watcher]:
        """The watcher, between two frames."""
        with self._lock:
            if self._watcher is None:
                raise UpcardError("The camera has not sent a picture yet.")
            yield self._watcher

    def _run(self) -> None:
        while not self._stop.is_set():
            trouble = None
            try:
                frame = self.source.next_frame(FRAME_WAIT)
                with self._lock:
                    self._look(frame)
            except UpcardError as error:
                trouble = str(error)
            except Exception:
                log.exception("The camera's thread failed, and starts again from the log.")
                trouble = "The camera lost track of the table: check this round."
            if (self.source.state, trouble) != (self.state, self.trouble):
                self.state, self.trouble = self.source.state, trouble
                self._on_change()
            if trouble:
                # It has seen things that the log does not hold, so a new one starts from what the log does hold.
                self._dismiss()
                self._stop.wait(PAUSE_AFTER_TROUBLE)
        self._dismiss()
        self.source.close()

    def _look(self, frame: Frame | None) -> None:
        watcher, current = self._catch_up()
        if frame:
            self.picture = frame.picture
            self._record(watcher.see(frame.picture, frame.seconds), current, frame.seconds)
            self._follow_bump(watcher, current)
        if self.source.state == "ended" and self.state != "ended":
            self._record(watcher.finish(), current, None)
        self._picture_fouls(watcher, self._writer.current)

    def _catch_up(self) -> tuple[Watcher, Current]:
        """Bring the watcher up to date with the night, its seating and the host's taps."""
        with self._writer.reading() as night:
            current = self._writer.current
            watching = (current.id, self._memory.record and current.id is not None)
            fresh = self._watcher is None or watching != self._watching
            heard = 0 if fresh else self._heard
            news = night.log[heard:] if heard < current.view.version else ()
        playing = current.id is not None and not current.view.finished
        table = (self._memory.table.layout(current.view) if playing else None, current.view.rules)
        if fresh or self._watcher is None:
            self._dismiss()
            self._recorder = self._new_recorder(current) if watching[1] else None
            self._watcher = Watcher(self._recogniser, *table, recorder=self._recorder)
        elif table != self._table:
            self._watcher.set_table(*table)
        if news := [event for event in news if fresh or event.source != "camera"]:
            self._watcher.hear(news)
        self._watching, self._table, self._heard = watching, table, current.view.version
        self._seen_layout = self._watcher.layout
        return self._watcher, current

    def _new_recorder(self, current: Current) -> Recorder:
        assert current.album
        folder = recordings_folder(current.album.folder) / datetime.now().strftime("%Y-%m-%d-%H%M%S")
        return Recorder(
            folder,
            table_text(self._memory.table.as_played(current.view).to_file(self._memory.table.layout(current.view))),
        )

    def _record(self, update: Update, current: Current, seconds: float | None) -> None:
        """Pictures first, so that no event on show points at a picture that is not there yet."""
        if current.album is None or not update.events:
            return
        for event in update.events:
            if (jpeg := update.pictures.get(event.id)) is None:
                continue
            if isinstance(event, QuestionAsked):
                current.album.keep(event.picture or event.id, jpeg)
            elif isinstance(event, CardDealt | Paid):
                current.album.keep(hand_picture_id(event.round, event.player), jpeg)
        self._writer.apply(update.events, current.id)
        if seconds is not None and is_film(self.camera):
            write_bookmark(current.album.folder, self.camera, seconds)

    def _picture_fouls(self, watcher: Watcher, current: Current) -> None:
        view = current.view
        calls = [*view.round.calls, *(view.last_round.calls if view.last_round and _undealt(current) else ())]
        for call in calls:
            if (
                call.level == "foul"
                and not call.picture
                and current.album
                and (jpeg := watcher.picture_of(call.player))
            ):
                picture_id = f"foul-{view.version}-{calls.index(call)}"
                current.album.keep(picture_id, jpeg)
                taken = PictureTaken(source="camera", round=call.round, picture=picture_id, call=call.key)
                self._writer.apply([taken], current.id)

    def _follow_bump(self, watcher: Watcher, current: Current) -> None:
        """The watcher moves its places when the camera is knocked; keep them so for the next seating and next week."""
        if (moved := watcher.layout) and moved != self._seen_layout:
            self._memory.change_table(lambda table: table.placed(moved, current.view))
            self._table = (self._memory.table.layout(current.view), current.view.rules)

    def _dismiss(self) -> None:
        recorder, self._recorder, self._watcher = self._recorder, None, None
        if recorder:
            recorder.close()


def recordings_folder(night_folder: Path) -> Path:
    return night_folder / "recordings"


def _undealt(current: Current) -> bool:
    """Once the next deal has begun, the watcher's pictures are of that one."""
    return current.view.round.phase == "betting"
