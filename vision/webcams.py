"""This computer's webcams: their names, and how each system wants one opened.

A webcam's number changes with whatever else is plugged in, so it is known by its name wherever the system gives one.
"""

import queue
import sys
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, NoReturn, TypeVar

import cv2

NAMED = "webcam:"  # a source that starts so is a webcam's name
FULL_HD, ULTRA_HD = (1920, 1080), (3840, 2160)  # a webcam gives the nearest that it has
LEAST_RATE = 10  # frames a second: many have a larger size that is only for photos
MOST_WEBCAMS = 6
WAKE_EVERY = 0.2  # seconds; a signal that lands on another thread is only acted on when the main one wakes
SYSTEM = sys.platform
# Each backend has its own numbering. On Windows, some apps that make a phone a webcam show only in DirectShow.
BACKENDS = {"win32": [cv2.CAP_MSMF, cv2.CAP_DSHOW], "darwin": [cv2.CAP_AVFOUNDATION], "linux": [cv2.CAP_V4L2]}

Result = TypeVar("Result")

_errands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
_main_thread_attends = threading.Event()


class Address(NamedTuple):
    number: int
    backend: int


def is_webcam(camera: str) -> bool:
    return camera.isdecimal() or camera.startswith(NAMED)


def sources() -> list[str]:
    """The webcams worth trying. A system that names none may still answer to numbers."""
    return list(_attached())[:MOST_WEBCAMS] or [str(number) for number in range(MOST_WEBCAMS)]


def by_name(camera: str) -> str:
    """Turn a webcam's number into its name, if it has one. Any other source is returned as it came."""
    if not camera.isdecimal():
        return camera
    return next((name for name, address in _attached().items() if str(address.number) == camera), camera)


def open_webcam(camera: str, sharpest: bool = True) -> cv2.VideoCapture:
    """Open a webcam by its number or name. One that is not there gives a device that is not open, never another.

    It sends 1080p, or if `sharpest` up to 4K where it has such a size of the same shape, so that old marks still fit.
    """
    address = Address(int(camera), cv2.CAP_ANY) if camera.isdecimal() else _attached().get(camera)
    if address is None:
        return cv2.VideoCapture()
    device = _where_allowed(lambda: cv2.VideoCapture(*address))
    # Uncompressed 1080p does not fit through USB 2 at speed. Media Foundation goes by frame rate, and refuses this.
    if SYSTEM != "win32":
        device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    if not (sharpest and _gives_video_at(device, ULTRA_HD)):
        _gives_video_at(device, FULL_HD)
    return device


def _gives_video_at(device: cv2.VideoCapture, size: tuple[int, int]) -> bool:
    """Asks for this size. A rate of nought is one that the system does not tell."""
    device.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
    device.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
    width, height, rate = map(device.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS))
    return width >= FULL_HD[0] and width * size[1] == height * size[0] and not 0 < rate < LEAST_RATE


def lend_main_thread() -> NoReturn:
    """Do other threads' errands until interrupted. macOS asks for the camera only from the main thread."""
    _main_thread_attends.set()
    try:
        while True:
            try:
                errand, result = _errands.get(timeout=WAKE_EVERY)
            except queue.Empty:
                continue
            try:
                result.set_result(errand())
            except Exception as error:
                result.set_exception(error)
    finally:
        _main_thread_attends.clear()


def _where_allowed(errand: Callable[[], Result]) -> Result:
    if SYSTEM != "darwin" or not _main_thread_attends.is_set():
        return errand()
    result: Future[Result] = Future()
    _errands.put((errand, result))
    return result.result()


def _attached() -> dict[str, Address]:
    """By source. The second of two webcams with one name is "Name (2)"."""
    attached: dict[str, Address] = {}
    for listing in _where_allowed(_listings):
        seen: Counter[str] = Counter()
        for webcam in sorted(listing, key=lambda webcam: webcam.index):
            name = str(webcam.name or "Webcam").strip()
            seen[name] += 1
            source = f"{NAMED}{name}" + (f" ({seen[name]})" if seen[name] > 1 else "")
            attached.setdefault(source, Address(webcam.index, webcam.backend))
    return attached


def _listings() -> list[list[Any]]:
    try:
        from cv2_enumerate_cameras import enumerate_cameras  # here, because on a Mac it loads AVFoundation
    except ImportError:  # it has no build for Windows on ARM
        return []
    return [enumerate_cameras(backend) for backend in BACKENDS.get(SYSTEM, [])]
