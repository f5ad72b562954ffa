"""Motion gating: which places have changed since they were last read, and are now still."""

import cv2
import numpy as np

from upcard.vision.looking.ground import GroundMap
from upcard.vision.looking.registration import Mapping
from upcard.vision.looking.thumbnail import (
    Grid,
    Thumbnail,
    blob_numbers,
    difference,
    edges,
    exposed_like,
    grown,
    opened,
    overwrite,
    rim,
)
from upcard.vision.sight import Box

MOVED = 9  # levels between two frames: about 15% in brightness, well above sensor and compression noise
CHANGED = 10  # levels since the place was last read
REPLACED = 30  # levels: more than a change of light explains
JUST_HANDLED = 1.5  # seconds
GAP = 2.5  # seconds with no frame, or with the very same one, in which a card or a stake can come and go
STILL = 0.09  # seconds without movement before a place is read
PATIENCE = 0.45  # seconds that a still place waits for movement beside it to stop
LASTING = 1.3  # seconds for which a change outside the play area must last, and between readings of those
SMALLEST = 0.02  # of a square card length: one more chip on a stack, seen from an angle
INK = 4  # how many cells a wholly changed one counts for, just after an arm: white on white shows only its pips
NEIGHBOURS = 0.15  # card lengths: changes this close together are one change
NEAR_ARM = 0.4  # of the picture's long side: an arm that passes close to the lens is this wide
OUTLINE = 20  # levels between neighbouring cells that make an outline
TILES = 8  # a side: an upset is judged tile by tile
TELLING = 0.015  # the share of a tile that must be outlines for it to tell anything
UPSET_TILE, UPSET = 0.3, 0.65  # the share of a tile's outlines, and of the tiles, that an upset changes
SUSPECT = 0.3  # of the tiles: a bump may change no more, on a cloth with a faint grain


class MotionGate:
    """Boxes and grids are in thumbnail cells."""

    def __init__(self, first: Thumbnail, seconds: float) -> None:
        shape = first.levels.shape[:2]
        self._previous, self._read = first.levels, first.levels.copy()
        self._outlines: Grid = edges(first.levels) > OUTLINE
        self._rim = rim(shape)
        self._seconds = self._differed_at = seconds
        self.resumed_at = -np.inf  # when the picture last came back after a gap
        self._arm_at = -np.inf  # anywhere: a quick hand can come and go between two frames
        self._moved_at = np.full(shape, -np.inf)
        self._as_read_at = np.full(shape, seconds)  # when each cell last needed no reading
        self._play_area: Grid | None = None
        self._owed = np.zeros(shape, bool)  # could not be seen when its surroundings were read
        self._changed = np.zeros(shape, bool)
        self.moving = np.zeros(shape, bool)
        self.unread = np.zeros(shape, bool)  # had changed by the last look, which did not read it
        self._changed_at = np.full(shape, seconds)
        self.reached_at = np.full(shape, -np.inf)
        self.reached_from = np.zeros(shape, np.complex64)  # x + yj

    def watch(self, thumbnail: Thumbnail, seconds: float, card: float, play_area: Grid | None = None) -> list[Box]:
        """The places that are ready to be read. `card` is a card's length in cells.

        Outside the play area most changes are hands that shift or pass, so those that last are read together.
        """
        outskirts_due = seconds // LASTING != self._seconds // LASTING
        levels, self._seconds = thumbnail.levels, seconds
        moved = opened(difference(levels, self._previous) > MOVED, 3 if card > 24 else 1)
        if not np.array_equal(levels, self._previous):
            if seconds - self._differed_at > GAP:
                self.resumed_at = seconds
            self._differed_at = seconds
        self._previous = levels
        self._moved_at[moved] = seconds
        self.moving = self._moved_at > seconds - STILL
        change = difference(levels, self._read)
        self._changed = change > CHANGED
        waiting = self._changed | self._owed
        np.putmask(self._as_read_at, ~waiting, seconds)
        self._play_area = play_area
        cells = np.flatnonzero(waiting)
        inked = (change.take(cells) > REPLACED) & (self._arm_at > seconds - JUST_HANDLED)
        weights = np.where(inked, INK, 1)
        if weights.sum() < SMALLEST * card**2:
            return []
        numbers = blob_numbers(grown(waiting, NEIGHBOURS * card / 2))
        self._note_arms(numbers, card)
        if play_area is not None:
            due = play_area.take(cells) | (outskirts_due & (self._as_read_at.take(cells) < seconds - LASTING))
            cells, weights = cells[due], weights[due]
        return self._ready(numbers, cells, weights, card)

    @property
    def upset(self) -> bool:
        """Has the whole picture changed, as it does when the camera or the light does, and as no hand can make it?"""
        return self._across(self._changed, UPSET)

    @property
    def maybe_bumped(self) -> bool:
        return self._across(self._changed, SUSPECT)

    @property
    def shaking(self) -> bool:
        return self._across(self.moving, UPSET)

    def _across(self, cells: Grid, share: float) -> bool:
        touched: Grid = self._outlines & cells
        if np.count_nonzero(touched) <= UPSET_TILE * share * np.count_nonzero(self._outlines):
            return False
        outlines, touched = (
            cv2.resize(mask.astype(np.float32), (TILES, TILES), interpolation=cv2.INTER_AREA)
            for mask in (self._outlines, touched)
        )
        telling = outlines > TELLING
        return bool(np.count_nonzero(telling & (touched > UPSET_TILE * outlines)) > max(share * telling.sum(), 3))

    def moved(self, matrix: Grid, thumbnail: Thumbnail, seconds: float) -> "MotionGate":
        """The gate for a camera that has moved. Places that look as they did keep their history."""
        gate, size = MotionGate(thumbnail, seconds), thumbnail.levels.shape[1::-1]
        read = cv2.warpAffine(self._read, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        history = cv2.warpAffine(self._changed_at, matrix, size, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
        same = ~grown(opened(difference(thumbnail.levels, read) > CHANGED, 3), 1)
        gate._changed_at[same] = history[same]
        gate.resumed_at = self.resumed_at
        return gate

    def changed_at(self, cell: tuple[int, int]) -> float:
        return self._seconds if self.moving[cell] else float(self._changed_at[cell])

    def ground(self, to_cells: Mapping, read: Grid, covers: Grid) -> GroundMap:
        """The history of every place as it stands now, which later frames do not alter."""
        changed_at = np.where(self.moving, self._seconds, self._changed_at)
        return GroundMap(to_cells, read, covers, changed_at, self.reached_at.copy(), self.reached_from.copy())

    def mark_read(self, area: Grid, upset: bool) -> None:
        """These cells have been read. What a lamp or a lens changed is no part of their history."""
        seen = area & ~self.moving
        changed, self.unread = seen & self._changed, ~seen & self._changed
        if upset:
            handled = self.reached_at > self._seconds - JUST_HANDLED
            changed &= handled | opened(difference(self._previous, self._read) > REPLACED, 3)
        self._changed_at[grown(changed, 1)] = self._seconds
        if self._play_area is not None and (late := changed & ~self._play_area).any():
            came_to_rest = np.maximum(self._moved_at[late], self._as_read_at[late]) + STILL
            self._changed_at[late] = came_to_rest.clip(max=self._seconds)
        self._as_read_at[seen] = self._seconds
        # Left as each part was read, the table would be a patchwork of exposures.
        self._read = exposed_like(self._previous, self._read)
        overwrite(self._read, self._previous, seen)
        self._owed[area] = self.moving[area]
        self._outlines = edges(self._read) > OUTLINE

    def _ready(self, numbers: Grid, cells: Grid, weights: Grid, card: float) -> list[Box]:
        owners, still_for = numbers.take(cells), self._seconds - self._moved_at.take(cells)
        sizes = np.bincount(owners, weights)
        boxes = []
        for number in np.flatnonzero(sizes >= SMALLEST * card**2):
            mine = owners == number
            if np.count_nonzero(mine & (still_for < STILL)) > SMALLEST * card**2 / 2:
                mine &= still_for >= PATIENCE
                if np.count_nonzero(mine) < 5 * SMALLEST * card**2:
                    continue
            ys, xs = np.divmod(cells[mine], numbers.shape[1])
            boxes.append((int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1))
        return boxes

    def _note_arms(self, numbers: Grid, card: float) -> None:
        """Remember where each arm came from: that tells the dealer taking a bet from a player taking it back."""
        on_rim = numbers[self._rim]
        for number in np.unique(on_rim[on_rim > 0]):
            rows, columns = (axis[on_rim == number] for axis in self._rim)
            one_arm = max(np.ptp(rows), np.ptp(columns)) < max(3 * card, NEAR_ARM * max(numbers.shape))
            if one_arm and np.count_nonzero(arm := numbers == number) > card**2 / 2:
                self.reached_at[arm] = self._arm_at = self._seconds
                self.reached_from[arm] = complex(int(columns.mean()), int(rows.mean()))
