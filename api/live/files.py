"""Small files in the data folder, written whole or not at all."""

import os
import tempfile
from pathlib import Path

from upcard.engine.errors import UpcardError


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
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise UpcardError(f"{path} could not be saved: {error.strerror}.") from error
