"""Seeded deck designs: standard and jumbo indices, two and four corners, several languages, white and black faces."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.models.art.ornament import back_design, court_figure, scrollwork
from upcard.models.art.paint import Image, Point, any_colour, blend, filled, hsv, mix, resized, stamp, trimmed
from upcard.models.art.sources import Sources
from upcard.models.art.strokes import stroked_glyphs, stroked_suits
from upcard.models.weights.formats import LANGUAGES

HEIGHT = 336  # of every card sprite, in pixels
JOKER = Card("joker")
ANY_LANGUAGE = LANGUAGES | {"?": 0.06}  # and one that is not read
OTHER_LETTERS = "CEFLMNPTUWXYZД"
BLACK_FACED = 0.07

# Pips as (column, row), each from -1 to 1.
_CORNERS = [(-1.0, -1.0), (1, -1), (-1, 1), (1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, (-1, -1 / 3), (1, -1 / 3), (-1, 1 / 3), (1, 1 / 3)]
PIPS: dict[str, list[Point]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True, slots=True)
class IndexPlace:
    """Where a corner index is printed, in pixels of the card's sprite."""

    top: Point
    bottom: Point
    width: float
    on_right: bool


def _reweighted(mask: Image, change: int) -> Image:
    if change == 0:
        return mask
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (abs(change) + 1, abs(change) + 1))
    return trimmed(cv2.dilate(np.pad(mask, 8), kernel))


class Deck:
    """One design. Faces and the back are BGRA sprites, HEIGHT pixels tall and `width` wide."""

    def __init__(self, seed: int, sources: Sources | None = None, varied: bool = False, language: str = "") -> None:
        """Unless it is `varied`, it has English indices on white. `language` is one of ANY_LANGUAGE."""
        self._seed, self._sources = seed, sources or Sources()
        rng = Random(f"deck {seed}")
        self.width = int(HEIGHT * rng.choice([0.64, 0.655, 0.71, 0.715, 0.72]))
        self.jumbo = rng.random() < 0.27
        self.four_corners = rng.random() < 0.2
        self._paper = mix((252, 252, 252), hsv(rng.uniform(35, 55), 0.28, 0.9), rng.random() ** 3)
        self._choose_inks(rng)
        if varied and rng.random() < BLACK_FACED:
            self._blacken(rng)
        language = language or (rng.choices(list(ANY_LANGUAGE), list(ANY_LANGUAGE.values()))[0] if varied else "AJQK")
        self.four_corners |= language != "AJQK" and rng.random() < 0.7
        self._choose_lettering(rng, language)
        if varied:
            self._vary_indices(rng)
        self._choose_middle(rng)
        self._outline = self._rounded_outline(rng.randint(9, 20))
        self._sprites: dict[Card | None, Image] = {}

    @property
    def index_height(self) -> float:
        return self._rank_height + self._gap + self._suit_height

    def indices(self) -> list[IndexPlace]:
        right, foot = self.width - 1, HEIGHT - 1
        top, bottom = self._top - 0.5, self._top + self.index_height - 0.5
        places = []
        for on_right in (False, True)[: 1 + self.four_corners]:
            x = right - self._column if on_right else self._column
            places.append(IndexPlace((x, top), (x, bottom), self._rank_width, on_right))
            places.append(IndexPlace((right - x, foot - top), (right - x, foot - bottom), self._rank_width, on_right))
        return places

    def face(self, card: Card) -> Image:
        if card not in self._sprites:
            rng = Random(f"face {self._seed} {card}")
            self._sprites[card] = self._cut(self._joker(rng) if card == JOKER else self._print(card, rng))
        return self._sprites[card]

    def back(self) -> Image:
        if None not in self._sprites:
            self._sprites[None] = self._cut(self._print_back(Random(f"back {self._seed}")))
        return self._sprites[None]

    def _print_back(self, rng: Random) -> Image:
        if self._sources.whole_backs and rng.random() < 0.25:
            photographed = resized(rng.choice(self._sources.whole_backs), self.width, HEIGHT)
            return np.ascontiguousarray(photographed[..., rng.sample(range(3), 3)])
        border = rng.randint(9, 20) if rng.random() < 0.75 else 0
        width, height = self.width - 2 * border, HEIGHT - 2 * border
        sheet = filled(self.width, HEIGHT, self._paper)
        if self._sources.backs and rng.random() < 0.3:
            design = resized(rng.choice(self._sources.backs), width, height)[..., rng.sample(range(3), 3)]
        else:
            design = back_design(rng, width, height)
        sheet[border : border + height, border : border + width] = design
        return sheet

    def _choose_inks(self, rng: Random) -> None:
        red = hsv(rng.uniform(-14, 10), rng.uniform(0.68, 0.97), rng.uniform(0.58, 0.95))
        black = hsv(rng.uniform(180, 300), rng.uniform(0, 0.35), rng.uniform(0.03, 0.24))
        self._inks = {"S": black, "C": black, "H": red, "D": red}
        if rng.random() < 0.06:
            self._inks["C"] = hsv(rng.uniform(110, 150), 0.85, rng.uniform(0.4, 0.65))
            self._inks["D"] = hsv(rng.choice([28, 210, 222]), 0.88, rng.uniform(0.65, 0.9))

    def _blacken(self, rng: Random) -> None:
        self._paper = hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.03, 0.22))
        pale = rng.choice([(245, 245, 245), (245, 245, 245), (190, 190, 190), hsv(45, 0.55, 0.85)])
        red = rng.choice([self._inks["H"], hsv(rng.uniform(-14, 10), 0.8, 0.95), pale])
        self._inks = {"S": pale, "C": pale, "H": red, "D": red}

    def _vary_indices(self, rng: Random) -> None:
        """Some are set in from the end, and some have a suit that is small beside its rank."""
        if rng.random() < 0.15:
            self._top = HEIGHT * rng.uniform(0.06, 0.12)
        if rng.random() < 0.15:
            self._suit_height = self._rank_height * rng.uniform(0.4, 0.6)

    def _choose_lettering(self, rng: Random, language: str) -> None:
        self._rank_height = HEIGHT * (rng.uniform(0.15, 0.23) if self.jumbo else rng.uniform(0.075, 0.14))
        self._rank_width = min(self._rank_height * rng.uniform(0.5, 0.85), self.width * (0.22 if self.jumbo else 0.14))
        self._suit_height = self._rank_height * rng.uniform(0.52, 0.92)
        self._gap = self._rank_height * rng.uniform(0.06, 0.26)
        self._top = HEIGHT * rng.uniform(0.025, 0.065)
        self._column = self._rank_width * 0.6 + self.width * rng.uniform(0.015, 0.055)
        shapes, kind = stroked_glyphs(rng), rng.random()
        if kind < 0.35 and self._sources.typefaces:
            shapes = rng.choice(self._sources.typefaces)
        elif kind < 0.58 and self._sources.card_typefaces:
            shapes = shapes | rng.choice(self._sources.card_typefaces)
        bolder, ten = rng.choice([0, 0, 0, 1, 2, 4]), rng.uniform(1.05, 1.45)
        usual = shapes["8"].shape[1] / shapes["8"].shape[0]
        letters = rng.sample([each for each in OTHER_LETTERS if each in shapes], 4) if language == "?" else language
        self.glyphs = {rank: rank for rank in RANKS} | dict(zip("AJQK", letters, strict=True))
        self._ranks = {}
        for rank, glyph in self.glyphs.items():
            natural = np.clip(shapes[glyph].shape[1] / len(shapes[glyph]) / usual, 0.3 if glyph == "1" else 0.6, 1.25)
            width = self._rank_width * (ten if rank == "10" else natural * rng.uniform(0.92, 1.04))
            self._ranks[rank] = resized(_reweighted(shapes[glyph], bolder), width, self._rank_height)
        borrowed = self._sources.suits and rng.random() < 0.5
        self._suits = rng.choice(self._sources.suits) if borrowed else stroked_suits(rng)
        self._suit_shape = {suit: rng.uniform(0.68, 0.88) if suit == "D" else rng.uniform(0.76, 1) for suit in SUITS}

    def _choose_middle(self, rng: Random) -> None:
        self._inset = int(self._column + self._rank_width * rng.uniform(0.58, 0.8))
        self._margin = int(HEIGHT * (rng.uniform(0.15, 0.22) if self.jumbo else rng.uniform(0.07, 0.13)))
        room = self.width - 2 * self._inset
        self._pip_height = room * (rng.uniform(0.27, 0.36) if self.jumbo else rng.uniform(0.32, 0.42))
        self._framed_pips = self.jumbo and rng.random() < 0.6
        self._framed_courts = rng.random() < 0.8
        self._panel = (
            mix(self._paper, hsv(52, 0.45, 0.97), rng.choice([0, rng.random()])) if self.jumbo else self._paper
        )
        self._frame_ink = rng.choice([self._inks["S"], self._inks["S"], hsv(220, 0.7, 0.6), any_colour(rng)])
        self._courts = rng.choice(self._sources.courts[:3] * 4 + self._sources.courts) if self._sources.courts else None

    def _rounded_outline(self, radius: int) -> Image:
        inner = np.zeros((HEIGHT, self.width), np.uint8)
        inner[radius:-radius, radius:-radius] = 255
        reach = cv2.distanceTransform(255 - inner, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return np.asarray(np.clip((radius + 0.5 - reach) * 255, 0, 255), np.uint8)

    def _cut(self, sheet: Image) -> Image:
        return cv2.merge([sheet, self._outline])

    def _pip(self, suit: str, height: float) -> Image:
        return resized(self._suits[suit], height * self._suit_shape[suit], height)

    def _middle_of(self, sheet: Image) -> Image:
        return sheet[self._margin : -self._margin, self._inset : -self._inset]

    def _print(self, card: Card, rng: Random) -> Image:
        sheet, ink = filled(self.width, HEIGHT, self._paper), self._inks[card.suit]
        middle = self._middle_of(sheet)
        height, width = middle.shape[:2]
        court = card.rank in "JQK"
        if court:
            self._print_court(middle, card, rng)
        elif self._framed_pips:
            middle[:] = self._panel
        if self._framed_courts if court else self._framed_pips:
            cv2.rectangle(middle, (0, 0), (width - 1, height - 1), self._frame_ink, 2)
        if card.rank == "A":
            self._print_ace(sheet, card.suit, rng)
        pip = self._pip(card.suit, self._pip_height)
        reach = np.subtract((width, height), pip.shape[::-1]) / 2 - (6 if self._framed_pips else 0)
        for column, row in PIPS.get(card.rank, []):
            stamp(
                middle, pip[::-1] if row > 0 else pip, ink, width / 2 + column * reach[0], height / 2 + row * reach[1]
            )
        suit = self._pip(card.suit, self._suit_height)
        for place in self.indices():
            way = 1 if place.top[1] < place.bottom[1] else -1
            x = place.top[0] + 0.5
            stamp(sheet, self._ranks[card.rank][::way, ::way], ink, x, place.top[1] + 0.5 + way * self._rank_height / 2)
            stamp(sheet, suit[::way, ::way], ink, x, place.bottom[1] + 0.5 - way * self._suit_height / 2)
        return sheet

    def _print_court(self, middle: Image, card: Card, rng: Random) -> None:
        height, width = middle.shape[:2]
        if self._courts:
            figure = resized(self._courts[str(card)], width, height)
            if sum(self._paper) < 200:  # printed in pale ink
                middle[:] = cv2.max(255 - figure, middle)
                return
            middle[:] = cv2.multiply(figure, filled(width, height, self._panel), scale=1 / 255)
            return
        middle[:] = court_figure(rng, width, height, self._panel)
        pip = self._pip(card.suit, self._pip_height * 0.85)
        x, y = pip.shape[1] / 2 + 4, pip.shape[0] / 2 + 6
        stamp(middle, pip, self._inks[card.suit], x, y)
        stamp(middle, pip[::-1], self._inks[card.suit], width - x, height - y)

    def _print_ace(self, sheet: Image, suit: str, rng: Random) -> None:
        ornate = rng.random() < (0.85 if suit == "S" else 0.15)
        room = self.width - 2 * self._inset
        pip = self._pip(suit, room * rng.uniform(0.6, 1.05) if ornate else self._pip_height * rng.uniform(1, 1.4))
        if ornate:
            heart = cv2.erode(pip, np.ones((9, 9), np.uint8), borderValue=[0])
            pip = pip - np.minimum(heart, scrollwork(rng, pip.shape[1], pip.shape[0], rng.uniform(3, 12)))
            for line in range(rng.randint(0, 3)):
                words = "".join(rng.choices("ABCDEHIKLMNOPRSTUY 80", k=rng.randint(5, 11)))
                at = self._inset + 8, HEIGHT // 2 + len(pip) // 2 + 16 * (line + 1)
                cv2.putText(sheet, words, at, cv2.FONT_HERSHEY_SIMPLEX, room / 330, self._inks[suit], 1, cv2.LINE_AA)
        stamp(sheet, pip, self._inks[suit], self.width / 2, HEIGHT / 2)

    def _joker(self, rng: Random) -> Image:
        sheet = filled(self.width, HEIGHT, self._paper)
        middle = self._middle_of(sheet)
        height, width = middle.shape[:2]
        jokers = self._sources.jokers
        middle[:] = (
            resized(rng.choice(jokers), width, height) if jokers else court_figure(rng, width, height, self._paper)
        )
        word = np.zeros((HEIGHT, self.width), np.uint8)
        for line, letter in enumerate("JOKER"):
            cv2.putText(word, letter, (int(self._column) - 8, 38 + 25 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.8, [255], 2)
        blend(sheet, filled(self.width, HEIGHT, self._inks[rng.choice("SH")]), np.maximum(word, word[::-1, ::-1]))
        return sheet
