"""Stored nights, and everything that can go wrong with a disk."""

import os
import random
import shutil
import sqlite3
import time
from contextlib import closing
from fractions import Fraction

import pytest
from support.random_nights import opening, proper_round

from upcard.api.event_log import FORMAT, LOG_NAME, StorageError
from upcard.api.store import NoSuchNightError, Store
from upcard.engine import events as ev
from upcard.engine.errors import UpcardError


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "données #1?")


@pytest.fixture
def stored(store):
    """A night that is open, in the middle of its third round."""
    rng = random.Random(0)
    with store.create(*opening()) as stored:
        stored.apply(*proper_round(1, rng), *proper_round(2, rng), *proper_round(3, rng)[:7])
        yield stored


def rebuy(amount=50):
    return ev.Rebought(player="Ana", amount=Fraction(amount))


def test_a_night_resumes_mid_round(store, stored):
    stored.close()
    with store.resume() as resumed:
        assert (resumed.id, resumed.night.view()) == (stored.id, stored.night.view())
        assert resumed.night.view().round.phase == "dealing"


def test_a_finished_night_is_put_back_that_evening_but_not_next_week(store, stored):
    stored.apply(ev.NightEnded())
    stored.close()
    with store.resume() as resumed:
        assert resumed.night.view().finished
    last_week = time.time() - 7 * 86_400
    os.utime(stored.folder / LOG_NAME, (last_week, last_week))
    assert store.resume() is None


def test_a_request_repeated_after_a_restart_applies_once(store, stored):
    event = rebuy()
    stored.apply(event)
    stored.close()
    with store.open(stored.id) as reopened:
        assert reopened.apply(event) == ()


def test_several_events_apply_together_or_not_at_all(store, stored):
    before = stored.night.view()
    with pytest.raises(UpcardError):
        stored.apply(rebuy(), rebuy(-1))
    assert stored.night.view() == store.read(stored.id).view() == before


def test_nights_are_listed_newest_first_and_deleted_with_their_pictures(store):
    ids = []
    for _ in range(11):
        with store.create(*opening()) as stored:
            (stored.folder / "foul.jpg").touch()
            ids.insert(0, stored.id)
    assert [night.id for night in store.list()] == ids
    store.delete(stored.id)
    assert (store.ids(), stored.folder.exists()) == (ids[1:], False)


def test_a_night_is_read_for_the_list_only_once_it_or_its_listing_has_changed(store, stored, monkeypatch):
    def listed():
        [listing] = store.list()
        assert set(map(repr, listing.players)) == set(map(repr, stored.night.view().players))
        return len(reads)

    reads, read = [], store.read
    monkeypatch.setattr(store, "read", lambda night_id: reads.append(night_id) or read(night_id))
    stored.apply(ev.ChipsChanged(chips={"red": Fraction(5)}), ev.PileCounted(player="Ana", amount=Fraction("7.5")))
    assert [listed(), listed()] == [1, 1]
    stored.apply(*(rebuy() for _ in range(50)))  # enough to grow the file, whatever the disk's clock can tell apart
    assert [listed(), listed()] == [2, 2]
    for number, harm in enumerate([lambda text: text[:50], lambda text: text.replace("balance", "other")], 3):
        path = stored.folder / "listing.json"
        path.write_text(harm(path.read_text()))
        assert [listed(), listed()] == [number, number]


def test_a_copy_of_a_nights_folder_is_listed_under_its_own_id(store, stored):
    stored.close()
    store.list()
    shutil.copytree(stored.folder, stored.folder.with_name("2001-01-01-1"))
    assert [(night.id, night.rounds) for night in store.list()] == [(stored.id, 2), ("2001-01-01-1", 2)]


@pytest.mark.parametrize("night_id", ["2001-01-01-1", "..", ""])
def test_only_a_nights_own_id_names_it(store, stored, night_id):
    for action in (store.open, store.read, store.delete):
        with pytest.raises(NoSuchNightError):
            action(night_id)


def test_a_second_instance_can_read_a_night_but_not_play_or_delete_it(store, stored):
    second = Store(store.folder)
    for action in (second.open, second.delete):
        with pytest.raises(StorageError, match="open in another Upcard"):
            action(stored.id)
    stored.apply(rebuy())
    assert second.read(stored.id).view() == stored.night.view()


def test_a_full_disk_loses_nothing_and_play_goes_on_once_there_is_room(store, stored):
    resource = pytest.importorskip("resource")
    before, event = stored.night.view(), rebuy()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(StorageError, match="full"):
            stored.apply(event)
        with pytest.raises(StorageError, match="full"):
            store.create(*opening())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert stored.night.view() == store.read(stored.id).view() == before
    assert store.ids() == [stored.id]
    stored.apply(event)
    assert store.read(stored.id).log[-1] == event


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match=r"Cannot use .*file"):
        Store(tmp_path / "file").create()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(4096) + data[8192:],
        lambda data: data.replace(b'"amount":20', b'"amount":30'),
    ],
    ids=["empty", "another file", "cut short", "a lost page", "a changed digit"],
)
def test_a_damaged_night_is_reported_and_left_alone(store, stored, damage):
    stored.close()
    path = stored.folder / LOG_NAME
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(StorageError, match="is damaged"):
        store.resume()
    assert "is damaged" in store.list()[0].problem
    assert path.read_bytes() == damaged
    store.create().close()
    store.delete(stored.id)


def test_any_flipped_byte_gives_the_whole_night_or_a_message(store, stored):
    stored.close()
    rng, path, refused = random.Random(0), stored.folder / LOG_NAME, 0
    whole = path.read_bytes()
    for _ in range(200):
        data = bytearray(whole)
        data[rng.choice((rng.randrange(len(data)), rng.randrange(0, len(data), 4096) + rng.randrange(12)))] ^= (
            1 << rng.randrange(8)
        )
        path.write_bytes(data)
        try:
            assert store.read(stored.id).log == stored.night.log
        except StorageError:
            refused += 1
    assert refused > 50


def test_a_newer_format_is_refused_and_left_alone(store, stored):
    stored.close()
    path = stored.folder / LOG_NAME
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="newer Upcard"):
        store.open(stored.id)
    assert path.read_bytes() == before


@pytest.mark.parametrize("statement", ["DELETE FROM events", "UPDATE events SET body = ''"])
def test_the_log_is_append_only(stored, statement):
    with closing(sqlite3.connect(stored.folder / LOG_NAME)) as connection, pytest.raises(sqlite3.IntegrityError):
        connection.execute(statement)
