"""Chips keep their identity through misses and misreadings."""

import math

import pytest

from upcard.engine.cards import RANKS, SUITS, Card
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import lying
from upcard.vision.geometry import is_a_gap, ring
from upcard.vision.look import Cover, Look, Reach
from upcard.vision.sight import ChipStack, Corner, SeenCard, Sight

AT, RADIUS = (100, 100), 22


class Place:
    """One chip's place on the table, and a tracker that is shown it."""

    def __init__(self):
        self.tracker, self.seconds = Tracker(), 10.0
        self.changed_at, self.reached_at, self.covered = 10.0, 9.8, Cover.KNOWN
        self.label_like_table = False
        self.radius, self.cards = RADIUS, ()

    def show(self, *colours, cover=Cover.KNOWN, changed=False, handled=False, confidence=0.95, looks=1, at=AT):
        for _ in range(looks):
            self.seconds += 0.4
            self.covered = cover
            self.changed_at = self.seconds if changed or handled else self.changed_at
            self.reached_at = self.seconds - 0.2 if handled else self.reached_at
            chips = (ChipStack(at, self.radius, colours, confidence, True),) if colours else ()
            self.tracker.update(Look(self.seconds, Sight(self.cards, chips=chips), self, 100))
            changed = handled = False
        return self

    def history(self):
        return [(chip.colours, chip.gone is not None) for chip in self.tracker.chips if chip.believed]

    def on_label(self, at):
        return self.label_like_table and math.dist(at, AT) < RADIUS / 2

    def was_read(self, at):
        return True

    def cover(self, at):
        return Cover.BARE if self.on_label(at) else self.covered

    def changed(self, at):
        return 0.0 if self.on_label(at) else self.changed_at

    def last_reach(self, at):
        return Reach(self.reached_at, (0, 0))


def test_a_chip_that_seemed_to_vanish_and_shows_again_is_one_chip():
    place = Place().show("blue", looks=2).show(cover=Cover.BARE, looks=10).show("blue")
    assert place.history() == [(("blue",), False)]


@pytest.mark.parametrize("handled", [False, True])
def test_a_plain_chip_whose_place_looks_bare_has_gone_only_if_something_happened_there(handled):
    place = Place().show("blue", handled=True, confidence=0.99).show(cover=Cover.BARE, handled=handled)
    assert place.history() == [(("blue",), handled)]


def test_a_misreading_under_a_passing_arm_is_forgotten():
    place = Place().show("green", looks=2).show("blue", handled=True).show("green", handled=True)
    assert place.history() == [(("green",), False)]


def test_chips_that_nobody_touched_do_not_change_with_the_light():
    place = Place().show("red", looks=3).show("red", "red", changed=True)
    assert place.history() == [(("red",), False)]


def test_a_chip_put_on_another_makes_a_new_stack():
    place = Place().show("red", looks=3).show("red", "red", handled=True, looks=2)
    assert place.history() == [(("red",), True), (("red", "red"), False)]


def test_the_next_bet_in_the_same_place_is_another_chip():
    place = Place().show("red", looks=2).show(cover=Cover.BARE, handled=True, looks=10).show("red", handled=True)
    assert place.history() == [(("red",), True), (("red",), False)]


def test_a_label_of_the_tables_colour_hides_neither_its_coming_nor_its_staying():
    place = Place()
    place.label_like_table = True
    (chip,) = lying(place.show("blue", handled=True, looks=2).show(cover=Cover.UNKNOWN, looks=3).tracker.chips)
    assert chip.since > 10


def test_a_chip_taken_from_a_table_that_never_looks_bare_has_gone():
    place = Place().show("blue", looks=2).show(cover=Cover.UNKNOWN, handled=True)
    assert place.tracker.due(place.seconds + 0.4)
    assert place.show(cover=Cover.UNKNOWN).history() == [(("blue",), True)]


def test_a_design_that_is_recognised_only_now_and_then_is_believed_but_not_sure():
    place = Place().show("blue").show(cover=Cover.UNKNOWN, looks=8)
    assert not place.history()
    (chip,) = lying(place.show("blue").tracker.chips)
    assert not chip.sure


def test_an_arm_that_passed_earlier_does_not_explain_a_change_of_light():
    place = Place().show("green", looks=3)
    place.reached_at, place.seconds = place.seconds + 0.1, place.seconds + 2
    assert place.show("blue", changed=True).history() == [(("green",), False)]


def test_a_chip_half_under_a_resting_arm_is_not_a_second_chip():
    place = Place().show("blue", looks=2).show("red", cover=Cover.HIDDEN, handled=True, looks=8, at=(112, 112))
    assert place.history() == [(("blue",), False)]


def test_a_faint_chip_that_is_gone_in_a_second_was_only_passing():
    place = Place().show("blue", handled=True, confidence=0.68, looks=2).show(cover=Cover.HIDDEN)
    assert [chip.fleeting for chip in place.show(cover=Cover.BARE, changed=True).tracker.chips] == [True]


def test_half_a_stack_beside_a_resting_arm_is_no_other_stack():
    place = Place().show("blue", "blue", looks=2)
    place.radius = 0.6 * RADIUS
    place.show(*["blue"] * 5, handled=True, looks=3, at=(91, 100))
    (chip,) = place.tracker.chips
    assert (chip.colours, chip.steady, chip.at) == (("blue", "blue"), True, AT)


@pytest.mark.parametrize(("put_down", "since"), [(True, 20.4), (False, 10.0)])
def test_a_chip_first_seen_under_a_hand_is_dated_by_its_place_once_the_hand_has_gone(put_down, since):
    place = Place()
    place.seconds = 20.0
    assert place.show("blue", cover=Cover.HIDDEN).history() == []
    (chip,) = lying(place.show("blue", handled=put_down).tracker.chips)
    assert chip.since == pytest.approx(since)


def test_a_chip_that_changes_colour_with_no_arm_seen_may_have_another_on_top_until_it_reads_as_before():
    place = Place().show("green", looks=8)
    (chip,) = place.show("blue", changed=True).tracker.chips
    assert (chip.colours, chip.may_be_topped) == (("green",), True)
    assert not place.show("green").tracker.chips[0].may_be_topped
    assert not place.show("blue").tracker.chips[0].may_be_topped


def test_a_chip_that_a_card_is_pushed_over_has_not_gone_until_the_table_shows():
    place = Place().show("blue", looks=2)
    ranks, suits = (tuple(float(name == names[0]) for name in names) for names in (RANKS, SUITS))
    corner = Corner((82, 57), (82, 77), (110, 100), ((0, 50), (35, 0)), ranks, suits, 0.99)
    place.cards = (SeenCard(Card(RANKS[0], SUITS[0]), 0.99, corner.centre, (corner,)),)
    assert place.show(handled=True, looks=3).history() == [(("blue",), False)]
    place.cards = ()
    assert place.show(cover=Cover.BARE, handled=True).history() == [(("blue",), True)]


def test_a_chip_put_down_where_the_cloth_once_passed_for_one_is_believed_at_once_and_dated_from_then():
    place = Place().show("blue", confidence=0.3).show(looks=5).show("blue", handled=True)
    assert [chip.since for chip in lying(place.tracker.chips)] == [place.seconds]


def test_a_chip_that_has_read_as_two_colours_is_not_replaced_when_it_reads_as_the_other_again():
    place = Place().show("green", looks=2).show("blue", looks=6).show("green", handled=True, looks=2)
    assert place.history() == [(("blue",), False)]
    assert not place.tracker.chips[0].steady


def test_the_table_between_three_chips_is_a_gap_and_a_chip_at_the_end_of_a_row_is_not():
    assert is_a_gap((0, 0), 20, ring((0, 0), 26, 3))
    assert not is_a_gap((0, 0), 20, [(40, 0), (80, 0)])


def test_the_table_between_four_chips_that_do_not_touch_is_a_gap_too():
    assert is_a_gap((0, 0), 22, ring((0, 0), 39, 4))
