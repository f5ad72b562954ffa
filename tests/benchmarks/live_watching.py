"""What watching costs at 1080p and 15 frames a second: the delay for a card, a still table, and memory.

python tests/benchmarks/live_watching.py [--rounds 300]
"""

import argparse
import resource
import sys
import time
from importlib.resources import files
from pathlib import Path

import numpy as np

from upcard.api.replaying import Replay
from upcard.api.table_file import read_table
from upcard.engine import events as ev
from upcard.models.simulator.__main__ import demo_film
from upcard.models.simulator.film import Film
from upcard.vision.recogniser import Recogniser
from upcard.vision.video import Video
from upcard.vision.watcher import Watcher

DEMO = Path(str(files("upcard.models"))) / "demo"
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


def memory_by_round(table, rounds):
    def demo_again_and_again():
        for lap in range(rounds // 2):
            with Video(DEMO / "film.mp4", max_rate=MEMORY_RATE) as video:
                yield from ((lap * video.seconds + seconds, picture) for seconds, picture in video)

    return [peak_megabytes() for _ in Replay(table, Recogniser()).rounds(demo_again_and_again())]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=6, help="for the memory figure")
    args, table = parser.parse_args(), read_table(DEMO / "table.toml")
    memory = memory_by_round(table, args.rounds)
    print(f"Peak memory: {memory[1]:.0f} MB after 2 rounds, {memory[-1]:.0f} MB after {len(memory)}")
    night, _ = demo_film()
    delays = card_delays(table, night)
    median, worst = np.percentile(delays, [50, 95])
    print(f"From the hand leaving a card to its event: median {median:.2f} s, 95th percentile {worst:.2f} s")
    print(f"A still table costs {still_table_cost(table, night):.3f} of a core beyond decoding")


if __name__ == "__main__":
    main()
