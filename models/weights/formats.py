"""What each network takes and gives. Training and play both cut their crops here, so the two cannot drift apart."""

import math
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from upcard.engine.cards import RANKS

Array = NDArray[Any]

# The finder's classes. Each has three keypoints:
#   index  top of the rank, bottom of the suit, middle of the card
#   back   middle of the card, three times
#   chip   middle of the top face, middle of the base, a point that lies further down the stack the more it is tilted
FINDER_CLASSES = ("index", "back", "chip")
INDEX, BACK, CHIP = range(3)

# The reader sees one index upright, INDEX_SPAN pixels from the top of its rank to the bottom of its suit. Beside it,
# in the same crop, is a coarse view of the whole card: its edges say where its middle is, and its pips are evidence.
INDEX_CROP = (32, 48)
INDEX_SPAN = 34
INDEX_ENDS = np.array([[15.5, 6.5], [15.5, 6.5 + INDEX_SPAN]])
RANK_PART, SUIT_PART = np.s_[5:25, 7:25], np.s_[26:43, 8:24]  # rows and columns of that crop
CARD_CROP = (48, 48)
CARD_SPAN = 6.5  # pixels to an index's height
CARD_TOP = np.array([23.5, 7.5])
OVERHEAD, MIRROR = np.eye(2), np.diag([-1.0, 1.0])
# Its classes are what may be printed as a rank, and then everything else.
GLYPHS = (*RANKS, "1", "V", "D", "R", "B", "H")
NOT_AN_INDEX = len(GLYPHS)
# The shares of its training that were mirrored, and that had these letters for an ace, a jack, a queen and a king.
MIRRORED_SHARE = 0.12
LANGUAGES = {"AJQK": 0.62, "1VDR": 0.14, "ABDK": 0.07, "ABVH": 0.08, "1BVH": 0.02, "AVDR": 0.01}

# The back checker sees a proposed box with a margin of the table around it.
BACK_CROP = 64
BACK_MARGIN = 1.35

# The fitter sees a chip's top face in the middle of a square, turned so that the stack is thought to run down it.
FACE_CROP = 64
FACE_SCALE = 34  # crop pixels to a diameter
LONGEST_SEEN = 0.8  # in diameters: the foot of a taller stack is outside the crop

# The counter sees one stack upright, each column shifted so that the chips' edges lie level. The top face is squeezed
# into the first rows, and the side is as long as it needs to be. A fourth channel holds the squash that was assumed.
SIDE_WIDTH, SIDE_REACH = 48, 0.6  # pixels, and diameters to either side
SIDE_SCALE = 128  # crop rows to a diameter
FACE_ROWS = 24
BEHIND, HEADROOM = 0.1, 0.125  # diameters: the table that shows behind the top face, and the face left to the side
ROW_STEP = 2  # crop rows to an output row
TALLEST_STACK = 3.4  # diameters
MOST_CHIPS = 40
MIDDLE_OF_A_CHIP = 0.25, 0.8  # of its height: the rows that speak for its colour
THICKNESS = 0.085  # of a common chip, in diameters

# What each colour's name covers, in white light: ranges of hue in degrees, saturation and value.
CHIP_INKS: dict[str, tuple[tuple[float, float], ...]] = {
    "white": ((20, 60), (0, 0.14), (0.86, 0.98)),
    "red": ((-16, 9), (0.55, 0.95), (0.42, 0.92)),
    "green": ((100, 180), (0.5, 0.97), (0.28, 0.75)),
    "blue": ((196, 238), (0.55, 0.99), (0.38, 0.88)),
    "black": ((195, 270), (0, 0.55), (0.06, 0.26)),
    "yellow": ((42, 58), (0.55, 0.95), (0.75, 0.98)),
    "purple": ((258, 304), (0.25, 0.8), (0.38, 0.82)),
    "orange": ((19, 31), (0.78, 0.97), (0.86, 1)),
    "pink": ((322, 344), (0.32, 0.62), (0.88, 1)),
    "grey": ((180, 240), (0, 0.08), (0.42, 0.55)),
    "brown": ((18, 30), (0.55, 0.8), (0.3, 0.46)),
}
CHIP_COLOURS = tuple(CHIP_INKS)


@dataclass(frozen=True, slots=True)
class Place:
    """How a stack lies in a picture."""

    top: Array  # the middle of its top face
    down: Array  # a unit vector from there towards its base
    diameter: float
    length: float = 0.0  # from top to base, in diameters
    squash: float = 1.0  # the top face's height over its width

    def way(self, across: float, down: float) -> Array:
        """A step in the upright crop, as one in the picture."""
        return np.asarray(np.array([self.down[1], -self.down[0]]) * across + self.down * down)

    def moved(self, across: float, down: float, log_size: float, turn: float) -> "Place":
        """By a step in diameters, and a turn in radians."""
        top, way = self.top + self.way(across, down) * self.diameter, self.way(math.sin(turn), math.cos(turn))
        return replace(self, top=top, down=way, diameter=self.diameter * math.exp(log_size))

    def corrected(self, error: Array, way: int, stretch: float = 1) -> "Place":
        """By what the counter said of a crop that was cut here. `way` is -1 if that was mirrored."""
        across, down, size, turn, squash = (error / (1, stretch, 1, 1 / stretch, stretch)).tolist()
        return replace(self.moved(way * across, down, size, way * turn), squash=max(0.02, self.squash + squash))


def upright_frame(origin: Array, down: Array, across_step: float, down_step: float, origin_in_crop: Array) -> Array:
    """The affine map from a crop's pixels to the picture's."""
    linear = np.array([[down[1] * across_step, down[0] * down_step], [-down[0] * across_step, down[1] * down_step]])
    return np.column_stack([linear, origin - linear @ origin_in_crop])


def index_frame(top: Array, bottom: Array) -> Array:
    return upright_frame(top, (bottom - top) / INDEX_SPAN, 1, 1, INDEX_ENDS[0])


def reader_crop(picture: Array, top: Array, bottom: Array, slant: Array = OVERHEAD) -> Array:
    """`slant` takes the ends, which are as seen from overhead and unmirrored, into the picture."""
    card_frame = slant @ upright_frame(top, (bottom - top) / CARD_SPAN, 1, 1, CARD_TOP)
    index = cut(picture, slant @ index_frame(top, bottom), INDEX_CROP)
    return np.hstack([index, cut(picture, card_frame, CARD_CROP, cv2.BORDER_CONSTANT)])


def back_crop(picture: Array, box: Array) -> Array:
    step = max(1.0, float((box[1] - box[0]).max())) * BACK_MARGIN / BACK_CROP
    frame = upright_frame(box.mean(0), np.array([0, 1]), step, step, np.full(2, BACK_CROP / 2 - 0.5))
    return cut(picture, frame, (BACK_CROP, BACK_CROP), cv2.BORDER_CONSTANT)


def face_frame(place: Place) -> Array:
    step = place.diameter / FACE_SCALE
    return upright_frame(place.top, place.down, step, step, np.full(2, FACE_CROP / 2 - 0.5))


def face_crop(picture: Array, place: Place) -> Array:
    return cut(picture, face_frame(place), (FACE_CROP, FACE_CROP))


def side_rows(length: float) -> int:
    """The rows of side to cut for a stack that is `length` diameters from top to base."""
    return 16 * math.ceil((HEADROOM + 1.1 * min(length, TALLEST_STACK) + 0.15) * SIDE_SCALE / 16)


def side_crop(picture: Array, place: Place, rows: int, stretch: float = 1) -> Array:
    """`stretch` makes it as if the picture were so many times as tall."""
    top, down, diameter, squash = place.top, place.down, place.diameter, place.squash * stretch
    above = squash + BEHIND + HEADROOM  # room for the shifted columns at either side
    anchor = np.array([SIDE_WIDTH / 2 - 0.5, above * SIDE_SCALE])
    frame = upright_frame(top, down, 2 * SIDE_REACH * diameter / SIDE_WIDTH, diameter / SIDE_SCALE / stretch, anchor)
    upright = cut(picture, frame, (SIDE_WIDTH, math.ceil((above + squash / 2) * SIDE_SCALE) + rows))
    face = (_middles(2 * FACE_ROWS) - 1) * (squash + BEHIND)
    depths = np.concatenate([face, (np.arange(rows) + 0.5) / SIDE_SCALE]) - HEADROOM
    across = (2 * _middles(SIDE_WIDTH) - 1) * SIDE_REACH
    down_to = np.add.outer(depths + above, squash * np.sqrt((0.25 - across**2).clip(0.04))) * SIDE_SCALE
    columns = np.tile(np.arange(SIDE_WIDTH, dtype=np.float32), (len(depths), 1))
    level = cv2.remap(upright, columns, down_to.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    face_rows = cv2.resize(level[: 2 * FACE_ROWS], (SIDE_WIDTH, FACE_ROWS), interpolation=cv2.INTER_AREA)
    crop = np.vstack([face_rows, level[2 * FACE_ROWS :]])
    return cv2.merge([crop, np.full(crop.shape[:2], min(255, round(160 * squash)), np.uint8)])


def layer_weights(above: Array, layers: int) -> Array:
    """For each chip from the top, the say of each row in its colour. `above` is the chips above each row's edge."""
    tops, (start, end) = np.arange(layers)[:, None], MIDDLE_OF_A_CHIP
    return np.asarray(np.diff(above.clip(tops + start, tops + end)) / (end - start))


def _middles(steps: int) -> Array:
    return (np.arange(steps) + 0.5) / steps


def cut(picture: Array, frame: Array, size: tuple[int, int], border: int = cv2.BORDER_REPLICATE) -> Array:
    """Cut a crop. Warping samples points, so a crop that shrinks the picture is cut larger and averaged down."""
    across, down = (min(4, max(1, math.ceil(math.hypot(*frame[:, axis]) - 0.3))) for axis in (0, 1))
    fine = frame @ np.array([[1 / across, 0, 0.5 / across - 0.5], [0, 1 / down, 0.5 / down - 0.5], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, fine, (size[0] * across, size[1] * down), None, flags, border, (110, 110, 110))
    return crop if across == down == 1 else cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
