"""Has the C library give large blocks of memory back."""

import ctypes
import platform
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
LARGE = 8 * 2**20  # bytes: more than a 1080p frame, since those are better reused


def return_large_blocks() -> None:
    """Left alone, glibc keeps what the first searches of the whole picture needed: up to 100 MB, all night."""
    if libc := _glibc():
        libc.mallopt(M_MMAP_THRESHOLD, LARGE)
        libc.mallopt(M_TRIM_THRESHOLD, 2 * LARGE)


def return_free_memory() -> None:
    """Opening and running the networks leaves tens of MB of gaps, which are too small for pictures to reuse."""
    if libc := _glibc():
        libc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    """On other systems, finding out means reading the whole of Python's executable."""
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
