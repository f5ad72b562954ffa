import numpy as np
import pytest
from support.pictures import Table, shared_recogniser

from upcard.vision.close_up import stacks_in
from upcard.vision.sight import ChipStack, Sight

PHOTO = np.zeros((100, 200, 3), np.uint8)


def stack(*colours, chance=1.0, x=50):
    return ChipStack((x, 50), 20, colours, 0.99, chance > 0.95, readings=((colours, chance),))


@pytest.mark.parametrize(
    ("seen", "sure"),
    [
        ([stack("red", "red", "blue"), stack("green", x=150)], [True, True]),
        ([stack("red", chance=0.5), stack("blue", chance=0.5, x=150)], [True, True]),
        ([stack("blue", x=150), stack("red", "red", chance=0.6)], [False, True]),
        ([], []),
    ],
    ids=["stacks", "spread out", "a doubtful stack", "no chips"],
)
def test_every_stack_is_given_and_a_doubtful_one_is_marked(seen, sure):
    found = stacks_in(PHOTO, lambda *_: Sight(chips=tuple(seen)), ["red", "blue", "green"])
    assert [each.sure for each in found] == sure


def test_no_chip_of_an_unknown_colour_is_priced_as_a_known_one():
    def read(_, colours):
        return Sight(chips=(stack("white", "white" if "white" in colours else "blue"),))

    assert [each.colours for each in stacks_in(PHOTO, read, ["blue"])] == [("white", "white")]


def test_a_stack_is_outlined_where_it_stands():
    photo = Table(640, 480).stack("red " * 4, (200, 300), tilt=60, diameter=140).picture
    bare = Table(640, 480).picture
    rows, columns = np.nonzero(np.abs(photo.astype(int) - bare).max(2) > 60)
    [found] = stacks_in(photo, lambda picture, _: shared_recogniser().read(picture), ["red"])
    drawn = columns.min() / 640, rows.min() / 480, columns.max() / 640, rows.max() / 480
    assert found.box == pytest.approx(drawn, abs=0.03)
