"""What follows from where a round's cards lie, and from when they came and went."""

import pytest

from upcard.engine.cards import RANKS, SUITS, read_card
from upcard.engine.rules import Rules
from upcard.vision.following.dealing import Dealing
from upcard.vision.following.hands import Dealt, Hand, arrange
from upcard.vision.following.landing import owner_at
from upcard.vision.following.plan import Plan
from upcard.vision.following.round import Round
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import CardTrack, PatchTrack
from upcard.vision.geometry import Footprint

LENGTH = 100
RULER = Ruler(LENGTH)


def track(name, x, y, since, evidence=3):
    footprint = Footprint((x, y), (0, -1), LENGTH, 71)
    card = CardTrack(at=(x, y), footprint=footprint, since=since, evidence=evidence, chances=3, free=True)
    card.first_seen = since
    card.readings, card.trail = [(read_card(name), 1.0)], [(since, (x, y))]
    card.ranks[RANKS.index(card.card.rank)] = card.suits[SUITS.index(card.card.suit)] = 1
    return card


def dealt(owner, name, x, y, since):
    return Dealt(owner, since, (x, y), track(name, x, y, since))


def round_of(*cards):
    round_ = Round(1, Plan({None: (0, -300), "Ana": (0, 0), "Ben": (300, 0)}, {}, {}, Rules(decks=2)), 0)
    round_.ruler, round_.cards = RULER, list(cards)
    round_.hands = {player: arrange(round_.of(player), RULER, 0, 99) for player in ("Ana", "Ben")}
    return round_


def test_the_sweep_begins_with_any_hand_when_none_is_left_for_the_dealer_to_draw_against():
    ana = [dealt("Ana", name, 0, 0, since) for since, name in enumerate(["10S", "6H", "QD"])]
    ben = [dealt("Ben", name, 300, 0, since) for since, name in enumerate(["AS", "KH"])]
    round_ = round_of(*ana, *ben, dealt(None, "9C", 0, -300, 1), dealt(None, "4C", 30, -300, 10))
    assert not round_.sweeping
    for card in ana:
        card.track.gone, card.track.showing = 14, False
    assert round_.sweeping


def test_a_pair_that_was_barely_parted_is_split_if_a_stake_bought_a_card_for_each():
    first, second = dealt("Ana", "8S", 0, 0, 1), dealt("Ana", "8D", 20, 0, 2)
    second.follow(track("8D", 63, 0, 6))
    cards = [first, second, dealt("Ana", "10C", -10, -20, 8), dealt("Ana", "9H", 75, -20, 10)]
    assert [len(hand.cards) for hand in arrange(cards, RULER, 1, 99)] == [2, 2]
    assert [len(hand.cards) for hand in arrange(cards, RULER, 0, 99)] == [4]


def test_a_card_first_seen_as_it_is_resplit_begins_a_hand_once_its_stake_is_out():
    first, second = dealt("Ana", "2H", 0, 0, 1), dealt("Ana", "2D", 20, 0, 2)
    second.follow(track("2D", 110, 0, 6))
    drawn = dealt("Ana", "9C", 10, -20, 8), dealt("Ana", "2S", 50, -170, 12), dealt("Ana", "5D", 130, -20, 13)
    assert [len(hand.cards) for hand in arrange([first, second, *drawn], RULER, 2, 99)] == [2, 2, 1]


def test_a_card_that_was_misread_somewhere_else_goes_back_to_where_it_was_seen_well():
    card = dealt("Ana", "8S", 0, 0, 1)
    card.follow(track("8S", 200, 0, 9, evidence=0))
    card.forget_move()
    assert (card.at, card.trail) == ((0, 0), [(1, (0, 0))])


def test_a_card_turned_up_at_the_end_goes_with_its_mate_rather_than_to_the_nearer_mark():
    mate = dealt("Ana", "2D", 110, 0, 12)
    mate.face_down = True
    backs = [Dealt(owner, 1, (x, 0), face_down=True) for owner, x in (("Ana", 0), ("Ben", 300), ("Ben", 300))]
    round_ = round_of(mate, *backs, dealt(None, "9C", 0, -300, 1), dealt(None, "9D", 30, -300, 10))
    assert owner_at(round_, (160, 0))[0] == "Ana"


def test_a_bust_hands_card_that_is_glimpsed_on_its_way_off_is_not_dealt_to_the_other_hand():
    kept = [dealt("Ana", "6D", 0, 0, 1), dealt("Ana", "2S", 0, -20, 5)]
    bust = [dealt("Ana", name, -90, 0, since) for name, since in (("6S", 2), ("9S", 6), ("9H", 7))]
    glimpse = dealt("Ana", "6S", 20, -90, 10)
    round_ = round_of(*kept, *bust, glimpse)
    round_.hands["Ana"] = [Hand(0, [*kept, glimpse]), Hand(1, bust)]
    for card in (*bust, glimpse):
        card.track.gone, card.track.showing = 10.3, False
    Dealing(round_, Tracker(), None, set()).update(10.3)
    assert round_.cards == [*kept, *bust]


def test_a_card_that_was_lost_for_a_moment_does_not_come_back_as_one_of_the_last_rounds():
    old, first, second = dealt("Ben", "5H", 300, 0, -20), dealt("Ana", "5D", 0, 0, 1), track("5D", 25, -25, 4)
    old.track.gone, old.track.showing, old.track.seen_at = 0, False, -1
    round_, tracker, leftover = round_of(first), Tracker(), dealt("Ben", "KC", 30, 0, -20)
    dealing = Dealing(round_, tracker, round_of(old, leftover), {leftover.track})
    first.track.gone = 3.7
    dealing.update(3.7)
    assert not round_.cards
    first.track.never_left()
    tracker.cards = [first.track, second]
    dealing.update(4)
    assert [card.track for card in round_.cards] == tracker.cards


def test_something_unread_that_has_lain_on_a_mark_since_the_sweep_does_not_begin_the_round():
    round_, tracker = round_of(dealt(None, "9C", 0, -300, 10)), Tracker()
    tracker.patches = [PatchTrack(at=(0, 0), like_card=False, since=1, evidence=3, chances=3, free=True)]
    Dealing(round_, tracker, None, set()).update(10)
    assert round_.face_down("Ana")
    assert round_.first_card == 10


def test_a_pair_that_is_split_again_towards_a_neighbour_stays_its_owners():
    cards = [dealt("Ana", "8S", -50, 0, 1), dealt("Ana", "8D", 50, 0, 2), dealt("Ana", "8C", 60, -20, 6)]
    round_, tracker = round_of(*cards, dealt("Ben", "9C", 300, 0, 1), dealt("Ben", "2C", 320, 0, 2)), Tracker()
    round_.hands["Ana"] = [Hand(0, cards[:1], split=True), Hand(1, cards[1:], split=True)]
    cards[2].track.gone, cards[2].track.showing, cards[2].track.let_go = 9, False, True
    tracker.cards = [track("8C", 200, 0, 9.5)]
    Dealing(round_, tracker, None, set()).update(10)
    assert (cards[2].owner, cards[2].at) == ("Ana", (200, 0))


def test_the_sweep_goes_on_while_an_arm_hides_the_hand_that_it_has_dragged_away():
    cards = [dealt("Ana", "10H", 0, 0, 1), dealt("Ana", "6D", 20, 0, 2)]
    round_ = round_of(*cards, dealt(None, "9C", 0, -300, 1), dealt(None, "9D", 30, -300, 10))
    for card in cards:
        card.follow(track(str(card.face), 280, 0, 14))
        card.track.showing, card.track.hidden = False, True
    assert round_.sweeping


def test_a_misread_card_in_the_sweep_is_not_dealt_to_a_hand_that_was_turned_up():
    cards = [dealt("Ana", "9D", 0, 0, 1), dealt("Ana", "10S", 30, 0, 2), dealt("Ben", "7C", 300, 0, 1)]
    round_, tracker = round_of(*cards, dealt(None, "9C", 0, -300, 1), dealt(None, "9H", 30, -300, 10)), Tracker()
    cards[0].face_down = cards[1].face_down = True
    round_.backs[track("2C", 0, 0, 1)] = "Ana"
    cards[2].track.gone, cards[2].track.showing = 14, False
    tracker.cards = [track("AS", 20, 30, 20)]
    Dealing(round_, tracker, None, set()).update(22)
    assert round_.of("Ana") == cards[:2]


def test_a_first_card_that_was_taken_for_its_namesake_in_the_sweep_opens_the_new_round():
    swept, namesake = dealt("Ana", "KC", 0, 0, -30), dealt("Ben", "7D", 300, 0, -29)
    namesake.follow(first := track("7D", 5, 0, -1))
    swept.track.gone, swept.track.showing = 0, False
    round_, tracker = round_of(), Tracker()
    round_.hands, tracker.cards = {}, [first]
    dealing = Dealing(round_, tracker, round_of(swept, namesake), {first})
    dealing.update(1)
    assert not round_.cards
    tracker.cards.append(track("2S", 30, -25, 2))
    for now in (2, 2.3):
        dealing.update(now)
    assert [str(card.face) for card in round_.of("Ana")] == ["7D", "2S"]


def test_a_split_card_that_seems_to_leave_as_the_next_lands_on_it_still_draws_that_card():
    first, second = dealt("Ana", "7C", 0, 0, 1), dealt("Ana", "7D", 20, 0, 2)
    second.follow(track("7D", 100, 0, 6))
    second.track.gone, second.track.showing = 9.7, False
    cards = [first, second, dealt("Ana", "9D", 25, -25, 8), dealt("Ana", "2S", 120, -20, 10)]
    assert [len(hand.cards) for hand in arrange(cards, RULER, 1, 99)] == [2, 2]


def test_a_pair_thrown_in_at_a_face_down_table_came_before_the_hits_though_its_backs_were_never_seen():
    backs = [Dealt("Ben", since, (300, 0), face_down=True) for since in (1, 2)]
    hits = [dealt("Ana", "KS", 20, 20, 5), dealt("Ana", "QD", 40, 40, 6)]
    round_, tracker = round_of(*backs, *hits, dealt(None, "6C", 0, -300, 1.5)), Tracker()
    tracker.cards = [track("4C", 0, -70, 7.5), track("2S", 0, -95, 7.5)]
    Dealing(round_, tracker, None, set()).update(9)
    assert [str(card.face) for card in round_.of("Ana")] == ["4C", "2S", "KS", "QD"]


@pytest.mark.parametrize(
    ("pair", "axis", "sizes"), [("3", (1, 0), [3, 1]), ("3", (0, 1), [2, 2]), ("A", (1, 0), [2, 2])]
)
def test_a_sideways_card_between_split_hands_goes_to_the_one_that_can_double(pair, axis, sizes):
    first, second = dealt("Ana", f"{pair}H", 0, 0, 1), dealt("Ana", f"{pair}D", 20, 0, 2)
    second.follow(track(f"{pair}D", 120, 0, 6))
    cards = [first, second, dealt("Ana", "6D", 10, -20, 8), dealt("Ana", "8D", 72, -20, 10)]
    for card in cards:
        card.axis = axis if card is cards[-1] else (0, -1)
    assert [len(hand.cards) for hand in arrange(cards, RULER, 2, 99)] == sizes


def test_a_pair_that_is_turned_up_after_its_hits_came_first_though_one_is_read_before_the_other():
    hits = [dealt("Ana", name, 0, 0, 20 + 2 * place) for place, name in enumerate(["5H", "5S", "JC"])]
    round_, tracker = round_of(dealt(None, "9C", 0, -300, 1), *hits), Tracker()
    dealing = Dealing(round_, tracker, None, set())
    for now, (name, x) in enumerate([("2S", 110), ("4D", 80)], 27):
        tracker.cards.append(track(name, x, 0, 26))
        dealing.update(now)
    assert sorted(str(card.face) for card in round_.of("Ana")[:2]) == ["2S", "4D"]


@pytest.mark.parametrize(("landed", "later", "doubled"), [((1, 0), (0, -1), True), ((0, -1), (1, 0), False)])
def test_a_third_card_is_sideways_by_how_it_was_laid_whatever_it_reads_as_later(landed, later, doubled):
    cards = [dealt("Ana", name, 0, 0, since) for name, since in (("5S", 1), ("6H", 2), ("3H", 8))]
    round_, third = round_of(*cards), cards[2].track
    dealing = Dealing(round_, Tracker(), None, set())
    for now, axis in ((8.2, landed), (12, later)):
        third.footprint = Footprint(third.at, axis, LENGTH, 71)
        dealing.update(now)
    assert round_.hands["Ana"][0].ends_sideways == doubled


def test_a_hole_card_that_was_dealt_first_does_not_become_the_up_card_when_it_is_turned():
    hole = Dealt(None, 1, (60, -300), track("QH", 60, -300, 12), face_down=True)
    round_ = round_of(hole, dealt(None, "AC", 0, -300, 3))
    assert list(map(str, round_.dealer.faces)) == ["AC", "QH"]
    assert round_.ace_up


def test_an_up_card_that_was_dealt_face_down_and_turned_at_once_stays_the_up_card():
    up = Dealt(None, 1, (0, -300), track("AC", 0, -300, 2), face_down=True)
    assert round_of(up, dealt(None, "QH", 60, -300, 12)).ace_up


def test_a_held_pair_of_one_colour_keeps_its_names_when_it_is_put_back_the_other_way_round():
    spade, club = dealt("Ana", "3S", 0, 0, 1), dealt("Ana", "3C", 25, -20, 2)
    round_ = round_of(spade, club, dealt(None, "9C", 0, -300, 3))
    for card in (spade, club):
        card.track.gone, card.track.showing, card.held = 5, False, True
    tracker = Tracker()
    tracker.cards = [track("3C", 0, 0, 10), track("3S", 25, -20, 10)]
    Dealing(round_, tracker, None, set()).update(11)
    assert [club.track, spade.track] == tracker.cards
