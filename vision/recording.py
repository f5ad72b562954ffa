"""Recording a night to a folder, and playing it back.

    table.toml    the table file as the recording began
    frames.mjpeg  JPEGs end to end: a whole picture, then only the part of each frame that changed
    log.jsonl     the format version, then a line for each frame, each new layout and each event that was heard

Both logs are only appended to, so a recording that was cut off plays up to the cut.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np

from upcard.engine.codec import decode_event, encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.events import Event
from upcard.vision.layout import Layout, Seat
from upcard.vision.looking.thumbnail import Grid, Thumbnail, opened, strongest
from upcard.vision.sight import Picture

FORMAT = 1
TABLE, FRAMES, LOG = "table.toml", "frames.mjpeg", "log.jsonl"
CHANGED = 5  # levels: half of what the motion gate notices
MARGIN = 4  # thumbnail cells around a change
LINGER = 8.0  # seconds after a change in which unchanged frames are still logged, since waiting decides things
QUALITY = 90


class Recorder:
    """A recording that can no longer be written stops, with the reason in `failure`. The game goes on."""

    def __init__(self, folder: Path, table_text: str) -> None:
        if (folder / LOG).exists():
            raise UpcardError(f"{folder} already holds a recording: choose another folder.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / TABLE).write_text(table_text, encoding="utf-8")
            self._frames = (folder / FRAMES).open("wb", buffering=0)
            self._log = (folder / LOG).open("wb", buffering=0)
        except OSError as error:
            _discard(folder)
            raise UpcardError(f"Cannot record to {folder}: {error.strerror}.") from error
        self.failure: str | None = None
        self._folder, self._has_a_frame = folder, False
        self._shape: tuple[int, ...] = ()
        self._recorded: Grid = np.empty(0)
        self._began = self._changed = 0.0
        self._write({"format": FORMAT})

    def frame(self, picture: Picture, seconds: float) -> None:
        thumbnail = Thumbnail.of(picture)
        if not self._shape:
            self._began = seconds
        line: dict[str, Any] = {"seconds": round(seconds - self._began, 4)}
        if picture.shape != self._shape:
            self._shape, self._recorded, patch = picture.shape, thumbnail.levels, picture
        else:
            changed = opened(strongest(cv2.absdiff(thumbnail.levels, self._recorded)) > CHANGED, 3)
            if not changed.any():
                if seconds < self._changed + LINGER:
                    self._write(line)
                return
            x, y, wide, tall = cv2.boundingRect(changed.view(np.uint8))
            cells = np.s_[max(y - MARGIN, 0) : y + tall + MARGIN, max(x - MARGIN, 0) : x + wide + MARGIN]
            self._recorded[cells] = thumbnail.levels[cells]
            rows, columns = (slice(int(s.start * thumbnail.cell), int(s.stop * thumbnail.cell)) for s in cells)
            patch, line["at"] = picture[rows, columns], [columns.start, rows.start]
        self._changed = seconds
        jpeg = cv2.imencode(".jpg", patch, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
        self._write(line | {"bytes": len(jpeg)}, jpeg)

    def layout(self, layout: Layout) -> None:
        seats = [[seat.player, seat.cards_at, seat.bet_at] for seat in layout.seats]
        chips = {colour: str(value) for colour, value in layout.chips.items()}
        self._write({"layout": {"dealer_at": layout.dealer_at, "seats": seats, "chips": chips}})

    def events(self, events: Iterable[Event]) -> None:
        for event in events:
            self._write({"event": encode_event(event)})

    def close(self) -> None:
        self._frames.close()
        self._log.close()
        if not self._has_a_frame:
            _discard(self._folder)

    def _write(self, line: dict[str, Any], jpeg: bytes = b"") -> None:
        if self.failure is None:
            try:
                self._frames.write(jpeg)
                self._log.write(json.dumps(line).encode() + b"\n")
                self._has_a_frame |= bool(jpeg)
            except OSError as error:
                self.failure = f"The recording has stopped: {error.strerror}."


def _discard(folder: Path) -> None:
    """Remove a recording that holds no picture, as on a full disk."""
    with suppress(OSError):
        for name in (TABLE, FRAMES, LOG):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


def play_back(folder: Path) -> Iterator[tuple[float, Picture] | Layout | Event]:
    """Frames, layouts and events, in the order they came. Each frame is painted over the one before."""
    if not (folder / LOG).is_file() or not (folder / FRAMES).is_file():
        raise UpcardError(f"{folder} is not a recording: it needs {LOG} and {FRAMES}.")
    with (folder / LOG).open("rb") as log, (folder / FRAMES).open("rb") as frames:
        lines = (json.loads(line) for line in log if line.endswith(b"\n"))
        try:
            if (version := next(lines)["format"]) > FORMAT:
                raise UpcardError(f"{folder} was recorded in format {version}, by a newer Upcard: upgrade to play it.")
            canvas = np.empty((0, 0, 3), np.uint8)
            for line in lines:
                if "event" in line:
                    yield decode_event(line["event"])
                elif "layout" in line:
                    yield _read_layout(line["layout"])
                elif len(jpeg := frames.read(line.get("bytes", 0))) == line.get("bytes", 0):
                    canvas = _painted(canvas, jpeg, line.get("at")) if jpeg else canvas
                    yield float(line["seconds"]), canvas
                else:
                    return
        except (ValueError, LookupError, TypeError, StopIteration) as error:
            raise UpcardError(f"The recording in {folder} is damaged.") from error


def _painted(canvas: Picture, jpeg: bytes, at: list[int] | None) -> Picture:
    patch = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if patch is None:
        raise ValueError("not a JPEG")
    if at is None:
        return cast(Picture, patch)
    canvas[at[1] : at[1] + patch.shape[0], at[0] : at[0] + patch.shape[1]] = patch
    return canvas


def _read_layout(saved: dict[str, Any]) -> Layout:
    seats = (Seat(name, tuple(cards_at), bet_at and tuple(bet_at)) for name, cards_at, bet_at in saved["seats"])
    chips = {colour: Fraction(value) for colour, value in saved["chips"].items()}
    return Layout(tuple(saved["dealer_at"]), tuple(seats), chips)
