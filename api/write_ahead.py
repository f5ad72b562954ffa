"""Tells whether a stopped night's write-ahead file still holds all that was written to it.

SQLite takes a damaged or missing `-wal` file for a write that was interrupted, and drops the rest without a word.
The layouts are those of https://sqlite.org/fileformat.html#the_write_ahead_log and https://sqlite.org/walformat.html.
"""

import struct
from pathlib import Path

HEADER, FRAME_HEADER = 32, 24  # bytes
WORD_ORDER = {b"\x37\x7f\x06\x82": "<", b"\x37\x7f\x06\x83": ">"}  # of the checksums, by the file's first bytes
INDEX = struct.Struct("=16xI12x8s56xI")  # of the `-shm` file: frames committed, their salt, frames copied already

Checksum = tuple[int, ...]


def has_lost_writes(database: Path) -> bool:
    """Ask before SQLite opens the database, which rewrites the index, and never while anyone has it open."""
    log, index = (_contents(database.with_name(f"{database.name}-{suffix}")) for suffix in ("wal", "shm"))
    indexed = len(index) >= INDEX.size
    committed, indexed_salt, copied = INDEX.unpack_from(index) if indexed else (0, b"", 0)
    if not log:
        return bool(committed > copied)
    order = WORD_ORDER.get(log[:4])
    if len(log) < HEADER or order is None or _checksum(log[:24], order, (0, 0)) != _stored(log[24:HEADER]):
        return True
    salt, size = log[16:24], FRAME_HEADER + int.from_bytes(log[8:12])
    frames = [log[start : start + size] for start in range(HEADER, len(log), size)]
    sound = _sound_frames(frames, size, salt, order, _stored(log[24:HEADER]))
    if salt == indexed_salt and committed > max(sound, copied):
        return True
    lost_commits = sum(frame[8:16] == salt and any(frame[4:8]) for frame in frames[sound:])
    if indexed:
        return lost_commits > 1  # a crash can tear the last write, which nobody was told had been saved
    return lost_commits > 0 or (len(log) - HEADER) % size > 0


def _sound_frames(frames: list[bytes], size: int, salt: bytes, order: str, checksum: Checksum) -> int:
    for count, frame in enumerate(frames):
        if len(frame) < size or frame[8:16] != salt:
            return count
        checksum = _checksum(frame[:8] + frame[FRAME_HEADER:], order, checksum)
        if checksum != _stored(frame[16:FRAME_HEADER]):
            return count
    return len(frames)


def _checksum(data: bytes, order: str, so_far: Checksum) -> Checksum:
    first, second = so_far
    for one, other in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second


def _stored(data: bytes) -> Checksum:
    return struct.unpack(">II", data)


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
