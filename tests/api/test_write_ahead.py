"""A night that was killed, and whose write-ahead file then came to harm."""

import random
import shutil

import pytest
from support.random_nights import opening, proper_round

from upcard.api.event_log import LOG_NAME, EventLog, StorageError
from upcard.api.store import Store

ROUNDS = 6
FRAME = 24 + 4096
HARM = {
    "missing": lambda data: None,
    "empty": lambda data: b"",
    "cut in a frame": lambda data: data[: len(data) // 2 + 7],
    "cut between frames": lambda data: data[: 32 + 3 * FRAME],
    "header zeroed": lambda data: bytes(32) + data[32:],
    "an early byte": lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    "the last byte": lambda data: data[:-1] + bytes([data[-1] ^ 1]),
}


def killed_night(tmp_path):
    """The files as a kill leaves them, which is as they lie while the night is open."""
    rng, store = random.Random(0), Store(tmp_path / "killed")
    with Store(tmp_path / "live").create(*opening()) as stored:
        for number in range(1, ROUNDS + 1):
            stored.apply(*proper_round(number, rng))
        folder = shutil.copytree(stored.folder, store.folder / "nights" / stored.id)
    return store, folder


@pytest.fixture
def first_release(tmp_path, monkeypatch):
    """It left its rounds in the write-ahead file."""
    with monkeypatch.context() as patch:
        patch.setattr(EventLog, "_checkpoint", lambda _: None)
        store, folder = killed_night(tmp_path)
    assert (folder / f"{LOG_NAME}-wal").stat().st_size > ROUNDS * FRAME
    return store, folder


def harm(folder, how):
    path = folder / f"{LOG_NAME}-wal"
    harmed = HARM[how](path.read_bytes())
    path.unlink() if harmed is None else path.write_bytes(harmed)


def assert_refused_and_untouched(store, folder):
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert "is damaged" in store.list()[0].problem
    with pytest.raises(StorageError, match="is damaged"):
        store.resume()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_the_nights_own_file_is_whole_after_a_kill(tmp_path):
    store, folder = killed_night(tmp_path)
    for path in folder.glob(f"{LOG_NAME}-*"):
        path.unlink()
    assert store.list()[0].rounds == ROUNDS


@pytest.mark.parametrize("index_copied", [True, False])
def test_an_intact_write_ahead_file_opens_whole_and_is_then_no_longer_needed(first_release, index_copied):
    store, folder = first_release
    if not index_copied:
        (folder / f"{LOG_NAME}-shm").unlink()
    assert store.list()[0].rounds == ROUNDS
    with store.resume() as stored:
        assert (stored.night.view().rounds_played, (folder / f"{LOG_NAME}-wal").stat().st_size) == (ROUNDS, 0)


def test_a_write_that_the_kill_cut_off_is_no_damage(first_release):
    store, folder = first_release
    path = folder / f"{LOG_NAME}-wal"
    path.write_bytes((data := path.read_bytes()) + data[-FRAME : -FRAME + 24])
    assert store.list()[0].rounds == ROUNDS


@pytest.mark.parametrize("how", HARM)
def test_a_harmed_write_ahead_file_is_reported_and_left_untouched(first_release, how):
    harm(first_release[1], how)
    assert_refused_and_untouched(*first_release)


@pytest.mark.parametrize("how", ["cut in a frame", "header zeroed", "an early byte", "the last byte"])
def test_harm_that_shows_in_the_file_itself_is_found_without_its_index(first_release, how):
    (first_release[1] / f"{LOG_NAME}-shm").unlink()
    harm(first_release[1], how)
    assert_refused_and_untouched(*first_release)
