"""Which changes are worth reading. Pictures are one pixel to a cell."""

import numpy as np
import pytest

from upcard.vision.looking.motion import MotionGate
from upcard.vision.looking.thumbnail import CELLS, Thumbnail

CARD = 20


@pytest.mark.parametrize(("dealt", "boxes"), [(True, [(100, 90, 102, 92)]), (False, [])])
def test_a_lone_pip_on_a_white_table_is_read_only_after_an_arm_has_come(dealt, boxes):
    white = np.full((180, CELLS, 3), 235, np.uint8)
    reaching, ace = white.copy(), white.copy()
    reaching[:60, 90:110] = (110, 140, 200) if dealt else 235
    ace[90:92, 100:102] = 20
    gate = MotionGate(Thumbnail.of(white), 0)
    found = [gate.watch(Thumbnail.of(each), step / 5, CARD) for step, each in enumerate([reaching, ace, ace], 1)]
    assert found[-1] == boxes


def test_a_place_that_was_read_under_another_exposure_has_not_changed():
    bright, dim = (Thumbnail.of(np.full((180, CELLS, 3), shade, np.uint8)) for shade in (150, 100))
    gate, corner = MotionGate(bright, 0), np.zeros((180, CELLS), bool)
    corner[:60, :60] = True
    gate.watch(dim, 1, CARD)
    gate.mark_read(corner, upset=False)
    assert [gate.watch(each, seconds, CARD) for seconds, each in enumerate([dim, bright, dim], 2)] == [[], [], []]
