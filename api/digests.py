"""What is slow to work out from a stored night, kept in a small file beside it until the night changes."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from upcard.api.event_log import LOG_NAME
from upcard.engine.codec import decode_record, encode_record
from upcard.engine.errors import UpcardError

Digest = TypeVar("Digest")


def recall(path: Path, kind: type[Digest]) -> Digest | None:
    """The digest in this file of a night's folder. None if it is missing, damaged or out of date."""
    with suppress(OSError, ValueError, TypeError, KeyError, UpcardError):
        stored = json.loads(path.read_bytes())
        if stored["stamp"] == _stamp(path.parent):
            return decode_record(kind, stored["digest"])
    return None


def renew(path: Path, work_out: Callable[[], Digest]) -> Digest:
    stamp = _stamp(path.parent)  # first, so that an event logged meanwhile leaves the file out of date
    digest = work_out()
    # It only saves time, so neither a full disk nor a write cut short matters. A deleted night gets no folder back.
    with suppress(OSError):
        path.write_text(json.dumps({"stamp": stamp, "digest": encode_record(digest)}), "ascii")
    return digest


def _stamp(folder: Path) -> list[str]:
    """It changes with the night's log, its id and the release. No log is opened."""
    stamp = [_release(), folder.name]
    for name in (LOG_NAME, f"{LOG_NAME}-wal"):
        with suppress(OSError):
            if (status := (folder / name).stat()).st_size:
                stamp.append(f"{status.st_size}@{status.st_mtime_ns}")
    return stamp


@cache
def _release() -> str:
    return version("upcard")
