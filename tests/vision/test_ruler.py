"""Distances on a table that is seen from low down."""

import cmath
from dataclasses import replace

import pytest
from support.looks import Table, seen
from support.sightings import Followed, point, stage
from support.slant import Slant

from upcard.vision.following.ruler import Ruler
from upcard.vision.seating import suggest_seats

GAME = "Ana 10: 10S 9H; Ben 20: 8D KC; Cara 10: QH 7S; dealer: 7H 3S 2C 5D"


@pytest.mark.parametrize("slant", [Slant(0), Slant(35, 180), Slant(52, 10, 1000), Slant(45, 270, 1600)])
def test_a_card_length_measures_one_at_every_seat_and_in_every_direction(slant):
    staged = stage(GAME, shape="round")
    ruler = Followed(staged, slant=slant).until_seen("5D").follower.tracker.ruler
    for seat in (staged.dealer, *staged.places.values()):
        for turn in range(4):
            ends = (slant.to_picture(point(at)) for at in (seat.cards, seat.cards + cmath.rect(1, turn * 0.8)))
            assert ruler.between(*ends) == pytest.approx(1, abs=0.15)


def test_the_dealers_row_is_followed_where_a_low_camera_stretches_it():
    followed = Followed(stage(GAME), slant=Slant(55, 180, 1000)).finish()
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


def test_looking_often_at_one_card_does_not_change_the_ruler():
    far = seen("9C", 400, 0)
    far = replace(
        far, corners=tuple(replace(c, top=(400 + (c.top[0] - 400) * 0.8, c.top[1] * 0.8)) for c in far.corners)
    )
    table = Table().deal(seen("7C"), far)
    before = table.tracker.ruler.between((0, 0), (0, 100))
    for _ in range(80):
        table.show(far)
    assert table.tracker.ruler.between((0, 0), (0, 100)) == pytest.approx(before)


def test_one_card_of_a_wrong_size_does_not_bend_the_ruler():
    huge = seen("9C", 600, 0)
    huge = replace(huge, corners=tuple(replace(c, top=(c.top[0], 2 * c.top[1])) for c in huge.corners))
    cards = [seen("7C", x, y) for x in (0, 200, 400) for y in (0, 200)]
    assert Table().deal(*cards, huge).tracker.ruler.between((500, 0), (600, 0)) == pytest.approx(1, abs=0.02)


def test_an_arm_from_beyond_the_horizon_keeps_its_direction():
    ruler = Ruler(100, gradient=(0, 0.002), lean=50j)
    assert ruler.direction((0, 0), (0, -2000)) == pytest.approx((0, -1))


def test_a_hole_card_beside_the_up_card_marks_the_dealer_from_low_down():
    ruler = Ruler(100, gradient=(0, 0.002), lean=50j)
    cards = [(0, 250), (-150, -100), (150, -100)]
    assert suggest_seats(cards, [(150, 250)], [], ruler)[0] == cards[0]


def test_chips_that_seem_to_lean_away_from_the_camera_do_not_stretch_the_table():
    class WideLens(Slant):
        def lean(self, at):
            return 30 - 35j

    ruler = Followed(stage(GAME), slant=WideLens(20)).until_seen("5D").follower.tracker.ruler
    assert ruler.lean == 0
