"""Fitting the table's plane and the lens, and holding readings against them."""

import math
from dataclasses import replace

import pytest
from support.pinhole import SIZE, Pinhole

from upcard.vision.calibration import fit_camera
from upcard.vision.camera_model import CameraModel
from upcard.vision.looking.registration import Mapping
from upcard.vision.looking.survey import Survey
from upcard.vision.recognition.plausibility import plausible_cards, plausible_chips
from upcard.vision.sight import Sight

LENSES = [Pinhole(0), Pinhole(30, 180), Pinhole(45, 12, 1100, 800), Pinhole(55, -90, 2400, 1700), Pinhole(68, 5)]
LOW = Pinhole(55)


def fitted(lens):
    return fit_camera(*lens.table(), SIZE)


def worst_error(camera, lens):
    """In measuring 100 mm, all over the table and both ways."""
    ways = [((x, y), (x + dx, y + dy)) for x in (-400, 0, 300) for y in (-200, 150) for dx, dy in ((100, 0), (0, 100))]
    return max(abs(math.dist(*(camera.on_table(lens.project(*end)) for end in way)) - 100) for way in ways)


@pytest.mark.parametrize("lens", LENSES)
def test_one_deal_gives_millimetres_all_over_the_table(lens):
    assert worst_error(fitted(lens), lens) < 5


@pytest.mark.parametrize("lens", LENSES[1:])
def test_it_gives_the_lens_the_height_and_the_lean_at_an_empty_seat(lens):
    camera, elsewhere = fitted(lens), lens.chip(-250, -150)
    assert camera.focal == pytest.approx(lens.focal, rel=0.15)
    assert camera.height == pytest.approx(lens.distance * math.cos(math.radians(lens.tilt)), rel=0.15)
    assert abs(camera.lean_at(elsewhere.at) - elsewhere.lean) < 3


@pytest.mark.parametrize("kind", ["cards", "chips"])
def test_either_cards_or_chips_will_do(kind):
    places = [(x, y) for x in (-350, 0, 350) for y in (-200, 200)]
    things = ([LOW.card(*at) for at in places], []) if kind == "cards" else ([], [LOW.chip(*at) for at in places])
    assert worst_error(fit_camera(*things, SIZE), LOW) < 10


def test_misread_things_are_outvoted():
    cards, chips = LOW.table()
    upside_down = replace(LOW.chip(0, 0), lean=-40j)
    assert worst_error(fit_camera([*cards, LOW.card(90, 0, times=0.3)], [*chips, upside_down], SIZE), LOW) < 6


def test_a_bare_table_gives_no_fit():
    assert fit_camera([], [], SIZE) is None


def test_a_place_beyond_the_horizon_keeps_its_direction():
    (x, y), (far_x, far_y) = (fitted(LOW).on_table((960, row)) for row in (540, -9000))
    assert far_y < y - 1000
    assert abs(far_x - x) < 0.05 * (y - far_y)


def test_the_model_follows_a_bump():
    camera, bump, at = fitted(LOW), Mapping(1.05 + 0.1j, 30 - 20j), (400, 700)
    assert bump.camera(camera).scale(bump(at)) == pytest.approx(camera.scale(at) * bump.scale)


def test_near_bets_are_kept_however_many_far_chips_are_smaller():
    lens = Pinhole(55, distance=600)
    chips = [lens.chip(0, 250), *(lens.chip(x, -500) for x in range(-200, 200, 45))]
    assert chips[0].radius > 2 * chips[1].radius
    assert len(plausible_chips(chips, [], [], fit_camera([], chips, SIZE))) == len(chips)


def test_chips_on_the_floor_are_dropped():
    _, chips = Pinhole(0).table()
    below = [Pinhole(0, distance=1850).chip(x, -400) for x in (700, 750, 800)]
    assert [each.at for each in plausible_chips(chips + below, [], [], fitted(Pinhole(0)))] == [c.at for c in chips]


@pytest.mark.parametrize(("tilt", "kept"), [(10, False), (35, False), (70, True)])
def test_a_stack_seen_from_the_side_is_no_chip_unless_the_camera_is_that_low(tilt, kept):
    edge = replace(Pinhole(tilt).chip(0, 0, confidence=0.99), tilt=80, lean=80j)
    assert len(plausible_chips([edge], [], [], fitted(Pinhole(tilt)))) == kept


def test_a_trayful_of_chips_on_their_sides_does_not_turn_the_model_over():
    cards, chips = LOW.table()
    tray = [replace(LOW.chip(x, -380), tilt=45, lean=-45j) for x in range(-270, 270, 45)]
    assert worst_error(fit_camera(cards[:1], chips[:3] + tray, SIZE), LOW) < 15


def test_a_set_of_small_chips_is_still_read():
    cards, chips = LOW.table()[0], [LOW.chip(x, 280, diameter=30) for x in range(-200, 200, 80)]
    assert len(plausible_chips(chips, cards, [], fit_camera(cards, chips, SIZE))) == len(chips)


def test_an_ace_inside_a_robe_is_no_card():
    cards = [LOW.card(0, 0), LOW.card(0, 10, times=0.25, ends=[1]), LOW.card(300, -200, ends=[1], confidence=0.9)]
    assert plausible_cards(cards, fitted(LOW)) == [cards[0], cards[2]]


@pytest.mark.parametrize(("confidence", "kept"), [(0.9, 0), (0.9999, 1)], ids=["an ornament", "a chip tossed there"])
def test_what_lies_on_a_card_must_be_plainly_a_chip(confidence, kept):
    assert len(plausible_chips([LOW.chip(0, 0, confidence=confidence)], [LOW.card(0, 0)], [], None)) == kept


def test_a_doubtful_chip_is_borne_out_by_one_of_its_size_beside_it():
    chips = [LOW.chip(0, 0), LOW.chip(50, 0, confidence=0.3), LOW.chip(400, 0, confidence=0.3)]
    assert [chip.at for chip in plausible_chips(chips, [], [], None)] == [chips[0].at, chips[1].at]


@pytest.mark.parametrize(
    ("ends", "confidence", "known"),
    [([1], 0.8, False), ([1], 0.99, True), ([1, -1], 0.8, True)],
    ids=["a doubtful index", "a plain index", "a whole card"],
)
def test_a_doubtful_lone_index_does_not_end_the_search_for_the_size_of_a_card(ends, confidence, known):
    survey = Survey(SIZE)
    for _ in range(3):
        survey.learn(Sight((LOW.card(0, 0, ends=ends, confidence=confidence),)))
    assert survey.knows_the_cards == known


def test_looking_often_at_one_wrong_card_does_not_bend_the_model():
    survey, (cards, chips) = Survey(SIZE), LOW.table()
    survey.learn(Sight(tuple(cards), chips=tuple(chips)))
    for _ in range(80):
        survey.learn(Sight((LOW.card(90, 0, times=0.7),)))
    assert worst_error(survey.trusted, LOW) < 6


def test_the_chips_give_the_size_at_a_seat_that_has_had_no_card_yet():
    survey, near = Survey(SIZE), LOW.card(0, 300, 90).corners[0]
    survey.learn(Sight((LOW.card(0, -200),), chips=tuple(LOW.table()[1])))
    half_slant = math.cos(math.radians(LOW.chip(0, 300).tilt)) ** 0.5
    assert survey.index_height(near.at) == pytest.approx(near.height * half_slant, rel=0.08)


def test_a_jumbo_deck_is_read_at_a_size_that_keeps_the_chips_in_sight():
    survey, lens = Survey(SIZE), Pinhole(0)
    survey.learn(Sight((lens.card(0, 0, index=36),)))
    assert survey.index_height((960, 540)) < 0.7 * lens.card(0, 0, index=36).corners[0].height


def test_from_overhead_a_card_is_equally_long_everywhere():
    camera = CameraModel.overhead(100)
    assert math.dist(camera.on_table((1800, 900)), camera.on_table((1800, 1000))) == pytest.approx(88)
