"""How a 300-round night reopens, and whether an event costs more late in it than early.

python tests/benchmarks/long_night.py
"""

import random
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.random_nights import opening, proper_round

from upcard.api.store import Store
from upcard.engine.codec import as_json
from upcard.engine.events import Undone

NAMES = ("Ana", "Ben", "Cara", "Dev", "Eve", "Finn", "Gus")
EARLY, LATE = 3, 300
REPEATS = 7
MAX_REOPEN_S = 1.0
MAX_RATIO = 2.0


def night_before(store, number):
    rng, stored = random.Random(0), store.create(*opening(NAMES))
    for earlier in range(1, number):
        stored.apply(*proper_round(earlier, rng, NAMES))
    return stored


def seconds_per_event(stored, number, seed):
    """Play a round as the server does, saving and showing each event, and then take it back."""
    events = [
        replace(event, id=f"{seed}-{i}") for i, event in enumerate(proper_round(number, random.Random(seed), NAMES))
    ]
    stored.night.view()
    started = time.perf_counter()
    for event in events:
        stored.apply(event)
        as_json(stored.night.view())
    taken = time.perf_counter() - started
    stored.apply(*(Undone(target=event.id) for event in reversed(events)))
    return taken / len(events)


def seconds_to_reopen(store, night_id):
    started, cpu_started = time.perf_counter(), time.process_time()
    with store.open(night_id) as stored:
        as_json(stored.night.view())
        return time.perf_counter() - started, time.process_time() - cpu_started


def medians(rows):
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        with night_before(store, EARLY) as short, night_before(store, LATE) as long:
            pairs = [(seconds_per_event(short, EARLY, i), seconds_per_event(long, LATE, i)) for i in range(REPEATS)]
            long.apply(*proper_round(LATE, random.Random(0), NAMES))
        early, late = medians(pairs)
        reopen, reopen_cpu = medians(seconds_to_reopen(store, long.id) for _ in range(REPEATS))
    print(f"{LATE} rounds, {len(NAMES)} players, {long.night.version} events; medians of {REPEATS}")
    print(f"reopen and show: {reopen:.2f} s, of which {reopen_cpu:.2f} s on the CPU (target: under {MAX_REOPEN_S:g})")
    print(
        f"apply, save and show one event: {early * 1000:.2f} ms in round {EARLY}, {late * 1000:.2f} ms in round {LATE}"
    )
    print(f"late over early: {late / early:.2f} (target: at most {MAX_RATIO:g})")
    return int(reopen >= MAX_REOPEN_S or late / early > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
