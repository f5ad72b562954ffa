from collections import Counter

import numpy as np
import pytest

from upcard.api.table_file import parse_table
from upcard.engine.rules import Rules
from upcard.models.simulator.counters import CHIPS
from upcard.models.simulator.film import Film
from upcard.models.simulator.mistakes import MISTAKES, night_with
from upcard.models.simulator.night import OPENING, StagedNight, any_night
from upcard.models.simulator.style import Style, home_style


@pytest.mark.parametrize("seed", range(8))
def test_what_is_staged_is_what_the_truth_says(seed):
    night = any_night(seed, rounds=3)
    for truth in night.truth:
        began, ended = truth.seconds
        dealt = [thing.card for thing in night.stage.things if thing.card and began <= thing.times[0] < ended]
        hands = [truth.result.dealer, *(hand for player in truth.result.players for hand in player.hands)]
        assert sorted(map(str, dealt)) == sorted(str(shown.card) for hand in hands for shown in hand.cards)


@pytest.mark.parametrize("seed", range(8))
def test_the_table_file_has_the_rules_and_every_mark_in_view(seed):
    night = any_night(seed, rounds=1)
    table = parse_table(night.table_text())
    assert table.rules == night.rules
    assert [seat.player for seat in table.layout.seats] == list(night.places)


def test_a_seed_always_gives_the_same_film_however_it_is_stepped_through():
    stepped, direct = (Film(any_night(2, rounds=1, long_side=640), noise=0) for _ in range(2))
    for seconds in np.arange(0, 12, 0.5):
        stepped.frame(seconds)
    assert np.abs(stepped.frame(12).astype(int) - direct.frame(12)).mean() < 0.1
    assert np.abs(direct.frame(12).astype(int) - direct.frame(0)).mean() > 0.5


def test_chips_paid_on_top_of_a_full_spot_are_all_collected():
    game = "Ana 30: 9H 9S split 2H double JD / 10C\ndealer: 10H 8C"
    night = StagedNight(game, Rules(), Style(two_handfuls=True))
    assert not [thing for thing, pose in night.stage.lying(night.seconds) if thing.chips and thing.times[0] > 0]


def test_a_written_payment_is_all_that_changes_hands_with_insurance_included():
    night = StagedNight("Ana 20: 10S 8H insure paid 20\ndealer: AC 6S", Rules(insurance=True), Style())
    put_out = [colour for thing in night.stage.things if thing.times[0] >= OPENING for colour in thing.chips]
    bet, insurance = 20, 10
    assert sum(CHIPS[colour] for colour in put_out) == bet + insurance + 30


@pytest.mark.parametrize("mistake", MISTAKES)
def test_every_kind_of_mistake_can_be_staged(mistake):
    night = night_with(mistake, home_style(MISTAKES.index(mistake)))
    acted = {"out_of_turn": night.style.out_of_turn, "hole_card_exposed": night.style.shows_peek}
    assert acted.get(mistake) or [call.code for call in night.truth[0].result.calls] == [mistake]


def test_piles_that_move_end_at_what_was_won_and_lost():
    game = "Ana 20: 6C 5D double 9S\ndealer: 10H 8C\n\nAna 10: 9S 7D\ndealer: 10D 8S"
    night = StagedNight(game, Rules(), Style(chips="stacked", piles_move=True, any_chips=True))
    before, after = (Counter(c for thing, _ in night.stage.lying(at) for c in thing.chips) for at in (0, night.seconds))
    assert sum(CHIPS[colour] * (after[colour] - before[colour]) for colour in CHIPS) == 40 - 10


@pytest.mark.parametrize("turn", [0, 180])
def test_through_a_real_lens_stacks_lean_towards_its_foot_and_more_at_the_far_side(turn):
    camera = any_night(1, 1, style=Style(tilt=45, turn=turn, distance=10, real_lens=True)).camera
    near, middle, far, right = (camera.lean(place * (-1 if turn else 1)) for place in (3j, 0, -3j, 4))
    assert [abs(near), middle, abs(far)] == pytest.approx([30, 45j, 55], abs=0.5)
    assert right.real < 0 < right.imag
