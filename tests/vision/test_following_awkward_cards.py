"""Cards that land where they should not, or hardly show. The round is right, or is asked about: never a false foul."""

from dataclasses import replace

import pytest
from support.games import TWO_DECKS, assert_followed, assert_settled
from support.sightings import Followed, follow, put_down, resting_place, seen_card, stage, things

from upcard.engine import events as ev
from upcard.engine.cards import SUITS
from upcard.engine.rules import Rules

FULL_TABLE = (
    "Ana 10: 8S 8D split 3C 9H / KD; Ben 10: AS KH; Cara 20: 10S 6H QD; Dev 10: 6C 5D double 9S; "
    "Eve 10: 4H 4H 9H; Finn 10: KD 8S; dealer: 3D 2S 4C 2S 7H"
)


def assert_right_or_asked(followed):
    """If it is asked about, some answer puts it right."""
    assert not followed.fouls_shown
    want, asked = followed.truth[0]["net"], followed.night.view().questions
    if followed.rounds[0]["net"] != want:
        (question, *_) = asked
        for choice in range(len(question.answers)):
            answer = ev.QuestionAnswered(round=1, question=question.key, choice=choice)
            if followed.after(answer).net == want:
                return
        pytest.fail(f"no answer to {question.message!r} gives {want}")


def moved(staged, names, by):
    for card in (card for name in names for card in things(staged, name)):
        card.poses[:] = [pose and replace(pose, at=pose.at + by) for pose in card.poses]


@pytest.mark.parametrize(
    "style",
    [
        pytest.param({"row_rightwards": True, "tucked": True, "sweep": "gathered"}, id="tucked and gathered"),
        pytest.param({"holds_deck": True, "hands_rest": True, "waves": True, "shape": "round"}, id="hands all over"),
    ],
)
def test_a_full_table_with_twins_is_followed_at_a_phones_frame_rate(style):
    assert_followed(follow(FULL_TABLE, TWO_DECKS, rate=5, pace=0.8, **style))


def test_a_card_that_wholly_covers_the_last_counts_though_one_corner_of_it_is_read():
    staged = stage("Ana 10: 9S 7H 4D; dealer: 10H 8C")
    (lower,), (upper,) = things(staged, "7H"), things(staged, "4D")
    upper.poses[1] = replace(lower.poses[1], layer=upper.poses[1].layer)
    followed = Followed(staged)
    look = followed.eyes.look

    def one_corner(seconds):
        seen = look(seconds)
        cards = (seen_card(each.corners[:1]) if str(each.card) == "4D" else each for each in seen.sight.cards)
        return replace(seen, sight=replace(seen.sight, cards=tuple(cards)))

    followed.eyes.look = one_corner
    assert_followed(followed.finish())


@pytest.mark.parametrize("aside", [0.05, 0.3])
def test_a_card_that_pauses_over_its_twin_leaves_no_copy_there(aside):
    staged = stage("Ana 10: KS 9H; Ben 10: 5C 6D 9H; dealer: 10H 8C", TWO_DECKS, pace=1.5)
    lying, carried = things(staged, "9H")
    landed, over = carried.times[1], replace(carried.poses[0], at=resting_place(lying) + aside, up=lying.poses[1].up)
    carried.times[:1], carried.poses[:1] = [landed - 1.2, landed - 1.0, landed - 0.3], [carried.poses[0], over, over]
    assert_followed(Followed(staged).finish())


def test_a_twin_that_is_lost_from_sight_while_it_is_split_from_the_other_counts_once():
    staged = stage("Ana 10: 8S 8S split 3C 9H / KD; dealer: 10H 7C", Rules(decks=6))
    second, drawn = things(staged, "8S")[1], things(staged, "3C")[0]
    laid = next(n for n, pose in enumerate(second.poses) if n > 1 and not pose.held)
    second.times[laid : laid + 1] = second.times[laid], drawn.times[1] + 1
    second.poses[laid : laid + 1] = None, second.poses[laid]
    assert_followed(Followed(staged).finish())


@pytest.mark.parametrize("share", [0.35, 0.45])
def test_a_hand_that_is_split_off_towards_a_neighbour_is_still_its_players(share):
    staged = stage("Ana 10: 8S 8D split 3C 9H / KD; Ben 20: JC 9D; dealer: 10H 7C", shape="arc")
    ana, ben = (staged.places[name].cards for name in ("Ana", "Ben"))
    (eight,), by = things(staged, "8D"), (ben - ana) * share + 1.2 * staged.places["Ben"].outward * -1
    laid = next(n for n, pose in enumerate(eight.poses) if n > 1 and not pose.held)
    by += ana - eight.poses[laid].at + 0.25 * (ben - ana)
    eight.poses[laid:] = [pose and replace(pose, at=pose.at + by) for pose in eight.poses[laid:]]
    moved(staged, ["KD"], by)
    assert_right_or_asked(Followed(staged).finish())


@pytest.mark.parametrize("share", [0.55, 0.65])
def test_a_card_that_is_dealt_nearer_a_neighbour_and_left_there_is_the_players_who_lacks_one(share):
    staged = stage("Ana 10: KS 9H; Ben 20: 10C 7D; dealer: 10H 8C")
    ana, ben = (staged.places[name].cards for name in ("Ana", "Ben"))
    put_down(things(staged, "9H")[0], ana + (ben - ana) * share)
    assert_right_or_asked(Followed(staged).finish())


@pytest.mark.parametrize("seed", range(2))
def test_a_deal_of_one_down_and_one_up_may_land_short(seed):
    game = "Ana 10: 9S 7H 4D; Ben 20: KC QD; Cara 10: JS 8H; dealer: 10H 6C 2S"
    assert_settled(follow(game, rate=5, one_down=True, deals_short=True, shape="round", seed=seed))


def test_a_bust_card_that_is_cleared_before_it_shows_is_asked_about():
    staged = stage("Ana 10: 10C 4C KC; Ben 10: 10D 9D; dealer: 10H 8C")
    staged.stage.things.remove(*things(staged, "KC"))
    followed = Followed(staged).finish()
    assert_right_or_asked(followed)
    assert followed.night.view().questions


def test_a_player_who_deals_a_quick_round_from_their_own_seat_needs_no_naming_and_no_chips():
    game, seats = "Ana 10: KS 9H; Cara 10: QS 7D; dealer: 10H 8C", ["Ana", "Ben", "Cara"]
    style = {"seated_dealer": True, "chips": "none", "tucked": True, "pace": 0.65}
    assert_followed(follow(game, Rules(min_bet=10), rate=5, seats=seats, **style))


@pytest.mark.parametrize("decks", [1, 2])
def test_a_hit_that_is_laid_on_the_wrong_hand_and_passed_on_is_the_second_hands(decks):
    staged = stage("Ana 10: 9S 4H 7D; Ben 10: 10C 6D; dealer: 10H 8C", Rules(decks=decks), pace=2)
    (hit,), wrong = things(staged, "7D"), resting_place(things(staged, "6D")[0]) + 0.3
    landed, right = hit.times[1], hit.poses[1]
    hit.times[:2] = landed - 2.4, landed - 2.0, landed - 0.4, landed
    hit.poses[:2] = hit.poses[0], replace(right, at=wrong), replace(right, at=wrong, held=True), right
    assert_followed(Followed(staged).finish())


def test_cards_that_glare_hides_for_a_while_after_the_dealer_has_played_are_no_new_round():
    staged = stage("Ana 10: KS 9H; Ben 10: 10C 7D; Cara 10: QS 8D; dealer: 10H 8C")
    (hole,) = things(staged, "8C")
    hidden = next(t for t, pose in zip(hole.times, hole.poses, strict=True) if pose.face_up and not pose.held) + 1
    for card in (thing for thing in staged.stage.things if thing.card):
        lying, n = card.pose(hidden), sum(when <= hidden for when in card.times)
        card.times[n:n], card.poses[n:n] = (hidden, hidden + 2), (None, lying)
    followed = Followed(staged).finish()
    assert [each["net"] for each in followed.rounds] == [followed.truth[0]["net"]]


def test_a_doubtful_suit_that_one_deck_cannot_hold_is_the_other_of_its_colour():
    followed = Followed(stage("Ana 10: KS 9H; Ben 10: KC 7D; dealer: 10H 8C"))
    corner = followed.eyes.corner
    torn = tuple({"S": 0.6, "C": 0.4}.get(suit, 0.0) for suit in SUITS)
    followed.eyes.corner = lambda card, *where: (
        replace(corner(card, *where), suits=torn) if str(card) == "KC" else corner(card, *where)
    )
    assert_followed(followed.finish())
