"""Small files in the data folder, written whole or not at all."""

import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from upcard.engine.errors import UpcardError

HELD_BY_ANOTHER = (5, 32)  # Windows' "access is denied" and "sharing violation"
RENAME_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)  # seconds

T = TypeVar("T")


def rename(old: Path, new: Path) -> Path:
    """Move a file or folder into place. On Windows, wait for a virus scanner that is looking at it to let go."""
    for pause in RENAME_PAUSES:
        try:
            return old.replace(new)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in HELD_BY_ANOTHER:
                raise
            time.sleep(pause)
    return old.replace(new)


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step. Only its owner can read it, since some of these files hold secrets."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            rename(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise UpcardError(f"{path} could not be saved: {error.strerror}.") from error


def read_versioned(path: Path, newest: int, parse: Callable[[Any], T], if_damaged: str) -> T | None:
    """What `parse` makes of a JSON file whose `format` is at most `newest`. None if there is no such file."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > newest:
            raise UpcardError(f"{path} was written by a newer Upcard: upgrade to open it.")
        return parse(stored)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UpcardError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise UpcardError(f"{path} is damaged: {if_damaged}.") from error
