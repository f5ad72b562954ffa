"""Live frames from a webcam, a stream, a phone's page, or a film played at its own pace."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, cast
from urllib.parse import urlsplit

import cv2

from upcard.engine.errors import UpcardError
from upcard.vision.sight import Picture
from upcard.vision.video import Video, quieten_opencv
from upcard.vision.webcams import NAMED, is_webcam, open_webcam

PHONE = "phone"
STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
MAX_RATE = 16  # frames a second; more show nothing new about a card table
MAX_PIXEL_RATE = MAX_RATE * 1920 * 1080  # larger frames are decoded less often,
LEAST_RATE = 5  # but no less often than a phone sends them
LOST_AFTER = 3.0  # seconds without a frame before the pages say so
HUNG_AFTER = 15.0  # seconds inside one read before the watchdog opens the device afresh
HUNG_OPENING_AFTER = 120.0  # on Windows a healthy webcam can take a minute to open
SETTLING_FRAMES = 5  # a webcam's first frames are dark
RETRY_EVERY = 1.0  # seconds between attempts to reconnect
STREAM_TIMEOUT_MS = 5000  # OpenCV's own is 30 s

State = Literal["waiting", "live", "lost", "ended"]


@dataclass(frozen=True, slots=True)
class Frame:
    picture: Picture
    seconds: float  # since the source was opened


class Source(Protocol):
    @property
    def state(self) -> State: ...

    def next_frame(self, timeout: float) -> Frame | None:
        """A frame not handed out before, or None if none came in time."""

    def close(self) -> None: ...


class PushedSource:
    """Holds the newest frame alone, so that a slow reader is never behind the table."""

    def __init__(self) -> None:
        self._arrived = threading.Condition()
        self._opened_at = time.monotonic()
        self._pushed_at: float | None = None
        self._unread: Frame | None = None

    @property
    def state(self) -> State:
        if self._pushed_at is None:
            return "waiting"
        return "live" if time.monotonic() - self._pushed_at < LOST_AFTER else "lost"

    def push(self, picture: Picture) -> None:
        with self._arrived:
            self._pushed_at = time.monotonic()
            self._unread = Frame(picture, self._pushed_at - self._opened_at)
            self._arrived.notify()

    def next_frame(self, timeout: float) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._unread is not None, timeout)
            frame, self._unread = self._unread, None
            return frame

    def close(self) -> None:
        self._unread = None


class DeviceSource(PushedSource):
    """A webcam or stream. OpenCV buffers, so a thread drains it; that thread also reconnects when it drops out."""

    def __init__(self, connect: Callable[[], cv2.VideoCapture], connected: cv2.VideoCapture | None = None) -> None:
        super().__init__()
        self._connect = connect
        self._start_reader(connected)

    def next_frame(self, timeout: float) -> Frame | None:
        if time.monotonic() > self._hung_at:
            # A read cannot be interrupted. Its thread is left to end when the driver lets go.
            self._retire.set()
            self._start_reader(None)
        return super().next_frame(timeout)

    def close(self) -> None:
        self._retire.set()
        self._reader.join(0.3)

    def _start_reader(self, device: cv2.VideoCapture | None) -> None:
        self._hung_at = time.monotonic() + HUNG_OPENING_AFTER
        self._retire = threading.Event()
        self._reader = threading.Thread(target=self._drain, args=[device, self._retire], name="capture", daemon=True)
        self._reader.start()

    def _drain(self, device: cv2.VideoCapture | None, retire: threading.Event) -> None:
        def allow(seconds: float) -> None:
            if not retire.is_set():  # the watchdog now times another thread
                self._hung_at = time.monotonic() + seconds

        rate: float = MAX_RATE
        while not retire.is_set():
            device = device or self._connect()
            allow(HUNG_AFTER)
            while not retire.is_set() and device.grab():
                allow(HUNG_AFTER)
                if self._pushed_at is None or time.monotonic() - self._pushed_at >= 1 / rate:
                    decoded, picture = device.retrieve()
                    if decoded:
                        rate = min(max(MAX_PIXEL_RATE / math.prod(picture.shape[:2]), LEAST_RATE), MAX_RATE)
                        self.push(cast(Picture, picture))
            device.release()
            device = None
            allow(HUNG_OPENING_AFTER)
            retire.wait(RETRY_EVERY)


class FilmSource:
    """A video file at its own pace. It waits for a slow reader, so a film gives the same result on any computer."""

    def __init__(self, path: Path, start: float = 0) -> None:
        if not path.is_file():
            raise UpcardError(f"There is no camera or video called {path}: give a number, a URL, a file or 'phone'.")
        self._video = Video(path, max_rate=MAX_RATE)
        self._frames = (Frame(picture, seconds) for seconds, picture in self._video.frames(start))
        self._next = next(self._frames, None)
        self._zero: float | None = None  # the clock's reading at the film's second 0

    @property
    def state(self) -> State:
        return "live" if self._next else "ended"

    def next_frame(self, timeout: float) -> Frame | None:
        frame = self._next
        if self._zero is None:
            self._zero = time.monotonic() - (frame.seconds if frame else 0)
        early = self._zero + frame.seconds - time.monotonic() if frame else math.inf
        time.sleep(min(max(early, 0), timeout))
        if early > timeout:
            return None
        self._next = next(self._frames, None)
        return frame

    def close(self) -> None:
        self._video.close()


def is_film(camera: str) -> bool:
    return not (camera == PHONE or is_webcam(camera) or "://" in camera)


def describe(camera: str) -> str:
    """A name fit for pages and messages: a stream's user, password and path are left out."""
    if camera == PHONE:
        return "A phone"
    if camera.isdecimal():
        return f"Camera {camera}"
    if is_webcam(camera):
        return camera.removeprefix(NAMED)
    if is_film(camera):
        return Path(camera).name
    scheme, _, rest = camera.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('/')[0].partition('?')[0]}"


def open_source(camera: str, *, patient: bool = False, start: float = 0) -> Source:
    """Open a webcam by its number or name, a stream's URL, a video file or "phone".

    A device that does not answer is an error, unless `patient`: then it is tried again until it does.
    A file plays from its second `start`.
    """
    if camera == PHONE:
        return PushedSource()
    if is_film(camera):
        return FilmSource(Path(camera), start)
    quieten_opencv()  # its warnings can hold a stream's password
    connect = _connector(camera)
    if patient:
        return DeviceSource(connect)
    device = connect()
    if not device.isOpened():
        hint = "that it is plugged in, allowed and not in use" if is_webcam(camera) else "its address and password"
        raise UpcardError(f"{describe(camera)} does not answer: check {hint}.")
    return DeviceSource(connect, device)


def peek_webcam(camera: str) -> Picture | None:
    """One picture from a webcam, for choosing between them; None if it gives none."""
    quieten_opencv()
    device = open_webcam(camera, sharpest=False)
    try:
        for _ in range(SETTLING_FRAMES):
            device.grab()
        decoded, picture = device.read()
        return cast(Picture, picture) if decoded else None
    finally:
        device.release()


def _connector(camera: str) -> Callable[[], cv2.VideoCapture]:
    if is_webcam(camera):
        if camera.isdecimal() and len(camera) > 3:
            raise UpcardError(f"There is no camera {camera}: webcams are numbered from 0.")
        return lambda: open_webcam(camera)
    try:
        parts = urlsplit(camera)
    except ValueError as error:
        raise UpcardError("The stream's address is not a URL.") from error
    if parts.scheme not in STREAM_SCHEMES:
        raise UpcardError(f"A stream's address starts with one of {', '.join(STREAM_SCHEMES)}.")
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
    return lambda: cv2.VideoCapture(parts.geturl(), cv2.CAP_FFMPEG, timeouts)
