"""The picture that the seats were marked on, kept so that they can be found again when the camera has moved."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, cast

import cv2
import numpy as np
from pydantic import ConfigDict

from upcard.api.files import write_whole
from upcard.api.live.setup import Model, Table
from upcard.api.live.shapes import shape_of
from upcard.engine.errors import UpcardError
from upcard.vision.setting_up.views import compare, view_of
from upcard.vision.sight import Picture

Likeness = Literal["same", "shifted", "different", "unsure"]


class StoredView(Model):
    """The marks are kept with the picture, since a knock in the night moves those of the set-up."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1] = 1
    table: Table
    jpeg: bytes


class LastView:
    """With no folder nothing is kept. A file that is lost or damaged only means that the host is asked."""

    def __init__(self, folder: Path | None) -> None:
        self._path = folder and folder / "view.json"

    def keep(self, table: Table, picture: Picture | None) -> None:
        """The table's marks are right for this picture."""
        jpeg = None if picture is None else cv2.imencode(".jpg", view_of(picture))[1].tobytes()
        self._write(StoredView(table=table, jpeg=jpeg) if jpeg and table.dealer_at else None)

    def follow(self, before: Table, after: Table, picture: Picture | None) -> None:
        """The host has changed the table. Only a mark in a new place says anything about the picture."""
        stored = self._read()
        if stored and after.positions() <= stored.table.positions():
            self._write(stored.model_copy(update={"table": after}))
        elif not after.positions() <= before.positions():
            self.keep(after, picture)
        elif after.marked_as(before) != after:  # people have changed places since a knock
            self._write(None)

    def compare(self, table: Table, picture: Picture) -> tuple[Likeness, Table]:
        """How the camera stands now, and the table with its marks where they lie in this picture, if that is known."""
        stored = self._read()
        view = stored and stored.jpeg and cv2.imdecode(np.frombuffer(stored.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
        if stored is None or not isinstance(view, np.ndarray):
            return "unsure", table
        change = compare(cast(Picture, view), view_of(picture))
        if change.kind in ("different", "unsure"):
            return change.kind, table
        as_marked = table.marked_as(stored.table)
        if change.kind == "same":
            return "same", as_marked
        if not all(0 <= part <= 1 for at in as_marked.positions() for part in change(at)):
            return "different", table
        return "shifted", as_marked.shifted(change).model_copy(update={"shape": shape_of(picture)})

    def _read(self) -> StoredView | None:
        with suppress(OSError, ValueError):
            return StoredView.model_validate_json(self._path.read_bytes()) if self._path else None
        return None

    def _write(self, view: StoredView | None) -> None:
        if self._path is None:
            return
        with suppress(OSError, UpcardError):
            self._path.unlink(missing_ok=True)  # first, so that a full disk cannot leave the old marks to be restored
            if view:
                write_whole(self._path, view.model_dump_json().encode())
