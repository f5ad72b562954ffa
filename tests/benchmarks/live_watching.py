"""What watching a table costs, with a film for the camera. FOLDER holds video.mp4 and table.toml.

python tests/benchmarks/live_watching.py delays FOLDER    from a hand leaving a card or a bet, to its event
python tests/benchmarks/live_watching.py cost FOLDER      the CPU and memory of `upcard serve`, while the film plays
"""

import argparse
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

import cv2
import numpy as np
import psutil

from upcard.api.table_file import read_table
from upcard.engine import events as ev
from upcard.engine.night import Night
from upcard.vision.recogniser import Recogniser
from upcard.vision.video import Video
from upcard.vision.watcher import Watcher

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.server import launched

SMALL = 480, 270
REMEMBERED = 100  # frames
CHANGED, SHARE = 30, 0.1  # levels, and the share of a thing's pixels, from which a hand was still over it


def at_rest_since(recent, mark):
    """The time of the first frame that shows this thing as the last one does."""
    x, y, reach = (round(each) for each in (*np.multiply(mark.at, SMALL), mark.size * SMALL[0] / 3))
    part = np.s_[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
    since, last = recent[-1]
    for seconds, picture in reversed(recent):
        if (cv2.absdiff(picture[part], last[part]).max(2) > CHANGED).mean() > SHARE:
            break
        since = seconds
    return since


def delays(folder):
    """A frame that comes while the watcher is busy is dropped."""
    table, night, recent = read_table(folder / "table.toml"), Night(), deque(maxlen=REMEMBERED)
    watcher, free_at, closed_at, bets = Watcher(Recogniser(), table.layout, table.rules), 0, 0, set()
    watcher.hear([entry for event in table.opening_events() for entry in night.apply(event)])
    found = {"cards": [], "bets": []}
    with Video(folder / "video.mp4") as video:
        for seconds, picture in video.frames():
            recent.append((seconds, cv2.resize(picture, SMALL)))
            if seconds < free_at:
                continue
            began = time.perf_counter()
            events = watcher.see(picture, seconds).events
            watcher.hear([entry for event in events for entry in night.apply(event)])
            free_at = seconds + time.perf_counter() - began
            for event in events:
                closed_at = seconds if isinstance(event, ev.RoundClosed) else closed_at
                if isinstance(event, ev.CardDealt) and event.card:
                    kind, marks = "cards", [mark for mark in watcher.marks() if mark.label == str(event.card)]
                elif isinstance(event, ev.BetPlaced) and event.amount and (event.round, event.player) not in bets:
                    bets.add((event.round, event.player))
                    kind, marks = "bets", [m for m in watcher.marks() if m.kind == "chips" and m.owner == event.player]
                else:
                    continue
                if marks:
                    found[kind].append(free_at - max(closed_at, *(at_rest_since(recent, mark) for mark in marks)))
    for kind, times in found.items():
        median, worst = np.percentile(times, [50, 95])
        print(f"{len(times)} {kind}: median {median:.2f} s, 95th percentile {worst:.2f} s")


def cost(folder):
    with Video(folder / "video.mp4") as video:
        tenth = video.seconds / 10
    flags = "--camera", folder / "video.mp4", "--table", folder / "table.toml"
    with tempfile.TemporaryDirectory() as data, launched("serve", "--data", data, *flags) as host:
        server, memory = psutil.Process(host.process.pid), []
        began = sum(server.cpu_times()[:2])
        for _ in range(10):
            time.sleep(tenth)
            memory.append(round(server.memory_info().rss / 1e6))
        print(f"{(sum(server.cpu_times()[:2]) - began) / video.seconds:.2f} of a core, with decoding")
        print(f"Megabytes after each tenth of the film: {memory}. Balances: {host.balances()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["delays", "cost"])
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    {"delays": delays, "cost": cost}[args.what](args.folder)
