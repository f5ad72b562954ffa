"""Distances on a table that is seen from low down."""

import cmath

import pytest
from support.sightings import Followed, point, stage
from support.slant import Slant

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
