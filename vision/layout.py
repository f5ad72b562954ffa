"""Where things are on the table, as fractions of the picture's width and height."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from upcard.vision.sight import Point


@dataclass(frozen=True, slots=True)
class Seat:
    player: str
    cards_at: Point  # where the first card lands
    bet_at: Point | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    dealer_at: Point
    seats: tuple[Seat, ...]  # in playing order
    chips: Mapping[str, Fraction] = field(default_factory=dict)  # value by colour; empty for beans or buttons
