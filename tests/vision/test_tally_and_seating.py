import math
from dataclasses import replace
from fractions import Fraction

import pytest
from support.sightings import Errors, Followed, point, stage

from upcard.engine import events as ev
from upcard.models.simulator.counters import CHIPS
from upcard.vision.sight import ChipStack
from upcard.vision.tally import Tally

GAME = "Ana 20: KS 9H; Ben 10: 10C 7D; dealer: 10H 8C"


def stack(*colours, counted=True):
    return ChipStack((0, 0), 20, colours, 0.99, counted)


def pile_of(followed, name):
    place = followed.staged.places[name].pile
    lying = followed.staged.stage.lying(0)
    return sum((CHIPS[chip] for thing, pose in lying if abs(pose.at - place) < 1 for chip in thing.chips), Fraction(0))


def test_piles_are_told_once_between_rounds():
    followed, tally = Followed(stage(GAME)).finish(), Tally()
    told = tally.after_a_round(followed.follower, followed.seconds + 5)
    assert {event.player: event.amount for event in told} == {name: pile_of(followed, name) for name in ("Ana", "Ben")}
    assert not list(tally.after_a_round(followed.follower, followed.seconds + 10))


def test_a_bet_is_counted_with_its_pile_but_nothing_is_told_in_play():
    followed, tally = Followed(stage(GAME)).until_seen("7D"), Tally()
    assert tally.count(followed.follower)["Ana"].value == pile_of(followed, "Ana") + 20
    assert not list(tally.after_a_round(followed.follower, followed.seconds + 5))


def test_a_pile_at_the_edge_of_the_picture_is_not_taken_for_a_smaller_one():
    followed = Followed(stage(GAME)).finish()
    assert [pile.value for pile in Tally(lambda at: False).count(followed.follower).values()] == [None, None]


@pytest.mark.parametrize(("last_count", "counted"), [(10, 10), (0, 0), (500, None)], ids=["more", "as read", "far off"])
def test_the_last_count_chooses_among_a_columns_readings_and_never_stands_in_for_them(last_count, counted):
    followed = Followed(stage(GAME), Errors(tilt=52)).finish()
    read, mark = pile_of(followed, "Ana"), point(followed.staged.places["Ana"].pile)
    column = min(followed.follower.tracker.chips, key=lambda chip: math.dist(chip.at, mark))
    taller = (*column.colours, "blue")
    column.vote(replace(stack(*column.colours), tilt=52, readings=((column.colours, 0.6), (taller, 0.4))), 100)
    followed.apply(ev.PileCounted(source="camera", player="Ana", amount=read + last_count, after_round=1))
    assert Tally().count(followed.follower)["Ana"].value == (None if counted is None else read + counted)


def test_piles_seen_from_straight_above_are_not_guessed():
    followed = Followed(stage(GAME), Errors(overhead=True)).finish()
    assert [pile.value for pile in Tally().count(followed.follower).values()] == [None, None]
