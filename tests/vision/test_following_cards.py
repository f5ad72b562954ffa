"""Every way of handling cards must give the result that the written game gives, with no question asked."""

import cmath
import math
from dataclasses import replace

import pytest
from support.games import (
    DOUBLE,
    EARLY,
    FOUR_SEATS,
    PLAIN,
    RESPLIT,
    SPLIT,
    TWO_DECKS,
    TWO_ROUNDS,
    assert_followed,
)
from support.sightings import Errors, Followed, follow, point, put_down, resting_place, seen_card, stage, things

from upcard.engine.cards import read_card
from upcard.engine.rules import Rules
from upcard.models.simulator.stage import Pose, Thing, unit
from upcard.vision.look import Reach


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


@pytest.mark.parametrize("rate", [3, 5, 30])
def test_the_frame_rate_does_not_matter(rate):
    assert_followed(follow(SPLIT, rate=rate, pace=0.8))


@pytest.mark.parametrize("seed", range(4))
def test_a_pair_that_already_lay_apart_is_split_once_its_stake_has_bought_two_cards(seed):
    game = "Ana 10: 2H 2D split 10D AS 5H / KH 7D; dealer: KS 7C"
    assert_followed(follow(game, side_by_side=True, sloppy=0.09, seed=seed))


def test_an_early_next_bet_is_no_stake_for_a_split():
    game = "Ana 10: 5H 5D 4C QS; Ben 10: 2C 3D 4S 9H; dealer: 9S 9C\n\n" + PLAIN
    assert_followed(follow(game, TWO_DECKS, side_by_side=True, bets_early=True))


def test_insurance_is_no_stake_for_a_split():
    assert_followed(follow("Ana 10: 2H 2D insure 4C 9S; dealer: AS 7C", Rules(insurance=True), side_by_side=True))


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
    followed.until(left).eyes.changed = lambda at: left - 2
    del followed.until(landed + 0.6).eyes.changed
    assert_followed(followed.finish())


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


def test_a_card_that_a_gathered_heap_hid_for_long_is_not_the_dealers_draw():
    game = "Ana 10: 10S 6H; Ben 10: 9C 9S; Cara 10: 9D 9H; Dev 10: 8C 10C; dealer: 10H 5C"
    errors, staged = Errors(), stage(game, TWO_DECKS, sweep="gathered")
    (six,) = things(staged, "6H")
    followed = Followed(staged, errors).until(six.times[2])
    errors.unreadable, onto_the_dealers = ("6H",), len(six.times) - 6
    followed.until(six.times[onto_the_dealers] - 0.2)
    errors.unreadable, six.poses[onto_the_dealers] = (), replace(six.poses[onto_the_dealers], layer=10**6)
    assert followed.finish().rounds[0]["dealer"] == ["10H", "5C"]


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
    second, drawn = (card.track for card in followed.follower.round.of("Ana")[1:])
    drawn.since = second.since + 0.5  # white on white, its place last changed when the card below it came
    assert followed.finish().rounds[0]["net"] == followed.truth[0]["net"]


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


def test_a_sideways_card_on_a_split_hand_needs_a_stake_where_the_splits_was_seen():
    assert_followed(Followed(turned(stage(SPLIT), ["9H"], 80)).finish())


def test_a_sideways_card_that_busts_a_hand_doubles_no_bet_that_lies_in_plain_view():
    assert_followed(Followed(turned(stage("Ana 20: 9C 5D KS; Ben 10: KC 9H; dealer: 9S 9D"), ["KS"], 80)).finish())


def test_a_round_is_over_though_a_card_drawn_to_soft_18_brings_the_dealer_down_to_12():
    assert_followed(follow("Ana 10: KS 6H QD; Ben 10: 10C 7D; dealer: 7C AD 4D", sweep="partial"))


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


def test_a_draw_to_a_split_hand_is_not_a_card_of_the_bust_hand_that_its_player_threw_in():
    staged = stage("Ana 10: 6C 6D split 7H 9C / 8C AS 9S; Ben 10: KH 9D; dealer: QC JC")
    cleared, shoulder = things(staged, "9C")[0].times[2], staged.places["Ana"].shoulder
    followed = Followed(staged, rate=6).until(cleared)
    followed.eyes.last_reach = lambda at: Reach(followed.seconds, point(shoulder))
    followed.until(cleared + 2).eyes.last_reach = lambda at: None
    assert_followed(followed.finish())


@pytest.mark.parametrize("shape", ["arc", "round"])
def test_cards_may_be_dealt_well_short_of_their_seats_and_pulled_in(shape):
    assert_followed(follow(FOUR_SEATS, deals_short=True, shape=shape))


@pytest.mark.parametrize("decks", [1, 2])
@pytest.mark.parametrize("aside", [0.6, 1.0])
def test_a_card_that_lands_nearer_a_neighbour_is_the_players_who_pulls_it_in(decks, aside):
    staged = stage(FOUR_SEATS, Rules(decks=decks), deals_short=True)
    put_down(things(staged, "9S")[0], staged.places["Ben"].spot(aside, -1.1))
    assert_followed(Followed(staged).finish())


def test_a_neighbours_cards_that_have_yet_to_be_pulled_in_accuse_nobody():
    staged = stage(FOUR_SEATS, deals_short=True)
    for name, aside in (("9S", 0.5), ("7H", 0.8), ("KC", -0.3), ("QD", -0.1)):
        put_down(things(staged, name)[0], staged.places["Ben"].spot(aside, -1.2 if aside > 0 else -0.4))
    assert_followed(Followed(staged).finish())


def test_a_dealer_who_squares_up_the_dealers_cards_before_settling_has_left_no_bet():
    game = "Ana 10: 9S 7H; dealer: KC 8D\n\nAna 20: KS QH; Ben 10: 10C 6D; dealer: 5D AC 2D"
    staged = stage(game, Rules(hole_card="none"), two_handfuls=True)
    cards = [things(staged, name)[0] for name in ("5D", "AC", "2D")]
    squared = cards[-1].times[1] + 0.8
    for number, card in enumerate(cards):
        card.times[2:2] = squared, squared + 0.8
        card.poses[2:2] = None, Pose(staged.dealer.cards + 0.02 * number, layer=1000 + number)
    assert not Followed(staged).finish().fouls_shown


@pytest.mark.parametrize("decks", [1, 2])
def test_a_card_that_lands_by_the_dealers_is_the_players_who_pulls_it_in(decks):
    staged = stage(FOUR_SEATS, Rules(decks=decks), deals_short=True, hole_first=True)
    put_down(things(staged, "7H")[0], staged.dealer.spot(1.4, -0.3))
    assert_followed(Followed(staged).finish())


def test_a_card_that_is_pulled_off_a_neighbours_mark_is_not_its_own_twin():
    staged = stage(FOUR_SEATS, TWO_DECKS, deals_short=True)
    put_down(things(staged, "7H")[0], staged.places["Ben"].spot(0.75, -0.3))
    followed = Followed(staged).finish()
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("shape", ["round", "square"])
def test_a_card_that_is_dealt_short_as_its_twin_is_cleared_is_not_that_twin(shape):
    game = "Ana 10: 9S 7H; Ben 10: 8S 5H 6D; dealer: 10H 8C\n\nAna 10: 8S 5H 4S; Ben 10: QS QD; dealer: 7D JC"
    assert_followed(follow(game, TWO_DECKS, deals_short=True, sweep="partial", shape=shape))
