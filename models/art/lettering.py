"""Words for felt, inlays and buttons, set in whatever typefaces are at hand."""

from collections.abc import Sequence
from random import Random

import numpy as np

from upcard.models.art.paint import Image, resized
from upcard.models.art.strokes import stroked_glyphs

Typeface = dict[str, Image]  # a mask for each glyph


def any_typeface(rng: Random, typefaces: Sequence[Typeface]) -> Typeface:
    return rng.choice(typefaces) if typefaces else stroked_glyphs(rng)


def word(text: Sequence[str], typeface: Typeface, height: int) -> Image:
    """A mask. A sign that the typeface lacks leaves a space."""
    parts = []
    for sign in text:
        glyph = typeface.get(sign, np.zeros((2, 1), np.uint8))
        parts += [resized(glyph, glyph.shape[1] * height / len(glyph), height), np.zeros((height, 1 + height // 9))]
    return np.hstack(parts[:-1]).astype(np.uint8)


def nonsense(rng: Random, typeface: Typeface, length: int) -> list[str]:
    return rng.choices([*typeface, " ", " ", " "], k=length)
