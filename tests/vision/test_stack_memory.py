"""In play, a stack is counted again only if it looks different."""

import numpy as np
import pytest
from support.pictures import Table

from upcard.vision.recogniser import Recogniser
from upcard.vision.recognition.counting import Counter
from upcard.vision.recognition.hints import Hints
from upcard.vision.recognition.memory import READINGS


def showing(colours):
    return Table(200, 200).stack(colours, (100, 120), tilt=50, diameter=70).picture


@pytest.fixture
def read(monkeypatch):
    """Gives the stacks' colours, and how many stacks went to the counter. It has seen three red chips."""
    recogniser, hints, counted, count = Recogniser(), Hints(), [], Counter.count
    monkeypatch.setattr(Counter, "count", lambda *given: counted.extend(given[2]) or count(*given))

    def read(picture):
        counted.clear()
        sight = recogniser.read_region(picture, (0, 0, 200, 200), 24, hints)
        return [" ".join(stack.colours) for stack in sight.chips], len(counted)

    read.recogniser = recogniser
    for _ in range(READINGS):
        read(showing("red red red"))
    return read


def test_noise_and_a_soft_shadow_cost_no_count(read):
    shaded = showing("red red red") * np.linspace(0.7, 0.9, 200)[:, None]
    noisy = (shaded + np.random.default_rng(0).normal(0, 3, shaded.shape)).clip(0, 255).astype(np.uint8)
    assert read(noisy) == (["red red red"], 0)


@pytest.mark.parametrize("colours", ["red red red red", "red red", "blue blue blue", "red red blue"])
def test_another_stack_in_its_place_is_counted(read, colours):
    assert read(showing(colours))[0] == [colours]


def test_a_stack_that_was_taken_is_gone_and_is_known_when_it_comes_back(read):
    assert read(Table(200, 200).picture)[0] == []
    assert read(showing("red red red")) == (["red red red"], 0)


def test_new_colours_in_play_have_it_named_afresh(read):
    read.recogniser.expect_colours(["red", "blue"])
    assert read(showing("red red red"))[1] > 0
