"""Rank and suit shapes drawn from skeletons, in the manner of playing-card lettering."""

import math
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from upcard.models.art.paint import Floats, Image, polygon, trimmed

# Each way of writing a sign is strokes parted by "|". Points are percent of its box; "~" marks a rounded bend.
LOOP = "50,0 100,0~ 100,100~ 0,100~ 0,0~ 50,0"
SIX_BOWL = "0,100~ 100,100~ 100,40~ 0,40~ 0,70"
BOWL = "10,100 10,0|10,0 95,0~ 95,52~ 10,52"
SKELETONS = {
    "A": ["0,100 50,0 100,100|18,70 82,70", "0,100 42,0 58,0 100,100|15,72 85,72"],
    "2": ["0,28 0,0~ 100,0~ 100,45~ 0,66~ 0,100 100,100", "2,25 5,0~ 95,0~ 95,42~ 0,100 100,100"],
    "3": [
        "3,0 95,0 38,40 100,40~ 100,100~ 0,100~ 0,78",
        "3,14 3,0 95,0 40,40 100,40~ 100,100~ 20,100~ 0,86",
        "3,22 3,0~ 94,0~ 94,47~ 38,47|38,47 100,47~ 100,100~ 0,100~ 0,76",
    ],
    "4": ["76,100 76,0 0,70 104,70", "74,100 74,0 64,0 0,66 0,72 104,72"],
    "5": ["92,0 8,0 4,50 25,36~ 100,36~ 100,100~ 0,100~ 0,80", "95,0 5,0 5,42 100,38~ 100,100~ 20,100~ 0,86"],
    "6": [f"82,0 0,0~ {SIX_BOWL}", f"96,20 96,0~ 0,0~ {SIX_BOWL}", f"72,0 0,35~ {SIX_BOWL}"],
    "7": ["0,0 100,0 42,55~ 38,100", "0,18 0,0 100,0 45,55~ 40,100", "0,16 0,0 100,0 32,100"],
    "8": ["50,0 93,0~ 93,45~ 7,45~ 7,0~ 50,0|50,45 100,45~ 100,100~ 0,100~ 0,45~ 50,45"],
    "10": [f"{one}|68,0 100,0~ 100,100~ 36,100~ 36,0~ 68,0" for one in ("0,0 0,100", "0,0 0,100", "-12,14 4,0 4,100")],
    "J": ["76,0 76,100~ 0,100~ 0,68", "72,0 72,100~ 5,100~ 5,78"],
    "Q": [
        f"{LOOP}|50,68 108,108",
        f"{LOOP}|-10,70 45,62~ 75,104~ 112,98",
        f"{LOOP}|2,72 50,66~ 80,102~ 112,104",
        f"{LOOP}|48,98 70,114~ 106,110",
    ],
    "K": ["10,0 10,100|90,0 10,62|42,40 92,100", "10,0 10,100|88,0 14,50 92,100"],
    "9": [],  # a 6, turned
    "0": [LOOP],
    "1": ["50,0 50,100", "24,18 52,0 52,100", "28,0 50,0 50,100"],
    "V": ["0,0 50,100 100,0", "0,0 44,100 56,100 100,0"],
    "D": ["8,0 8,100|8,0 100,0~ 100,100~ 8,100"],
    "R": [f"{BOWL}|48,52 96,100", f"{BOWL}|40,52 82,52~ 82,100~ 108,96"],
    "B": ["10,0 10,100|10,0 92,0~ 92,47~ 10,47|10,47 100,47~ 100,100~ 10,100"],
    "H": ["10,0 10,100|90,0 90,100|10,48 90,48"],
    "C": ["100,26 100,0~ 0,0~ 0,100~ 100,100~ 100,72"],
    "E": ["95,0 10,0 10,100 95,100|10,48 70,48"],
    "F": ["95,0 10,0 10,100|10,48 70,48"],
    "N": ["8,100 8,0 92,100 92,0"],
    "P": [BOWL],
    "T": ["0,0 100,0|50,0 50,100"],
}
SERIFS = {
    "A": "-16,100 22,100|78,100 116,100",
    "4": "52,100 100,100",
    "2": "100,100 100,82",
    "J": "44,0 106,0",
    "K": "-12,0 32,0|-12,100 32,100|66,0 110,0|66,100 114,100",
    "1": "18,100 82,100",
    "V": "-16,0 24,0|76,0 116,0",
    "D": "-14,0 10,0|-14,100 10,100",
    "R": "-12,0 10,0|-12,100 32,100",
    "B": "-12,0 10,0|-12,100 10,100",
    "H": "-12,0 32,0|-12,100 32,100|68,0 112,0|68,100 112,100",
}
BEND = np.linspace(0, 1, 8)[:, None]


@lru_cache(maxsize=4096)
def _stroke_points(stroke: str, roundness: float) -> Floats:
    words = stroke.split()
    points = np.array([[float(number) for number in word.rstrip("~").split(",")] for word in words])
    path = []
    for index, (word, point) in enumerate(zip(words, points, strict=True)):
        if not word.endswith("~"):
            path.append(point[None])
            continue
        ends = []
        for other in (index - 1, index + 1):
            reach = 0.5 if words[other].endswith("~") else 1
            towards = points[other] - point
            ends.append(point + towards * min(reach, roundness / np.hypot(*(towards * (0.6, 1)))))
        path.append((1 - BEND) ** 2 * ends[0] + 2 * BEND * (1 - BEND) * point + BEND**2 * ends[1])
    return np.concatenate(path)


def stroked_glyphs(rng: Random) -> dict[str, Image]:
    """One seeded typeface, as a mask for each glyph."""
    roundness, weight, serifs = rng.randrange(16, 49, 4), rng.randint(8, 19), rng.random() < 0.7
    contrast = rng.choice([0, 0, 0, 3, 6])
    masks = {}
    for glyph in SKELETONS:
        strokes = rng.choice(SKELETONS["6" if glyph == "9" else glyph]).split("|")
        if serifs and glyph in SERIFS:
            strokes += SERIFS[glyph].split("|")
        mask = np.zeros((160, 160), np.uint8)
        width = 0.78 if glyph == "10" else rng.uniform(0.52, 0.62)
        for stroke in strokes:
            points = _stroke_points(stroke, roundness) * (width, 1) + (35, 25)
            polygon(mask, points, [255], weight - contrast // 2, closed=False)
        mask = trimmed(cv2.dilate(mask, np.ones((1, 1 + contrast), np.uint8)))
        masks[glyph] = mask[::-1, ::-1].copy() if glyph == "9" else mask
    return masks


def _heart(rng: Random) -> Floats:
    """Half a heart mirrored: round lobes, and flanks that are straight, full or hollow."""
    lobe, bulge = rng.uniform(0.24, 0.32), rng.uniform(-0.06, 0.07)
    angles = np.linspace(math.pi * rng.uniform(0.88, 1), -0.6, 16)
    arc = np.stack([0.25 + 0.25 * np.cos(angles), lobe - lobe * np.sin(angles)], 1)
    flank = arc[-1] + BEND * ((0, 1) - arc[-1]) + np.sin(BEND * math.pi) * (bulge, 0)
    half = np.concatenate([[[0, lobe]], arc, flank])
    return np.concatenate([half, half[::-1] * (-1, 1)])


def _stem(rng: Random) -> Floats:
    half = np.hstack([0.02 + rng.uniform(0.08, 0.2) * BEND ** rng.uniform(1.5, 4), 0.5 + 0.5 * BEND])
    return np.concatenate([half, half[::-1] * (-1, 1)])


def stroked_suits(rng: Random) -> dict[str, Image]:
    turn = np.linspace(0, 2 * math.pi, 48, endpoint=False)
    circle = np.stack([np.cos(turn), np.sin(turn)], 1)
    leaf, low = rng.uniform(0.205, 0.255), rng.uniform(0.56, 0.63)
    leaves = [(0, leaf), (leaf - 0.5, low), (0.5 - leaf, low)]
    shapes = {
        "H": [_heart(rng)],
        "D": [np.sign(circle) * np.abs(circle) ** rng.uniform(1.9, 2.6) * 0.5 + (0, 0.5)],
        "S": [_heart(rng) * (1, -1) * (1, body := rng.uniform(0.78, 0.88)) + (0, body), _stem(rng)],
        "C": [*(circle * leaf + at for at in leaves), circle * rng.uniform(0.08, 0.15) + (0, 0.52), _stem(rng)],
    }
    masks = {}
    for suit, parts in shapes.items():
        mask = np.zeros((120, 120), np.uint8)
        for part in parts:
            polygon(mask, part * 100 + (60, 10), [255])
        masks[suit] = trimmed(mask)
    return masks
