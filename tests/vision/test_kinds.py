"""Naming a chip by the others on its table. Logits are of red, green and blue."""

import numpy as np
import pytest

from upcard.models.weights.formats import CHIP_COLOURS
from upcard.vision.recognition.kinds import Kinds, Specimen

RED, GREEN, BLUE = range(3)
NAVY, TEAL, LEAF = (0.5, 0.1, 0.1), (0.55, 0.6, 0.2), (0.1, 0.6, 0.1)
PLAINLY_BLUE, PLAINLY_GREEN, RATHER_BLUE = (-9, -6, 6), (-9, 6, -6), (-9, 0, 2)


def named(logits, inks, *seen, apart=100, markings=0.0):
    kinds = Kinds()
    for number, (odds, its_inks, *its_markings) in enumerate(seen):
        kinds.learn(
            (apart * number, 0), 25, Specimen(np.array(odds), np.array(its_inks), np.array(its_markings or [0]))
        )
    return kinds.judged(Specimen(np.array(logits, float), np.array(inks), np.array([markings])), np.zeros(3)).argmax()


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


@pytest.mark.parametrize(("markings", "name"), [(0.0, GREEN), (0.3, BLUE)], ids=["marked alike", "marked otherwise"])
def test_a_chip_whose_spots_make_it_look_green_is_told_from_the_green_one_by_its_markings(markings, name):
    rather_green = (-14, 0, -6)
    seen = [(PLAINLY_GREEN, LEAF), (rather_green, LEAF, markings)] * 3
    assert named(rather_green, LEAF, *seen, markings=markings) == name


def test_two_designs_that_are_both_plainly_green_keep_the_name():
    seen = [((-12, 8, -8), LEAF), (PLAINLY_GREEN, LEAF, 0.3)] * 3
    assert named(PLAINLY_GREEN, LEAF, *seen, markings=0.3) == GREEN


@pytest.mark.parametrize(
    ("green", "blue", "name"), [((0.45, 0.46, 0.13), NAVY, "green"), (LEAF, (0.55, 0.42, 0.1), "blue")]
)
def test_a_sliver_of_teal_in_a_stack_is_named_by_this_tables_inks(green, blue, name):
    kinds = Kinds()
    for number, (colour, inks) in enumerate([("green", green), ("blue", blue)] * 2):
        kinds.learn((100 * number, 0), 25, Specimen(np.equal(CHIP_COLOURS, colour), np.array(inks), np.zeros(1)))
    torn = np.array([[0.0 if colour in ("green", "blue") else -9.0 for colour in CHIP_COLOURS]])
    (judged,) = kinds.judged_lower(torn, np.array([(0.48, 0.44, 0.12)]))
    assert CHIP_COLOURS[judged.argmax()] == name
    assert np.diff(np.sort(judged))[-1] > 1
