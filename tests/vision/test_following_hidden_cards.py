"""Cards that are dealt face down, held in the hand, or peeked at."""

import math
from dataclasses import replace

import pytest
from support.games import (
    DOUBLE,
    FOUR_SEATS,
    PLAIN,
    TWO_DECKS,
    TWO_ROUNDS,
    assert_followed,
    assert_settled,
)
from support.sightings import Errors, Followed, follow, point, put_down, stage, things

from upcard.engine import events as ev
from upcard.engine.rules import Rules
from upcard.models.simulator.stage import Pose, Thing
from upcard.vision.look import Reach


@pytest.mark.parametrize("dealer_last", [False, True])
@pytest.mark.parametrize("tucked", [False, True])
def test_the_hole_card_may_be_dealt_before_the_up_card(dealer_last, tucked):
    assert_followed(follow(TWO_ROUNDS, hole_first=True, dealer_last=dealer_last, tucked=tucked))


def test_face_down_cards_are_settled_when_they_are_turned():
    followed = follow(PLAIN, face_down=True)
    (got,), (truth,) = followed.rounds, followed.truth
    assert (got["net"], got["calls"]) == (truth["net"], [])
    assert sorted(got["hands"]["Ana"][0][:2]) == ["7H", "9S"]


def test_a_face_down_hand_that_was_never_seen_counts_when_it_is_turned():
    game = "Ana 10: 10S 8C; Ben 10: JH 5H JC; dealer: 6D 2D AH"
    followed = follow(game, errors=Errors(unseen_backs=True), face_down=True, tucked=True)
    assert [(got["net"], got["calls"]) for got in followed.rounds] == [({"Ana": -10, "Ben": -10}, [])]


def test_a_glimpsed_hole_card_is_not_logged_until_it_is_turned():
    followed = follow(PLAIN, shows_peek=True)
    faces = [str(event.card) for event in followed.night.log if isinstance(event, ev.CardDealt | ev.CardAmended)]
    assert faces.count("6C") == 1
    assert faces.index("6C") > faces.index("4D")
    assert_followed(followed)


def test_face_down_cards_that_are_thrown_in_a_moment_apart_are_not_two_more_hits():
    staged = stage("Ana 10: 3S AD 8S JC; Ben 20: 10D 9S; dealer: 10H 7C", face_down=True)
    for thing in staged.stage.things:
        if str(thing.card) in ("3S", "AD"):
            turned = next(number for number, pose in enumerate(thing.poses) if pose and pose.face_up)
            thing.poses[turned] = replace(thing.poses[turned], at=thing.poses[turned].at + 0.4j)
            thing.times[turned] += 0.4 * (str(thing.card) == "AD")
    followed = Followed(staged).finish()
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]
    assert not followed.fouls_shown


def test_a_back_that_was_misread_in_the_deal_does_not_make_a_hit_of_a_card_that_is_turned():
    staged = stage("Ana 10: 3S 8C double 4H; Ben 20: 10D 9S; dealer: 10H 7C", face_down=True)
    for name, late in (("8C", 0), ("3S", 0.6)):
        (thing,) = (thing for thing in staged.stage.things if str(thing.card) == name)
        turned = next(number for number, pose in enumerate(thing.poses) if pose and pose.face_up)
        thing.poses[turned] = replace(thing.poses[turned], at=thing.poses[turned].at + 0.2j)
        thing.times[turned] += late
    followed = Followed(staged).until_seen("10H")
    backs = followed.follower.round.backs
    own = next(back for back in backs if backs[back] == "Ana")
    backs[replace(own, gone=followed.seconds, showing=False)] = "Ana"
    assert followed.finish().rounds[0]["net"] == followed.truth[0]["net"]
    assert not followed.fouls_shown


def test_a_face_down_card_that_is_lost_and_read_again_after_its_mate_is_no_hit():
    followed = Followed(stage("Ana 10: 8S 8D split QC / 9H; dealer: 10H 7C", face_down=True))
    followed.until_seen("8S").until_seen("8D").until(followed.seconds + 1.5)
    (lost,) = [track for track in followed.follower.tracker.cards if str(track.card) == "8D" and track.gone is None]
    lost.gone, lost.showing = followed.seconds, False
    followed.eyes.changed = lambda at: followed.seconds
    held = followed.until(followed.seconds + 2).follower.round.of("Ana")
    assert sorted(str(card.face) for card in held) == ["8D", "8S"]


def read_its_mate_late(followed, first, late):
    """Ana's unreadable card clears up that many seconds after her other card is read, and seems to come only then."""
    while not any(str(track.card) == first for track in followed.follower.tracker.cards):
        followed.until(followed.seconds + 0.01)
    followed.until(followed.seconds + late)
    followed.eyes.errors.unreadable, followed.eyes.changed = (), lambda at: followed.seconds
    followed.eyes.owed.append(followed.staged.places["Ana"].cards)


def test_a_pair_that_is_turned_up_and_read_a_second_apart_is_no_two_hits():
    errors = Errors(unreadable=("10C",))
    followed = Followed(stage("Ana 20: 10C AS; Ben 10: 9D 9H; dealer: 7S KD", face_down=True), errors)
    read_its_mate_late(followed, "AS", 0.6)
    assert [(got["net"], got["calls"]) for got in followed.finish().rounds] == [({"Ana": 30, "Ben": 10}, [])]


def test_a_turned_card_that_seems_older_than_the_hits_is_still_paired_with_its_mate():
    staged = stage("Ana 10: 4D AD JC 7D; Ben 10: KS KD; dealer: 10S 8S", face_down=True, pace=0.8)
    followed = Followed(staged, Errors(unreadable=("AD",))).until_seen("7D")
    followed.eyes.changed, followed.eyes.last_reach = lambda at: 0, lambda at: None  # as on a white table
    read_its_mate_late(followed, "4D", 0.1)
    del followed.until(followed.seconds + 1.5).eyes.changed
    del followed.eyes.last_reach
    assert_settled(followed.finish())


def test_pale_backs_are_face_down_hands_and_no_unread_cards():
    errors = Errors(pale_backs=True, unreadable=("5C",))
    followed = Followed(stage("Ana 30: 5C 10C; Ben 10: KS 3S QD; dealer: 6H 4H KH", face_down=True), errors)
    read_its_mate_late(followed, "10C", 0.9)
    assert [(got["net"], got["calls"]) for got in followed.finish().rounds] == [({"Ana": -30, "Ben": -10}, [])]


def test_a_back_dealt_just_before_the_last_round_is_cleared_belongs_to_the_next():
    game = "Ana 10: 8S KS; Cara 30: 5C 10D 6C; dealer: 8C QS\n\nAna 10: 2D JD 3D QD; Cara 30: JC 8H; dealer: QH 9H"
    followed = Followed(stage(game, face_down=True, dealer_last=True, sweep="partial"))
    followed.until(followed.staged.truth[1].seconds[0])
    while not any(back.since > followed.staged.truth[1].seconds[0] for back in followed.follower.tracker.backs):
        followed.until(followed.seconds + 0.01)
    assert followed.night.round_number == 1
    followed.until_seen("QH")
    assert len(followed.follower.round.face_down("Ana")) == 2
    assert [(got["net"], got["calls"]) for got in followed.finish().rounds][1] == ({"Ana": -10, "Cara": -30}, [])


def test_cards_that_are_turned_up_near_a_neighbours_hits_are_still_their_owners():
    staged = stage("Ana 10: 2D 4C AC; Ben 20: 3H 4D 2S 3S 5S; dealer: JH 10S", face_down=True)
    ana, ben = (staged.places[name].cards for name in ("Ana", "Ben"))
    for name, share in (("2D", 0.42), ("4C", 0.3), ("3S", 0.8), ("5S", 0.68)):
        (thing,) = things(staged, name)
        put_down(thing, ana + (ben - ana) * share)
    assert sorted(Followed(staged).finish().rounds[0]["hands"]["Ana"][0]) == ["2D", "4C", "AC"]


@pytest.mark.parametrize("face_down", [False, True])
@pytest.mark.parametrize("rules", [Rules(decks=2), Rules(decks=2, surrender="late")], ids=["", "surrender"])
@pytest.mark.parametrize(
    "seats",
    [
        "Ana 10: 9S 4H 3D 2C; Ben 20: KC 8H",
        "Ana 10: AS KH; Ben 20: KC 4S KH",
        "Ana 10: 2H 5D 5D 6C; Ben 20: 10C 6S 9D",
        "Ana 10: 8S 8D split 10C / 9H; Ben 20: 6S 5H double KD",
    ],
    ids=["hits", "a natural and a bust", "a twin of a held card", "a split and a double"],
)
def test_players_may_hold_their_cards_while_they_play(seats, rules, face_down):
    followed = follow(f"{seats}; dealer: 7C 10D", rules, holds_cards=True, face_down=face_down)
    assert [(each["net"], each["calls"]) for each in followed.rounds] == [(followed.truth[0]["net"], [])]
    assert not followed.fouls_shown
    assert not any(isinstance(event, ev.QuestionAsked) for event in followed.night.log)


def test_players_who_turn_their_own_cards_are_not_taken_for_the_dealer():
    followed = Followed(stage("Ana 10: 9S 9H; Ben 10: 10C 7D; Cara 10: KS 8D; dealer: 7C 10D", face_down=True))
    round_ = followed.until_seen("8D").until(followed.seconds + 1).follower.round
    assert math.dist(round_.dealer_from, point(followed.staged.dealer.cards)) < math.dist(round_.dealer_from, (0, 100))


@pytest.mark.parametrize("style", [{}, {"dealer_last": True}, {"nudges": True}, {"carries": True, "seed": 3}])
def test_each_player_may_be_dealt_one_card_down_and_one_up(style):
    seats = "Ana 10: 4S 10D 8S; Ben 20: 6H 4D double 8C; Cara 10: KH AH; Dev 10: 9C 9D"
    followed = follow(f"{seats}; dealer: 7C 10H", one_down=True, **style)
    assert [(each["net"], each["calls"]) for each in followed.rounds] == [(followed.truth[0]["net"], [])]
    assert not followed.fouls_shown


def test_a_card_that_is_burned_beside_the_dealer_is_no_hole_card():
    followed = follow("Ana 10: 10S 9H; Ben 10: 10C 7D; dealer: 4H 7S JH", burns=True, dealer_last=True)
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("hole_card", ["peek", "none"])
@pytest.mark.parametrize("paid", ["", " paid 15"])
def test_a_doubles_card_may_lie_face_down_until_the_dealer_has_played(hole_card, paid):
    followed = follow(DOUBLE.replace("9S", "9S" + paid), Rules(hole_card=hole_card), doubles_down=True)
    assert_followed(followed)
    assert not [call for call in followed.night.round(1).calls if call.level == "note"]


def test_a_held_pair_that_is_put_back_one_on_the_other_can_still_be_split():
    staged = stage("Ana 10: 9C 9S split JC / 8D; dealer: 10H 7C", TWO_DECKS, holds_cards=True)
    lower, upper = (things(staged, name)[0] for name in ("9C", "9S"))
    put_back = next(n for n in range(lower.poses.index(None) + 1, len(lower.poses)) if not lower.poses[n].held)
    lower.poses[put_back] = replace(lower.poses[put_back], at=upper.pose(lower.times[put_back]).at + 0.02)
    assert_followed(Followed(staged).finish())


def test_a_shuffle_on_the_table_deals_nobody_a_face_down_hand():
    staged = stage(PLAIN)
    stage_, deck = staged.stage, staged.dealer.spot(-3.2, 1.1)
    for arm_or_thing in (*stage_.arms, *stage_.things):
        if arm_or_thing.times[0] > 0:
            arm_or_thing.times[:] = [seconds + 8 for seconds in arm_or_thing.times]
    stage_.now, staged.seconds, washed = 1.0, staged.seconds + 8, [Thing(), Thing(), Thing()]
    places = [seat.cards for seat in (*staged.places.values(), staged.dealer)]
    for card, at in zip(washed, places, strict=True):
        stage_.carry(staged.dealer.shoulder, [card], [Pose(at, face_up=False)], 1.0, start=deck)
    stage_.now += 2
    stage_.carry(staged.dealer.shoulder, washed, [Pose(deck, face_up=False)] * 3, 1.0, away=True)
    assert_followed(Followed(staged).finish())


def test_a_card_too_many_far_along_the_dealers_row_is_no_players_face_down_card():
    staged = stage("Ana 10: 3C 10C; Ben 10: 6H KC; Cara 10: 9H JD; dealer: KH 7C 7H", shape="round", face_down=True)
    put_down(things(staged, "7H")[0], staged.dealer.spot(-2.85))
    assert sorted(Followed(staged).finish().rounds[0]["hands"]["Ana"][0]) == ["10C", "3C"]


@pytest.mark.parametrize("style", [{"tucked": True}, {"chips": "none", "tucked": True}, {"face_down": True}])
@pytest.mark.parametrize("hole_card", ["peek", "none"])
def test_a_seated_dealer_is_found_though_no_hole_card_shows(style, hole_card):
    rules, seats = Rules(hole_card=hole_card, min_bet=10), ["Ana", "Ben", "Cara"]
    followed = follow(PLAIN.replace("20", "10"), rules, seats=seats, seated_dealer=True, **style)
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]
    assert followed.rounds[0]["dealer"] == followed.truth[0]["dealer"]
    assert not followed.fouls_shown


def test_an_up_card_that_is_laid_on_the_hole_card_does_not_take_its_place():
    staged = stage(PLAIN, hole_first=True, dealer_last=True, tucked=True)
    hole, landed = things(staged, "6C")[0], things(staged, "10H")[0].times[1]
    under = hole.poses[1]
    hole.times[2:2], hole.poses[2:2] = [landed + 1.5, landed + 4], [replace(under, layer=10**6), under]
    assert_followed(Followed(staged).finish())


@pytest.mark.parametrize("style", [{"second_down": True}, {"one_down": True, "deals_short": True}])
@pytest.mark.parametrize("seed", range(2))
def test_a_face_down_card_may_reach_its_seat_after_the_open_one(style, seed):
    game = "Ana 10: 9S 2H AD 9D; Ben 20: KC 5S AH JD; Cara 10: JS 6H 8H; dealer: 10H 6C 2S"
    followed = follow(game, seed=seed, **style)
    assert (followed.rounds[0]["net"], followed.rounds[0]["calls"]) == (followed.truth[0]["net"], [])
    assert not followed.fouls_shown


def test_an_open_card_that_is_lifted_with_the_face_down_one_on_it_is_still_one_of_the_first_two():
    staged = stage("Ana 10: 9S JC; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 7C", second_down=True)
    lifted = things(staged, "4D")[0].times[1]
    for card in (things(staged, name)[0] for name in ("9S", "JC")):
        card.times[2:2] = lifted, lifted + 0.7 + 0.6 * card.poses[1].face_up
        card.poses[2:2] = None, replace(card.poses[1], at=card.poses[1].at + 0.5)
    followed = Followed(staged).finish()
    assert (followed.rounds[0]["net"], followed.rounds[0]["calls"]) == (followed.truth[0]["net"], [])


def test_a_face_down_card_that_was_never_seen_is_no_extra_card_when_a_bust_hand_is_turned():
    game = "Ana 10: 5H AH 8C KH; dealer: 9H 8D"
    followed = follow(game, errors=Errors(unseen_backs=True), second_down=True, resting_arm=4)
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]
    assert not followed.fouls_shown


@pytest.mark.parametrize("deal", ["one_down", "second_down", "face_down"])
def test_a_back_that_is_found_twice_is_one_card(deal):
    assert_settled(follow(TWO_ROUNDS, errors=Errors(doubled_backs=True), **{deal: True}))


def test_a_hand_that_seems_held_but_whose_bet_the_dealer_takes_is_asked_about():
    staged = stage("Ana 10: 10C 4C KC; Ben 10: 2C 3D 4D 9D; dealer: 10H 6C QS")
    (unseen,) = things(staged, "KC")
    staged.stage.things.remove(unseen)
    cleared, shoulder = things(staged, "4C")[0].times[2], staged.places["Ana"].shoulder
    followed = Followed(staged).until(cleared)
    followed.eyes.last_reach = lambda at: Reach(followed.seconds, point(shoulder))
    del followed.until(cleared + 1.5).eyes.last_reach
    assert not followed.finish().fouls_shown
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]


@pytest.mark.parametrize("earlier", [0, 1.2])
def test_a_back_that_reads_afresh_as_the_second_card_comes_is_the_same_back(earlier):
    staged = stage(FOUR_SEATS, one_down=True)
    (back,), (second,) = things(staged, "9S"), things(staged, "7H")
    back.times.insert(2, second.times[1] - earlier)
    back.poses.insert(2, replace(back.poses[1], at=back.poses[1].at - 0.3))
    assert_settled(Followed(staged).finish())


@pytest.mark.parametrize("deal", ["one_down", "second_down"])
def test_a_down_card_whose_back_was_never_seen_is_no_draw_when_its_player_shows_a_bust(deal):
    hand = "2C 4D 8S KD" if deal == "one_down" else "4D 2C 8S KD"
    game = f"Ana 10: {hand}; Ben 10: KC QD; Cara 10: JS 8H; Dev 10: 10D 9C; dealer: 10H 8C"
    assert_settled(follow(game, errors=Errors(unseen_backs=True), pace=0.7, **{deal: True}))


def test_pale_backs_in_a_deal_of_one_down_and_one_up_are_not_asked_about():
    game = "Ana 10: 3C 3D split 7S 9H / 5D KD; Ben 10: 9C 2S JH; dealer: 10H 8C"
    assert_settled(follow(game, errors=Errors(pale_backs=True), one_down=True, dealer_last=True))


def test_hands_that_all_leave_after_the_deal_are_being_held_though_no_arm_was_seen():
    game = "Ana 10: 9C 2S 7C; Ben 20: 2D KH 2H 7D; Cara 10: AC QD; dealer: 9D 9H"
    followed = Followed(stage(game, holds_cards=True))
    followed.eyes.last_reach = lambda at: None
    assert_settled(followed.finish())


@pytest.mark.parametrize("seed", [11, 29, 32])
def test_a_pair_of_one_down_and_one_up_is_split_though_its_player_pulled_it_in(seed):
    game = "Ana 10: 8D 5C KS; Ben 10: 2D 2C split 10S 7H / KC 8C; dealer: KH 2H KD"
    assert_settled(follow(game, rate=6, one_down=True, deals_short=True, split_at_once=True, pace=0.8, seed=seed))


def test_a_hit_after_the_face_down_card_was_turned_is_a_hit_whichever_arm_was_last_there():
    game = "Ana 10: 2S 2D split JS 4H / 3H 6H 9C; Ben 10: 6C 9S 8H; dealer: 9H 6D JC"
    assert_settled(follow(game, rate=6, one_down=True, nudges=True, toys=True, pace=0.7, seed=17))


@pytest.mark.parametrize("seed", [0, 11])
def test_a_held_card_that_is_put_back_with_its_face_down_mate_is_no_twin(seed):
    game = "Ana 20: JC JD; Ben 10: 4H 4C 6H; dealer: KS 7H"
    assert_settled(follow(game, TWO_DECKS, rate=6, one_down=True, holds_cards=True, toys=True, pace=1.25, seed=seed))
