"""Sightings that must, and must not, become another card."""

from dataclasses import replace

import pytest
from support.looks import BOTTOM, TOP, Table, seen

from upcard.engine.cards import read_card
from upcard.vision.following.tracks import lying
from upcard.vision.look import Cover, Look, Patch, Reach
from upcard.vision.sight import SeenCard, Sight


def test_a_card_misread_on_its_way_down_is_not_left_under_itself():
    table = Table().show(seen("7S", -13, -10), dealt=True, held=True).deal(seen("7C"), after=0.3)
    assert table.show(seen("7C"), after=2).names() == ["7C"]


def test_a_half_covered_index_is_no_second_card_however_it_reads():
    halves = seen("10C", ends=[TOP]), seen("4C", 4, 4, ends=[BOTTOM])
    assert Table().deal(seen("10C")).show(*halves).show(*halves).names() == ["10C"]


def test_a_card_laid_squarely_on_another_is_another_card():
    assert Table().deal(seen("KS")).deal(seen("9S", 1, 1), after=4).names() == ["KS", "9S"]


def test_a_card_laid_almost_on_another_counts_though_each_shows_one_corner():
    both = seen("3H", ends=[BOTTOM]), seen("5H", -6, -8, ends=[TOP])
    assert Table().deal(seen("3H")).deal(*both).names() == ["3H", "5H"]


def test_a_card_that_is_soon_all_but_buried_stays():
    assert Table().deal(seen("4H")).deal(seen("QC", 25, 25), after=1.4).names() == ["4H", "QC"]


def test_a_card_that_paused_over_one_seat_and_landed_at_another_is_one_card():
    table = Table().deal(seen("6D")).show(seen("6D", 400), seen("9C", 20), after=0.6, dealt=True)
    assert table.names() == ["6D", "9C"]


def test_a_card_that_paused_was_never_dealt_there_though_its_place_is_seen_bare_only_later():
    table = Table().show(seen("JH"), dealt=True)
    table.read_from = 200
    table.show(seen("JH", 400), after=1, dealt=True)
    table.read_from, table.cover = -200, lambda at: Cover.BARE if at[0] < 200 else Cover.KNOWN
    assert not table.show(seen("JH", 400), after=0.7).tracker.cards[0].believed


def test_a_card_that_is_swept_from_heap_to_heap_was_still_dealt():
    table = Table().deal(seen("3S")).deal(seen("3S", 300), after=9)
    dealt, swept = table.tracker.cards
    swept.inherit(dealt)
    table.show(seen("3S", 600), after=0.6, dealt=True)
    assert swept.believed


def test_a_faint_index_in_the_pattern_of_the_cloth_is_no_card():
    faint = seen("7H", ends=[TOP], confidence=0.6)
    assert Table().show(faint).show(faint).names() == []
    assert Table().deal(faint).names() == ["7H"]


def test_a_poorly_read_scrap_at_the_edge_of_a_card_is_no_card():
    scrap = seen("QH", 60, 10, ends=[TOP], confidence=0.4)
    assert Table().deal(seen("QS"), scrap).show(seen("QS"), scrap).names() == ["QS"]


def test_a_half_covered_index_does_not_move_its_card():
    misplaced = replace(seen("5S", ends=[BOTTOM], confidence=0.7), at=(30, 0))
    table = Table().deal(seen("5S")).deal(seen("6H", 8, -14), misplaced)
    assert [track.at for track in lying(table.tracker.cards)] == [(0, 0), (8, -14)]


def test_a_card_whose_twin_was_dealt_next_is_not_withdrawn_when_the_sweep_covers_it():
    table = Table().deal(seen("4S"))
    table.read_from = 200
    table.deal(seen("4S", 400), after=0.6)
    table.read_from = -200
    table.show(seen("KC", 30, 30), seen("4S", 400), after=20, dealt=True)
    assert table.names() == ["4S", "4S", "KC"]


def test_a_twin_first_taken_for_a_nudge_is_dealt_from_when_it_landed():
    under, over = seen("4C", ends=[TOP]), seen("4C", 22, 20)
    table = Table().deal(seen("4C")).deal(over, after=5)
    landed = table.changed_at
    table.show(under, over, after=1.5, dealt=True).show(under, seen("4C", 22, 20, ends=[BOTTOM])).show(under, over)
    assert table.names() == ["4C", "4C"]
    assert [track.since for track in table.tracker.cards][1:] == [landed]


@pytest.mark.parametrize("ends", [[TOP], [TOP, BOTTOM]], ids=["half covered", "whole"])
def test_a_twin_that_only_pauses_over_its_namesake_leaves_no_card_behind(ends):
    under, cover, passing = seen("JH", ends=ends), seen("10H", 30, 25), seen("JH", 12, 17)
    table = Table().deal(seen("JH")).deal(under, cover, after=5)
    table.show(passing, after=3).show(under, passing, after=0.2)
    table.deal(under, cover, after=0.5)
    assert table.names() == ["JH", "10H"]


def test_a_twin_that_pauses_where_its_namesake_lay_long_ago_was_not_under_it_all_along():
    nudged = seen("QC", 22, 20)
    table = Table().deal(seen("QC")).deal(nudged, after=3)
    table.show(nudged, seen("QC", ends=[TOP]), after=6, dealt=True, held=True)
    table.show(nudged, after=0.7, dealt=True).deal(nudged, seen("QC", 300), after=0.3)
    assert [track.at for track in lying(table.tracker.cards)] == [(22, 20), (300, 0)]


def test_a_card_nudged_out_of_the_region_that_was_read_has_its_old_place_read_next():
    table = Table().deal(seen("9C"))
    table.read_from = 10
    table.deal(seen("9C", 35), after=5)
    assert [track.at for track in table.tracker.due(table.seconds)] == [(0, 0)]


def test_two_black_queens_that_are_nudged_together_do_not_change_places():
    table = Table().deal(seen("QS", 22, -18)).deal(seen("QS", 22, -18), seen("QC"))
    table.deal(seen("QS", -5, -18, ends=[TOP]), seen("QC", -27, 0), after=5)
    assert [(str(track.card), track.at) for track in lying(table.tracker.cards)] == [
        ("QS", (-5, -18)),
        ("QC", (-27, 0)),
    ]


def test_an_index_that_the_next_card_half_covers_is_no_third_card_when_it_shows_again():
    clear, top = seen("10D", ends=[BOTTOM]), seen("8C", 15, -20)
    table = Table().deal(seen("10D")).show(clear, top, after=5, dealt=True)
    assert table.deal(clear, top, seen("AD", ends=[TOP]), after=0.2).names() == ["10D", "8C"]


def test_corners_that_put_their_cards_middle_on_the_wrong_side_are_still_that_card():
    corner = seen("AS", ends=[TOP])
    mirrored = replace(corner, at=(-56, 0), corners=(replace(corner.corners[0], centre=(-56, 0)),))
    table = Table().deal(seen("AS")).show(mirrored, held=True).show(mirrored, held=True).show(seen("AS"), mirrored)
    assert [track.trail[1:] for track in table.tracker.cards] == [[]]


def four_cornered(name, x=0, y=0):
    card = seen(name, x, y)
    mirrored = (
        replace(end, top=(2 * x - end.top[0], end.top[1]), bottom=(2 * x - end.bottom[0], end.bottom[1]), on_right=1)
        for end in card.corners
    )
    return replace(card, corners=(*card.corners, *mirrored))


def test_a_stray_corner_of_a_four_corner_card_is_no_twin():
    table = Table().deal(four_cornered("3S"))
    assert table.deal(four_cornered("3S"), seen("3S", -45, -30, ends=[TOP])).names() == ["3S"]


def test_a_twin_laid_on_a_four_corner_card_counts():
    table = Table().deal(four_cornered("3S"))
    assert table.deal(seen("3S", ends=[TOP]), four_cornered("3S", 30, 25)).names() == ["3S", "3S"]


def test_a_card_of_one_rank_and_colour_on_a_four_corner_card_counts_though_few_corners_are_read():
    def corners(card, *numbers):
        return replace(card, corners=tuple(card.corners[number] for number in numbers))

    lower, upper = four_cornered("4C"), four_cornered("4S", 30, -20)
    table = Table().deal(four_cornered("KD", 300)).deal(corners(lower, 0, 1, 2))
    table.deal(corners(lower, 0, 3), replace(corners(upper, 2), at=(16, -12)))
    assert table.deal(corners(upper, 0, 3)).names()[-2:] == ["4C", "4S"]


@pytest.mark.parametrize(("held", "shifts"), [(True, 0), (False, 1)])
def test_a_card_that_shifts_before_the_dealer_lets_go_of_it_hides_no_twin(held, shifts):
    table = Table()
    table.last_reach = lambda at: Reach(table.changed_at, (0, -900))
    table.show(seen("AS"), dealt=True, held=held).show(seen("AS"), held=held).deal(seen("AS", 5, 7), after=0.4)
    assert [len(track.shifted_at) for track in table.tracker.cards] == [shifts]


def test_an_index_that_is_all_but_covered_is_no_second_card_though_it_misplaces_the_middle():
    scrap = seen("AS", ends=[TOP])
    scrap = replace(scrap, at=(9, -12), corners=(replace(scrap.corners[0], centre=(9, -12)),))
    table = Table().deal(seen("JC")).deal(seen("JC", ends=[BOTTOM]), scrap, seen("4D", 25, -20))
    assert table.names() == ["JC", "4D"]


def test_two_doubtful_corners_on_a_whole_cards_face_are_no_second_card():
    pips = seen("QD", 2, 1, confidence=0.32)
    assert Table().deal(seen("9D"), pips).show(seen("9D"), pips).names() == ["9D"]


@pytest.mark.parametrize(("neighbours", "cards_seen"), [([seen("5C", 300)], 1), ([], 2)], ids=["in play", "swept"])
def test_a_card_that_is_back_to_the_pixel_never_left_unless_the_table_was_cleared(neighbours, cards_seen):
    table = Table().deal(seen("JH"), *neighbours)
    table.cover = lambda at: Cover.BARE if at[0] < 150 else Cover.KNOWN
    table.show(*neighbours, dealt=True).deal(seen("JH"), *neighbours, after=6)
    assert sum(str(track.card) == "JH" for track in table.tracker.cards) == cards_seen


def test_two_four_corner_jacks_that_are_turned_up_together_are_two_cards():
    assert Table().deal(four_cornered("JC"), seen("JS", -47, -5)).names() == ["JC", "JS"]


@pytest.mark.parametrize(("arm_from", "cards"), [((0, 900), 1), ((0, -900), 2)], ids=["nudged", "dealt"])
def test_a_card_whose_suit_reads_otherwise_is_a_new_one_only_if_the_dealer_brought_it(arm_from, cards):
    table = Table()
    table.last_reach = lambda at: Reach(table.changed_at, (0, -900))
    table.deal(seen("8S"))
    table.last_reach = lambda at: Reach(table.changed_at, arm_from)
    assert len(table.deal(seen("8C", -12, 23), after=4).names()) == cards


def test_a_card_of_the_same_rank_laid_askew_on_another_counts_though_one_index_falls_on_the_old_one():
    queen = seen("QS")
    far = replace(queen.corners[1], top=(38, 36), bottom=(34, 16))
    table = Table()
    table.last_reach = lambda at: Reach(table.changed_at, (0, -900))
    table.deal(seen("QC")).deal(replace(queen, at=(4, -3), corners=(queen.corners[0], far)), after=4)
    assert table.names() == ["QC", "QS"]


def test_the_ends_of_two_cards_that_were_read_as_one_card_are_two():
    corners = (*seen("8H", ends=[TOP]).corners, *seen("JH", 11, 5, ends=[BOTTOM]).corners)
    mixed = SeenCard(read_card("8H"), 0.54, (5, 2), corners)
    assert Table().deal(seen("8H")).deal(mixed, after=4).names() == ["8H", "JH"]


def test_a_card_on_a_pale_table_has_not_left_when_the_next_hides_its_indices():
    table = Table().deal(seen("5S"))
    table.cover = lambda at: Cover.BARE if at[0] < -5 else Cover.KNOWN
    table.changed = lambda at: table.changed_at if at[0] > -5 else 0.0
    assert table.deal(seen("4D", 25), after=6).names() == ["5S", "4D"]


def test_a_misread_index_that_is_nudged_with_the_card_over_it_is_no_new_card():
    table = Table().deal(seen("5S")).deal(seen("5S", ends=[TOP]), seen("4D", 20, 10))
    nudged = seen("8S", -20, -12, ends=[TOP], confidence=0.6), seen("4D", 0, -2)
    assert table.deal(*nudged, after=4).names() == ["5S", "4D"]


def test_a_black_five_laid_almost_on_a_red_one_is_another_card():
    ends = seen("5S", -6, -8, ends=[TOP]).corners + seen("5H", ends=[BOTTOM]).corners
    as_one = replace(seen("5S", -3, -4, confidence=0.56), corners=ends)
    assert Table().deal(seen("5H")).deal(as_one, after=5).names() == ["5H", "5S"]


def test_an_index_seen_once_as_a_card_lands_is_not_taken_to_lie_under_that_card():
    hand = seen("QD", ends=[TOP]), seen("3D", 22, 27)
    table = Table().deal(seen("QD")).show(*hand, seen("9D", 4, 8, ends=[BOTTOM], confidence=0.92), after=2, dealt=True)
    assert table.show(*hand).names() == ["QD", "3D"]


@pytest.mark.parametrize(("confidence", "names"), [(0.92, ["5D", "3C"]), (0.99, ["5D", "QD", "3C"])])
def test_an_index_cut_off_by_the_next_card_is_another_card_only_if_it_reads_plainly(confidence, names):
    hand = seen("5D", ends=[BOTTOM]), seen("QD", 5, 5, ends=[TOP], confidence=confidence), seen("3C", 22, 20)
    assert Table().deal(seen("5D")).deal(*hand, after=5).names() == names


def test_a_twin_that_covers_the_last_index_of_a_split_card_is_not_that_card_sliding_out():
    table = Table().deal(seen("4D", 0, 30)).deal(seen("4D"), after=5)
    table.deal(seen("4D", ends=[TOP]), seen("7H", 25, 20))
    assert table.deal(seen("7H", 25, 20), seen("4D", -45, -40)).names() == ["4D", "7H", "4D"]


def test_a_card_is_as_new_as_the_middle_of_its_index_though_both_ends_fell_on_white():
    table, card = Table().deal(seen("KS", 300)), seen("2D", ends=[TOP])
    table.changed = lambda at: table.changed_at if at == card.corners[0].at else 0.0
    table.deal(seen("KS", 300), card, after=9)
    assert table.tracker.cards[-1].since == table.changed_at


def test_the_last_corners_of_two_known_eights_are_not_joined_into_one_card():
    table = Table().deal(seen("8H")).deal(seen("8H", ends=[TOP]), seen("8D", 90, 40), after=4)
    table.deal(seen("8H", ends=[TOP]), seen("8D", 30, 25, ends=[BOTTOM]), after=4)
    assert [(str(track.card), track.at) for track in lying(table.tracker.cards)] == [("8H", (0, 0)), ("8D", (30, 25))]


def test_a_twin_that_leaves_one_index_of_its_namesake_showing_is_noted_as_a_shift():
    table = Table()
    table.last_reach = lambda at: Reach(table.changed_at, (0, -900))
    both = replace(seen("2S", 3, 4), corners=seen("2S", ends=[TOP]).corners + seen("2S", 6, 8, ends=[BOTTOM]).corners)
    (track,) = table.deal(seen("2S")).deal(both, after=4).tracker.cards
    assert track.shifted_at == [table.changed_at]


def test_a_card_that_a_bump_shifts_and_whose_suit_reads_otherwise_is_the_same_card():
    table = Table().deal(seen("KS"))
    table.last_reach = lambda at: None
    assert len(table.deal(seen("KC", -3, 2, confidence=0.93), after=4).names()) == 1


def test_a_misread_index_at_the_edge_of_the_next_card_is_no_card_though_it_misplaces_the_middle():
    hand = seen("AS", ends=[TOP]), seen("2H", 30, -15), replace(seen("AH", -3, -6, [BOTTOM], 0.85), at=(-14, -7))
    assert Table().deal(seen("AS")).deal(*hand, after=4).names() == ["AS", "2H"]


def test_the_other_two_corners_of_a_card_are_no_second_card_however_they_read():
    misread = replace(four_cornered("QS"), corners=four_cornered("QS").corners[2:], confidence=0.96)
    assert Table().deal(seen("6C"), misread).names() == ["6C"]


@pytest.mark.parametrize("arm", [False, True], ids=["a card", "a hand"])
def test_something_pale_beside_a_card_is_not_let_go_while_an_arm_lies_across_that_card(arm):
    table = Table().deal(seen("7C"))
    table.cover = lambda at: Cover.HIDDEN if arm and at[1] < -55 else Cover.KNOWN
    table.tracker.update(Look(20, Sight((seen("7C"),)), table, 100, (Patch((50, 45), like_card=True),)), twins=True)
    assert [patch.let_go for patch in table.tracker.patches] == [not arm]


def test_an_index_that_the_next_hand_half_covers_is_no_card_though_it_looks_the_other_way():
    corner = seen("9S", ends=[BOTTOM], confidence=0.91)
    mirrored = replace(corner, at=(66, -8), corners=(replace(corner.corners[0], centre=(66, -8)),))
    assert Table().deal(seen("4S")).deal(mirrored, seen("3H", 65, 50, ends=[BOTTOM]), after=4).names() == ["4S", "3H"]


def test_a_card_laid_later_counts_though_the_side_of_the_one_below_puts_its_middle_in_the_same_place():
    table, over = Table().deal(four_cornered("8H")), replace(four_cornered("QC"), confidence=0.98)
    under = replace(four_cornered("8H"), corners=four_cornered("8H").corners[::2])
    assert table.deal(under, replace(over, corners=over.corners[1::2]), after=4).names() == ["8H", "QC"]


def test_the_far_end_of_a_card_that_was_misread_once_in_the_hand_is_dismissed():
    ends = seen("9S", ends=[TOP]), seen("7S", -6, 0, ends=[BOTTOM], confidence=0.88)
    table = Table().deal(seen("2H", 60, 60)).show(*ends, seen("2H", 60, 60), after=4, dealt=True, held=True)
    table.show(seen("9S"), seen("2H", 78, 60), after=0.2).show(seen("9S"), seen("2H", 78, 60), after=2)
    assert not any(track.believed for track in table.tracker.cards if str(track.card) == "7S")


def test_a_black_king_laid_askew_on_the_other_is_not_joined_to_its_last_corner():
    old = seen("KS", ends=[TOP])
    over = replace(seen("KC", 5, 20), corners=four_cornered("KC", 5, 20).corners[2:])
    assert Table().deal(seen("KS")).deal(over, old, after=4).names() == ["KS", "KC"]


def test_a_card_whose_coming_changed_nothing_that_was_noticed_came_with_the_last_arm():
    table = Table()
    table.last_reach = lambda at: Reach(table.seconds - 0.2, (0, 0))
    (card,) = table.show(seen("9S")).tracker.cards
    assert card.since == pytest.approx(table.seconds - 0.2)


@pytest.mark.parametrize(
    ("lying_now", "names"),
    [
        pytest.param([seen("10H", -10, -28)], ["10H", "4H", "10H"], id="on top of the next card"),
        pytest.param([seen("10H", -10, -28, ends=[BOTTOM]), seen("4H", -30, -48)], ["10H", "4H"], id="still under it"),
    ],
)
def test_a_card_cannot_be_nudged_to_the_top_of_its_hand(lying_now, names):
    table = Table().deal(seen("10H")).deal(seen("10H", ends=[BOTTOM]), seen("4H", -20, -20))
    table.last_reach = lambda at: Reach(table.changed_at, (0, -900))
    for card in table.tracker.cards:
        card.brought = Reach(0, (0, -900))
    assert table.deal(*lying_now, after=4).names() == names


def test_an_index_that_was_misread_for_a_while_is_no_card_once_its_own_card_shows_whole_again():
    torn = seen("KC", ends=[TOP]), seen("2C", -2, 7, ends=[BOTTOM], confidence=0.78)
    table = Table().show(seen("KC"), dealt=True).show(*torn).show(*torn)
    assert table.show(seen("KC"), after=5).names() == ["KC"]


def test_a_card_carried_across_a_hand_does_not_drag_what_it_covers():
    table = Table().deal(seen("QH"))
    table.cover = lambda at: Cover.HIDDEN if at[1] < -60 else Cover.KNOWN  # the fingers hold its far end
    for x in (0, 25):
        table.show(seen("AH", x, -14), after=0.3, dealt=True)
    assert [(str(track.card), track.at) for track in table.tracker.cards] == [("QH", (0, 0)), ("AH", (25, -14))]


def test_a_rank_that_reads_plainly_with_a_pip_of_the_card_on_top_is_no_second_card():
    lower, upper = seen("AH", ends=[BOTTOM]), seen("2S", -30, 18)
    borrowed = seen("AS", 1, 8, ends=[TOP], confidence=0.98)
    table = Table().deal(seen("AH")).deal(lower, upper)
    assert table.deal(upper, borrowed, seen("5C", 90, 90), lower, after=3).names() == ["AH", "2S", "5C"]


def test_a_rank_borrows_no_pip_from_a_card_that_lands_in_the_same_look():
    lower, borrowed = seen("AH", ends=[BOTTOM]), seen("AS", 1, 8, ends=[TOP], confidence=0.98)
    assert Table().deal(seen("AH")).deal(seen("2S", -30, 18), borrowed, lower).names() == ["AH", "2S"]


def test_a_card_that_lands_just_beside_where_it_paused_is_one_card_though_an_end_is_then_misread():
    ends = seen("8S", 6, 14, ends=[TOP]).corners + seen("6S", 6, 14, ends=[BOTTOM]).corners
    landed = replace(seen("8S", 6, 14, confidence=0.63), corners=ends)
    table = Table().show(seen("6S"), dealt=True, held=True).deal(landed, after=0.8).show(landed, after=2)
    assert len(table.names()) == 1


def test_a_card_has_left_its_hand_when_the_one_beneath_it_shows_whole_again():
    table = Table().deal(seen("9S")).deal(seen("9S", ends=[TOP]), seen("9D", 15, 25))
    assert table.deal(seen("9S"), after=3).names() == ["9S"]


@pytest.mark.parametrize(("changed", "names"), [(False, ["8S"]), (True, [])])
def test_a_card_that_is_missed_on_a_pale_table_has_left_only_if_its_place_changed(changed, names):
    table = Table().deal(seen("8S"))
    table.cover = lambda at: Cover.BARE
    assert table.show(dealt=changed).names() == names


def test_a_twin_dealt_where_a_card_was_just_split_from_is_a_new_card():
    table = Table().deal(seen("6D"))
    table.cover = lambda at: Cover.BARE if at[1] > -100 else Cover.KNOWN
    table.deal(seen("6D", 0, -200)).deal(seen("6D", 0, -200), seen("6D", 4, 3), after=1)
    assert min(track.since for track in lying(table.tracker.cards)) > table.tracker.cards[0].seen_at


def test_a_cards_place_is_read_again_when_its_namesake_shows_a_split_away():
    table = Table().deal(seen("3H", -110))
    table.read_from = -50
    table.show(seen("3H"), after=5, dealt=True)
    assert table.tracker.cards[0] in table.tracker.due(table.seconds)


def test_one_corner_of_a_card_gathered_onto_another_puts_no_doubt_on_it():
    table, swept = Table().deal(seen("3C")), seen("8H", 1, 1, ends=[TOP])
    (track,) = table.deal(swept).show(swept).tracker.cards
    assert track.sure


def test_a_card_turned_up_where_its_back_once_passed_for_an_index_is_believed_at_once_and_dated_from_then():
    table = Table().show(seen("2H", ends=[TOP], confidence=0.28), dealt=True)
    for _ in range(4):
        table.show(after=2)
    (card,) = lying(table.deal(seen("7C")).tracker.cards)
    assert (str(card.card), card.since) == ("7C", table.changed_at)


@pytest.mark.parametrize(("under", "names"), [("3S", ["3", "8"]), ("9S", ["3", "8", "9"])])
def test_a_plain_index_that_is_nudged_with_the_card_over_it_is_no_new_card_if_only_its_suit_differs(under, names):
    table = Table().deal(seen("3C")).deal(seen("3C", ends=[TOP]), seen("8D", 20, 12))
    table.deal(seen(under, 24, 7, ends=[TOP], confidence=0.97), seen("8D", 41, 13), after=4)
    assert [name[:-1] for name in table.names()] == names


@pytest.mark.parametrize(("ends", "names"), [((TOP, BOTTOM), ["QS"]), ((TOP,), [])])
def test_two_plain_indices_of_one_rank_are_a_card_though_no_arm_was_seen_and_its_suit_is_in_doubt(ends, names):
    table = Table()
    table.last_reach = lambda at: None
    assert table.deal(seen("QS", ends=ends, confidence=0.58)).names() == names


def test_a_card_that_reads_otherwise_under_a_resting_hand_is_the_same_card():
    cut_off = seen("3C", ends=[TOP]).corners + seen("8C", ends=[BOTTOM]).corners
    sighting = replace(seen("3C"), corners=(*cut_off, seen("3C", 56, 0, ends=[TOP]).corners[0]))
    whole = replace(seen("8C"), corners=seen("8C").corners + seen("8C", 56, 0, ends=[TOP]).corners)
    table = Table().deal(whole).show(sighting, dealt=True)
    assert table.show(sighting).show(sighting, after=2).names() == ["8C"]


def test_an_index_that_is_misplaced_by_its_covered_pip_does_not_free_the_other_end_to_be_a_new_card():
    halves = seen("9S", 3, -5, ends=[TOP], confidence=0.83), seen("QC", 0, 1, ends=[BOTTOM], confidence=0.53)
    halves = replace(halves[0], at=(1, -16)), halves[1]
    table = Table().deal(seen("9C")).deal(seen("8H", -30, 18), *halves)
    assert table.show(seen("8H", -30, 18), *halves).names() == ["9C", "8H"]


@pytest.mark.parametrize(("dealt", "names"), [(False, ["5D"]), (True, ["5D", "QD"])])
def test_an_index_all_but_on_a_known_one_is_another_card_only_if_its_place_has_just_changed(dealt, names):
    both = seen("5D", ends=[TOP]), replace(seen("QD", 2, 6, ends=[BOTTOM], confidence=0.95), at=(8, 14))
    assert Table().deal(seen("5D")).show(*both, after=15, dealt=dealt).show(*both).names() == names


@pytest.mark.parametrize(("changed", "names"), [(False, ["7H"]), (True, [])])
def test_a_card_half_under_an_arm_has_left_only_if_its_bare_half_has_changed(changed, names):
    table = Table().deal(seen("7H"))
    table.cover = lambda at: Cover.BARE if at[0] > 5 else Cover.HIDDEN
    table.changed = lambda at: table.changed_at if changed or at[0] <= 5 else 0.0
    assert table.show(after=4, dealt=True).names() == names


def test_a_card_whose_place_never_changed_did_not_slide_to_where_its_twin_was_dealt():
    table = Table().deal(seen("QH"))
    dealt_at = table.seconds
    table.changed = lambda at: table.changed_at if at[0] > 50 else 0.0
    table.show(seen("QH", 100), after=5, dealt=True).show(seen("QH"), seen("QH", 100))
    first, twin = table.tracker.cards
    assert [at for _, at in first.trail] == [(0, 0)]
    assert twin.at == (100, 0)
    assert twin.since > dealt_at + 4


@pytest.mark.parametrize(("arm_from", "cards"), [((0, -900), 2), ((0, 900), 1)], ids=["dealer", "player"])
def test_a_card_that_its_player_pushes_is_the_same_card_though_it_reads_unsurely_under_the_hand(arm_from, cards):
    table = Table()
    table.last_reach = lambda at: Reach(table.changed_at, (0, -900))
    table.deal(seen("8S"))
    table.last_reach = lambda at: Reach(table.changed_at, arm_from)
    table.show(seen("8C", -28, 0, confidence=0.76), after=4, dealt=True, held=True)
    assert len(table.tracker.cards) == cards


@pytest.mark.parametrize(("ago", "brought"), [(0.2, True), (6, False)])
def test_an_arm_that_came_long_before_a_card_did_not_bring_it(ago, brought):
    table = Table()
    table.last_reach = lambda at: Reach(table.changed_at - ago, (0, 900))
    assert bool(table.deal(seen("8S")).tracker.cards[0].brought) == brought


def test_a_card_that_was_misread_as_it_landed_is_not_kept_under_itself():
    table = Table().show(seen("JD", confidence=0.4), dealt=True)
    table.show(seen("5D", -5, -2, ends=(TOP,)), seen("QD", -3, -4, ends=(BOTTOM,), confidence=0.41))
    table.show(seen("5D", -7, -2), seen("QD", 5, 4, ends=(BOTTOM,), confidence=0.55))
    assert table.names() == ["5D"]


def test_a_pair_that_is_turned_up_and_swept_at_once_did_lie_there():
    table = Table().deal(seen("10S", ends=[TOP]), seen("AD", 30, -10))
    turned = list(table.tracker.cards)
    table.cover = lambda at: Cover.BARE if at[0] < 150 else Cover.KNOWN
    table.show(seen("AD", 300, 0, ends=[TOP]), after=1, dealt=True)
    assert all(card.believed and card.gone for card in turned)
