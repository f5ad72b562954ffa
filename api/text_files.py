"""Reads the small text files that people write."""

from pathlib import Path

from upcard.engine.errors import UpcardError


def read_text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UpcardError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise UpcardError(f"{path} is too large: the limit is {max_bytes:,} bytes.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UpcardError(f"{path} is not UTF-8 text at line {line}: save it again with UTF-8 encoding.") from None
