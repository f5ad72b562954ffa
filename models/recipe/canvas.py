"""A picture being composed, which knows what covers what and so which labels are still in view."""

import math
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from upcard.engine.cards import SUITS, Card
from upcard.models.art.chips import Chip
from upcard.models.art.decks import HEIGHT, JOKER, Deck
from upcard.models.art.paint import Floats, Image, lay, moved, outline_of, placing, polygon
from upcard.models.art.stacks import StackSprite
from upcard.models.recipe.labels import BackLabel, Example, IndexLabel, StackLabel
from upcard.models.weights.formats import CHIP_COLOURS, GLYPHS, NOT_AN_INDEX

LEAST_OF_A_BACK = 0.16
LEAST_OF_A_CHIP = 0.24
POLISHED = 0.25  # the share of tables that mirror a chip's edge
# Sample points over an index, in widths across and heights down: 25 on the rank, then 25 on the suit.
_INDEX_GRID = np.array(
    [(x, y) for y in (*np.linspace(0.04, 0.5, 5), *np.linspace(0.64, 0.96, 5)) for x in np.linspace(-0.42, 0.42, 5)]
)
_DISC_GRID = np.array(
    [(x, y) for x in np.linspace(-0.9, 0.9, 7) for y in np.linspace(-0.9, 0.9, 7) if x * x + y * y < 0.9]
)
_RIM = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 20, endpoint=False)])


@dataclass(frozen=True, slots=True)
class _Lamp:
    throw: Floats  # where the shadow of a thing's top falls, in its own heights
    darkness: float
    softness: float  # in diameters

    @staticmethod
    def any(rng: Random) -> "_Lamp":
        bearing, reach = rng.uniform(0, math.tau), rng.triangular(0.1, 2.2, 0.6)
        throw = reach * np.array([math.cos(bearing), math.sin(bearing)])
        return _Lamp(throw, rng.uniform(0.2, 0.92), rng.choice([rng.uniform(0, 0.05), rng.uniform(0.04, 0.25)]))


class Canvas:
    def __init__(self, background: Image, rng: Random) -> None:
        self.picture = background
        self._rng, self._shadow = rng, rng.uniform(0.08, 0.55)
        self._polish = rng.uniform(0.1, 0.45) * (rng.random() < POLISHED)
        self._lamps = [_Lamp.any(rng) for _ in range(rng.choice([0, 1, 1, 2]))]
        self.evenly_lit = False  # so that a stack casts no shadow to speak of, and no reflection shows
        self._owners = np.zeros(background.shape[:2], np.uint8)
        self._laid = 0
        self._indices: list[tuple[int, Floats, IndexLabel]] = []
        self._backs: list[tuple[int, float, Floats]] = []
        self._stacks: list[tuple[int, Floats, StackLabel]] = []
        self.false_indices: list[tuple[Floats, Floats]] = []
        self.false_chips: list[tuple[Floats, float]] = []

    def lay(self, sprite: Image, matrix: Floats, flat: bool = False) -> int:
        """Lay anything; `flat` things are printed on the table and cast no shadow. Returns its number."""
        self._laid += 1
        if painted := lay(self.picture, sprite, matrix, 0 if flat else self._shadow):
            region, cover = painted
            self._owners[region][cover > 127] = self._laid
        return self._laid

    def lay_face(self, deck: Deck, card: Card, matrix: Floats) -> None:
        owner, middle = self.lay(deck.face(card), matrix), np.array([deck.width, HEIGHT]) / 2
        printed = deck.glyphs.get(card.rank)
        glyph = GLYPHS.index(printed) if printed in GLYPHS else NOT_AN_INDEX
        for place in deck.indices():
            top, bottom, centre = moved([place.top, place.bottom, middle], matrix)
            if card == JOKER:
                self.false_indices.append((top, bottom))
                continue
            x, y = middle * np.sign(middle - place.top)
            ends = moved(middle + np.array([(0, y), (x, 0), (0, -y), (-x, 0)]), matrix)
            label = IndexLabel(
                top, bottom, centre, (ends[:2] - ends[2:]) / 2, glyph, SUITS.index(card.suit), place.on_right, 1
            )
            grid = place.top + _INDEX_GRID * (place.width, place.bottom[1] - place.top[1])
            self._indices.append((owner, moved(grid, matrix), label))

    def lay_back(self, deck: Deck, matrix: Floats, labelled: bool = True) -> None:
        owner = self.lay(deck.back(), matrix)
        quad = moved(outline_of(deck.back()), matrix)
        if labelled:
            self._backs.append((owner, cv2.contourArea(quad), quad.mean(0)))

    def stand(self, stack: StackSprite, chips: list[Chip], tilt: float, matrix: Floats) -> int:
        """Stand a stack, or anything else that is drawn as one, with its shadows."""
        if not self.evenly_lit:
            self._reflect(stack, chips, tilt, matrix)
            around = _Lamp(np.zeros(2), min(0.9, 1.6 * self._shadow), self._rng.uniform(0.05, 0.25))
            for lamp in [around, *self._lamps]:
                self._cast_shadow(stack, sum(chip.thickness for chip in chips), lamp, matrix)
        return self.lay(stack.sprite, matrix)

    def lay_stack(self, stack: StackSprite, chips: list[Chip], tilt: float, matrix: Floats) -> None:
        owner, (x, y) = self.stand(stack, chips, tilt, matrix), stack.top
        top, base, right, below = moved([stack.top, stack.base, (x + stack.radius, y), (x, y + 1)], matrix)
        stretch, radius = math.dist(below, top), math.dist(right, top)
        label = StackLabel(
            top,
            base,
            (below - top) / stretch,
            2 * radius,
            tilt,
            stack.squash * stretch * stack.radius / radius,
            stack.seams * stretch,
            tuple(CHIP_COLOURS.index(chip.colour) for chip in chips),
            tuple(chip.body for chip in chips),
            chips[0].spots,
        )
        face = stack.top + _DISC_GRID * (1, stack.squash) * stack.radius + (0, 1)
        self._stacks.append((owner, moved(face, matrix), label))

    def _reflect(self, stack: StackSprite, chips: list[Chip], tilt: float, matrix: Floats) -> None:
        """A polished table shows the lowest chip's edge again, which must not count as one more."""
        if self._polish:
            edge = 2 * stack.radius * chips[-1].thickness * np.sin(np.radians(tilt))
            faint = cv2.multiply(cv2.blur(stack.sprite, (2, 3)), np.array([1, 1, 1, self._polish]))
            lay(self.picture, faint, matrix @ placing((0, 0), (0, edge)))

    def _cast_shadow(self, stack: StackSprite, height: float, lamp: _Lamp, matrix: Floats) -> None:
        """`height` is in diameters. A hard shadow is as dark as a black chip, and may be as thin as its edge."""
        discs = np.vstack([_RIM, _RIM + 2 * min(height, 1) * lamp.throw]) * (1, max(0.15, stack.squash))
        outline = cv2.convexHull(moved(stack.base + discs * stack.radius, matrix))[:, 0]
        blur = 1 + 2 * round(lamp.softness * stack.radius * stack.scale)
        left, top = np.maximum(outline.min(0) - blur, 0).astype(int)
        right, bottom = np.maximum(outline.max(0) + blur + 1, 0).astype(int)
        if (region := self.picture[top:bottom, left:right]).size:
            light = np.full(region.shape, 255, np.uint8)
            polygon(light, outline - (left, top), [round(255 * (1 - lamp.darkness))] * 3)
            region[:] = cv2.multiply(region, cv2.blur(light, (blur, blur)), scale=1 / 255)

    def _shown(self, owner: int, points: Floats) -> Floats:
        x, y = (np.round(points[:, axis]).astype(int) for axis in (0, 1))
        height, width = self.picture.shape[:2]
        inside = (x >= 0) & (y >= 0) & (x < width) & (y < height)
        return np.asarray(inside & (self._owners[y % height, x % width] == owner))

    def example(self, jpeg: bytes) -> Example:
        example = Example(jpeg, false_indices=self.false_indices, false_chips=self.false_chips)
        for owner, grid, label in self._indices:
            rank, suit = (float(part.mean()) for part in np.split(self._shown(owner, grid), 2))
            if rank + suit > 0.3:
                example.indices.append(replace(label, shown=min(rank, suit + 0.08)))
        for owner, area, centre in self._backs:
            mask = (self._owners == owner).astype(np.uint8)
            if mask.sum() > LEAST_OF_A_BACK * area:
                left, top, width, height = cv2.boundingRect(mask)
                example.backs.append(BackLabel(np.array([left, top, left + width, top + height]) - 0.5, centre))
        example.stacks = [
            label for owner, face, label in self._stacks if self._shown(owner, face).mean() > LEAST_OF_A_CHIP
        ]
        return example
