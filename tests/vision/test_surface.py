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


def survey(surface, levels, seconds, moving=NOTHING, unread=NOTHING):
    return surface.survey(levels, surface.compare(levels, NOTHING, seconds), NOTHING, moving, unread, seconds, CARD)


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


def busy_cloth():
    return table() + np.random.default_rng(0).integers(0, 90, (90, 160, 1), np.uint8)


def with_green_chip(levels):
    return cv2.circle(levels, CHIP_AT, 5, (80, 135, 125), -1)


def test_a_chip_that_is_not_recognised_does_not_sink_into_a_busy_cloth():
    surface = Surface(busy_cloth(), 0)
    covers = [survey(surface, with_green_chip(busy_cloth()), seconds)[CHIP_AT[::-1]] for seconds in (1, 2)]
    assert covers == [Cover.UNKNOWN] * 2


def test_the_place_of_a_chip_that_lay_there_from_the_start_is_bare_once_it_has_gone():
    assert survey(Surface(with_chip(table()), 0), table(), 1)[CHIP_AT[::-1]] == Cover.BARE


def test_nothing_is_remembered_as_table_before_it_has_been_read():
    surface, lit = Surface(table(), 0), with_soft_arm(table())
    survey(surface, lit, 1, unread=~NOTHING)
    assert surface.compare(lit, NOTHING, 2).something.any()


def test_a_chip_with_specks_of_the_tables_colour_is_still_something():
    levels = with_chip(table())
    levels[::3, ::3] = table()[::3, ::3]
    assert survey(Surface(table(), 0), levels, 1)[CHIP_AT[::-1]] == Cover.UNKNOWN
