"""The newest state, handed from the writer's thread to any number of viewers."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from functools import partial


class Broadcast:
    """Keeps only the newest message. A slow viewer skips ahead to it, so nothing queues and nobody waits."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wakers: set[Callable[[], object]] = set()
        self._closed = False
        self.newest = ""

    def publish(self, message: str) -> None:
        with self._lock:
            self.newest = message
            for wake in self._wakers:
                wake()

    def close(self) -> None:
        """End every stream, so that open viewers do not hold up the exit."""
        with self._lock:
            self._closed = True
            for wake in self._wakers:
                wake()

    async def follow(self, heartbeat: float) -> AsyncIterator[str | None]:
        """The newest message at once and after each change; None after each `heartbeat` seconds of quiet."""
        changed = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        with self._lock:
            self._wakers.add(wake)
        try:
            sent = None
            while not self._closed:
                changed.clear()
                if self.newest != sent:
                    sent = self.newest
                    yield sent
                try:
                    await asyncio.wait_for(changed.wait(), heartbeat)
                except TimeoutError:
                    yield None
        finally:
            with self._lock:
                self._wakers.discard(wake)
