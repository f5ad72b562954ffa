"""Real stacks of up to ten, from close photos that are shrunk until a chip is as small as in a view of a whole table.

python tests/benchmarks/shrunk_stacks.py FOLDER --aspect 0.75

FOLDER's labels.jsonl gives each photo's `view`, and its `stacks` with their `count` and `box_xyxy`.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import cv2
from accuracy_gate import labels
from recognition import webcam

from upcard.vision.pictures import load_picture
from upcard.vision.recogniser import Recogniser

WIDTHS = (52, 58, 64, 70)  # pixels across a stack's box
CAMERAS = {"sharp": lambda picture, rng: picture, "webcam": webcam}


def read_shrunk(recogniser, photo, box, aspect, width, camera):
    across = width / (box[2] - box[0])
    down = across * photo.shape[1] / photo.shape[0] / aspect
    picture = camera(cv2.resize(photo, None, fx=across, fy=down, interpolation=cv2.INTER_AREA), Random(width))
    seen = recogniser.read_region(picture, (0, 0, *picture.shape[1::-1]), width / 2.3).chips
    return next((s for s in seen if box[0] < s.at[0] / across < box[2] and box[1] < s.at[1] / down < box[3]), None)


def main(folder, aspect):
    photos = [(load_picture(folder / each["image"]), each) for each in labels(folder) if each["view"] == "oblique"]
    stacks = [(photo, stack) for photo, each in photos for stack in each.get("stacks", []) if stack["count"] <= 10]
    print(f"{len(stacks)} stacks, each at {len(WIDTHS)} sizes\ncamera | views | exact | counted | counted but wrong")
    recogniser = Recogniser()
    for name, camera in CAMERAS.items():
        tally = Counter()
        for photo, stack in stacks:
            for width in WIDTHS:
                seen = read_shrunk(recogniser, photo, stack["box_xyxy"], aspect, width, camera)
                exact, counted = bool(seen and len(seen.colours) == stack["count"]), bool(seen and seen.counted)
                tally.update(views=1, exact=exact, counted=counted, wrong=counted and not exact)
        print(name, *tally.values(), sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--aspect", type=float, required=True, help="width over height, before any stretching")
    args = parser.parse_args()
    main(args.folder, args.aspect)
