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


def watched(frames):
    """When each box was first ready, with the left half for the play area; and the gate."""
    bare = np.full((180, CELLS, 3), 90, np.uint8)
    gate, play_area, ready = MotionGate(Thumbnail.of(bare), 0), np.zeros((180, CELLS), bool), {}
    play_area[:, : CELLS // 2] = True
    for step, lefts in enumerate(frames, 1):
        picture = bare.copy()
        for left in lefts:
            picture[80:90, left : left + 10] = 220
        for left, top, right, bottom in gate.watch(Thumbnail.of(picture), step / 5, CARD, play_area):
            ready[left], area = step / 5, np.zeros_like(play_area)
            area[top:bottom, left:right] = True
            gate.mark_read(area, upset=False)
    return ready, gate


def test_a_change_outside_the_play_area_is_read_late_but_dated_when_it_came():
    ready, gate = watched([(50, 250)] * 10)
    assert ready == {50: 0.4, 250: 1.4}
    assert gate.changed_at((85, 255)) == pytest.approx(gate.changed_at((85, 55)), abs=0.2)


def test_what_only_passes_outside_the_play_area_is_never_read():
    assert watched([(250,)] * 4 + [()] * 10)[0] == {}
