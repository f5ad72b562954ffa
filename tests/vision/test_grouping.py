import math
from dataclasses import replace

from upcard.engine.cards import RANKS, SUITS
from upcard.vision.camera_model import CameraModel
from upcard.vision.geometry import minus, plus
from upcard.vision.recognition.grouping import group_corners
from upcard.vision.sight import Corner


def corner(name, card_at, which="top left", degrees=0, confidence=0.99, sure=0.999):
    """One index of a card 70 wide and 100 tall."""
    turn = math.radians(degrees + (180 if "bottom" in which else 0))
    on_right = which in ("top right", "bottom left")

    def place(x, y):
        return card_at[0] + x * math.cos(turn) - y * math.sin(turn), card_at[1] + x * math.sin(turn) + y * math.cos(
            turn
        )

    def odds(names, own):
        return tuple(sure if other == own else (1 - sure) / (len(names) - 1) for other in names)

    x = 28 if on_right else -28
    ranks, suits = odds(RANKS, name[:-1]), odds(SUITS, name[-1])
    halves = minus(place(0, 50), card_at), minus(place(-1.25 * x, 0), card_at)
    return Corner(place(x, -45), place(x, -23), card_at, halves, ranks, suits, confidence, float(on_right))


def grouped(*corners):
    return sorted((str(seen.card), len(seen.corners)) for seen in group_corners(list(corners)))


def test_opposite_corners_are_one_card():
    assert grouped(corner("8S", (0, 0), degrees=33), corner("8S", (0, 0), "bottom right", 33)) == [("8S", 2)]


def test_four_corners_are_one_card():
    places = ["top left", "top right", "bottom left", "bottom right"]
    assert grouped(*(corner("KH", (5, 5), which) for which in places)) == [("KH", 4)]


def test_a_corner_that_looks_for_its_card_on_the_wrong_side_still_joins_it():
    three = [corner("2S", (0, 0), which) for which in ("top left", "bottom left", "bottom right")]
    assert grouped(*three, corner("2S", (56, 0), "top left")) == [("2S", 4)]


def test_twins_of_a_two_corner_deck_stay_apart_when_one_index_lies_where_a_third_corner_would():
    whole = [corner("2S", (0, 0), which) for which in ("top left", "bottom right")]
    assert grouped(*whole, corner("2S", (56, 0), "top left")) == [("2S", 1), ("2S", 2)]


def test_a_doubtful_index_alone_in_the_picture_is_no_card():
    assert grouped(corner("7S", (0, 0), confidence=0.8)) == []


def test_a_doubtful_index_of_an_odd_size_is_no_card():
    sure = [corner(name, (100 * place, 0)) for place, name in enumerate(["2S", "3S", "4S"])]
    doubtful = corner("7H", (0, 300), confidence=0.6)
    assert len(grouped(*sure, doubtful)) == 4
    assert len(grouped(*sure, replace(doubtful, bottom=(doubtful.top[0], doubtful.top[1] + 44)))) == 3


def test_cascaded_twins_that_each_show_the_same_corner_are_two_cards():
    assert grouped(corner("8S", (0, 0)), corner("8S", (14, -4))) == [("8S", 1), ("8S", 1)]


def test_twins_keep_their_own_corners():
    corners = [corner("8S", at, which) for at in ((0, 0), (20, -20)) for which in ("top left", "bottom right")]
    assert sorted(tuple(map(round, seen.at)) for seen in group_corners(corners)) == [(0, 0), (20, -20)]


def test_distant_twins_are_not_joined_by_their_name():
    assert grouped(corner("8S", (0, 0)), corner("8S", (80, 0), "bottom right")) == [("8S", 1), ("8S", 1)]


def test_a_clear_corner_outvotes_a_misread_one():
    assert grouped(corner("8H", (0, 0)), corner("9H", (0, 0), "bottom right", sure=0.7)) == [("8H", 2)]


def test_two_clear_corners_that_disagree_leave_the_card_in_doubt():
    (seen,) = group_corners([corner("8H", (0, 0)), corner("9H", (0, 0), "bottom right")])
    assert seen.confidence < 0.6


def test_neighbours_in_a_fan_are_not_joined():
    assert grouped(corner("2C", (0, 0)), corner("KD", (10, 0), "bottom right", 8)) == [("2C", 1), ("KD", 1)]


def test_a_faint_corner_counts_only_with_another():
    faint = [corner("5D", (0, 0), which, confidence=0.4) for which in ("top left", "bottom right")]
    assert grouped(faint[0]) == []
    assert grouped(*faint) == [("5D", 2)]


def overshot(index, times=1.6):
    halves = tuple(plus((0, 0), half, times) for half in index.halves)
    return replace(index, centre=plus(index.top, minus(index.centre, index.top), times), halves=halves)


def test_two_ends_that_each_misjudge_the_cards_size_are_one_card():
    ends = overshot(corner("QS", (0, 0)), 1.7), overshot(corner("QS", (0, 0), "bottom right"), 0.7)
    assert grouped(*ends) == [("QS", 2)]


def test_pips_that_pass_for_the_indices_of_a_card_in_the_same_outline_are_dropped():
    ten = [corner("10C", (0, 0), which) for which in ("top left", "bottom right")]
    pips = [
        replace(corner("4C", (0, 0), which, confidence=0.9), top=(-20 * end, -38 * end), bottom=(-20 * end, 0))
        for which, end in (("top left", 1), ("bottom right", -1))
    ]
    assert grouped(*ten, *pips) == [("10C", 2)]


def test_a_lone_corner_that_overshoots_is_given_a_card_of_the_tables_size():
    (seen,) = group_corners([overshot(corner("QS", (0, 0)))], CameraModel.overhead(100))
    assert math.dist(seen.at, (0, 0)) < 1


def test_a_card_stays_whole_under_a_camera_model_that_is_wrong():
    ends = [corner("QS", (0, 0), which) for which in ("top left", "bottom right")]
    assert group_corners(ends, CameraModel.overhead(62)) == group_corners(ends)


def test_opposite_corners_give_the_outline_its_true_size():
    (seen,) = group_corners([overshot(corner("QS", (0, 0), which), 1.15) for which in ("top left", "bottom right")])
    assert [round(math.hypot(*half)) for half in seen.halves] == [50, 35]
