"""Reports beans and buttons to the follower as it knows chips: each handful that was put down is one stack."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from upcard.vision.beans import Clump, Kind, clumps_of, coloured_blobs, contrast_with, distance, levels_of
from upcard.vision.camera_model import CHIP_DIAMETER, CameraModel
from upcard.vision.geometry import middle
from upcard.vision.looking.ground import marked
from upcard.vision.looking.regions import merged, padded
from upcard.vision.looking.registration import Mapping
from upcard.vision.looking.surface import Surface
from upcard.vision.looking.thumbnail import Grid, Thumbnail, blobs, grown, square, strongest
from upcard.vision.sight import Box, ChipStack, Colours, Picture, Point

CHANGED = 6  # levels by which a cell with part of a bean in it differs from the bare table
MARGIN = 3  # cells
SPREAD = 25.0  # millimetres between the beans of one handful, at most
UNMOVED = 0.5  # of a bean's width
COUNTED = 0.95  # the chance of being exact from which a count is given as one
MOST_READINGS = 24
CONFIDENCE = 0.99
SMALLER_THAN_A_CHIP = 0.8


class View(NamedTuple):
    """One look. Its grids have a value for each cell of the thumbnail."""

    picture: Picture  # in the light that the camera saw
    thumbnail: Thumbnail
    to_picture: Mapping  # from the table
    camera: CameraModel | None  # in the table's pixels
    paper: Grid | None  # the colour of the cards
    area: Grid  # that is being read
    covered: Grid  # by a card, a chip or an arm


@dataclass(frozen=True, slots=True, eq=False)
class _Piece:
    """A clump, in the table's pixels."""

    clump: Clump
    at: Point
    outline: Grid
    scale: float  # pixels to a millimetre
    handful: int = 0

    @property
    def width(self) -> float:
        return math.sqrt(cv2.contourArea(self.outline) + 1)


class Handfuls:
    """A bean belongs to the handful that it came with, so winnings that are laid beside a bet stay apart from it."""

    def __init__(self) -> None:
        self._lying: list[_Piece] = []
        self._lit: tuple[Grid | None, Grid] | None = None  # the cards' colour when last measured, and the table's then

    def see(self, view: View, kinds: Sequence[Kind], surface: Surface) -> tuple[tuple[ChipStack, ...], Grid]:
        """The handfuls in the area, and the cells that any bean covers."""
        to_cells = view.to_picture.then(Mapping(1 / view.thumbnail.cell))
        colours, clear = self._in_this_light(kinds, view.paper, surface.bare), view.area & ~view.covered
        surface.take_as_bare(view.thumbnail.levels, _left_behind(view.thumbnail.levels, surface.bare, colours) & clear)

        def outline(piece: _Piece) -> Grid:
            return cv2.transform(piece.outline, to_cells.matrix).astype(np.int32)

        def is_in(cells: Grid, piece: _Piece) -> bool:
            columns, rows = outline(piece).reshape(-1, 2).clip(0, np.subtract(cells.shape[::-1], 1)).T
            return bool(cells[rows, columns].all())

        # Hidden is not gone. One that is read with its rim just out of the clear is kept, and not found twice.
        kept = [piece for piece in self._lying if not is_in(clear, piece)]
        found = [piece for piece in _pieces(view, kinds, colours, surface.bare) if is_in(clear, piece)]
        self._lying = kept + _in_handfuls([new for new in found if not _same(new, kept)], self._lying)

        handfuls: dict[int, list[_Piece]] = {}
        for piece in self._lying:
            handfuls.setdefault(piece.handful, []).append(piece)
        stacks = tuple(stack for stack in map(_stack, handfuls.values()) if marked(clear, to_cells, stack.at))
        cells = np.zeros(clear.shape, np.uint8)
        for piece in self._lying:
            cv2.fillPoly(cells, [outline(piece)], [1])
        return stacks, grown(cells.view(bool), 1)

    def _in_this_light(self, kinds: Sequence[Kind], paper: Grid | None, bare: Grid) -> list[Grid]:
        """The cards show how the light differs from the lesson's, and the table how it has changed since."""
        table = np.median(bare[::8, ::8], (0, 1))
        if self._lit is None or self._lit[0] is not paper:
            self._lit = paper, table
        return [kind.colour + table - self._lit[1] + (0 if paper is None else paper - kind.paper) for kind in kinds]


def may_be_a_chip(kinds: Sequence[Kind], camera: CameraModel | None, length: int) -> Callable[[ChipStack], bool]:
    """A button can pass for a small chip. `length` is the picture's."""

    def is_large_enough(stack: ChipStack) -> bool:
        scale = float(camera.scale(stack.at)) if camera else kinds[0].scale * length
        return 2 * stack.radius > SMALLER_THAN_A_CHIP * CHIP_DIAMETER * scale

    return is_large_enough


def _left_behind(levels: Grid, bare: Grid, colours: Sequence[Grid]) -> Grid:
    """The cells where a bean lay when the bare table was first seen, and no longer does."""
    cells = strongest(np.abs(levels - bare)) > CHANGED
    then, now = (np.min([distance(grid[cells], colour) for colour in colours], 0) for grid in (bare, levels))
    cells[cells] = 2 * then < now
    return np.asarray(cells)


def _pieces(view: View, kinds: Sequence[Kind], colours: Sequence[Grid], bare: Grid) -> Iterator[_Piece]:
    cell, to_table = view.thumbnail.cell, view.to_picture.inverse()
    changed = (strongest(np.abs(view.thumbnail.levels - bare)) > CHANGED) & view.area & ~view.covered
    boxes = [padded((x, y, x + w, y + h), MARGIN, bare.shape) for x, y, w, h, _ in blobs(changed)[1][1:].tolist()]
    # A cell at the edge of a printed motif is a blend, and its pixels are the colours to either side.
    tables = [bare, cv2.erode(bare, square(3)), cv2.dilate(bare, square(3))]
    for box in merged(boxes, 0):
        left, top, right, bottom = (round(side * cell) for side in box)
        levels = levels_of(view.picture[top:bottom, left:right])
        contrast = contrast_with(levels, [_enlarged(table, box, levels) for table in tables])
        contrast *= _enlarged(grown(changed, 1), box, levels) > 0
        onto_table = Mapping(1, complex(left, top)).then(to_table)
        for kind, found in zip(kinds, coloured_blobs(levels, contrast, colours), strict=True):
            if found:
                scale = _scale(view, kind, onto_table(middle(blob.at for blob in found)))
                for clump in clumps_of(kind.name, found, kind.area * (scale * view.to_picture.scale) ** 2):
                    outline = cv2.transform(clump.blob.outline.astype(np.float32), onto_table.matrix)
                    yield _Piece(clump, onto_table(clump.blob.at), outline, scale)


def _enlarged(grid: Grid, box: Box, like: Grid) -> Grid:
    left, top, right, bottom = box
    return cv2.resize(grid[top:bottom, left:right].astype(np.float32), like.shape[1::-1])


def _scale(view: View, kind: Kind, at: Point) -> float:
    """The table's pixels to a millimetre, by area."""
    if view.camera is None:
        return float(kind.scale * max(view.picture.shape[:2]) / view.to_picture.scale)
    return math.sqrt(abs(np.linalg.det(view.camera.stretch(at))))


def _same(piece: _Piece, known: Sequence[_Piece]) -> _Piece | None:
    near = (other for other in known if math.dist(piece.at, other.at) < UNMOVED * min(piece.width, other.width))
    return next(near, None)


def _in_handfuls(found: Sequence[_Piece], before: Sequence[_Piece]) -> list[_Piece]:
    """Those that lay there before keep their handful. New ones that lie together make another."""
    old: list[_Piece] = []
    new: list[list[_Piece]] = []
    for piece in found:
        if earlier := _same(piece, before):
            old.append(replace(piece, at=earlier.at, handful=earlier.handful))
            continue
        beside = [group for group in new if any(_are_together(piece, other) for other in group)]
        new = [*(group for group in new if group not in beside), [piece, *(each for group in beside for each in group)]]
    first = 1 + max((piece.handful for piece in before), default=0)
    return old + [replace(piece, handful=number) for number, group in enumerate(new, first) for piece in group]


def _are_together(one: _Piece, other: _Piece) -> bool:
    return math.dist(one.at, other.at) - (one.width + other.width) / 2 < SPREAD * one.scale


def _stack(handful: Sequence[_Piece]) -> ChipStack:
    """It stands on its middle bean, where the follower will see the table change."""
    centre = middle(piece.at for piece in handful)
    anchor = min(handful, key=lambda piece: (round(math.dist(piece.at, centre), 3), piece.at))
    readings: dict[Colours, float] = {(): 1.0}
    for piece in handful:
        readings = _with(readings, piece.clump)
    ranked = tuple(sorted(readings.items(), key=lambda reading: (-reading[1], len(reading[0]))))
    colours, chance = ranked[0]
    known = not any(piece.clump.heap for piece in handful)
    radius = CHIP_DIAMETER / 2 * anchor.scale
    return ChipStack(anchor.at, radius, colours, CONFIDENCE, chance >= COUNTED, named=known, readings=ranked)


def _with(readings: dict[Colours, float], clump: Clump) -> dict[Colours, float]:
    more: defaultdict[Colours, float] = defaultdict(float)
    for colours, chance in readings.items():
        for number, share in clump.chances.items():
            more[tuple(sorted((*colours, *[clump.name] * number)))] += chance * share
    return dict(sorted(more.items(), key=lambda reading: -reading[1])[:MOST_READINGS])
