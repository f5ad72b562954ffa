"""Keeps what the follower has observed with the night, so that a restart is the same as no restart.

The file holds the follower as it stood at a checkpoint, then each observation since. The follower is deterministic,
so replaying them brings back its every doubt and every id. A new checkpoint replaces the file, which keeps it to a
few megabytes. It is a working file and no archive: other code than wrote it starts from the night's log instead.
"""

import io
import pickle
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from upcard.engine import events as ev
from upcard.engine import journal
from upcard.vision.following.follower import Follower, Observation
from upcard.vision.following.plan import NO_LAYOUT
from upcard.vision.looking.backdrop import Backdrop

MOST_OBSERVATIONS = 400  # between checkpoints, so that a restart takes a second or two
LENGTH = struct.Struct("<I")
# Reading a pickle calls whatever it names, and a night's folder may have come from someone else.
OUR_DATA = ("upcard.engine.", "upcard.vision.following.", "upcard.vision.looking.")
OUR_SHAPES = {f"upcard.vision.{name}" for name in ("look", "sight", "geometry", "places", "camera_model")}
OTHER_DATA = {
    "builtins": {"bool", "complex", "float", "int", "list"},
    "collections": {"Counter", "defaultdict", "deque"},
}
OTHER_DATA |= {"fractions": {"Fraction"}, "_operator": {"getitem"}, __name__: {"_from_runs"}}


class Notebook:
    """With no `path` nothing is stored. If the file can no longer be written, the game goes on without it."""

    def __init__(self, path: Path | None = None) -> None:
        self.follower = Follower(NO_LAYOUT)
        self.backdrop: Backdrop | None = None
        self._path = path
        self._round, self._stored = 0, 0

    def take_up(self, log: Sequence[ev.Event]) -> list[ev.Event]:
        """Carry on from the file, and hear the rest of the log. Returns what was seen but never reached the log."""
        follower, backdrop = self._replayed()
        if follower and not any(_outdates(event) for event in log if event.id not in follower.journal.events):
            self.follower, self.backdrop = follower, backdrop
        heard, logged = self.follower.journal.events, {event.id for event in log}
        unlogged = [event for event in heard.values() if event.id not in logged]
        return [*unlogged, *self.observe(tuple(event for event in log if event.id not in heard))]

    def start_afresh(self) -> None:
        """The camera shows another table, so only the log still holds."""
        heard = self.follower.journal.events.values()
        self.follower, self.backdrop, self._round = Follower(NO_LAYOUT), None, 0
        self.observe(tuple(heard))

    def observe(self, observation: Observation) -> list[ev.Event]:
        if not self.follower.heeds(observation):
            return []
        try:
            events = self.follower.observe(observation)
        except Exception:
            self.discard()  # or every restart would come back to the state that failed
            raise
        if self._round != self.follower.round.number or self._stored >= MOST_OBSERVATIONS:
            self.checkpoint()
        else:
            self._stored += 1
            self._write([observation])
        return events

    def checkpoint(self) -> None:
        self._round, self._stored = self.follower.round.number, 0
        self._write([_code_version(), self.follower, self.backdrop], afresh=True)

    def keep(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop
        self.checkpoint()

    def discard(self) -> None:
        path, self._path = self._path, None
        with suppress(OSError):
            if path:
                path.unlink(missing_ok=True)

    def _write(self, entries: Sequence[object], afresh: bool = False) -> None:
        if self._path is None:
            return
        target = self._path.with_suffix(".draft") if afresh else self._path
        try:
            with target.open("wb" if afresh else "ab") as file:
                file.write(b"".join(map(_packed, entries)))
            if afresh:
                target.replace(self._path)
        except OSError:
            self.discard()

    def _replayed(self) -> tuple[Follower | None, Backdrop | None]:
        try:
            entries = _unpacked(self._path.read_bytes() if self._path else b"")
            if next(entries) != _code_version():
                return None, None
            follower, backdrop = next(entries), next(entries)
            for entry in entries:
                follower.observe(entry)
        except (OSError, StopIteration, zlib.error, pickle.UnpicklingError):
            return None, None
        return follower, backdrop


def _outdates(unheard: ev.Event) -> bool:
    """The file stops short of what the camera went on to see, or knows a player by another name."""
    seen = unheard.source == "camera" and not isinstance(unheard, ev.PictureTaken | ev.PileCounted)
    return seen or isinstance(unheard, ev.PlayerRenamed)


@cache
def _code_version() -> str:
    folders = Path(journal.__file__).parent, Path(__file__).parent
    sources = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _packed(entry: object) -> bytes:
    buffer = io.BytesIO()
    _Packer(buffer).dump(entry)
    packed = zlib.compress(buffer.getvalue(), 1)
    return LENGTH.pack(len(packed)) + packed


def _unpacked(content: bytes) -> Iterator[Any]:
    """An entry that was cut off as it was written is left out."""
    file = io.BytesIO(content)
    while len(head := file.read(LENGTH.size)) == LENGTH.size:
        (length,) = LENGTH.unpack(head)
        if len(packed := file.read(length)) == length:
            yield _Unpacker(io.BytesIO(zlib.decompress(packed))).load()


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, np.ndarray):  # a look's grids are mostly long runs of one value
            flat = value.ravel()
            starts = np.flatnonzero(np.r_[flat.size > 0, flat[1:] != flat[:-1]])
            lengths = np.diff(starts, append=flat.size).astype(np.uint32)
            return _from_runs, (value.shape, value.dtype.str, flat[starts].tobytes(), lengths.tobytes())
        if isinstance(value, np.generic):
            return type(value.item()), (value.item(),)
        return NotImplemented


def _from_runs(shape: tuple[int, ...], kind: str, values: bytes, lengths: bytes) -> Any:
    return np.repeat(np.frombuffer(values, kind), np.frombuffer(lengths, np.uint32)).reshape(shape)


class _Unpacker(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in OTHER_DATA.get(module, ()):
            return super().find_class(module, name)
        if module.startswith(OUR_DATA) or module in OUR_SHAPES:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a notebook")
