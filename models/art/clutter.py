"""Things that lie on tables and are neither cards nor chips. Flat ones are BGRA sprites."""

import math
import string
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from upcard.models.art.chip_patterns import EDGE_COLUMNS, EDGE_ROWS
from upcard.models.art.chips import FACE, RADII, Chip
from upcard.models.art.lettering import Typeface, any_typeface, nonsense, word
from upcard.models.art.ornament import scrollwork
from upcard.models.art.paint import (
    Image,
    any_colour,
    blend,
    filled,
    hsv,
    lit,
    log_uniform,
    mix,
    noise,
    polygon,
    resized,
    stamp,
)
from upcard.models.art.strokes import stroked_suits

SIZE = 128
MIDDLE = (SIZE // 2, SIZE // 2)


def _disc(picture: Image) -> Image:
    return cv2.merge(
        [picture, cv2.circle(np.zeros((SIZE, SIZE), np.uint8), MIDDLE, SIZE // 2 - 2, [255], -1, cv2.LINE_AA)]
    )


def _words(rng: Random, length: int) -> str:
    return "".join(
        rng.choices(rng.choice([string.ascii_uppercase + string.digits, string.ascii_letters]) + "   ", k=length)
    )


def coin(rng: Random) -> Image:
    metal = rng.choice([hsv(45, 0.05, 0.75), hsv(45, 0.55, 0.75), hsv(22, 0.6, 0.6), hsv(0, 0, 0.45)])
    face = filled(SIZE, SIZE, metal)
    if rng.random() < 0.25:
        cv2.circle(face, MIDDLE, 42, hsv(45, rng.choice([0.05, 0.55]), 0.75), -1, cv2.LINE_AA)
    relief = scrollwork(rng, SIZE, SIZE, rng.uniform(4, 14)) // 2
    cv2.circle(relief, MIDDLE, 58, [255], 4)
    cv2.putText(relief, rng.choice(["1", "2", "5", "10", "50"]), (36, 84), cv2.FONT_HERSHEY_SIMPLEX, 1.7, [255], 5)
    slope = cv2.Sobel(cv2.blur(relief, (3, 3)), cv2.CV_32F, 1, 0) / rng.uniform(900, 3000)
    return _disc(lit(face, 1 + slope + noise(rng, SIZE, SIZE, 50) * 0.15))


def bottle_cap(rng: Random) -> Image:
    colour = any_colour(rng)
    face = filled(SIZE, SIZE, mix(colour, (170, 170, 170), rng.random()))
    angles = np.linspace(0, 2 * math.pi, 42, endpoint=False)
    crimp = np.stack([np.cos(angles), np.sin(angles)], 1) * np.resize([62, 54], 42)[:, None] + MIDDLE
    for point in crimp[1::2]:
        polygon(face, [MIDDLE, point], mix(colour, (0, 0, 0), 0.5), 3)
    cv2.circle(face, MIDDLE, 49, colour, -1, cv2.LINE_AA)
    cv2.putText(face, _words(rng, 4), (26, 74), cv2.FONT_HERSHEY_SIMPLEX, 0.9, any_colour(rng), 2, cv2.LINE_AA)
    cover = np.zeros((SIZE, SIZE), np.uint8)
    polygon(cover, crimp, [255])
    return cv2.merge([lit(face, 1 + noise(rng, SIZE, SIZE, 40) * 0.12), cover])


def button(rng: Random, typefaces: Sequence[Typeface] = ()) -> Image:
    """A dealer button, a shirt button or the top of a glass."""
    kind = rng.choice(["dealer", "dealer", "shirt", "glass"])
    colour = rng.choice([(245, 245, 245), (245, 245, 245), any_colour(rng)]) if kind == "dealer" else any_colour(rng)
    face, ink = filled(SIZE, SIZE, colour), (25, 25, 25) if sum(colour) > 330 else (240, 240, 240)
    if kind == "dealer":
        lines = rng.choice([["DEALER"], ["DEALER"], ["BIG", "BLIND"], ["SMALL", "BLIND"], ["ALL IN"], ["D"]])
        for number, line in enumerate(lines):
            letters = word(line, any_typeface(rng, typefaces), 30)
            letters = resized(letters, min(rng.uniform(14, 22) * len(line), 108), rng.uniform(16, 30))
            stamp(face, letters, ink, 64, 78 + 28 * number - 14 * len(lines))
    elif kind == "shirt":
        for at in ((52, 52), (76, 76), (52, 76), (76, 52))[: rng.choice([2, 4])]:
            cv2.circle(face, at, 6, (30, 30, 30), -1, cv2.LINE_AA)
    if rng.random() < 0.6:
        middle = rng.choice([MIDDLE, (rng.randint(60, 68), rng.randint(60, 68))])  # a label is stuck on askew
        cv2.circle(face, middle, rng.randint(50, 61), mix(colour, ink, rng.random()), rng.randint(1, 6), cv2.LINE_AA)
    return _disc(lit(face, 1 + noise(rng, SIZE, SIZE, 60) * 0.07))


def felt_print(rng: Random, typeface: Typeface) -> Image:
    """A betting spot, a card box, a suit or a line of text, as printed on a mat."""
    ink, cover = rng.choice([(240, 240, 240), hsv(48, 0.7, 0.95), any_colour(rng)]), np.zeros((SIZE, SIZE), np.uint8)
    kind = rng.choice(["circle", "circle", "disc", "box", "suit", "text", "text", "text"])
    if kind == "circle":
        for radius in (58, 50)[: rng.randint(1, 2)]:
            cv2.circle(cover, MIDDLE, radius, [255], rng.randint(2, 5), cv2.LINE_AA)
    elif kind == "disc":
        return _disc(cv2.circle(filled(SIZE, SIZE, ink), MIDDLE, rng.randint(56, 62), any_colour(rng), -1, cv2.LINE_AA))
    elif kind == "box":
        cv2.rectangle(cover, (22, 5), (106, 123), [255], rng.randint(1, 3))
    elif kind == "suit":
        cover = resized(rng.choice(list(stroked_suits(rng).values())), SIZE, SIZE)
    else:
        words = rng.choice(["BLACKJACK PAYS 3 TO 2", "INSURANCE 2 TO 1", nonsense(rng, typeface, rng.randint(1, 16))])
        cover = np.pad(word(words, typeface, rng.randint(14, 50)), 2)
    return cv2.merge([filled(cover.shape[1], cover.shape[0], ink), cover])


def glint(rng: Random) -> Image:
    """A lamp, mirrored in a polished table: a burnt-out core, and a halo that the table's scratches break up."""
    radii = RADII * (1 + noise(rng, FACE, FACE, rng.uniform(1, 6), rng.uniform(1, 5)) * rng.uniform(0, 0.25))
    core = ((rng.uniform(0.2, 0.55) - radii) / rng.uniform(0.03, 0.3) + 0.5).clip(0, 1)
    halo = (1 - radii).clip(0, 1) ** rng.uniform(0.6, 2) * rng.uniform(0.5, 1.6)
    light = filled(FACE, FACE, hsv(rng.choice([rng.uniform(20, 55), 215]), rng.uniform(0, 0.7), 1))
    blend(light, filled(FACE, FACE, (255, 255, 255)), (255 * core).astype(np.uint8))
    return cv2.merge([light, (255 * np.maximum(core, halo).clip(0, 1)).astype(np.uint8)])


def watch(rng: Random) -> Image:
    metal, strap = rng.choice([(190, 190, 190), hsv(45, 0.5, 0.8), (35, 35, 35)]), any_colour(rng)
    sprite = np.zeros((2 * SIZE, SIZE, 4), np.uint8)
    cv2.rectangle(sprite, (34, 4), (94, 2 * SIZE - 4), (*rng.choice([strap, metal]), 255), -1)
    dial, middle = rng.choice([(240, 240, 240), (25, 25, 25), any_colour(rng)]), np.array([SIZE / 2, SIZE])
    marks = (*(255 - level for level in dial), 255)
    for radius, colour in ((60, metal), (rng.randint(44, 54), dial)):
        cv2.circle(sprite, (SIZE // 2, SIZE), radius, (*colour, 255), -1, cv2.LINE_AA)
    hours = [(hour * math.tau / 12, 35, 43) for hour in range(12)]
    for turn, inner, outer in [*hours, (rng.uniform(0, 7), 0, 26), (rng.uniform(0, 7), 0, 38)]:
        polygon(sprite, middle + np.outer([inner, outer], [math.cos(turn), math.sin(turn)]), marks, 3, closed=False)
    return sprite


def vessel(rng: Random) -> Chip:
    """A mug, a can or a jar, to be drawn as a stack of one."""
    glaze = rng.choice([(235, 235, 235), any_colour(rng)])
    face, side = filled(FACE, FACE, glaze), filled(EDGE_COLUMNS, EDGE_ROWS, glaze)
    drink = rng.choice([hsv(22, 0.7, rng.uniform(0.1, 0.6)), mix(glaze, (0, 0, 0), 0.4), any_colour(rng)])
    cv2.circle(face, (FACE // 2, FACE // 2), rng.randint(50, 60), drink, -1, cv2.LINE_AA)
    if rng.random() < 0.4:
        blend(side, filled(EDGE_COLUMNS, EDGE_ROWS, any_colour(rng)), scrollwork(rng, EDGE_COLUMNS, EDGE_ROWS, 5))
    return Chip("", glaze, glaze, face, side, rng.uniform(0.5, 1.4))


def puck(rng: Random, typefaces: Sequence[Typeface] = ()) -> Chip:
    """A dealer's button or a coin, with its thickness. Its edge may be worn, but has no spots."""
    is_coin = rng.random() < 0.3
    top = coin(rng) if is_coin else button(rng, typefaces)
    face = resized(np.ascontiguousarray(top[2:-2, 2:-2, :3]), FACE, FACE)
    blue, green, red = np.median(face, (0, 1)).astype(int).tolist()
    body = blue, green, red
    wear = 1 + noise(rng, EDGE_COLUMNS, EDGE_ROWS, 5, 4) * rng.uniform(0, 0.1)
    edge = lit(filled(EDGE_COLUMNS, EDGE_ROWS, body), wear)
    return Chip("", body, body, face, edge, rng.uniform(0.04, 0.1) if is_coin else rng.uniform(0.11, 0.24))


def paper(rng: Random) -> Image:
    """A note, a box or a leaflet, whose lines of text look like ranks over suits."""
    width, height = rng.randint(120, 220), rng.randint(120, 220)
    sheet = filled(width, height, rng.choice([(245, 245, 245), (235, 240, 240), any_colour(rng)]))
    if rng.random() < 0.3:
        blend(
            sheet, filled(width, height, any_colour(rng)), cv2.convertScaleAbs(noise(rng, width, height, 60), alpha=200)
        )
    ink, size = rng.choice([(30, 30, 30), (30, 30, 30), (40, 40, 200), any_colour(rng)]), log_uniform(rng, 0.25, 1.1)
    for y in range(int(34 * size), rng.randint(height // 2, height), int(32 * size)):
        cv2.putText(
            sheet,
            _words(rng, rng.randint(1, 22)),
            (8, y),
            rng.choice([0, 2, 3, 4]),
            size,
            ink,
            1 + (size > 0.6),
            cv2.LINE_AA,
        )
    if rng.random() < 0.15:
        bars = (noise(rng, 70, 30, 40, 0.05) > 0).astype(np.uint8) * 255
        stamp(sheet, bars, ink, rng.uniform(0, width), rng.uniform(0, height))
    if rng.random() < 0.2:
        stamp(sheet, scrollwork(rng, 40, 40, 5), ink, rng.uniform(0, width), rng.uniform(0, height))
    return cv2.cvtColor(sheet, cv2.COLOR_BGR2BGRA)


def fingers(rng: Random) -> Image:
    skin = hsv(rng.uniform(10, 28), rng.uniform(0.22, 0.6), rng.uniform(0.35, 0.95))
    cover = np.zeros((2 * SIZE, SIZE), np.uint8)
    hand = filled(SIZE, 2 * SIZE, skin)
    for finger in range(rng.randint(1, 4)):
        tip = 20 + 29 * finger, rng.randint(16, 60)
        cv2.line(cover, tip, (34 + 19 * finger, 2 * SIZE - 16), [255], rng.randint(20, 26), cv2.LINE_AA)
        cv2.ellipse(hand, tip, (7, 9), 0, 0, 360, mix(skin, (215, 205, 245), 0.5), -1, cv2.LINE_AA)
    roundness = cv2.blur(cover, (13, 13)).astype(np.float32) / 400 + 0.4
    return cv2.merge([lit(hand, roundness + noise(rng, SIZE, 2 * SIZE, 9) * 0.025), cover])
