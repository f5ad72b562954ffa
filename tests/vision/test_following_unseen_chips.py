"""What the camera cannot see of the chips gives the right amount or a question, and never a false foul."""

from dataclasses import replace

import pytest
from support.games import assert_followed, calls
from support.sightings import Errors, Followed, follow, stage

from upcard.models.simulator.stage import Pose, Thing

ASKED = [("question", "unsure_payment", "Ana")]
ORDINARY = "Ana 10: KS 9H; Ben 10: 10C 7D; Cara 10: QC 9S; dealer: 10H 8C"


def assert_raised(followed):
    """The last round's mistake is called or put to the host, and the rounds before it need no tap."""
    assert followed.rounds[:-1] == followed.truth[:-1]
    assert followed.rounds[-1]["net"] == followed.truth[-1]["net"]
    assert followed.rounds[-1]["calls"] in (ASKED, followed.truth[-1]["calls"])
    assert followed.rounds[-1]["calls"]


def test_a_payment_that_lacks_only_a_colour_that_is_never_seen_is_asked_about():
    staged = stage("Ana 30: KS 9H; dealer: 10H 8C", two_handfuls=True)
    next(thing for thing in staged.stage.things if thing.chips == ("red",)).chips = ("blue",)
    staged.stage.things[:] = [thing for thing in staged.stage.things if "red" not in thing.chips]
    followed = Followed(staged, Errors(tilt=52)).finish()
    assert (calls(followed), followed.fouls_shown) == (ASKED, set())


def test_one_chip_that_is_too_large_is_asked_about_since_change_may_have_gone_from_hand_to_hand():
    followed = follow("Ana 20: KS 9H paid 25; dealer: 10H 8C", errors=Errors(tilt=52), chips="stacked")
    assert (calls(followed), followed.fouls_shown) == (ASKED, set())


def test_a_split_ace_and_king_paid_as_blackjack_with_one_large_chip_is_still_called():
    assert_followed(follow("Ana 10: AD AC split KS / 9H paid 25; dealer: 8S QC", chips="stacked"))


@pytest.mark.parametrize("hand", ["KC 8D paid -10", "KC 7D paid 0"], ids=["a push taken", "a loss left"])
def test_with_no_arm_ever_seen_the_tables_habits_raise_a_bet_that_went_at_the_wrong_time(hand):
    game = "\n\n".join([*[ORDINARY] * 3, f"Ana 10: {hand}; dealer: 10D 8S", ORDINARY])
    followed = Followed(stage(game), rate=4)
    followed.eyes.last_reach = lambda at: None
    said = [played["calls"] for played in followed.finish().rounds]
    assert said == [[], [], [], ASKED, []]


def test_a_payment_that_is_short_by_one_of_three_hands_is_raised():
    game = "Ana 10: 8S 8D split 8C split 10H / JH / KD paid 20; dealer: 7H 10S"
    assert_raised(follow(game, rate=5))


def test_a_payment_that_is_short_by_a_handful_between_two_crowded_spots_is_raised():
    game = "Ana 20: 9S 9D split KD / JH paid 30; Ben 20: 6C 5D double 9H; dealer: 7H 10S"
    assert_raised(follow(game, rate=5, two_handfuls=True))


def test_a_lost_bet_of_which_one_chip_is_left_is_raised():
    staged = stage("Ana 30: KS 7H; dealer: 10H 8C\n\nAna 10: 9S 9D; dealer: 10D 7C")
    left = next(thing for thing in staged.stage.things if thing.chips == ("red",))
    del left.times[2:], left.poses[2:]
    first, second = Followed(staged, rate=5).finish().rounds
    assert (first["net"], first["calls"][0][2]) == ({"Ana": -30}, "Ana")
    assert second["calls"] in ([], [("question", "unsure_bet", "Ana")])


def test_winnings_that_ride_and_lose_count_though_their_player_hands_them_over():
    staged = stage("Ana 10: KS 9H; dealer: 10H 8C\n\nAna 20: 10S 6H; dealer: JH 8D", lets_ride=True)
    taken = next(thing for thing in staged.stage.things if thing.chips == ("blue",)).times[2]
    arms = staged.stage.arms
    arms[:] = [replace(arm, shoulder=staged.places["Ana"].shoulder) if taken in arm.times else arm for arm in arms]
    second = Followed(staged, rate=5).finish().rounds[1]
    assert second["net"] == {"Ana": -20} or second["calls"] == [("question", "unsure_bet", "Ana")]


def test_a_chip_that_is_printed_on_the_spot_is_in_no_bet():
    staged = stage(f"{ORDINARY}\n\nAna 10: 9D 7H; dealer: JD 8S")
    staged.stage.now = 0
    staged.stage.put(Thing(chips=("red",)), Pose(staged.places["Ana"].bet + 0.47))
    assert_followed(Followed(staged, rate=5).finish())


@pytest.mark.parametrize("read_as", [("blue",), ("red", "green")], ids=["too short", "miscoloured"])
def test_a_lost_stack_is_told_by_its_pile_though_a_neighbour_bets_at_the_same_moment(read_as):
    staged = stage("Ana 20: KS 7H; Ben 20: 10C 7D; dealer: 10H 8C", chips="stacked", piles_move=True)
    readings = {"Ana": {read_as: 0.55, ("blue", "blue"): 0.45}}
    assert_followed(Followed(staged, Errors(readings=readings, tilt=52), rate=5).finish())


def test_a_chip_that_is_torn_between_its_colour_and_one_with_no_value_needs_no_tap():
    errors = Errors(readings={"Ana": {("white",): 0.7, ("blue",): 0.3}}, tilt=52)
    followed = Followed(stage(ORDINARY.replace("KS 9H", "KS 6H")), errors, rate=5)
    assert_followed(followed.finish())


def test_a_chip_that_may_have_taken_the_colour_of_the_one_across_it_accuses_nobody():
    staged = stage("Ana 30: QC AD; dealer: 9C 8S")
    for row, chip in enumerate([thing for thing in staged.stage.things if thing.chips][-3:]):
        chip.chips, at = ("blue",), staged.places["Ana"].spot(-0.55, 1.3 + 0.3 * row)  # the last is really green
        chip.poses[:] = [pose and replace(pose, at=pose.at if pose.held else at) for pose in chip.poses]
    followed = Followed(staged)
    followed.eyes.shows = lambda at, above, margin=0.03, shows=followed.eyes.shows: shows(at, above * bool(margin))
    assert (calls(followed.finish()), followed.fouls_shown) == (ASKED, set())


def test_a_colour_that_this_table_never_stacks_with_another_is_not_asked_about():
    plain = "Ben 50: KC 9D; Cara 50: QC 9S; Dev 50: JC 9H; Eli 50: QD 9C; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {("blue", "blue"): 0.8, ("blue", "green"): 0.2}}, tilt=52)
    lost = "Ana 20: KS 7H; dealer: 10D 8S"
    assert calls(follow(lost, errors=errors, chips="stacked")) == [("question", "unsure_bet", "Ana")]
    assert_followed(follow(f"{plain}\n\n{lost}", errors=errors, rate=5, chips="stacked"))


def test_a_clear_reading_is_not_bent_into_a_right_payment_unasked():
    errors = Errors(readings={"Ana": {("blue", "blue"): 0.88, ("blue", "blue", "blue"): 0.12}}, tilt=52)
    followed = follow("Ana 20: KS 9H paid 30; dealer: 10H 8C", errors=errors, rate=5, chips="stacked")
    assert (calls(followed), followed.fouls_shown) == (ASKED, set())


def test_a_misdeal_is_called_though_the_size_of_its_bet_is_in_doubt():
    errors = Errors(readings={"Ana": {("blue",): 0.7, ("blue", "blue"): 0.3}}, tilt=52)
    assert_followed(follow("Ana 10:; Ben 30: KS 9H; dealer: 10H 8C", errors=errors, rate=5, chips="stacked"))


@pytest.mark.parametrize(
    "game",
    [
        "Ana 20: KS 9H insure; dealer: AH 7C",
        "Ana 10: 2S 3H 5D double 9C; dealer: 10H 7C",
        "Ana 10: 6S 5H double for 20 9C; dealer: 10H 7C",
    ],
    ids=["insurance that is not offered", "a double after a hit", "a double for too much"],
)
def test_a_barred_stake_is_called(game):
    assert_followed(follow(game, rate=5))


def test_a_winner_who_is_not_paid_is_asked_about_where_winnings_go_on_the_spot():
    followed = follow(f"{ORDINARY}\n\nAna 10: KC 9D paid 0; dealer: 10D 8S", rate=5)
    assert (calls(followed), followed.fouls_shown) == (ASKED, set())
