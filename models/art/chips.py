"""Seeded chip designs: dice, suited, striped, labelled, dotted and plain."""

import math
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from upcard.models.art.ornament import scrollwork
from upcard.models.art.paint import (
    Colour,
    Image,
    any_colour,
    blend,
    filled,
    hsv,
    lit,
    mix,
    noise,
    polygon,
    resized,
    stamp,
)
from upcard.models.art.strokes import stroked_suits
from upcard.models.weights.formats import CHIP_INKS

FACE = 160  # pixels across a face texture
EDGE_ROWS, EDGE_COLUMNS = 12, 360

STYLES = {"dice": 27, "suited": 6, "striped": 10, "labelled": 35, "dotted": 17, "plain": 5}  # and their odds
CENTRE = (FACE // 2, FACE // 2)


@dataclass(frozen=True, slots=True)
class Chip:
    colour: str
    body: Colour
    spots: Colour
    face: Image
    edge: Image  # unrolled, a column a degree
    thickness: float  # in diameters


def _around(degrees: float, radius: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    return (1 + radius * math.cos(angle)) * FACE / 2, (1 + radius * math.sin(angle)) * FACE / 2


def _sector(face: Image, middle: float, span: float, inner: float, outer: float, colour: Colour) -> None:
    angles = np.linspace(middle - span / 2, middle + span / 2, 5)
    polygon(face, [_around(a, outer) for a in angles] + [_around(a, inner) for a in angles[::-1]], colour)


def _ring(face: Image, radius: float, colour: Colour, thickness: int = -1) -> None:
    cv2.circle(face, CENTRE, int(radius * FACE / 2), colour, thickness, cv2.LINE_AA)


class ChipSet:
    """One design, in any of CHIP_INKS."""

    def __init__(self, seed: int, style: str | None = None) -> None:
        self._seed = seed
        rng = Random(f"chips {seed}")
        self.style = style or rng.choices(list(STYLES), list(STYLES.values()))[0]
        self._thickness = rng.uniform(0.05, 0.08) if self.style == "plain" else rng.uniform(0.08, 0.09)
        self._chips: dict[str, Chip] = {}

    def chip(self, colour: str) -> Chip:
        if colour not in self._chips:
            self._chips[colour] = self._make(colour)
        return self._chips[colour]

    def _make(self, colour: str) -> Chip:
        inks = Random(f"chips {self._seed} {colour}")
        body = hsv(*(inks.uniform(*limits) for limits in CHIP_INKS[colour]))
        spots = hsv(inks.uniform(30, 60), inks.uniform(0, 0.16), inks.uniform(0.88, 1))
        if colour == "white":
            spots = hsv(inks.choice([220, 225, 230, 0]), inks.uniform(0.5, 0.9), inks.uniform(0.2, 0.7))
        elif self.style in ("labelled", "striped") and inks.random() < 0.15:
            spots = any_colour(inks)
        # The pattern has a seed of its own, so that every colour of a set shares it.
        pattern = Random(f"chip pattern {self._seed}")
        face, edge = filled(FACE, FACE, body), filled(EDGE_COLUMNS, EDGE_ROWS, body)
        if self.style == "plain":
            self._mould(face, edge, body, pattern)
        elif self.style == "dotted":
            self._dot(face, edge, body, spots, pattern)
        else:
            self._spot(face, edge, spots, pattern)
            self._decorate(face, body, spots, pattern)
        return Chip(colour, body, spots, face, edge, self._thickness)

    def _mould(self, face: Image, edge: Image, body: Colour, rng: Random) -> None:
        groove = mix(body, (0, 0, 0), rng.uniform(0.2, 0.4))
        for degrees in range(0, 360, rng.choice([6, 8, 10])):
            _sector(face, degrees, 3, 0.8, 1.05, groove)
            edge[:, degrees : degrees + 2] = groove
        for _ in range(rng.randint(1, 4)):
            _ring(face, rng.uniform(0.25, 0.8), groove, 2)

    def _dot(self, face: Image, edge: Image, body: Colour, spots: Colour, rng: Random) -> None:
        """Small suits, diamonds or dots around the rim, and little else."""
        suits = stroked_suits(rng)
        dot = cv2.circle(np.zeros((21, 21), np.uint8), (10, 10), 10, [255], -1)
        marks = rng.choice([list(suits.values()), list(suits.values()), [suits["D"]], [dot]])
        count, size, radius = rng.choice([6, 8, 8, 8, 12]), rng.uniform(11, 21), rng.uniform(0.76, 0.86)
        on_edge = rng.random() < 0.5
        for number in range(count):
            degrees = number * 360 // count
            stamp(face, resized(marks[number % len(marks)], size, size), spots, *_around(degrees, radius))
            if on_edge:
                edge[2:-2, np.arange(degrees - 4, degrees + 4) % 360] = spots
        _ring(face, rng.uniform(0.52, 0.66), mix(body, rng.choice([(0, 0, 0), spots]), rng.uniform(0.1, 0.4)), 2)
        if rng.random() < 0.2:
            self._label(face, body, 0.56, rng)

    def _spot(self, face: Image, edge: Image, spots: Colour, rng: Random) -> None:
        count = 6 if self.style == "dice" else rng.choice([3, 4, 6, 6, 6, 8, 8, 12])
        span = rng.uniform(18, 25) if self.style == "dice" else min(34, 360 / count * rng.uniform(0.25, 0.5))
        depth = rng.uniform(0.72, 0.84)
        if self.style == "striped" and rng.random() < 0.5:
            span, depth = rng.uniform(7, 16), rng.uniform(0.8, 0.92)
        bars = rng.choice([1, 2, 3]) if self.style != "dice" and count < 12 and rng.random() < 0.5 else 1
        suits = list(stroked_suits(rng).values())
        marks = {"dice": "dice", "suited": "suits"}.get(self.style, rng.choice(["dice", "suits", "bars", ""]))
        for spot in range(count):
            for bar in range(bars):
                width = span / (2 * bars - 1) * (1.3 if bars > 1 else 1)
                middle = spot * 360 / count + (bar - (bars - 1) / 2) * width * 1.8
                _sector(face, middle, width, depth, 1.1, spots)
                edge[:, np.arange(round(middle - width / 2), round(middle + width / 2)) % 360] = spots
            between = (spot + 0.5) * 360 / count
            if marks == "suits" and count < 12:
                stamp(face, resized(suits[spot % 4], 13, 14), spots, *_around(between, 0.84))
            elif marks == "bars":
                _sector(face, between, 5, 0.8, 0.93, spots)
            elif marks == "dice" and count < 12:
                pips = [(-5, 0.89), (5, 0.77), (5, 0.89), (-5, 0.77), (0, 0.89), (0, 0.77)][: spot % 6 + 1]
                for turn, radius in pips:
                    _sector(face, between + turn, 4, radius - 0.035, radius + 0.035, spots)

    def _decorate(self, face: Image, body: Colour, spots: Colour, rng: Random) -> None:
        radius = rng.uniform(0.56, 0.7)
        if rng.random() < (0.4 if self.style == "striped" else 0.88):
            dashes = rng.choice([6, 12, 12, 18, 24])
            for dash in range(dashes):
                _sector(face, dash * 360 / dashes, 220 / dashes, radius, radius + 0.045, spots)
        _ring(face, radius - 0.06, mix(body, (0, 0, 0), 0.25), 1)
        if self.style == "labelled" or (self.style != "dice" and rng.random() < 0.4):
            self._label(face, body, radius + rng.uniform(-0.08, 0.08), rng)

    def _foil(self, face: Image, inks: list[Colour], radius: float, rng: Random) -> None:
        """Rings of rays and lettering, as on a holographic label."""
        for _ in range(rng.randint(1, 3)):
            outer, rays = radius * rng.uniform(0.6, 1.15), rng.choice([8, 12, 16, 24, 36])
            inner, span = outer * rng.uniform(0.45, 0.85), 360 / rays * rng.uniform(0.3, 0.7)
            pair = rng.choice(inks), rng.choice([*inks, any_colour(rng)])
            for ray in range(rays):
                _sector(face, ray * 360 / rays, span, inner, outer, rng.choice(pair))

    def _label(self, face: Image, body: Colour, radius: float, rng: Random) -> None:
        white, black = (240, 242, 242), (30, 28, 28)
        tint = mix(body, white, rng.uniform(0.1, 0.6))
        ground = rng.choice([white, white, tint, tint, tint, body, black, hsv(45, 0.45, 0.8), (185, 185, 185)])
        _ring(face, radius, ground)
        if rng.random() < 0.6:
            band = cv2.circle(np.zeros((FACE, FACE), np.uint8), CENTRE, int(radius * FACE / 2 - 3), [255], -1)
            filigree = np.minimum(band, scrollwork(rng, FACE, FACE, rng.uniform(2.5, 7)))
            blend(face, filled(FACE, FACE, rng.choice([body, body, white, black])), filigree // 4 * rng.randint(2, 4))
            ground = rng.choice([ground, white, black, body])
            _ring(face, radius * rng.uniform(0.4, 0.75), ground)
        if rng.random() < 0.45:
            self._foil(face, [body, body, white, black, tint], radius, rng)
        for _ in range(rng.randint(0, 2)):
            _ring(face, radius * rng.uniform(0.65, 1.1), rng.choice([white, white, black, body]), rng.randint(1, 5))
        ink = rng.choice([black, body, (40, 30, 200)]) if sum(ground) > 380 else rng.choice([white, tint])
        suits = list(stroked_suits(rng).values())
        motif = rng.choice(["value", "value", "suit", "both", "wheel"])
        if motif in ("value", "both"):
            word = np.zeros((60, 160), np.uint8)
            value = rng.choice(["1", "5", "10", "10", "25", "50", "100", "500", "$5"])
            cv2.putText(word, value, (4, 48), rng.choice([0, 2, 3, 4]), 1.6, [255], rng.randint(2, 5))
            word = word[:, : cv2.boundingRect(word)[2] + 10]
            tall = rng.uniform(32, 52)
            stamp(face, resized(word, min(70, tall * word.shape[1] / 60), tall), ink, 80, 66 if motif == "both" else 80)
        if motif in ("suit", "both"):
            size = 22 if motif == "both" else rng.uniform(28, 55)
            stamp(face, resized(rng.choice(suits), size, size), ink, 80, 100 if motif == "both" else 80)
        if motif == "wheel":
            for quarter, suit in enumerate(suits):
                _sector(face, quarter * 90 + 45, 14, 0.02, radius * 0.7, ink)
                colour = rng.choice([ink, white, (90, 80, 210)])
                stamp(face, resized(suit, 17, 17), colour, *_around(quarter * 90, radius * 0.45))


class WornSet(ChipSet):
    """A set as real ones are: bevelled, grubby, a little thicker or thinner, and with spots that are not square."""

    def __init__(self, new: ChipSet, rng: Random) -> None:
        self.style, self._new, self._chips = new.style, new, {}
        self._thicker = rng.uniform(0.9, 1.08)
        radii = np.hypot(*(np.indices((FACE, FACE), np.float32) - FACE / 2)) / (FACE / 2)
        bevel = ((radii - rng.uniform(0.86, 0.97)) / rng.uniform(0.02, 0.08)).clip(0, 1)
        lamp = 1 + noise(rng, FACE, FACE, 80) * rng.uniform(0, 0.5)
        grime = noise(rng, FACE, FACE, rng.uniform(3, 20)) * rng.uniform(0, 0.06)
        self._face_light = (1 + grime + bevel * lamp * rng.uniform(-0.7, 0.2)).clip(0.1)
        self._edge_light = 1 + noise(rng, EDGE_COLUMNS, EDGE_ROWS, 6, 3) * rng.uniform(0, 0.1)
        rows, columns = np.indices((EDGE_ROWS, EDGE_COLUMNS))
        aside = np.round(np.abs(rows - EDGE_ROWS / 2) * rng.gauss(0, 0.3)).astype(int)
        self._bulge = rows, (columns + aside) % EDGE_COLUMNS
        self._bare_rows = rng.choice([np.s_[:0], np.s_[:0], np.s_[:0], np.s_[5:7], np.s_[::11]])

    def _make(self, colour: str) -> Chip:
        chip = self._new.chip(colour)
        edge = chip.edge[self._bulge]
        edge[self._bare_rows] = chip.body
        face, edge = lit(chip.face, self._face_light), lit(edge, self._edge_light)
        return replace(chip, face=face, edge=edge, thickness=chip.thickness * self._thicker)
