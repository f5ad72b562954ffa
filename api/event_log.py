"""One night's events in an append-only SQLite file."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from upcard.api.write_ahead import has_lost_writes
from upcard.engine.codec import decode_event, encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.events import Event

LOG_NAME = "night.sqlite"
FORMAT = 2  # the same table as format 1, with more kinds of event, source and setting in it
APPLICATION_ID = int.from_bytes(b"Upcd")

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = WAL;
CREATE TABLE events (position INTEGER PRIMARY KEY, at TEXT NOT NULL, body TEXT NOT NULL, crc32 INTEGER NOT NULL);
CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
"""


class StorageError(UpcardError):
    """The disk or the file is at fault, rather than what was asked."""


class EventLog:
    """The writing end of a log. An event is on disk, in the one file, when `append` returns."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self._path = path
        with explained(path):
            # The server's threads take turns to write, under its own lock.
            self._connection = sqlite3.connect(path, check_same_thread=False)
            try:
                # A Mac's ordinary fsync stops at the drive's cache.
                self._connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")
                if create:
                    self._connection.executescript(_SCHEMA)
            except sqlite3.Error:
                self._connection.close()
                raise
        self._checkpoint()

    def append(self, events: Iterable[Event]) -> None:
        """Write all of the events or none."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        bodies = [json.dumps(encode_event(event), separators=(",", ":")) for event in events]
        with explained(self._path), self._connection:
            self._connection.executemany(
                "INSERT INTO events (at, body, crc32) VALUES (?, ?, ?)",
                [(now, body, zlib.crc32(body.encode())) for body in bodies],
            )
            if bodies:  # so that an older Upcard calls a night that was carried on newer, and not damaged
                self._connection.execute(f"PRAGMA user_version = {FORMAT}")
        self._checkpoint()

    def close(self) -> None:
        self._connection.close()

    def _checkpoint(self) -> None:
        """Empty the write-ahead file into the night's own, so that a kill leaves nothing where it is easily lost."""
        with suppress(sqlite3.OperationalError):  # the events are saved already, and the next checkpoint takes them
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def check_nothing_is_lost(path: Path) -> None:
    """For a night that nobody has open, before it is read."""
    with explained(path):
        if has_lost_writes(path):
            raise _damaged(path, f"its latest rounds were in {path.name}-wal, which is missing, cut short or altered")


def read_events(path: Path) -> list[Event]:
    """Every event, checked. The file is opened read-only, so one that is damaged or too new stays as it is."""
    with explained(path), closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        connection.text_factory = bytes
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise _damaged(path, "it is not a stored night")
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise StorageError(f"{path} is in format {version}, from a newer Upcard: upgrade to open it.")
        if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != b"ok":
            raise _damaged(path, "its pages do not add up")
        rows = connection.execute("SELECT position, body, crc32 FROM events ORDER BY position").fetchall()
    events = []
    for expected, (position, body, checksum) in enumerate(rows, 1):
        if position != expected or not isinstance(body, bytes) or zlib.crc32(body) != checksum:
            raise _damaged(path, f"event {expected} is not as it was written")
        try:
            events.append(decode_event(json.loads(body.decode())))
        except (UpcardError, ValueError):
            raise _damaged(path, f"event {expected} cannot be read") from None
    return events


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the disk or the database into a sentence."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot use {error.filename or path}: {error.strerror}.") from None
    except UnicodeDecodeError:  # SQLite's complaint quoted the damaged bytes
        raise _damaged(path, "its layout cannot be read") from None
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_MISUSE) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                raise StorageError(
                    f"The disk holding {path} is full or failing, so that was not saved: free some space and try again."
                ) from None
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_ERROR:
                raise _damaged(path, str(error)) from None
        raise StorageError(f"Cannot use {path}: {error}.") from None


def _damaged(path: Path, how: str) -> StorageError:
    return StorageError(f"{path} is damaged ({how}) and has been left untouched: restore a copy or start a new night.")
