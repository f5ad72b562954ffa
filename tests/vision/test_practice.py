"""Finding the seats and the kinds of chip from a practice round."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from support.kitchen import BLANK, Kitchen, Stand, practised, ring, row
from support.pictures import Table

from upcard.models.art.surfaces import wood
from upcard.vision.looking.registration import Mapping
from upcard.vision.setting_up.chip_kinds import Kind, Sample, count_by_kind, find_kinds
from upcard.vision.setting_up.seating import is_mirrored
from upcard.vision.sight import ChipStack, Sight

WIDE = Stand(height=1000, back=1000, focal=1200)


def assert_found(practice, layout, within=0.012):
    dealer_at, seats = practice.seats([])
    found = [dealer_at, *(at for seat in seats for at in (seat.cards_at, seat.bet_at))]
    true = [layout.dealer_at, *(at for seat in layout.seats for at in (seat.cards_at, seat.bet_at))]
    assert len(found) == len(true)
    assert max(map(math.dist, found, true)) < within
    return seats


@pytest.mark.parametrize(
    ("seats", "side"),
    [
        *((row(players), side) for players, side in [(1, 0), (2, 180), (3, 90), (4, 200), (5, -20), (7, 0), (7, 180)]),
        *((ring(players), side) for players, side in [(2, 0), (3, 180), (5, 90), (7, 0)]),
    ],
)
def test_one_to_seven_seats_are_found_from_the_dealers_left_from_any_side(seats, side):
    kitchen = Kitchen(seats, replace(WIDE, side=side))
    assert_found(practised(kitchen.sight()), kitchen.layout())


@pytest.mark.parametrize("without", [["hole_card"], ["piles"], ["chips"], ["hole_card", "chips"]], ids=" ".join)
def test_a_table_needs_neither_a_hole_card_nor_chips(without):
    kitchen = Kitchen(row(3), WIDE)
    sight = kitchen.sight(**dict.fromkeys(without, False))
    assert_found(practised(sight), kitchen.layout(), 0.04 if "chips" in without else 0.012)


def test_half_a_deal_proposes_nothing_and_a_whole_one_outlasts_the_sweep():
    kitchen = Kitchen(row(3))
    practice = practised(kitchen.sight([], dealer=False), kitchen.sight([0, 1], dealer=False))
    assert practice.seats([]) is None
    practised(kitchen.sight(), kitchen.sight([0]), kitchen.sight([], dealer=False), Sight(), practice=practice)
    assert all(seat.dealt for seat in assert_found(practice, kitchen.layout()))


@pytest.mark.parametrize("absent", [0, 1, 3])
def test_a_pile_with_no_cards_is_a_seat_and_the_bank_is_not(absent):
    kitchen = Kitchen(row(4), replace(WIDE, side=180))
    practice = practised(kitchen.sight({0, 1, 2, 3} - {absent}))
    assert [seat.dealt for seat in assert_found(practice, kitchen.layout(), 0.02)] == [n != absent for n in range(4)]
    assert all(seat.dealt for seat in assert_found(practised(kitchen.sight(), practice=practice), kitchen.layout()))


def test_a_split_and_cards_on_their_way_make_no_seat():
    kitchen = Kitchen(row(2, apart=400))
    sight, (at, way) = kitchen.sight(), kitchen.seats[0]
    split = replace(
        sight, cards=(*sight.cards, kitchen.card(at + 140)), chips=(*sight.chips, kitchen.column(at + 140 + 100 * way))
    )
    practice = practised(split)
    practised(replace(sight, cards=(*sight.cards, kitchen.card(400))), sight, times=1, practice=practice)
    assert_found(practice, kitchen.layout())


def test_a_split_leaves_its_seat_where_the_first_card_landed():
    kitchen = Kitchen(row(1))
    sight, (at, way) = kitchen.sight(), kitchen.seats[0]
    cards = kitchen.card(at - 45), kitchen.card(at + 45), sight.cards[-1]
    stakes = (kitchen.column(at + side + 100 * way) for side in (-45, 45))
    assert_found(practised(sight, Sight(cards, sight.backs, (*stakes, *sight.chips[1:]))), kitchen.layout())


def test_a_player_whose_bet_is_hidden_is_not_taken_for_the_dealer():
    kitchen = Kitchen(row(3))
    sight = kitchen.sight(dealer=False)
    assert practised(replace(sight, chips=sight.chips[1:])).seats([]) is None


def test_a_seat_that_is_cleared_away_goes():
    practice = practised(Kitchen(row(3)).sight())
    fewer = Kitchen(row(3)[:2])
    assert_found(practised(fewer.sight(), times=4, practice=practice), fewer.layout())


def test_the_seats_follow_a_nudge_after_the_sweep_and_wait_out_a_blocked_lens():
    kitchen, cloth, nudge = Kitchen(row(3)), wood(Random(1), 1920, 1080), Mapping(1 + 0.03j, 60 - 45j)
    cloth = cv2.add(cloth, cv2.resize(np.random.default_rng(0).integers(0, 60, (68, 120, 3), np.uint8), (1920, 1080)))
    practice = practised(kitchen.sight(), picture=cloth)
    practised(Sight(), times=1, practice=practice, picture=cloth[::-1].copy())
    assert practice.seats([]) is None
    nudged = cv2.warpAffine(cloth, nudge.matrix, (1920, 1080), borderMode=cv2.BORDER_REFLECT)
    practised(nudge.sight(kitchen.sight([], dealer=False)), times=2, practice=practice, picture=nudged)
    dealer_at, seats = practice.seats([])
    assert len(seats) == 3
    assert np.multiply(dealer_at, (1920, 1080)) == pytest.approx(nudge(kitchen.card(0).at), abs=6)


def test_a_deal_from_another_place_replaces_the_first_even_on_a_blank_cloth():
    moved = Kitchen(row(2), Stand(side=170))
    assert_found(practised(Kitchen(row(3)).sight(), moved.sight(), picture=BLANK), moved.layout())


def test_a_mirrored_picture_is_told_by_its_cards():
    table = Table(640, 300).deal("9S", (120, 150)).deal("4H", (320, 150)).deal("7C", (520, 150))
    assert not is_mirrored(table.read().cards)
    table.picture = cv2.flip(table.picture, 1)
    assert is_mirrored(table.read().cards)


def test_kinds_are_told_by_their_looks_whatever_each_stack_was_called():
    table = Table(760, 420, chips=5)  # its white chips have blue spots
    for number, colour in enumerate(["red", "blue", "green", "white", "black"] * 2):
        table.stack(f"{colour} " * 6, (90 + 140 * (number % 5), 130 + 190 * (number // 5)), tilt=48)
    stacks = sorted(table.read().chips, key=lambda stack: stack.at[0])
    stacks[0] = replace(stacks[0], colours=("pink", "white", "pink", "red", "white", "pink"))
    samples = [Sample.of(table.picture, stack) for stack in stacks]
    kinds = find_kinds(samples)
    assert {kind.colour: len(kind.samples) for kind in kinds} == dict.fromkeys(
        ["red", "blue", "green", "white", "black"], 2
    )
    assert count_by_kind(samples[:1], kinds) == {"red": 6}
    assert cv2.imdecode(np.frombuffer(kinds[0].jpeg(), np.uint8), cv2.IMREAD_COLOR).shape == (128, 128, 3)


def test_a_kind_is_not_pictured_by_a_chip_that_the_edge_cuts_through():
    picture = Table(400, 200).stack("red", (10, 100), diameter=70).stack("red", (250, 100)).picture
    cut, whole = (
        Sample.of(picture, ChipStack((x, 100), radius, ("red",), 0.99, True)) for x, radius in ((10, 35), (250, 30))
    )
    assert Kind("red", [cut, whole]).jpeg() == Kind("red", [whole]).jpeg() != Kind("red", [cut]).jpeg()


@pytest.mark.parametrize(
    ("whites", "named", "found"),
    [
        ([0.085, 0.1], False, {"green": 5}),  # pale edges on a face like the nearest green's
        ([0.085, 0.1], True, {"green": 3, "white": 2}),
        ([0.3, 0.31], False, {"green": 3, "white": 2}),
        ([0.3], False, {"green": 3}),  # under a finger
        ([0.3], True, {"green": 3, "white": 1}),
    ],
)
def test_a_doubtful_stack_makes_no_kind_of_its_own(whites, named, found):
    def sample(colour, look, named):
        return Sample(ChipStack((0, 0), 30, (colour,), 0.99, True, named=named), np.array([look]), BLANK, True)

    samples = [sample("green", look, False) for look in (0, 0.02, 0.04)]
    samples += [sample("white", look, named) for look in whites]
    assert {kind.colour: len(kind.samples) for kind in find_kinds(samples)} == found
