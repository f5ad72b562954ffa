"""The shape of a picture. Marks are fractions of it, so they fit no other."""

import math

from upcard.vision.sight import Picture

SAME_SHAPE = 0.03  # the most that two sizes of one view differ in their proportions
OTHER_SHAPE = "The picture is not the shape that the seats were marked on: turn the camera back, or mark them again."


def shape_of(picture: Picture) -> float:
    return float(picture.shape[1] / picture.shape[0])


def is_same_shape(one: float | None, other: float | None) -> bool:
    """A shape that is not known differs from none."""
    return one is None or other is None or math.isclose(one, other, rel_tol=SAME_SHAPE)
