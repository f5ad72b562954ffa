"""What the dealer pays and takes, read from scripted sightings."""

from dataclasses import replace

import pytest
from support.games import WIN, assert_followed, calls, payments
from support.sightings import Errors, Followed, follow, stage, things

from upcard.models.simulator.stage import Pose, Thing


@pytest.mark.parametrize(
    ("game", "code"),
    [
        ("Ana 10: 7S 7H 7D paid 15; Ben 20: KC 9D; dealer: 10H 8C", "not_blackjack"),
        ("Ana 10: AD AC split KS / 9H paid 25; Ben 20: KC 9D; dealer: 8S QC", "not_blackjack"),
        ("Ana 20: AC QS paid 20; Ben 10: KC 9D; dealer: 7D JD", "wrong_payout"),
        ("Ana 10: KC 8D paid -10; Ben 10: KD 9D; dealer: 8S JD", "wrong_payout"),
        ("Ana 10: KC 7D paid 10; Ben 10: KD 9D; dealer: 8S JD", "wrong_payout"),
        (WIN + "\n\nAna 10: KC 6D 9S paid 0; Ben 10: KD 9D; dealer: 6S JD 8H", "wrong_payout"),
    ],
    ids=["7-7-7", "split ace-king", "natural paid evens", "push taken", "loser paid", "bust refunded"],
)
def test_a_wrong_payment_is_called(game, code):
    followed = follow(game)
    assert calls(followed) == [("foul", code, "Ana")]
    assert followed.rounds == followed.truth


def test_the_call_clears_when_the_dealer_makes_the_payment_up():
    staged = stage("Ana 20: AC QS paid 20; Ben 10: 2C 3D 4D 2H 9D; dealer: 7D JD")
    staged.stage.now = next(thing.times[0] for thing in staged.stage.things if str(thing.card) == "9D")
    owed = Pose(staged.places["Ana"].bet + 0.55)
    staged.stage.carry(staged.dealer.shoulder, [Thing(chips=("blue",))], [owed], 1.0, start=staged.dealer.pile)
    followed = Followed(staged).finish()
    assert followed.fouls_shown == {(1, "wrong_payout", "Ana")}
    assert calls(followed) == []


def test_a_split_that_wins_one_hand_and_loses_the_other_is_paid_nothing():
    followed = follow("Ana 10: 8S 8D split KC / 9H 3D; Ben 10: JC 9D; dealer: 9C 10S")
    assert payments(followed)["Ana"] == 0
    assert not followed.fouls_shown


def test_where_bets_are_stacked_an_uncounted_one_is_asked_about_unless_its_payment_bears_it_out():
    followed = follow(WIN, errors=Errors(uncounted=True), chips="stacked")
    assert calls(followed) == [("question", "unsure_bet", "Ben")]


@pytest.mark.parametrize("askew", [0.05, 0.18])
def test_a_chip_paid_askew_over_the_bet_accuses_nobody(askew):
    staged = stage("Ana 10: KS 9H; dealer: 10H 8C", two_handfuls=True)
    place = staged.places["Ana"]
    assert not paid_at(staged, [place.spot(-0.6, 1.3), place.bet + askew]).fouls_shown


def test_a_chip_paid_on_top_of_the_bet_is_no_short_payment():
    game = "Ana 30: 9H 9S split 2H double JD / 10C; Ben 20: KC 9D; dealer: 10H 8C"
    followed = follow(game, errors=Errors(overhead=True), two_handfuls=True)
    assert not followed.fouls_shown
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]


@pytest.mark.parametrize("ana", ["KS 9H", "KS 8H", "KS 7H"], ids=["won", "pushed", "lost"])
def test_the_next_bet_is_no_payment_even_when_the_dealer_puts_it_out(ana):
    staged = stage(f"Ana 10: {ana}; Ben 10: 10C 7D; dealer: 10H 8C")
    staged.stage.now, staged.seconds = staged.seconds, staged.seconds + 8
    bet = Pose(staged.places["Ana"].bet)
    staged.stage.carry(staged.dealer.shoulder, [Thing(chips=("green",))], [bet], 1.0, start=staged.dealer.pile)
    assert not Followed(staged).finish().fouls_shown


def paid_at(staged, places):
    """Moves the chips that come after the bets, in the order that they come."""
    chips = [thing for thing in staged.stage.things if thing.chips and thing.times[0] > 6]
    for thing, at in zip(chips, places, strict=True):
        thing.poses[1] = replace(thing.poses[1], at=at)
    return Followed(staged).finish()


def test_a_row_of_winnings_counts_to_its_end_though_that_is_wide_of_the_spot():
    staged = stage("Ana 45: KS 9H; dealer: 10H 8C", two_handfuls=True)
    followed = paid_at(staged, [staged.places["Ana"].spot(aside, 1.3) for aside in (-0.7, -1.25, -1.8, -2.35)])
    assert followed.night.round(1).players[0].paid == 45


def test_a_handful_that_reaches_towards_a_neighbours_stakes_is_paid_to_one_seat_only():
    staged = stage("Ana 30: KS AH; Ben 10: 6C 4D double 2S; dealer: 10H 8C", clears_early=False)
    ana, ben = (staged.places[name].bet for name in ("Ana", "Ben"))
    way = (ben - ana) / abs(ben - ana)
    double, winnings = ana + 1.85 * way, [ana + step * way for step in (0.5, 0.5 + 0.47j, 1.06)]
    followed = paid_at(staged, [double, *winnings])
    assert followed.rounds == followed.truth


def test_a_handful_that_lands_against_a_neighbours_winnings_is_no_short_payment():
    staged = stage("Ana 10: KS 9H; Ben 20: KC 9D; dealer: 10H 8C", two_handfuls=True)
    ana, ben = (staged.places[name].bet for name in ("Ana", "Ben"))
    way = (ben - ana) / abs(ben - ana)
    places = [ana + step * way for step in (0.5, 1.0, 1.5, 1.5 + 0.47j)]
    assert not paid_at(staged, [*places, ben + 0.5 * way]).fouls_shown


def test_a_neighbour_who_was_paid_right_does_not_excuse_a_wrong_payment():
    game = "Ana 10: KS 9H; Ben 20: KC 9D paid 15; Cara 20: JC 9S; Dev 10: QS QD; dealer: 10H 8C"
    assert_followed(follow(game, bets_stray=True, two_handfuls=True, seed=2))


@pytest.mark.parametrize("seed", [6, 16, 33])
def test_a_chip_too_many_that_lies_against_two_seats_chips_does_not_accuse_the_wrong_one(seed):
    game = "Ana 10: KS 9H; Ben 10: KC 9D; Cara 30: 6C 5D double 9S paid 65; Dev 10: QS QD; dealer: 10H 8C"
    assert follow(game, bets_stray=True, two_handfuls=True, seed=seed).fouls_shown <= {(1, "wrong_payout", "Cara")}


def paid_between(staged, bens_bet, steps):
    """Both are in card lengths from Ana's mark towards Ben's."""
    ana, ben = (staged.places[name].bet for name in ("Ana", "Ben"))
    way = (ben - ana) / abs(ben - ana)
    bet = [thing for thing in staged.stage.things if thing.chips and len(thing.times) > 1][1]
    bet.poses[1:3] = [replace(pose, at=ana + bens_bet * way) for pose in bet.poses[1:3]]
    return paid_at(staged, [ana + step * way for step in steps])


def test_two_handfuls_between_two_seats_are_no_overpayment_while_the_other_seat_lacks_just_that():
    staged = stage("Ana 10: KS 9H; Ben 20: KC 9D; dealer: 10H 8C", two_handfuls=True, chips="stacked")
    assert not paid_between(staged, 2.5, (-0.5, -1.0, 0.6, 1.1)).fouls_shown


def test_a_chip_that_is_buried_under_a_neighbours_winnings_is_no_short_payment():
    staged = stage("Ana 10: KS 9H; Ben 10: KC 9D; dealer: 10H 8C", two_handfuls=True)
    assert not paid_between(staged, 1.75, (0.52, 1.05, 2.25, 1.22)).fouls_shown


def test_a_short_payment_is_called_though_its_player_picks_it_up_at_once():
    followed = follow("Ana 20: KS 9H paid 15; Ben 10: KC 9D; dealer: 10H 8C", bets_early=True, pace=0.7)
    assert calls(followed) == [("foul", "wrong_payout", "Ana")]


def test_a_handful_that_lands_wide_of_the_spot_is_no_short_payment():
    staged = stage("Ana 10: KS 9H paid 5; Ben 20: KC 7D; dealer: 10H 8C")
    assert Followed(staged).finish().fouls_shown
    staged.stage.now = [thing for thing in staged.stage.things if thing.chips][-1].times[1] + 0.5
    wide = Pose(staged.places["Ana"].spot(-1.4, 2.2))
    staged.stage.carry(staged.dealer.shoulder, [Thing(chips=("red",))], [wide], 1.0, start=staged.dealer.pile)
    assert not Followed(staged).finish().fouls_shown


def test_a_player_who_takes_back_their_own_stake_has_not_returned_an_overpayment():
    followed = follow("Ana 10: KS 9H paid 20; dealer: 10H 8C", winnings_stay=True)
    assert calls(followed) == [("foul", "wrong_payout", "Ana")]


def test_a_split_whose_stake_was_not_seen_supports_no_wrong_payment():
    staged = stage("Ana 10: 8S 8D split KD / 7H 9H; Ben 10: 9C 9D; dealer: 10H 7S")
    staged.stage.things.remove([thing for thing in staged.stage.things if thing.chips == ("blue",)][2])
    assert not Followed(staged).finish().fouls_shown


def test_no_payment_is_called_wrong_on_a_cloth_where_several_bets_could_not_be_read():
    game = "Ana 25: KS 9H; Ben 25: 10C 9D; Cara 10: KC 9S paid 20; dealer: 10H 8C"
    assert not follow(game, errors=Errors(unreadable=("green",))).fouls_shown


def test_a_payment_that_lands_between_the_bet_and_old_winnings_is_no_part_of_the_next_bet():
    game = "\n\n".join(
        ["Ana 10: KS 9H; dealer: 10H 8C", "Ana 10: KC 9D; dealer: 10D 8S", "Ana 20: QC 7C; dealer: JD 8H"]
    )
    staged = stage(game, winnings_stay=True)
    first, second = [thing for thing in staged.stage.things if thing.chips == ("blue",)][1:4:2]
    for chip, aside in ((first, -1.02), (second, -0.55)):
        at = staged.places["Ana"].bet + aside
        chip.poses[:] = [pose if pose is None or pose.held else replace(pose, at=at) for pose in chip.poses]
    followed = Followed(staged).finish()
    assert followed.rounds == followed.truth
    assert followed.night.round(2).players[0].paid == 10


@pytest.mark.parametrize("lies", [2, 8])
def test_a_lost_bet_that_rests_beyond_the_cards_is_neither_a_refund_nor_a_second_loss(lies):
    staged = stage("Ana 10: KS 6H QD; Ben 10: 2C 3D 4D 2H 9D; dealer: 10H 8C")
    table, dealer, chip = staged.stage, staged.dealer, Thing(chips=("blue",))
    table.now = next(thing.times[-1] for thing in table.things if thing.chips == ("blue",))
    table.carry(dealer.shoulder, [chip], [Pose(staged.places["Ana"].spot(1, -0.9))], 1.0, start=dealer.pile)
    table.now += lies
    table.carry(dealer.shoulder, [chip], [Pose(dealer.pile)], 1.0, away=True)
    assert not Followed(staged).finish().fouls_shown


@pytest.mark.parametrize("dealer", ["10H 9C", "10H 6C KD"], ids=["lost", "the dealer bust"])
def test_a_hand_that_is_never_turned_up_is_settled_by_its_chips(dealer):
    staged = stage(f"Ana 10: KS 7H; Ben 10: 10C QD; dealer: {dealer}", face_down=True)
    for card in (thing for thing in staged.stage.things if str(thing.card) in ("KS", "7H")):
        card.poses[:] = [pose and replace(pose, face_up=False) for pose in card.poses]
    followed = Followed(staged).finish()
    assert (followed.rounds[0]["net"], calls(followed)) == (followed.truth[0]["net"], [])


def settled_by_hand(cards, *moves, arms=True):
    """Ana bets 20 against 18. Each move is when, by whose arm, how far beside the mark, and any chips laid there."""
    staged = stage(f"Ana 20: {cards}; dealer: 10H 8C", chips="stacked", clears_early=False)
    table, seat = staged.stage, staged.places["Ana"]
    bet, *winnings = [thing for thing in table.things if thing.chips and len(thing.poses) > 1]
    for arm in [
        arm
        for arm in table.arms
        if any(arm.times[1] in thing.times[2:] + [t.times[0] for t in winnings] for thing in (bet, *winnings))
    ]:
        table.arms.remove(arm)
    table.things[:] = [thing for thing in table.things if thing not in winnings]
    del bet.times[2:], bet.poses[2:]
    lying, turned, staged.seconds = {0: bet}, things(staged, "8C")[0].times[3], staged.seconds + 10
    for seconds, whose, column, colours in moves:
        table.now, arm = turned + seconds, staged.places.get(whose, staged.dealer)
        if colours:
            lying[column] = Thing(chips=tuple(colours.split()))
            table.carry(arm.shoulder, [lying[column]], [Pose(seat.bet + column)], 1.0, start=arm.pile)
        else:
            table.carry(arm.shoulder, [lying[column]], [Pose(arm.pile)], 1.0, away=True)
    followed = Followed(staged, Errors(tilt=52))
    if not arms:
        followed.eyes.last_reach = lambda at: None
    return followed.finish()


@pytest.mark.parametrize(
    ("cards", "moves"),
    [
        pytest.param("KS 9H", [(1, None, -0.52, "blue"), (3, "Ana", 0.52, "blue")], id="the rest by a mistaken arm"),
        pytest.param(
            "KS 9H",
            [(1, None, -0.52, "blue blue"), (2.5, None, 0.52, "red"), (4, None, 0.52, "")],
            id="a chip taken back",
        ),
        pytest.param("KS 9H", [(1, None, 0.05, "blue blue blue blue")], id="stacked on the bet"),
        pytest.param(
            "KS 9H",
            [(0.5, "Ana", 0, ""), (2, None, -0.52, "blue"), (4, None, 0.52, "blue")],
            id="after the bet was picked up",
        ),
        pytest.param("KS 9H", [(1, None, 0, ""), (2.5, None, 0, "green blue red")], id="coloured up"),
        pytest.param("KS 9H", [], id="handed straight over"),
    ],
)
def test_a_right_payment_is_no_foul_however_it_is_made(cards, moves):
    assert_followed(settled_by_hand(cards, *moves))


@pytest.mark.parametrize("cards", ["KS 7H", "KS 8H"], ids=["a loss", "a push"])
def test_the_next_bet_by_an_unseen_arm_is_no_payment(cards):
    assert_followed(settled_by_hand(cards, (1, "Ana", 0, ""), (3, "Ana", 0, "blue"), arms=False))


def test_a_lost_bet_that_seems_to_come_back_by_the_dealers_arm_may_be_the_next_bet():
    assert not settled_by_hand("KS 7H", (1, None, 0, ""), (4, None, 0, "blue blue")).fouls_shown


def test_too_much_is_called_though_it_is_pocketed_at_once():
    followed = settled_by_hand("KS 9H", (1, None, -0.52, "red blue blue"), (3.2, "Ana", -0.52, ""), (4.4, "Ana", 0, ""))
    assert calls(followed) == [("foul", "wrong_payout", "Ana")]
