"""The pictures kept with a night: a foul's evidence, a question's crop, and each hand as it last lay."""

import hashlib
from contextlib import suppress
from pathlib import Path

from upcard.api.files import rename, write_whole


class Album:
    def __init__(self, night_folder: Path) -> None:
        self.folder = night_folder

    def keep(self, picture_id: str, jpeg: bytes) -> None:
        write_whole(self._path(picture_id), jpeg)

    def has(self, picture_id: str) -> bool:
        return self._path(picture_id).is_file()

    def read(self, picture_id: str) -> bytes:
        return self._path(picture_id).read_bytes()

    def rename(self, old: str, new: str, rounds: int) -> None:
        """Keep a player's pictures under a new name."""
        for number in range(1, rounds + 1):
            with suppress(OSError):  # not every hand has one
                rename(self._path(hand_picture_id(number, old)), self._path(hand_picture_id(number, new)))

    def _path(self, picture_id: str) -> Path:
        # An id comes from a URL, so it never becomes part of a path.
        return self.folder / "pictures" / f"{_digest(picture_id)}.jpg"


def hand_picture_id(round_number: int, player: str | None) -> str:
    return f"hand-{round_number}-{'dealer' if player is None else _digest(player)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
