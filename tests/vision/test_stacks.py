from dataclasses import replace

import numpy as np
import pytest

from upcard.vision.recognition.counting import count_from_afar
from upcard.vision.recognition.network import softmax
from upcard.vision.recognition.stacks import Levels, with_side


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
