"""Every way of handling cards must give the result that the written game gives, with no question asked."""

import cmath
import math
from dataclasses import replace

import pytest
from support.sightings import Errors, Followed, follow, point, put_down, resting_place, seen_card, stage, things

from upcard.engine import events as ev
from upcard.engine.cards import read_card
from upcard.engine.rules import Rules
from upcard.models.simulator.stage import Pose, Thing, unit
from upcard.vision.look import Reach

PLAIN = "Ana 10: 9S 7H 4D; Ben 20: KC 8D; dealer: 10H 6C 2S"
TWO_ROUNDS = PLAIN + "\n\nAna 10: 5C 6D 9H; Ben 10: QS QD; dealer: 7D JC"
SPLIT = "Ana 10: 8S 8D split 3C 9H / KD; Ben 10: JC 9D; dealer: 6H 10S 2D"
RESPLIT = "Ana 10: 8S 8D split 8C split 10H / 9H / KD; Ben 10: JC 9D; dealer: 7H 10S"
DOUBLE = "Ana 10: 6C 5D double 9S; Ben 10: 10S 8H; dealer: 9C 10H"
EARLY = "Ana 10: AS KH; Ben 10: 10S 6H QD; Cara 10: 9D 9H; dealer: 9C 8H"
TWO_DECKS = Rules(decks=2)


def assert_followed(followed):
    assert followed.rounds == followed.truth
    planted = {(n, code, who or None) for n, truth in enumerate(followed.truth, 1) for _, code, who in truth["calls"]}
    assert followed.fouls_shown == planted


@pytest.mark.parametrize(
    ("game", "style"),
    [
        pytest.param(PLAIN, {}, id="a card after each pass"),
        pytest.param(PLAIN, {"dealer_last": True}, id="the dealer takes both last"),
        pytest.param(TWO_ROUNDS, {"carries": True, "seed": 4}, id="a card pauses over another seat"),
        pytest.param(PLAIN, {"covering": True}, id="a card covered by the next"),
        pytest.param(PLAIN, {"wide_row": True, "sloppy": 0.2}, id="the dealer's cards well apart"),
        pytest.param(DOUBLE.replace("6C", "5C"), {"one_down": True}, id="a pair that is turned apart and doubled"),
        pytest.param(PLAIN, {"tucked": True}, id="a tucked hole card"),
        pytest.param(TWO_ROUNDS, {"nudges": True}, id="nudged cards"),
        pytest.param(PLAIN, {"resting_arm": 60}, id="an arm resting for a minute"),
        pytest.param(PLAIN, {"fidgets": True, "sloppy": 0.1}, id="several arms and sloppy aim"),
        pytest.param(TWO_ROUNDS, {"sweep": "gathered"}, id="cards gathered across the table"),
        pytest.param(TWO_ROUNDS, {"sweep": "partial"}, id="a new deal before the sweep is done"),
        pytest.param(SPLIT, {}, id="a split"),
        pytest.param(SPLIT, {"split_at_once": True}, id="both split hands dealt at once"),
        pytest.param(SPLIT, {"chips": "none"}, id="a split with no chips to go by"),
        pytest.param(RESPLIT, {}, id="a resplit"),
        pytest.param("Ana 10: 8S 8D 2C; dealer: 7H 10S", {"side_by_side": True}, id="a pair laid apart is no split"),
        pytest.param(DOUBLE, {}, id="a double by its stake"),
        pytest.param(DOUBLE, {"chips": "none"}, id="a double by its sideways card"),
        pytest.param("Ana 10: 6C 5D 9S; dealer: 9C 10H", {}, id="a hit on 11 is no double"),
        pytest.param(EARLY, {}, id="a natural and a bust cleared early"),
        pytest.param(EARLY, {"clears_early": False, "shape": "round"}, id="and left lying"),
        pytest.param("Ana 10: 10S 6H QD; dealer: 9C 8H\n\n" + PLAIN, {}, id="everyone busts"),
        pytest.param("Ana 10: AH JC; Ben 10: 10C KD; dealer: AS QH", {}, id="a dealer natural"),
    ],
)
def test_it_follows(game, style):
    assert_followed(follow(game, Rules(min_bet=10), **style))


@pytest.mark.parametrize("dealer_last", [False, True])
@pytest.mark.parametrize("tucked", [False, True])
def test_the_hole_card_may_be_dealt_before_the_up_card(dealer_last, tucked):
    assert_followed(follow(TWO_ROUNDS, hole_first=True, dealer_last=dealer_last, tucked=tucked))


@pytest.mark.parametrize("rate", [3, 5, 30])
def test_the_frame_rate_does_not_matter(rate):
    assert_followed(follow(SPLIT, rate=rate, pace=0.8))


@pytest.mark.parametrize("style", [{}, {"nudges": True}, {"sweep": "gathered"}])
def test_twins_stay_two_cards_even_in_one_hand(style):
    game = "Ana 10: 4H 4H 4S 7C; Ben 10: KD KD; Cara 10: 9S 9S split 10D / 10D; dealer: 6D 6D 5S"
    assert_followed(follow(game, TWO_DECKS, **style))


@pytest.mark.parametrize("pace", [0.65, 1])
def test_a_twin_is_resplit_after_another_hand_has_doubled(pace):
    game = "Ana 10: 3D 3S split 8C double QH / 3S split 4D 10D / 6D double JS; dealer: 10H 7C"
    assert_followed(follow(game, TWO_DECKS, pace=pace))


@pytest.mark.parametrize("seed", range(4))
def test_a_pair_that_already_lay_apart_is_split_once_its_stake_has_bought_two_cards(seed):
    game = "Ana 10: 2H 2D split 10D AS 5H / KH 7D; dealer: KS 7C"
    assert_followed(follow(game, side_by_side=True, sloppy=0.09, seed=seed))


def test_an_early_next_bet_is_no_stake_for_a_split():
    game = "Ana 10: 5H 5D 4C QS; Ben 10: 2C 3D 4S 9H; dealer: 9S 9C\n\n" + PLAIN
    assert_followed(follow(game, TWO_DECKS, side_by_side=True, bets_early=True))


def test_insurance_is_no_stake_for_a_split():
    assert_followed(follow("Ana 10: 2H 2D insure 4C 9S; dealer: AS 7C", Rules(insurance=True), side_by_side=True))


def test_the_twin_of_a_bust_card_that_was_just_cleared_is_a_new_card():
    assert_followed(follow("Ana 10: 10S 6H QD; Ben 10: 5D 4H QD; dealer: 9C 8H", TWO_DECKS))


@pytest.mark.parametrize("sweep", ["hand by hand", "partial"])
def test_the_same_cards_can_come_straight_back_after_an_unseen_shuffle(sweep):
    assert_followed(follow(PLAIN + "\n\nAna 10: 9S 7H 4D; Ben 20: 5C QD 3H; dealer: JH 7C", sweep=sweep))


@pytest.mark.parametrize("rules", [None, TWO_DECKS])
def test_a_player_who_sat_out_may_be_dealt_a_card_that_is_still_being_swept(rules):
    game = "Ben 10: 9H 10H; Cara 10: 7D KD; dealer: 9S 8C\n\nAna 20: 9S KH; Ben 10: 3S 7C 8S; dealer: QS 9D"
    assert_followed(follow(game, rules, seats=("Ana", "Ben", "Cara"), sweep="partial"))


@pytest.mark.parametrize("hole_card", ["none", "open"])
def test_other_hole_card_rules(hole_card):
    assert_followed(follow(TWO_ROUNDS + "\n\n" + DOUBLE, Rules(hole_card=hole_card)))


def test_an_empty_seat():
    assert_followed(follow(PLAIN, seats=["Ana", "Zoe", "Ben"]))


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


@pytest.mark.parametrize("seated", [False, True], ids=["at the dealer's place", "from their own seat"])
def test_the_deal_can_pass_round(seated):
    game = PLAIN + "\n\nBen 10: 5C 6D 9H; Cara 10: QS QD; dealer: 7D JC"
    assert_followed(follow(game, seats=["Ana", "Ben", "Cara"], seated_dealer=seated))


def test_a_seated_dealers_row_is_the_dealers_though_it_reaches_a_neighbours_cards():
    game = "Ana 10: 9S 9H; Cara 10: QS 7D 3C; dealer: 2D 4C 5H 8S"
    assert_followed(follow(game, seats=["Ana", "Ben", "Cara"], seated_dealer=True))


@pytest.mark.parametrize(
    "game",
    [
        "Ana 20: 10C 8D; dealer: 10D 7C 4H",
        "Ana 10: JS 5D; Ben 20: 9H 8C; dealer: 6S QD",
        "Ana 10: 6D 4H double 2S 9C; Ben 10: 10H 9S; dealer: 5C KD 2C",
        "Ana 10: 10D 6H 5S 2C; Ben 10: 10H 9S; dealer: 9C KD",
    ],
    ids=["overdraw", "stopped short", "second card on a double", "card on a hard 21"],
)
def test_mistakes_with_cards_are_called(game):
    followed = follow(game)
    assert followed.rounds[0]["calls"]
    assert_followed(followed)


def test_misses_misreads_and_phantoms_are_outvoted():
    assert_followed(follow(TWO_ROUNDS + "\n\n" + SPLIT, errors=Errors(miss=0.05, misread=0.03, phantom=0.1)))


def test_a_card_is_told_within_half_a_second_of_landing():
    followed = Followed(stage(PLAIN))
    landed = next(thing.times[1] for thing in followed.staged.stage.things if str(thing.card) == "9S")
    assert followed.until_seen("9S").seconds - landed < 0.5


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


def test_a_card_that_was_only_just_swept_may_be_dealt_again_beside_another():
    game = "Ana 10: 9S 7H; Ben 10: 7C 10H; dealer: 3S QD QS\n\nAna 10: 8D QD; Ben 10: KH 9C; dealer: 10D 7D"
    assert_followed(follow(game, TWO_DECKS, sweep="partial", side_by_side=True))


def test_a_new_deal_may_begin_at_an_empty_seat_while_a_paid_natural_still_lies():
    game = "Ben 10: 10C 2D JS; Cara 10: 10D AH; dealer: 5S 10S\n\nAna 10: 9H 9D; Ben 10: JH 8C; dealer: KS 7D"
    staged = stage(game, Rules(hole_card="none"), ("Ana", "Ben", "Cara"), sweep="partial")
    assert_followed(Followed(staged).finish())


def test_a_card_swept_onto_another_hand_is_followed_even_if_it_seems_to_have_lain_there_a_while():
    followed = Followed(stage("Ana 10: 10S 6H; Ben 10: 3C 6S double QC; dealer: 10H 7C", TWO_DECKS, sweep="gathered"))
    six = next(thing for thing in followed.staged.stage.things if str(thing.card) == "6H")
    left, landed = six.times[2], six.times[4]
    (card,) = [card for card in followed.until(left).follower.round.cards if str(card.face) == "6H"]
    card.track.seen_at = left
    followed.eyes.changed = lambda at: left - 2
    followed.until(landed + 0.6)
    assert card.gone is None
    assert math.dist(card.at, point(followed.staged.places["Ben"].cards)) < 100


def test_a_face_down_card_that_is_lost_and_read_again_after_its_mate_is_no_hit():
    followed = Followed(stage("Ana 10: 8S 8D split QC / 9H; dealer: 10H 7C", face_down=True))
    followed.until_seen("8S").until_seen("8D").until(followed.seconds + 1.5)
    (lost,) = [track for track in followed.follower.tracker.cards if str(track.card) == "8D" and track.gone is None]
    lost.evidence, lost.gone, lost.showing = 0.0, followed.seconds, False
    followed.eyes.changed = lambda at: followed.seconds
    held = followed.until(followed.seconds + 2).follower.round.of("Ana")
    assert sorted(str(card.face) for card in held) == ["8D", "8S"]


def test_a_twin_dealt_where_its_namesake_has_just_lain_belongs_wholly_to_the_new_round():
    game = "Ana 10: 10D 9S; Ben 10: 3D 6H KS; dealer: 10C 7C\n\nAna 10: QH JS; Ben 20: 3D 8C 9C; dealer: 9H 8D"
    followed = follow(game, TWO_DECKS, sweep="partial")
    assert_followed(followed)
    assert followed.follower.spans[2][0] >= followed.staged.truth[1].seconds[0]


def test_a_pair_that_is_turned_up_and_read_a_second_apart_is_no_two_hits():
    errors = Errors(unreadable=("10C",))
    followed = Followed(stage("Ana 20: 10C AS; Ben 10: 9D 9H; dealer: 7S KD", face_down=True), errors)
    while not any(str(track.card) == "AS" for track in followed.follower.tracker.cards):
        followed.until(followed.seconds + 0.01)
    followed.until(followed.seconds + 0.6)
    errors.unreadable, followed.eyes.changed = (), lambda at: followed.seconds
    followed.eyes.owed.append(followed.staged.places["Ana"].cards)
    assert [(got["net"], got["calls"]) for got in followed.finish().rounds] == [({"Ana": 30, "Ben": 10}, [])]


def test_pale_backs_are_face_down_hands_and_no_unread_cards():
    errors = Errors(pale_backs=True, unreadable=("5C",))
    followed = Followed(stage("Ana 30: 5C 10C; Ben 10: KS 3S QD; dealer: 6H 4H KH", face_down=True), errors)
    while not any(str(track.card) == "10C" for track in followed.follower.tracker.cards):
        followed.until(followed.seconds + 0.01)
    followed.until(followed.seconds + 0.9)
    errors.unreadable, followed.eyes.changed = (), lambda at: followed.seconds
    followed.eyes.owed.append(followed.staged.places["Ana"].cards)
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


def test_a_twin_that_takes_its_namesakes_place_under_the_dealers_arm_is_a_new_card():
    game = "Ana 10: 10D 9S; Ben 10: 3D 6H KS; dealer: 10C 7C\n\nAna 10: QH JS; Ben 20: 3D 8C 9C; dealer: 9H 8D"
    staged = stage(game, TWO_DECKS, sweep="partial")
    old, new = (thing for thing in staged.stage.things if str(thing.card) == "3D")
    lay = old.poses[1]
    old.times, old.poses = [*old.times[:2], new.times[1]], [*old.poses[:2], None]
    new.poses[1] = replace(new.poses[1], at=lay.at + 0.1j)
    assert_followed(Followed(staged).finish())


def test_a_card_glimpsed_once_on_a_hand_after_the_dealer_has_played_was_not_dealt():
    staged = stage("Ana 10: 6C AS; Ben 10: 10D 7S; dealer: AH 9S")
    (ace,) = things(staged, "AS")
    followed = Followed(staged).until(ace.times[2] - 1.5)
    glimpse = seen_card([followed.eyes.corner(read_card("4D"), ace.poses[1].at + 0.25, -1j)])
    followed.eyes.area = [ace.poses[1].at]
    look = followed.eyes.look(followed.seconds)
    followed.eyes.changed = lambda at: followed.seconds - 1.2
    followed.apply(*followed.follower.see(replace(look, sight=replace(look.sight, cards=(*look.sight.cards, glimpse)))))
    followed.follower.tracker.cards[-1].looks += 1  # an arm was over it at the next look
    del followed.eyes.changed
    followed.apply(*followed.follower.wait(followed.seconds + 1))
    assert [str(card.face) for card in followed.follower.round.of("Ana")] == ["6C", "AS"]


def test_a_split_card_whose_suit_reads_otherwise_once_it_is_moved_is_the_same_card():
    staged = stage("Ana 20: 6H 6C split 3S AC / KH 10H; dealer: 10D 8C", TWO_DECKS)
    (six,) = things(staged, "6C")
    followed = Followed(staged).until(six.times[3])
    six.card = read_card("6S")
    six.poses[4] = replace(six.poses[4], at=six.poses[4].at + 0.3)
    assert followed.finish().rounds[0]["net"] == followed.truth[0]["net"]
    assert not followed.fouls_shown


def test_a_twin_dealt_to_a_split_hand_is_not_the_card_that_was_just_cleared_from_another():
    game = "Ana 20: 9D 9S split 4C JC / 9D; dealer: 10D 8C"
    followed = Followed(stage(game, Rules(decks=6), pace=0.7)).until_seen("JC")
    (nine,) = [card for card in followed.follower.round.cards if str(card.face) == "9S"]
    nine.earlier_trail = nine.trail[:1]  # it was lost from sight while it was being split off
    assert_followed(followed.finish())


def test_a_card_that_a_gathered_heap_hid_for_long_is_not_the_dealers_draw():
    game = "Ana 10: 10S 6H; Ben 10: 9C 9S; Cara 10: 9D 9H; Dev 10: 8C 10C; dealer: 10H 5C"
    errors, staged = Errors(), stage(game, TWO_DECKS, sweep="gathered")
    (six,) = things(staged, "6H")
    followed = Followed(staged, errors).until(six.times[2])
    errors.unreadable, onto_the_dealers = ("6H",), len(six.times) - 6
    followed.until(six.times[onto_the_dealers] - 0.2)
    errors.unreadable, six.poses[onto_the_dealers] = (), replace(six.poses[onto_the_dealers], layer=10**6)
    assert followed.finish().rounds[0]["dealer"] == ["10H", "5C"]


def test_cards_that_are_turned_up_near_a_neighbours_hits_are_still_their_owners():
    staged = stage("Ana 10: 2D 4C AC; Ben 20: 3H 4D 2S 3S 5S; dealer: JH 10S", face_down=True)
    ana, ben = (staged.places[name].cards for name in ("Ana", "Ben"))
    for name, share in (("2D", 0.42), ("4C", 0.3), ("3S", 0.8), ("5S", 0.68)):
        (thing,) = things(staged, name)
        put_down(thing, ana + (ben - ana) * share)
    assert sorted(Followed(staged).finish().rounds[0]["hands"]["Ana"][0]) == ["2D", "4C", "AC"]


def test_a_hit_that_falls_between_a_bust_hand_and_a_live_one_is_the_live_ones():
    staged = stage("Ana 10: 10S 6H QD; Ben 20: 7H 2H 9C; dealer: JH 7S", clears_early=False)
    last, hit = (things(staged, name)[0] for name in ("QD", "9C"))
    ana = staged.places["Ana"].cards
    live = min((resting_place(things(staged, name)[0]) for name in ("7H", "2H")), key=lambda at: abs(at - ana))
    put_down(last, live + 1.85 * unit(ana - live))
    put_down(hit, live + 1.15 * unit(ana - live))
    assert_followed(Followed(staged).finish())


def test_a_doubles_card_that_seems_to_have_landed_before_its_stake_was_still_bought_by_it():
    followed = Followed(stage(DOUBLE, sideways=False)).until_seen("9S")
    second, drawn = followed.follower.round.of("Ana")[1:]
    drawn.since = second.since + 0.5  # white on white, its place last changed when the card below it came
    assert followed.finish().rounds[0]["net"] == followed.truth[0]["net"]


@pytest.mark.parametrize("seed", range(4))
def test_a_resplit_card_is_not_taken_for_its_twin_that_was_cleared_with_a_bust(seed):
    game = "Ben 20: 4D 4C split JD JC / 4D split AS / KH 2S; dealer: 9S 4H 8H"
    followed = follow(game, Rules(decks=2), seed=seed, sloppy=0.08)
    assert followed.rounds == followed.truth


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


def test_twins_that_are_turned_up_are_not_a_neighbours_bust_being_swept():
    game = "Ana 10: 8S 6H 10C; Ben 10: 6H 6H split 5D 7H / QD; dealer: 7C 10D"
    followed = follow(game, Rules(decks=6), face_down=True, pace=0.7)
    assert [(each["net"], each["calls"]) for each in followed.rounds] == [(followed.truth[0]["net"], [])]


@pytest.mark.parametrize("style", [{}, {"dealer_last": True}, {"nudges": True}, {"carries": True, "seed": 3}])
def test_each_player_may_be_dealt_one_card_down_and_one_up(style):
    seats = "Ana 10: 4S 10D 8S; Ben 20: 6H 4D double 8C; Cara 10: KH AH; Dev 10: 9C 9D"
    followed = follow(f"{seats}; dealer: 7C 10H", one_down=True, **style)
    assert [(each["net"], each["calls"]) for each in followed.rounds] == [(followed.truth[0]["net"], [])]
    assert not followed.fouls_shown


def test_a_card_that_is_burned_beside_the_dealer_is_no_hole_card():
    followed = follow("Ana 10: 10S 9H; Ben 10: 10C 7D; dealer: 4H 7S JH", burns=True, dealer_last=True)
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("aside", [-1.9, 1.9])
def test_a_hit_that_is_tossed_well_clear_goes_to_the_hand_that_waits_for_it(aside):
    staged = stage("Ana 10: 9S 7H 4D; dealer: 10H 6C 2S")
    put_down(things(staged, "4D")[0], staged.places["Ana"].spot(aside, -0.6))
    assert_followed(Followed(staged).finish())


def test_a_card_that_a_player_puts_down_away_from_their_hand_is_no_hit():
    staged = stage("Ana 10: 10S 7H; dealer: 10H 6C 2S")
    seat, spare = staged.places["Ana"], Thing(read_card("4D"))
    staged.stage.now = things(staged, "6C")[0].times[0] + 0.5
    staged.stage.carry(seat.shoulder, [spare], [Pose(seat.spot(2, 0.4), -seat.outward)], 0.8, start=seat.pile)
    assert_followed(Followed(staged).finish())


def turned(staged, names, degrees):
    for name in names:
        card = things(staged, name)[0]
        card.poses[:] = [
            pose and replace(pose, up=pose.up * cmath.rect(1, math.radians(degrees))) for pose in card.poses
        ]
    return staged


@pytest.mark.parametrize("chips", ["flat", "none"])
def test_a_sideways_card_is_no_double_where_cards_land_anyhow(chips):
    staged = stage("Ana 10: 9S 8H; Ben 10: 6C 5D 4S; Cara 10: KC 7D; dealer: 10H 9C", Rules(min_bet=10), chips=chips)
    assert_followed(Followed(turned(turned(staged, ["8H", "7D"], 45), ["4S"], 80)).finish())


def test_a_sideways_card_that_no_stake_bought_is_a_hit_if_it_is_paid_as_one():
    followed = Followed(turned(stage("Ana 10: 6C 5D 9S; dealer: 9C 10H"), ["9S"], 80)).finish()
    assert_followed(followed)


@pytest.mark.parametrize("hole_card", ["peek", "none"])
@pytest.mark.parametrize("paid", ["", " paid 15"])
def test_a_doubles_card_may_lie_face_down_until_the_dealer_has_played(hole_card, paid):
    followed = follow(DOUBLE.replace("9S", "9S" + paid), Rules(hole_card=hole_card), doubles_down=True)
    assert_followed(followed)
    assert not [call for call in followed.night.round(1).calls if call.level == "note"]


def test_the_dealers_card_well_along_the_row_is_not_its_twin_that_was_just_cleared():
    staged = stage("Ana 10: 10S 9H; Ben 10: 9S 4C KS; dealer: 3D 6D 9S", Rules(decks=2, hole_card="none"), pace=0.6)
    put_down(things(staged, "9S")[1], staged.dealer.spot(-2.6))
    assert_followed(Followed(staged).finish())


def test_a_held_pair_that_is_put_back_one_on_the_other_can_still_be_split():
    staged = stage("Ana 10: 9C 9S split JC / 8D; dealer: 10H 7C", TWO_DECKS, holds_cards=True)
    lower, upper = (things(staged, name)[0] for name in ("9C", "9S"))
    put_back = next(n for n in range(lower.poses.index(None) + 1, len(lower.poses)) if not lower.poses[n].held)
    lower.poses[put_back] = replace(lower.poses[put_back], at=upper.pose(lower.times[put_back]).at + 0.02)
    assert_followed(Followed(staged).finish())


def test_a_sideways_card_on_a_split_hand_needs_a_stake_where_the_splits_was_seen():
    assert_followed(Followed(turned(stage(SPLIT), ["9H"], 80)).finish())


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


def test_a_sideways_card_that_busts_a_hand_doubles_no_bet_that_lies_in_plain_view():
    assert_followed(Followed(turned(stage("Ana 20: 9C 5D KS; Ben 10: KC 9H; dealer: 9S 9D"), ["KS"], 80)).finish())


def test_a_round_is_over_though_a_card_drawn_to_soft_18_brings_the_dealer_down_to_12():
    assert_followed(follow("Ana 10: KS 6H QD; Ben 10: 10C 7D; dealer: 7C AD 4D", sweep="partial"))


def test_a_card_too_many_far_along_the_dealers_row_is_no_players_face_down_card():
    staged = stage("Ana 10: 3C 10C; Ben 10: 6H KC; Cara 10: 9H JD; dealer: KH 7C 7H", shape="round", face_down=True)
    put_down(things(staged, "7H")[0], staged.dealer.spot(-2.85))
    assert sorted(Followed(staged).finish().rounds[0]["hands"]["Ana"][0]) == ["10C", "3C"]


def dealer_shows(staged, name, aside, out, seconds, lies):
    """One more card is turned up by the dealer's place, and later taken away."""
    table, dealer, card = staged.stage, staged.dealer, Thing(read_card(name))
    table.now = seconds
    table.carry(dealer.shoulder, [card], [Pose(dealer.spot(aside, out))], 0.8, start=dealer.pile)
    table.now += lies
    table.carry(dealer.shoulder, [card], [Pose(dealer.pile)], 0.8, away=True)
    return staged


@pytest.mark.parametrize("lies", [1.2, 1.6])
def test_a_card_that_is_burned_face_up_is_not_the_up_card(lies):
    assert_followed(Followed(dealer_shows(stage(PLAIN), "2C", 0, 0, 1.2, lies)).finish())


def test_a_card_that_is_shown_once_the_bets_are_being_settled_is_no_overdraw():
    staged = stage(PLAIN)
    paid = max(thing.times[1] for thing in staged.stage.things if thing.chips and len(thing.times) > 1)
    assert_followed(Followed(dealer_shows(staged, "5C", 0, -1, paid, 2)).finish())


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


def test_a_draw_to_a_split_hand_is_not_a_card_of_the_bust_hand_that_its_player_threw_in():
    staged = stage("Ana 10: 6C 6D split 7H 9C / 8C AS 9S; Ben 10: KH 9D; dealer: QC JC")
    cleared, shoulder = things(staged, "9C")[0].times[2], staged.places["Ana"].shoulder
    followed = Followed(staged, rate=6).until(cleared)
    followed.eyes.last_reach = lambda at: Reach(followed.seconds, point(shoulder))
    followed.until(cleared + 2).eyes.last_reach = lambda at: None
    assert_followed(followed.finish())


FOUR_SEATS = "Ana 10: 9S 7H 4D; Ben 20: KC QD; Cara 10: JS 8H; Dev 10: 10D 9C; dealer: 10H 6C 2S"


@pytest.mark.parametrize("shape", ["arc", "round"])
def test_cards_may_be_dealt_well_short_of_their_seats_and_pulled_in(shape):
    assert_followed(follow(FOUR_SEATS, deals_short=True, shape=shape))


@pytest.mark.parametrize("decks", [1, 2])
@pytest.mark.parametrize("aside", [0.6, 1.0])
def test_a_card_that_lands_nearer_a_neighbour_is_the_players_who_pulls_it_in(decks, aside):
    staged = stage(FOUR_SEATS, Rules(decks=decks), deals_short=True)
    put_down(things(staged, "9S")[0], staged.places["Ben"].spot(aside, -1.1))
    followed = Followed(staged).finish()
    assert followed.rounds == followed.truth


def test_a_dealer_who_squares_up_the_dealers_cards_before_settling_has_left_no_bet():
    game = "Ana 10: 9S 7H; dealer: KC 8D\n\nAna 20: KS QH; Ben 10: 10C 6D; dealer: 5D AC 2D"
    staged = stage(game, Rules(hole_card="none"), two_handfuls=True)
    cards = [things(staged, name)[0] for name in ("5D", "AC", "2D")]
    squared = cards[-1].times[1] + 0.8
    for number, card in enumerate(cards):
        card.times[2:2] = squared, squared + 0.8
        card.poses[2:2] = None, Pose(staged.dealer.cards + 0.02 * number, layer=1000 + number)
    assert not Followed(staged).finish().fouls_shown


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


def test_a_face_down_card_that_was_never_seen_is_no_extra_card_when_a_bust_hand_is_turned():
    game = "Ana 10: 5H AH 8C KH; dealer: 9H 8D"
    followed = follow(game, errors=Errors(unseen_backs=True), second_down=True, resting_arm=4)
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]
    assert not followed.fouls_shown
