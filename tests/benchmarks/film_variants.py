"""Referee filmed games as they are, at 5 frames a second, at 720p, and turned by 180 degrees.

python tests/benchmarks/film_variants.py FOLDER...    each holds video.mp4, table.toml and truth.jsonl
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
from judging import judge, replayed_lines, report

from upcard.api.table_file import read_table
from upcard.vision.layout import Seat
from upcard.vision.video import Video

VARIANTS = {
    "original": (15, lambda picture: picture),
    "5fps": (5, lambda picture: picture),
    "720p": (15, lambda picture: cv2.resize(picture, (1280, 720), interpolation=cv2.INTER_AREA)),
    "turned": (15, lambda picture: cv2.rotate(picture, cv2.ROTATE_180)),
}


def turned(table):
    def opposite(at):
        return at and (1 - at[0], 1 - at[1])

    seats = tuple(Seat(seat.player, opposite(seat.cards_at), opposite(seat.bet_at)) for seat in table.layout.seats)
    return replace(table, layout=replace(table.layout, dealer_at=opposite(table.layout.dealer_at), seats=seats))


def referee_film(folder, variant):
    rate, change = VARIANTS[variant]
    table = read_table(folder / "table.toml")
    truth = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
    with Video(folder / "video.mp4", max_rate=rate) as video:
        frames = ((seconds, change(picture)) for seconds, picture in video)
        lines = replayed_lines(turned(table) if variant == "turned" else table, frames)
    return judge(truth, lines, f"{folder.name}, {variant}")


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
