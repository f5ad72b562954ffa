"""Referee filmed games as they are, and as other cameras under other lamps would have filmed them.

python tests/benchmarks/film_variants.py FOLDER...    each holds video.mp4, table.toml and truth.jsonl
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from judging import judge, replayed_lines, report

from upcard.api.table_file import read_table
from upcard.vision.layout import Seat
from upcard.vision.video import Video

CORNERS = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
KEYSTONE = cv2.getPerspectiveTransform(CORNERS, np.float32([[0.08, 0.16], [0.92, 0.16], [1, 1], [0, 1]]))


@dataclass(frozen=True)
class Variant:
    picture: Callable = lambda picture, seconds: picture
    place: Callable = lambda x, y: (x, y)  # in fractions of the picture
    rate: int = 15


@cache
def grain(height, width):
    return np.random.default_rng(0).normal(0, 4, (2 * height, width, 3)).astype(np.int16)


def grainy(picture, seconds):
    height, width = picture.shape[:2]
    top = Random(seconds).randrange(height)
    return cv2.add(picture, grain(height, width)[top : top + height], dtype=cv2.CV_8U)


def lit(picture, blue, green, red, haze=0):
    return cv2.transform(picture, np.column_stack([np.diag([blue, green, red]), [haze] * 3]))


def through_a_cheap_webcam(picture, seconds):
    soft = grainy(cv2.GaussianBlur(picture, (0, 0), 1.1), seconds)
    return cv2.imdecode(cv2.imencode(".jpg", soft, [cv2.IMWRITE_JPEG_QUALITY, 60])[1], cv2.IMREAD_COLOR)


def drifting(picture, seconds):
    """Automatic exposure and white balance, never at rest."""
    exposure, warmth = 0.9 + 0.2 * math.sin(0.9 * seconds), 1 + 0.12 * math.sin(0.23 * seconds)
    return lit(picture, exposure / warmth, exposure, exposure * warmth)


def flickering(picture, seconds):
    """A rolling shutter shows a lamp's flicker as bands."""
    height, width = picture.shape[:2]
    bands = 1 + 0.08 * np.sin(np.linspace(0, 3 * math.tau, height) + Random(seconds).uniform(0, math.tau))
    gains = cv2.repeat((128 * bands).astype(np.uint8)[:, None], 1, 3 * width).reshape(picture.shape)
    return cv2.multiply(picture, gains, scale=1 / 128)


def wobbling(picture, seconds):
    """On a long arm."""
    shift = [[1, 0, 1.5 * math.sin(13 * seconds)], [0, 1, math.sin(17 * seconds)]]
    return cv2.warpAffine(picture, np.array(shift), picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def slanted(picture, seconds):
    """With a floor around the table that its lamp does not reach."""
    size = picture.shape[1::-1]
    pixels = np.diag([*size, 1])
    return cv2.warpPerspective(picture, pixels @ KEYSTONE @ np.linalg.inv(pixels), size, borderValue=(60, 60, 60))


VARIANTS = {
    "original": Variant(),
    "5fps": Variant(rate=5),
    "720p": Variant(lambda picture, _: cv2.resize(picture, (1280, 720), interpolation=cv2.INTER_AREA)),
    "turned": Variant(lambda picture, _: cv2.rotate(picture, cv2.ROTATE_180), lambda x, y: (1 - x, 1 - y)),
    "upright": Variant(lambda picture, _: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE), lambda x, y: (1 - y, x)),
    "slanted": Variant(slanted, lambda *at: tuple(cv2.perspectiveTransform(np.array([[at]]), KEYSTONE)[0, 0].tolist())),
    "webcam": Variant(through_a_cheap_webcam),
    "dim": Variant(lambda picture, seconds: grainy(lit(picture, 0.4, 0.55, 0.7), seconds)),
    "cold": Variant(lambda picture, _: lit(picture, 1.1, 0.92, 0.72)),
    "washed": Variant(lambda picture, _: lit(picture, 1.1, 1.1, 1.1, haze=40)),
    "drifting": Variant(drifting),
    "flickering": Variant(flickering),
    "wobbling": Variant(wobbling),
}


def moved(table, place):
    seats = tuple(
        Seat(seat.player, place(*seat.cards_at), seat.bet_at and place(*seat.bet_at)) for seat in table.layout.seats
    )
    return replace(table, layout=replace(table.layout, dealer_at=place(*table.layout.dealer_at), seats=seats))


def referee_film(folder, name):
    variant = VARIANTS[name]
    truth = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
    with Video(folder / "video.mp4", max_rate=variant.rate) as video:
        frames = ((seconds, variant.picture(picture, seconds)) for seconds, picture in video)
        lines = replayed_lines(moved(read_table(folder / "table.toml"), variant.place), frames)
    return judge(truth, lines, f"{folder.name}, {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--only", action="append", choices=VARIANTS)
    args = parser.parse_args()
    for variant in args.only or VARIANTS:
        total = Counter()
        for folder in args.folders:
            total.update(referee_film(folder, variant))
        print(f"{variant}: {report(total)}", flush=True)


if __name__ == "__main__":
    main()
