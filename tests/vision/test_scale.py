"""What may set the size at which a table is read."""

import math
from dataclasses import replace

import pytest
from support.looks import TOP, seen

from upcard.vision.looking.scale import Scale
from upcard.vision.sight import ChipStack, Sight


@pytest.mark.parametrize(
    ("card", "known"),
    [
        (seen("8H", ends=[TOP], confidence=0.8), False),
        (seen("8H", ends=[TOP]), True),
        (seen("8H", confidence=0.8), True),
    ],
    ids=["a doubtful index", "a plain index", "a whole card"],
)
def test_a_doubtful_lone_index_does_not_end_the_search_for_the_size_of_a_card(card, known):
    scale = Scale(1920)
    for _ in range(3):
        scale.learn(Sight((card,)))
    assert scale.known == known


def sized(name, at, times, lean=0j):
    """Its index is 20 pixels tall, times that, and points along the line of sight."""
    card = seen(name)

    def placed(point):
        return at[0] + point[0] * times, at[1] + point[1] * times * math.cos(math.radians(abs(lean)))

    corners = tuple(replace(each, top=placed(each.top), bottom=placed(each.bottom), centre=at) for each in card.corners)
    return replace(card, at=at, corners=corners, lean=lean)


def chips(size_at, lean=0j):
    places = [(x, y) for x in (200, 600, 1000) for y in (100, 500, 900)]
    return tuple(ChipStack(at, 24 * size_at(at[1]), ("red",), 0.99, True, abs(lean), lean=lean) for at in places)


def test_a_busy_far_seat_does_not_set_the_size_at_a_near_one():
    scale = Scale(1920)
    scale.learn(Sight(tuple(sized("8H", (x, 900), 1.5) for x in (500, 560, 620))))
    for _ in range(100):
        scale.learn(Sight((sized("9C", (500, 100), 0.7),)))
    assert scale.index_height((560, 900)) == pytest.approx(30)


def test_the_chips_give_the_size_at_a_seat_that_has_had_no_card_yet():
    scale = Scale(1920)
    scale.learn(Sight((sized("9C", (500, 100), 0.7),), chips=chips(lambda y: 0.6 + y / 1000)))
    assert scale.index_height((500, 900)) == pytest.approx(30, rel=0.05)


def test_a_foreshortened_index_is_read_for_the_size_that_the_finder_will_see():
    scale = Scale(1920)
    scale.learn(Sight((sized("9C", (500, 500), 1, 50j),), chips=chips(lambda _: 1, 50j)))
    assert scale.index_height((500, 500)) == pytest.approx(20 * math.cos(math.radians(50)) ** 0.5)


@pytest.mark.parametrize("lean", [0j, 55j])
def test_a_jumbo_deck_is_read_at_one_size_for_the_chips_whatever_the_slant(lean):
    card = sized("9C", (500, 500), 1, lean)
    jumbo = tuple(replace(each, bottom=(each.bottom[0], 500)) for each in card.corners)
    scale = Scale(1920)
    scale.learn(Sight((replace(card, corners=jumbo),), chips=chips(lambda _: 1, lean)))
    assert scale.index_height((500, 500)) == pytest.approx(27, rel=0.05)
