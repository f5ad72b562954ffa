"""Where else the camera could stand: every position near by is tried on the camera model.

Places on the table are complex numbers, in millimetres from the point below the camera as it stands now.
"""

from dataclasses import dataclass

import numpy as np

from upcard.models.weights.formats import Array

STEP = 50
HEIGHTS = np.arange(300, 1250, STEP)
BACKWARDS = np.arange(-500, 850, STEP)
TO_SPARE = 1.04  # so that a move which is made roughly is still enough
SHOULDER = 250  # the least that a camera stands behind the dealer's cards


@dataclass(frozen=True, slots=True)
class Needs:
    """What a camera must see, and how well."""

    outline: Array  # places that must be in the picture
    cards: Array
    indices: Array  # the step along the index of a card at each of those
    least_index: float  # pixels
    stacks: Array
    least_tilts: Array  # degrees off vertical, at each of those
    most_tilt: float
    least_scale: float  # pixels to a millimetre at a stack


@dataclass(frozen=True, slots=True)
class Lens:
    focal: float  # pixels
    across: float  # the picture's width, as the camera stands
    upright: float


def nearest_stand(
    needs: Needs, lens: Lens, height: float, facing: complex, overhead: bool
) -> tuple[float, float] | None:
    """The shortest move that meets every need, as how far up and how far back. The camera is aimed afresh there."""
    ups = np.round((HEIGHTS - height) / STEP) * STEP
    up, back = (each.ravel() for each in np.meshgrid(ups, [0] if overhead else BACKWARDS))
    margins = _margins(needs, lens, -back * facing, height + up, facing)
    enough = margins >= min(TO_SPARE, margins.max())
    best = np.argmin(np.where(enough, np.abs(up) + np.abs(back), np.inf))
    return (float(up[best]), float(back[best])) if margins[best] >= 1 else None


def stand_behind(needs: Needs, lens: Lens, dealer: complex, facing: complex) -> tuple[float, float] | None:
    """The best place on the dealer's side, if any meets every need: its height, and how far behind their cards."""
    height, back = (each.ravel() for each in np.meshgrid(HEIGHTS, BACKWARDS[BACKWARDS >= SHOULDER]))
    margins = _margins(needs, lens, dealer - back * facing, height, facing)
    best = margins.argmax()
    return (float(height[best]), float(back[best])) if margins[best] >= 1 else None


def _margins(needs: Needs, lens: Lens, feet: Array, heights: Array, facing: complex) -> Array:
    """For each position, the least of what it gives over what is needed."""
    height = heights[:, None]

    def ahead_and_aside(places: Array) -> Array:
        return np.asarray((places - feet[:, None]) / facing)

    outline = ahead_and_aside(needs.outline)
    bearings, rises = np.angle(outline), np.arctan2(outline.real, height)
    # Seen from nearly overhead, a bearing means little, and the camera is tipped sideways rather than turned.
    turn = np.exp(-1j * _midway(bearings) * (outline.real.min(1, keepdims=True) > 0))
    tilt = _midway(rises)

    def project(places: Array) -> tuple[Array, Array]:
        """Pixels from the middle of the picture, and pixels to a millimetre."""
        seen = ahead_and_aside(places) * turn
        scale = lens.focal / np.maximum(seen.real * np.sin(tilt) + height * np.cos(tilt), 1)
        return scale * (seen.imag + 1j * (seen.real * np.cos(tilt) - height * np.sin(tilt))), scale

    pixels = project(needs.outline)[0]
    framed = np.minimum(lens.across / np.ptp(pixels.real, axis=1), lens.upright / np.ptp(pixels.imag, axis=1))
    indices = np.abs(project(needs.cards + needs.indices)[0] - project(needs.cards)[0]) / needs.least_index
    tilts = np.degrees(np.arctan2(np.abs(ahead_and_aside(needs.stacks)), height))
    scales = project(needs.stacks)[1] / needs.least_scale
    margins = framed[:, None], indices, tilts / needs.least_tilts, needs.most_tilt / np.maximum(tilts, 1), scales
    return np.asarray(np.hstack(margins).min(1))


def _midway(angles: Array) -> Array:
    return np.asarray((angles.min(1, keepdims=True) + angles.max(1, keepdims=True)) / 2)
