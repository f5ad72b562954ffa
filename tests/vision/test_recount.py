"""A stacked bet that the camera is torn about."""

from dataclasses import replace
from itertools import cycle
from types import SimpleNamespace

import pytest
from support.sightings import Errors, Followed, ScriptedEyes, follow, stage

from upcard.engine.rules import Rules
from upcard.vision.following.habits import Habits
from upcard.vision.following.plan import Plan
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.spot import Spot
from upcard.vision.following.tracks import ChipTrack
from upcard.vision.sight import ChipStack

ONE, TWO = ("blue",), ("blue", "blue")
THIRTY, TEN = ("red", "green"), ("red", "red")


def first_round(game, readings):
    followed = follow(game, errors=Errors(readings={"Ana": readings}), chips="stacked")
    assert not followed.fouls_shown
    assert followed.rounds[0]["calls"] == [("question", "unsure_bet", "Ana")]
    return followed.rounds[0]["net"]["Ana"]


def test_the_payment_decides_between_two_likely_heights():
    assert first_round("Ana 20: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", {ONE: 0.8, TWO: 0.2}) == 20


def test_a_natural_is_paid_at_its_own_rate():
    assert first_round("Ana 20: KS AH; Ben 30: 10C 7D; dealer: 10H 8C", {ONE: 0.8, TWO: 0.2}) == 30


@pytest.mark.parametrize("readings", [{ONE: 0.9, TEN: 0.1}, {ONE: 0.94, TWO: 0.001}], ids=["no rival", "a faint one"])
def test_a_wrong_payment_does_not_become_the_bet(readings):
    assert first_round("Ana 10: KS 9H paid 20; Ben 30: 10C 7D; dealer: 10H 8C", readings) == 10


@pytest.mark.parametrize(("others", "lost"), [(30, -30), (20, -10)])
def test_a_stack_that_others_have_bet_is_likelier_than_one_that_nobody_has(others, lost):
    game = f"Ana 30: KS 7H; Ben {others}: 10C 7D; Cara {others}: 9C 7C; dealer: 10H 8C"
    assert first_round(game, {TEN: 0.7, THIRTY: 0.3}) == lost


@pytest.mark.parametrize(("bens_doubt", "lost"), [(0.02, -20), (0.15, -10)])
def test_a_chip_that_leaves_far_more_doubt_than_the_tables_single_chips_is_two(bens_doubt, lost):
    game = "Ana 20: KS 7H; Ben 10: 10C 8D; Cara 20: 9C 7C; dealer: 10H 8C"
    readings = {"Ana": {ONE: 0.84, TWO: 0.16}, "Ben": {ONE: 1 - bens_doubt, TWO: bens_doubt}}
    assert follow(game, errors=Errors(readings=readings), chips="stacked").rounds[0]["net"]["Ana"] == lost


def test_at_a_table_that_lays_bets_flat_a_doubtful_stack_is_one_chip():
    game = "Ana 10: KS 7H; Ben 20: 10C 7D; Cara 20: 9C 7C; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {("blue", "green"): 0.85, ONE: 0.15}}, unnamed=True)
    assert follow(game, errors=errors).rounds[0]["net"]["Ana"] == -10


@pytest.mark.parametrize(
    ("chance", "lost", "calls"), [(0.87, -30, [("question", "unsure_bet", "Ana")]), (0.97, -10, [])]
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
    assert (got["net"]["Ana"], got["calls"]) == (net, [("question", "unsure_bet", "Ana")])


def test_from_low_down_a_payment_for_twice_a_plain_chip_is_a_foul():
    game = "Ana 10: KS 9H paid 20; Ben 30: 10C 7D; dealer: 10H 8C"
    followed = follow(game, errors=Errors(tilt=52), chips="stacked")
    assert followed.rounds == followed.truth


def test_a_design_that_often_looks_like_two_does_not_make_a_flat_table_one_that_stacks():
    game = "Ben 20: 10C 7D; Ana 10: KS 7H; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {TWO: 0.92, ONE: 0.08}}, tilt=24)
    assert follow(game, errors=errors).rounds[0]["net"]["Ana"] == -10


def test_a_bet_that_was_recounted_by_the_first_handful_is_recounted_by_the_whole_payment():
    errors = Errors(readings={"Ana": {ONE: 1.0}}, readings_counted=True, tilt=32)
    staged = stage("Ana 20: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked", two_handfuls=True)
    followed, last = Followed(staged, errors), next(thing for thing in staged.stage.things if thing.chips == ("red",))
    followed.until(last.times[0])
    spot = followed.follower.spots["Ana"]
    spot.as_paid, spot.paid_when_recounted = {spot.bet[0]: ("blue", "red")}, 15
    assert followed.finish().rounds[0]["net"]["Ana"] == 20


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
    (got,) = follow(f"Ana 20: {hand}; Ben 30: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked").rounds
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


@pytest.mark.parametrize(("number", "looks", "stacks"), [(2, 2, False), (1, 4, False), (2, 4, True)])
def test_from_overhead_it_takes_two_well_seen_stacks_to_make_a_flat_table_one_that_stacks(number, looks, stacks):
    habits = Habits(lays_flat=True)
    chips = [ChipTrack(at=(0, 0), since=0, radius=22, looks=looks, chances=2, evidence=2) for _ in range(number)]
    for chip in chips:
        chip.vote(ChipStack((0, 0), 22, TWO, 1, False, tilt=12), 2)
    habits.learn(SimpleNamespace(nearby=chips, chips=chips, laid_flat=False), dealt_to=False)
    assert habits.stacks == stacks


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


@pytest.mark.parametrize(("chance", "stacks"), [(0.7, False), (0.99, True)])
def test_only_a_plain_stack_still_counts_once_the_table_has_laid_chips_flat(chance, stacks):
    habits, chip = Habits(), ChipTrack(at=(0, 0), since=0, radius=22, looks=4, chances=2, evidence=2)
    chip.vote(ChipStack((0, 0), 22, TWO, 1, False, tilt=30, readings=((TWO, chance), (ONE, 1 - chance))), 2)
    habits.learn(SimpleNamespace(nearby=[chip], chips=[chip], laid_flat=False), dealt_to=False)
    assert habits.stacks
    habits.learn(SimpleNamespace(nearby=[], chips=[], laid_flat=True), dealt_to=False)
    assert habits.stacks == stacks


@pytest.mark.parametrize(("rival", "called"), [(("red", "blue", "green"), False), (("red", "red", "green"), True)])
def test_a_payment_that_a_faint_reading_of_its_stack_makes_right_is_not_called(rival, called):
    staged = stage("Ana 40: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked")
    followed, misread = Followed(staged, Errors(tilt=52)), ("red", "green", "green")

    def confused(stack, at):
        paid = 0.3 < abs(at - staged.places["Ana"].bet) < 0.8
        return replace(stack, colours=misread, readings=((misread, 0.97), (rival, 0.02))) if paid else stack

    followed.eyes.doubted = confused
    assert bool(followed.finish().fouls_shown) == called


@pytest.mark.parametrize(("lean", "bet"), [(50j, 10), (0j, 15)], ids=["from the side", "from overhead"])
def test_a_pile_behind_a_bet_only_seems_to_touch_it(lean, bet):
    plan = Plan({"Ana": (0, 100), None: (0, 500)}, {"Ana": (0, 0)}, {"blue": 10, "red": 5}, Rules())
    chips = []
    for colour, at in (("blue", (0, -30)), ("red", (0, -85))):
        chips.append(ChipTrack(at=at, since=0, radius=22, chances=2, evidence=2, free=True))
        chips[-1].vote(ChipStack(at, 22, (colour,), 1, True, lean=lean), 1)
    spot = Spot("Ana", plan, None)
    spot.gather(SimpleNamespace(ruler=Ruler(100), chips=chips, patches=[]))
    spot.count(first_card=2, dealt=5, now=6, dealer_from=(0, 500), dealt_to=True)
    assert spot.worth(spot.bet) == bet


@pytest.mark.parametrize(("chance", "steady"), [(0.97, True), (0.6, False)])
def test_looks_whose_cautious_counts_differ_agree_if_each_finds_the_same_stack_likeliest(chance, steady):
    chip = ChipTrack(at=(0, 0), since=0, radius=22)
    for colours in (TWO, ONE, TWO, ONE):
        chip.vote(ChipStack((0, 0), 22, colours, 1, False, readings=((TWO, chance), (ONE, 1 - chance))), 1)
    assert (chip.colours, chip.steady) == (TWO, steady)


@pytest.mark.parametrize(("counts", "asked"), [([TWO, ONE, ONE], False), ([TWO, TWO, ONE], True)])
def test_at_a_flat_table_it_takes_most_looks_to_make_a_doubtful_pair_worth_a_question(counts, asked, monkeypatch):
    looks, torn = cycle(counts), ((TWO, 0.7), (ONE, 0.3))

    def doubted(eyes, stack, at):
        wavers = abs(at - eyes.night.places["Ana"].bet) < 0.2
        return replace(stack, colours=next(looks), counted=False, readings=torn) if wavers else stack

    monkeypatch.setattr(ScriptedEyes, "doubted", doubted)
    (played,) = follow("Ana 10: KS 4H 3D; Ben 30: 10C 7D; dealer: 10H 8C").rounds
    assert (played["net"]["Ana"], played["calls"]) == (-10, [("question", "unsure_bet", "Ana")] * asked)


@pytest.mark.parametrize(("rival", "net", "call"), [(0.02, 30, "unsure_bet"), (0.0001, 5, "wrong_payout")])
def test_a_counted_single_chip_accuses_nobody_if_it_was_paid_as_the_tables_usual_stack(rival, net, call):
    game = "Ana 30: KS 9H; Ben 30: 10C 7D; Cara 30: 9C 7C; dealer: 10H 8C"
    errors = Errors(readings={"Ana": {("red",): 1 - rival, THIRTY: rival}}, readings_counted=True, tilt=52)
    (got,) = follow(game, errors=errors, chips="stacked").rounds
    assert (got["net"]["Ana"], [code for _, code, _ in got["calls"]]) == (net, [call])


def test_a_double_that_shows_a_chip_under_the_bets_own_is_asked_about_and_not_called():
    errors = Errors(readings={"Ana": {("red",): 0.98}}, readings_counted=True, tilt=52)
    followed = follow("Ana 30: 6C 5D double 2S; Ben 20: 10C 7D; dealer: 10H 8C", errors=errors, chips="stacked")
    assert not followed.fouls_shown
    assert followed.rounds[0]["net"]["Ana"] == -60


def test_at_a_table_that_stacks_one_chip_that_may_be_two_is_no_short_payment():
    staged = stage("Ana 20: KS 9H; Ben 30: 10C 7D; dealer: 10H 8C", chips="stacked")
    followed = Followed(staged, Errors(tilt=52))

    def thin(stack, at):
        paid = 0.3 < abs(at - staged.places["Ana"].bet) < 0.8
        return replace(stack, colours=ONE, readings=((ONE, 0.97), (TWO, 0.03))) if paid else stack

    followed.eyes.doubted = thin
    assert not followed.finish().fouls_shown
