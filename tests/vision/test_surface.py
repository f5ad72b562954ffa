"""What is remembered as bare table. Grids are in thumbnail cells."""

import cv2
import numpy as np
import pytest

from upcard.vision.look import Cover
from upcard.vision.looking.surface import Surface

CARD = 20
CHIP_AT = (60, 40)
NOTHING = np.zeros((90, 160), bool)


def table():
    return np.full((90, 160, 3), (40, 70, 95), np.uint8)


def with_chip(levels):
    return cv2.circle(levels, CHIP_AT, 5, (150, 140, 170), -1)


def with_soft_arm(levels):
    arm = np.zeros(levels.shape[:2], np.float32)
    arm[38:, 50:72] = 1
    return (levels + 24 * cv2.GaussianBlur(arm, (0, 0), 5)[..., None]).astype(np.uint8)


def survey(surface, levels, seconds, moving=NOTHING):
    return surface.survey(levels, surface.compare(levels, NOTHING, seconds), NOTHING, moving, seconds, CARD)


def test_a_chip_under_a_moving_hand_with_no_outline_is_not_remembered_as_table():
    surface, moving = Surface(table(), 0), NOTHING.copy()
    moving[60:70, 55:67] = True
    survey(surface, with_chip(with_soft_arm(table())), 1, moving)
    assert survey(surface, with_chip(table()), 2)[CHIP_AT[::-1]] == Cover.UNKNOWN


def test_a_still_pool_of_light_is_remembered_as_table():
    surface, lit = Surface(table(), 0), with_soft_arm(table())
    assert surface.compare(lit, NOTHING, 1).something.any()
    survey(surface, lit, 1)
    assert not surface.compare(lit, NOTHING, 2).something.any()


@pytest.mark.parametrize(("reach", "cover"), [(np.s_[30:, 50:70], Cover.HIDDEN), (np.s_[:0], Cover.BARE)])
def test_an_arm_of_the_tables_colour_shows_by_hiding_its_grain(reach, cover):
    stone = table() + np.random.default_rng(0).integers(0, 30, (90, 160, 1), np.uint8)
    surface, levels = Surface(stone, 0), stone.copy()
    levels[reach] = table()[reach] + 15
    assert [survey(surface, levels, seconds)[CHIP_AT[::-1]] for seconds in (1, 30, 60)] == [cover] * 3


def test_a_printed_cloth_is_not_hidden_where_it_is_smooth_between_its_motifs():
    cloth = table() + np.random.default_rng(0).integers(0, 30, (90, 160, 1), np.uint8)
    cloth[np.arange(90) % 13 < 6] = table()[0] + 15
    assert (survey(Surface(cloth, 0), cloth, 1) == Cover.BARE).all()
