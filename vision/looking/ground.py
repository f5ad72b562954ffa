"""The table's surface at one look, as plain grids: it can be stored, and thought through again later."""

import math
from dataclasses import dataclass

from upcard.vision.look import Cover, Reach
from upcard.vision.looking.registration import Mapping
from upcard.vision.looking.thumbnail import Grid
from upcard.vision.sight import Point


@dataclass(frozen=True, slots=True, eq=False)
class GroundMap:
    """Each grid has a value for each cell of the thumbnail."""

    to_cells: Mapping
    read: Grid
    covers: Grid
    changed_at: Grid
    reached_at: Grid  # minus infinity where no arm has been
    reached_from: Grid  # the cell at which that arm came into the picture, as x + yj

    def was_read(self, at: Point) -> bool:
        return marked(self.read, self.to_cells, at)

    def cover(self, at: Point) -> Cover:
        cell = cell_of(self.read, self.to_cells, at)
        return Cover.BARE if cell is None else Cover(self.covers[cell])

    def changed(self, at: Point) -> float:
        return float(self.changed_at[cell_of(self.read, self.to_cells, at) or (0, 0)])

    def last_reach(self, at: Point) -> Reach | None:
        cell = cell_of(self.read, self.to_cells, at)
        if cell is None or math.isinf(self.reached_at[cell]):
            return None
        origin = complex(self.reached_from[cell])
        return Reach(float(self.reached_at[cell]), self.to_cells.inverse()((origin.real, origin.imag)))


def cell_of(grid: Grid, to_cells: Mapping, at: Point) -> tuple[int, int] | None:
    x, y = to_cells(at)
    return (int(y), int(x)) if 0 <= y < grid.shape[0] and 0 <= x < grid.shape[1] else None


def marked(mask: Grid, to_cells: Mapping, at: Point) -> bool:
    cell = cell_of(mask, to_cells, at)
    return cell is not None and bool(mask[cell])
