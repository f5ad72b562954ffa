"""The patterns of chips as they are sold. A pattern says which ink goes where, so all the colours of a set share it."""

import math
from collections.abc import Sequence
from enum import IntEnum
from random import Random

import cv2
import numpy as np

from upcard.models.art.lettering import Typeface, any_typeface, nonsense, word
from upcard.models.art.ornament import scrollwork
from upcard.models.art.paint import Image, noise, resized
from upcard.models.art.strokes import stroked_suits

SIZE = 256  # pixels across a face
EDGE_ROWS, EDGE_COLUMNS = 12, 360
STYLES = {"dice": 17, "suited": 4, "striped": 7, "labelled": 22, "dotted": 9, "plain": 5}  # and their odds
STYLES |= {"casino": 24, "two-tone": 15, "ceramic": 7}
PALE_RIMS = 0.5  # the share of boxed sets, other than dice chips
VALUES = ("1", "5", "10", "25", "50", "100", "500", "1000", "5000", "$5", "$25", "$100")


class Ink(IntEnum):
    BODY = 0
    SPOT = 1
    SECOND_SPOT = 2
    THIRD_SPOT = 3
    GROOVE = 4  # the body, in shade
    TINT = 5  # the body, paler
    INLAY = 6
    PRINT = 7  # stands out on the inlay
    ACCENT = 8
    METAL = 9
    WHITE = 10
    BLACK = 11
    PICTURE = 12


def _around(degrees: float, radius: float) -> tuple[int, int]:
    angle = math.radians(degrees)
    return round((1 + radius * math.cos(angle)) * SIZE / 2), round((1 + radius * math.sin(angle)) * SIZE / 2)


class Pattern:
    """`face` and `edge` hold an Ink for each pixel. The edge is unrolled, a column a degree. Radii run from 0 to 1."""

    def __init__(self, style: str, rng: Random, typefaces: Sequence[Typeface] = ()) -> None:
        self.face, self.edge = np.zeros((SIZE, SIZE), np.uint8), np.zeros((EDGE_ROWS, EDGE_COLUMNS), np.uint8)
        self._rng, self._typeface, self._suits = rng, any_typeface(rng, typefaces), list(stroked_suits(rng).values())
        printers = {
            "plain": self._moulded,
            "dotted": self._dotted,
            "casino": self._casino,
            "two-tone": self._two_tone,
            "ceramic": self._ceramic,
        }
        printers.get(style, lambda: self._spotted(style))()

    def _moulded(self) -> None:
        rng = self._rng
        for degrees in range(0, 360, rng.choice([6, 8, 10])):
            self._insert(degrees, 2.5, 0.8, Ink.GROOVE)
        for _ in range(rng.randint(1, 4)):
            self._ring(rng.uniform(0.25, 0.8), Ink.GROOVE, 3)
        if rng.random() < 0.3:
            self._value(0.5, rng.choice([Ink.METAL, Ink.GROOVE]))

    def _dotted(self) -> None:
        """Small suits, diamonds or dots around the rim, and little else."""
        rng, dot = self._rng, cv2.circle(np.zeros((21, 21), np.uint8), (10, 10), 10, [255], -1)
        marks = rng.choice([self._suits, self._suits, self._suits[1:2], [dot]])
        count, size, radius = rng.choice([6, 8, 8, 8, 12]), rng.uniform(18, 34), rng.uniform(0.76, 0.86)
        on_edge = rng.random() < 0.5
        for number in range(count):
            degrees = number * 360 // count
            self._stamp(resized(marks[number % len(marks)], size, size), Ink.SPOT, _around(degrees, radius))
            if on_edge:
                self.edge[2:-2, np.arange(degrees - 4, degrees + 4) % 360] = Ink.SPOT
        self._ring(rng.uniform(0.52, 0.66), rng.choice([Ink.GROOVE, Ink.TINT]), 3)
        if rng.random() < 0.2:
            self._label(0.56)

    def _spotted(self, style: str) -> None:
        """The injection-moulded chips of most boxed sets."""
        rng, dice = self._rng, style == "dice"
        count = 6 if dice else rng.choice([3, 4, 6, 6, 6, 8, 8, 12])
        span = rng.uniform(18, 25) if dice else min(34, 360 / count * rng.uniform(0.25, 0.5))
        depth = rng.uniform(0.72, 0.84)
        if style == "striped" and rng.random() < 0.5:
            span, depth = rng.uniform(7, 16), rng.uniform(0.8, 0.92)
        bars = rng.choice([1, 2, 3]) if not dice and count < 12 and rng.random() < 0.5 else 1
        stripes = [Ink.SPOT, Ink.BODY] * bars
        self._inserts(count, span * (1.3 if bars > 1 else 1), depth, [stripes[:-1]])
        if count < 8 and not dice and rng.random() < PALE_RIMS:
            self._widen_spots(count, span, depth)
        if count < 12:
            marks = {"dice": "dice", "suited": "suits"}.get(style, rng.choice(["dice", "suits", "bars", ""]))
            self._between_spots(count, marks, Ink.SPOT)
        radius = rng.uniform(0.56, 0.7)
        if rng.random() < (0.4 if style == "striped" else 0.88):
            self._dashes(rng.choice([6, 12, 12, 18, 24]), radius, radius + 0.045, Ink.SPOT)
        self._ring(radius - 0.06, Ink.GROOVE, 2)
        if style == "labelled" or (not dice and rng.random() < 0.4):
            self._label(radius + rng.uniform(-0.08, 0.08))

    def _widen_spots(self, count: int, span: float, depth: float) -> None:
        """Up to two thirds of the edge is pale, so that a stack shows little of its colour."""
        rng, pitch = self._rng, 360 / count
        wide, narrow = max(span, pitch * rng.uniform(0.3, 0.5)), pitch * rng.choice([0, rng.uniform(0.08, 0.2)])
        for spot in range(count):
            self._insert(spot * pitch, wide, depth, Ink.SPOT)
            if narrow:
                self._insert((spot + 0.5) * pitch, narrow, rng.choice([depth, 0.95]), Ink.SPOT)
        if rng.random() < 0.5:
            self._ring(depth - 0.02, Ink.SPOT, rng.randint(4, 12))

    def _casino(self) -> None:
        """Pressed clay: inserts of two or three colours, around an inlay that may fill the face."""
        rng, (a, b, c) = self._rng, (Ink.SPOT, Ink.SECOND_SPOT, Ink.THIRD_SPOT)
        count = rng.choice([3, 4, 4, 6, 6, 8, 8, 12])
        kinds = rng.choice([[[a]], [[b]], [[a], [b]], [[a], [b]], [[a, b]], [[b, a, b]], [[a, b, c]], [[a], [b], [c]]])
        self._inserts(count, min(42, 360 / count * rng.uniform(0.25, 0.5)), rng.uniform(0.66, 0.85), kinds)
        self._between_spots(count, rng.choice(["suits", "dice", ""]), Ink.GROOVE)
        self._inlay(rng.choice([rng.uniform(0.55, 0.75), rng.uniform(0.72, 0.92)]))

    def _two_tone(self) -> None:
        """A rim that is nearly half pale, and a large pale label in a metal ring."""
        rng, (a, b) = self._rng, (Ink.SPOT, Ink.SECOND_SPOT)
        count, radius = rng.choice([4, 6, 6, 6, 8]), rng.uniform(0.5, 0.72)
        kinds = rng.choice([[[a]], [[a, b, a]], [[a, b, a]], [[b, a, b]], [[a, a, b, a, a]], [[a, Ink.BODY, a]]])
        self._inserts(count, 360 / count * rng.uniform(0.3, 0.52), rng.uniform(0.74, 0.86), kinds)
        self._between_spots(count, rng.choice(["suits", "suits", "bars", "dice"]), rng.choice([a, b, Ink.METAL]))
        if rng.random() < 0.5:
            self._ring(radius + rng.uniform(0.04, 0.12), a)
        if rng.random() < 0.7:
            self._dashes(rng.choice([12, 24, 36]), radius, radius + 0.07, rng.choice([a, b, Ink.BLACK, Ink.BODY]))
        self._inlay(radius, rng.choice([Ink.WHITE, Ink.WHITE, Ink.INLAY]))
        self._ring(radius, rng.choice([Ink.METAL, Ink.METAL, Ink.BLACK]), rng.randint(2, 9))

    def _ceramic(self) -> None:
        """Printed all over, so the face's spots need not meet the edge's."""
        rng = self._rng
        count = rng.choice([4, 6, 8, 12, 16])
        self._inserts(count, 360 / count * rng.uniform(0.15, 0.45), 0.85, [[Ink.SPOT, Ink.SECOND_SPOT, Ink.SPOT]])
        self.edge = np.roll(self.edge, rng.randrange(360), 1) * np.uint8(rng.random() < 0.7)
        if rng.random() < 0.4:
            self.edge[3:-3][noise(rng, EDGE_COLUMNS, EDGE_ROWS - 6, 3, 0.7) > 0.7] = Ink.SPOT
        self._inlay(rng.uniform(0.6, 0.92), rng.choice([Ink.BODY, Ink.TINT, Ink.INLAY, Ink.PICTURE]))

    def _label(self, radius: float) -> None:
        """A sticker, with filigree, rays or holographic foil."""
        rng, inks = self._rng, [Ink.BODY, Ink.BODY, Ink.WHITE, Ink.BLACK, Ink.TINT]
        ground = rng.choice([*inks, Ink.WHITE, Ink.TINT, Ink.TINT, Ink.METAL])
        self._ring(radius, ground)
        if rng.random() < 0.6:
            self._fill(scrollwork(rng, SIZE, SIZE, rng.uniform(4, 11)), radius - 0.03, rng.choice(inks))
            self._ring(radius * rng.uniform(0.4, 0.75), ground := rng.choice([ground, *inks[1:4]]))
        for _ in range(rng.choice([0, 0, 0, 1, 2, 3])):
            outer = radius * rng.uniform(0.6, 1.15)
            ink = rng.choice([*inks, Ink.ACCENT])
            self._dashes(rng.choice([8, 12, 16, 24, 36]), outer * rng.uniform(0.45, 0.85), outer, ink)
        for _ in range(rng.randint(0, 2)):
            self._ring(radius * rng.uniform(0.65, 1.1), rng.choice(inks[1:4]), rng.randint(2, 8))
        ink = Ink.WHITE if ground in (Ink.BODY, Ink.BLACK) else rng.choice([Ink.BLACK, Ink.BODY])
        motif = rng.choice(["value", "value", "value", "suit", "wheel"])
        if motif == "value":
            self._value(radius * 0.8, ink)
        elif motif == "suit":
            size = rng.uniform(45, 90)
            self._stamp(resized(rng.choice(self._suits), size, size), ink, _around(0, 0))
        for quarter, suit in enumerate(self._suits if motif == "wheel" else []):
            self._sector(quarter * 90 + 45, 14, 0.02, radius * 0.7, ink)
            self._stamp(resized(suit, 27, 27), rng.choice([ink, Ink.ACCENT]), _around(quarter * 90, radius * 0.45))

    def _inlay(self, radius: float, ground: Ink = Ink.INLAY) -> None:
        """A casino's: a name around the rim, a picture or a badge, and the value."""
        rng = self._rng
        self._ring(radius, ground)
        ink = Ink.BLACK if ground == Ink.WHITE else Ink.PRINT
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            blot = np.zeros((SIZE, SIZE), np.uint8)
            axes = [round(rng.uniform(0.25, 0.75) * radius * SIZE / 2) for _ in range(2)]
            at = _around(rng.uniform(0, 360), rng.choice([0, rng.uniform(0, radius)]))
            cv2.ellipse(blot, at, axes, rng.uniform(0, 180), 0, 360, [255], -1)
            self._fill(blot, radius, rng.choice([Ink.PICTURE, Ink.ACCENT, Ink.BLACK, Ink.WHITE, Ink.BODY]))
        if rng.random() < 0.75:
            self._around_rim(radius * rng.uniform(0.88, 0.97), radius * rng.uniform(0.08, 0.2), ink)
        if rng.random() < 0.5:
            self._ring(radius * rng.uniform(0.55, 1), rng.choice([ink, Ink.METAL, Ink.ACCENT]), rng.randint(1, 6))
        if rng.random() < 0.7:
            self._value(radius, rng.choice([ink, ink, Ink.ACCENT]))
        else:
            name = word(nonsense(rng, self._typeface, rng.randint(4, 9)), self._typeface, 40)
            self._stamp(resized(name, 0.8 * radius * SIZE, rng.uniform(20, 50)), ink, _around(0, 0))

    def _between_spots(self, count: int, marks: str, ink: Ink) -> None:
        for spot in range(count):
            between = (spot + 0.5) * 360 / count
            if marks == "suits":
                self._stamp(resized(self._suits[spot % 4], 21, 22), ink, _around(between, 0.84))
            elif marks == "bars":
                self._sector(between, 5, 0.8, 0.93, ink)
            elif marks == "dice":
                pips = [(-5, 0.89), (5, 0.77), (5, 0.89), (-5, 0.77), (0, 0.89), (0, 0.77)][: spot % 6 + 1]
                for turn, radius in pips:
                    self._sector(between + turn, 4, radius - 0.035, radius + 0.035, ink)

    def _inserts(self, count: int, span: float, depth: float, kinds: Sequence[Sequence[Ink]]) -> None:
        """Spots that go right through the rim. The `kinds` take turns, and each is a row of stripes."""
        for number in range(count):
            stripes = kinds[number % len(kinds)]
            width = span / len(stripes)
            for stripe, ink in enumerate(stripes):
                self._insert(number * 360 / count + (stripe + 0.5) * width - span / 2, width, depth, ink)

    def _insert(self, middle: float, span: float, depth: float, ink: Ink) -> None:
        self._sector(middle, span, depth, 1.1, ink)
        self.edge[:, np.arange(round(middle - span / 2), round(middle + span / 2)) % 360] = ink

    def _dashes(self, count: int, inner: float, outer: float, ink: Ink) -> None:
        span = 360 / count * self._rng.uniform(0.35, 0.7)
        for dash in range(count):
            self._sector(dash * 360 / count, span, inner, outer, ink)

    def _value(self, radius: float, ink: Ink) -> None:
        figures = word(self._rng.choice(VALUES), self._typeface, round(radius * self._rng.uniform(45, 95)))
        width = min(figures.shape[1], 0.7 * radius * SIZE)
        self._stamp(resized(figures, width, len(figures)), ink, _around(90, self._rng.choice([0, 0, 0.3 * radius])))

    def _around_rim(self, radius: float, height: float, ink: Ink) -> None:
        outer, tall = round(radius * SIZE / 2), max(3, round(height * SIZE / 2))
        text = word(nonsense(self._rng, self._typeface, min(60, 7 * outer // tall)), self._typeface, tall)
        polar = np.pad(resized(text, 720, tall).T[:, ::-1], ((0, 0), (outer - tall, SIZE // 2 - outer)))
        flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS
        self._fill(cv2.warpPolar(polar, (SIZE, SIZE), _around(0, 0), SIZE / 2, flags), radius, ink)

    def _sector(self, middle: float, span: float, inner: float, outer: float, ink: Ink) -> None:
        angles = [middle + span * share for share in (-0.5, 0, 0.5)]
        corners = [_around(angle, outer) for angle in angles] + [_around(angle, inner) for angle in angles[::-1]]
        cv2.fillPoly(self.face, [np.array(corners)], [ink])

    def _ring(self, radius: float, ink: Ink, thickness: int = -1) -> None:
        cv2.circle(self.face, _around(0, 0), int(radius * SIZE / 2), [ink], thickness)

    def _fill(self, mask: Image, radius: float, ink: Ink) -> None:
        disc = cv2.circle(np.zeros_like(mask), _around(0, 0), int(radius * SIZE / 2), [255], -1)
        self.face[(mask & disc) > 127] = ink

    def _stamp(self, mask: Image, ink: Ink, at: tuple[int, int]) -> None:
        left, top = max(0, at[0] - mask.shape[1] // 2), max(0, at[1] - len(mask) // 2)
        region = self.face[top : top + len(mask), left : left + mask.shape[1]]
        region[mask[: len(region), : region.shape[1]] > 127] = ink
