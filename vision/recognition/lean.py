"""The camera's slant at each place on the table, as the chips there show it.

A lean is a complex number: its length is the tilt in degrees off vertical, and it points down a stack.
"""

from collections.abc import Callable
from dataclasses import replace

from upcard.models.weights.formats import Array
from upcard.vision.geometry import agreed_lean, foreshortening
from upcard.vision.places import Places
from upcard.vision.recognition.indices import point
from upcard.vision.sight import Corner, Point, SeenCard

Leaning = Callable[[Point], complex | None]

REMEMBERED, NEAREST, FEWEST = 80, 7, 3  # places
AGREEING = 9.0  # degrees, within which most of the nearest must lie


def unknown_lean(_: Point) -> None:
    return None


class Leans:
    """One chip is sometimes fitted upside down or as if from overhead, but its neighbours outvote it."""

    def __init__(self) -> None:
        self._places = Places[complex](REMEMBERED)

    def learn(self, at: Point, radius: float, lean: complex) -> None:
        self._places.vote({at: lean}, radius)

    def at(self, at: Point) -> complex | None:
        near = list(self._places.nearest(at, NEAREST).values())
        return agreed_lean(near, AGREEING) if len(near) >= FEWEST else None


def slanted_corner(corner: Corner, slant: Array) -> Corner:
    top, bottom, centre = (point(slant @ each) for each in (corner.top, corner.bottom, corner.centre))
    return replace(corner, top=top, bottom=bottom, centre=centre)


def slanted_card(card: SeenCard, lean: complex | None) -> SeenCard:
    slant = foreshortening(lean)
    corners = tuple(slanted_corner(corner, slant) for corner in card.corners)
    return replace(card, at=point(slant @ card.at), corners=corners, lean=lean or 0j)
