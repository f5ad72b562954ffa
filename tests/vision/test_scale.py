"""What may set the size at which a table is read."""

import pytest
from support.looks import TOP, seen

from upcard.vision.looking.scale import Scale
from upcard.vision.sight import Sight


@pytest.mark.parametrize(
    ("card", "known"),
    [
        (seen("8H", ends=[TOP], confidence=0.8), False),
        (seen("8H", ends=[TOP]), True),
        (seen("8H", confidence=0.8), True),
    ],
    ids=["a doubtful index", "a plain index", "a whole card"],
)
def test_a_doubtful_lone_index_does_not_end_the_search_for_the_size_of_a_card(card, known):
    scale = Scale(1920)
    for _ in range(3):
        scale.learn(Sight((card,)))
    assert scale.known == known
