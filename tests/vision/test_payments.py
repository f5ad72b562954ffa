"""When the chips that changed hands at a spot amount to a wrong payment."""

import math
from fractions import Fraction
from itertools import pairwise

import pytest

from upcard.engine.notation import score
from upcard.engine.rules import Rules
from upcard.models.simulator.counters import CHIPS
from upcard.vision.following.habits import Habits
from upcard.vision.following.payments import Clearing, Payment
from upcard.vision.following.steps import Step
from upcard.vision.geometry import is_a_gap, ring

SWEPT, LONG_AFTER = 20.0, 40.0


def paid_on(cards, *handfuls, next_deal=False):
    """A bet of 20, against the dealer's 18."""
    (result,) = score(f"Ana 20: {cards}\ndealer: 10H 8C", Rules())
    steps, total = [], result.players[0].bet * len(result.players[0].hands)
    for (seconds, amount, by), (until, *_) in pairwise([*handfuls, (LONG_AFTER,)]):
        total += amount
        steps.append(Step(seconds, Fraction(amount), total, by, lasted=until - seconds))
    return Payment(steps, result.players[0], CHIPS.values(), Clearing(SWEPT, SWEPT, next_deal), Habits())


def paid_on_a_win_of_20(*handfuls):
    return paid_on("KS 9H", *handfuls)


def test_a_short_payment_is_wrong_only_once_the_dealer_has_moved_on():
    payment = paid_on_a_win_of_20((10, 10, "dealer"))
    assert not payment.wrong(now=14)
    assert payment.wrong(LONG_AFTER)


@pytest.mark.parametrize(
    ("seconds", "amount", "wrong"),
    [(12, 10, False), (12, 15, False), (12, 5, True), (SWEPT + 2, 10, True)],
    ids=["the rest, from a mistaken arm", "with a chip of the player's", "still short", "the next bet"],
)
def test_chips_from_the_players_side_excuse_a_short_payment_that_they_complete_in_time(seconds, amount, wrong):
    assert paid_on_a_win_of_20((10, 10, "dealer"), (seconds, amount, "player")).wrong(LONG_AFTER) == wrong


@pytest.mark.parametrize(
    ("cards", "handfuls"),
    [
        pytest.param("KS 7H", [(10, -20, "dealer"), (13, 20, "dealer")], id="by a mistaken arm"),
        pytest.param("KS 6H QD", [(10, -20, "dealer"), (SWEPT + 1, 20, "dealer")], id="after a bust was cleared"),
        pytest.param("KS 9H", [(10, 20, "dealer"), (21, -20, "player"), (25, 10, "dealer")], id="beside winnings"),
        pytest.param("KS 7H", [(10, -20, None), (12, 10, None)], id="straight after a loss"),
        pytest.param("KS 8H", [(10, -20, None), (12, 10, None)], id="straight after a push"),
        pytest.param("KS 7H", [(10, -10, "dealer")], id="in the place of a lost chip"),
    ],
)
def test_the_next_bet_is_no_payment(cards, handfuls):
    assert not paid_on(cards, *handfuls, next_deal=True).wrong(LONG_AFTER)


@pytest.mark.parametrize(
    ("cards", "handfuls"),
    [
        pytest.param("KS 6H QD", [(5, -20, "dealer"), (15, 20, "dealer")], id="a bust refunded"),
        pytest.param("KS 9H", [(10, 25, "dealer"), (11.2, -45, "player")], id="too much, pocketed at once"),
        pytest.param("7S 7H split KD / QD", [(10, -20, "dealer")], id="one of two lost stakes left"),
    ],
)
def test_a_wrong_payment_is_not_taken_for_the_next_bet(cards, handfuls):
    assert paid_on(cards, *handfuls, next_deal=True).wrong(LONG_AFTER)


@pytest.mark.parametrize(
    ("hands", "paid", "excused"),
    [("8C split AH / AD / AC", 55, False), ("8C split AH / AD / AC", 40, True), ("AH / AD", 20, False)],
)
def test_a_whole_hands_winnings_may_go_unseen_only_where_three_hands_crowd_a_spot(hands, paid, excused):
    assert paid_on(f"8S 8D split {hands}", (10, paid, "dealer")).found_no_room == excused


def test_the_table_between_three_chips_is_a_gap_and_a_chip_at_the_end_of_a_row_is_not():
    assert is_a_gap((0, 0), 20, ring((0, 0), 26, 3))
    assert not is_a_gap((0, 0), 20, [(40, 0), (80, 0)])


def test_the_table_between_four_chips_that_do_not_touch_is_a_gap_too():
    assert is_a_gap((0, 0), 22, ring((0, 0), 39, 4))


@pytest.mark.parametrize(("lasted", "wrong"), [(0.4, True), (5, False)], ids=["picked up", "handed back"])
def test_an_overpayment_is_put_right_only_if_the_rest_of_the_chips_stay(lasted, wrong):
    (result,) = score("Ana 20: KS 9H\ndealer: 10H 8C", Rules())
    steps = [
        Step(10, Fraction(30), Fraction(50), "dealer", lasted=10),
        Step(20, Fraction(-10), Fraction(40), "player", lasted),
        Step(20 + lasted, Fraction(-40), Fraction(0), "player", lasted=10),
    ]
    payment = Payment(steps, result.players[0], CHIPS.values(), Clearing(SWEPT, SWEPT, next_deal=False), Habits())
    assert payment.wrong(LONG_AFTER) == wrong


def test_winnings_picked_up_and_a_new_bet_by_an_unseen_arm_are_not_the_dealer_making_change():
    (result,) = score("Ana 20: KS 9H\ndealer: 10H 8C", Rules())
    steps = [
        Step(10, Fraction(20), Fraction(40), None, lasted=5),
        Step(15, Fraction(-40), Fraction(0), None, lasted=2),
        Step(17, Fraction(10), Fraction(10), None, lasted=10),
    ]
    assert Payment(steps, result.players[0], CHIPS.values(), Clearing(SWEPT, SWEPT, next_deal=True), Habits()).right


def test_a_handful_by_an_unseen_arm_counts_towards_a_payment_that_is_made_after_the_sweep():
    assert not paid_on_a_win_of_20((SWEPT + 1, 10, None), (SWEPT + 3, 10, "dealer")).wrong(LONG_AFTER)


@pytest.mark.parametrize(("paid", "lasted", "wrong"), [(30, 2, False), (30, 3, True), (25, 5, False), (25, 7, True)])
def test_too_much_is_not_called_until_there_has_been_time_to_make_change(paid, lasted, wrong):
    (result,) = score("Ana 20: KS 9H\ndealer: 10H 8C", Rules())
    steps = [Step(10, Fraction(paid), Fraction(20 + paid), "dealer", lasted)]
    payment = Payment(steps, result.players[0], CHIPS.values(), Clearing(math.inf, math.inf, False), Habits())
    assert payment.wrong(10 + lasted) == wrong


@pytest.mark.parametrize("first_by", ["dealer", None])
def test_a_winner_who_picks_up_the_bet_before_being_paid_in_two_handfuls_is_not_short(first_by):
    assert not paid_on_a_win_of_20((8, -20, "player"), (10, 10, first_by)).wrong(now=12)
    assert not paid_on_a_win_of_20((8, -20, "player"), (10, 10, first_by), (12, 10, "dealer")).wrong(LONG_AFTER)
