"""Composes the synthetic training pictures: tiles for the finder and the reader, and views of chips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.models.art import clutter
from upcard.models.art.chips import Chip, ChipSet, WornSet
from upcard.models.art.decks import HEIGHT, JOKER, Deck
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
TILE_KINDS = {"cards": 42, "backs": 13, "chips": 14, "stacks": 18, "nothing": 4, "giant": 6, "tiny": 3}
CLOSE = (2, 14)  # chip diameters from a phone held to a pile
SQUEEZES = (0.56, 1.45)  # of a photo's height, by an app that wanted another shape
FAR = 25  # chip diameters from a camera that sees the whole table
SIDES_SHOW = 24  # degrees off vertical
PILE_HEIGHTS = (6, 8, 10, 10, 10, 10, 9, 9, 8, 8, 4, 2, 1, 1)  # the odds of one chip, of two, and so on
WEBCAM_HEIGHTS = (11, 13, 10, 9, 9, 9, 9, 9, 9, 9, 4, 2, 1, 1)  # likewise
SHORT_HEIGHTS = (9, 13, 5, 1.5, 0.5)  # likewise
WEBCAM_MIXES = (0.0, 0.0, 0.15, 0.4, 0.9)  # chances that a chip's colour is chosen afresh
PATCH = 112, 144  # pixels around one far stack
EVENLY_LIT = 0.6  # the share of views from afar: in hard light, the foot of a stack seldom shows at all
SHARP = 0.6  # of those, for short stacks: the finest marks are learnt only where they can be seen
WORN, MORE_PLAIN = 0.3, 0.06  # shares of the webcam views
COLOUR_WEIGHTS = (5, 6, 5, 6, 5.5, 2.2, 2.6, 0.8, 0.7, 0.6, 0.5)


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
        self._deck, self._chips = Deck(FIRST_SEED + seed, materials.sources), ChipSet(FIRST_SEED + seed)
        self._cards = [Card(rank, rng.choice(SUITS)) for rank in RANKS] + [JOKER] * (rng.random() < 0.3)
        self._colours = rng.choices(CHIP_COLOURS, COLOUR_WEIGHTS, k=4)

    def tile(self) -> Example:
        rng = self._rng
        kind = rng.choices(list(TILE_KINDS), list(TILE_KINDS.values()))[0]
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
        if rng.random() < 0.13:
            self._canvas.lay(clutter.fingers(rng), placing((64, 30), self._anywhere(), rng.uniform(0, 360), chip / 60))
        example = self._finish(min(4, self._deck.index_height * scale * math.cos(math.radians(self._tilt)) ** 0.7 / 11))
        # Things far outside the finder's sizes belong to another level of its pyramid.
        example.out_of_scale = kind in ("giant", "tiny")
        return example

    def _chip_tile(self, stacks: bool) -> Example:
        rng = self._rng
        diameter = log_uniform(rng, 26 if stacks else CHIP_DIAMETERS[0], CHIP_DIAMETERS[1])
        # A camera that looks from the side has a horizon, and is seldom far from level.
        roll = rng.gauss(0, 7) if stacks and rng.random() < 0.85 else None
        self._set_up(TILE, TILE, min(88, rng.uniform(28, 98)) if stacks else rng.uniform(0, 55), roll)
        self._scatter_clutter(diameter, rng.randint(0, 2))
        close = stacks and rng.random() < 0.65
        stretch = rng.uniform(*SQUEEZES) if rng.random() < (0.65 if close else 0.2) else 1
        distance = log_uniform(rng, *CLOSE) if close else FAR
        stacked = 0.95 if stacks else rng.choice([0, 0, 0.3])
        self._lay_chips(diameter, rng.randint(1, int((200 if stacks else 300) / diameter)), stacked, stretch, distance)
        return self._finish(diameter / 30, rng.random() < 0.3)

    def chip_view(self) -> Example:
        rng = self._rng
        close = rng.random() < 0.5
        diameter = rng.uniform(70, 125) if close else log_uniform(rng, 26, 75)
        tilt = (
            min(88, rng.uniform(28, 92))
            if close and rng.random() < 0.85
            else rng.choice([rng.uniform(0, 30), rng.uniform(25, 60), rng.uniform(25, 60)])
        )
        self._set_up(int(3.4 * diameter), int((2.6 + 1.6 * (tilt > 25)) * diameter), tilt, roll=rng.gauss(0, 7))
        self._scatter_clutter(diameter, rng.choice([0, 1, 2]))
        if tilt < 60 and rng.random() < 0.15:
            self._lay_hand(diameter / 0.44 / HEIGHT, face_down=0.2)
        # Photos get squeezed to other shapes. Only a close view has seams clear enough to count without true geometry.
        stretch = rng.uniform(*SQUEEZES) if close and rng.random() < 0.6 else 1
        stacked = rng.choice([0, 0, 0, 0.4]) if tilt < SIDES_SHOW else rng.choice([0, 0.5, 0.8, 0.95, 0.95])
        self._lay_chips(diameter, rng.randint(2, 4), stacked, stretch, log_uniform(rng, *CLOSE) if close else FAR)
        return self._finish(diameter / 50, punchy=close and rng.random() < 0.45)

    def table_view(self) -> Example:
        """Piles, as the camera over a whole table sees them."""
        rng = self._rng
        diameter, tilt = log_uniform(rng, 34, 88), rng.triangular(12, 68, 33)
        self._set_up(int(5.6 * diameter), int(3.3 * diameter), tilt, roll=rng.gauss(0, 5))
        self._scatter_clutter(diameter, rng.random() < 0.25)
        self._canvas.evenly_lit = rng.random() < EVENLY_LIT
        self._lay_stacks(diameter, rng.choices(range(1, len(PILE_HEIGHTS) + 1), PILE_HEIGHTS, k=5), (0, 0.25, 0.5, 0.8))
        return self._finish(diameter / 45)

    def flat_view(self) -> Example:
        """Bets of a chip or two. A design that is misread spoils a whole night, so each picture has a new one."""
        rng = self._rng
        self._chips = ChipSet(FIRST_SEED + rng.getrandbits(40))
        self._colours = rng.choices(CHIP_COLOURS, COLOUR_WEIGHTS, k=4)
        diameter, tilt = log_uniform(rng, 32, 72), rng.uniform(0, 50)
        self._set_up(int(4.6 * diameter), int(3.8 * diameter), tilt)
        self._scatter_clutter(diameter, rng.random() < 0.2)
        stacked = tilt > SIDES_SHOW or rng.random() < 0.1  # or a plain chip from overhead would be called a stack
        self._lay_stacks(diameter, rng.choices((1, 2, 3), (9, 2, 1), k=5) if stacked else [1] * 5, (1,))
        return self._finish(diameter / 70)

    def short_view(self) -> Example:
        """Bets of a few chips from high up, where a lower chip shows only as a sliver."""
        rng = self._rng
        diameter, tilt = log_uniform(rng, 40, 80), rng.triangular(20, 58, 29)
        self._set_up(int(6.2 * diameter), int(4.8 * diameter), tilt, roll=rng.gauss(0, 5))
        self._canvas.evenly_lit = rng.random() < EVENLY_LIT
        self._scatter_clutter(diameter, rng.random() < 0.1)
        if rng.random() < 0.1:
            self._lay_hand(diameter / 0.44 / HEIGHT, face_down=0.1)
        flat = rng.random() < 0.06  # a chip that lies across another is no stack
        self._lay_stacks(diameter, [1] * 8 if flat else rng.choices(range(1, 6), SHORT_HEIGHTS, k=11), (0.7, 1))
        if self._canvas.evenly_lit and rng.random() < SHARP:
            return self._canvas.example(sharp_photograph(self._canvas.picture, rng))
        return self._finish(diameter / 90)

    def thin_view(self) -> Example:
        """Piles or bets of plain plastic chips. Two of the thinnest are hardly taller than one of another design."""
        rng = self._rng
        self._chips = ChipSet(FIRST_SEED + rng.getrandbits(40), "plain")
        return rng.choice([self.table_view, self.short_view])()

    def webcam_view(self) -> Example:
        """Bets and piles, often of worn chips, and often softer and noisier than the other views."""
        rng, own_set = self._rng, self._chips
        self._chips = self._harder_set()
        diameter, tilt = rng.triangular(34, 84, 56), rng.triangular(16, 66, 32)
        self._set_up(int(6.4 * diameter), int(3.6 * diameter), tilt, roll=rng.gauss(0, 5))
        self._scatter_clutter(diameter, rng.random() < 0.15)
        self._canvas.evenly_lit = rng.random() < EVENLY_LIT
        if rng.random() < 0.04:
            self._lay_hand(diameter / 0.44 / HEIGHT, face_down=0.1)
        flat = rng.random() < 0.05  # a chip that lies across another is no stack
        heights = [1] * 6 if flat else rng.choices(range(1, len(WEBCAM_HEIGHTS) + 1), WEBCAM_HEIGHTS, k=5)
        self._lay_stacks(diameter, heights, WEBCAM_MIXES, rng.uniform(0.88, 1.12) if flat else 1)
        if rng.random() < 0.05:
            hand = placing((64, 30), self._anywhere(0.25), rng.uniform(0, 360), diameter / 60)
            self._canvas.lay(clutter.fingers(rng), hand)
        self._chips = own_set
        if camera := rng.choices([webcam_photograph, sharp_photograph, None], [4, 1.2, 4.8])[0]:
            return self._canvas.example(camera(self._canvas.picture, rng))
        return self._finish(diameter / 50)

    def props(self) -> tuple[list[Chip], Image]:
        """Chips of one set and a patch of table, for drawing in bulk."""
        chips = self._harder_set()
        self._set_up(*PATCH, 0)
        return [chips.chip(colour) for colour in self._colours], self._canvas.picture

    def cloth_tile(self) -> Example:
        """A busy table with nothing on it, whose pattern may pass for chips."""
        make = self._rng.choices([tablecloth, stone], [4, 1])[0]
        self._canvas = Canvas(make(self._rng, TILE, TILE), self._rng)
        return self._finish(0.6)

    def _harder_set(self) -> ChipSet:
        """Now and then a worn one, or one of plain plastic."""
        rng = self._rng
        chips = ChipSet(FIRST_SEED + rng.getrandbits(40), "plain") if rng.random() < MORE_PLAIN else self._chips
        return WornSet(chips, rng) if rng.random() < WORN else chips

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
        self._squash[2, 1] = -math.sin(math.radians(tilt)) * rng.uniform(0, 0.0012)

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
        round_things = [clutter.coin, clutter.bottle_cap, clutter.button]
        for make in rng.choices(
            [*round_things, clutter.felt_print, clutter.felt_print, clutter.paper, clutter.paper], k=count
        ):
            at, size = (
                self._anywhere(),
                chip_diameter * (rng.uniform(0.6, 1.3) if make in round_things else rng.uniform(0.8, 2.6)),
            )
            sprite = make(rng)
            if make is clutter.paper and self._materials.court_art and rng.random() < 0.5:
                sprite = cv2.cvtColor(rng.choice(self._materials.court_art), cv2.COLOR_BGR2BGRA)
            middle = sprite.shape[1] / 2, sprite.shape[0] / 2
            matrix = self._table_at(at) @ placing(middle, (0, 0), rng.uniform(0, 360), size / clutter.SIZE)
            self._canvas.lay(sprite, matrix, flat=make is clutter.felt_print)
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
        tallest = 27 if distance < FAR else 14
        heights = [
            rng.choice([rng.randint(2, 6), rng.randint(4, 12), rng.randint(tallest // 3, tallest)])
            if rng.random() < stacked
            else 1
            for _ in range(count)
        ]
        self._lay_stacks(diameter, heights, (0, 0, 0.25, 0.7), stretch, distance)

    def _lay_stacks(
        self, diameter: float, heights: list[int], mixes: Sequence[float], stretch: float = 1, distance: float = FAR
    ) -> None:
        """Each stack draws one of `mixes`: the chance that a chip's colour is chosen afresh."""
        rng, tilt, count = self._rng, self._tilt, len(heights)
        places = [np.zeros(2)]
        for _ in range(6 * count):
            # Single chips may lie across each other; stacks cannot.
            nearest = 0.42 if max(heights) == 1 else 1.02
            bearing, reach = rng.uniform(0, 2 * math.pi), rng.uniform(nearest, 1.5)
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
        order = sorted(places, key=lambda place: place[1]) if max(heights) > 1 else places
        for place, height in zip(order, heights, strict=False):
            colours = [rng.choice(self._colours)]
            change = rng.choice(mixes)
            while len(colours) < height:
                colours.append(rng.choice(self._colours) if rng.random() < change else colours[-1])
            chips = [self._chips.chip(colour) for colour in colours]
            own_tilt = min(88, abs(tilt + rng.gauss(0, 3)))
            stack = draw_stack(chips, diameter, own_tilt, rng, log_uniform(rng, 0.004, 0.04), distance)
            x, y = moved((place - middle) * diameter, self._squash)[0]
            self._canvas.lay_stack(
                stack, chips, own_tilt, view @ placing(stack.base, (x, y), rng.gauss(0, 2), stack.scale)
            )
