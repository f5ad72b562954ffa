"""With more than one deck, two cards can share a name, and a moved card must be told from its twin."""

from dataclasses import replace

import pytest
from support.games import TWO_DECKS, assert_followed, assert_settled
from support.sightings import Followed, follow, put_down, resting_place, stage, things

from upcard.engine.rules import Rules


@pytest.mark.parametrize("style", [{}, {"nudges": True}, {"sweep": "gathered"}])
def test_twins_stay_two_cards_even_in_one_hand(style):
    game = "Ana 10: 4H 4H 4S 7C; Ben 10: KD KD; Cara 10: 9S 9S split 10D / 10D; dealer: 6D 6D 5S"
    assert_followed(follow(game, TWO_DECKS, **style))


@pytest.mark.parametrize("pace", [0.65, 1])
def test_a_twin_is_resplit_after_another_hand_has_doubled(pace):
    game = "Ana 10: 3D 3S split 8C double QH / 3S split 4D 10D / 6D double JS; dealer: 10H 7C"
    assert_followed(follow(game, TWO_DECKS, pace=pace))


def test_the_twin_of_a_bust_card_that_was_just_cleared_is_a_new_card():
    assert_followed(follow("Ana 10: 10S 6H QD; Ben 10: 5D 4H QD; dealer: 9C 8H", TWO_DECKS))


def test_a_twin_dealt_where_its_namesake_has_just_lain_belongs_wholly_to_the_new_round():
    game = "Ana 10: 10D 9S; Ben 10: 3D 6H KS; dealer: 10C 7C\n\nAna 10: QH JS; Ben 20: 3D 8C 9C; dealer: 9H 8D"
    followed = follow(game, TWO_DECKS, sweep="partial")
    assert_followed(followed)
    assert followed.follower.spans[2][0] >= followed.staged.truth[1].seconds[0]


def test_a_twin_that_takes_its_namesakes_place_under_the_dealers_arm_is_a_new_card():
    game = "Ana 10: 10D 9S; Ben 10: 3D 6H KS; dealer: 10C 7C\n\nAna 10: QH JS; Ben 20: 3D 8C 9C; dealer: 9H 8D"
    staged = stage(game, TWO_DECKS, sweep="partial")
    old, new = (thing for thing in staged.stage.things if str(thing.card) == "3D")
    lay = old.poses[1]
    old.times, old.poses = [*old.times[:2], new.times[1]], [*old.poses[:2], None]
    new.poses[1] = replace(new.poses[1], at=lay.at + 0.1j)
    assert_followed(Followed(staged).finish())


def test_a_twin_dealt_to_a_split_hand_is_not_the_card_that_was_just_cleared_from_another():
    game = "Ana 20: 9D 9S split 4C JC / 9D; dealer: 10D 8C"
    assert_followed(follow(game, Rules(decks=6), pace=0.7))


@pytest.mark.parametrize("seed", range(4))
def test_a_resplit_card_is_not_taken_for_its_twin_that_was_cleared_with_a_bust(seed):
    game = "Ben 20: 4D 4C split JD JC / 4D split AS / KH 2S; dealer: 9S 4H 8H"
    followed = follow(game, Rules(decks=2), seed=seed, sloppy=0.08)
    assert followed.rounds == followed.truth


def test_twins_that_are_turned_up_are_not_a_neighbours_bust_being_swept():
    game = "Ana 10: 8S 6H 10C; Ben 10: 6H 6H split 5D 7H / QD; dealer: 7C 10D"
    followed = follow(game, Rules(decks=6), face_down=True, pace=0.7)
    assert [(each["net"], each["calls"]) for each in followed.rounds] == [(followed.truth[0]["net"], [])]


def test_the_dealers_card_well_along_the_row_is_not_its_twin_that_was_just_cleared():
    staged = stage("Ana 10: 10S 9H; Ben 10: 9S 4C KS; dealer: 3D 6D 9S", Rules(decks=2, hole_card="none"), pace=0.6)
    put_down(things(staged, "9S")[1], staged.dealer.spot(-2.6))
    assert_followed(Followed(staged).finish())


def test_a_naturals_ace_that_is_lost_as_the_hand_is_nudged_is_no_twin_when_it_shows_again():
    staged = stage("Ana 10: AS QC; Ben 10: 2C 3D 4D 2H 9D; dealer: 9H 8C", TWO_DECKS, clears_early=False)
    ace, nudged = things(staged, "AS")[0], things(staged, "4D")[0].times[1]
    ace.times[2:2], ace.poses[2:2] = (nudged, nudged + 6), (None, replace(ace.poses[1], at=ace.poses[1].at - 0.3))
    assert_followed(Followed(staged).finish())


def test_a_buried_card_that_comes_to_light_as_its_hand_is_moved_is_no_twin():
    staged = stage("Ana 10: JH 9C; Ben 10: 2C 3D 4D 2H 9D; dealer: 9H 8C", TWO_DECKS)
    lower, upper, moved = things(staged, "JH")[0], things(staged, "9C")[0], things(staged, "4D")[0].times[1]
    put_down(upper, resting_place(lower))
    for card, shift in ((lower, -0.6), (upper, 0.15)):
        card.times[2:2], card.poses[2:2] = [moved], [replace(card.poses[1], at=card.poses[1].at + shift)]
    assert_followed(Followed(staged).finish())


def test_a_twin_that_is_drawn_to_a_held_hand_keeps_its_place_though_no_arm_was_seen_to_deal_it():
    followed = Followed(stage("Ana 10: 3H KC 3H 8C; Ben 10: KD 9D; dealer: 9H 8D", TWO_DECKS, holds_cards=True))
    followed.until(things(followed.staged, "3H")[1].times[0]).eyes.last_reach = lambda at: None
    assert not followed.finish().fouls_shown


@pytest.mark.parametrize("seed", range(4))
def test_a_foul_stands_though_its_whole_hand_was_nudged_by_an_unseen_arm(seed):
    followed = Followed(stage("Ana 10: KS 9H paid 15; dealer: 10H 8C", TWO_DECKS, nudges=True, seed=seed))
    followed.eyes.last_reach = lambda at: None
    assert_followed(followed.finish())


def test_the_hole_card_is_not_its_twin_that_was_dealt_short_and_has_just_been_cleared():
    game = "Ana 10: 10S 9H; Ben 10: 2C 3D 9H 9S; dealer: 6C 3D 7S QH"
    assert_followed(follow(game, TWO_DECKS, deals_short=True, pace=0.7))


def test_a_card_that_was_pulled_in_under_its_pair_is_no_twin_when_they_are_split():
    game = "Ana 10: 7D 7H split JD / QS; Ben 10: KC 9D; dealer: 10H 8C"
    assert_followed(follow(game, TWO_DECKS, deals_short=True, tosses=True, seed=8))


def test_a_card_dealt_short_by_a_neighbours_is_not_left_behind_as_their_twin_when_it_is_pulled_in():
    game = "Ana 10: 3H QS 4H; Ben 10: JD 7D; Cara 10: 4D KC; Dev 10: 10C 9D; dealer: 10D 3C KD"
    assert_settled(follow(game, TWO_DECKS, rate=6, deals_short=True, one_down=True, seed=85))
