"""A picture being composed, which knows what covers what and so which labels are still in view."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.models.art.chips import Chip
from upcard.models.art.decks import HEIGHT, JOKER, Deck
from upcard.models.art.paint import Floats, Image, lay, moved, outline_of, placing
from upcard.models.art.stacks import StackSprite
from upcard.models.recipe.labels import BackLabel, Example, IndexLabel, StackLabel
from upcard.models.weights.formats import CHIP_COLOURS

LEAST_OF_A_BACK = 0.16
LEAST_OF_A_CHIP = 0.3
POLISHED = 0.25  # the share of tables that mirror a chip's edge
# Sample points over an index, in widths across and heights down: 25 on the rank, then 25 on the suit.
_INDEX_GRID = np.array(
    [(x, y) for y in (*np.linspace(0.04, 0.5, 5), *np.linspace(0.64, 0.96, 5)) for x in np.linspace(-0.42, 0.42, 5)]
)
_DISC_GRID = np.array(
    [(x, y) for x in np.linspace(-0.9, 0.9, 7) for y in np.linspace(-0.9, 0.9, 7) if x * x + y * y < 0.9]
)


class Canvas:
    def __init__(self, background: Image, rng: Random) -> None:
        self.picture = background
        self._rng, self._shadow = rng, rng.uniform(0.08, 0.55)
        self._polish = rng.uniform(0.1, 0.45) * (rng.random() < POLISHED)
        self.evenly_lit = False  # so that a stack casts no shadow to speak of, and no reflection shows
        self._owners = np.zeros(background.shape[:2], np.uint8)
        self._laid = 0
        self._indices: list[tuple[int, Floats, IndexLabel]] = []
        self._backs: list[tuple[int, float, Floats]] = []
        self._stacks: list[tuple[int, Floats, StackLabel]] = []
        self.false_chips: list[tuple[Floats, float]] = []

    def lay(self, sprite: Image, matrix: Floats, flat: bool = False) -> int:
        """Lay anything; `flat` things are printed on the table and cast no shadow. Returns its number."""
        self._laid += 1
        if painted := lay(self.picture, sprite, matrix, 0 if flat else self._shadow):
            region, cover = painted
            self._owners[region][cover > 127] = self._laid
        return self._laid

    def lay_face(self, deck: Deck, card: Card, matrix: Floats) -> None:
        owner = self.lay(deck.face(card), matrix)
        for place in deck.indices() if card != JOKER else []:
            grid = place.top + _INDEX_GRID * (place.width, place.bottom[1] - place.top[1])
            side = place.top[0] + place.width, place.top[1]
            top, bottom, centre, beside = moved([place.top, place.bottom, (deck.width / 2, HEIGHT / 2), side], matrix)
            width = float(np.hypot(*(beside - top)))
            label = IndexLabel(
                top, bottom, centre, width, RANKS.index(card.rank), SUITS.index(card.suit), place.on_right, 1
            )
            self._indices.append((owner, moved(grid, matrix), label))

    def lay_back(self, deck: Deck, matrix: Floats, labelled: bool = True) -> None:
        owner = self.lay(deck.back(), matrix)
        quad = moved(outline_of(deck.back()), matrix)
        if labelled:
            self._backs.append((owner, cv2.contourArea(quad), quad.mean(0)))

    def lay_stack(self, stack: StackSprite, chips: list[Chip], tilt: float, matrix: Floats) -> None:
        if not self.evenly_lit:
            self._reflect(stack, chips, tilt, matrix)
            self._cast_shadow(stack, tilt, matrix)
        owner = self.lay(stack.sprite, matrix)
        x, y = stack.top
        top, base, right, below = moved([stack.top, stack.base, (x + stack.radius, y), (x, y + 1)], matrix)
        stretch = float(np.hypot(*(below - top)))
        label = StackLabel(
            top,
            base,
            (below - top) / stretch,
            2 * float(np.hypot(*(right - top))),
            tilt,
            np.array([(rim[1] - y) * stretch for rim in stack.rims]),
            tuple(CHIP_COLOURS.index(chip.colour) for chip in chips),
            tuple(chip.body for chip in chips),
            chips[0].spots,
        )
        face = stack.top + _DISC_GRID * (1, np.cos(np.radians(tilt))) * stack.radius + (0, 1)
        self._stacks.append((owner, moved(face, matrix), label))

    def _reflect(self, stack: StackSprite, chips: list[Chip], tilt: float, matrix: Floats) -> None:
        """A polished table shows the lowest chip's edge again, which must not count as one more."""
        if self._polish:
            edge = 2 * stack.radius * chips[-1].thickness * np.sin(np.radians(tilt))
            faint = cv2.multiply(cv2.blur(stack.sprite, (2, 3)), np.array([1, 1, 1, self._polish]))
            lay(self.picture, faint, matrix @ placing((0, 0), (0, edge)))

    def _cast_shadow(self, stack: StackSprite, tilt: float, matrix: Floats) -> None:
        """A soft one from the room's light, and often a hard sliver from a lamp, as thin as a chip's edge."""
        rng = self._rng
        shadows = [(min(0.5, 0.2 + 0.03 * len(stack.rims)), min(240, self._shadow * 480), rng.randint(2, 9))]
        if rng.random() < 0.5:
            shadows.append((0.16, rng.uniform(80, 230), rng.randint(1, 2)))
        for reach, darkness, softness in shadows:
            shade = np.zeros((48, 48, 4), np.uint8)
            cv2.circle(shade, (24, 24), 15, (0, 0, 0, int(darkness)), -1, cv2.LINE_AA)
            x, y = (middle + rng.uniform(-reach, reach) * stack.radius for middle in stack.base)
            wide = stack.radius / 15.5
            tall = wide * max(0.2, np.cos(np.radians(tilt)))
            onto_table = np.array([[wide, 0, x - 24 * wide], [0, tall, y - 24 * tall], [0, 0, 1]])
            lay(self.picture, cv2.blur(shade, (softness, softness)), matrix @ onto_table)

    def _shown(self, owner: int, points: Floats) -> Floats:
        x, y = (np.round(points[:, axis]).astype(int) for axis in (0, 1))
        height, width = self.picture.shape[:2]
        inside = (x >= 0) & (y >= 0) & (x < width) & (y < height)
        return np.asarray(inside & (self._owners[y % height, x % width] == owner))

    def example(self, jpeg: bytes) -> Example:
        example = Example(jpeg, false_chips=self.false_chips)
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
