"""What must hold after any sequence of well-formed events, however unlike blackjack."""

import json
import random
from dataclasses import replace

import pytest
from support.random_nights import any_event, chaotic_night

from upcard.engine import events as ev
from upcard.engine.codec import as_json, decode_event, encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.night import Night
from upcard.engine.notation import score
from upcard.engine.transcript import write_game

SEEDS = range(25)


def state(night):
    return night.view(), night.rounds(), night.history()


def finished_night(seed, length=200):
    *_, night = chaotic_night(seed, length)
    return night


@pytest.mark.parametrize("seed", SEEDS)
def test_the_ledger_sums_to_zero_and_matches_the_rounds_at_every_step(seed):
    for night in chaotic_night(seed, 120):
        view, rounds = night.view(), night.rounds()
        assert sum(player.gain for player in view.players) + view.bank == 0
        for player in view.players:
            assert player.balance == player.bought_in + sum(result.net.get(player.name, 0) for result in rounds)
        assert all(player.net is not None for result in rounds for player in result.players)
    json.dumps(as_json(view))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stored_log_gives_the_live_state(seed):
    for step, night in enumerate(chaotic_night(seed, 150)):
        night.view()
        if step % 30 == 29:
            stored = json.dumps([encode_event(event) for event in night.log])
            assert state(Night(map(decode_event, json.loads(stored)))) == state(night)


@pytest.mark.parametrize("seed", SEEDS)
def test_applying_the_log_again_changes_nothing(seed):
    night, again = finished_night(seed, 100), Night()
    for event in night.log * 2:
        again.apply(event)
    assert again.log == night.log
    assert state(again) == state(night)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_restores_the_state(seed):
    rng, night = random.Random(seed), finished_night(seed, 80)
    for _ in range(40):
        view, rounds, history = state(night)
        event = any_event(rng, night)
        if isinstance(event, ev.Undone):
            continue
        try:
            night.apply(event)
            night.apply(ev.Undone(target=event.id))
        except UpcardError:
            continue
        assert state(night) == (replace(view, version=night.version), rounds, history), event


@pytest.mark.parametrize("seed", SEEDS)
def test_an_exported_night_scores_back_to_the_same_amounts(seed):
    night = finished_night(seed)
    assert [result.net for result in score(write_game(night))] == [result.net for result in night.rounds()]


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_the_coach_copes_with_any_night(seed):
    assert all(lesson.cost > 0 for lesson in finished_night(seed).lessons())
