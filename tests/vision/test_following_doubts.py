"""What the follower does when it cannot be sure, when the host steps in, and when it loses sight of the table."""

from dataclasses import replace

import pytest
from support.games import assert_followed
from support.sightings import Errors, Followed, follow, put_down, resting_place, stage, things

from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.engine.rules import Rules
from upcard.models.simulator.stage import Pose, Thing, unit
from upcard.vision.following.tracks import PatchTrack

ROUND = "Ana 10: 9S 7H 3D; Ben 20: KC 8H; dealer: 10H 6C 2S"
NEXT = "\n\nAna 10: 5C 6D 9H; Ben 10: QS QD; dealer: 7D JC"


def questions(followed, number=1):
    return [call for call in followed.night.round(number).calls if call.level == "question"]


def dealt(followed, face):
    return next(e for e in followed.night.log if isinstance(e, ev.CardDealt) and str(e.card) == face)


def landing(followed, face):
    return next(thing.times[0] for thing in followed.staged.stage.things if str(thing.card) == face)


def test_a_doubt_that_could_move_counters_is_asked_with_the_likeliest_answers():
    followed = follow(ROUND + NEXT, errors=Errors(torn={"3D": "8"}))
    (question,) = questions(followed)
    assert (question.player, question.answers[:2]) == ("Ana", ("8", "3"))
    assert not followed.fouls_shown
    assert [player.held for player in followed.night.round(1).players] == [True, False]
    assert followed.rounds[1] == followed.truth[1]
    followed.apply(ev.QuestionAnswered(round=1, question=question.key, choice=1))
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("torn", [{"KC": "J"}, {"3D": "4"}], ids=["jack or king", "19 or 20 against 18"])
def test_a_doubt_that_cannot_move_counters_is_not_asked(torn):
    followed = follow(ROUND, errors=Errors(torn=torn))
    assert not questions(followed)
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]


def test_a_doubt_is_withdrawn_once_the_payment_bears_the_reading_out():
    followed = Followed(stage(ROUND))
    corner, torn = followed.eyes.corner, (0, 0, 0.55, 0, 0, 0, 0, 0.45, 0, 0, 0, 0, 0)  # a 3, or an 8 that would bust
    followed.eyes.corner = lambda card, *at: replace(corner(card, *at), **{"ranks": torn} if card.rank == "3" else {})
    assert_followed(followed.finish())


def test_a_card_that_one_look_misses_beside_a_plain_one_is_found_by_the_next():
    errors = Errors(unreadable=("9S",))
    followed = Followed(stage("Ana 10: 9S KH; dealer: 10H 8C", face_down=True), errors).until_seen("KH")
    errors.unreadable = ()
    followed.follower.tracker.patches.clear()  # nothing but the new card calls for another look
    assert followed.finish().rounds[0]["net"] == {"Ana": 10}
    assert sorted(followed.rounds[0]["hands"]["Ana"][0]) == ["9S", "KH"]


def test_a_hole_card_with_a_pale_back_is_not_asked_about():
    followed = follow(ROUND + NEXT, errors=Errors(pale_backs=True))
    assert followed.rounds == followed.truth


def test_several_fouls_at_one_seat_are_asked_about_first():
    followed = follow("Ana 10: 9S 7H split 5D 7C / KD 4D 2D; Ben 20: KC 8H; dealer: 10H 6C 2S" + NEXT)
    assert any("lost track of Ana's hand" in question.message for question in questions(followed))
    assert not [call for call in followed.night.round(1).calls if call.level == "foul"]


def test_a_stray_card_that_upsets_the_order_of_play_accuses_nobody():
    staged = stage("Ana 10: 6C AS; Ben 10: 8C 6H 3S; Cara 10: 4S 3D 9H; dealer: 10H KC" + NEXT)
    last = next(thing for thing in staged.stage.things if str(thing.card) == "9H")
    stray, landed = Thing(Card("4", "D")), last.times[1] + 1
    stray.set(landed, Pose(staged.places["Ana"].spot(0.55, -0.4), layer=99))
    stray.set(staged.truth[0].seconds[1] - 2, None)
    staged.stage.things.append(stray)
    followed = Followed(staged).finish()
    assert not followed.fouls_shown
    assert any("out of order" in question.message for question in questions(followed))


def test_a_dealers_card_that_cannot_be_read_is_a_question_and_not_a_foul():
    followed = follow(ROUND + NEXT, errors=Errors(unreadable=("2S",)))
    assert not followed.fouls_shown
    asked = next(question for question in questions(followed) if "could not be read" in question.message)
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=asked.answers.index("2")))
    assert [result["net"] for result in followed.rounds] == [result["net"] for result in followed.truth]


def test_a_hosts_correction_pins_the_card():
    followed = Followed(stage(ROUND)).until_seen("7H")
    followed.apply(ev.CardAmended(round=1, card_id=dealt(followed, "7H").id, card=Card("8", "S")))
    assert followed.finish().rounds[0]["hands"]["Ana"] == [["9S", "8S", "3D"]]


def test_a_card_that_the_host_removed_does_not_come_back():
    followed = Followed(stage(ROUND)).until_seen("3D")
    followed.apply(ev.CardRetracted(round=1, card_id=dealt(followed, "3D").id))
    assert followed.finish().rounds[0]["hands"]["Ana"] == [["9S", "7H"]]


def test_a_card_that_the_host_typed_first_is_not_dealt_twice():
    followed = Followed(stage(ROUND)).until_seen("8H")
    followed.apply(ev.CardDealt(round=1, player="Ana", card=Card("3", "D")))
    assert followed.finish().rounds == followed.truth


def test_the_cards_of_a_round_that_the_host_ended_do_not_begin_another():
    followed = Followed(stage(ROUND + NEXT)).until_seen("2S")
    followed.apply(ev.RoundClosed(round=1))
    assert followed.finish().rounds == followed.truth


@pytest.mark.parametrize("face", ["KC", "3D", "2S"])
def test_with_only_the_log_to_go_on_nothing_is_dealt_or_paid_twice_and_the_round_is_asked_about(face):
    before = Followed(stage(ROUND + NEXT)).until_seen(face)
    after = Followed(before.staged, night=before.night).skip_to(before.seconds + 0.5).finish()
    (asked,) = questions(after)
    after.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=0))
    assert after.rounds == after.truth


def test_starting_during_the_deal_loses_nothing():
    followed = Followed(stage(ROUND))
    assert followed.skip_to(landing(followed, "8H")).finish().rounds == followed.truth


def test_starting_after_the_dealer_has_played_waits_for_the_next_round():
    followed = Followed(stage(ROUND + NEXT))
    assert followed.skip_to(landing(followed, "2S") + 1).finish().rounds == followed.truth[1:]


def test_cards_that_land_during_a_freeze_are_picked_up_in_order():
    followed = Followed(stage("Ana 10: 2S 3H 4D 5C 6S; Ben 20: KC 8D; dealer: 10H 9C"))
    followed.until(landing(followed, "4D")).skip_to(landing(followed, "6S") + 1)
    assert followed.finish().rounds == followed.truth


def test_a_camera_that_comes_back_in_the_next_round_accuses_nobody_and_is_right_again():
    followed = Followed(stage(ROUND + NEXT)).until_seen("6C")
    followed.skip_to(landing(followed, "9H") - 0.5).finish()
    assert not followed.fouls_shown
    assert questions(followed, 1)
    assert followed.rounds[1] == followed.truth[1]


def test_a_sweep_that_was_not_seen_is_no_proof_that_the_dealer_stopped_short():
    followed = Followed(stage(ROUND + NEXT)).until_seen("6C")
    followed.skip_to(followed.staged.truth[1].seconds[0]).finish()
    assert not followed.fouls_shown
    assert followed.rounds[1] == followed.truth[1]


def test_cards_shown_between_rounds_make_no_round():
    followed = Followed(stage(ROUND + NEXT)).until_seen("9S")
    followed.skip_to(followed.staged.truth[1].seconds[0]).finish()
    assert followed.rounds == followed.truth[1:]


def test_a_deck_fanned_out_between_rounds_makes_no_round():
    staged = stage(ROUND)
    staged.stage.now = 0.3
    for place in (staged.dealer, *staged.places.values()):
        for number, rank in enumerate("23456"):
            card = staged.stage.put(Thing(Card(rank, "C")), Pose(place.spot(0.25 * number), -place.outward))
            card.set(3.0, None)
    followed = Followed(staged).finish()
    assert followed.rounds == followed.truth
    assert not followed.fouls_shown


def test_a_film_that_ends_while_the_dealer_must_draw_accuses_nobody():
    followed = Followed(stage(ROUND)).until_seen("6C")
    followed.apply(*followed.follower.finish(followed.seconds + 5))
    assert followed.rounds == []


def test_a_split_made_while_the_camera_was_lost_is_followed():
    followed = Followed(stage("Ana 10: 9C 9H split 6S QH / 2S AC 3S; Ben 20: 10D 7H; dealer: KH 6H 4C"))
    followed.until_seen("9C").skip_to(landing(followed, "6S") + 1).finish()
    assert_followed(followed)


def test_a_gap_in_which_nothing_happened_spares_no_foul():
    followed = Followed(stage("Ana 10: 9S 9H paid 20; dealer: 10H 7C", resting_arm=10.0))
    followed.until(landing(followed, "7C") + 4).skip_to(followed.seconds + 4).finish()
    assert followed.rounds[0]["calls"] == [("foul", "wrong_payout", "Ana")]


def test_a_dealers_hand_that_cannot_be_read_makes_no_changed_bet_of_the_winnings():
    game = "Ana 10: 10S 9H; Ben 20: 9C 9D; dealer: 8C 9S" + NEXT
    followed = follow(game, errors=Errors(unreadable=("9S",)), sweep="partial")
    assert not followed.fouls_shown


def follow_with_twin_on_top(game, name):
    staged = stage(game, Rules(decks=2))
    first, second = (thing for thing in staged.stage.things if str(thing.card) == name)
    lay, over = first.pose(second.times[1]), second.pose(second.times[1] + 0.3)
    second.poses = [replace(pose, at=lay.at + 0.1j) if pose and pose.at == over.at else pose for pose in second.poses]
    return Followed(staged).finish()


def test_a_twin_laid_squarely_on_its_twin_is_asked_about_before_the_payment_is_called():
    followed = follow_with_twin_on_top("Ana 10: 4S 7H 7H; dealer: 7C 10H", "7H")
    assert not followed.fouls_shown
    (asked,) = followed.night.view().questions
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=1))
    assert followed.rounds == followed.truth


def test_cards_that_shift_as_they_are_split_hide_no_twins():
    game = "Ana 10: 7C 7H split 3C 8C / 6D 4S paid 30; dealer: 10H 9C"
    assert_followed(follow(game, Rules(decks=2)))


def test_a_blackjack_that_is_nudged_hides_no_twin():
    staged = stage("Ana 10: AH QS paid 10; Ben 10: 9C 9D; dealer: 7H 10C", Rules(decks=2))
    assert_followed(Followed(shifted(staged, "QS", things(staged, "9D")[0].times[1])).finish())


def test_a_card_that_shifts_as_it_is_swept_up_hides_no_twin():
    staged = stage("Ana 10: 10S 7H; dealer: 10H 5C", Rules(decks=2))
    assert_followed(Followed(shifted(staged, "5C", things(staged, "5C")[0].times[-3] - 0.7)).finish())


def shifted(staged, name, seconds):
    (card,) = things(staged, name)
    after = sum(when <= seconds for when in card.times)
    card.times.insert(after, seconds)
    card.poses.insert(after, replace(card.poses[after - 1], at=card.poses[after - 1].at + 0.1j))
    return staged


def test_something_pale_that_leaves_while_the_hand_stays_was_no_card():
    followed = Followed(stage("Ana 10: 10S 7H; Ben 10: 9C 4D 5S; dealer: 10H 8C")).until_seen("5S")
    round_, now = followed.follower.round, followed.seconds
    card = round_.of("Ana")[0].track
    patch = PatchTrack(at=(card.at[0], card.at[1] + 90), like_card=True, since=now - 1, evidence=3, let_go=True)
    round_.patches[patch] = "Ana"
    assert followed.until(now + 0.5).night.view().questions
    patch.gone = card.seen_at = followed.seconds
    assert followed.finish().rounds == followed.truth


def test_a_twin_that_the_host_confirms_takes_its_place_before_the_cards_drawn_after_it():
    followed = follow_with_twin_on_top("Ana 10: 10H 2S 2S 9C; dealer: 7C 10D", "2S")
    (asked,) = followed.night.view().questions
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=1))
    assert followed.rounds == followed.truth


def test_an_unread_card_that_the_host_names_late_takes_its_place_before_the_cards_drawn_after_it():
    followed = follow("Ana 10: 10H 2S 3D 9C; dealer: 7C 10D", errors=Errors(unreadable=("3D",)), pace=1.6)
    (asked,) = followed.night.view().questions
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=7))
    assert followed.rounds[0]["hands"] == {"Ana": [["10H", "2S", "3", "9C"]]}
    assert followed.rounds[0]["net"] == {"Ana": -10}


def test_a_payment_in_the_same_unread_colour_does_not_bear_out_the_bet():
    followed = follow("Ana 30: KS 9H; Ben 10: 10C 7D; dealer: 10H 8C", errors=Errors(unreadable=("green",)))
    assert followed.rounds[0]["calls"] == [("question", "unsure_bet", "Ana")]


@pytest.mark.parametrize(("first_seen", "asked"), [(0, True), (60, False)])
def test_something_unread_is_in_a_bet_only_if_it_showed_while_the_bet_lay(first_seen, asked):
    followed = Followed(stage("Ana 10: KS 7H; dealer: 10H 8C")).until_seen("KS")
    (chip,) = followed.follower.seats["Ana"].decoding.tracks
    beside = chip.at[0] + 2 * chip.radius, chip.at[1]
    patch = PatchTrack(at=beside, since=chip.since, first_seen=first_seen, evidence=3, like_card=False)
    followed.follower.seats["Ana"].nearby[patch] = None
    while chip.gone is None:
        followed.until(followed.seconds + 0.1)
    patch.gone = chip.gone
    assert followed.finish().rounds[0]["calls"] == [("question", "unsure_bet", "Ana")] * asked


def hit_beside_a_bust_hand(share, **style):
    """Ben's 9 lands on Ana's bust hand, whose last card lies that share of the way to his seat."""
    staged = stage("Ana 10: 10S 6H QD; Ben 20: 7H 2H 9C; dealer: JH 7S" + NEXT, clears_early=False, **style)
    ana, ben = (staged.places[name].cards for name in ("Ana", "Ben"))
    last, hit = (things(staged, name)[0] for name in ("QD", "9C"))
    put_down(last, ana + (ben - ana) * share)
    put_down(hit, resting_place(last) + 0.3 * unit(ben - ana))
    return Followed(staged).finish()


@pytest.mark.parametrize("face_down", [False, True])
def test_a_hit_that_falls_on_a_bust_hand_beside_a_live_one_is_asked_about(face_down):
    followed = hit_beside_a_bust_hand(0.42, face_down=face_down)
    (question,) = questions(followed)
    assert question.message == "The camera is not sure of Ana's and Ben's cards: which are they?"
    assert not followed.fouls_shown
    bens = next(n for n, answer in enumerate(question.answers) if answer.split("Ben")[1].count("-") == 2)
    followed.apply(ev.QuestionAnswered(round=1, question=question.key, choice=bens))
    assert followed.rounds[0]["net"] == followed.truth[0]["net"]


def test_a_card_on_a_bust_hand_with_no_other_near_is_simply_called():
    followed = follow("Ana 10: 10S 6H QD 9C; Ben 20: 7H 2H; dealer: JH 7S", clears_early=False)
    assert not questions(followed)
    assert (1, "extra_card", "Ana") in followed.fouls_shown


def follow_with_the_dealers_eight_read_as_a_ten(game, **style):
    followed = Followed(stage(game + "; dealer: 10H 8C" + NEXT, **style))
    corner = followed.eyes.corner
    followed.eyes.corner = lambda card, *where: corner(Card("10", "C") if str(card) == "8C" else card, *where)
    return followed.finish()


@pytest.mark.parametrize("chips", ["flat", "stacked"])
def test_hands_that_are_all_settled_the_wrong_way_question_the_dealers_cards(chips):
    followed = follow_with_the_dealers_eight_read_as_a_ten("Ana 10: KS 9H; Ben 20: QC 9D; Cara 30: JS 9C", chips=chips)
    (question,) = questions(followed)
    assert question.message.startswith("The dealer seems to hold 10-10, but several hands were settled otherwise")
    assert followed.rounds[0]["calls"] == [("question", "unsure_hand", "")]


def test_a_dealer_who_did_settle_several_hands_the_wrong_way_is_called_once_the_host_says_so():
    followed = follow("Ana 10: KS 7H paid 10; Ben 20: QC 7D paid 20; dealer: 10H 8C" + NEXT)
    (question,) = questions(followed)
    followed.apply(ev.QuestionAnswered(round=1, question=question.key, choice=0))
    assert followed.rounds == followed.truth


@pytest.mark.parametrize("hands", ["Ana 10: KS 9H paid 20; Ben 20: QC 9D paid 10", "Ana 10: KS 7H paid 10"])
def test_wrong_amounts_or_one_hand_settled_the_wrong_way_are_simply_called(hands):
    followed = follow(hands + "; dealer: 10H 8C" + NEXT)
    assert followed.rounds == followed.truth


def test_a_question_about_a_payment_gives_both_amounts():
    followed = follow("Ana 30: KS 9H paid 25; Ben 30: 10C 7D; dealer: 10H 8C", None, Errors(tilt=32), chips="stacked")
    (question,) = questions(followed)
    assert question.message == "Ana seems to have been paid 25 instead of 30: what happened?"


@pytest.mark.parametrize(("answer", "net", "fouls"), [("8", 20, []), ("No card", -10, ["bet_changed"])])
def test_an_equal_stake_on_a_hand_that_is_then_disturbed_is_asked_about_as_a_double(answer, net, fouls):
    staged = stage("Ana 10: 8S 2C double 8D; dealer: 10H 7C")
    followed = Followed(staged, Errors(unreadable=("8D",)))
    followed.eyes.look = lambda seconds, look=followed.eyes.look: replace(look(seconds), unread=())
    assert not followed.finish().fouls_shown
    (asked,) = followed.night.view().questions
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=asked.answers.index(answer)))
    assert followed.rounds[0]["net"] == {"Ana": net}
    assert [code for _, code, _ in followed.rounds[0]["calls"]] == fouls


def test_an_equal_stake_that_buys_nothing_is_a_changed_bet():
    followed = follow("Ana 5: 8S 9C; Ben 10: 6D 5D 9H; dealer: 10H 8C", raises_bet="Ana")
    assert followed.rounds[0]["calls"] == [("foul", "bet_changed", "Ana")]


def test_a_face_down_hand_of_which_only_one_card_is_read_is_asked_about():
    errors = Errors(unreadable=("9S",), pale_backs=True)
    followed = Followed(stage("Ana 10: 9S 5C 7H; Ben 10: 10C 7D; dealer: 10H 8C", face_down=True), errors)
    see = followed.eyes.look
    followed.eyes.look = lambda at: see(at) if at < 12 else replace(see(at), unread=())
    assert not followed.finish().fouls_shown
    assert [asked.player for asked in questions(followed)] == ["Ana"]


def test_a_twin_that_no_arm_was_seen_to_lay_is_asked_about_before_anyone_is_accused():
    followed = Followed(stage("Ana 10: 7D 6S 6S; dealer: 10H 8C", Rules(decks=2), covering=True))
    followed.eyes.last_reach = lambda at: None
    assert not followed.finish().fouls_shown


def test_two_players_who_seem_short_of_a_card_are_asked_about():
    staged = stage("Ana 10: 9S 7H; Ben 10: KC 8H; Cara 10: QS QD; dealer: 10H 7C")
    for name in ("7H", "8H"):
        staged.stage.things.remove(things(staged, name)[0])
    followed = Followed(staged).finish()
    assert questions(followed)
    assert not followed.fouls_shown


def seen_at_once(game, first, last):
    """The camera misses all from one card's landing to just after another's."""
    followed = Followed(stage(game))
    followed.until(landing(followed, first) - 0.4).skip_to(landing(followed, last) + 1)
    followed.eyes.seconds = followed.seconds  # and cannot tell that it did
    return followed


def test_cards_that_show_together_are_taken_in_an_order_that_is_no_foul():
    followed = seen_at_once("Ana 10: KS 9H; dealer: 8S 7D AC 2C", "AC", "2C")
    ace, two = (things(followed.staged, name)[0] for name in ("AC", "2C"))
    places = resting_place(two), resting_place(ace)
    for card, at in zip((ace, two), places, strict=True):
        put_down(card, at)
    assert followed.finish().rounds == followed.truth


def test_a_card_too_many_that_was_not_seen_to_be_drawn_is_asked_about_and_then_called():
    followed = seen_at_once("Ana 10: KS 9H; dealer: 10S 3D 5C 6C", "5C", "6C").finish()
    assert not followed.fouls_shown
    (asked,) = questions(followed)
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=0))
    assert followed.rounds == followed.truth


def test_a_dealer_is_not_called_short_while_a_card_lies_under_their_fingers():
    staged = stage("Ana 10: KS 9H; dealer: 10S 6D 2C")
    (two,) = things(staged, "2C")
    tips = resting_place(two) - 0.6 * staged.dealer.outward
    staged.stage.reach(tips + 5 * staged.dealer.outward, [(two.times[0] - 1.2, tips), (two.times[-1] + 0.5, tips)], 0.2)
    followed = Followed(staged).finish()
    assert not followed.fouls_shown
    asked = next(question for question in questions(followed) if "under a hand" in question.message)
    followed.apply(ev.QuestionAnswered(round=1, question=asked.key, choice=asked.answers.index("2")))
    assert followed.rounds[0]["net"] == {"Ana": 10}


def test_a_card_that_lies_on_a_hand_is_that_hands_though_it_shows_only_as_the_dealer_plays():
    staged = stage("Ana 10: 3D 4D 9H; dealer: 4C 6S 8D")
    followed = Followed(staged)
    followed.until(landing(followed, "9H") - 0.4).skip_to(landing(followed, "8D") - 0.3)
    assert followed.finish().rounds[0]["hands"] == followed.truth[0]["hands"]
