"""Composes the synthetic training pictures: tiles for the finder and the reader, and views of chips."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.models.art import clutter
from upcard.models.art.chips import ChipSet
from upcard.models.art.decks import HEIGHT, JOKER, Deck
from upcard.models.art.lettering import any_typeface
from upcard.models.art.paint import Floats, Image, Point, log_uniform, moved, placing, resized
from upcard.models.art.sources import Sources
from upcard.models.art.stacks import draw_stack
from upcard.models.art.surfaces import stone, surface, tablecloth
from upcard.models.recipe.camera import photograph, sharp_photograph, webcam_photograph
from upcard.models.recipe.canvas import Canvas
from upcard.models.recipe.labels import Example
from upcard.models.weights.formats import CHIP_COLOURS

TILE = 192
PICTURES_A_STUDIO = 8
INDEX_HEIGHTS = (14, 42)  # pixels, before a tilt foreshortens them
GIANT_INDICES, TINY_INDICES = (62, 130), (2.2, 6)
CHIP_DIAMETERS = (19, 84)
FIRST_SEED = 1_000_000  # smaller seeds are left for designs that were never trained on
TILE_KINDS = {"cards": 41, "backs": 11, "chips": 24, "stacks": 19, "nothing": 4, "giant": 6, "tiny": 3}
CLOSE = (2, 14)  # chip diameters from a phone held to a pile
SQUEEZES = (0.56, 1.45)  # of a photo's height, by an app that wanted another shape
FAR = 25  # chip diameters from a camera that sees the whole table
SIDES_SHOW = 20  # degrees off vertical
HEIGHTS = (20, 20, 15, 10, 8, 6, 5, 4, 4, 4, 2, 2, 1, 1, 1, 0.4, 0.4, 0.4, 0.4, 0.8)  # the odds of one chip, of two...
MIXES = (0, 0, 0, 0.3, 0.6, 0.9)  # chances that a chip's colour is chosen afresh
# Diameters from a chip to its neighbour. Single chips may lie across each other; stacks cannot.
HEAPED, SPREAD, STANDING = (0.28, 0.75), (0.45, 1.5), (1.02, 1.8)
EVENLY_LIT = 0.25  # the share of views with no shadows
NEW_SET = 0.3  # the share of views that change to another design
COLOUR_WEIGHTS = (5, 6, 5, 6, 7.5, 2.2, 2.6, 0.8, 0.7, 0.6, 0.5)


@dataclass
class Materials:
    sources: Sources = field(default_factory=Sources)
    backgrounds: list[Image] = field(default_factory=list)
    court_art: list[Image] = field(default_factory=list)


class Studio:
    """Makes pictures of one deck and one chip set. Printing those is slow, so each serves several pictures."""

    def __init__(self, seed: int, materials: Materials) -> None:
        self._rng = rng = Random(f"studio {seed}")
        self._materials = materials
        self._seed = FIRST_SEED + seed
        self._cards = [Card(rank, rng.choice(SUITS)) for rank in RANKS] + [JOKER] * (rng.random() < 0.3)
        self._choose_chips()

    @cached_property
    def _deck(self) -> Deck:
        return Deck(self._seed, self._materials.sources, varied=True)

    def foreign_tile(self) -> Example:
        """Courts with letters that must be refused. They are too like an index to be learnt from a few."""
        self._deck = Deck(FIRST_SEED + self._rng.getrandbits(40), self._materials.sources, varied=True, language="?")
        self._cards = [Card(rank, self._rng.choice(SUITS)) for rank in ("A", "J", "Q", "K", self._rng.choice(RANKS))]
        return self.tile("cards")

    def tile(self, kind: str = "") -> Example:
        rng = self._rng
        kind = kind or rng.choices(list(TILE_KINDS), list(TILE_KINDS.values()))[0]
        if kind in ("chips", "stacks"):
            return self._chip_tile(kind == "stacks")
        self._set_up(TILE, TILE, rng.choice([rng.uniform(0, 22), rng.uniform(15, 60)]))
        sizes = {"giant": GIANT_INDICES, "tiny": TINY_INDICES}.get(kind, INDEX_HEIGHTS)
        index_height = log_uniform(rng, *sizes)
        scale = index_height / self._deck.index_height if kind != "backs" else log_uniform(rng, 42, 170) / HEIGHT
        chip = scale * HEIGHT * 0.44
        self._scatter_clutter(min(chip, 80), rng.randint(1, 6) if kind == "nothing" else rng.choice([0, 0, 1, 2]))
        if kind == "giant" and rng.random() < 0.35:
            self._lay_chips(rng.uniform(140, 320), 1, 0.5)
        elif kind != "nothing":
            hands = {"tiny": 9, "backs": 1 + (scale * HEIGHT < 90)}.get(kind, 3 if scale * HEIGHT > 90 else 5)
            for _ in range(rng.randint(1, hands)):
                self._lay_hand(
                    scale,
                    face_down=rng.choice([0.5, 1])
                    if kind == "backs"
                    else 0.05 * (scale * HEIGHT < 190 or kind == "giant"),
                )
        if kind in ("cards", "backs") and CHIP_DIAMETERS[0] < chip < CHIP_DIAMETERS[1] and rng.random() < 0.25:
            self._lay_chips(chip, rng.randint(1, 2), 0.3)
        self._reach_in(chip, 0.2)
        example = self._finish(min(4, self._deck.index_height * scale * math.cos(math.radians(self._tilt)) ** 0.7 / 11))
        # Things far outside the finder's sizes belong to another level of its pyramid.
        example.out_of_scale = kind in ("giant", "tiny")
        return example

    def _chip_tile(self, stacks: bool) -> Example:
        rng = self._rng
        diameter = log_uniform(rng, 26 if stacks else CHIP_DIAMETERS[0], CHIP_DIAMETERS[1])
        # A camera that looks from the side has a horizon, and is seldom far from level.
        roll = rng.gauss(0, 7) if stacks and rng.random() < 0.85 else None
        self._set_up(TILE, TILE, min(88, rng.uniform(28, 98)) if stacks else rng.uniform(0, 74), roll)
        self._scatter_clutter(diameter, rng.randint(0, 2))
        close = stacks and rng.random() < 0.45
        stretch = rng.uniform(*SQUEEZES) if rng.random() < (0.65 if close else 0.2) else 1
        distance = log_uniform(rng, *CLOSE) if close else FAR
        stacked = rng.choice([0.95, 0.95, 0.5]) if stacks else rng.choice([0, 0, 0.3])
        self._lay_chips(diameter, rng.randint(1, int((200 if stacks else 300) / diameter)), stacked, stretch, distance)
        self._reach_in(diameter, 0.1)
        return self._finish(diameter / 30, rng.random() < 0.3)

    def chip_view(self) -> Example:
        rng = self._rng
        if rng.random() < NEW_SET:
            self._choose_chips()
        return self._close_up() if rng.random() < 0.24 else self._view_of_a_table()

    def _close_up(self) -> Example:
        """Piles, as a phone held to them sees them. Such photos get squeezed to other shapes."""
        rng = self._rng
        diameter, tilt = rng.uniform(70, 125), min(88, rng.uniform(28, 94))
        self._set_up(int(3.8 * diameter), int(4 * diameter), tilt, roll=rng.gauss(0, 7))
        stretch = rng.uniform(*SQUEEZES) if rng.random() < 0.55 else 1
        self._lay_chips(diameter, 3, rng.choice([0.9, 0.9, 0.4]), stretch, log_uniform(rng, *CLOSE))
        return self._finish(diameter / 50, punchy=rng.random() < 0.45)

    def _view_of_a_table(self) -> Example:
        """Bets and piles, as the camera over a whole table sees them."""
        rng = self._rng
        diameter = log_uniform(rng, 34, 104)
        tilt = rng.choices([rng.uniform(0, 24), rng.triangular(20, 66, 40), rng.uniform(55, 76)], [18, 70, 12])[0]
        self._set_up(int(5.4 * diameter), int(3.7 * diameter), tilt, roll=rng.gauss(0, 5))
        self._canvas.evenly_lit = rng.random() < EVENLY_LIT
        self._scatter_clutter(diameter, rng.choice([0, 0, 1, 2]))
        if rng.random() < 0.3:
            self._stand_clutter(diameter)
        if rng.random() < 0.05:
            self._lay_hand(diameter / 0.44 / HEIGHT, face_down=0.3)
        flat = rng.random() < (0.28 if tilt > SIDES_SHOW else 0.8)  # a chip that lies across another is no stack
        heights = [1] * rng.randint(3, 7) if flat else rng.choices(range(1, len(HEIGHTS) + 1), HEIGHTS, k=5)
        stretch = rng.uniform(*SQUEEZES) if flat and rng.random() < 0.2 else rng.gauss(1, 0.02)
        self._lay_stacks(diameter, heights, stretch, log_uniform(rng, 8, 40))
        self._reach_in(diameter, 0.06)
        if camera := rng.choices([webcam_photograph, sharp_photograph, None], [4, 2.5, 3.5])[0]:
            return self._canvas.example(camera(self._canvas.picture, rng))
        return self._finish(diameter / 75)

    def cloth_tile(self) -> Example:
        """A busy table with nothing on it, whose pattern may pass for chips."""
        make = self._rng.choices([tablecloth, stone], [4, 1])[0]
        self._canvas = Canvas(make(self._rng, TILE, TILE), self._rng)
        return self._finish(0.6)

    def _choose_chips(self) -> None:
        self._chips = ChipSet(FIRST_SEED + self._rng.getrandbits(40), sources=self._materials.sources)
        self._colours = self._rng.choices(CHIP_COLOURS, COLOUR_WEIGHTS, k=4)

    def _reach_in(self, chip_diameter: float, chance: float) -> None:
        if self._rng.random() < chance:
            place = placing((64, 30), self._anywhere(), self._rng.uniform(0, 360), chip_diameter / 60)
            self._canvas.lay(clutter.fingers(self._rng), place)

    def _set_up(self, width: int, height: int, tilt: float, roll: float | None = None) -> None:
        rng = self._rng
        if self._materials.backgrounds and rng.random() < 0.45:
            patch = np.rot90(rng.choice(self._materials.backgrounds), rng.randrange(4))
            background = resized(
                np.ascontiguousarray(patch[..., rng.choice([[0, 1, 2]] * 3 + [[2, 1, 0], [0, 2, 1]])]), width, height
            )
        else:
            background = surface(rng, width, height)
        if rng.random() < 0.3:  # a grain that runs at any angle
            turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 180), 1)
            background = cv2.warpAffine(background, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
        if rng.random() < 0.1:  # and one that a phone has made the most of
            background = cv2.addWeighted(background, 3, cv2.blur(background, (31, 31)), -2, 0)
        self._canvas, self._tilt = Canvas(background, rng), tilt
        self._roll = rng.choice([rng.gauss(0, 10), rng.uniform(0, 360)]) if roll is None else roll
        self._squash = np.diag([1, max(0.2, math.cos(math.radians(tilt))), 1])
        self._squash[2, 1] = -math.sin(math.radians(tilt)) * rng.uniform(0, 0.0016)

    def _anywhere(self, margin: float = 0.06) -> Point:
        height, width = self._canvas.picture.shape[:2]
        return self._rng.uniform(margin, 1 - margin) * width, self._rng.uniform(margin, 1 - margin) * height

    def _table_at(self, at: Point) -> Floats:
        """The view of the table around a point of the picture."""
        return placing((0, 0), at, self._roll) @ self._squash

    def _finish(self, detail: float, punchy: bool = False) -> Example:
        canvas = self._canvas
        return canvas.example(photograph(canvas.picture, self._rng, detail, canvas.evenly_lit, punchy))

    def _scatter_clutter(self, chip_diameter: float, count: int) -> None:
        rng = self._rng
        for _ in range(rng.choice([0, 0, 0, 1, 2, 4])):
            sprite = clutter.felt_print(rng, any_typeface(rng, self._materials.sources.typefaces))
            self._lay_flat(sprite, chip_diameter * rng.uniform(0.8, 2.8), printed=True)
        for _ in range(rng.choices([0, 1, 2], [7, 2, 1])[0]):
            self._lay_flat(clutter.glint(rng), chip_diameter * rng.uniform(0.7, 3), printed=True)
        round_things = [clutter.coin, clutter.bottle_cap, clutter.button, clutter.watch]
        for make in rng.choices([*round_things, clutter.paper, clutter.paper, None, None, None], k=count):
            if make is None:
                self._stand_clutter(chip_diameter)
            elif make is not clutter.paper:
                self._lay_flat(make(rng), chip_diameter * rng.uniform(0.6, 1.3))
            else:
                art = (
                    rng.choice(self._materials.court_art) if self._materials.court_art and rng.random() < 0.5 else None
                )
                sprite = make(rng) if art is None else cv2.cvtColor(art, cv2.COLOR_BGR2BGRA)
                self._lay_flat(sprite, chip_diameter * rng.uniform(0.8, 2.6))

    def _lay_flat(self, sprite: Image, size: float, printed: bool = False) -> None:
        at, middle = self._anywhere(), (sprite.shape[1] / 2, sprite.shape[0] / 2)
        matrix = self._table_at(at) @ placing(middle, (0, 0), self._rng.uniform(0, 360), size / clutter.SIZE)
        self._canvas.lay(sprite, matrix, flat=printed)
        self._canvas.false_chips.append((np.array(at), size))

    def _stand_clutter(self, chip_diameter: float) -> None:
        rng, at = self._rng, self._anywhere()
        is_puck = rng.random() < 0.6
        thing = [clutter.puck(rng, self._materials.sources.typefaces) if is_puck else clutter.vessel(rng)]
        size = max(12, chip_diameter * (rng.uniform(0.7, 1.5) if is_puck else rng.uniform(0.9, 2.2)))
        sprite = draw_stack(thing, size, self._tilt, rng)
        self._canvas.stand(sprite, thing, self._tilt, placing(sprite.top, at, self._roll, sprite.scale))
        self._canvas.false_chips.append((np.array(at), size))

    def _lay_hand(self, scale: float, face_down: float) -> None:
        rng, deck = self._rng, self._deck
        style = rng.choices(["alone", "cascade", "fan", "row", "heap"], [2, 4, 3, 1.5, 1.5])[0]
        count = {"alone": 1, "fan": rng.randint(3, 9), "cascade": rng.randint(2, 5)}.get(style, rng.randint(2, 3))
        count = min(count, 3) if face_down == 1 else count
        index = deck.indices()[0]
        clear = index.top[0] + index.width / 2
        middle = deck.width / 2, HEIGHT / 2
        anchor = index.bottom if face_down < 0.5 and rng.random() < 0.8 else middle
        hand = self._table_at(self._anywhere()) @ placing(anchor, (0, 0), rng.uniform(0, 360), scale)
        step = clear * rng.uniform(1, 2.6), rng.choice([-1, -1, 0, 1]) * HEIGHT * rng.uniform(0.05, 0.32)
        spread = rng.uniform(1, 1.7)
        for number in range(count):
            if style == "fan":
                pivot = deck.width * 0.2, HEIGHT * 1.15
                turn = math.degrees(clear * spread / (pivot[1] - index.bottom[1]))
                place = placing(pivot, pivot, turn * (number - count / 2 + rng.gauss(0, 0.12)))
            else:
                shift = {
                    "row": (number * deck.width * rng.uniform(1, 1.15), 0),
                    "heap": (rng.gauss(0, 70), rng.gauss(0, 70)),
                }.get(style, (number * step[0], number * step[1]))
                at = middle[0] + shift[0] + rng.gauss(0, 5), middle[1] + shift[1] + rng.gauss(0, 8)
                place = placing(middle, at, rng.gauss(0, 35 if style == "heap" else 4))
            if rng.random() >= face_down:
                self._canvas.lay_face(deck, rng.choice(self._cards), hand @ place)
            elif style == "alone" and rng.random() < 0.6:
                self._lay_pack(hand @ place)
            else:
                self._canvas.lay_back(deck, hand @ place)

    def _lay_pack(self, matrix: Floats) -> None:
        lean = self._rng.uniform(-4, 4), self._rng.uniform(-4, 4)
        for depth in reversed(range(self._rng.randint(2, 6))):
            under = placing((0, 0), (lean[0] * depth, lean[1] * depth), self._rng.gauss(0, 0.8))
            self._canvas.lay_back(self._deck, matrix @ under, labelled=depth == 0)

    def _lay_chips(
        self, diameter: float, count: int, stacked: float, stretch: float = 1, distance: float = FAR
    ) -> None:
        """`stacked` is the chance that each of them is a stack."""
        rng = self._rng
        tallest = 32 if distance < FAR else 14
        heights = [
            rng.choice([rng.randint(2, 6), rng.randint(4, 12), rng.randint(tallest // 3, tallest)])
            if rng.random() < stacked
            else 1
            for _ in range(count)
        ]
        self._lay_stacks(diameter, heights, stretch, distance)

    def _lay_stacks(self, diameter: float, heights: list[int], stretch: float, distance: float) -> None:
        rng, tilt, count = self._rng, self._tilt, len(heights)
        places = [np.zeros(2)]
        nearest, furthest = rng.choice([SPREAD, HEAPED]) if max(heights) == 1 else STANDING
        for _ in range(6 * count):
            bearing, reach = rng.uniform(0, 2 * math.pi), rng.uniform(nearest, furthest)
            if max(heights) > 3 and rng.random() < 0.8:
                bearing = rng.choice([0, math.pi]) + rng.gauss(0, 0.3)  # side by side, so that few hide another
            place = rng.choice(places) + reach * np.array([math.cos(bearing), math.sin(bearing)])
            if len(places) < count and all(np.hypot(*(place - other)) >= nearest for other in places):
                places.append(place)
        middle = np.mean(places, 0)
        rise = max(heights) * 0.085 * math.sin(math.radians(tilt)) * diameter
        view = (
            placing((0, 0), self._anywhere(0.38), self._roll)
            @ np.diag([1, stretch, 1])
            @ placing((0, 0), (0, rise / 2))
        )
        skew = rng.choice([0, rng.gauss(0, 0.1)])  # as at the side of a wide lens
        order = sorted(places, key=lambda place: place[1]) if max(heights) > 1 else places
        for place, height in zip(order, heights, strict=False):
            colours = [rng.choice(self._colours)]
            change = rng.choice(MIXES)
            while len(colours) < height:
                colours.append(rng.choice(self._colours) if rng.random() < change else colours[-1])
            chips = [self._chips.chip(colour) for colour in colours]
            own_tilt = min(88, abs(tilt + rng.gauss(0, 3)))
            untidy = log_uniform(rng, 0.004, 0.05 if height < 6 else 0.035)
            stack = draw_stack(chips, diameter, own_tilt, rng, untidy, distance)
            x, y = moved((place - middle) * diameter, self._squash)[0]
            askew = np.array([[1, 0, 0], [skew + rng.gauss(0, 0.02), 1, 0], [0, 0, 1]])
            standing = placing((0, 0), (x, y), rng.gauss(0, 2), stack.scale) @ askew @ placing(stack.base, (0, 0))
            self._canvas.lay_stack(stack, chips, own_tilt, view @ standing)
