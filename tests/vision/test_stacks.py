from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support.pictures import shared_recogniser

from upcard.models.art.chips import ChipSet
from upcard.models.art.paint import filled, lay, placing
from upcard.models.art.stacks import draw_stack
from upcard.vision.recognition.counting import count_from_afar
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.levels import Levels, with_rim, with_side
from upcard.vision.recognition.network import softmax


def levels(*chances):
    return Levels(np.log(chances), np.zeros((3, 11)), np.zeros((3, 3)), 40)


def test_the_side_says_how_tall_a_stack_is_but_never_makes_one_of_a_single_chip():
    chances = softmax(with_side(levels(0.6, 0.3, 0.1), levels(0.001, 0.009, 0.99)).odds)
    assert chances[0] == pytest.approx(0.6)
    assert chances[2] > chances[1]


@pytest.mark.parametrize(("tilt", "in_doubt"), [(20, False), (35, True)])
def test_where_an_edge_shows_the_side_can_put_a_single_chip_in_doubt(tilt, in_doubt):
    both = replace(with_side(levels(0.8, 0.19, 0.01), levels(0.01, 0.98, 0.01)), tilt=tilt)
    count, chances = count_from_afar(both, np.array(2.0))
    assert (count, chances[0] < 0.5) == (1, in_doubt)


def far_stack(*chances, named=0):
    colours = np.zeros((len(chances), 11))
    colours[:, named] = 5
    return Levels(np.log(chances), colours, np.zeros((len(chances), 3)), 35)


def rim(*chances, named=0):
    return replace(far_stack(0.5, 0.5, named=named), odds=np.log(chances))


@pytest.mark.parametrize(("tilt", "likeliest"), [(20, 1), (35, 2)])
def test_a_sliver_at_the_rim_shifts_the_chances_but_never_makes_a_stack_by_itself(tilt, likeliest):
    both = with_rim(far_stack(0.95, 0.04, 0.006, 0.003, 0.001), rim(0.01, 0.98, 0.009, 0.001))
    count, chances = count_from_afar(replace(both, tilt=tilt), np.array(2.0))
    assert (count, chances.argmax() + 1) == (1, likeliest)


def test_the_rim_leaves_the_greater_heights_in_their_order():
    chances = softmax(with_rim(far_stack(0.01, 0.01, 0.5, 0.36, 0.12), rim(0.001, 0.001, 0.048, 0.95)).odds)
    assert chances[3] > chances[4] > chances[1]
    assert chances.argmax() == 3


def test_the_rim_names_the_second_and_third_chips_and_no_others():
    both = with_rim(far_stack(0.01, 0.01, 0.1, 0.8, 0.08, named=1), rim(0.01, 0.01, 0.08, 0.9, named=2))
    assert both.colours.argmax(1).tolist() == [1, 2, 2, 1, 1]


def read_in_play(seed, colours):
    """From 32 degrees. The lower chip lies so far back that it shows only at one side."""
    rng, picture = Random(seed), filled(160, 160, (120, 150, 175))
    for colour, at in zip(colours[::-1], [(82, 80), (80, 80)][-len(colours) :], strict=True):
        chip = draw_stack([ChipSet(seed).chip(colour)], 58, 32, rng)
        lay(picture, chip.sprite, placing(chip.top, at, 0, chip.scale), 0.3)
    (seen,) = shared_recogniser().read_chips(picture, [(80, 80)], 29, Hints(lean=lambda _: 32j))
    return max(seen.readings, key=lambda reading: reading[1])[0]


@pytest.mark.parametrize("colours", [("red",), ("blue",), ("red", "green"), ("red", "blue")])
def test_a_chip_that_shows_only_as_a_sliver_at_the_side_is_in_the_likeliest_reading(colours):
    readings = [read_in_play(seed, colours) for seed in range(8)]
    assert {len(reading) for reading in readings} == {len(colours)}
    assert readings.count(colours) >= 7
