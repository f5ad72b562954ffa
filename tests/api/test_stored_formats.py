"""Nights stored by earlier releases must open, whole, for good. Never regenerate or edit these files."""

import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from upcard.api.store import Store
from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.engine.notation import score
from upcard.engine.report import round_json
from upcard.engine.rules import Rules
from upcard.engine.transcript import write_game

NETS = [
    {"Ana": 10, "Ben": 7.5, "Zoë M": 10},
    {"Ana": 0, "Ben": -5, "Zoë M": 0},
    {"Dev": -10, "Ana": -20, "Ben": 0},
    {"Dev": -10, "Ana": 12},
]


@pytest.fixture
def stored(tmp_path):
    """Four rounds and a half, with every kind of event that format 1 has."""
    shutil.copytree(Path(__file__).parent / "stored_nights" / "format-1", tmp_path / "nights" / "2026-01-01-1")
    with Store(tmp_path).resume() as stored:
        yield stored


def test_format_1_opens_whole(stored):
    night, view = stored.night, stored.night.view()
    assert (len(night.log), len({type(event) for event in night.log})) == (96, 27)
    assert [result.net for result in night.rounds()] == NETS
    assert [(player.name, player.status, player.balance) for player in view.players] == [
        ("Dev", "dealing", 180),
        ("Ana", "playing", 102),
        ("Ben", "playing", 152.5),
        ("Zoë M", "left", 110),
    ]
    assert round_json(night.round(2))["hands"]["Ana"] == [["8S", "3C", "QH"], ["8D", "9D"]]
    assert [(call.code, call.picture) for call in night.round(1).calls] == [("not_blackjack", "foul")]
    assert [(item.round, item.player, item.amount) for item in view.adjustments] == [(1, "Zoë M", 20)]
    assert (view.rules.decks, view.rules.blackjack_pays, view.coach) == (6, Fraction(6, 5), True)
    assert view.players[2].pile.difference == -5


def test_format_1_scores_back_from_its_cards(stored):
    assert [result.net for result in score(write_game(stored.night))] == NETS


def test_format_1_can_be_played_on(stored, tmp_path):
    hole = stored.night.round(5).dealer.cards[1].id
    stored.apply(
        ev.CardAmended(round=5, card_id=hole, card=Card("K")),
        ev.CardDealt(round=5, player=None, card=Card("Q")),
        ev.RoundClosed(round=5),
    )
    assert Store(tmp_path).read(stored.id).round(5).net == {"Ana": 10}


def format_of(stored):
    with closing(sqlite3.connect(stored.folder / "night.sqlite")) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_format_1_stays_format_1_until_it_is_carried_on_and_then_keeps_every_event(stored, tmp_path):
    before = stored.night.log
    stored.apply(before[0])  # a repeat writes nothing
    assert format_of(stored) == 1
    stored.apply(ev.Shuffled(round=5), ev.RulesChanged(rules=Rules(charlie=5)))
    again = Store(tmp_path).read(stored.id)
    assert (format_of(stored), again.log[:-2], again.view().next_rules.charlie) == (2, before, 5)


def test_format_2_opens_whole(tmp_path):
    """Two rounds with what format 2 adds: a Charlie, a banking dealer, phones, a shuffle, a new name and terms."""
    shutil.copytree(Path(__file__).parent / "stored_nights" / "format-2", tmp_path / "nights" / "2026-01-01-1")
    with Store(tmp_path).open("2026-01-01-1") as stored:
        night = stored.night
        assert (format_of(stored), len(night.log), night.record(2).shuffled) == (2, 30, True)
    nets = [{"Ana": 20, "Benno": 7.5, "Cara": -27.5}, {"Ana": -30, "Cara": 30}]
    assert [result.net for result in night.rounds()] == [result.net for result in score(write_game(night))] == nets
    assert [payment.text for payment in night.settling_up().payments] == ["Ana pays Benno 0.75.", "Ana pays Cara 0.25."]
