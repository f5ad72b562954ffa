"""Upcard beside decoding alone and stock YOLOv8n, on the same films and photos, each with two threads.

python tests/benchmarks/speed.py PATH...    photos, or folders with a video.mp4 and a table.toml. Needs the train extra
"""

import argparse
import statistics
import time
from itertools import islice
from pathlib import Path

import cv2
from judging import replayed_lines

from upcard.api.commands.replay import THREADS
from upcard.api.table_file import read_table
from upcard.models.weights.convert import keep_ultralytics_offline
from upcard.vision.pictures import load_picture
from upcard.vision.recogniser import Recogniser
from upcard.vision.video import Video

REPEATS = 5  # readings of a photo, and frames given to YOLO, whose cost does not depend on the picture


def timed(work):
    """Its wall-clock and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def typical(read, pictures):
    read(pictures[0])
    times = [timed(lambda picture=picture: read(picture)) for picture in pictures]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def stock_yolo():
    keep_ultralytics_offline()
    import torch
    from ultralytics import YOLO

    model = YOLO("yolov8n.yaml")  # untrained weights cost the same

    def read(picture):
        torch.set_num_threads(THREADS)  # ultralytics leaves it one
        model.predict(picture, imgsz=1920, verbose=False)

    return read


def compare(name, ours, **others):
    print(f"{name}: Upcard takes {ours[0]:.2f} s, and {ours[1]:.2f} s of CPU")
    for other, (wall, cpu) in others.items():
        print(f"  {other}: {wall:.2f} s and {cpu:.2f} s, so {ours[0] / wall:.3g} and {ours[1] / cpu:.3g} times as long")


def time_film(folder, yolo):
    cv2.setNumThreads(THREADS)
    with Video(folder / "video.mp4") as video:
        frames = []
        decoding = timed(lambda: frames.extend(seconds for seconds, _ in video.frames()))
    with Video(folder / "video.mp4") as video:
        ours = timed(lambda: replayed_lines(read_table(folder / "table.toml"), video, THREADS))
    with Video(folder / "video.mp4") as video:
        each = typical(yolo, [picture for _, picture in islice(video.frames(), REPEATS)])
    compare(folder.name, ours, decoding=decoding, YOLOv8n=[seconds * len(frames) for seconds in each])


def time_photo(path, yolo):
    pictures = [load_picture(path)] * REPEATS
    compare(path.name, typical(Recogniser(THREADS).read, pictures), YOLOv8n=typical(yolo, pictures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    paths, peer = parser.parse_args().paths, stock_yolo()
    for path in paths:
        (time_film if path.is_dir() else time_photo)(path, peer)
