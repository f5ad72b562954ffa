"""Seeded table tops."""

from random import Random

import cv2
import numpy as np

from upcard.models.art.ornament import lattice
from upcard.models.art.paint import Image, any_colour, blend, filled, hsv, lit, log_uniform, mix, noise


def felt(rng: Random, width: int, height: int) -> Image:
    colour = hsv(
        rng.choice([140, 150, 160, 170, 215, 280, 355, 10]) + rng.uniform(-12, 12),
        rng.uniform(0.4, 0.95),
        rng.uniform(0.1, 0.7),
    )
    nap = noise(rng, width, height, rng.uniform(1, 3)) * rng.uniform(0.01, 0.08)
    return lit(filled(width, height, colour), 1 + nap + noise(rng, width, height, 70) * 0.04)


def wood(rng: Random, width: int, height: int) -> Image:
    value = rng.uniform(0.2, 0.95)
    colour = hsv(rng.uniform(14, 44), rng.uniform(0.15, 1.15 - 0.7 * value) * 0.95, value)
    across = rng.random() < 0.5
    size = (width, height) if across else (height, width)
    grain = noise(rng, *size, log_uniform(rng, 1.2, 5), rng.uniform(4, 30)) + noise(rng, *size, rng.uniform(6, 30), 12)
    gain = 1 + np.minimum(grain, 1) * log_uniform(rng, 0.02, 0.25)
    return lit(filled(width, height, colour), gain if across else np.ascontiguousarray(gain.T))


def plain(rng: Random, width: int, height: int) -> Image:
    colour = hsv(rng.uniform(0, 360), rng.random() ** 3, rng.choice([rng.random(), 0.9]))
    speckle = sum(noise(rng, width, height, grain) * log_uniform(rng, 0.004, 0.16) for grain in (1.5, 5, 24))
    return lit(filled(width, height, colour), np.asarray(1 + speckle, np.float32))


def stone(rng: Random, width: int, height: int) -> Image:
    stretch = rng.choice([1, 1, 3, 9])
    veins = sum(noise(rng, width, height, grain, stretch) * rng.uniform(0.03, 0.3) for grain in (1.3, 3, 8, 20))
    colour = hsv(rng.uniform(10, 50), rng.uniform(0, 0.5), rng.uniform(0.3, 0.75))
    return lit(filled(width, height, colour), np.asarray(np.exp(veins), np.float32))


def tablecloth(rng: Random, width: int, height: int) -> Image:
    ground = any_colour(rng)
    cloth = filled(width, height, ground)
    for _ in range(rng.randint(1, 2)):
        if rng.random() < 0.5:
            pattern = lattice(rng, width, height, log_uniform(rng, 6, 90))
        else:
            pattern = cv2.convertScaleAbs(
                np.maximum(noise(rng, width, height, log_uniform(rng, 4, 40)) - 0.5, 0), alpha=900
            )
        blend(cloth, filled(width, height, mix(ground, any_colour(rng), rng.uniform(0.3, 1))), pattern)
    return lit(cloth, 1 + noise(rng, width, height, 30, 3) * 0.06)


def gingham(rng: Random, width: int, height: int) -> Image:
    pitch, ink = log_uniform(rng, 8, 70), any_colour(rng)
    down, across = ((np.arange(side) + rng.uniform(0, 99)) // pitch % 2 for side in (height, width))
    cloth = filled(width, height, hsv(45, rng.uniform(0, 0.2), rng.uniform(0.75, 0.97)))
    blend(cloth, filled(width, height, ink), np.add.outer(down, across) * 127)
    return lit(cloth, 1 + noise(rng, width, height, 30, 3) * 0.05)


def surface(rng: Random, width: int, height: int) -> Image:
    return rng.choices([felt, wood, plain, stone, tablecloth, gingham], [4, 4, 2.5, 2, 1.5, 0.6])[0](rng, width, height)
