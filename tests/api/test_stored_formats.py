"""Nights stored by earlier releases must open, whole, for good. Never regenerate or edit these files."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from upcard.api.store import Store
from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.engine.notation import score
from upcard.engine.report import round_json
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
