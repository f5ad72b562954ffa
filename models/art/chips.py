"""Seeded sets of chips: a pattern, the inks of each colour, and the wear of use."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from upcard.models.art.chip_patterns import EDGE_COLUMNS, EDGE_ROWS, SIZE, STYLES, Ink, Pattern
from upcard.models.art.ornament import court_figure
from upcard.models.art.paint import Colour, Image, any_colour, hsv, lit, mix, noise, resized
from upcard.models.art.sources import Sources
from upcard.models.weights.formats import CHIP_INKS

FACE = SIZE // 2  # pixels across a face texture
PASTELS = ("green", "blue", "purple", "yellow")  # the colours that keep their names when pale
WHITE, BLACK = (240, 242, 242), (28, 26, 26)
RADII = np.hypot(*(np.indices((FACE, FACE), np.float32) - FACE / 2)) / (FACE / 2)


@dataclass(frozen=True, slots=True)
class Chip:
    colour: str
    body: Colour
    spots: Colour
    face: Image
    edge: Image  # unrolled, a column a degree
    thickness: float  # in diameters


def _vivid(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.uniform(0.3, 0.95), rng.uniform(0.5, 1))


def _pale(rng: Random) -> Colour:
    return hsv(rng.uniform(30, 60), rng.uniform(0, 0.22), rng.uniform(0.82, 1))


class ChipSet:
    """One design, in any of CHIP_INKS."""

    def __init__(self, seed: int, style: str | None = None, sources: Sources | None = None) -> None:
        self._seed, sources = seed, sources or Sources()
        rng = Random(f"chips {seed}")
        self.style = style or rng.choices(list(STYLES), list(STYLES.values()))[0]
        self._thickness = rng.uniform(0.05, 0.08) if self.style == "plain" else rng.triangular(0.076, 0.094, 0.085)
        self._pastel = rng.choice([0, 0, 0.3, 0.7])
        self._pattern = Pattern(self.style, rng, sources.typefaces)
        self._picture = None
        if (self._pattern.face == Ink.PICTURE).any():
            picture = rng.choice(sources.pictures) if sources.pictures else court_figure(rng, SIZE, SIZE, WHITE)
            self._picture = resized(picture, SIZE, SIZE)
        self._inlay = rng.choice([_pale(rng), any_colour(rng), any_colour(rng), BLACK, None])
        self._wear(rng, rng.choice([0.2, 1]))
        self._chips: dict[str, Chip] = {}

    def chip(self, colour: str) -> Chip:
        if colour not in self._chips:
            inks = self._inks(colour, Random(f"chips {self._seed} {colour}"))
            table = np.zeros((256, 1, 3), np.uint8)
            table[: len(inks), 0] = inks
            face, edge = (cv2.applyColorMap(part, table) for part in (self._pattern.face, self._edge))
            if self._picture is not None:
                cv2.copyTo(self._picture, (self._pattern.face == Ink.PICTURE).view(np.uint8), face)
            edge = cv2.convertScaleAbs(edge, alpha=1 - self._scuffed, beta=235 * self._scuffed)
            face, edge = lit(resized(face, FACE, FACE), self._face_light), lit(edge, self._edge_light)
            self._chips[colour] = Chip(colour, inks[Ink.BODY], inks[Ink.SPOT], face, edge, self._thickness)
        return self._chips[colour]

    def _inks(self, colour: str, rng: Random) -> list[Colour]:
        """In the order of Ink."""
        body = hsv(*(rng.uniform(*limits) for limits in CHIP_INKS[colour]))
        if colour == "black" and rng.random() < 0.5:
            body = hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.02, 0.14))
        if colour in PASTELS and rng.random() < self._pastel:
            body = mix(body, WHITE, rng.uniform(0.2, 0.58))
        spot = _pale(rng)
        if colour == "white":
            spot = hsv(
                rng.choice([220, 225, 230, 0, rng.uniform(0, 360)]), rng.uniform(0.5, 0.9), rng.uniform(0.2, 0.8)
            )
        elif rng.random() < {"casino": 0.6, "dice": 0, "two-tone": 0.25}.get(self.style, 0.12):
            spot = rng.choice([_vivid(rng), any_colour(rng)])
        groove, tint = mix(body, (0, 0, 0), rng.uniform(0.15, 0.4)), mix(body, WHITE, rng.uniform(0.1, 0.6))
        inlay = self._inlay or any_colour(rng)
        metal = rng.choice([hsv(45, 0.55, 0.8), (185, 185, 185)])
        second, third = rng.choice([_vivid(rng), _vivid(rng), BLACK]), any_colour(rng)
        printed = BLACK if sum(inlay) > 330 else WHITE
        return [body, spot, second, third, groove, tint, inlay, printed, _vivid(rng), metal, _pale(rng), BLACK]

    def _wear(self, rng: Random, amount: float) -> None:
        """Real chips are bevelled and grubby, and their spots are not square."""
        bevel = ((RADII - rng.uniform(0.86, 0.97)) / rng.uniform(0.02, 0.08)).clip(0, 1)
        lamp = 1 + noise(rng, FACE, FACE, 64) * rng.uniform(0, 0.5)
        grime = noise(rng, FACE, FACE, rng.uniform(3, 20)) * rng.uniform(0, 0.06)
        self._face_light = (1 + amount * (grime + bevel * lamp * rng.uniform(-0.7, 0.25))).clip(0.1)
        self._scuffed = rng.choice([0, 0, rng.uniform(0, 0.35)])  # handling pales an edge
        self._edge_light = 1 + noise(rng, EDGE_COLUMNS, EDGE_ROWS, 6, 3) * rng.uniform(0, 0.1) * amount
        rows, columns = np.indices((EDGE_ROWS, EDGE_COLUMNS))
        aside = np.round(np.abs(rows - EDGE_ROWS / 2) * rng.gauss(0, 0.3) * amount).astype(int)
        self._edge = self._pattern.edge[rows, (columns + aside) % EDGE_COLUMNS]
        self._edge[rng.choices([np.s_[:0], np.s_[5:7], np.s_[::11]], [8, 1, 1])[0]] = Ink.BODY
