"""Luck or skill, from the cards that were really dealt."""

import random
from fractions import Fraction

import pytest
from support.dealt_games import by_the_book, dealt_game, never_bust
from support.hands import LiveTable
from support.random_nights import chaotic_night

from upcard.engine import events as ev
from upcard.engine import luck
from upcard.engine.luck import Reviewer
from upcard.engine.notation import score
from upcard.engine.rules import PRESETS, Rules

TABLES = {
    **PRESETS,
    "charlie": Rules(charlie=5, hole_card="none-refund", surrender="late"),
    "teaching": Rules(hole_card="open", resplit_aces=True),
    "early surrender": Rules(decks=2, surrender="early", hit_split_aces=True),
}


def review(game, **settings):
    return Reviewer().review(score(game.replace(";", "\n"), Rules().changed(settings)))


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_perfect_play_costs_nothing_and_timid_play_does(rules):
    rounds = score(dealt_game(random.Random(3), rules, 25, Ana=by_the_book, Ben=never_bust), rules)
    ana, ben = Reviewer().review(rounds).values()
    assert not any(result.calls for result in rounds)
    assert (ana.skill, ana.mistakes, ana.habits, ana.luck) == (0, 0, (), ana.gain)
    assert ana.decisions > 15 and ana.text.endswith("every choice was right.")
    assert ben.skill < 0 and ben.costliest[0].cost >= ben.costliest[-1].cost > 0


@pytest.mark.parametrize("seed", range(8))
def test_the_parts_add_up_exactly_in_any_night(seed):
    *_, night = chaotic_night(seed, 200)
    reviews = Reviewer().review(night.rounds())
    for player in night.view().players:
        if each := reviews.get(player.name):
            assert each.luck + each.skill + each.as_bank == each.gain == player.gain
            assert sum(habit.cost for habit in each.habits) == -each.skill
            assert all(isinstance(part, Fraction) for part in (each.luck, each.skill))
        else:
            assert player.gain == 0


STOOD = "Ana 50: K 6; dealer: 7 K;"  # standing gives up 0.107 of a bet


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (STOOD * 2, "lost 100: 89.2 was luck, and 10.8 was standing on 16."),
        ("Ana 50: K 6; dealer: 7 9 K", "won 50: luck brought 55.4, and standing on 16 cost 5.4."),
        ("Ana 10: K Q; dealer: 9 9", "won 10, all of it luck: every choice was right."),
        ("Ana 10: A Q; dealer: 9 9", "won 15, all of it luck."),
        ("Ana 10: K 8; dealer: 9 9", "broke even: every choice was right."),
    ],
)
def test_it_is_said_in_one_sentence(game, text):
    assert review(game)["Ana"].text == text


def test_the_costliest_decisions_are_named_and_gathered_into_habits():
    game = STOOD * 2 + "Ana 10: K Q split 9 / 8; dealer: 6 K 4; Ana 10: 6 5 9; dealer: 6 K 4;"
    ana = review(game + "Ana 10: K 9 insure; dealer: A 7; Ana 10: 8 8; dealer: 7 K", insurance=True)["Ana"]
    assert {habit.text: habit.times for habit in ana.habits} == {
        "standing on 16": 2,
        "splitting tens": 1,
        "not doubling on 11": 1,
        "taking insurance": 1,
        "not splitting 8s": 1,
    }
    assert (ana.habits[0].text, ana.mistakes, len(ana.costliest)) == ("standing on 16", 6, 3)
    assert ana.costliest[0].text == "Round 6: with 8-8 against 7, splitting beats standing."
    assert "other choices" in ana.text


def test_a_late_surrender_that_a_blackjack_takes_in_full_is_still_a_surrender():
    assert review("Ana 10: K 6 surrender; dealer: K A", decks=6, hole_card="none", surrender="late")["Ana"].skill == 0


def test_standing_on_a_soft_21_one_short_of_a_charlie_costs_something():
    game = "Ana 50: A 2 3 5; dealer: K 8"
    assert [review(game, charlie=cards)["Ana"].mistakes for cards in (0, 5)] == [0, 1]


def test_small_stakes_are_not_rounded_away():
    assert review("Ana 0.1: K 6; dealer: 7 K", min_bet=0.1)["Ana"].skill == Fraction("-0.011")


def test_what_the_bank_won_is_a_part_of_its_own():
    ben = review("Ana 10: K 7; dealer (Ben): 9 9; Ben 20: K Q; dealer (Ana): 9 9", bank="dealer")["Ben"]
    assert (ben.gain, ben.luck, ben.as_bank) == (30, 20, 10)
    assert ben.text == "won 30: 20 was luck, and 10 was being the bank."


def test_a_reviewer_prices_only_what_is_new_or_corrected(monkeypatch):
    priced, choices = [], luck.choices
    monkeypatch.setattr(luck, "choices", lambda result: priced.append(result.number) or choices(result))
    table, reviewer = LiveTable(), Reviewer()
    ids = table.play_round("7 K", Ana="K 6")
    reviewer.review(table.night.rounds())
    table.play_round("7 K", Ana="K 6")
    assert reviewer.review(table.night.rounds())["Ana"].mistakes == 2
    table.tap(ev.CardAmended, round=1, card_id=ids["Ana"][1], card="9")
    assert reviewer.review(table.night.rounds())["Ana"].mistakes == 1
    assert priced == [1, 2, 1]
