"""The real server is killed without warning, again and again, in the middle of a night."""

import multiprocessing
import random
import socket
import threading
from contextlib import contextmanager
from itertools import count

import httpx
from support.random_nights import NAMES, as_request, opening, proper_round
from support.server import Host, wait_until

from upcard.api.cli import main
from upcard.api.store import Store
from upcard.api.table_file import Player, TableFile, table_text
from upcard.engine.night import Night

KILLS = 50
LONGEST_LIFE_S = 0.15


@contextmanager
def serving(data, table):
    """`upcard serve` in a process of its own. Where it can, it forks with its imports done, which saves a minute."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    processes = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    if can_fork:
        processes.set_forkserver_preload(["pytest", "upcard.api.cli", "upcard.api.web.serving"])
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = ["serve", "--data", data, "--table", table, "--port", port, "--no-browser"]
    process = processes.Process(target=main, args=([*map(str, command)],))

    def is_listening():
        assert process.is_alive()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0 and (data / "host-token").exists()

    process.start()
    try:
        wait_until(is_listening)
        with Host(f"http://127.0.0.1:{port}", (data / "host-token").read_text().strip()) as host:
            yield process, host
    finally:
        process.kill()
        process.join()


def test_no_acknowledged_event_is_lost_and_nothing_is_paid_twice(tmp_path):
    (tmp_path / "table.toml").write_text(table_text(TableFile(players=tuple(map(Player, NAMES)))), encoding="utf-8")
    store, cards, timing = Store(tmp_path / "data"), random.Random(1), random.Random(2)
    script = (event for number in count(1) for event in proper_round(number, cards))
    acknowledged, pending = [], next(script)

    for _ in range(KILLS):
        with serving(store.folder, tmp_path / "table.toml") as (process, host):
            # The event that was in flight at the last kill is sent again, whether or not it had been saved.
            host.act(as_request(pending))
            killer = threading.Timer(timing.uniform(0, LONGEST_LIFE_S), process.kill)
            killer.start()
            try:
                while True:
                    acknowledged.append(pending)
                    pending = next(script)
                    host.act(as_request(pending))
            except httpx.TransportError:
                killer.join()
                process.join()
        [night_id] = store.ids()
        saved = [event for event in store.read(night_id).log if event.source == "host"]
        assert saved in (acknowledged, [*acknowledged, pending])

    uninterrupted = Night()
    for event in (*opening(), *saved):
        uninterrupted.apply(event)
    assert store.read(night_id).history() == uninterrupted.history()
    assert uninterrupted.round_number > 2
