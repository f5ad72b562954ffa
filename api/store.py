"""The nights kept in the user's data folder, each in a folder of its own."""

import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from upcard.api import digests
from upcard.api.event_log import LOG_NAME, EventLog, StorageError, check_nothing_is_lost, explained, read_events
from upcard.api.files import rename
from upcard.engine.codec import decode_event, encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.events import Event
from upcard.engine.night import Night
from upcard.engine.view import Standing

LISTING_NAME = "listing.json"
_NIGHT_ID = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})-([0-9]{1,9})")  # the day, and which night of that day
STANDINGS_STAY = 12 * 3600  # seconds for which a restart puts a finished night back on the scoreboard
CHECK_TAKES = 0.5  # seconds for which another process may hold a night's lock just to check it
_checking = threading.Lock()  # so that a night's lock is never taken to be a player's when it is another reader's


class NoSuchNightError(UpcardError):
    pass


@dataclass(frozen=True, slots=True)
class Listing:
    """A night's line in the list of nights."""

    id: str
    date: str
    rounds: int = 0
    players: tuple[Standing, ...] = ()  # the leader first
    finished: bool = False
    problem: str | None = None  # why it cannot be opened


class StoredNight:
    """A night that is open for play. Only one process can hold it, and only one thread at a time may use it."""

    def __init__(self, folder: Path) -> None:
        self.id = folder.name
        self.folder = folder
        self._lock = _lock(folder)
        try:
            check_nothing_is_lost(folder / LOG_NAME)
            self.night = Night(read_events(folder / LOG_NAME))
            self._log = EventLog(folder / LOG_NAME)
        except BaseException:
            self._lock.release()
            raise

    def apply(self, *events: Event) -> tuple[Event, ...]:
        """Apply all of the events or none. They are on disk when this returns. After a failure `night` may be new."""
        saved = self.night.version
        try:
            # Only what reads back is applied, so nothing can be saved that would not open again.
            logged = tuple(new for event in events for new in self.night.apply(decode_event(encode_event(event))))
            self._log.append(logged)
        except BaseException:
            if self.night.version != saved:
                self.night = Night(self.night.log[:saved])
            raise
        return logged

    def close(self) -> None:
        self._log.close()
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Store:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder) if folder else user_data_path("upcard", appauthor=False)
        self.nights_folder = self.folder / "nights"
        self._reopened = self.nights_folder / ".reopened"  # names the night on the scoreboard, if not the latest

    def claim(self) -> FileLock:
        """Only one Upcard at a time may serve from a data folder: each would save its set-up over the other's."""
        with explained(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        advice = "close that one first, or give this one a folder of its own with --data"
        return _acquired(self.folder / ".lock", f"{self.folder} is open in another Upcard: {advice}.")

    def create(self, *opening: Event) -> StoredNight:
        """Begin a night. It is built aside and renamed into place, so it appears whole or not at all."""
        night = Night()
        for event in opening:
            night.apply(decode_event(encode_event(event)))
        with explained(self.nights_folder):
            self.nights_folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".new-", dir=self.nights_folder) as scratch:
                draft = Path(scratch, "night")
                draft.mkdir()
                log = EventLog(draft / LOG_NAME, create=True)
                try:
                    log.append(night.log)
                finally:
                    log.close()
                self._reopened.unlink(missing_ok=True)
                return StoredNight(rename(draft, self._next_folder()))

    def open(self, night_id: str) -> StoredNight:
        return StoredNight(self._folder_of(night_id))

    def reopen(self, night_id: str) -> StoredNight:
        """Open a night, and come back to it after a restart."""
        stored = self.open(night_id)
        with suppress(OSError):  # a full disk is no reason not to look at a night
            self._reopened.write_text(night_id, "ascii")
        return stored

    def resume(self, wanted: Callable[[Night], bool] = lambda _: True) -> StoredNight | None:
        """The night that was on the scoreboard, or else the latest. A finished one only until the evening is over."""
        ids = self.ids()
        with explained(self.nights_folder):
            reopened = self._reopened.read_text("ascii", "ignore") if self._reopened.is_file() else ""
            for night_id in dict.fromkeys([reopened, *ids[:1]] if reopened in ids else ids[:1]):
                stored = self.open(night_id)
                touched = [stored.folder / LOG_NAME, *([self._reopened] if night_id == reopened else [])]
                is_recent = any(time.time() - path.stat().st_mtime < STANDINGS_STAY for path in touched)
                if (is_recent or not stored.night.view().finished) and wanted(stored.night):
                    return stored
                stored.close()
        return None

    def read(self, night_id: str) -> Night:
        """A night as it stands, even while another process is playing it."""
        folder = self._folder_of(night_id)
        # A night that is being played was checked as it was opened.
        with _checking, explained(folder), suppress(Timeout), FileLock(_lock_path(folder), blocking=False):
            check_nothing_is_lost(folder / LOG_NAME)
        return Night(read_events(folder / LOG_NAME))

    def delete(self, night_id: str) -> None:
        """Remove a night and its pictures for good."""
        folder = self._folder_of(night_id)
        lock = _lock(folder)
        try:
            with explained(folder):
                shutil.rmtree(folder)
        finally:
            lock.release()

    def ids(self) -> list[str]:
        """The newest first."""
        with explained(self.nights_folder):
            found = [match for path in self.nights_folder.glob("*/") if (match := _NIGHT_ID.fullmatch(path.name))]
        return [match[0] for match in sorted(found, key=lambda match: (match[1], int(match[2])), reverse=True)]

    def _listing(self, night_id: str) -> Listing:
        path, date = self.nights_folder / night_id / LISTING_NAME, night_id.rpartition("-")[0]

        def read() -> Listing:
            view = self.read(night_id).view()
            ranked = tuple(sorted(view.players, key=lambda player: player.rank))
            return Listing(night_id, date, view.rounds_played, ranked, view.finished)

        try:
            return digests.recall(path, Listing) or digests.renew(path, read)
        except UpcardError as error:
            return Listing(night_id, date, problem=str(error))

    def _folder_of(self, night_id: str) -> Path:
        if night_id not in self.ids():
            raise NoSuchNightError(f"There is no night called {night_id[:40]!r} in {self.folder}.")
        return self.nights_folder / night_id

    def _next_folder(self) -> Path:
        today = f"{datetime.now():%Y-%m-%d}"
        latest = max((int(other.rpartition("-")[2]) for other in self.ids() if other.startswith(today)), default=0)
        return self.nights_folder / f"{today}-{latest + 1}"

    def list(self) -> list[Listing]:
        """The newest first. A night that cannot be opened is listed with its problem."""
        return [self._listing(night_id) for night_id in self.ids()]


def _lock_path(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.lock")


def _lock(folder: Path) -> FileLock:
    return _acquired(_lock_path(folder), f"The night {folder.name} is open in another Upcard: close that one first.")


def _acquired(path: Path, refusal: str) -> FileLock:
    """The system drops this lock when its process dies, so a crash leaves nothing to clear up."""
    lock = FileLock(path, timeout=CHECK_TAKES, thread_local=False)
    with explained(path.parent):
        try:
            lock.acquire()
        except Timeout:
            raise StorageError(refusal) from None
    return lock
