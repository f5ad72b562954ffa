from fractions import Fraction
from random import Random

import pytest

from upcard.engine.hand_out import hand_out
from upcard.engine.money import smallest_step
from upcard.engine.rules import Rules

HALF = Fraction(5, 2)


def share(stack=100, players=4, box=None, rules=None, **chips):
    values = {colour: Fraction(value) for colour, value in chips.items()}
    return hand_out(values, Fraction(stack), players, Rules().changed(rules or {}), box or {})


def test_fives_need_a_chip_of_half_their_worth_which_stays_in_the_bank():
    without = share(300, red=5, blue=10, green=25)
    assert (without.each, without.bet_step, without.missing) == ({"red": 6, "blue": 7, "green": 8}, 10, HALF)
    with_it = share(300, pink=HALF, red=5, blue=10, green=25)
    assert (with_it.each, with_it.bank_only, with_it.missing) == (without.each, ("pink",), None)


def test_even_chips_are_handed_out_alone_where_the_smallest_bet_allows():
    answer = share(rules={"min_bet": 10}, red=5, blue=10, black=20)
    assert (set(answer.each), answer.bank_only, answer.missing) == ({"blue", "black"}, ("red",), None)


@pytest.mark.parametrize(("pays", "missing"), [("3:2", Fraction(1, 2)), ("6:5", None), ("2:1", None)])
def test_ones_and_fives(pays, missing):
    assert share(rules={"blackjack_pays": pays}, white=1, red=5).missing == missing


def test_a_colour_that_runs_short_is_made_up_for_and_a_box_too_small_is_said_to_be():
    assert share(300, box={"green": 25}, red=5, blue=10, green=25).each["green"] == 4
    assert share(300, box={"red": 20, "blue": 20}, red=5, blue=10).each == {}
    assert share(12, red=5).each == {}


def test_any_hand_out_makes_the_stack_and_keeps_its_word():
    rng = Random(1)
    for _ in range(100):
        values = rng.sample([Fraction(1, 2), 1, HALF, 5, 10, 20, 25, 50, 100, 500], rng.randint(1, 6))
        chips, stack = {str(value): value for value in values}, rng.choice([20, 100, 300, 1000])
        box = {colour: rng.choice([50, 150]) for colour in chips if rng.random() < 0.3}
        answer, step = share(stack, box=box, **chips), smallest_step(map(Fraction, values))
        assert sum(chips[colour] * count for colour, count in answer.each.items()) in (0, stack)
        assert all(4 * count <= box.get(colour, 4 * count) for colour, count in answer.each.items())
        assert answer.bet_step * Fraction(3, 2) % step == 0
        assert answer.missing or all(chips[colour] * Fraction(3, 2) % step == 0 for colour in answer.each)
