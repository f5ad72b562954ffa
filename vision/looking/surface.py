"""What the bare table looks like, and so what is lying on it or reaching over it."""

from typing import NamedTuple

import cv2
import numpy as np

from upcard.vision.look import Cover, Patch
from upcard.vision.looking.thumbnail import (
    Grid,
    blob_numbers,
    edges,
    grown,
    opened,
    overwrite,
    rim,
    square,
    strongest,
)
from upcard.vision.sight import Point

# How far from bare table a cell must be, in levels. A shadow is darker, but keeps its colour.
TINTED = 8
BRIGHTER = 13
DARKER = 36
SAME = 5
ASKEW = 2  # cells by which the table may still be out of place once a camera's move is undone
LIGHT_STEP, LIGHT_SPAN = 8, 11  # light is the median over 11 samples, 8 cells apart: wider than any hand of cards
ARM_WIDTH = 0.16  # card lengths: anything thinner is the fringe of a card
ARM_AREA = 0.4  # square card lengths
FURNITURE = 180.0  # seconds: an "arm" that stays this long is something put down at the table's edge
SHARPER = 4  # levels by which a real thing's outline is sharper than the table under it
HEMMED_IN = 6  # of a cell's eight neighbours
ROUGH = 8  # levels between neighbouring cells, from which a table has a grain
SMOOTH = 0.3  # the most of that grain that an arm shows
PATCH_WIDTH, PATCH_AREA = 0.16, 0.06  # card lengths: half a chip, or the edge of a card in a cascade
CARD_EDGE = 0.6  # card lengths: longer than a white chip
CARD_WHITE = 9  # levels by which an unread card may differ from the recognised ones


class Contrast(NamedTuple):
    """How a frame differs from the bare table."""

    marked: Grid  # with every thin line and speck
    something: Grid
    brightness: Grid


class Surface:
    """Grids and points are in thumbnail cells."""

    def __init__(self, levels: Grid, seconds: float) -> None:
        self._bare: Grid = levels.astype(np.int16)
        self._rim = rim(levels.shape)
        self._occupied: Grid = np.zeros(levels.shape[:2], bool)
        self._free_at = np.full(levels.shape[:2], seconds)
        self._forget_doubts()

    @property
    def bare(self) -> Grid:
        return self._bare.copy()

    def _forget_doubts(self) -> None:
        # An arm that shows no outline can be taken for table. What it replaced is kept for a while.
        self._replaced, self._replaced_at = self._bare.copy(), np.full(self._bare.shape[:2], -np.inf)

    def move(self, matrix: Grid, levels: Grid) -> None:
        """The camera moved. Table that has only now come into view is taken as bare.

        The move is never undone to the cell, so what was bare and may only have shifted is remembered afresh.
        """
        size = levels.shape[1], levels.shape[0]
        self._bare = cv2.warpAffine(
            self._bare, matrix, size, levels.astype(np.int16), cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT
        )
        self._occupied = cv2.warpAffine(self._occupied.view(np.uint8), matrix, size, None, cv2.INTER_NEAREST).view(bool)
        near = square(2 * ASKEW + 1)
        strange = np.maximum(levels - cv2.dilate(self._bare, near), cv2.erode(self._bare, near) - levels)
        overwrite(self._bare, levels, ~grown(self._occupied | opened(strongest(strange) > TINTED, 3), 1))
        self._rim = rim(levels.shape)
        self._free_at = np.full(levels.shape[:2], self._free_at.max())
        self._forget_doubts()

    def compare(self, levels: Grid, known: Grid, seconds: float) -> Contrast:
        """`known` marks the cards and chips that were recognised."""
        light = self._light(levels, known)
        self._bare += light
        self._replaced += light
        if (doubted := self._doubted(seconds)).any():
            self._restore(levels, doubted & ~known)
        marked, brightness = _unlike_table(levels - self._bare)
        return Contrast(marked, opened(_without_pinholes(marked), 3), brightness)

    def strange(self, contrast: Contrast, known: Grid, card: float) -> Grid:
        """The cells that hold neither table, nor anything recognised, nor an arm."""
        strange: Grid = contrast.marked & ~known & ~self._arms(contrast.something & ~known, card)
        return strange

    def survey(
        self, levels: Grid, contrast: Contrast, known: Grid, moving: Grid, unread: Grid, seconds: float, card: float
    ) -> Grid:
        """Each cell's Cover. What is taken for table is remembered as it looks now, unless it has yet to be read."""
        _, something, brightness = contrast
        grain, bare_grain = edges(levels), edges(self._bare)
        sharpness = grain - bare_grain
        smooth_arms = self._smooth_arms(grain, bare_grain, something & ~known, card) & ~known
        something = something | smooth_arms
        blurred = something & ~_outlined(something, sharpness, known)
        stale = grown(blurred & ~self._coloured(levels, blurred & ~known, something | known), 1) & ~smooth_arms
        stale |= self._free_at < seconds - FURNITURE
        stale &= ~known & ~moving
        # A hand shows little outline on wood, and would take the chips that it is putting down with it.
        settled = stale & ~_holding(stale | something & ~known, opened(moving, 3)) & ~unread
        dim = opened((brightness < -BRIGHTER) & ~something, 3)  # a shadow, or skin on wood of the same hue
        something = (something | _outlined(dim, sharpness, known)) & ~stale
        arms = self._arms(something & ~known, card)
        self._free_at[~arms] = seconds
        plain = ~grown(something | known | moving, 1) & (np.abs(brightness) < SAME)
        fresh = settled & ~self._doubted(seconds)
        self._replaced_at[fresh] = seconds
        overwrite(self._replaced, self._bare, fresh)
        overwrite(self._bare, levels, plain | settled)

        cover = np.where(something, np.uint8(Cover.UNKNOWN), np.uint8(Cover.BARE))
        cover[known] = Cover.KNOWN
        cover[arms | opened(moving, 3)] = Cover.HIDDEN
        self._occupied = cover != Cover.BARE
        return cover

    def take_as_bare(self, levels: Grid, cells: Grid) -> None:
        overwrite(self._bare, levels, cells)

    def is_cloth(self, levels: Grid, at: Point, radius: float, printed: bool = False) -> bool:
        """Is this just the table? The gap between three chips can look like a fourth, and so can a `printed` motif."""
        x, y, reach = int(at[0]), int(at[1]), int(radius) + 1
        if min(x, y) < reach or x + reach >= levels.shape[1] or y + reach >= levels.shape[0]:
            return False
        middle, disc = np.s_[y - 1 : y + 2, x - 1 : x + 2], np.s_[y - reach : y + reach + 1, x - reach : x + reach + 1]
        unchanged = np.median(np.abs(levels[middle] - self._bare[middle]).max(axis=2)) < SAME
        # Chips that were there from the first frame are part of the bare picture, but they have outlines.
        return bool(unchanged and (printed or edges(np.ascontiguousarray(self._bare[disc])).max() < 2 * BRIGHTER))

    def shows_through(self, levels: Grid, at: Point) -> bool:
        """Does some of the table show at this very place, in light or in shade?"""
        x, y = max(int(at[0]), 1), max(int(at[1]), 1)
        middle = np.s_[y - 1 : y + 2, x - 1 : x + 2]
        off = levels[middle] - self._bare[middle]
        return bool(off.size and _unlike_table(off)[0].mean() < 0.7)

    def _doubted(self, seconds: float) -> Grid:
        return self._replaced_at > seconds - FURNITURE / 2

    def _restore(self, levels: Grid, doubted: Grid) -> None:
        showing = doubted & (strongest(np.abs(levels - self._replaced)) < TINTED)
        self._replaced_at[showing] = -np.inf
        overwrite(self._bare, self._replaced, showing)

    def _light(self, levels: Grid, known: Grid) -> Grid:
        """How the light has changed across the table since the last survey."""
        samples = np.s_[LIGHT_STEP // 2 :: LIGHT_STEP, LIGHT_STEP // 2 :: LIGHT_STEP]
        change = levels[samples] - self._bare[samples]
        if not change.size:
            return np.zeros_like(self._bare)
        change[known[samples]] = np.median(change, axis=(0, 1))
        # Mirrored, or an arm at the picture's edge would outvote the table there.
        margin = LIGHT_SPAN // 2
        padded = np.pad((change + 128).clip(0, 255).astype(np.uint8), ((margin,) * 2, (margin,) * 2, (0, 0)), "reflect")
        smooth = cv2.medianBlur(padded, LIGHT_SPAN)[margin:-margin, margin:-margin]
        return cv2.resize(smooth, (levels.shape[1], levels.shape[0])).astype(np.int16) - 128

    def _coloured(self, levels: Grid, mask: Grid, taken: Grid) -> Grid:
        """The blobs whose colour stands out from the table around them, as the table there did not.

        On a busy cloth a chip has no sharper outline than the pattern.
        """
        if not mask.any():
            return mask
        numbers = blob_numbers(mask)
        around = cv2.dilate(numbers.astype(np.uint16), square(5)) * ~taken

        def standing_out(grid: Grid) -> Grid:
            off = _mean_colours(grid, numbers, numbers.max()) - _mean_colours(grid, around, numbers.max())
            return np.asarray(np.abs(off - off.mean(1, keepdims=True)).max(1))

        return mask & (standing_out(levels) > standing_out(self._bare) + TINTED).take(numbers)

    def _smooth_arms(self, grain: Grid, bare_grain: Grid, strange: Grid, card: float) -> Grid:
        """On stone or grained wood an arm has no sharper outline than the table, but it hides the grain."""
        usual = min(np.median(each[::LIGHT_STEP, ::LIGHT_STEP]) for each in (grain, bare_grain))
        if usual < ROUGH:
            return np.zeros_like(strange)
        most = SMOOTH * np.minimum(cv2.blur(bare_grain, (5, 5)), usual)
        # A printed cloth is smooth between its motifs with no arm over it.
        smooth = grown(opened(grain < most, 3) & ~opened(bare_grain < 2 * most, 3), 1)
        return _holding(self._arms(strange | smooth, card), smooth)

    def _arms(self, strange: Grid, card: float) -> Grid:
        if not strange[self._rim].any():
            return np.zeros_like(strange)
        numbers, arms = blob_numbers(opened(strange, ARM_WIDTH * card)), np.zeros_like(strange)
        for number in set(numbers[self._rim].tolist()) - {0}:
            if np.count_nonzero(blob := numbers == number) > ARM_AREA * card**2:
                arms |= blob
        return grown(arms, 1)


def _unlike_table(off: Grid) -> tuple[Grid, Grid]:
    """Which cells differ from the bare table by more than a shadow would, and how much brighter each is."""
    blue, green, red = np.ascontiguousarray(off.transpose(2, 0, 1))
    brightness = green // 3 + (blue + red) // 3
    most, least = np.maximum(np.maximum(blue, green), red), np.minimum(np.minimum(blue, green), red)
    tint = np.maximum(most - brightness, brightness - least)
    return (tint > TINTED) | (brightness > BRIGHTER) | (brightness < -DARKER), brightness


def _without_pinholes(mask: Grid) -> Grid:
    """A chip's print matches a speckled table here and there."""
    neighbours = cv2.boxFilter(mask.view(np.uint8), -1, (3, 3), normalize=False)
    return np.asarray(mask | (neighbours >= HEMMED_IN))


def _outlined(mask: Grid, sharpness: Grid, known: Grid) -> Grid:
    """The blobs that have an outline of their own. A pool of light or shade has none, and nor has the place of a
    thing that was mistaken for table. A chip or card that one touches lends it none."""
    if not (strange := mask & ~known).any():
        return mask
    numbers = blob_numbers(strange)
    outline = strange & grown(~mask & ~known, 1)
    votes = np.where(sharpness[outline] > SHARPER, 1, np.where(sharpness[outline] < -SHARPER, -1.5, -0.5))
    real: Grid = np.bincount(numbers[outline], votes, numbers.max() + 1) >= 0
    return mask & real.take(numbers)


def _mean_colours(grid: Grid, numbers: Grid, highest: int) -> Grid:
    """A row for each blob number."""
    cells = np.flatnonzero(numbers > 0)
    owners = numbers.take(cells)
    sums = [np.bincount(owners, channel, highest + 1) for channel in grid.reshape(-1, 3).take(cells, 0).T]
    return np.asarray(np.transpose(sums / np.bincount(owners, minlength=highest + 1).clip(1)))


def _holding(mask: Grid, cells: Grid) -> Grid:
    """The blobs that hold any of these cells."""
    if not (held := mask & cells).any():
        return held
    numbers = blob_numbers(mask)
    return np.asarray(np.bincount(numbers[held], minlength=numbers.max() + 1) > 0).take(numbers)


def unread_patches(levels: Grid, cover: Grid, white: Grid | None, card: float) -> list[Patch]:
    """`white` is the colour of the cards that were recognised."""
    strange = opened((cover == Cover.UNKNOWN) & ~grown(cover == Cover.HIDDEN, card / 4), PATCH_WIDTH * card)
    if not strange.any():
        return []
    numbers, cells = blob_numbers(strange), np.flatnonzero(strange)
    owners, patches = numbers.take(cells), []
    for number in np.flatnonzero(np.bincount(owners) > PATCH_AREA * card**2):
        rows, columns = np.divmod(cells[owners == number], strange.shape[1])
        papery = white is not None and np.abs(stock_colour(levels[rows, columns]) - white).max() < CARD_WHITE
        long = max(np.ptp(rows), np.ptp(columns)) + 1 > CARD_EDGE * card
        patches.append(Patch((float(columns.mean()) + 0.5, float(rows.mean()) + 0.5), bool(papery and long)))
    return patches


def stock_colour(cells: Grid) -> Grid:
    """The colour of a card's paper, from cells that also hold its ink."""
    return np.asarray(np.percentile(cells, 75, axis=0))
