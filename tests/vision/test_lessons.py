from pathlib import Path

import cv2
import numpy as np
import pytest
from support.pictures import Table, card, deck_with, names

from upcard.engine.errors import UpcardError
from upcard.models.art.chips import ChipSet
from upcard.vision.lessons import Lessons
from upcard.vision.recogniser import Recogniser

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "lessons-format-1.json"


def two_kinds(first, second):
    table = Table()
    table.chip_set = ChipSet(1, "dice")  # its spots show the colour of the lamp
    return table.stack(first, (150, 150)).stack(second, (330, 200)).picture


def named(recogniser, picture):
    return [stack.colours[0] for stack in sorted(recogniser.read(picture).chips, key=lambda stack: stack.at)]


@pytest.mark.parametrize("lamp", [(1, 1, 1), (0.42, 0.5, 0.58), (1.1, 0.95, 0.82)])
def test_taught_chips_keep_their_names_under_another_lamp(lamp):
    recogniser, shown = Recogniser(), two_kinds("pink", "red")
    recogniser.teach_chip(shown, (150, 150), "salmon")
    recogniser.teach_chip(shown, (335, 195), "brick")
    relit = cv2.transform(two_kinds("red", "pink"), np.diag(lamp))
    assert named(recogniser, relit) == ["brick", "salmon"]


def test_a_colour_that_was_not_taught_keeps_its_common_name():
    recogniser = Recogniser()
    recogniser.teach_chip(two_kinds("pink", "red"), (150, 150), "salmon")
    assert named(recogniser, two_kinds("green", "pink")) == ["green", "salmon"]


def test_a_tap_on_bare_table_teaches_nothing():
    recogniser = Recogniser()
    with pytest.raises(UpcardError, match="No chip shows there"):
        recogniser.teach_chip(two_kinds("pink", "red"), (450, 30), "salmon")
    assert recogniser.lessons == Lessons()


def test_one_example_teaches_a_rank_in_every_suit_and_leaves_other_print_alone():
    deck = deck_with()
    deck._ranks["Q"] = deck._ranks["A"][::-1].copy()  # which passes for a French jack
    recogniser, shown = Recogniser(), Table(deck=deck).deal("QS", (200, 180))
    same_deck = Table(deck=deck).deal("QH", (100, 180), 50).deal("2S", (240, 180)).deal("QC", (380, 180), -15)
    assert names(same_deck.read()) != ["2S", "QC", "QH"]
    recogniser.teach_card(shown.picture, (164, 130), card("QS"))
    assert names(recogniser.read(same_deck.picture)) == ["2S", "QC", "QH"]
    other_deck = Table(deck=deck_with(jumbo=True)).deal("KH", (100, 180)).deal("4C", (300, 180))
    assert names(recogniser.read(other_deck.picture)) == ["4C", "KH"]


@pytest.mark.parametrize("skip", range(4))
def test_confirming_a_card_that_reads_right_changes_no_other(skip):
    deck, recogniser = deck_with(skip=skip), Recogniser()
    shown = Table(deck=deck).deal("3S", (200, 180))
    recogniser.teach_card(shown.picture, shown.read().cards[0].corners[0].at, card("3S"))
    others = Table(deck=deck).deal("3C", (100, 180), 50).deal("8C", (240, 180)).deal("5S", (380, 180), -15)
    assert recogniser.read(others.picture) == others.read()


def test_lessons_of_format_1_still_open_and_teach():
    lessons = Lessons.from_json(FORMAT_1.read_text(encoding="utf-8"))
    assert ([name for name, _ in lessons.chips], [str(taught) for taught, _ in lessons.cards]) == (["salmon"], ["JS"])
    assert Lessons.from_json(lessons.to_json()) == lessons
    assert named(Recogniser(lessons=lessons), two_kinds("green", "pink")) == ["green", "salmon"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        ('{"format": 1, "chips": [{"name": "x", "png": "AAAA"}]}', "damaged"),
        ('{"format": 3}', "newer"),
    ],
)
def test_a_bad_lessons_file_names_the_cause(text, cause):
    with pytest.raises(UpcardError, match=cause):
        Lessons.from_json(text)
