"""Stacks seen from high up, which take the flank reader."""

import math
from random import Random

import cv2
import numpy as np
import pytest
from support.pictures import Table, shared_recogniser

from upcard.models import weights
from upcard.models.art.chips import ChipSet
from upcard.models.art.paint import filled, lay, placing
from upcard.models.art.stacks import draw_stack
from upcard.vision.recognition import flanks
from upcard.vision.recognition.context import among_stacks
from upcard.vision.recognition.fitting import Place
from upcard.vision.recognition.network import Network
from upcard.vision.sight import ChipStack

TOP = np.array([80.0, 60.0])


def piles(seed, heights, tilt):
    table = Table(100 * len(heights) + 80, 200, chips=seed, seed=seed)
    for number, height in enumerate(heights):
        table.stack("red " * height, (90 + 100 * number, 120), tilt, diameter=56)
    picture = cv2.GaussianBlur(table.picture, (0, 0), 0.7)
    return sorted(shared_recogniser().read_region(picture, (0, 0, 999, 999), 24).chips, key=lambda stack: stack.at)


def test_untidy_stacks_are_counted_from_32_degrees():
    heights = 3, 5, 7, 9
    right = [
        len(stack.colours) == height
        for seed in range(40)
        for stack, height in zip(piles(seed, heights, 32), heights, strict=True)
    ]
    assert sum(right) >= 140  # of 160


@pytest.mark.parametrize("seed", [10, 63])
def test_a_stack_that_the_finder_misses_at_an_indexs_scale_is_found_beside_others(seed):
    assert len(piles(seed, (1, 2, 4, 6), 50)) == 4


def one_chip(chance_of_two):
    readings = (("red",), 1 - chance_of_two), (("red", "blue"), chance_of_two)
    return ChipStack((0, 0), 30, ("red",), 1, chance_of_two < 0.05, readings=readings)


def test_a_likely_second_chip_is_guessed_among_stacks_but_never_given_as_counted():
    stack = ChipStack((90, 0), 30, ("red",) * 4, 1, True)
    likely, unlikely, same = among_stacks([one_chip(0.99), one_chip(0.3), stack])
    assert (likely.colours, likely.counted) == (("red", "blue"), False)
    assert (unlikely, same) == (one_chip(0.3), stack)


def test_where_no_chip_is_stacked_a_sliver_stays_a_doubt():
    assert among_stacks([one_chip(0.99), one_chip(0)]) == [one_chip(0.99), one_chip(0)]


class CountedNetwork(Network):
    looks = 0

    def run(self, batch):
        self.looks += len(batch)
        return super().run(batch)


@pytest.fixture
def network():
    return CountedNetwork(weights.FOLDER / "flanks.onnx", 1)


def frame(height, noise_seed=0, light=1.0):
    """The top face stays where it is, so only the picture can show that the stack has changed."""
    picture = filled(160, 180, (120, 150, 175))
    stack = draw_stack([ChipSet(4).chip("blue")] * height, 58, 45, Random(0), untidy=0)
    lay(picture, stack.sprite, placing(stack.top, TOP, 0, stack.scale), 0.3)
    noise = np.random.default_rng(noise_seed).normal(0, 3, picture.shape)
    return (picture * light + noise).clip(0, 255).astype(np.uint8)


def height_read(network, picture, memory, top=TOP, turn=0.0):
    place = Place(top, np.array([math.sin(turn), math.cos(turn)]), 58, 0.3)
    return int(flanks.read_flank(network, picture, place, 45, memory).odds.argmax()) + 1


def test_in_play_a_doubtful_stack_gets_one_look_a_reading_until_it_has_had_enough(network, monkeypatch):
    monkeypatch.setattr(flanks, "SETTLED", -1)
    memory, looks = flanks.FlankMemory(), []
    for number in range(4):
        assert height_read(network, frame(5, number, 1 - 0.01 * number), memory, TOP + 0.2 * number) == 5
        looks.append(network.looks)
    assert looks == [1, 2, 2, 2]


@pytest.mark.parametrize(("before", "after"), [(5, 6), (5, 4), (1, 2), (2, 1)])
def test_a_stack_that_has_changed_is_not_remembered(network, before, after):
    memory = flanks.FlankMemory()
    assert [height_read(network, frame(height), memory) for height in (before, before, after)] == [
        before,
        before,
        after,
    ]


def test_each_look_cuts_the_next_nearer_the_stack(network, monkeypatch):
    places, crop = [], flanks._crop
    monkeypatch.setattr(flanks, "SETTLED", -1)
    monkeypatch.setattr(flanks, "_crop", lambda picture, *lying: places.append(lying[0]) or crop(picture, *lying))
    assert height_read(network, frame(7), None, TOP + (1.5, -1), turn=0.12) == 7
    assert network.looks == flanks.IN_A_PHOTO
    for place in places[-3:]:
        assert math.dist(place.top, TOP) < 0.8
        assert abs(place.down[0]) < 0.04
