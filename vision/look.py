"""One look at the table: all that the follower ever learns from the pixels.

Positions are on the table: pixels of the night's first picture, however the camera has moved since.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from upcard.vision.camera_model import CameraModel
from upcard.vision.sight import Point, Sight


class Cover(IntEnum):
    BARE = 0
    KNOWN = 1  # a card or chip that was recognised
    UNKNOWN = 2  # something lies there that was not
    HIDDEN = 3  # by an arm, or by movement


@dataclass(frozen=True, slots=True)
class Reach:
    """An arm over a place."""

    seconds: float
    origin: Point  # where it came into the picture


@dataclass(frozen=True, slots=True)
class Patch:
    """Something on the table that was not recognised."""

    at: Point
    like_card: bool  # it has the colour of this deck's paper


class Ground(Protocol):
    """The table's surface at the time of a look."""

    def was_read(self, at: Point) -> bool:
        """Would something lying there be in this look's sight?"""

    def cover(self, at: Point) -> Cover: ...

    def changed(self, at: Point) -> float:
        """When the place took on the appearance that it has now."""

    def last_reach(self, at: Point) -> Reach | None: ...


@dataclass(frozen=True, slots=True)
class Look:
    seconds: float
    sight: Sight
    ground: Ground
    card_length: float
    unread: tuple[Patch, ...] = ()
    after_gap: bool = False  # whatever it finds changed was changed while the camera was lost or frozen
    camera: CameraModel | None = None  # once enough has been seen to fit it
