"""Counting drawn stacks of every design, and weighing a photo's stacks together."""

import math
from dataclasses import replace

import cv2
import pytest
from support.pictures import Table, shared_recogniser
from support.pinhole import SIZE, Pinhole

from upcard.models.art.chip_patterns import STYLES
from upcard.models.art.chips import ChipSet
from upcard.vision.calibration import fit_camera
from upcard.vision.recognition.plausibility import as_laid, plausible_backs, plausible_chips
from upcard.vision.sight import Back

HEIGHTS = 1, 2, 3, 5, 8


def read_piles(seed, tilt, style=None, colour="red"):
    """Each true height, with the stack that was read there. One that was missed is left out."""
    table = Table(100 * len(HEIGHTS) + 80, 200, seed=seed)
    table.chip_set = ChipSet(seed, style)
    for number, height in enumerate(HEIGHTS):
        table.stack(f"{colour} " * height, (90 + 100 * number, 120), tilt, diameter=64)
    seen = shared_recogniser().read_region(cv2.GaussianBlur(table.picture, (0, 0), 0.6), (0, 0, 999, 999), 26).chips
    places = [round((stack.at[0] - 90) / 100) for stack in seen]
    assert len(set(places)) == len(places)
    return [(HEIGHTS[place], stack) for place, stack in zip(places, seen, strict=True)]


@pytest.mark.parametrize("style", sorted(STYLES.keys() - {"plain"}))
def test_every_design_is_found_counted_and_named_by_its_body(style):
    piles = [pile for seed in range(12) for pile in read_piles(seed, 50, style, "black")]
    assert len(piles) >= 59  # of 60
    assert sum(len(stack.colours) == height for height, stack in piles) >= 48
    assert sum(stack.colours == ("black",) * height for height, stack in piles) >= 42  # some blacks are nearly purple


def test_the_chances_of_a_count_are_honest_from_high_up():
    piles = [pile for seed in range(24) for pile in read_piles(seed, 35)]
    assert len(piles) == 24 * len(HEIGHTS)
    right = [len(stack.colours) == height for height, stack in piles]
    claimed = [sum(p for colours, p in stack.readings if len(colours) == len(stack.colours)) for _, stack in piles]
    assert sum(right) >= 0.75 * len(piles)
    assert sum(claimed) <= sum(right) + 2 * math.sqrt(len(piles) / 5)
    assert sum(stack.counted and not exact for (_, stack), exact in zip(piles, right, strict=True)) <= 2


def chip(x, chance_of_two):
    readings = (("red",), 1 - chance_of_two), (("red", "red"), chance_of_two)
    colours = max(readings, key=lambda reading: reading[1])[0]
    return replace(Pinhole(20).chip(x, 0), colours=colours, counted=False, readings=readings)


def heights(*stacks):
    return [(len(stack.colours), stack.counted) for stack in as_laid(stacks)]


def test_among_flat_chips_a_sliver_is_a_shadow():
    assert heights(*(chip(60 * number, 0.1) for number in range(6)), chip(-60, 0.6)) == [(1, True)] * 6 + [(1, False)]


def test_among_stacks_it_is_another_chip():
    assert heights(*(chip(60 * number, 0.999) for number in range(3)), chip(-60, 0.6)) == [(2, False)] * 4


def test_chips_that_lie_across_each_other_are_not_stacks():
    assert [height for height, _ in heights(chip(0, 0.9), chip(20, 0.9))] == [1, 1]
    assert [height for height, _ in heights(chip(0, 0.9), chip(42, 0.9))] == [2, 2]


def test_chips_close_behind_each_other_are_all_found_from_low_down():
    table = Table(420, 240)
    for row in range(4):
        for left in (120, 260):
            table.stack("blue", (left + 12 * (row % 2), 90 + 21 * row), tilt=72)
    assert len(table.read().chips) == 8


@pytest.mark.parametrize(("diameter", "kept"), [(39, True), (42, True), (50, False)])
def test_a_dealers_button_is_too_large_for_the_set_around_it(diameter, kept):
    lens = Pinhole(50)
    chips, odd = [lens.chip(45 * number, 0) for number in range(-2, 3)], lens.chip(0, 60, diameter)
    seen = plausible_chips([*chips, odd], (), (), fit_camera([], [*chips, odd], SIZE))
    assert len(seen) == len(chips) + kept


@pytest.mark.parametrize(("radii", "kept"), [(2, False), (4.5, True)])
def test_a_back_is_not_read_in_a_chips_print_but_a_chip_may_lie_on_one(radii, kept):
    chip = Pinhole(20).chip(0, 0)
    (x, y), half = chip.at, radii * chip.radius / 2
    back = Back(chip.at, (x - half, y - half, x + half, y + half), 0.9)
    assert plausible_backs([back], [chip]) == [back] * kept
