"""The tape: the few seconds that led up to each change on the table, kept with the night.

A round has two files, both only appended to: its JPEGs end to end, and a line of JSON for each.
"""

import json
import math
import shutil
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from upcard.engine.events import Event, Paid
from upcard.engine.view import NightView
from upcard.vision.capture import Frame
from upcard.vision.layout import Layout
from upcard.vision.sight import Picture
from upcard.vision.watcher import Mark, Watcher

RATE = 4  # pictures a second
LEAD_IN = 12  # pictures kept from before a change
LONG_SIDE, QUALITY = 960, 60
GRID_WIDTH, MOVED = 80, 16  # a picture is new if any cell of a coarse grid has changed by this much
DEALERS_REACH = 1.4  # the cover spreads to whatever is at most this many times as far from the dealer as from a seat
ROUND_BYTES = 8 * 1024**2  # past this a round keeps no lead-ins, and past twice this, nothing
ALL_BYTES = 500 * 1024**2  # over every night
LEAVE_FREE = 500 * 1024**2  # so that the tape never takes the room that the score needs
DEALER = "dealer"  # as a mark's owner


@dataclass(frozen=True, slots=True)
class Piece:
    """A card or a stack in play. Its place and size are fractions, as a mark's are."""

    owner: str
    chips: bool
    x: float
    y: float
    size: float
    label: str


@dataclass(frozen=True, slots=True)
class Still:
    start: int  # of its JPEG in the round's file
    length: int
    covered: bool  # the dealer's side is blanked
    renames: int  # how many changes of name the night had had
    pieces: tuple[Piece, ...] | None  # None: a lead-in, in which nothing has settled yet


class Reel:
    """One round's tape."""

    def __init__(self, night_folder: Path, number: int) -> None:
        self.path = night_folder / "tape" / f"{number}.jpegs"
        self._index = self.path.with_suffix(".jsonl")

    def add(self, jpeg: bytes, covered: bool, renames: int, pieces: tuple[Piece, ...] | None) -> None:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        with self.path.open("ab") as pictures:
            start = pictures.tell()
            if start + len(jpeg) > ROUND_BYTES * (1 if pieces is None else 2):
                return
            pictures.write(jpeg)
        with self._index.open("a", encoding="utf-8") as index:
            # The break comes first, so that a line cut short by a kill does not spoil the next.
            index.write("\n" + json.dumps(asdict(Still(start, len(jpeg), covered, renames, pieces))))

    def stills(self) -> list[Still]:
        stills = []
        with suppress(OSError):
            for line in self._index.read_bytes().splitlines():
                with suppress(ValueError, TypeError, KeyError):
                    fields = json.loads(line)
                    pieces = None if fields["pieces"] is None else tuple(Piece(**each) for each in fields["pieces"])
                    stills.append(Still(**fields | {"pieces": pieces}))
        return stills

    def jpeg(self, still: Still) -> bytes:
        with self.path.open("rb") as pictures:
            pictures.seek(still.start)
            return pictures.read(still.length)


class Taper:
    """Holds the last few moving pictures, and writes them down when something has changed."""

    def __init__(self, night_folder: Path, renames: int) -> None:
        self._folder, self._renames = night_folder, renames
        self._lead_in: deque[tuple[bytes, bool]] = deque(maxlen=LEAD_IN)
        self._looked_at = -math.inf
        self._grid: Picture | None = None
        self._lying: list[tuple[str, bool, str]] = []
        self._round, self._has_room = 0, False

    def see(self, frame: Frame, watcher: Watcher, view: NightView, events: Sequence[Event]) -> None:
        """`view` includes `events`, which are what the watcher made of this frame."""
        if (not events and frame.seconds - self._looked_at < 1 / RATE) or (layout := watcher.layout) is None:
            return
        self._looked_at = frame.seconds
        marks = watcher.marks()
        pieces = tuple(_piece(mark, mark.owner) for mark in marks if mark.owner)
        lying = sorted((piece.owner, piece.chips, piece.label) for piece in pieces)
        number = _round_of(view, events) if events or lying != self._lying else None
        self._lying = lying
        if not (self._has_moved(frame.picture) or number):
            return
        picture = _resized(frame.picture, min(LONG_SIDE / max(frame.picture.shape[:2]), 1), cv2.INTER_LINEAR)
        if covered := _hole_card_is_secret(view, marks):
            _cover_dealer(picture, layout, marks)
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
        if number:
            with suppress(OSError):  # a tape that cannot be kept is no reason to stop following the game
                self._write(number, jpeg, covered, pieces)
            self._lead_in.clear()
        else:
            self._lead_in.append((jpeg, covered))

    def _has_moved(self, picture: Picture) -> bool:
        rough = _resized(picture, 4 * GRID_WIDTH / picture.shape[1], cv2.INTER_NEAREST)
        grid = _resized(rough, 1 / 4, cv2.INTER_AREA)
        moved = self._grid is None or grid.shape != self._grid.shape or cv2.absdiff(grid, self._grid).max() > MOVED
        if moved:
            self._grid = grid
        return bool(moved)

    def _write(self, number: int, jpeg: bytes, covered: bool, pieces: tuple[Piece, ...]) -> None:
        if number != self._round:
            self._round, self._has_room = number, False
            _drop_oldest(self._folder.parent)
            self._has_room = shutil.disk_usage(self._folder).free > LEAVE_FREE
        if self._has_room:
            reel = Reel(self._folder, number)
            for earlier in self._lead_in:
                reel.add(*earlier, self._renames, None)
            reel.add(jpeg, covered, self._renames, pieces)


def _piece(mark: Mark, owner: str) -> Piece:
    x, y, size = (round(float(part), 4) for part in (*mark.at, mark.size))
    return Piece(owner, mark.kind == "chips", x, y, size, mark.label)


def _round_of(view: NightView, events: Sequence[Event]) -> int | None:
    """Between rounds, only a late payment is worth keeping."""
    if view.round.phase != "betting":
        return view.round.number
    return next((event.round for event in events if isinstance(event, Paid)), None)


def _hole_card_is_secret(view: NightView, marks: Sequence[Mark]) -> bool:
    """A peek may be too quick for the watcher, so the secret is taken to be out only while it lies face up in play."""
    if view.rules.hole_card != "peek":
        return False
    cards = view.round.dealer.cards
    showing = sum(mark.owner == DEALER and mark.kind == "card" for mark in marks)
    return len(cards) < 2 or showing < 2 or not all(shown.card for shown in cards)


def _cover_dealer(picture: Picture, layout: Layout, marks: Sequence[Mark]) -> None:
    """Blank the dealer's whole side of the table, since a card that is peeked at is often lifted or slid."""
    height, width = picture.shape[:2]
    rows, columns = np.ogrid[0:height:4, 0:width:4]

    def distance(places: Sequence[tuple[float, float]]) -> np.ndarray:
        squares = [(columns - x * width) ** 2 + (rows - y * height) ** 2 for x, y in places]
        return cast(np.ndarray, np.min(squares, axis=0)) if squares else np.array(math.inf)

    to_dealer = distance([layout.dealer_at, *(mark.at for mark in marks if mark.owner == DEALER)])
    side = to_dealer <= DEALERS_REACH**2 * distance([seat.cards_at for seat in layout.seats])
    mask = cv2.resize(side.astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
    cv2.subtract(picture, (255, 255, 255, 0), picture, mask)  # type: ignore[call-overload]
    cv2.add(picture, (31, 38, 17, 0), picture, mask)


def _resized(picture: Picture, scale: float, interpolation: int) -> Picture:
    size = max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1)
    return cast(Picture, cv2.resize(picture, size, interpolation=interpolation))


def _drop_oldest(nights: Path) -> None:
    """Leave room for one more round."""
    reels = sorted(((path.stat(), path) for path in nights.glob("*/tape/*.jpegs")), key=lambda each: each[0].st_mtime)
    excess = sum(stat.st_size for stat, _ in reels) + 2 * ROUND_BYTES - ALL_BYTES
    for stat, path in reels:
        if excess <= 0:
            return
        path.with_suffix(".jsonl").unlink(missing_ok=True)
        path.unlink()
        excess -= stat.st_size
