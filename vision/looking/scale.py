"""How big cards are in the picture, so that a region can be read at one scale, and how far chips lean."""

import math
from collections import deque
from dataclasses import dataclass
from statistics import median

from upcard.vision.geometry import Footprint, dot, from_overhead, length_from_overhead, middle, minus, squash
from upcard.vision.places import Places, size_gradient
from upcard.vision.recognition.lean import Leans
from upcard.vision.sight import ChipStack, Point, SeenCard, Sight

REMEMBERED = 60  # cards
PLACES, ONE_PLACE = 80, 0.25  # that are remembered, and the size of each in card lengths
NEAREST = 5  # a tilted camera sees far cards smaller, so the scale at a place comes from the cards nearest to it
FEWEST_CHIPS = 3  # to show how sizes change across the table
SMALLEST = 0.4  # of the usual size: an arm may come from near the horizon
SURE = 0.65
PLAIN_INDEX = 0.97  # the confidence from which a lone index may set the scale
ENOUGH = 2  # sure cards before the scale counts as known
LARGEST_INDEX = 0.27  # card lengths
ENOUGH_TILTS = 5
PLAIN = 0.99  # the confidence that most designs are read with; a third of the readings must have it
TILT_RANGE = 28.0  # degrees: how much lower than usual the camera's view of a far chip can be
FAR_SIDE = 1.0  # camera heights: how much farther off than usual a chip can lie
# Guesses for the time before the first card.
CARD_PER_PICTURE = 0.06
CARD_PER_CHIP_RADIUS = 4.2
INDEX_PER_CARD = 0.21


@dataclass(frozen=True, slots=True)
class CardSize:
    """As from overhead."""

    index: float
    length: float

    @classmethod
    def of(cls, card: SeenCard) -> "CardSize":
        index = from_overhead(minus(card.corners[0].top, card.corners[0].bottom), card.lean)
        return cls(math.hypot(*index), length_from_overhead(card, card.lean))

    def read_for(self, lean: complex) -> float:
        """A jumbo index counts as smaller, or the chips would shrink out of sight. No slant makes them narrower."""
        return min(self.index * math.sqrt(squash(lean)), LARGEST_INDEX * self.length)


class Scale:
    """In table pixels."""

    def __init__(self, picture_side: float) -> None:
        self.card_length = CARD_PER_PICTURE * picture_side
        self.leans = Leans()
        self._lengths: deque[float] = deque(maxlen=REMEMBERED)
        self._cards, self._chip_radii = Places[CardSize](PLACES), Places[float](PLACES)
        self._guesses: deque[float] = deque(maxlen=REMEMBERED)
        self._reaches: deque[float] = deque(maxlen=REMEMBERED)
        self._tilts: deque[float] = deque(maxlen=REMEMBERED)
        self._confidences: deque[float] = deque(maxlen=REMEMBERED)

    @property
    def known(self) -> bool:
        return len(self._lengths) >= ENOUGH

    @property
    def chip_radius(self) -> float:
        return (median(self._guesses) if self._guesses else self.card_length) / CARD_PER_CHIP_RADIUS

    @property
    def chips_read_plainly(self) -> bool:
        return 3 * sum(confidence >= PLAIN for confidence in self._confidences) > len(self._confidences)

    @property
    def reach(self) -> float | None:
        """From an index to the middle of its card, in index heights. It is the same throughout a deck."""
        return median(self._reaches) if len(self._reaches) >= ENOUGH else None

    def learn(self, sight: Sight) -> None:
        for card in sight.cards:
            # Sought at any scale, two chips that touch can pass for the 8 of a huge card.
            trusted = self.known or len(card.corners) > 1 or card.confidence >= PLAIN_INDEX
            if card.confidence >= SURE and trusted:
                self._lengths.append(Footprint.of_card(card).length)
                self._cards.vote({card.at: CardSize.of(card)}, ONE_PLACE * self.card_length)
            if card.confidence >= SURE and len(card.corners) in (2, 4):
                self._reaches.append(math.dist(card.corners[0].at, card.at) / card.corners[0].height)
        self._guesses.extend(CARD_PER_CHIP_RADIUS * chip.radius for chip in sight.chips if chip.confidence >= SURE)
        self._tilts.extend(chip.tilt for chip in sight.chips if chip.confidence >= SURE)
        self._confidences.extend(chip.confidence for chip in sight.chips)
        for chip in sight.chips:
            if chip.confidence >= SURE:
                self.leans.learn(chip.at, chip.radius, chip.lean)
                self._chip_radii.vote({chip.at: chip.radius}, chip.radius)
        if self._lengths:
            self.card_length = median(self._lengths)
        elif self._guesses:
            self.card_length = median(self._guesses)

    def leans_too_far(self, stack: ChipStack) -> bool:
        """A card's back or edge, or a sliver of a chip under an arm, can pass for a stack seen from the side."""
        if len(self._tilts) < ENOUGH_TILTS:
            return False
        usual = median(self._tilts)
        farthest = math.degrees(math.atan(math.tan(math.radians(usual)) + FAR_SIDE))
        return stack.tilt > min(usual + TILT_RANGE, farthest)

    def index_height(self, at: Point) -> float:
        """The size to read a region for: that of an index along the line of sight, with half its slant undone."""
        if not (nearest := self._cards.nearest(at, NEAREST)):
            return INDEX_PER_CARD * self.card_length
        here, *there = self._sizes([at, *nearest])
        lean = self.leans.at(at) or 0j
        return median(card.read_for(lean) * here / size for card, size in zip(nearest.values(), there, strict=True))

    def _sizes(self, places: list[Point]) -> list[float]:
        """Over the usual size. Chips lie at every seat before its first card does."""
        if len(radii := self._chip_radii.votes) < FEWEST_CHIPS:
            return [1.0] * len(places)
        centre, gradient = middle(radii), size_gradient(radii, self.card_length)
        return [max(1 + dot(gradient, minus(at, centre)), SMALLEST) for at in places]
