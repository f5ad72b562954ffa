"""The real server is killed without warning, again and again, in the middle of a night."""

import random
import threading
from itertools import count

import httpx
from support.random_nights import NAMES, opening, proper_round
from support.server import launched

from upcard.api.store import Store
from upcard.api.table_file import Player, TableFile, write_table
from upcard.engine.codec import encode_event
from upcard.engine.night import Night

KILLS = 50
LONGEST_LIFE_S = 0.15


def request_body(event):
    return {key: value for key, value in encode_event(event).items() if key != "source"}


def test_no_acknowledged_event_is_lost_and_nothing_is_paid_twice(tmp_path):
    write_table(tmp_path / "table.toml", TableFile(players=tuple(map(Player, NAMES))))
    store, cards, timing = Store(tmp_path / "data"), random.Random(1), random.Random(2)
    script = (event for number in count(1) for event in proper_round(number, cards))
    acknowledged, pending = [], next(script)

    for _ in range(KILLS):
        with launched("serve", "--data", store.folder, "--table", tmp_path / "table.toml") as host:
            # The event that was in flight at the last kill is sent again, whether or not it had been saved.
            host.act(request_body(pending))
            killer = threading.Timer(timing.uniform(0, LONGEST_LIFE_S), host.process.kill)
            killer.start()
            try:
                while True:
                    acknowledged.append(pending)
                    pending = next(script)
                    host.act(request_body(pending))
            except httpx.TransportError:
                killer.join()
        [night_id] = store.ids()
        saved = [event for event in store.read(night_id).log if event.source == "host"]
        assert saved in (acknowledged, [*acknowledged, pending])

    uninterrupted = Night()
    for event in (*opening(), *saved):
        uninterrupted.apply(event)
    assert store.read(night_id).history() == uninterrupted.history()
    assert uninterrupted.round_number > 2
