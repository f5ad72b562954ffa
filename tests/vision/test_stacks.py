import numpy as np
import pytest

from upcard.vision.recognition.network import softmax
from upcard.vision.recognition.stacks import Levels, with_side


def levels(*chances):
    return Levels(np.log(chances), np.zeros((3, 11)), np.zeros((3, 3)), 40)


def test_the_side_says_how_tall_a_stack_is_but_never_makes_one_of_a_single_chip():
    chances = softmax(with_side(levels(0.6, 0.3, 0.1), levels(0.001, 0.009, 0.99)).odds)
    assert chances[0] == pytest.approx(0.6)
    assert chances[2] > chances[1]
