"""What each command, tap and page costs with no camera: on a short night, on a long one, and after a hundred nights.

Run: python tests/benchmarks/interfaces.py [FOLDER]    (FOLDER keeps the made-up nights for the next run)

Times are of the CPU, in Upcard's own process, so they leave out the wait for the disk and for other programs.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.pages import PAGES, loaded_by
from support.random_nights import as_request, opening, proper_round
from support.server import UPCARD, launched

from upcard.api.store import Store
from upcard.engine.transcript import write_game

NAMES = ("Ana", "Ben", "Cara", "Dev", "Eve", "Finn", "Gus")
SIZES = {"3 rounds": (1, 3), "300 rounds": (1, 300), "100 nights of 30": (100, 30)}  # nights, and rounds in each
START, TAP = "`serve`, to its first page", "A tap"
TAPPED_ROUNDS = 4
REPEATS = 10
MOST_SLOWING = 2.0  # of a tap, from the short night to the long one
MOST_TO_RESUME = 1.0  # seconds that the long night may add to the start


def store_nights(folder, nights, rounds):
    rng, store = random.Random(0), Store(folder / "data")
    for _ in range(nights):
        played = (event for number in range(1, rounds + 1) for event in proper_round(number, rng, NAMES))
        with store.create(*opening(NAMES), *played) as stored:
            (folder / "game.txt").write_text(write_game(stored.night), "utf-8")


def command_seconds(*words):
    before = os.times()
    subprocess.run([*UPCARD, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def commands(folder):
    data, game = folder / "data", folder / "game.txt"
    yield "`upcard --help`", command_seconds("--help")
    yield "`score`, of one night", command_seconds("score", game)
    yield "`score --coach`", command_seconds("score", game, "--coach")
    yield "`nights`, the first time", command_seconds("nights", "--data", data)
    yield "`nights`, again", command_seconds("nights", "--data", data)
    for form in ("notation", "csv", "json"):
        yield f"`nights export`, as {form}", command_seconds("nights", "export", "--data", data, "--format", form)


class Meter:
    """Each call gives the server's CPU seconds since the call before."""

    def __init__(self, host):
        self._process, self._spent = psutil.Process(host.process.pid), 0

    def __call__(self):
        before, self._spent = self._spent, sum(self._process.cpu_times()[:2])
        return self._spent - before


def server(folder):
    with launched("serve", "--data", folder / "data") as host:
        meter = Meter(host)

        def get(*paths, times=1):
            for path in paths * times:
                host.get(path).raise_for_status()
            return meter() / times

        yield START, get("/", "/api/state")
        for name, path, page in (("scoreboard", "/", "scoreboard.html"), ("console", "/host", "host.html")):
            files = (f"/static/{file.relative_to(PAGES.resolve()).as_posix()}" for file in loaded_by(page))
            yield f"Loading the {name}", get(path, *files, "/api/state", times=3)

        first, rng = host.state()["round"]["number"], random.Random(1)
        taps = [event for number in range(TAPPED_ROUNDS) for event in proper_round(first + number, rng, NAMES)]
        meter()
        for event in taps:
            host.act(as_request(event))
        yield TAP, meter() / len(taps)
        yield "A guest's phone, the first time", get("/api/seat?player=Ana", "/api/luck")
        yield "A guest's phone, after each tap", get("/api/seat?player=Ana", "/api/luck", times=REPEATS)
        yield "History", get("/api/rounds?limit=30", times=REPEATS)

        card = host.ask("GET", "/api/rounds/1")["dealer"]["cards"][0]["id"]
        meter()
        host.act({"type": "card_amended", "round": 1, "card_id": card, "card": "2"})
        yield "Correcting round 1", meter()
        host.act({"type": "player_renamed", "player": "Ana", "name": "Anna"})
        yield "A change of name", meter()
        host.act({"type": "coach_switched", "on": True}, {"type": "night_ended"})
        yield "Ending the night, with the coach", get("/api/luck", "/api/dealing")
        yield "Past nights", get("/api/nights")

        while host.ask("GET", "/api/season")["pending"]:
            pass
        yield "The season, the first time", meter()
        yield "The season, again", get("/api/season", times=REPEATS)


def measured(kept, size):
    if not kept.exists():
        store_nights(kept, *size)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(kept, scratch, dirs_exist_ok=True))
        return dict([*commands(folder), *server(folder)])


def main():
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if sys.argv[1:] else scratch)
        columns = [measured(kept / title, size) for title, size in SIZES.items()]
    print(f"| Milliseconds of CPU, with {len(NAMES)} players |", " | ".join(SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(f"{1000 * column[row]:,.0f}" for column in columns), "|")

    short, long, _ = columns
    slowing, resuming = long[TAP] / short[TAP], long[START] - short[START]
    print(f"\nA tap costs {slowing:.1f} times as much on the long night (target: at most {MOST_SLOWING:g}).")
    print(f"Resuming the long night adds {resuming:.2f} s to the start (target: under {MOST_TO_RESUME:g}).")
    return int(slowing > MOST_SLOWING or resuming >= MOST_TO_RESUME)


if __name__ == "__main__":
    sys.exit(main())
