"""Which tracked cards are dealt into a round, and which are one of its cards again."""

from dataclasses import replace

import pytest
from support.looks import TOP, Table, seen

from upcard.engine.cards import SUITS
from upcard.engine.rules import Rules
from upcard.vision.following.dealing import Dealing
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.landing import landed_between_seats, owner_at
from upcard.vision.following.plan import Plan
from upcard.vision.following.round import Round
from upcard.vision.following.ruler import Ruler
from upcard.vision.look import Cover


def dealing_to(owner, rules):
    """That place is in the middle of the table, and the other is far off."""
    marks = {"Ana": (0, 500), None: (0, 500)} | {owner: (0, 0)}
    table, round_ = Table(), Round(1, Plan(marks, {}, {}, rules), 0)
    round_.ruler = Ruler(100)
    return table, round_, Dealing(round_, table.tracker, None, set())


@pytest.mark.parametrize(("decks", "cards"), [(2, 2), (6, 3)])
def test_a_twin_that_was_lost_in_a_split_is_found_again_if_the_shoe_holds_no_third(decks, cards):
    table, round_, dealing = dealing_to("Ana", Rules(decks=decks))
    lower, upper, moved = seen("3D", ends=[TOP]), seen("3D", 35, 0), seen("3D", 95, 0)
    for showing in [seen("3D")], [lower, upper], [lower], [lower, moved]:
        dealing.update(table.deal(*showing, after=3).seconds)
        round_.hands = {"Ana": [Hand(0, round_.of("Ana"))]}
    assert len(round_.cards) == cards


@pytest.mark.parametrize(("shown_for", "faces"), [(1.4, ["QC"]), (2, ["QC", "6C"])], ids=["peeked at", "turned"])
def test_a_hole_card_must_outlast_a_peek_though_no_back_was_recognised(shown_for, faces):
    table, round_, dealing = dealing_to(None, Rules(hole_card="peek"))
    dealing.update(table.deal(seen("QC")).seconds)
    dealing.update(table.deal(seen("QC"), seen("6C", 85), after=5).changed_at + shown_for)
    assert list(map(str, round_.dealer.faces)) == faces


@pytest.mark.parametrize(("shown_for", "faces"), [(3, ["QC"]), (7, ["QC", "6C"])])
def test_a_hole_card_is_turned_in_the_end_though_a_hand_seems_to_stay_on_it(shown_for, faces):
    table, round_, dealing = dealing_to(None, Rules(hole_card="peek"))
    dealing.update(table.deal(seen("QC")).seconds)
    both = seen("QC"), seen("6C", 85)
    dealing.update(table.show(*both, after=5, dealt=True, held=True).show(*both, after=shown_for, held=True).seconds)
    assert list(map(str, round_.dealer.faces)) == faces


def test_a_card_that_is_misread_as_it_is_split_off_is_no_second_card():
    table, round_, dealing = dealing_to("Ana", Rules(decks=2))
    dealing.update(table.deal(seen("8H"), seen("8S", 90)).seconds)
    round_.hands["Ana"] = [Hand(0, round_.of("Ana"))]
    table.cover = lambda at: Cover.BARE if -40 < at[0] < 40 else Cover.KNOWN
    dealing.update(table.show(seen("2H", -85, ends=[TOP]), seen("8S", 90), after=4, dealt=True).seconds)
    for _ in range(2):
        dealing.update(table.show(seen("8H", -85), seen("8S", 90)).seconds)
    assert sorted(str(card.face) for card in round_.of("Ana")) == ["8H", "8S"]


@pytest.mark.parametrize(("confidence", "faces"), [(0.79, ["9D"]), (0.99, ["9D", "4H"])])
def test_a_faint_index_that_is_gone_at_once_was_no_card_however_long_its_place_was_still(confidence, faces):
    table, round_, dealing = dealing_to(None, Rules())
    up_card, motif = seen("9D"), seen("4H", 0, -110, ends=[TOP], confidence=confidence)
    table.deal(up_card).show(up_card, after=5, dealt=True)
    for after in (1.6, 0.3):
        dealing.update(table.show(up_card, motif, after=after).seconds)
    assert len(round_.dealer.faces) == 2
    table.cover = lambda at: Cover.BARE if at[1] < -50 else Cover.KNOWN
    dealing.update(table.show(up_card, dealt=True).seconds)
    assert list(map(str, round_.dealer.faces)) == faces


def test_faint_indices_that_come_and_go_together_beside_a_buried_card_were_no_cards():
    table, round_, dealing = dealing_to("Ana", Rules())
    top = seen("2D", 6, 4)
    motifs = [seen(name, x, -110, ends=[TOP], confidence=0.79) for name, x in (("9D", -50), ("KD", 60))]
    dealing.update(table.deal(seen("QS")).seconds)
    dealing.update(table.deal(top, after=3).seconds)
    dealing.update(table.show(top, *motifs, after=3, dealt=True).seconds)
    round_.hands = {"Ana": [Hand(0, round_.of("Ana"))]}
    assert len(round_.cards) == 4
    table.cover = lambda at: Cover.BARE if at[1] < -50 else Cover.KNOWN
    dealing.update(table.show(top, dealt=True).seconds)
    assert [str(card.face) for card in round_.cards] == ["QS", "2D"]


@pytest.mark.parametrize(("confidence", "cards"), [(0.55, 1), (0.85, 2)])
def test_one_doubtful_index_that_leaves_without_its_hand_was_no_card_however_long_it_showed(confidence, cards):
    table, round_, dealing = dealing_to("Ana", Rules())
    dealt, index = seen("5H"), seen("AH", 0, -110, ends=[TOP], confidence=confidence)
    dealing.update(table.deal(dealt).seconds)
    dealing.update(table.deal(dealt, index, after=3).seconds)
    assert len(round_.cards) == 2
    table.cover = lambda at: Cover.BARE if at[1] < -50 else Cover.KNOWN
    dealing.update(table.show(dealt, after=7, dealt=True).seconds)
    assert len(round_.cards) == cards


@pytest.mark.parametrize(("cover", "lag"), [(Cover.HIDDEN, 0.3), (Cover.KNOWN, 1.5)])
def test_a_card_whose_suit_reads_otherwise_waits_until_its_old_place_shows(cover, lag):
    table, round_, dealing = dealing_to("Ana", Rules())
    dealing.update(table.deal(seen("6C"), seen("6H", 90)).seconds)
    round_.hands["Ana"] = [Hand(0, round_.of("Ana"))]
    for old_place, after in (cover, 4), (Cover.BARE, lag):
        table.cover = lambda at, cover=old_place: cover if -30 < at[0] < 40 else Cover.KNOWN
        dealing.update(table.show(seen("6S", -85), seen("6H", 90), after=after, dealt=True).seconds)
    assert len(round_.of("Ana")) == 2


def test_a_card_that_seemed_to_move_under_a_passing_one_is_not_dealt_again_where_it_lay():
    table, round_, dealing = dealing_to("Ana", Rules(decks=2))
    dealing.update(table.deal(seen("4D")).seconds)
    (card,) = round_.cards
    round_.hands["Ana"], lying_there = [Hand(0, [card])], card.track
    card.follow(Table().deal(seen("4D", 30)).show(held=True).tracker.cards[0])
    dealing.update(table.show(seen("4D")).seconds)
    assert [each.track for each in round_.cards] == [lying_there]


def test_a_card_put_back_with_its_suit_misread_is_not_taken_for_one_that_a_neighbour_holds():
    table, round_, dealing = dealing_to("Ana", Rules(decks=2))
    dealing.update(table.deal(seen("AH"), seen("7S", 90)).seconds)
    bens = Table().deal(seen("AD", 300), seen("KH", 390)).tracker.cards
    round_.cards += [Dealt("Ben", track.since, track.at, track) for track in bens]
    for card in round_.cards:
        card.track.gone, card.track.showing, card.held = table.seconds + 2, False, True
    dealing.update(table.deal(seen("AD", 20, 30), seen("7S", 110, 30), after=8).seconds)
    assert [card.held for card in round_.of("Ben")] == [True, True]
    assert [card.gone for card in round_.of("Ana")] == [None, None]


def torn_suit(card, other, share):
    suits = tuple({card.card.suit: 1 - share, other: share}.get(suit, 0.0) for suit in SUITS)
    return replace(card, corners=tuple(replace(corner, suits=suits) for corner in card.corners))


@pytest.mark.parametrize(
    ("decks", "other", "share", "second"),
    [(1, "C", 0.3, "8C"), (1, "C", 0.0, "8S"), (1, "H", 0.3, "8S"), (2, "C", 0.3, "8S")],
    ids=["a doubtful suit", "a plain duplicate", "the other colour", "twins are possible"],
)
def test_a_second_copy_takes_the_suit_that_the_deck_has_left(decks, other, share, second):
    table, round_, dealing = dealing_to("Ana", Rules(decks=decks))
    dealing.update(table.deal(seen("8S")).seconds)
    dealing.update(table.deal(seen("8S"), torn_suit(seen("8S", 90), other, share), after=2).seconds)
    assert [str(card.face) for card in round_.of("Ana")] == ["8S", second]


def test_a_card_that_moves_on_alone_to_the_next_seat_is_that_players():
    table, round_ = Table(), Round(1, Plan({"Ana": (0, 0), "Ben": (190, 0), None: (0, 500)}, {}, {}, Rules()), 0)
    round_.ruler, dealing = Ruler(100), Dealing(round_, table.tracker, None, set())
    lying = [seen("7S", -40, 0), seen("4D", 0, 0)]
    for showing in lying, [*lying, seen("3H", 50, 0)], [*lying, seen("3H", 180, 0)]:
        dealing.update(table.deal(*showing, after=2).seconds)
        round_.hands = {"Ana": [Hand(0, round_.of("Ana"))]}
    assert [str(card.face) for card in round_.of("Ben")] == ["3H"]


def test_a_card_that_shows_again_where_it_lay_keeps_its_turn_and_its_twin_comes_after():
    table, round_, dealing = dealing_to("Ana", Rules(decks=2))
    dealing.update(table.deal(seen("4C")).seconds)
    (first,) = round_.cards
    lay, twin = first.track, table.deal(seen("4C"), seen("4C", 110), after=5).tracker.cards[1]
    first.follow(twin)
    lay.never_left()
    dealing.update(table.show(seen("4C"), seen("4C", 110), after=2).seconds)
    assert [(card.track, len(card.trail)) for card in round_.of("Ana")] == [(lay, 1), (twin, 1)]


@pytest.mark.parametrize(("betting", "owner"), [({"Ana", "Ben"}, "Ben"), ({"Ana"}, None)])
def test_the_deal_goes_on_while_a_player_who_has_bet_has_no_cards(betting, owner):
    table = Table()
    round_ = Round(1, Plan({"Ana": (0, 0), "Ben": (300, 0), None: (300, 400)}, {}, {}, Rules(hole_card="none")), 0)
    round_.ruler, dealing = Ruler(100), Dealing(round_, table.tracker, None, set())
    dealing.update(table.deal(seen("7S"), seen("4D", 60), seen("9C", 300, 400)).seconds)
    round_.hands, round_.betting = {"Ana": [Hand(0, round_.of("Ana"))]}, betting
    assert owner_at(round_, (300, 210), drawn=True)[0] == owner


def test_a_card_that_was_turned_up_beside_its_mark_did_not_land_between_seats():
    table, round_, _ = dealing_to("Ana", Rules())
    (track,) = table.deal(seen("5H", 120)).tracker.cards
    assert landed_between_seats(round_, Dealt("Ana", 0, track.at, track))
    assert not landed_between_seats(round_, Dealt("Ana", 0, (0, 0), track, face_down=True))
