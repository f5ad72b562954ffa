"""Small files in the data folder, written whole or not at all."""

import os
import tempfile
import time
from pathlib import Path

from upcard.engine.errors import UpcardError

HELD_BY_ANOTHER = (5, 32)  # Windows' "access is denied" and "sharing violation"
RENAME_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0)  # seconds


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
