"""A restart, a pause or darkness gives the same night as none."""

import pickle
import zlib
from dataclasses import replace
from itertools import count
from uuid import UUID

import numpy as np
import pytest
from support.frozen import FrozenEyes
from support.sightings import Followed, stage

from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.vision.following.follower import Waited
from upcard.vision.looking.darkness import Darkness
from upcard.vision.notebook import LENGTH, Notebook

GAME = "Ana 10: 8S 8D split 3C double 9H / KD paid 40; dealer: 10H 7C\n\nAna 20: 9S 7D; dealer: 9C 9D"


class Interrupted(Followed):
    """`interrupt` is called after each observation that is stored. The host may correct the 3 to a 2."""

    def __init__(self, path, interrupt=lambda followed: None, corrects=False):
        self.path, self.interrupt, self.corrects = path, interrupt, corrects
        super().__init__(stage(GAME), rate=5, notebook=path)
        self.eyes = FrozenEyes(self.eyes)

    def apply(self, *events):
        super().apply(*events)
        for event in events if self.corrects else ():
            if isinstance(event, ev.CardDealt) and str(event.card) == "3C":
                super().apply(ev.CardAmended(round=1, card_id=event.id, card=Card("2", "C")))
        self.interrupt(self)

    def restart(self):
        self.notebook = Notebook(self.path)
        return self.notebook.take_up(self.night.log)

    def pause(self):
        self.notebook.checkpoint()
        return self.restart()

    @property
    def seen(self):
        return [event for event in self.night.log if event.source == "camera"]


@pytest.fixture(autouse=True)
def one_signature(monkeypatch):
    """So that two nights can be compared id by id."""
    monkeypatch.setattr("upcard.vision.following.follower.uuid4", lambda: UUID(int=0))


@pytest.mark.parametrize("corrects", [False, True], ids=["untouched", "corrected"])
def test_an_interruption_at_every_observation_changes_no_event(tmp_path, corrects):
    whole = Interrupted(tmp_path / "whole", corrects=corrects).finish()
    assert [player for _, _, player in whole.rounds[0]["calls"]] == ["Ana"]
    assert whole.rounds[0]["hands"]["Ana"][0] == ["8S", "2C" if corrects else "3C", "9H"]
    turns = count()
    for name, interrupt in {
        "killed and paused in turn": lambda followed: followed.pause() if next(turns) % 2 else followed.restart(),
        "killed after many looks": lambda followed: next(turns) % 37 or followed.restart(),
    }.items():
        assert Interrupted(tmp_path / name, interrupt, corrects).finish().seen == whole.seen, name


def test_what_was_seen_but_never_logged_is_logged_after_the_restart(tmp_path):
    followed = Interrupted(tmp_path / "night").until_seen("8D")
    lost = []
    while not lost:
        look = followed.eyes.see(followed.seconds, followed.follower.second_looks(followed.seconds))
        lost, followed.seconds = followed.notebook.observe(look or Waited(followed.seconds)), followed.seconds + 0.2
    assert followed.restart() == lost
    followed.apply(*lost)
    assert followed.finish().rounds == followed.truth


@pytest.mark.parametrize("damage", ["cut short", "scrambled", "missing", "stale"])
def test_a_damaged_file_leaves_the_log_to_go_on_and_the_round_is_asked_about(tmp_path, damage):
    followed = Interrupted(tmp_path / "night").until_seen("8S")
    early, plan = followed.path.read_bytes(), followed.follower.plan
    content = followed.until_seen("7C").path.read_bytes()
    followed.path.write_bytes(
        {"cut short": content[:200], "scrambled": content[:9] + content[:8:-1]}.get(damage, early)
    )
    if damage == "missing":
        followed.path.unlink()
    followed.restart()
    followed.notebook.observe(plan)
    followed.eyes.eyes.as_read.clear()  # a new lookout reads the whole table
    first, second = followed.finish().rounds
    assert (first["hands"], first["net"], second) == (followed.truth[0]["hands"], {"Ana": 30}, followed.truth[1])
    assert first["calls"] == [("question", "unsure_round", "")]


def test_a_file_from_elsewhere_cannot_run_code(tmp_path):
    class Intruder:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    packed = zlib.compress(pickle.dumps(Intruder()))
    (tmp_path / "night").write_bytes(LENGTH.pack(len(packed)) + packed)
    assert Notebook(tmp_path / "night").take_up([]) == []
    assert not (tmp_path / "opened").exists()


def test_a_file_that_cannot_be_written_does_not_stop_the_game(tmp_path):
    followed = Followed(stage(GAME), rate=5, notebook=tmp_path / "no such folder" / "night").finish()
    assert followed.rounds == followed.truth


def test_new_marks_in_mid_round_lose_no_stake(tmp_path):
    followed = Interrupted(tmp_path / "night").until_seen("9H")
    plan = followed.follower.plan
    followed.notebook.observe(replace(plan, bet_at={name: (x + 8, y) for name, (x, y) in plan.bet_at.items()}))
    assert followed.finish().rounds == followed.truth


def picture(cloth=(70, 110, 40), card=True, light=1.0):
    drawn = np.full((360, 640, 3), cloth, float)
    drawn[100:150, 200:235] = 235 if card else cloth
    noise = np.random.default_rng(0).normal(0, 4, drawn.shape)
    return (drawn * light + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("before", "now", "hidden"),
    [
        pytest.param({}, {"light": 0}, True, id="black"),
        pytest.param({}, {"light": 0.05}, True, id="lights out"),
        pytest.param({}, {"cloth": (128, 128, 128), "card": False}, True, id="blank"),
        pytest.param({}, {"light": 0.35}, False, id="one lamp off"),
        pytest.param({}, {"card": False}, False, id="swept"),
        pytest.param({"cloth": (12, 12, 12)}, {"cloth": (12, 12, 12), "card": False}, False, id="black cloth, swept"),
    ],
)
def test_no_picture_is_told_from_an_empty_table(before, now, hidden):
    darkness = Darkness()
    assert not darkness.hides(picture(**before))
    assert darkness.hides(picture(**now)) == hidden
    assert not darkness.hides(picture(**before))
