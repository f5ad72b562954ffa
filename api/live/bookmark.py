"""How far a film had played into a night, so that a restart does not deal its rounds a second time."""

from pathlib import Path

from pydantic import BaseModel

from upcard.api.files import write_whole
from upcard.api.live.album import Album
from upcard.vision.capture import is_film


class Bookmark(BaseModel):
    format: int = 1
    film: Path
    seconds: float


def write_bookmark(night_folder: Path, film: str, seconds: float) -> None:
    bookmark = Bookmark(film=Path(film).resolve(), seconds=seconds)
    write_whole(night_folder / "film.json", bookmark.model_dump_json().encode())


def read_bookmark(album: Album | None, film: str) -> float:
    """Zero with no night, or if that night was not played from this film."""
    if album is None:
        return 0
    try:
        bookmark = Bookmark.model_validate_json((album.folder / "film.json").read_bytes())
    except (OSError, ValueError):
        return 0
    return bookmark.seconds if is_film(film) and bookmark.film == Path(film).resolve() else 0
