"""The one way into a night's log, shared by the host's taps and the camera."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from upcard.api.live.album import Album
from upcard.api.store import Store, StoredNight
from upcard.engine.errors import UpcardError
from upcard.engine.events import Event
from upcard.engine.night import Night
from upcard.engine.view import NightView


@dataclass(frozen=True, slots=True)
class Current:
    """The open night as of its last event. Before there is one, the view is of an empty table."""

    id: str | None
    view: NightView
    album: Album | None
    renames: tuple[tuple[str, str], ...] = ()


class Writer:
    """`on_change` is called after each write is on disk, with the lock still held, so viewers see changes in order."""

    def __init__(self, store: Store, on_change: Callable[[], None]) -> None:
        self._store = store
        self._on_change = on_change
        self._lock = threading.RLock()
        self._stored: StoredNight | None = None
        self.current = Current(None, Night().view(), None)

    @contextmanager
    def reading(self) -> Iterator[Night]:
        with self._lock:
            yield self._stored.night if self._stored else Night()

    def apply(self, events: Sequence[Event], night_id: str | None = None) -> Current:
        """Log all of the events or none. Given a `night_id`, they are refused if another night has been opened."""
        with self._lock:
            if self._stored is None:
                raise UpcardError("No night has been started yet.")
            if night_id not in (None, self._stored.id):
                raise UpcardError("That was meant for another night.")
            self._stored.apply(*events)
            for old, new in self._stored.night.renames[len(self.current.renames) :]:
                Album(self._stored.folder).rename(old, new, self._stored.night.round_number)
            self._take_stock()
            return self.current

    def logged_since(self, version: int, night_id: str | None) -> Sequence[Event]:
        with self._lock:
            stored = self._stored
            return stored.night.log_in_current_names[version:] if stored and stored.id == night_id else ()

    def resume(self, opening: Sequence[Event] | None = None) -> None:
        """Put back the night that was open. Given an opening, only an unfinished night that began with it."""
        with self._lock:
            try:
                self._switch_to(self._store.resume(lambda night: not opening or _carries_on_from(opening, night)))
            except UpcardError as error:
                raise UpcardError(f"{str(error).rstrip('.')} (or leave it be, with --new).") from error

    def begin(self, opening: Sequence[Event]) -> None:
        with self._lock:
            self._switch_to(self._store.create(*opening))

    def reopen(self, night_id: str) -> None:
        with self._lock:
            if night_id != self.current.id:
                self._switch_to(self._store.reopen(night_id))

    def close(self) -> None:
        with self._lock:
            self._switch_to(None)

    def _switch_to(self, stored: StoredNight | None) -> None:
        if self._stored:
            self._stored.close()
        self._stored = stored
        self._take_stock()

    def _take_stock(self) -> None:
        stored = self._stored
        if stored:
            self.current = Current(stored.id, stored.night.view(), Album(stored.folder), stored.night.renames)
        else:
            self.current = Current(None, Night().view(), None)
        self._on_change()


def _carries_on_from(opening: Sequence[Event], night: Night) -> bool:
    logged = [replace(event, id="") for event in night.log[: len(opening)]]
    return logged == [replace(event, id="") for event in rehearse(opening)] and not night.view().finished


def rehearse(opening: Sequence[Event]) -> list[Event]:
    """What a new night would log for these events. It raises what that night would, and stores nothing."""
    night = Night()
    return [logged for event in opening for logged in night.apply(event)]
