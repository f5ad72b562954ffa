"""Chips are read in white light, whatever the lamp."""

import cv2
import numpy as np

from upcard.vision.looking.lamp import REMEMBERED, Lamp
from upcard.vision.looking.thumbnail import Thumbnail

PAPER, BLUE_CHIP = (235, 238, 240), (120, 90, 50)
AMBER = np.diag([0.42, 0.52, 0.6])
TABLE = cv2.circle(np.full((180, 320, 3), (70, 110, 60), np.uint8), (50, 50), 20, BLUE_CHIP, -1)


def undone(lamp, picture):
    return lamp.undone(picture, Thumbnail.of(picture))


def lamp_that_saw(paper, table=TABLE):
    lamp = Lamp(Thumbnail.of(table))
    for _ in range(REMEMBERED):
        lamp.learn(np.array([paper]))
    undone(lamp, table)
    return lamp


def is_blue(picture):
    blue, green, _ = picture[50, 50].astype(int)
    return blue > 1.1 * green and blue > 80


def test_an_amber_lamp_is_mostly_undone_by_the_paper_under_it():
    dim = cv2.transform(TABLE, AMBER)
    assert not is_blue(dim)
    assert is_blue(undone(lamp_that_saw(AMBER @ PAPER, dim), dim))


def test_a_lamp_is_followed_while_no_card_is_in_view():
    lamp = lamp_that_saw(PAPER)
    assert is_blue(undone(lamp, cv2.transform(TABLE, AMBER)))
    assert undone(lamp, TABLE) is TABLE


def test_a_floor_that_the_lamp_does_not_reach_gives_a_brown_table_no_tint():
    table = cv2.rectangle(np.full((180, 320, 3), (9, 45, 90), np.uint8), (100, 60), (140, 120), PAPER, -1)
    dim = cv2.transform(table, AMBER)
    table[:40] = dim[:40] = 60
    blue, green, red = undone(lamp_that_saw(PAPER, table), dim)[90, 120].astype(int)
    assert abs(blue - green) < 12 > abs(red - green)


def test_cream_paper_is_no_lamp():
    assert undone(lamp_that_saw((185, 222, 236)), TABLE) is TABLE
