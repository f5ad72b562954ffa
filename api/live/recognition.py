"""The recogniser, with what the host has taught it kept in the data folder."""

import copy
import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from upcard.api.files import write_whole
from upcard.api.live.allocator import return_free_memory
from upcard.engine.errors import UpcardError
from upcard.vision.lessons import Lessons
from upcard.vision.recogniser import Recogniser
from upcard.vision.sight import Picture, Sight

T = TypeVar("T")


class Recognition:
    """Loads the model when it is first needed, which a night with no camera may never do."""

    def __init__(self, folder: Path, weights: Path | None) -> None:
        self._path = folder / "lessons.json"
        self._weights = weights
        self._lock = threading.Lock()
        self._recogniser: Recogniser | None = None
        # Reading a whole picture leaves some 60 MB with the thread that did it, so only this one does.
        self._worker = ThreadPoolExecutor(1, "reading")

    def recogniser(self) -> Recogniser:
        with self._lock:
            if self._recogniser is None:
                self._recogniser = Recogniser(weights=self._weights, lessons=self._remembered())
                return_free_memory()
            return self._recogniser

    def read(self, picture: Picture) -> Sight:
        return self._worker.submit(self.recogniser().read, picture).result()

    def read_photo(self, photo: Picture, colours: Collection[str]) -> Sight:
        """Lean towards these colours of chip, and leave those that the camera expects as they are."""
        recogniser = copy.copy(self.recogniser())
        recogniser.expect_colours(colours)
        return self._worker.submit(recogniser.read, photo).result()

    def teach(self, lesson: Callable[[Recogniser], T]) -> T:
        """Give the recogniser a lesson, and save what it has learnt."""
        recogniser = self.recogniser()
        with self._lock:
            answer = self._worker.submit(lesson, recogniser).result()
            write_whole(self._path, recogniser.lessons.to_json().encode())
        return answer

    def _remembered(self) -> Lessons | None:
        if not self._path.is_file():
            return None
        try:
            return Lessons.from_json(self._path.read_text("utf-8", "replace"))
        except UpcardError as error:
            raise UpcardError(f"{self._path}: {error}") from error
