"""Reading a video file: upright pictures, each with its time."""

import math
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self, cast

import cv2

from upcard.engine.errors import UpcardError
from upcard.vision.sight import Picture

FALLBACK_RATE = 25.0  # frames a second, for a stream that carries no times
MISSING_END = 1.0  # seconds: a file that stops this long before its stated end was cut short
AHEAD = 8  # frames: about as many as can be decoded during one look, for the still ones that follow it
DAMAGED_RUN = 50  # frames in a row that may fail to decode before the film is taken to have ended


def quieten_opencv() -> None:
    """The decoder's own complaints would bury our one sentence."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # Level 0 is silence. The OpenCV that Intel Macs get has this function in cv2 itself.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)


class Video:
    """Iterating gives (seconds, picture). Frames that come faster than `max_rate` a second are passed over."""

    def __init__(self, path: Path, max_rate: float = math.inf) -> None:
        if not path.is_file():
            raise UpcardError(f"There is no video file at {path}.")
        quieten_opencv()
        self._path, self._gap = path, 1 / max_rate
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            raise self._unreadable()
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step = 1 / (rate if rate > 0 else FALLBACK_RATE)
        self.seconds = max(self._capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) * self._step
        self.reached = 0.0
        self._decoder = ThreadPoolExecutor(1, "decoder")

    @property
    def cut_short(self) -> bool:
        """Once read to the end: did the pictures stop before the file said they would?"""
        return self.reached + self._step < self.seconds - MISSING_END

    def __iter__(self) -> Iterator[tuple[float, Picture]]:
        """The next pictures are decoded while this one is being looked at."""
        frames = self.frames()
        coming = deque(self._decoder.submit(next, frames, None) for _ in range(AHEAD))
        while frame := coming.popleft().result():
            coming.append(self._decoder.submit(next, frames, None))
            yield frame

    def frames(self, start: float = 0.0) -> Iterator[tuple[float, Picture]]:
        given, began = -math.inf, False
        while any(self._capture.grab() for _ in range(DAMAGED_RUN)):
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self.reached = stamp if not began or stamp > self.reached else self.reached + self._step
            began = True
            if self.reached < max(start, given + self._gap - self._step / 4):
                continue
            decoded, picture = self._capture.retrieve()
            if decoded:
                given = self.reached
                yield given, cast(Picture, picture)
        if not began:
            raise self._unreadable()

    def close(self) -> None:
        self._decoder.shutdown(cancel_futures=True)
        self._capture.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unreadable(self) -> UpcardError:
        return UpcardError(
            f"{self._path} cannot be played: it is not a video, or its recording or copying was cut short."
        )
