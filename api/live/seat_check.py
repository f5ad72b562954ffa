"""Checks the seats against the picture when a night is taken up: the camera may have moved while nothing watched."""

import math

from upcard.api.live.memory import Memory
from upcard.api.live.setup import Table
from upcard.api.live.writer import Writer
from upcard.vision.capture import Frame

CHECK_EVERY = 3.0  # seconds; by the first check, the watcher has followed any knock by itself
DOUBTS = 2  # checks in a row, since someone may be standing in the way
NEAR_ENOUGH = 0.015  # of the picture
MOVED = "The camera has moved since the seats were marked: put it back, or mark them again."


class SeatCheck:
    """It stops once the view has been recognised."""

    def __init__(self, writer: Writer, memory: Memory, night_id: str | None) -> None:
        self._writer, self._memory, self._night_id = writer, memory, night_id
        self._due: float | None = None
        self._doubts = 0

    @property
    def trouble(self) -> str | None:
        return MOVED if self._doubts >= DOUBTS else None

    def see(self, frame: Frame, tonight: Table) -> None:
        if self._due is None:
            self._due = frame.seconds + CHECK_EVERY
        if frame.seconds <= self._due:
            return
        likeness, placed = self._memory.last_view.compare(tonight, frame.picture)
        self._doubts = self._doubts + 1 if likeness == "different" else 0
        self._due = frame.seconds + CHECK_EVERY if likeness in ("different", "unsure") else math.inf
        # The view holds the next night's marks, which are tonight's unless the host has set up another table.
        if _is_off(tonight, placed) and not _is_off(tonight, tonight.marked_as(self._memory.table)):
            self._move_to(placed)

    def _move_to(self, placed: Table) -> None:
        def move(table: Table) -> Table:
            return table.marked_as(placed)

        with self._writer.reading():
            if (current := self._writer.current).id == self._night_id:
                self._memory.change(current.view, move, move)


def _is_off(table: Table, placed: Table) -> bool:
    pairs = [(table.dealer_at, placed.dealer_at)]
    pairs += [(old.cards_at, new.cards_at) for old, new in zip(table.players, placed.players, strict=True)]
    return any(old and new and math.dist(old, new) > NEAR_ENOUGH for old, new in pairs)
