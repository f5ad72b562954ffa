"""People who leave, deal or change their name, and the host's ways back."""

import json
from fractions import Fraction

import pytest
from support.hands import CHIPS, LiveTable
from support.random_nights import chaotic_night

from upcard.engine import events as ev
from upcard.engine.codec import as_json
from upcard.engine.errors import UpcardError
from upcard.engine.night import Night
from upcard.engine.rules import Rules

GOINGS = [ev.PlayerLeft, ev.SatOut, ev.DealPassed]


def dealt_to(table):
    """Taps cards in until the deal is done, and says who got them."""
    names = []
    while table.round.phase in ("betting", "dealing"):
        names.append(table.round.next_card.player)
        table.deal(names[-1], "5", source="host")
    return set(names)


def take_back(table, step):
    for place, target in enumerate(step.targets):
        table.tap(ev.Undone, target=target, id=f"undo {step.targets}~{place}")


@pytest.mark.parametrize("going", GOINGS)
def test_a_bet_goes_back_with_whoever_is_no_longer_playing(going):
    table = LiveTable("Ana", "Ben", "Cara", decks=6)
    table.tap(ev.BetPlaced, player="Ben", amount=20)
    gone = table.tap(going, player="Ben")
    undo = table.tap(ev.Undone, target=gone)
    assert [(player.name, player.bet) for player in table.round.players] == [("Ben", 20)]
    table.tap(ev.Undone, target=undo)
    assert dealt_to(table) == {"Ana", "Cara", None}
    table.deal(None, "K 5")
    assert (set(table.sweep().net), table.view.last_round.calls) == ({"Ana", "Cara"}, ())


@pytest.mark.parametrize("going", GOINGS[:2])
@pytest.mark.parametrize("bet", [0, 20])
def test_someone_who_goes_in_mid_deal_is_passed_over_but_a_hand_is_played_out(going, bet):
    table = LiveTable("Ana", "Ben", "Cara")
    if bet:
        table.tap(ev.BetPlaced, player="Ben", amount=bet)
    table.deal("Ana", "5")
    table.tap(going, player="Ben")
    table.tap(going, player="Ana")
    assert dealt_to(table) == {"Ana", "Cara", None}


def test_when_the_dealer_leaves_the_deal_passes_left_and_comes_back_with_undo():
    table = LiveTable("Ana", "Ben", "Cara", "Dev", rotate_dealer_every=2)
    table.tap(ev.DealPassed, player="Ben")
    table.play_round("9 9", Ana="K Q")
    left = table.tap(ev.PlayerLeft, player="Ben")
    view = table.view
    assert (view.last_dealer, view.dealer, view.next_dealer, view.deal_passes_in) == ("Ben", "Cara", "Dev", 2)
    assert Night(table.night.log).view() == view
    table.tap(ev.Undone, target=left)
    assert (table.view.dealer, table.view.deal_passes_in) == ("Ben", 1)


def test_the_last_player_is_not_made_to_deal_to_nobody():
    table = LiveTable("Ana", "Ben")
    table.tap(ev.DealPassed, player="Ben")
    table.tap(ev.PlayerLeft, player="Ben")
    assert (table.view.dealer, table.round.next_card.player) == (None, "Ana")


def test_the_camera_does_not_overwrite_a_count_that_the_host_gave():
    table = LiveTable(chips=CHIPS)
    table.send(ev.PileCounted, player="Ana", amount=80)
    table.tap(ev.PileCounted, player="Ana", amount=95)
    table.send(ev.PileCounted, player="Ana", amount=70)
    assert table.standing("Ana").pile.counted == 95
    table.play_round("9 9", Ana="K Q")
    table.send(ev.PileCounted, player="Ana", amount=60, after_round=0)
    table.send(ev.PileCounted, player="Ana", amount=105)
    assert table.standing("Ana").pile.text == "Ana's pile is 5 short, from the start."


def test_rules_that_wait_for_the_next_deal_are_on_view():
    table = LiveTable()
    table.play("Ana", "A K")
    table.tap(ev.RulesChanged, rules=Rules(blackjack_pays=Fraction(6, 5)))
    assert (table.view.rules.blackjack_ratio, table.view.next_rules.blackjack_ratio) == ("3:2", "6:5")


def told(night):
    return json.dumps(as_json([night.view().players, night.view().questions, night.rounds(), night.history()]))


@pytest.mark.parametrize("seed", range(8))
def test_a_new_name_changes_nothing_else_in_any_night(seed):
    *_, night = chaotic_night(seed, 150)
    before, rename = told(night), ev.PlayerRenamed(player="Ana", name="Xenia")
    night.apply(rename)
    assert told(night) == told(Night(night.log)) == before.replace("Ana", "Xenia")
    night.apply(ev.Undone(target=rename.id))
    assert told(night) == told(Night(night.log)) == before


def test_an_old_name_is_free_for_someone_else():
    table = LiveTable("Ana", "Ben")
    table.play_round("9 9", Ana="K Q")
    rename = table.tap(ev.PlayerRenamed, player="Ana", name="Ana M")
    table.tap(ev.PlayerJoined, player="Ana")
    table.play_round("9 9", Ana="K 7", **{"Ana M": "K Q"})
    assert table.balances == {"Ana M": 120, "Ben": 100, "Ana": 90}
    with pytest.raises(UpcardError, match="already a player called 'Ana'"):
        table.tap(ev.Undone, target=rename)
    for name, cause in {"ben": "already a player", "dealer": "cannot be called"}.items():
        with pytest.raises(UpcardError, match=cause):
            table.tap(ev.PlayerRenamed, player="Ana", name=name)


def test_undo_and_redo_say_what_they_move_and_treat_one_tap_as_one():
    table = LiveTable()
    table.deal("Ana", "K", source="host")
    table.tap(ev.RoundClosed, id="end~0")
    table.tap(ev.NightEnded, id="end~1")
    assert table.night.ways_back().undo == table.night.ways_back().ending
    for text in ("ending the night", "the king for Ana"):
        step = table.night.ways_back().undo
        assert step.text == text
        take_back(table, step)
        assert (table.view.finished, table.night.round_number) == (False, 1)
    for text in ("the king for Ana", "ending the night"):
        step = table.night.ways_back().redo
        assert step.text == text
        take_back(table, step)
    assert (table.view.finished, table.night.round_number, table.night.ways_back().redo) == (True, 2, None)


def test_a_new_tap_ends_what_could_be_redone():
    table = LiveTable()
    table.tap(ev.Undone, target=table.tap(ev.Rebought, player="Ana", amount=50))
    table.tap(ev.SatOut, player="Ana")
    assert table.night.ways_back().redo is None
