"""Published artwork that the seeded designs borrow from: typefaces, and the decks of Debian's gnome-cards-data."""

import re
import string
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from upcard.engine.cards import RANKS
from upcard.engine.errors import UpcardError
from upcard.models.art.paint import Image, resized, trimmed

# Sheets of 13 by 5 cards: clubs, diamonds, hearts, spades, then two jokers and a back.
SHEET_SUITS = "CDHS"
ENGLISH_DECKS = ("anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "neoclassical", "orell", "tigullio")
OTHER_DECKS = ("berlin", "dondorf", "guyenne-classic", "lattmann", "paris", "rheinland", "slavic_costumes", "tarocco")
CARD_WIDTH = 400
# Symbol and script faces have no Latin capitals, or none that a card maker would print.
UNSUITABLE_FONTS = re.compile(
    "ital|obli|slant|thin|light|hair|symb|d050|z003|chorus|math|init|keyb|outl", re.IGNORECASE
)


@dataclass
class Sources:
    """Empty by default: decks are then drawn from skeletons alone, the same on every machine."""

    typefaces: list[dict[str, Image]] = field(default_factory=list)
    card_typefaces: list[dict[str, Image]] = field(default_factory=list)
    suits: list[dict[str, Image]] = field(default_factory=list)
    courts: list[dict[str, Image]] = field(default_factory=list)  # by card, as "QH"
    jokers: list[Image] = field(default_factory=list)
    backs: list[Image] = field(default_factory=list)
    whole_backs: list[Image] = field(default_factory=list)  # photographed, border and all
    pictures: list[Image] = field(default_factory=list)  # of anything, for inlays


def load_sources(fonts: Path | None, decks: Path | None) -> Sources:
    sources = Sources()
    for path in sorted(fonts.rglob("*.[ot]tf")) if fonts else []:
        _add_font(sources, path)
    for name in ENGLISH_DECKS + OTHER_DECKS if decks else ():
        _add_deck(sources, _render(Path(decks or "") / f"{name}.svgz"), english=name in ENGLISH_DECKS)
    return sources


def _add_font(sources: Sources, path: Path) -> None:
    font = ImageFont.truetype(path, 120)
    if UNSUITABLE_FONTS.search(f"{path.name} {font.getname()}"):
        return
    masks = {}
    for glyph in (*RANKS, *string.ascii_uppercase, *"01$acenorsuД"):
        page = Pillow.new("L", (260, 220))
        ImageDraw.Draw(page).text((30, 20), glyph, 255, font)
        masks[glyph] = trimmed(np.array(page))
    whole = all(mask.size for mask in masks.values())
    lining_figures = whole and all(len(masks[rank]) > 0.85 * len(masks["K"]) for rank in RANKS)
    if lining_figures and masks["K"].shape != masks["7"].shape:
        sources.typefaces.append(masks)


def _render(path: Path) -> Image:
    command = ["rsvg-convert", "--background-color=white", f"--width={13 * CARD_WIDTH}", str(path)]
    try:
        png = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise UpcardError(f"Cannot draw {path}: install gnome-cards-data and librsvg2-bin.") from error
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))


def _part(card: Image, left: float, top: float, right: float, bottom: float) -> Image:
    height, width = card.shape[:2]
    return card[int(top * height) : int(bottom * height), int(left * width) : int(right * width)]


def _marks(part: Image) -> list[tuple[Image, list[int]]]:
    """Each blot of ink that lies wholly inside a picture: its mask and its left, top, width, height and area."""
    ink = cv2.normalize(255 - part.min(2), np.empty(0), 0, 255, cv2.NORM_MINMAX)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    edge = {*labels[0], *labels[-1], *labels[:, 0], *labels[:, -1]}
    return [
        ((labels == label).astype(np.uint8) * 255, stats[label].tolist())
        for label in range(1, count)
        if label not in edge and stats[label, cv2.CC_STAT_AREA] > 120
    ]


def _rank_mask(card: Image) -> Image | None:
    marks = [(mask, box) for mask, box in _marks(_part(card, 0, 0, 0.24, 0.22)) if box[0] < 0.13 * CARD_WIDTH]
    tops = [mask for mask, box in marks if box[1] < 0.07 * len(card) and box[3] > 0.07 * len(card)]
    return trimmed(np.max(tops, 0)) if tops else None


def _add_deck(sources: Sources, sheet: Image, english: bool) -> None:
    height = len(sheet) // 5

    def card(row: int, column: int) -> Image:
        return sheet[row * height : (row + 1) * height, column * CARD_WIDTH : (column + 1) * CARD_WIDTH]

    def middle(row: int, column: int) -> Image:
        return resized(_part(card(row, column), 0.17, 0.075, 0.83, 0.925), 170, 290)

    ranks = {rank: mask for column, rank in enumerate(RANKS) if (mask := _rank_mask(card(1, column))) is not None}
    if english:
        sources.card_typefaces.append(ranks)
    pips = {suit: _marks(_part(card(row, 1), 0.27, 0.02, 0.73, 0.48)) for row, suit in enumerate(SHEET_SUITS)}
    if all(pips.values()):
        sources.suits.append(
            {suit: trimmed(max(marks, key=lambda mark: mark[1][4])[0]) for suit, marks in pips.items()}
        )
    sources.courts.append(
        {RANKS[column] + suit: middle(row, column) for row, suit in enumerate(SHEET_SUITS) for column in (10, 11, 12)}
    )
    sources.jokers.append(middle(4, 0))
    sources.backs.append(resized(_part(card(4, 2), 0.06, 0.045, 0.94, 0.955), 220, 316))
