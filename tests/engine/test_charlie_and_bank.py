"""Two house rules: so many cards without a bust win at once, and whoever deals is the bank."""

from dataclasses import replace
from fractions import Fraction

import pytest
from support.hands import CHIPS, LiveTable, codes, counted, settle

from upcard.engine import events as ev
from upcard.engine.cards import read_card
from upcard.engine.coach import weigh
from upcard.engine.codec import decode_event, encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.night import Night
from upcard.engine.rules import Rules


@pytest.mark.parametrize(
    ("game", "settings", "net", "fouls"),
    [
        ("Ana 10: 2 3 4 2 5; dealer: K Q", {}, 10, []),
        ("Ana 10: 2 3 4 2 5; dealer: K Q", {"charlie": 0}, -10, []),
        ("Ana 10: 2 3 4 2 5; dealer: K Q", {"charlie": 6}, -10, []),
        ("Ana 10: 2 3 4 2 5 A; dealer: K Q", {"charlie": 6}, 10, []),
        ("Ana 10: 2 3 4 7 K; dealer: K 6 K", {}, -10, []),
        ("Ana 10: 2 3 4 5 7; dealer: K 5 6", {}, 10, []),
        ("Ana 10: 2 3 4 2 5; dealer: K 4", {}, 10, []),
        ("Ana 10: 2 3 4 2 5; dealer: K ?", {}, 10, []),
        ("Ana 10: 2 3 4 2 5 K; dealer: K Q", {}, 10, ["extra_card"]),
        ("Ana 10: 2 3 4 2 5 paid -10; dealer: K Q", {}, 10, ["wrong_payout"]),
        ("Ana 10: 2 3 4 5 7 paid 15; dealer: K Q", {}, 10, ["not_blackjack"]),
        ("Ana 10: 2 2 split 3 4 A 5 / K 7; dealer: K Q", {}, 0, []),
        ("Ana 10: 2 3 4 2 5; dealer: K A", {}, -10, ["missed_peek"]),
        ("Ana 10: 2 3 4 2 5; dealer: K A", {"hole_card": "none"}, 10, []),
        ("Ana 10: 2 3 4 2 5; dealer: A", {"hole_card": "none-refund"}, 10, []),
        ("Ana 10: face-down 2 3 4 2 5; dealer: K Q", {}, 10, []),
    ],
)
def test_a_charlie_wins_even_money_whatever_the_dealer_draws(game, settings, net, fouls):
    result = settle(game, **{"charlie": 5} | settings)
    assert (result.net["Ana"], codes(result), codes(result, "question")) == (net, fouls, [])


def test_a_charlie_is_paid_at_once_and_play_moves_on():
    table = LiveTable("Ana", "Ben", charlie=5)
    table.play("Ana", "2 3")
    table.play("Ben", "K 6")
    table.deal(None, "K ?")
    table.deal("Ana", "4 2 5")
    table.send(ev.Paid, player="Ana", amount=10, basis="seen")
    [hand] = table.round.players[0].hands
    assert (hand.label, hand.charlie, hand.outcome, hand.actions) == ("five-card Charlie", True, "win", ())
    assert (table.round.turn.player, table.round.net, table.round.calls) == ("Ben", {"Ana": 10}, ())


def test_a_card_on_a_charlie_does_not_count():
    result = settle("Ana 10: 2 3 4 2 5 K; dealer: K Q", charlie=5)
    assert counted(result.players[0].hands[0]) == "2 3 4 2 5"
    assert result.calls[0].message == "Ana's five-card Charlie had already won: the K does not count."


def values(hand, upcard, **settings):
    cards = [read_card(word) for word in hand.split()]
    return {option.play: option.value for option in weigh(cards, [read_card(upcard)], Rules().changed(settings))}


def test_the_coach_draws_to_a_charlie():
    assert [next(iter(values("2 3 4 5", "6", charlie=n))) for n in (0, 5)] == ["stand", "hit"]
    # Of the 47 cards left, the ace to the seven make the Charlie, less the five that are on the table.
    assert values("2 3 4 5", "6", charlie=5)["hit"] == pytest.approx((23 - 24) / 47)
    assert values("A 2 3 5", "K", charlie=5)["hit"] == pytest.approx(1)
    assert values("A 2 3 5", "A", charlie=5, hole_card="none")["hit"] == pytest.approx(1)
    assert values("2 3", "K", charlie=5)["hit"] > values("2 3", "K", charlie=6)["hit"] > values("2 3", "K")["hit"]
    assert list(values("A 2 3 4 2", "K", charlie=5)) == ["stand"]


@pytest.mark.parametrize("settings", [{"charlie": 4}, {"charlie": 8}, {"charlie": True}, {"bank": "Ana"}])
def test_other_values_are_refused(settings):
    with pytest.raises(UpcardError, match=next(iter(settings))):
        Rules().changed(settings)


def test_both_are_on_the_placard():
    extra = set(Rules(charlie=5, bank="dealer").in_words()) - set(Rules().in_words())
    assert extra == {"5 cards without a bust win at once", "Whoever deals is the bank"}


@pytest.fixture
def banked():
    table = LiveTable("Ana", "Ben", "Cara", bank="dealer", rotate_dealer_every=1)
    table.tap(ev.DealPassed, player="Ana")
    table.ids = table.play_round("9 9", bet=5, Ben="A K", Cara="K Q")
    table.play_round("9 9", Cara="K 7", Ana="K 6")
    return table


def test_whoever_deals_wins_and_loses_from_their_own_stack(banked):
    assert [(result.banker, result.net) for result in banked.night.rounds()] == [
        ("Ana", {"Ben": 7.5, "Cara": 5, "Ana": -12.5}),
        ("Ben", {"Cara": -10, "Ana": -10, "Ben": 20}),
    ]
    assert (banked.balances, banked.view.bank) == ({"Ana": 77.5, "Ben": 127.5, "Cara": 95}, 0)
    assert Night(decode_event(encode_event(event)) for event in banked.night.log).view() == banked.view


def test_a_correction_reaches_whoever_was_the_bank_then(banked):
    banked.tap(ev.CardAmended, round=1, card_id=banked.ids["Cara"][1], card="7")
    assert {item.player: item.amount for item in banked.view.adjustments} == {"Cara": -10, "Ana": 10}
    banked.tap(ev.DealPassed, player=None, from_round=1)
    assert banked.view.bank == Fraction(35, 2)


def test_a_correction_keeps_the_bank_level_with_amounts_that_another_release_wrote(banked):
    older = {"Ben": Fraction(6), "Cara": Fraction(5), "Ana": Fraction(-11)}
    night = Night(
        replace(event, net=older) if isinstance(event, ev.RoundSettled) and event.round == 1 else event
        for event in banked.night.log
    )
    night.apply(ev.CardAmended(round=1, card_id=banked.ids["Cara"][1], card=read_card("7")))
    assert (night.round(1).net, night.view().bank) == ({"Ben": 6, "Cara": -5, "Ana": -1}, 0)


def test_a_dealer_who_is_not_playing_banks_for_the_house():
    table = LiveTable("Ana", bank="dealer")
    table.play_round("9 9", Ana="K Q")
    assert (table.view.last_round.net, table.view.bank) == ({"Ana": 10}, -10)


def test_the_banks_pile_holds_the_half_that_no_chip_could_pay():
    table = LiveTable("Ana", "Ben", chips=CHIPS, bank="dealer")
    table.tap(ev.DealPassed, player="Ana")
    table.play_round("9 9", bet=5, Ben="A K")
    table.send(ev.PileCounted, player="Ana", amount=95)
    table.send(ev.PileCounted, player="Ben", amount=105)
    assert [player.pile.difference for player in table.view.players] == [0, 0]


def test_a_soft_21_one_card_short_of_a_charlie_keeps_its_turn():
    table = LiveTable(charlie=5)
    table.tap(ev.CoachSwitched, on=True)
    table.play("Ana", "A 2")
    table.deal(None, "9 ?")
    table.deal("Ana", "3 5")
    assert table.view.advice.options[0].play == "hit"
