"""A trembling camera changes nothing on the table."""

import math
from random import Random

import cv2
import numpy as np
import pytest

from upcard.models.art.surfaces import wood
from upcard.vision.looking.motion import MotionGate
from upcard.vision.looking.thumbnail import Thumbnail
from upcard.vision.looking.wobble import Wobble

BARE = wood(Random(1), 1920, 1080)


def table(cards=((200, 300), (700, 200), (1200, 250), (1700, 400), (500, 800), (1400, 850))):
    picture = BARE.copy()
    for x, y in cards:
        cv2.rectangle(picture, (x, y), (x + 80, y + 112), (235, 235, 235), -1)
        cv2.putText(picture, "K7", (x + 6, y + 36), 0, 1.2, (30, 30, 200), 3)
    return cv2.GaussianBlur(picture, (0, 0), 1)


def shifted(picture, x, y):
    return cv2.warpAffine(picture, np.float32([[1, 0, x], [0, 1, y]]), (1920, 1080), borderMode=cv2.BORDER_REPLICATE)


def test_a_still_table_is_not_read_again_under_a_trembling_camera():
    still = table()
    wobble, steadied, shaken = Wobble(still, 0), *(MotionGate(Thumbnail.of(still), 0) for _ in range(2))
    for step in range(1, 12):
        picture, seconds = shifted(still, 2 * math.sin(1.3 * step), math.sin(1.7 * step)), step / 10
        assert steadied.watch(Thumbnail.of(picture, wobble.shift(picture, seconds)), seconds, 19) == []
        assert not steadied.moving.any()
    shaken.watch(Thumbnail.of(picture), 0.1, 19)
    assert shaken.moving.any()


@pytest.mark.parametrize("light", [1, 0.6])
def test_it_is_measured_in_any_light_and_with_an_arm_across_the_table(light):
    picture = cv2.line(shifted(table(), 1.5, -0.8), (700, 0), (500, 900), (90, 120, 190), 130)
    assert Wobble(table(), 0).shift(cv2.convertScaleAbs(picture, alpha=light), 0.1) == pytest.approx(
        (1.5, -0.8), abs=0.2
    )


def test_a_card_that_is_slid_a_little_is_no_wobble():
    assert Wobble(table([(700, 200), (1400, 850)]), 0).shift(table([(702, 201), (1400, 850)]), 0.1) == (0, 0)


def test_a_bump_is_left_to_registration():
    assert Wobble(table(), 0).shift(shifted(table(), 12, 9), 0.1) == (0, 0)


def test_a_table_that_began_with_no_landmarks_is_followed_once_it_has_some():
    wobble = Wobble(np.zeros_like(BARE), 0)
    assert wobble.shift(table(), 5) == (0, 0)
    assert wobble.shift(shifted(table(), 1, 1), 5.1) == pytest.approx((1, 1), abs=0.2)


@pytest.mark.parametrize("shape", [(1, 1, 3), (30, 60, 3), (720, 1280, 3)])
def test_the_picture_may_change_to_any_size(shape):
    assert Wobble(table(), 0).shift(np.zeros(shape, np.uint8), 0.1) == (0, 0)


def test_a_tremble_that_begins_after_a_long_calm_is_followed_in_every_frame_within_a_second():
    still = table()
    wobble = Wobble(still, 0)
    assert [wobble.shift(still, seconds) for seconds in range(1, 10)] == [(0, 0)] * 9
    moves = [1.5 * (-1) ** step for step in range(10)]
    found = [wobble.shift(shifted(still, x, 0), 9.1 + step / 10)[0] for step, x in enumerate(moves)]
    assert found[5:] == pytest.approx(moves[5:], abs=0.2)
