"""The camera's slant, and what knowing it does for chips and cards."""

import math
from itertools import product
from random import Random

import cv2
import numpy as np
import pytest
from support.pictures import Table, names, shared_recogniser

from upcard.models.art.decks import HEIGHT
from upcard.vision.geometry import Footprint, foreshortening
from upcard.vision.recognition.fitting import Fit, Place
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.lean import Leans
from upcard.vision.recognition.stacks import leaning_with


def learnt(*leans, apart=100):
    table = Leans()
    for number, lean in enumerate(leans):
        table.learn((number * apart, 0), 20, lean)
    return table


def fit(lean, length=0.05):
    down = np.array([lean.real, lean.imag]) / abs(lean)
    return Fit(Place(np.zeros(2), down, 50, length), abs(lean), 0, 9, 0, np.zeros(11), 0)


def test_neighbours_outvote_a_chip_fitted_upside_down():
    assert learnt(40j, -38j, 41j, 39j, 40j).at((100, 0)) == 40j


def test_each_part_of_the_table_has_its_own_lean():
    table = learnt(*[30j] * 8, *[50j] * 8)
    assert (table.at((0, 0)), table.at((1500, 0))) == (30j, 50j)


@pytest.mark.parametrize("table", [learnt(40j, 40j), learnt(*[40j] * 9, apart=1), learnt(30j, -30j, 30j, -30j)])
def test_too_few_places_or_places_that_disagree_give_no_lean(table):
    assert table.at((0, 0)) is None


@pytest.mark.parametrize(
    ("lean", "length", "righted"),
    [(-38j, 0.05, 40j), (12, 0.05, 40j), (45j, 0.05, 45j), (-38j, 0.5, -38j), (75j, 0.05, 75j)],
    ids=["upside down", "as if overhead", "near enough", "tall enough to know", "a card's edge"],
)
def test_a_fit_at_odds_with_its_neighbours_is_righted(lean, length, righted):
    assert leaning_with(fit(complex(lean), length), 40j).lean == pytest.approx(righted)


def test_foreshortening_shrinks_only_along_the_lean():
    np.testing.assert_allclose(foreshortening(50 + 0j), np.diag([math.cos(math.radians(50)), 1]))
    np.testing.assert_array_equal(foreshortening(15j), np.eye(2))


def test_cards_read_as_from_overhead_are_placed_in_the_picture():
    rng, squash = Random(0), math.cos(math.radians(52))
    cards = {"QS": (130, 150), "7D": (350, 170), "10C": (560, 150)}
    table = Table(700, 320)
    for name, at in cards.items():
        table.deal(name, at, rng.uniform(0, 180))
    picture = cv2.resize(table.picture, None, fx=1, fy=squash, interpolation=cv2.INTER_AREA)
    sight = shared_recogniser().read_region(picture, (0, 0, 700, 320), 22, hints=Hints(lambda _: 52j))
    assert names(sight) == sorted(cards)
    for seen in sight.cards:
        x, y = cards[str(seen.card)]
        assert math.dist(seen.at, (x, y * squash)) < 5


@pytest.mark.parametrize("lean", [55j, 55], ids=["from the picture's foot", "from its side"])
def test_both_corners_of_a_sideways_card_are_found_from_low_down(lean):
    table = Table(600, 400, card_height=110)
    for name, at in zip(("7S", "10H", "4C", "JD", "2H", "8C"), product((110, 300, 490), (110, 290)), strict=True):
        table.deal(name, at, 90)
    picture = cv2.resize(table.picture, None, fx=1, fy=math.cos(math.radians(55)), interpolation=cv2.INTER_AREA)
    picture = picture if lean.imag else cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
    index_height = table.deck.index_height * table.card_height / HEIGHT
    sight = shared_recogniser().read_region(picture, (0, 0, 600, 600), index_height, hints=Hints(lambda _: lean))
    assert [len(seen.corners) for seen in sight.cards] == [2] * 6


@pytest.mark.parametrize("degrees", [0, 35, 90])
def test_a_slanted_card_covers_what_it_would_from_overhead_foreshortened(degrees):
    squash = math.cos(math.radians(50))
    table = Table(400, 400)
    table.deal("7D", (200, 200), degrees)
    picture = cv2.resize(table.picture, None, fx=1, fy=squash, interpolation=cv2.INTER_AREA)
    (flat,) = shared_recogniser().read_region(table.picture, (0, 0, 400, 400), 22).cards
    (slanted,) = shared_recogniser().read_region(picture, (0, 0, 400, 400), 22, hints=Hints(lambda _: 50j)).cards
    overhead, footprint = Footprint.of_card(flat), Footprint.of_card(slanted)
    assert all(footprint.holds((x, y * squash)) for x, y in overhead.outline(0.9))
    assert not any(footprint.holds((x, y * squash)) for x, y in overhead.outline(1.1))
    assert all(overhead.holds((x, y / squash), 1.1) for x, y in footprint.outline())
