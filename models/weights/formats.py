"""What each network takes and gives. Training and play both cut their crops here, so the two cannot drift apart."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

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
OVERHEAD = np.eye(2)
NOT_AN_INDEX = 13  # the class after the ranks

# The back checker sees a proposed box with a margin of the table around it.
BACK_CROP = 64
BACK_MARGIN = 1.35

# The fitter sees a chip's top face in the middle of a square, turned so that the stack is thought to run down it.
FACE_CROP = 64
FACE_SCALE = 34  # crop pixels to a diameter
LONGEST_SEEN = 0.8  # in diameters: the foot of a taller stack is outside the crop

# The counter sees one stack upright, stretched in height so that its seams survive.
STACK_WIDTH = 48
STACK_SCALE = np.array([37.0, 96.0])  # crop pixels to a diameter, across and down
STACK_TOP = np.array([23.5, 60.0])
STACK_ROW_STEP = 2  # crop rows to an output row
TALLEST_STACK = 3.2  # diameters
# The seam reader sees the front of a stack unrolled, so that each chip is a level band. Its rows are the counter's,
# starting at the middle of the top face.
SIDE_WIDTH = 16
SIDE_SPAN = math.radians(56)  # to either side of the front
# The stack reader sees a stack from across a table, each column shifted so that the front of the top face is level.
# That face, which gives the tilt, is squeezed into the first rows. A fourth channel holds the tilt that was assumed.
LEVEL_WIDTH, LEVEL_REACH = 32, 0.57  # pixels, and diameters to either side
LEVEL_FACE_ROWS, LEVEL_SIDE_ROWS = 32, 80  # each over one diameter
LEVEL_HEADROOM = 0.14  # diameters of the side's rows that lie above the top face's front
MOST_LEVELS = 14  # chips
# The edge reader sees the side alone, levelled likewise, and stretched so that a chip is equally tall at any tilt.
THICKNESS = 0.085  # of a common chip, in diameters
EDGE_WIDTH = 2 * LEVEL_WIDTH  # weights from older runs take half of this
EDGE_PITCH = 4  # rows to a chip
EDGE_HEADROOM = 2  # chips' worth of the top face
EDGE_TILTS = (18, 66)  # degrees off vertical: the views that it knows
# The rim reader sees the whole outline of the top face unrolled: a row for each bearing, clockwise from the back, and
# a column for each step outwards. From high up, a lower chip may show only at one side, by less than a pixel.
RIM_BEARINGS, RIM_STEPS, RIM_STEPS_INSIDE = 96, 20, 5
RIM_INSIDE, RIM_OUTSIDE = 0.06, 0.09  # diameters; towards the front it reaches as far again as the chips are tall
RIM_LEVELS = 3  # chips that it counts; its last answer is "more"
RIM_TILTS = (20, 58)  # degrees off vertical: the views that it knows
# The flank reader sees the edge reader's crop, a little wider and as tall as any stack, under the rest of the top face.
FLANK_WIDTH, FLANK_REACH = EDGE_WIDTH, 0.6
FLANK_FACE_ROWS, FLANK_SIDE_ROWS = 24, 72
# It ends by saying how far the crop lay from the stack, in these units: across and down in diameters, radians of turn,
# log size, and degrees of tilt.
FLANK_ERRORS = (0.006, 0.006, 0.04, 0.012, 1.1)
FLANK_BEHIND = 0.07  # diameters of the table that show behind the top face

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


def _frame(origin: Array, down: Array, across_step: float, down_step: float, origin_in_crop: Array) -> Array:
    """The affine map from a crop's pixels to the picture's."""
    linear = np.array([[down[1] * across_step, down[0] * down_step], [-down[0] * across_step, down[1] * down_step]])
    return np.column_stack([linear, origin - linear @ origin_in_crop])


def index_frame(top: Array, bottom: Array) -> Array:
    return _frame(top, (bottom - top) / INDEX_SPAN, 1, 1, INDEX_ENDS[0])


def reader_crop(picture: Array, top: Array, bottom: Array, slant: Array = OVERHEAD) -> Array:
    """`slant` takes the ends, which are as seen from overhead, into the picture."""
    card_frame = slant @ _frame(top, (bottom - top) / CARD_SPAN, 1, 1, CARD_TOP)
    index = cut(picture, slant @ index_frame(top, bottom), INDEX_CROP)
    return np.hstack([index, cut(picture, card_frame, CARD_CROP, cv2.BORDER_CONSTANT)])


def back_crop(picture: Array, box: Array) -> Array:
    step = max(1.0, float((box[1] - box[0]).max())) * BACK_MARGIN / BACK_CROP
    frame = _frame(box.mean(0), np.array([0, 1]), step, step, np.full(2, BACK_CROP / 2 - 0.5))
    return cut(picture, frame, (BACK_CROP, BACK_CROP), cv2.BORDER_CONSTANT)


def face_frame(top: Array, down: Array, diameter: float) -> Array:
    return _frame(top, down, diameter / FACE_SCALE, diameter / FACE_SCALE, np.full(2, FACE_CROP / 2 - 0.5))


def face_crop(picture: Array, top: Array, down: Array, diameter: float) -> Array:
    return cut(picture, face_frame(top, down, diameter), (FACE_CROP, FACE_CROP))


def stack_frame(top: Array, down: Array, diameter: float) -> Array:
    """`down` is a unit vector from the top of the stack towards its base."""
    across_step, down_step = diameter / STACK_SCALE
    return _frame(top, down, across_step, down_step, STACK_TOP)


def stack_rows(length: float) -> int:
    """The height of the crop for a stack that is `length` diameters from top to base."""
    return 32 * math.ceil(float(STACK_TOP[1] + (min(length, TALLEST_STACK) * 1.1 + 0.72) * STACK_SCALE[1]) / 32)


def side_crop(
    picture: Array, top: Array, down: Array, diameter: float, sag: float, rows: int, taper: float = 0, skew: float = 0
) -> Array:
    """`sag` is how far the front of a chip's rim lies below its middle, in diameters.

    From close by, lower chips look narrower and rounder (`taper`, for each diameter down), and a stack away from the
    picture's middle has its chips askew (`skew`, a slope).
    """
    fine = min(3, math.ceil(diameter / 140))
    bearings = np.linspace(-SIDE_SPAN, SIDE_SPAN, 3 * SIDE_WIDTH)
    depths = ((np.arange(rows * fine) + 0.5) / fine - 0.5)[:, None] / STACK_SCALE[1]
    across = np.sin(bearings) / 2 / (1 + taper * depths)
    drops = depths - (sag + taper * depths / 2) * (1 - np.cos(bearings)) + skew * across
    side = _sampled(picture, top, down * diameter, across, drops, cv2.INTER_LINEAR)
    return cv2.resize(side, (SIDE_WIDTH, rows), interpolation=cv2.INTER_AREA)


def side_rows(length: float) -> int:
    return stack_rows(length) - 64


def level_crop(picture: Array, top: Array, down: Array, diameter: float, tilt: float) -> Array:
    depths = np.concatenate([_middles(2 * LEVEL_FACE_ROWS) - 1, _middles(LEVEL_SIDE_ROWS)]) - LEVEL_HEADROOM
    fine = _levelled(picture, top, down * diameter, tilt, depths)
    parts = zip(np.split(fine, [2 * LEVEL_FACE_ROWS]), (LEVEL_FACE_ROWS, LEVEL_SIDE_ROWS), strict=True)
    crop = np.vstack([cv2.resize(part, (LEVEL_WIDTH, rows), interpolation=cv2.INTER_AREA) for part, rows in parts])
    return _with_tilt(crop, tilt)


def edge_height(tilt: float) -> float:
    """How tall a common chip looks, in diameters."""
    return THICKNESS * math.sin(math.radians(tilt))


def edge_rows(chips: float) -> int:
    """The height of the crop for a stack that is thought to have this many."""
    return 16 * math.ceil((EDGE_HEADROOM + 1.1 * chips + 2) * EDGE_PITCH / 16)


def edge_crop(
    picture: Array, top: Array, down: Array, diameter: float, tilt: float, rows: int, width: int = EDGE_WIDTH
) -> Array:
    depths = ((np.arange(rows) + 0.5) / EDGE_PITCH - EDGE_HEADROOM) * edge_height(tilt)
    fine = _levelled(picture, top, down * diameter, tilt, depths)
    return _with_tilt(cv2.resize(fine, (width, rows), interpolation=cv2.INTER_AREA), tilt)


def rim_outline(tilt: float, bearings: int) -> tuple[Array, Array]:
    """Points around a top face, in diameters across and down from its middle, and the way outwards at each."""
    turns, squash = math.tau * _middles(bearings), math.cos(math.radians(tilt))
    across, down = np.sin(turns), -np.cos(turns)
    outwards = np.array([squash * across, down])
    return np.array([across, squash * down]) / 2, outwards / np.hypot(*outwards)


def rim_crop(picture: Array, top: Array, down: Array, diameter: float, tilt: float) -> Array:
    outline, outwards = rim_outline(tilt, 2 * RIM_BEARINGS)
    reach = RIM_OUTSIDE + RIM_LEVELS * edge_height(tilt) * outwards[1].clip(0)
    inside = np.tile((_middles(RIM_STEPS_INSIDE) - 1) * RIM_INSIDE, (len(reach), 1))
    steps = np.hstack([inside, np.outer(reach, _middles(RIM_STEPS - RIM_STEPS_INSIDE))])
    across, drops = outline[..., None] + outwards[..., None] * steps
    fine = _sampled(picture, top, down * diameter, across, drops, cv2.INTER_CUBIC)
    return _with_tilt(cv2.resize(fine, (RIM_STEPS, RIM_BEARINGS), interpolation=cv2.INTER_AREA), tilt)


def flank_crop(picture: Array, top: Array, down: Array, diameter: float, tilt: float) -> Array:
    back, front = -math.cos(math.radians(tilt)) - FLANK_BEHIND, -EDGE_HEADROOM * edge_height(tilt)
    face = back + (front - back) * _middles(2 * FLANK_FACE_ROWS)
    side = front + _middles(FLANK_SIDE_ROWS) * FLANK_SIDE_ROWS / EDGE_PITCH * edge_height(tilt)
    fine, lower = (_levelled(picture, top, down * diameter, tilt, depths, FLANK_REACH) for depths in (face, side))
    upper = cv2.resize(fine, (FLANK_WIDTH, FLANK_FACE_ROWS), interpolation=cv2.INTER_AREA)
    return _with_tilt(np.vstack([upper, lower]), tilt)


def _levelled(picture: Array, top: Array, down: Array, tilt: float, depths: Array, reach: float = LEVEL_REACH) -> Array:
    """A row for each depth below the front of the top face, at the edge reader's width."""
    across = np.linspace(-reach, reach, EDGE_WIDTH)
    drops = depths[:, None] + math.cos(math.radians(tilt)) * np.sqrt((0.25 - across**2).clip(0.04))
    return _sampled(picture, top, down, across, drops, cv2.INTER_CUBIC)


def _with_tilt(crop: Array, tilt: float) -> Array:
    return np.dstack([crop, np.full(crop.shape[:2], round(tilt), np.uint8)])


def _sampled(picture: Array, origin: Array, down: Array, across: Array, drops: Array, interpolation: int) -> Array:
    """The pixels at offsets from an origin, measured across and along the vector `down`."""
    x = origin[0] + drops * down[0] + across * down[1]
    y = origin[1] + drops * down[1] - across * down[0]
    return cv2.remap(picture, x.astype(np.float32), y.astype(np.float32), interpolation, None, cv2.BORDER_REPLICATE)


def _middles(steps: int) -> Array:
    return (np.arange(steps) + 0.5) / steps


def cut(picture: Array, frame: Array, size: tuple[int, int], border: int = cv2.BORDER_REPLICATE) -> Array:
    """Cut a crop. Warping samples points, so a crop that shrinks the picture is cut larger and averaged down."""
    across, down = (min(4, max(1, math.ceil(math.hypot(*frame[:, axis]) - 0.3))) for axis in (0, 1))
    fine = frame @ np.array([[1 / across, 0, 0.5 / across - 0.5], [0, 1 / down, 0.5 / down - 0.5], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, fine, (size[0] * across, size[1] * down), None, flags, border, (110, 110, 110))
    return crop if across == down == 1 else cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
