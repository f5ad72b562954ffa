"""What the host sets up once and finds again next week, and its file."""

import threading
from collections.abc import Callable
from pathlib import Path

from upcard.api.files import read_versioned, write_whole
from upcard.api.live.last_view import LastView
from upcard.api.live.setup import Model, Table
from upcard.engine.view import NightView

FORMAT = 2  # format 1 has no `tonight` and no `shape`
IF_DAMAGED = "delete it and set up again (no night is kept in it)"

Change = Callable[[Table], Table]


class Setup(Model):
    format: int = FORMAT
    table: Table = Table()  # for the next night
    tonight: Table | None = None  # the places of the night in play, once the next one's may differ
    camera: str | None = None
    open_to_home: bool = False
    record: bool = False


class Memory:
    """What the command line gives is used for this run, and is not saved."""

    def __init__(self, folder: Path, lent: Table | None = None, record: bool = False) -> None:
        self._path = folder / "setup.json"
        self._lock = threading.RLock()
        self.lent = Setup(table=lent) if lent else None
        self.setup = read_versioned(self._path, FORMAT, _upgraded, IF_DAMAGED) or Setup()
        self.record = record or self.setup.record
        self.last_view = LastView(None if lent else folder)

    @property
    def table(self) -> Table:
        """The next night's."""
        return (self.lent or self.setup).table

    def tonight(self, view: NightView) -> Table:
        """The table of the night in play."""
        setup = self.lent or self.setup
        return (setup.tonight or setup.table).as_played(view, setup.table.players)

    def change(self, view: NightView, next_night: Change, tonight: Change) -> None:
        with self._lock:
            self._keep(table=next_night(self.table), tonight=tonight(self.tonight(view)) if view.players else None)

    def begin_night(self) -> None:
        self._keep(tonight=None)

    def remember(self, **changes: object) -> None:
        with self._lock:
            setup = self.setup.model_copy(update=changes)
            if setup != self.setup:
                write_whole(self._path, setup.model_dump_json(indent=2).encode())
                self.setup = setup

    def _keep(self, **tables: Table | None) -> None:
        with self._lock:
            if self.lent:
                self.lent = self.lent.model_copy(update=tables)
            else:
                self.remember(**tables)


def _upgraded(stored: dict[str, object]) -> Setup:
    return Setup.model_validate(stored | {"format": FORMAT})
