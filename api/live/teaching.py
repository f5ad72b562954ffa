"""The recogniser, with what the host has taught it kept in the data folder."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upcard.api.live.files import write_whole
from upcard.engine.errors import UpcardError
from upcard.vision.lessons import Lessons
from upcard.vision.recogniser import Recogniser


class Pupil:
    """Loads the model when it is first needed, which a night with no camera may never do."""

    def __init__(self, folder: Path, weights: Path | None) -> None:
        self._path = folder / "lessons.json"
        self._weights = weights
        self._lock = threading.RLock()
        self._recogniser: Recogniser | None = None

    def recogniser(self) -> Recogniser:
        with self._lock:
            self._recogniser = self._recogniser or Recogniser(weights=self._weights, lessons=self._remembered())
            return self._recogniser

    @contextmanager
    def lesson(self) -> Iterator[Recogniser]:
        """Whatever is taught inside the block is saved."""
        with self._lock:
            recogniser = self.recogniser()
            yield recogniser
            write_whole(self._path, recogniser.lessons.to_json().encode())

    def _remembered(self) -> Lessons | None:
        if not self._path.is_file():
            return None
        try:
            return Lessons.from_json(self._path.read_text("utf-8", "replace"))
        except UpcardError as error:
            raise UpcardError(f"{self._path}: {error}") from error
