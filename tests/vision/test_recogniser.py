import math
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest
from support.pictures import Table, deck_with, names, shared_recogniser

from upcard.models.art import clutter
from upcard.models.art.decks import JOKER, Deck
from upcard.models.art.strokes import stroked_glyphs
from upcard.models.simulator.film import Film
from upcard.models.simulator.night import any_night
from upcard.vision.recogniser import Recogniser
from upcard.vision.recognition.hints import Hints
from upcard.vision.sight import Sight


def chips(sight):
    return Counter(colour for stack in sight.chips for colour in stack.colours)


@pytest.mark.parametrize("jumbo", [False, True])
@pytest.mark.parametrize("four_corners", [False, True])
def test_each_card_is_read_once_whatever_the_deck(jumbo, four_corners):
    table = Table(deck=deck_with(jumbo, four_corners))
    table.deal("AS", (90, 100), 10).deal("10H", (240, 110), 95).deal("QD", (390, 110), 200).deal("6C", (240, 270), 300)
    assert names(table.read()) == ["10H", "6C", "AS", "QD"]


def test_a_card_is_placed_at_its_middle():
    (seen,) = Table().deal("9D", (200, 150), 40).read().cards
    assert math.dist(seen.at, (200, 150)) < 4
    assert seen.confidence > 0.95


@pytest.mark.parametrize("shift", [(30, -28), (34, 0), (105, 0), (100, 135)])
def test_twins_are_two_cards(shift):
    table = Table().deal("8S", (150, 130)).deal("8S", (150 + shift[0], 130 + shift[1]))
    assert names(table.read()) == ["8S", "8S"]


def test_a_cascaded_hand_is_read_from_its_corners():
    table = Table()
    for number, name in enumerate(["2H", "KC", "5D", "3S", "AH"]):
        table.deal(name, (140 + 30 * number, 240 - 26 * number), 3 * (-1) ** number)
    assert names(table.read()) == ["2H", "3S", "5D", "AH", "KC"]


@pytest.mark.parametrize("zoom", [0.55, 2.5, 7])
def test_no_hint_of_scale_is_needed(zoom):
    picture = Table(320, 240).deal("JH", (90, 120), 15).deal("4C", (220, 120), -20).picture
    zoomed = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    assert names(shared_recogniser().read(zoomed)) == ["4C", "JH"]


def test_cards_on_the_seam_of_a_wide_picture_are_read_once():
    table = Table(1920, 200)
    for number, name in enumerate(["2S", "3S", "4S", "5S"]):
        table.deal(name, (830 + 100 * number, 100))
    assert names(table.read()) == ["2S", "3S", "4S", "5S"]


def test_a_low_angle_is_read():
    picture = Table(card_height=170).deal("7H", (140, 180), 20).deal("KS", (330, 180), -70).picture
    assert names(shared_recogniser().read(cv2.resize(picture, None, fx=1, fy=0.6))) == ["7H", "KS"]


def test_washed_out_print_is_read():
    picture = Table().deal("2H", (90, 180), 80).deal("7D", (240, 180), 100).deal("9H", (390, 180), -75).picture
    washed = np.where(picture.max(2, keepdims=True) > 150, 255 - (255 - picture) * 0.2, picture).astype(np.uint8)
    assert names(shared_recogniser().read(cv2.GaussianBlur(washed, (0, 0), 1.3))) == ["2H", "7D", "9H"]


def test_backs_are_counted_and_not_read():
    sight = Table().deal("back", (100, 150), 20).deal("back", (380, 200), -50).deal("5H", (240, 150)).read()
    assert (names(sight), len(sight.backs), sight.chips) == (["5H"], 2, ())


def test_jokers_coins_caps_and_print_are_nothing():
    table, rng = Table(760, 360), Random(3)
    table.put(table.deck.face(JOKER), (90, 260))
    makers = [
        clutter.coin,
        clutter.bottle_cap,
        clutter.button,
        lambda rng: clutter.felt_print(rng, stroked_glyphs(rng)),
        clutter.watch,
        clutter.paper,
    ]
    for number, make in enumerate(makers):
        table.put(make(rng), (70 + 120 * number, 90), scale=0.45)
    assert table.read() == Sight()


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (40, 40)])
def test_a_sliver_of_a_picture_shows_nothing(shape):
    assert shared_recogniser().read(np.full((*shape, 3), 90, np.uint8)) == Sight()


def test_a_region_is_read_in_the_whole_pictures_pixels():
    table = Table(900, 500).deal("3D", (700, 380)).deal("9C", (100, 100))
    height = table.deck.index_height * table.card_height / 336
    (seen,) = shared_recogniser().read_region(table.picture, (560, 260, 2000, 2000), height).cards
    assert str(seen.card) == "3D"
    assert math.dist(seen.at, (700, 380)) < 4


def test_flat_chips_are_counted_by_colour_even_when_they_overlap():
    table = Table(chips=2).stack("red", (100, 100)).stack("red", (140, 112)).stack("blue", (300, 100))
    table.stack("green", (120, 250)).stack("white", (250, 250)).stack("black", (380, 250))
    sight = table.read()
    assert chips(sight) == {"red": 2, "blue": 1, "green": 1, "white": 1, "black": 1}
    assert not sight.cards


@pytest.mark.parametrize("colours", ["red red red", "green green red red red red", " ".join(["blue"] * 9)])
def test_stacks_seen_from_the_side_are_mostly_exact_and_never_sure_of_a_wrong_count(colours):
    tables = (Table(chips=seed, seed=seed).stack(colours, (240, 220), tilt=50, diameter=90) for seed in range(6))
    stacks, truth = [stack for table in tables for stack in table.read().chips], tuple(colours.split())
    assert len(stacks) == 6
    assert sum(stack.colours == truth for stack in stacks) >= 4
    assert all(len(stack.colours) == len(truth) for stack in stacks if stack.counted)
    assert all(abs(stack.tilt - 50) < 10 for stack in stacks)


def test_a_stack_seen_from_overhead_is_not_given_as_counted():
    (stack,) = Table().stack("red " * 9, (240, 180), tilt=4).read().chips
    assert not stack.counted


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_a_stack_at_the_pictures_edge_is_read_only_if_most_of_it_shows(seed):
    picture = Table(chips=seed, seed=seed).stack("red " * 7, (240, 220), tilt=50, diameter=64).picture
    most, sliver = (chips(shared_recogniser().read(picture[:, left:].copy())) for left in (222, 252))
    assert most in ({"red": 7}, {"red": 8})  # the picture's last pixels, repeated, can pass for a seam
    assert not sliver


def test_a_height_that_is_guessed_from_overhead_is_given_as_one_of_several():
    (stack,) = Table().stack("red " * 9, (240, 180), tilt=4).read().chips
    chances = dict(stack.readings)
    assert len({len(colours) for colours in chances}) > 2
    assert chances[stack.colours] < 0.9


def test_the_tables_own_colours_are_favoured_but_a_plainly_other_one_is_not_priced_as_one_of_them():
    recogniser = Recogniser()
    recogniser.expect_colours(["red", "blue"])
    dim = cv2.convertScaleAbs(Table().stack("blue", (100, 100)).picture, alpha=0.25)
    assert chips(recogniser.read(dim)) == {"blue": 1}
    assert chips(recogniser.read(Table().stack("green", (100, 100)).picture)) == {"green": 1}


def test_a_card_back_is_no_chip():
    tables = (Table(deck=Deck(seed)).deal("back", (140, 180), 10 * seed).stack("red", (340, 180)) for seed in range(12))
    assert [chips(table.read()).total() for table in tables] == [1] * 12


def test_a_suspected_chip_is_confirmed_and_bare_table_is_not():
    picture = Table().stack("blue", (100, 100)).picture
    (stack,) = shared_recogniser().read_chips(picture, [(104, 97), (300, 200)], 28)
    assert stack.colours == ("blue",)
    assert stack.at == pytest.approx((100, 100), abs=3)


def test_a_plain_chip_that_the_fitter_refuses_is_confirmed_by_its_outline():
    night = any_night(24066, 1)
    at = night.camera.project(night.places["Ana"].bet)
    (stack,) = shared_recogniser().read_chips(Film(night).frame(3.6), [at], 31)
    assert stack.colours == ("blue",)


@pytest.mark.parametrize(
    ("seed", "seconds", "at"),
    [
        pytest.param(30077, 5, (233, 707), id="a label that looks like a smaller chip"),
        pytest.param(30056, 63, (1686, 700), id="a dark rim on a dark cloth"),
    ],
)
def test_a_hard_design_is_one_whole_chip_in_play(seed, seconds, at):
    picture, (x, y) = Film(any_night(seed, 2)).frame(seconds), at
    (chip,) = shared_recogniser().read_region(picture, (x - 60, y - 40, x + 60, y + 40), 20).chips
    assert chip.radius == pytest.approx(26, abs=2)


def test_a_cloth_with_a_fine_lattice_holds_no_chips():
    picture = Film(any_night(30063, 1)).frame(0)
    assert not shared_recogniser().read_region(picture, (600, 400, 1400, 700), 26).chips


@pytest.mark.parametrize("design", [40, 85, 99])
def test_a_chip_that_the_finder_all_but_misses_is_read_in_play(design):
    picture = Table(200, 200, chips=design).stack("white", (100, 100), tilt=55).picture
    assert chips(shared_recogniser().read_region(picture, (0, 0, 200, 200), 26)) == {"white": 1}


def test_a_stack_that_is_only_context_is_left_out():
    table = Table().stack("red red red", (140, 170), tilt=50).stack("blue blue blue", (340, 170), tilt=50)
    sight = shared_recogniser().read_region(table.picture, (0, 0, 480, 360), 22, Hints(wanted=lambda at: at[0] < 240))
    assert chips(sight) == {"red": 3}
