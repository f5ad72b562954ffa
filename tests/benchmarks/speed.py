"""One film through this pipeline, through stock YOLOv8n on every frame, and through the decoder alone.

python tests/benchmarks/speed.py VIDEO TABLE    the YOLO comparison needs the `train` extra
"""

import argparse
import os
import tempfile
import time
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from judging import replayed_lines

from upcard.api.commands.replay import THREADS
from upcard.api.table_file import read_table
from upcard.vision.video import Video

YOLO_FRAMES = 8  # its cost does not depend on the picture, so a sample is scaled up to the film


def timed(work):
    """Its result, and its wall-clock and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def stock_yolo(path, frames):
    with tempfile.TemporaryDirectory() as settings, Video(path) as video:
        os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=settings, YOLO_VERBOSE="false")
        from ultralytics import YOLO

        model = YOLO("yolov8n.yaml")  # untrained weights cost the same
        first, *sample = (picture for _, picture in islice(video, YOLO_FRAMES + 1))
        model.predict(first, imgsz=1920, verbose=False)
        _, wall, cpu = timed(lambda: [model.predict(picture, imgsz=1920, verbose=False) for picture in sample])
    return wall / len(sample) * frames, cpu / len(sample) * frames


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("table", type=Path)
    args = parser.parse_args()
    with Video(args.video) as video:
        frames, floor, floor_cpu = timed(lambda: sum(1 for _ in video))
    with Video(args.video) as video:
        lines, ours, ours_cpu = timed(lambda: replayed_lines(read_table(args.table), video, THREADS))
    print(f"{frames} frames, {len(lines)} rounds")
    print(f"Decoding alone  {floor:7.1f} s  ({floor_cpu:.1f} s of CPU)")
    print(f"Upcard          {ours:7.1f} s  ({ours_cpu:.1f} s of CPU)", end=": ")
    print(f"{ours / floor:.1f} times the floor ({ours_cpu / floor_cpu:.1f} in CPU)")
    if find_spec("ultralytics") is None:
        print("Stock YOLOv8n was not timed: install the `train` extra.")
        return
    yolo, yolo_cpu = stock_yolo(args.video, frames)
    print(f"Stock YOLOv8n   {yolo:7.1f} s  ({yolo_cpu:.1f} s of CPU), from {YOLO_FRAMES} frames", end=": ")
    print(f"Upcard is {yolo / ours:.0f} times faster ({yolo_cpu / ours_cpu:.0f} in CPU)")


if __name__ == "__main__":
    main()
