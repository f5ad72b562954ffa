import math

import numpy as np
import pytest

from upcard.vision.recognition.seams import follow


def side(chips, pitch=6, misjudged=1.0, certainty=5.0):
    """What the counter would give for a stack whose side starts at row 20."""
    above = (np.arange(260) - 19.5) / pitch
    inside = ((above > 0) & (above < chips)).astype(float)
    places = certainty * np.stack([np.cos(math.tau * above), np.sin(math.tau * above)])
    return inside, np.full(260, misjudged / pitch), places


@pytest.mark.parametrize("chips", [2, 7, 25])
@pytest.mark.parametrize("misjudged", [0.85, 1, 1.15])
def test_clear_seams_give_the_count_even_when_the_thickness_is_misjudged(chips, misjudged):
    assert follow(*side(chips, misjudged=misjudged))[chips] > 0.95


def test_without_seams_a_tall_stack_is_in_doubt():
    chances = follow(*side(12, certainty=0))
    assert chances.argmax() == 12
    assert chances.max() < 0.4


def test_another_stack_further_down_is_not_added():
    inside, shares, places = side(5)
    inside[100:160] = 1
    assert follow(inside, shares, places).argmax() == 5
