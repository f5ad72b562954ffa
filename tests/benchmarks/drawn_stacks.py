"""Drawn stacks of one to ten, counted by the whole recogniser, in chip designs that it was not trained on.

Chips are 48 to 70 pixels across, as on a table 1.1 to 1.55 m wide that fills a 1080p picture.
"""

import argparse
import math
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random

import cv2
import numpy as np

from upcard.models.art.chips import ChipSet
from upcard.models.art.paint import lay, placing
from upcard.models.art.stacks import UNTIDY, draw_stack
from upcard.models.art.surfaces import felt, wood
from upcard.vision.recogniser import Recogniser

TILTS = (30, 35, 40, 45, 50, 55)
SQUARED_UP = 0.005  # each chip lies about 0.3 mm off the next once fingers have closed on the stack
REGION = (480, 200), [(x, 0) for x in (90, 190, 290, 390)]
WHOLE = (1920, 1080), [(x + step, y) for x in (300, 1300) for y in (200, 700) for step in (0, 100, 200, 300)]
ROWS = {
    "exact": "Exact, %",
    "counted": "Given as counted, %",
    "wrong": "Given as counted, but wrong, %",
    "coloured": "Exact, with every colour right, %",
}


@cache
def recogniser():
    cv2.setNumThreads(1)
    return Recogniser()


def webcam(picture, rng):
    """Soft focus, uneven exposure, sensor noise and compression, as from an ordinary webcam."""
    soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 0.9)) * np.float32(rng.uniform(0.6, 1))
    noisy = soft + np.random.default_rng(rng.getrandbits(32)).standard_normal(soft.shape, np.float32) * 3
    return cv2.imdecode(cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 1)


def count_view(tilt, seed, untidy, whole):
    (width, height), places = WHOLE if whole else REGION
    rng = Random(f"{tilt} {seed}")
    chip_set, diameter = ChipSet(tilt * 1000 + seed), rng.uniform(48, 70)
    picture, truth = rng.choice([felt, wood])(rng, width, height), []
    for x, y in places:
        colours = rng.sample(["red", "green", "blue", "black", "white"], rng.choice([1, 1, 2]))
        chips = sorted(rng.choices(colours, k=rng.randint(1, 10)))
        stack = draw_stack([chip_set.chip(colour) for colour in chips], diameter, tilt, rng, untidy)
        at = x, y + rng.uniform(60, 90)
        lay(picture, stack.sprite, placing(stack.top, at, rng.gauss(0, 5), stack.scale), 0.3)
        truth.append((at, tuple(chips)))
    frame, reader, tally = webcam(picture, rng), recogniser(), Counter()
    seen = (reader.read(frame) if whole else reader.read_region(frame, (0, 0, width, height), diameter / 2.3)).chips
    for at, chips in truth:
        found = next((stack for stack in seen if math.dist(stack.at, at) < diameter / 2), None)
        exact, counted = bool(found and len(found.colours) == len(chips)), bool(found and found.counted)
        tally.update(stacks=1, exact=exact, counted=counted, wrong=counted and not exact, found=bool(found))
        tally.update(coloured=exact and found.colours == chips)
    tally.update(extra=len(seen) - tally["found"])
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=1000, help="seeds below 1000 were used in development")
    parser.add_argument("--views", type=int, default=50, help="at each tilt, each with a design of its own")
    parser.add_argument("--squared", action="store_true", help="square the stacks up")
    parser.add_argument("--whole", action="store_true", help="read whole 1080p pictures, with no hint of scale")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    count = partial(count_view, untidy=SQUARED_UP if args.squared else UNTIDY, whole=args.whole)
    seeds = range(args.first_seed, args.first_seed + args.views)
    with ProcessPoolExecutor(args.jobs) as pool:
        tallies = [sum(pool.map(partial(count, tilt), seeds), Counter()) for tilt in TILTS]
    total = sum(tallies, Counter())
    print("Degrees off vertical", *TILTS, "all", sep=" | ")
    for key, name in ROWS.items():
        print(name, *(f"{100 * tally[key] / tally['stacks']:.1f}" for tally in (*tallies, total)), sep=" | ")
    print(f"{total['exact']} of {total['stacks']} exact, {total['found']} found, {total['extra']} extra")


if __name__ == "__main__":
    main()
