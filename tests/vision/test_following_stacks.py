"""A stacked bet that the camera is torn about."""

from dataclasses import replace
from itertools import cycle

import pytest
from support.games import assert_followed
from support.sightings import Errors, Followed, ScriptedEyes, follow, stage

from upcard.engine import events as ev
from upcard.engine.rules import Rules
from upcard.models.simulator.stage import Thing
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.sight import ChipStack

ONE, TWO = ("blue",), ("blue", "blue")
THIRTY, TEN = ("red", "green"), ("red", "red")


def first_round(game, readings, asked="unsure_bet"):
    followed = follow(game, errors=Errors(readings={"Ana": readings}), chips="stacked")
    assert not followed.fouls_shown
    assert followed.rounds[0]["calls"] == [("question", asked, "Ana")] * bool(asked)
    return followed.rounds[0]["net"]["Ana"]


def test_the_payment_decides_between_two_likely_heights():
    assert first_round("Ana 20: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", {ONE: 0.8, TWO: 0.2}, asked=None) == 20


def test_a_doubtful_bet_is_shown_as_assumed_before_any_card():
    staged = stage("Ana 10: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked")
    log = Followed(staged, Errors(readings={"Ana": {ONE: 0.6, TWO: 0.4}})).finish().night.log
    first = next(each for each in log if isinstance(each, ev.CardDealt | ev.BetPlaced) and each.player == "Ana")
    first_card = next(each for each in log if isinstance(each, ev.CardDealt))
    assert (first.amount, first.basis) == (10, "assumed")
    assert log.index(first) < log.index(first_card)


def test_a_natural_is_paid_at_its_own_rate():
    assert first_round("Ana 20: KS AH; Ben 30: 10C 7D; dealer: 10H 8C", {ONE: 0.8, TWO: 0.2}, asked=None) == 30


def test_an_unsure_bet_does_not_switch_the_referee_off():
    errors = Errors(readings={"Ana": {ONE: 0.8, TWO: 0.2}})
    assert_followed(follow("Ana 10: 7S 7H 7D paid 15; Ben 30: 10C 7C; dealer: 10H 8C", errors=errors, chips="stacked"))


def test_a_foul_that_rests_on_a_doubtful_amount_is_put_to_the_host_and_called_on_their_word():
    errors = Errors(readings={"Ana": {ONE: 0.98, TWO: 0.015}})
    followed = follow("Ana 10: KS 9H paid 20; Ben 30: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked")
    assert not followed.fouls_shown
    (asked,) = followed.night.view().questions
    assert {"20", "10, paid 20"} <= set(asked.answers)
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=asked.answers.index("10, paid 20")))
    assert followed.rounds == followed.truth


@pytest.mark.parametrize(("bet", "lost"), [(10, -10), (20, -20)])
def test_the_column_that_a_lost_bet_came_off_says_how_tall_it_was(bet, lost):
    staged = stage(f"Ana {bet}: KS 7H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked")
    stack = next(thing for thing in staged.stage.things if thing.chips and len(thing.poses) > 1)
    column = next(
        thing
        for thing in staged.stage.things
        if thing.chips[:1] == ONE and abs(thing.last.at - staged.places["Ana"].pile) < 1
    )
    shorter, column.chips = Thing(chips=ONE * (6 - bet // 10)), ONE * 6
    shorter.set(stack.times[0] + 0.2, column.last)
    column.set(stack.times[0], None)
    staged.stage.things.append(shorter)
    followed = Followed(staged, Errors(readings={"Ana": {ONE: 0.55, TWO: 0.45}}, tilt=52)).finish()
    assert (followed.rounds[0]["net"]["Ana"], followed.rounds[0]["calls"]) == (lost, [])


def test_a_colour_with_no_value_is_asked_about_and_never_priced():
    followed = follow("Ana 10: KS 9H; Ben 5: 10C 7D; dealer: 10H 8C", errors=Errors(misnamed={"blue": "purple"}))
    assert followed.rounds[0]["calls"] == [("question", "unsure_bet", "Ana")]
    assert followed.night.round(1).players[0].basis == "assumed"


@pytest.mark.parametrize("readings", [{ONE: 0.9, TEN: 0.1}, {ONE: 0.94, TWO: 0.001}], ids=["no rival", "a faint one"])
def test_a_wrong_payment_does_not_become_the_bet_unasked(readings):
    errors = Errors(readings={"Ana": readings})
    followed = follow("Ana 10: KS 9H paid 20; Ben 30: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked")
    assert followed.rounds == followed.truth or followed.rounds[0]["calls"] == [("question", "unsure_payment", "Ana")]


@pytest.mark.parametrize(("others", "lost"), [(30, -30), (20, -10)])
def test_a_stack_that_others_have_bet_is_likelier_than_one_that_nobody_has(others, lost):
    game = f"Ana 30: KS 7H; Ben {others}: 10C 7D; Cara {others}: 9C 7C; dealer: 10H 8C"
    assert first_round(game, {TEN: 0.7, THIRTY: 0.3}) == lost


def test_at_a_table_that_lays_bets_flat_a_doubtful_stack_is_one_chip():
    game = "Ana 10: KS 7H; Ben 20: 10C 7D; Cara 20: 9C 7C; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {("blue", "green"): 0.85, ONE: 0.15}}, unnamed=True)
    assert follow(game, errors=errors).rounds[0]["net"]["Ana"] == -10


@pytest.mark.parametrize(
    ("chance", "lost", "calls"), [(0.87, -30, [("question", "unsure_bet", "Ana")]), (0.995, -10, [])]
)
def test_a_barely_counted_stack_that_nobody_else_bets_is_asked_about(chance, lost, calls):
    game = "Ana 30: KS 7H; Ben 30: 10C 7D; Cara 30: 9C 7C; Dev 30: 9D 7S; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {TEN: chance, THIRTY: 1 - chance}}, readings_counted=True)
    (got,) = follow(game, errors=errors, chips="stacked").rounds
    assert (got["net"]["Ana"], got["calls"]) == (lost, calls)


@pytest.mark.parametrize(
    ("hand", "net"), [("KS 9H", 20), ("6S 4H double 5D", -40)], ids=["by its payment", "by its double"]
)
def test_a_chip_that_hides_under_another_from_high_up_is_found(hand, net):
    errors = Errors(readings={"Ana": {ONE: 1.0}}, readings_counted=True, tilt=32)
    (got,) = follow(f"Ana 20: {hand}; Ben 30: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked").rounds
    assert (got["net"]["Ana"], [(level, player) for level, _, player in got["calls"]]) == (net, [("question", "Ana")])


def test_from_low_down_a_payment_for_twice_a_plain_chip_is_a_foul():
    game = "Ana 10: KS 9H paid 20; Ben 30: 10C 7D; dealer: 10H 8C"
    followed = follow(game, errors=Errors(tilt=52), chips="stacked")
    assert followed.rounds == followed.truth


def test_a_design_that_often_looks_like_two_does_not_make_a_flat_table_one_that_stacks():
    game = "Ben 30: 10C 7D; Ana 10: KS 7H; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {TWO: 0.92, ONE: 0.08}}, tilt=24)
    assert follow(game, errors=errors).rounds[0]["net"]["Ana"] == -10


@pytest.mark.parametrize(("others", "calls"), [(20, []), (30, [("question", "unsure_bet", "Ana")])])
def test_a_nearly_counted_stack_is_not_asked_about_if_it_is_what_the_others_bet(others, calls):
    game = f"Ana 20: KS 7H; Ben {others}: 10C 7D; Cara {others}: 9C 7C; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {TWO: 0.9, (*TWO, "blue"): 0.1}})
    (got,) = follow(game, errors=errors, chips="stacked").rounds
    assert (got["net"]["Ana"], got["calls"]) == (-20, calls)


@pytest.mark.parametrize(("chance", "asked"), [(0.9, False), (0.45, True)])
def test_what_the_others_bet_confirms_a_stacks_likeliest_reading_but_never_overrules_it_unasked(chance, asked):
    others = "; ".join(f"{name} 20: 10C 7D" for name in ("Ben", "Cara", "Dev", "Eli", "Fay"))
    errors = Errors(readings={"Ana": {ONE: 1 - chance, TWO: chance}})  # the cautious count is one chip
    (got,) = follow(f"Ana 20: KS 7H; {others}; dealer: 10H 8C", Rules(decks=6), errors, chips="stacked").rounds
    assert (got["net"]["Ana"], got["calls"]) == (-20, [("question", "unsure_bet", "Ana")] * asked)


@pytest.mark.parametrize(("hand", "net", "asked"), [("6S 4H double 5D", -40, False), ("6S 4H 5D", -20, True)])
def test_a_double_of_the_same_amount_bears_out_an_uncounted_bet(hand, net, asked):
    errors = Errors(readings={"Ana": {TWO: 0.7, (*TWO, "blue"): 0.3}})
    (got,) = follow(f"Ana 20: {hand}; Ben 10: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked").rounds
    assert (got["net"]["Ana"], got["calls"]) == (net, [("question", "unsure_bet", "Ana")] * asked)


def test_at_a_table_that_stacks_a_payment_is_taken_at_its_likeliest_height():
    followed = Followed(stage("Ana 20: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked"))
    bet = followed.staged.places["Ana"].bet

    def cautious(stack, at):
        paid = 0.3 < abs(at - bet) < 0.8
        return replace(stack, colours=ONE, counted=False, readings=((TWO, 0.86), (ONE, 0.14))) if paid else stack

    followed.eyes.doubted = cautious
    assert followed.finish().night.round(1).players[0].paid == 20


def test_one_chip_of_a_colour_that_the_table_bets_only_on_top_of_another_is_asked_about():
    errors = Errors(readings={"Ana": {("red",): 1.0}}, readings_counted=True, tilt=32)
    (got,) = follow("Ana 30: KS 7H; Ben 30: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked").rounds
    assert got["calls"] == [("question", "unsure_bet", "Ana")]


def test_the_nights_first_stack_is_no_short_payment_for_passing_as_one_chip():
    followed = Followed(stage("Ana 10: KS AH; dealer: 10H 8C", chips="stacked"), Errors(tilt=40))
    followed.eyes.doubted = lambda stack, at: replace(stack, colours=stack.colours[:1])
    assert not followed.finish().fouls_shown


@pytest.mark.parametrize(
    ("chips", "now_and_then", "asked"), [("flat", TWO, False), ("flat", ("green",), True), ("stacked", TWO, True)]
)
def test_a_flat_table_is_not_asked_about_a_chip_that_a_few_looks_take_for_two(chips, now_and_then, asked, monkeypatch):
    looks = cycle([now_and_then, ONE, ONE])  # Ana's bet gets six

    def doubted(eyes, stack, at):
        wavers = abs(at - eyes.night.places["Ana"].bet) < 0.2
        return replace(stack, colours=next(looks)) if wavers else stack

    monkeypatch.setattr(ScriptedEyes, "doubted", doubted)
    (played,) = follow("Ana 10: KS 4H 3D; Ben 30: 10C 7D; dealer: 10H 8C", chips=chips).rounds
    assert played["net"]["Ana"] == -10
    assert played["calls"] == [("question", "unsure_bet", "Ana")] * asked


@pytest.mark.parametrize(("rival", "called"), [(("red", "blue", "green"), False), (("red", "red", "green"), True)])
def test_a_payment_that_a_faint_reading_of_its_stack_makes_right_is_not_called(rival, called):
    staged = stage("Ana 40: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked")
    followed, misread = Followed(staged, Errors(tilt=52)), ("red", "green", "green")

    def confused(stack, at):
        paid = 0.3 < abs(at - staged.places["Ana"].bet) < 0.8
        return replace(stack, colours=misread, readings=((misread, 0.98), (rival, 0.02))) if paid else stack

    followed.eyes.doubted = confused
    assert bool(followed.finish().fouls_shown) == called


@pytest.mark.parametrize(("chance", "steady"), [(0.97, True), (0.6, False)])
def test_looks_whose_cautious_counts_differ_agree_if_each_finds_the_same_stack_likeliest(chance, steady):
    chip = ChipTrack(at=(0, 0), since=0, radius=22)
    for colours in (TWO, ONE, TWO, ONE):
        chip.vote(ChipStack((0, 0), 22, colours, 1, False, readings=((TWO, chance), (ONE, 1 - chance))), 1)
    assert (chip.colours, chip.steady) == (TWO, steady)


@pytest.mark.parametrize(("chance", "asked"), [(0.6, False), (0.9, True)])
def test_at_a_flat_table_it_takes_a_likely_pair_to_be_worth_a_question(chance, asked, monkeypatch):
    looks, torn = cycle([TWO, ONE, ONE]), ((TWO, chance), (ONE, 1 - chance))

    def doubted(eyes, stack, at):
        wavers = abs(at - eyes.night.places["Ana"].bet) < 0.2
        return replace(stack, colours=next(looks), counted=False, readings=torn) if wavers else stack

    monkeypatch.setattr(ScriptedEyes, "doubted", doubted)
    (played,) = follow("Ana 10: KS 4H 3D; Ben 30: 10C 7D; dealer: 10H 8C").rounds
    assert (played["net"]["Ana"], played["calls"]) == (-10, [("question", "unsure_bet", "Ana")] * asked)


@pytest.mark.parametrize(("rival", "net", "codes"), [(0.02, 30, []), (0.0001, 5, ["unsure_payment"])])
def test_a_counted_single_chip_accuses_nobody_if_it_was_paid_as_the_tables_usual_stack(rival, net, codes):
    game = "Ana 30: KS 9H; Ben 30: 10C 7D; Cara 30: 9C 7C; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {("red",): 1 - rival, THIRTY: rival}}, readings_counted=True, tilt=52)
    (got,) = follow(game, errors=errors, chips="stacked").rounds
    assert (got["net"]["Ana"], [code for _, code, _ in got["calls"]]) == (net, codes)


def test_a_double_that_shows_a_chip_under_the_bets_own_is_asked_about_and_not_called():
    errors = Errors(readings={"Ana": {("red",): 0.98}}, readings_counted=True, tilt=52)
    followed = follow("Ana 30: 6C 5D double 2S; Ben 20: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked")
    assert not followed.fouls_shown
    (asked,) = followed.night.view().questions
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=asked.answers.index("30, doubled")))
    assert followed.rounds == followed.truth


def test_at_a_table_that_stacks_one_chip_that_may_be_two_is_no_short_payment():
    staged = stage("Ana 20: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked")
    followed = Followed(staged, Errors(tilt=52))

    def thin(stack, at):
        paid = 0.3 < abs(at - staged.places["Ana"].bet) < 0.8
        return replace(stack, colours=ONE, readings=((ONE, 0.97), (TWO, 0.03))) if paid else stack

    followed.eyes.doubted = thin
    assert not followed.finish().fouls_shown
