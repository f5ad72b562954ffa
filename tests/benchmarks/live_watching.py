"""What watching costs at 1080p and 15 frames a second: the delay for a card, a still table, and memory.

python tests/benchmarks/live_watching.py time
python tests/benchmarks/live_watching.py memory [--rounds 300]    needs ffmpeg
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from upcard.api.replaying import Replay
from upcard.api.table_file import parse_table, read_table
from upcard.engine import events as ev
from upcard.engine.rules import Rules
from upcard.models.simulator.__main__ import demo_film, encode
from upcard.models.simulator.film import Film
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.style import Style
from upcard.vision.recogniser import Recogniser
from upcard.vision.video import Video
from upcard.vision.watcher import Watcher

SHORT_ROUNDS = "Ana 10: KS 9H\ndealer: 10H 8C\n\nAna 10: 9D 8S\ndealer: QC JD"
RATE = 15
STILL_SECONDS = 20
MEMORY_RATE = 5


def card_delays(table, night):
    """From the hand beginning to leave a card to its event. A frame that comes while the watcher is busy is dropped."""
    watcher, free_at, delays, let_go = Watcher(Recogniser(), table.layout, table.rules), 0.0, [], {}
    for thing in night.stage.things:
        poses = zip(thing.times, thing.poses, strict=True)
        if thing.card:
            landed = next(when for when, pose in poses if pose and pose.face_up and not pose.held)
            leaves = next(arm.times[-2] for arm in night.stage.arms if arm.times[-3] == landed)
            let_go.setdefault(thing.card, []).append(leaves)
    for seconds, picture in Film(night).frames(RATE):
        if seconds < free_at:
            continue
        began = time.perf_counter()
        events = watcher.see(picture, seconds).events
        free_at = seconds + time.perf_counter() - began
        cards = [event.card for event in events if isinstance(event, ev.CardDealt | ev.CardAmended)]
        delays += [free_at - let_go[card].pop(0) for card in cards if let_go.get(card)]
    return delays


def still_table_cost(table, night):
    """Cores in use while a dealt table lies untouched, under sensor noise."""
    watcher, film = Watcher(Recogniser(), table.layout, table.rules), Film(night)
    dealt = next(t for t in np.arange(12, 30, 0.1) if not night.stage.reaching(t))
    pictures = [film.frame(dealt) for _ in range(4)]
    for number in range(2 * STILL_SECONDS * RATE):
        if number == STILL_SECONDS * RATE:
            began = time.process_time()
        watcher.see(pictures[number % len(pictures)], number / RATE)
    return (time.process_time() - began) / STILL_SECONDS


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def film_two_short_rounds(folder):
    night = StagedNight(SHORT_ROUNDS, Rules(), Style(seed=3, tilt=12, pace=0.7))
    (folder / "table.toml").write_text(night.table_text())
    encode(night, Film(night, noise=0), folder / "film.mp4", MEMORY_RATE)


def memory_by_round(folder, rounds):
    def again_and_again():
        for lap in range(rounds // 2):
            with Video(folder / "film.mp4") as video:
                yield from ((lap * video.seconds + seconds, picture) for seconds, picture in video)

    replay = Replay(read_table(folder / "table.toml"), Recogniser())
    return [peak_megabytes() for _ in replay.rounds(again_and_again())]


def measure_memory(rounds):
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as elsewhere:  # so that painting it does not count
            elsewhere.submit(film_two_short_rounds, Path(folder)).result()
        memory = memory_by_round(Path(folder), rounds)
    tenth = len(memory) // 10
    print(f"Peak memory: {memory[tenth]:.0f} MB after {tenth + 1} rounds, {memory[-1]:.0f} MB after {len(memory)}")


def measure_time():
    night, _ = demo_film()
    table = parse_table(night.table_text())
    delays = card_delays(table, night)
    median, worst = np.percentile(delays, [50, 95])
    print(f"{len(delays)} cards were told {median:.2f} s after the hand left them; 95th percentile {worst:.2f} s")
    print(f"A still table costs {still_table_cost(table, night):.3f} of a core beyond decoding")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["time", "memory"])
    parser.add_argument("--rounds", type=int, default=300, help="for the memory figure")
    args = parser.parse_args()
    if args.what == "memory":
        measure_memory(args.rounds)
    else:
        measure_time()
