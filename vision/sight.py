"""What the recogniser sees in one picture. Positions are pixels of that picture, x then y."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from upcard.engine.cards import RANKS, SUITS, Card

Picture = NDArray[np.uint8]  # rows, columns, BGR
Point = tuple[float, float]
Box = tuple[int, int, int, int]  # left, top, right, bottom
Halves = tuple[Point, Point]  # the steps from a card's middle to the middles of one end and of one side
Colours = tuple[str, ...]  # one name a chip, from the top down


@dataclass(frozen=True, slots=True)
class Corner:
    """One corner index: a rank above a suit."""

    top: Point  # of the rank
    bottom: Point  # of the suit
    centre: Point  # of its card, as guessed from this corner alone
    halves: Halves  # likewise: to the end and to the side that are away from this corner
    ranks: tuple[float, ...]  # probabilities, in the order of RANKS
    suits: tuple[float, ...]  # probabilities, in the order of SUITS
    confidence: float  # that this is an index at all
    on_right: float = 0.0  # the probability that it is a right-hand corner, which only four-corner decks print

    @property
    def at(self) -> Point:
        return (self.top[0] + self.bottom[0]) / 2, (self.top[1] + self.bottom[1]) / 2

    @property
    def height(self) -> float:
        return math.dist(self.top, self.bottom)

    @property
    def card(self) -> Card:
        return Card(RANKS[int(np.argmax(self.ranks))], SUITS[int(np.argmax(self.suits))])


@dataclass(frozen=True, slots=True)
class SeenCard:
    """One physical face-up card: an outline, with every index of it that shows."""

    card: Card
    confidence: float
    at: Point
    corners: tuple[Corner, ...]

    @property
    def presence(self) -> float:
        """The chance that a card is there, whatever its name."""
        return 1 - math.prod(1 - corner.confidence for corner in self.corners)

    @property
    def halves(self) -> Halves:
        """Its outline, hidden parts included, as its corners agree on it."""
        each = np.array([corner.halves for corner in self.corners])
        end, side = (each * np.sign((each * each[0]).sum(2, keepdims=True))).mean(0).tolist()
        return tuple(end), tuple(side)


@dataclass(frozen=True, slots=True)
class Back:
    """A face-down card, or a deck."""

    at: Point
    box: Box
    confidence: float


@dataclass(frozen=True, slots=True)
class ChipStack:
    """One chip, or several on top of each other."""

    at: Point  # the middle of the top face
    radius: float
    colours: Colours
    confidence: float  # that these are chips
    counted: bool  # false when the view cannot tell how many lie under the top one: `colours` is then a guess
    tilt: float = 0.0  # degrees between the camera's line of sight and the vertical
    named: bool = True  # false when a colour is a guess
    lean: complex = 0j  # as this stack alone shows it: its tilt, in the direction from its top to its base
    readings: tuple[tuple[Colours, float], ...] = ()  # what `colours` may be, each with its chance, if known


@dataclass(frozen=True, slots=True)
class Sight:
    cards: tuple[SeenCard, ...] = ()
    backs: tuple[Back, ...] = ()
    chips: tuple[ChipStack, ...] = ()
