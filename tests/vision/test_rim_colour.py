"""What a chip's rim says of its colour, for or against the networks."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from upcard.models.weights.formats import CHIP_COLOURS, Place
from upcard.vision.recognition.colours import Face, rim_colour

SKY, NAVY, LIME = (160, 110, 5), (110, 45, 20), (70, 200, 110)
WHITE, GREY, BLACK = (230, 232, 232), (120, 120, 120), (28, 26, 26)


def odds(body, spots, spot_degrees, across=None):
    picture = np.full((100, 100, 3), body, np.uint8)
    for start in range(0, 360, 60):
        cv2.ellipse(picture, (50, 50), (50, 50), 0, start, start + spot_degrees, spots, -1)
    place = Place(np.array([50.0, 50.0]), np.array([0.0, 1.0]), 90, 0)
    neighbours = [replace(place, top=np.array([50.0, -5.0]))] if across else []
    if across:
        cv2.circle(picture, (50, -5), 45, across, -1)
    return dict(zip(CHIP_COLOURS, rim_colour(Face.of(picture, place, neighbours).rim, 0), strict=True))


@pytest.mark.parametrize("spots", [WHITE, GREY, BLACK])
def test_only_white_spots_are_taken_for_the_colour_of_the_lamp(spots):
    seen = odds(SKY, spots, 20)
    assert seen["blue"] > seen["green"] + 3


def test_wide_spots_of_another_colour_do_not_rule_out_the_body():
    seen = odds(NAVY, LIME, 34)
    assert seen["blue"] > -2 > seen["red"]


def test_a_chip_that_lies_across_another_does_not_lend_it_its_colour():
    seen = odds(LIME, WHITE, 20, across=NAVY)
    assert seen["green"] > seen["blue"] + 3
