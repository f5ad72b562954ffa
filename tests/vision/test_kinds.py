"""Naming a chip by the others on its table. Logits are of red, green and blue."""

import numpy as np
import pytest

from upcard.vision.recognition.kinds import Kinds
from upcard.vision.sight import ChipStack

RED, GREEN, BLUE = range(3)
NAVY, TEAL, LEAF = (0.5, 0.1, 0.1), (0.55, 0.6, 0.2), (0.1, 0.6, 0.1)
PLAINLY_BLUE, PLAINLY_GREEN, RATHER_BLUE = (-9, -6, 6), (-9, 6, -6), (-9, 0, 2)


def named(logits, inks, *seen, apart=100):
    kinds = Kinds()
    for number, (odds, its_inks) in enumerate(seen):
        kinds.learn(ChipStack((apart * number, 0), 25, ("blue",), 1, True, colour_odds=odds, inks=its_inks))
    return kinds.judged(np.array(logits, float), np.array(inks), [RED, GREEN, BLUE]).argmax()


def test_one_stray_reading_is_outvoted_by_chips_that_look_the_same():
    assert named(RATHER_BLUE, LEAF, *[(PLAINLY_GREEN, LEAF)] * 3) == GREEN


@pytest.mark.parametrize(
    ("others", "name"),
    [
        pytest.param([], BLUE, id="the only kind"),
        pytest.param([(PLAINLY_BLUE, NAVY)] * 3, GREEN, id="beside navy"),
        pytest.param([(PLAINLY_BLUE, NAVY), (PLAINLY_GREEN, LEAF)] * 3, BLUE, id="with both names taken"),
    ],
)
def test_teal_is_green_where_another_kind_is_plainly_the_blue_one(others, name):
    assert named(RATHER_BLUE, TEAL, *[(RATHER_BLUE, TEAL)] * 3, *others) == name


def test_a_chip_that_is_read_again_and_again_is_one_witness():
    assert named(RATHER_BLUE, LEAF, *[(PLAINLY_GREEN, LEAF)] * 9, apart=1) == BLUE


def test_one_odd_looking_chip_is_no_kind_of_its_own():
    assert named(RATHER_BLUE, TEAL, *[(PLAINLY_BLUE, NAVY)] * 5) == BLUE
