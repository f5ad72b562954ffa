from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from support.beans import BLUE_BUTTONS, KIDNEY_BEANS, WHITE_BEANS, BeanFilm, BeanWatch, lay, scattered, shown
from support.pictures import Table

from upcard.api.replaying import Replay
from upcard.api.table_file import parse_table
from upcard.engine.errors import UpcardError
from upcard.engine.rules import Rules
from upcard.models.art.surfaces import felt
from upcard.models.simulator.night import StagedNight
from upcard.models.simulator.style import Style
from upcard.vision.camera_model import CARD_LENGTH
from upcard.vision.lessons import Lessons
from upcard.vision.recogniser import Recogniser

FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "lessons-format-2.json"
SCALE = 110 / CARD_LENGTH


def table():
    return Table(1280, 720, card_height=110)


@cache
def taught():
    recogniser = Recogniser()
    for name, kind in (("bean", WHITE_BEANS), ("button", BLUE_BUTTONS)):
        assert len(recogniser.teach_beans(shown(table(), kind), name)) == 5
    recogniser.expect_colours(["bean", "button"])
    return recogniser


def put(picture, kind, count, at, apart=22):
    rng = Random(count)
    return lay(picture.copy(), kind, scattered(count, at, apart * SCALE, rng), SCALE, rng)


def counts(stacks):
    return [(stack.colours[0], len(stack.colours), stack.counted) for stack in stacks]


@pytest.mark.parametrize("lamp", [(1, 1, 1), (0.6, 0.7, 0.8)])
def test_each_handful_is_counted_by_its_kind_and_other_things_are_not(lamp):
    bare = table().picture
    watch = BeanWatch(taught().beans(), bare)
    picture = put(put(put(bare, WHITE_BEANS, 7, (200, 200)), BLUE_BUTTONS, 3, (500, 400)), KIDNEY_BEANS, 4, (800, 200))
    cv2.rectangle(picture, (900, 400), (980, 510), (215, 230, 235), cv2.FILLED)  # a card that was not read
    assert counts(watch.show(cv2.transform(picture, np.diag(lamp)))) == [("bean", 7, True), ("button", 3, True)]


def test_winnings_beside_a_bet_are_another_handful():
    watch, bet = BeanWatch(taught().beans(), table().picture), put(table().picture, WHITE_BEANS, 2, (300, 300))
    watch.show(bet)
    paid = lay(bet, WHITE_BEANS, [(350, 280), (350, 310), (350, 340)], SCALE, Random(1))
    assert counts(watch.show(paid)) == [("bean", 2, True), ("bean", 3, True)]


def test_buttons_that_touch_are_counted_and_a_heap_is_not():
    bare = table().picture
    picture = put(put(bare, BLUE_BUTTONS, 2, (200, 300), apart=19), BLUE_BUTTONS, 12, (600, 300), apart=9)
    pair, heap = BeanWatch(taught().beans(), bare).show(picture)
    assert (len(pair.colours), heap.counted) == (2, False)
    assert 12 in [len(colours) for colours, _ in heap.readings]


def test_a_printed_dot_is_no_bean_and_one_that_lay_there_at_first_leaves_no_blind_spot():
    dotted = put(table().picture, WHITE_BEANS, 4, (300, 300))
    watch = BeanWatch(taught().beans(), dotted)
    assert counts(watch.show(put(dotted, WHITE_BEANS, 1, (370, 300)))) == [("bean", 1, True)]
    assert watch.show(table().picture) == []
    assert counts(watch.show(dotted)) == [("bean", 4, True)]


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (lambda: put(Table().picture, WHITE_BEANS, 5, (240, 180)), "Lay one card"),
        (lambda: Table().deal("7S", (240, 180)).picture, "do not stand out"),
    ],
)
def test_a_lesson_that_cannot_be_learnt_says_why(picture, cause):
    recogniser = Recogniser(lessons=taught().lessons)
    with pytest.raises(UpcardError, match=cause):
        recogniser.teach_beans(picture(), "pebble")
    assert recogniser.lessons == taught().lessons


def test_a_kind_replaces_one_that_it_could_not_be_told_from():
    recogniser = Recogniser(lessons=taught().lessons)
    recogniser.teach_beans(shown(Table(), WHITE_BEANS), "pebble")
    assert [lesson.name for lesson in recogniser.lessons.beans] == ["button", "pebble"]


def test_lessons_of_format_2_open_and_only_beans_with_a_value_are_sought():
    lessons = Lessons.from_json(FORMAT_2.read_text("utf-8"))
    assert Lessons.from_json(lessons.to_json()) == lessons
    recogniser = Recogniser(lessons=lessons)
    recogniser.expect_colours(["red"])
    assert recogniser.beans() == []
    recogniser.expect_colours(["red", "bean"])
    assert [(kind.name, kind.area) for kind in recogniser.beans()] == [("bean", pytest.approx(133, rel=0.2))]


def refereed(game, heaped=False):
    night = StagedNight(game.replace("; ", "\n"), Rules(), Style(seed=3, chips="stacked"), long_side=1280)
    film = BeanFilm(night, felt(Random(1), *night.camera.size), WHITE_BEANS, heaped)
    text = night.table_text().replace("green = 25\n", "").replace("blue = 10\n", "").replace("red = 5", "bean = 5")
    [played] = Replay(parse_table(text), Recogniser(lessons=taught().lessons)).rounds(film.frames(5))
    return played.result.net, [(call.level, call.code) for call in played.result.calls], played.piles


def test_a_round_played_for_beans_is_settled_and_its_payment_checked():
    net, calls, piles = refereed("Ana 20: KS 9H paid 10; dealer: 10H 8C")
    assert (net, calls, piles) == ({"Ana": 20}, [("foul", "wrong_payout")], {"Ana": None})


def test_a_bet_in_a_heap_is_asked_about():
    _, calls, _ = refereed("Ana 45: KS 9H; dealer: 10H 8C", heaped=True)
    assert {level for level, _ in calls} == {"question"}
