"""Film a seeded game into a folder, with its table file and its truth. Encoding needs ffmpeg on the path.

python -m upcard.models.simulator FOLDER --seed 7 --rounds 5
python -m upcard.models.simulator models/demo --demo
"""

import argparse
import json
import subprocess
from importlib.resources import files
from pathlib import Path
from random import Random

import cv2
from tqdm import tqdm

from upcard.engine.report import round_json
from upcard.engine.rules import Rules
from upcard.models.art import paint
from upcard.models.simulator.film import Film
from upcard.models.simulator.night import StagedNight, any_night
from upcard.models.simulator.style import Style, home_style

RATE = 15
DEMO_STYLE = Style(seed=3, tilt=49, pace=0.95, sideways=True, chips="stacked")
DEMO_FELT = (74, 104, 38)


def demo_film() -> tuple[StagedNight, Film]:
    """On smooth cloth and without noise, so that it compresses well."""
    night = StagedNight((files("upcard.models") / "demo" / "game.txt").read_text(), Rules(), DEMO_STYLE)
    # The players' own piles are scenery that never changes, and the referee would rightly find them miscounted.
    night.stage.things = [thing for thing in night.stage.things if not thing.chips or len(thing.poses) > 1]
    width, height = night.camera.size
    shading = 1 + 0.03 * paint.noise(Random(0), width, height, grain=300)
    cloth = paint.lit(paint.filled(width, height, DEMO_FELT), cv2.blur(shading, (99, 99)))
    return night, Film(night, cloth, noise=0, chips="dice")


def encode(night: StagedNight, film: Film, path: Path, rate: float = RATE) -> None:
    width, height = night.camera.size
    source = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{width}x{height}", "-r", str(rate), "-i", "-"]
    codec = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "25", "-g", "300", "-pix_fmt", "yuv420p"]
    command = ["ffmpeg", "-v", "error", "-y", *source, *codec, "-movflags", "+faststart", str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        for _, picture in tqdm(film.frames(rate), total=int(night.seconds * rate), unit="frame", disable=None):
            ffmpeg.stdin.write(picture.tobytes())
    if ffmpeg.returncode:
        raise SystemExit(f"ffmpeg could not write {path}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--home", action="store_true", help="from a webcam at a kitchen table, with stacks in play")
    parser.add_argument("--demo", action="store_true", help="make the film that `upcard demo` plays")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    if args.demo:
        night, film = demo_film()
    else:
        night = any_night(args.seed, args.rounds, style=home_style(args.seed) if args.home else None)
        film = Film(night)
        lines = (json.dumps(round_json(truth.result) | {"seconds": truth.seconds}) + "\n" for truth in night.truth)
        (args.folder / "truth.jsonl").write_text("".join(lines))
    (args.folder / "table.toml").write_text(night.table_text())
    encode(night, film, args.folder / ("film.mp4" if args.demo else "video.mp4"))


if __name__ == "__main__":
    main()
