"""Bets and further stakes, read from scripted sightings."""

from dataclasses import replace
from itertools import pairwise

import pytest
from support.games import WIN, assert_followed, calls, payments
from support.sightings import Errors, Followed, follow, place, point, put_down, stage, things

from upcard.engine import events as ev
from upcard.engine.rules import Rules
from upcard.models.simulator.stage import Pose, Thing
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.look import Reach
from upcard.vision.sight import ChipStack


@pytest.mark.parametrize("style", [{}, {"chips": "stacked"}, {"two_handfuls": True}, {"fidgets": True}])
def test_bets_and_payments_are_read_beside_the_players_own_piles(style):
    followed = follow(WIN, **style)
    assert [(player.bet, player.basis) for player in followed.night.round(1).players] == [(20, "seen"), (10, "seen")]
    assert payments(followed) == {"Ana": 20, "Ben": -10}
    assert not followed.fouls_shown


@pytest.mark.parametrize("hole", ["KD", "7D"])
def test_insurance_is_told_from_a_double(hole):
    hits = "double 9S" if hole == "7D" else ""
    followed = follow(f"Ana 20: 6C 5D insure {hits}; Ben 10: JC 9D; dealer: AC {hole}", Rules(insurance=True))
    assert followed.night.round(1).players[0].insurance == 10
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("whose", [None, "Ana"])
def test_half_a_bet_against_an_ace_is_insurance_whichever_arm_seems_to_move_it(whose):
    staged = stage("Ana 20: 10H 5D insure 4C; dealer: AH 7S", Rules(insurance=True), pace=1.3)
    followed, origin = Followed(staged), point(staged.places.get(whose, staged.dealer).shoulder)
    seen, spot = followed.eyes.last_reach, staged.places["Ana"].bet
    followed.eyes.last_reach = lambda at: Reach(followed.seconds, origin) if abs(place(at) - spot) < 0.7 else seen(at)
    assert followed.finish().night.round(1).players[0].insurance == 10
    assert not followed.fouls_shown


def test_a_surrender_is_seen_by_the_cards_leaving():
    followed = follow("Ana 20: 10C 6D surrender; Ben 10: JC 9D; dealer: 9C 9S", Rules(surrender="late"))
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("pace", [0.7, 1.25])
def test_the_change_from_a_surrender_is_no_new_stake(pace):
    game = "Ana 20: JD 6C surrender; Ben 10: 5C 4D 9S; dealer: 9C 9S\n\nAna 20: KS 9H; dealer: 10H 8C"
    followed = Followed(stage(game, Rules(surrender="late", decks=2), winnings_stay=True, pace=pace))
    followed.eyes.last_reach = lambda at, reach=followed.eyes.last_reach: reach(at) if followed.seconds < 15 else None
    assert followed.finish().rounds == followed.truth


def test_a_natural_that_is_paid_its_bet_before_the_peek_took_even_money():
    followed = follow("Ana 20: AH KH even-money; Ben 10: JC 9D; dealer: AC KD", Rules(insurance=True))
    assert followed.rounds == followed.truth


def test_a_bet_raised_after_the_deal_is_called_and_settled_as_it_was():
    followed = follow(WIN, raises_bet="Ana")
    assert calls(followed) == [("foul", "bet_changed", "Ana")]
    assert followed.rounds[0]["net"]["Ana"] == 20


@pytest.mark.parametrize("sweep", ["hand by hand", "partial"])
@pytest.mark.parametrize("first", ["KS 9H", "AS KH", "9S 9D split 10S / 6D"], ids=["won", "paid early", "won and lost"])
@pytest.mark.parametrize("then", ["10S 6H", "6S 5H double KD", "10S QH insure"])
def test_winnings_left_beside_the_spot_are_not_the_next_bet(first, then, sweep):
    game = f"Ana 20: {first}; Ben 10: 10C 7D; dealer: 10H 8C\n\nAna 10: {then}; Ben 10: 10D 7C; dealer: AH 8D"
    followed = follow(game, Rules(decks=2, insurance=True), winnings_stay=True, sweep=sweep)
    assert followed.rounds[0] == followed.truth[0]
    assert followed.rounds[1]["net"] == followed.truth[1]["net"]
    assert not followed.fouls_shown
    crowded_out = "insure" in then and "split" in first  # the insurance then lies against Ben's chips too
    assert crowded_out or not calls(followed)


@pytest.mark.parametrize("chips", ["flat", "stacked"])
@pytest.mark.parametrize("then", ["10S 6H", "10S 9S", "AS KD", "10S 6H QD", "6S 5H double KD", "9S 9D split 6D / 5D"])
def test_winnings_that_are_let_ride_are_the_next_bet_once_the_chips_show_it(then, chips):
    game = f"Ana 10: KS 9H; dealer: 10H 8C\n\nAna 20: {then}; Ben 10: 10D 7C; dealer: JH 8D"
    followed = follow(game, lets_ride=True, chips=chips)
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


def test_winnings_may_ride_twice():
    rounds = "Ana 10: KS 9H; dealer: 10H 8C", "Ana 20: QS JS; dealer: 9C 9D", "Ana 40: 10S 7D; dealer: JH 8D"
    followed = follow("\n\n".join(rounds), lets_ride=True)
    assert followed.rounds == followed.truth


def test_a_bet_that_stays_beside_its_winnings_is_not_raised_by_them():
    game = "Ana 10: KS 9H; dealer: 10H 8C\n\nAna 10: 6S 5H double KD; dealer: JH 8D\n\nAna 10: 9S 7D; dealer: QH 8H"
    followed = follow(game, bets_stay=True, winnings_stay=True)
    assert followed.rounds == followed.truth


def test_winnings_that_stay_while_their_owner_sits_out_are_not_the_next_bet():
    rounds = WIN, "Ben 10: 9C 9D; dealer: 7H KC", "Ana 10: 10S 6H; Ben 10: 10D 7C; dealer: JH 9C"
    followed = follow("\n\n".join(rounds), winnings_stay=True)
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("habit", ["bets_early", "bets_stay", "settles_backwards", "straightens"])
@pytest.mark.parametrize("winnings_stay", [False, True])
def test_a_tables_ways_with_its_chips_change_nothing(habit, winnings_stay):
    first = "Ana 20: KS 6H QD; Ben 20: AC KD; Cara 10: 9S 9D; Dev 10: QS JH; dealer: 10H 8C"
    second = "Ana 10: 10S 9H; Ben 10: 10D QC; Cara 20: 8S 7D; Dev 10: 9D 8H; dealer: JC 9C"
    followed = follow(f"{first}\n\n{second}", winnings_stay=winnings_stay, seed=2, **{habit: True})
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


def test_a_bet_that_cannot_be_read_beside_others_that_can_is_asked_about():
    followed = follow("Ana 25: KS 7H; Ben 10: 10C 7D; dealer: 10H 8C", errors=Errors(unreadable=("green",)))
    assert calls(followed) == [("question", "unsure_bet", "Ana")]


def test_with_beans_the_bet_is_assumed_and_nobody_is_accused():
    followed = follow(WIN, chips="none")
    assert {player.basis for player in followed.night.round(1).players} == {"assumed"}
    assert calls(followed) == []


def test_stacks_seen_from_straight_above_never_make_a_foul():
    game = "Ana 20: AC QS; Ben 30: KC 9D; dealer: 7D JD"
    assert not follow(game, errors=Errors(overhead=True), chips="stacked").fouls_shown


def test_chips_whose_colour_is_a_guess_accuse_nobody():
    game = "Ana 10: KS 9H paid 15; Ben 20: KC 9D; dealer: 10H 8C"
    assert calls(follow(game)) == [("foul", "wrong_payout", "Ana")]
    assert not follow(game, errors=Errors(unnamed=True)).fouls_shown


def test_a_bet_whose_colour_is_a_guess_is_asked_about_even_if_it_is_paid_in_kind():
    questions = [("question", "unsure_bet", "Ana"), ("question", "unsure_bet", "Ben")]
    assert calls(follow(WIN, errors=Errors(unnamed=True))) == questions


def test_single_chips_seen_from_above_are_trusted_at_a_table_that_lays_them_flat():
    followed = follow("Ana 10: 7S 7H 7D paid 15; Ben 20: KC 9D; dealer: 10H 8C", errors=Errors(overhead=True))
    assert calls(followed) == [("foul", "not_blackjack", "Ana")]


def test_a_colour_that_is_never_recognised_raises_a_question_and_no_foul():
    followed = follow("Ana 20: AC QS; Ben 10: KC 9D; dealer: 7D JD", errors=Errors(misnamed={"green": "red"}))
    assert not followed.fouls_shown
    assert calls(followed) == [("question", "unsure_payment", "Ana")]


def test_a_chip_taken_back_after_the_deal_is_still_called_once_the_cards_have_gone():
    staged = stage("Ana 20: KS 9H; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C")
    seat, now = staged.places["Ana"], next(thing.times[0] for thing in staged.stage.things if str(thing.card) == "2H")
    chip = min(
        (each for each in staged.stage.lying(now) if each[0].chips), key=lambda each: abs(each[1].at - seat.bet)
    )[0]
    kept = sum(time < now for time in chip.times)
    del chip.times[kept:], chip.poses[kept:]
    staged.stage.now = now
    staged.stage.carry(seat.shoulder, [chip], [Pose(seat.pile)], 1.0, away=True)
    assert ("foul", "bet_changed", "Ana") in calls(Followed(staged).finish())


@pytest.mark.parametrize(("held", "since", "fleeting"), [(True, 28, True), (False, 10, True), (False, 28, False)])
def test_a_chip_glimpsed_under_an_arm_or_long_after_its_place_changed_has_not_lain_there(held, since, fleeting):
    chip = ChipTrack(at=(0, 0), radius=20, since=since)
    chip.sighted(30, 0.95, held)
    chip.gone = 30.3
    assert chip.fleeting == fleeting


def test_a_colour_that_is_never_read_is_asked_about_even_if_everyone_bets_it():
    followed = follow("Ana 10: KS 7H; Ben 10: 10C 7D; dealer: 10H 8C", errors=Errors(unreadable=("blue",)))
    assert calls(followed) == [("question", "unsure_bet", "Ana"), ("question", "unsure_bet", "Ben")]


def test_insurance_and_a_split_stake_put_out_in_quick_succession_are_not_one_handful():
    game = "Ana 10: 4C 4S insure split JC / KH 5S; dealer: AC 10H"
    followed = follow(game, Rules(hole_card="none", insurance=True), pace=0.7)
    assert followed.rounds == followed.truth


def test_a_wide_handful_is_the_dealers_if_any_of_it_is():
    staged = stage("Ana 20: KS 9H paid 5; Ben 20: KC 7D; dealer: 10H 8C")
    staged.stage.now = [thing for thing in staged.stage.things if thing.chips][-1].times[1] + 0.5
    wide = [Pose(staged.places["Ana"].spot(aside, 2.2)) for aside in (-1.4, -2.2)]
    handful = [Thing(chips=("red",)), Thing(chips=("blue",))]
    staged.stage.carry(staged.dealer.shoulder, handful, wide, 1.0, start=staged.dealer.pile)
    assert not Followed(staged).finish().fouls_shown


def test_two_colours_that_one_chip_has_read_as_are_not_told_apart_to_accuse_the_dealer():
    staged = stage("Ana 30: KS 9H paid 15; Ben 10: 10C 7D; dealer: 10H 8C")
    followed = Followed(staged).until_seen("KS")
    assert calls(Followed(staged).finish()) == [("foul", "wrong_payout", "Ana")]
    (bens,) = followed.follower.seats["Ben"].decoding.tracks
    bens.vote(ChipStack(bens.at, bens.radius, ("green",), 0.97, True), 1)
    assert ("question", "Ana") in [(level, player) for level, _, player in calls(followed.finish())]
    assert not followed.fouls_shown


def test_chips_that_first_show_after_play_has_ended_accuse_nobody_of_raising_a_bet():
    followed = Followed(stage(WIN)).until_seen("8C")
    followed.until(followed.seconds + 2)
    seat, now = followed.follower.seats["Ana"], followed.seconds
    bet, second_card = seat.decoding.tracks[0], followed.follower.round.of("Ana")[1]
    pip = replace(bet, since=second_card.since + 1, first_seen=now, gone=now + 1, left_bare_table=True)
    seat.nearby[pip] = None
    assert not followed.finish().fouls_shown


def test_a_quick_double_on_the_second_split_hand_is_not_blamed_on_the_first_hands_last_hit():
    followed = follow("Ana 10: 2S 2H split 5S 3H 6D / 7S double 3C; dealer: 7H 10H", split_at_once=True, pace=0.5)
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


def with_bet_mark_moved(game, aside=0.0, out=0.0, **style):
    staged = stage(game, **style)
    followed, seat = Followed(staged), staged.places["Ana"]
    plan = followed.follower.plan
    mark = point(seat.bet + seat.spot(aside, out) - seat.cards)
    followed.follower.set_plan(replace(plan, bet_at={**plan.bet_at, "Ana": mark}))
    return followed.finish()


@pytest.mark.parametrize(("aside", "out"), [(1.1, 0), (-1.1, 0), (0.5, -0.8), (0, 1.25)])
def test_a_bet_that_misses_its_mark_is_still_the_bet_and_the_pile_is_not(aside, out):
    followed = with_bet_mark_moved(WIN + "\n\nAna 10: 6C 5D double 9S; Ben 10: 10S 8H; dealer: 9C 10H", aside, out)
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


def test_a_bet_that_misses_its_mark_is_refereed_all_the_same():
    assert_followed(with_bet_mark_moved("Ana 20: AC QS paid 20; Ben 10: KC 9D; dealer: 7D JD", aside=1.1))


def test_a_payment_is_gathered_around_the_bet_and_not_around_its_mark():
    followed = with_bet_mark_moved("Ana 30: 6C 5D double 9S; Ben 10: 10S 8H; dealer: 9C 10H", aside=0.6, out=-0.6)
    assert payments(followed)["Ana"] == 60


@pytest.mark.parametrize("seed", range(4))
def test_a_chip_that_a_player_toys_with_behind_the_bet_is_no_stake(seed):
    game = "Ana 10: 5S 4H 2C 9D; Ben 10: 6C 4D 8S; Cara 10: 9C 2D double 7S; dealer: 10H 8C"
    followed = follow(game, toys=True, seed=seed)
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


@pytest.mark.parametrize("seed", [0, 4, 16])
def test_a_chip_that_a_player_takes_up_again_under_an_ace_is_no_lost_insurance(seed):
    game = "Ana 30: KH 9H insure; Ben 10: 9C 9D insure; Cara 30: QD JC; dealer: AS 5C KD 8H"
    followed = follow(game, Rules(insurance=True), rate=6, toys=True, bets_stray=True, seed=seed)
    assert followed.rounds == followed.truth


def test_a_fresh_bet_is_the_bet_though_old_winnings_lie_nearer_the_mark():
    followed = with_bet_mark_moved(f"{WIN}\n\nAna 10: 9S 7H; Ben 10: 10S 8H; dealer: 9C 10H", -0.4, winnings_stay=True)
    assert followed.rounds == followed.truth


def test_a_chip_laid_on_the_cards_is_no_stake():
    staged = stage("Ana 10: KS 9H; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C", face_down=True)
    seat, chip = staged.places["Ana"], Thing(chips=("red",))
    staged.stage.now = next(thing.times[0] for thing in staged.stage.things if str(thing.card) == "4D")
    staged.stage.carry(seat.shoulder, [chip], [Pose(seat.spot(0.1, -0.2))], 1.0, start=seat.pile)
    staged.stage.now += 4
    staged.stage.carry(seat.shoulder, [chip], [Pose(seat.pile)], 1.0, away=True)
    followed = Followed(staged).finish()
    assert not followed.fouls_shown
    assert all(chip.colours == ("blue",) for chip in followed.follower.paying.seats["Ana"].decoding.tracks)


def test_a_bet_that_is_drawn_back_to_make_room_has_not_changed():
    staged = stage("Ana 10: KS 9H; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C")
    seat, bet = staged.places["Ana"], next(thing for thing in staged.stage.things if thing.chips == ("blue",))
    landed = next(number for number, pose in enumerate(bet.poses) if not pose.held)
    del bet.poses[landed + 1 :], bet.times[landed + 1 :]
    staged.stage.now = next(thing.times[0] for thing in staged.stage.things if str(thing.card) == "4D")
    staged.stage.carry(seat.shoulder, [bet], [Pose(bet.last.at + 0.8 + 0.4j)], 1.0)
    assert not Followed(staged).finish().fouls_shown


def test_a_bet_that_comes_just_after_a_quick_deal_is_still_the_bet():
    staged = stage("Ana 20: KS 9H; dealer: 10H 8C", resting_arm=3)
    dealt = next(thing.times[0] for thing in staged.stage.things if str(thing.card) == "9H")
    bet = [thing for thing in staged.stage.things if thing.chips == ("blue",)][:2]
    for moved in (*bet, staged.stage.arms[0]):
        moved.times[:] = [seconds + dealt - 0.5 if seconds < dealt else seconds for seconds in moved.times]
    assert Followed(staged).finish().rounds[0]["net"] == {"Ana": 20}


def puts_down(staged, name, colour, at, seconds):
    seat, now = staged.places[name], staged.stage.now
    staged.stage.now = seconds
    staged.stage.carry(seat.shoulder, [Thing(chips=(colour,))], [Pose(at)], 1.0, start=seat.pile)
    staged.stage.now = now


def test_a_stake_that_is_built_on_a_chip_that_already_lay_there_is_not_short():
    staged = stage("Ana 30: 8S 8D split 10H / 9H; Ben 10: 2C 3D 4D 2H 9D; dealer: 10C 8C", resting_arm=3)
    red = [thing for thing in staged.stage.things if thing.chips == ("red",)][1]
    staged.stage.things.remove(red)
    puts_down(staged, "Ana", "red", red.poses[1].at + 0.4, red.times[0] - 2.2)
    assert not Followed(staged).finish().fouls_shown


def test_a_chip_between_two_close_bets_changes_neither():
    staged = stage("Ana 10: KS 9H; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C")
    ana, ben = staged.places["Ana"].bet, staged.places["Ben"].bet
    for chip in (thing for thing in staged.stage.things if thing.chips == ("blue",)):
        side = -0.6 if abs(chip.poses[1].at - ana) < abs(chip.poses[1].at - ben) else 0.6
        chip.poses[:] = [pose and replace(pose, at=pose.at + side) for pose in chip.poses]
    drawn = next(thing.times[0] for thing in staged.stage.things if str(thing.card) == "4D")
    puts_down(staged, "Ana", "red", (ana + ben) / 2 + 0.15, drawn)
    assert not Followed(staged).finish().fouls_shown


def with_late_stake(game, late, **style):
    """Ana's second blue chip goes out that many seconds later than it was staged."""
    staged = stage(game, **style)
    stake = [thing for thing in staged.stage.things if thing.chips == ("blue",)][2]
    arm = next(arm for arm in staged.stage.arms if arm.times[1] == stake.times[0])
    arm.times[:], stake.times[:2] = ([seconds + late for seconds in times] for times in (arm.times, stake.times[:2]))
    return Followed(staged).finish()


@pytest.mark.parametrize(
    ("card", "sideways", "asked"),
    [("9S", False, False), ("KS", False, False), ("2S", True, False), ("2S", False, True)],
    ids=["paid as one", "paid as one on 21", "laid as one", "lost"],
)
def test_a_stake_that_comes_after_its_card_is_a_double_and_is_asked_about_unless_borne_out(card, sideways, asked):
    game = f"Ana 10: 6C 5D double {card}; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C"
    followed = with_late_stake(game, 5, sideways=sideways)
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]
    assert calls(followed) == [("question", "unsure_hand", "Ana")] * asked
    assert not followed.fouls_shown


def test_even_money_in_two_handfuls_by_an_unseen_arm_is_not_too_much_insurance():
    game = "Ana 10: JS AH even-money; Ben 10: 2C 3D 4D 2H 9D; dealer: AC 8C"
    followed = Followed(stage(game, Rules(insurance=True), two_handfuls=True))
    followed.eyes.last_reach = lambda at: None
    assert not followed.finish().fouls_shown


def test_the_sweep_is_no_surrender_where_the_dealers_open_cards_need_no_draw():
    followed = follow("Ana 10: KC KS; Ben 10: 10C 7D; dealer: 10H QC", Rules(hole_card="open", surrender="late"))
    assert followed.rounds == followed.truth


def test_a_third_stake_counts_though_the_mark_was_tapped_askew_of_the_row():
    game = "Ana 10: 8S 8D split 3C double 10H / 9H; dealer: 10C 7C"
    for aside in (-0.45, 0.45):
        followed = with_bet_mark_moved(game, aside)
        assert followed.rounds == followed.truth


@pytest.mark.parametrize(("aside", "out"), [(-0.5, -1.6), (-1.7, 0.2)], ids=["in front", "to one side"])
def test_a_changed_bet_is_called_wherever_the_table_bets(aside, out):
    staged = stage("Ana 20: KS 9H; dealer: 10H 8C", raises_bet="Ana")
    seat = staged.places["Ana"]
    shift = seat.spot(aside, out) - seat.bet
    for chip in (thing for thing in staged.stage.things if thing.chips and len(thing.poses) > 1):
        for arm in (arm for arm in staged.stage.arms if arm.times[1] in chip.times):
            near = [abs(at - seat.bet) < 1.2 for at in arm.fingertips]
            arm.fingertips[:] = [at + shift * moved for at, moved in zip(arm.fingertips, near, strict=True)]
        chip.poses[:] = [pose and replace(pose, at=pose.at + shift) for pose in chip.poses]
    followed = Followed(staged)
    followed.follower.set_plan(replace(followed.follower.plan, bet_at={"Ana": point(seat.spot(aside, out))}))
    assert calls(followed.finish()) == [("foul", "bet_changed", "Ana")]


def test_a_stake_for_the_second_split_hand_never_shows_as_a_double_on_the_first():
    followed = follow("Ana 10: 8S 8D split 3C 9H / 2D double KD; dealer: 10H 7C", split_at_once=True)
    doubles = [event for event in followed.night.log if isinstance(event, ev.Decided) and event.action == "double"]
    assert [event.hand for event in doubles] == [1]


def with_toy(game, card, after, aside, behind, lies_for, brought_by=None, **style):
    """Ana puts a red chip down near her bet, some seconds after that card has landed, and takes it up again."""
    staged = stage(game, **style)
    seat, chip = staged.places["Ana"], Thing(chips=("red",))
    staged.stage.now = things(staged, card)[0].times[1] + after
    at = seat.bet + seat.spot(aside, behind) - seat.cards
    arm = staged.dealer if brought_by == "dealer" else seat
    staged.stage.carry(arm.shoulder, [chip], [Pose(at)], 1.0, start=seat.pile)
    staged.stage.now += lies_for
    staged.stage.carry(seat.shoulder, [chip], [Pose(seat.pile)], 1.0, away=True)
    return Followed(staged).finish()


def test_a_chip_that_is_set_down_just_behind_the_bet_does_not_raise_it():
    followed = with_toy("Ana 10: KS 9H; Ben 10: 2C 3D 4D 9D; dealer: 10H 8C", "4D", 0, 0.4, 0.65, lies_for=7)
    assert not followed.fouls_shown
    assert followed.rounds == followed.truth


def test_a_chip_that_its_player_takes_back_during_play_was_no_double_for_less():
    game = "Ana 30: 4H 4C split JS 6S / 3S 2D 5C 7S; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C"
    followed = with_toy(game, "JS", -0.5, 1.05, 0.1, lies_for=11)
    assert followed.rounds == followed.truth


def test_a_double_for_too_much_is_put_right_when_its_player_takes_the_odd_chip_back():
    game = "Ana 20: 6C 5D double 9S; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C"
    followed = with_toy(game, "9S", -2.1, 1.05, 0.1, lies_for=6)
    assert followed.fouls_shown == {(1, "bad_double", "Ana")}
    assert followed.rounds == followed.truth


SLOW_BEN = "Ben 10: 2C 3D 4D 2H 2D 2S 3S; dealer: 10H 7C"


def test_an_odd_chip_that_goes_out_before_a_full_stake_buys_neither_the_split_nor_a_later_hit():
    followed = with_toy(f"Ana 20: 8S 8D split 10C / 3H 7S; {SLOW_BEN}", "8D", 1.5, -0.6, 0.1, lies_for=13)
    assert_followed(followed)


def test_an_odd_chip_that_comes_after_the_card_changes_the_bet_and_is_no_double():
    followed = with_toy(f"Ana 20: 6C 5D 9S; {SLOW_BEN}", "9S", 0.3, -0.6, 0.1, lies_for=30)
    assert followed.fouls_shown == {(1, "bet_changed", "Ana")}


def test_an_odd_chip_beside_a_splits_stake_may_be_either_foul_and_the_host_is_offered_both():
    followed = with_toy(f"Ana 20: 8S 8D split 10C / 9H; {SLOW_BEN}", "10C", -1, -0.6, 0.1, lies_for=30, one_down=True)
    (asked,) = followed.night.view().questions
    assert {"20, split for 25", "20, changed to 25"} <= set(asked.answers)


def test_a_chip_that_never_raised_the_bet_does_not_lower_it_when_its_player_takes_it():
    assert_followed(with_toy(f"Ana 20: KS 9H; {SLOW_BEN}", "4D", 0, -0.6, 0.1, lies_for=4, brought_by="dealer"))


def test_a_chip_that_came_during_play_with_the_dealers_arm_and_was_taken_back_is_no_part_of_the_payment():
    game = "Ana 20: KS 9H; Ben 10: 2C 3D 4D 9D; dealer: 5H 2D 4S 7D"
    followed = with_toy(game, "9D", -1, -0.6, 0.1, lies_for=4, brought_by="dealer")
    assert not followed.fouls_shown
    assert_followed(followed)


def dealers_move(staged, taking):
    """When the dealer first takes chips from Ana's spot, or brings some to it."""
    bet = staged.places["Ana"].bet
    chips = (thing for thing in staged.stage.things if thing.chips and len(thing.times) > 1)
    return min(
        seconds
        for thing in chips
        for seconds, (here, there) in zip(thing.times, pairwise(thing.poses), strict=False)
        if here and there and abs((here if taking else there).at - bet) < 1.2 and abs(here.at - there.at) > 4
    )


@pytest.mark.parametrize(
    ("ana", "up_card", "taking"),
    [("10: 6S 5S insure double 9C", "AH", True), ("30: KS QS", "10H", False)],
    ids=["as its insurance is lost", "as its winnings come"],
)
def test_a_chip_that_is_set_down_behind_the_bet_just_as_the_dealer_moves_others_is_no_foul(ana, up_card, taking):
    staged = stage(f"Ana {ana}; Ben 10: 2C 3D 4D 2H 2D 2S 3S; dealer: {up_card} 7C", Rules(insurance=True))
    seat, chip = staged.places["Ana"], Thing(chips=("red",))
    staged.stage.now = dealers_move(staged, taking) - 0.4
    staged.stage.carry(
        seat.shoulder, [chip], [Pose(seat.bet + seat.spot(-1.15, 0.6) - seat.cards)], 1.0, start=seat.pile
    )
    staged.stage.now += 9
    staged.stage.carry(seat.shoulder, [chip], [Pose(seat.pile)], 1.0, away=True)
    followed = Followed(staged).finish()
    assert not followed.fouls_shown
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]


def test_winnings_that_came_just_as_a_split_hands_stake_was_taken_are_not_in_the_next_bet():
    game = "Ana 20: 6S 6C split 5D KS / QC; dealer: 10H 8C\n\nAna 20: KH 9H; dealer: 10D 8D"
    staged = stage(game, winnings_stay=True)
    paid_at, taken_at = (dealers_move(staged, taking) for taking in (False, True))
    for thing in staged.stage.things:
        if thing.chips and thing.times[0] == paid_at:
            thing.times[:2] = taken_at - 0.4, taken_at
    assert_followed(Followed(staged).finish())


@pytest.mark.parametrize(("lies_for", "stands"), [(4, False), (30, True)])
def test_a_raised_bet_is_put_right_if_the_chip_is_taken_back_before_it_is_settled(lies_for, stands):
    followed = with_toy("Ana 20: KS 9H; Ben 10: 2C 3D 4D 9D; dealer: 5H 2D 4S 7D", "9D", 0, -0.6, 0.1, lies_for)
    assert followed.fouls_shown == {(1, "bet_changed", "Ana")}
    assert calls(followed) == [("foul", "bet_changed", "Ana")] * stands


def test_two_stakes_that_come_to_two_bets_are_right_however_the_handfuls_fell():
    staged = stage("Ana 30: 8S 8D split 8C split 10H / 9H / KD; Ben 10: JC 9D; dealer: 7H 10S")
    reds = [thing for thing in staged.stage.things if thing.chips == ("red",) and thing.times[0] > 8]
    first, second = [red for red in reds if abs(red.poses[1].at - staged.places["Ana"].bet) < 1.5][:2]
    second.times[:2] = first.times[:2]
    followed = Followed(staged).finish()
    assert not followed.fouls_shown
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]


def test_a_stake_beside_a_pair_that_lies_apart_is_asked_about_and_not_called_a_late_double():
    staged = stage("Ana 10: 2C 3D 2S double 9H; Ben 10: JC 9D; dealer: 7H 10S")
    put_down(things(staged, "2S")[0], staged.places["Ana"].spot(1.0))
    followed = Followed(staged).finish()
    assert not followed.fouls_shown
    assert [call.player for call in followed.night.round(1).calls if call.level == "question"] == ["Ana"]


def test_an_old_chip_against_a_lost_bet_was_no_part_of_it_if_the_dealer_leaves_it():
    staged = stage("Ana 10: 10S 9H; Ben 10: 9S 7H; dealer: 9C 10H")
    staged.stage.now = 0
    staged.stage.put(Thing(chips=("green",)), Pose(staged.places["Ben"].bet + 0.48))
    followed = Followed(staged).finish()
    assert followed.rounds == followed.truth


def test_a_bet_beside_its_mark_is_found_though_no_arm_was_seen_to_bring_it():
    staged = stage(WIN)
    staged.places["Ana"] = replace(staged.places["Ana"], cards=staged.places["Ana"].spot(1.0))
    followed = Followed(staged)
    followed.eyes.last_reach = lambda at: None
    assert followed.finish().rounds == followed.truth


def test_a_split_hand_may_be_doubled_after_the_other_has_bust_and_lost_its_stake():
    assert_followed(
        follow("Ana 20: 4C 4S split 8S JS / 5H double 5D; dealer: 7C 10D", clears_early=True, sideways=False)
    )


def test_a_stake_laid_where_the_last_rounds_lay_is_no_part_of_the_bet():
    game = "Ana 10: 7H 7C split 10D / KH; dealer: 10S 8D\n\nAna 10: 7D 7S split KS / QH; dealer: 10H 9D"
    assert_followed(follow(game))


@pytest.mark.parametrize("paid", [25, 35])
def test_a_wrong_payment_is_called_when_the_stakes_go_and_the_winnings_stay(paid):
    game = f"Ana 10: 2S 2D split JS 6C / 7D double 3C paid {paid}; dealer: 5S 7C JC"
    assert_followed(follow(game, winnings_stay=True, two_handfuls=True))
