"""A round as it unfolds: whose turn it is, and what may and may not be called yet."""

import random

import pytest
from support.hands import LiveTable, codes, counted
from support.random_nights import NAMES, proper_round

from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.engine.results import Place


def test_a_round_can_be_tapped_in_by_following_the_next_card():
    table, seen = LiveTable("Ana", "Ben"), []
    for tap in ["8", "K", "9", "8", "6", "split", "K", "stand", "3", "double", "9", "Q", "7", "5"]:
        place = table.round.next_card
        seen.append(table.round.instruction)
        if len(tap) > 2:
            assert tap in next(h for h in table.round.players[0].hands if h.hand == place.hand).actions
            table.tap(ev.Decided, player=place.player, hand=place.hand, action=tap)
        else:
            table.tap(ev.CardDealt, player=place.player, hand=place.hand, card=tap)
    assert seen == [
        *("Place your bets", "Deal to Ben", "Deal the up card", "Deal to Ana", "Deal to Ben"),
        *("Ana to play on 16", "Deal Ana one card", "Ana to play on 18"),
        *("Deal Ana one card", "Ana to play on 11", "Deal Ana one card"),
        *("Ben to play on 16", "Turn the hole card", "16: draw"),
    ]
    assert (table.round.phase, table.round.instruction, table.round.next_card) == ("paying", "21: stand", None)
    assert table.balances == {"Ana": 100, "Ben": 100}
    assert table.sweep().net == {"Ana": -15, "Ben": -5}


def test_whoever_deals_sits_out_or_bets_nothing_is_passed_over():
    table = LiveTable("Ana", "Ben", "Cara", "Dev")
    table.tap(ev.DealPassed, player="Ana")
    table.tap(ev.SatOut, player="Ben")
    table.tap(ev.BetPlaced, player="Cara", amount=0)
    assert table.round.next_card == Place("Dev")
    table.deal("Dev", "9")
    assert table.round.next_card == Place(None)


def test_a_stand_shows_when_a_later_hand_takes_a_card():
    table = LiveTable("Ana", "Ben")
    table.play("Ana", "K 8")
    table.play("Ben", "2 3")
    table.deal(None, "9 ?")
    assert table.round.turn == Place("Ana")
    table.deal("Ben", "4")
    assert table.round.turn == Place("Ben")


def test_both_split_hands_may_get_their_cards_at_once():
    table = LiveTable()
    table.play("Ana", "8 8")
    table.deal(None, "9 ?")
    table.send(ev.Decided, player="Ana", action="split", new_hand=1)
    table.deal("Ana", "2")
    table.deal("Ana", "3", hand=1)
    assert (table.round.turn, table.round.calls) == (Place("Ana", 0), ())


def test_the_dealer_is_told_to_offer_insurance_and_peek():
    table = LiveTable("Ana", "Ben", insurance=True, surrender="late")
    table.play("Ana", "9 9")
    table.play("Ben", "A K")
    table.deal(None, "A ?")
    assert table.round.instruction == "Offer insurance and peek, then Ana to play on 18"
    ana, ben = (player.hands[0] for player in table.round.players)
    assert set(ana.actions) == {"stand", "double", "split", "surrender", "insure"}
    assert ben.actions == ("even-money",)


def test_a_natural_is_owed_at_once_unless_the_dealer_may_have_one():
    for upcard, at_once in (("9", 15), ("K", None)):
        table = LiveTable("Ana", "Ben")
        table.play("Ana", "A K")
        table.play("Ben", "2 3")
        table.deal(None, f"{upcard} ?")
        assert table.round.players[0].net == at_once
        table.deal("Ben", "4")
        assert table.round.players[0].net == 15


def test_a_teaching_hand_is_played_before_it_is_settled():
    table = LiveTable(hole_card="open")
    table.play("Ana", "K 5")
    table.deal(None, "10 8")
    assert (table.round.turn, table.round.net) == (Place("Ana"), {})
    table.deal("Ana", "6")
    assert (table.round.net, table.round.calls) == ({"Ana": 10}, ())


def test_nothing_is_called_at_any_point_of_proper_play():
    table, rng = LiveTable(*NAMES), random.Random(1)
    for number in range(1, 60):
        for event in proper_round(number, rng):
            table.night.apply(event)
            assert table.night.round(number).calls == ()


def test_the_hole_card_may_be_dealt_first():
    table = LiveTable(insurance=True)
    table.play("Ana", "K 9")
    hole, _ = table.deal(None, "? A")
    table.send(ev.Decided, player="Ana", action="insure")
    table.send(ev.CardAmended, card_id=hole, card="K")
    result = table.sweep()
    assert (counted(result.dealer), result.net, result.calls) == ("A K", {"Ana": 0}, ())


def test_a_dealer_who_starts_paying_on_16_is_told_to_draw_now():
    table = LiveTable()
    table.play("Ana", "K 9")
    table.deal(None, "10 6")
    assert table.round.calls == ()
    table.send(ev.Paid, player="Ana", amount=10, basis="seen")
    assert [call.message for call in table.round.calls] == [
        "The dealer stopped on 16 and has to draw: take a card now."
    ]
    table.deal(None, "2")
    assert table.sweep().calls == ()


def test_a_bet_outside_the_limits_is_a_warning_until_the_deal():
    table = LiveTable()
    table.play("Ana", "", bet=80)
    assert (codes(table.round), codes(table.round, "note")) == ([], ["bet_outside_limits"])
    table.deal("Ana", "K")
    assert codes(table.round) == ["bet_outside_limits"]


def test_a_bad_split_that_is_put_back_is_forgotten():
    table = LiveTable()
    _, nine = table.play("Ana", "K 9")
    table.send(ev.CardMoved, card_id=nine, player="Ana", hand=1)
    assert codes(table.round) == ["bad_split"]
    table.send(ev.CardMoved, card_id=nine, player="Ana")
    assert (len(table.round.players[0].hands), table.round.calls) == (1, ())


def test_a_short_player_gets_the_second_card_after_the_others():
    table = LiveTable("Ana", "Ben")
    table.play("Ana", "K")
    table.play("Ben", "K 5 6")
    table.deal(None, "9 ?")
    assert (table.round.next_card, table.round.calls) == (Place("Ana"), ())


@pytest.mark.parametrize(("hole_card", "notes"), [("peek", ["hole_card_exposed", "out_of_turn"]), ("open", [])])
def test_order_of_play_is_a_note_except_when_teaching(hole_card, notes):
    table = LiveTable("Ana", "Ben", hole_card=hole_card)
    table.play("Ana", "2 3")
    table.play("Ben", "4 5")
    table.deal(None, "10 8")
    table.deal("Ben", "K")
    table.deal("Ana", "Q")
    result = table.sweep()
    assert (codes(result), codes(result, "note")) == ([], notes)


def test_face_down_hands_settle_when_they_show_with_no_call_about_order():
    table = LiveTable()
    first, second = table.play("Ana", "? ?")
    table.deal("Ana", "6 9")
    table.deal(None, "10 8")
    assert table.round.net == {}
    table.send(ev.CardAmended, card_id=first, card="K")
    table.send(ev.CardAmended, card_id=second, card="5")
    result = table.sweep()
    assert (result.net, result.calls) == ({"Ana": -10}, ())


@pytest.mark.parametrize(("ana", "dealer"), [("K 9", ""), ("K 9", "9"), ("K 9", "9 ?"), ("? ?", "10 8")])
def test_cards_that_were_never_seen_are_a_question_and_move_nothing(ana, dealer):
    table = LiveTable()
    table.send(ev.Paid, player="Ana", amount=10, basis="seen")
    table.play_round(dealer, Ana=ana)
    result = table.view.last_round
    assert (result.net, codes(result), codes(result, "question")) == ({"Ana": 0}, [], ["unread_card"])


@pytest.mark.parametrize(("dealer", "paid"), [("10 8", -10), ("10 2", -10), ("10 6 K", 10)])
def test_cards_that_are_thrown_in_unseen_are_settled_as_the_chips_were(dealer, paid):
    table = LiveTable()
    table.send(ev.BetPlaced, player="Ana", amount=10)
    table.send(ev.Paid, player="Ana", amount=paid, basis="seen")
    table.play_round(dealer, Ana="? ?")
    assert (table.view.last_round.net, table.view.last_round.calls) == ({"Ana": paid}, ())


def test_a_round_joined_midway_gets_a_question_and_never_a_foul():
    table = LiveTable("Ana", "Ben")
    question = table.send(ev.QuestionAsked, about="round", text="I joined this round late: is it right?")
    for player in ("Ana", "Ben"):
        table.send(ev.Paid, player=player, amount=10, basis="seen")
    table.play_round("10 6", Ana="K", Ben="K 9")
    assert [call.key for call in table.view.last_round.calls] == [question]
    table.tap(ev.QuestionAnswered, round=1, question=question)
    assert codes(table.view.last_round) == []


def test_the_next_deal_closes_a_round_whose_sweep_was_missed_without_a_foul():
    table = LiveTable()
    table.play("Ana", "K 9")
    table.deal(None, "10 6")
    table.deal("Ana", "5", round=2)
    assert table.night.round_number == 2
    assert (codes(table.view.last_round), codes(table.view.last_round, "question")) == ([], ["dealer_stopped_short"])


def test_a_question_holds_only_its_own_hand_and_is_answered_in_one_tap():
    table = LiveTable("Ana", "Ben")
    _, doubtful = table.play("Ana", "K 6")
    table.play("Ben", "K 5")
    table.deal(None, "10 8")
    nine = ev.Answer("9", (ev.CardAmended(round=1, card_id=doubtful, card=Card("9")),))
    asked = {"about": "card", "text": "6 or 9?", "player": "Ana", "card_id": doubtful, "picture": "crop"}
    question = table.send(ev.QuestionAsked, answers=(ev.Answer("6"), nine), **asked)
    for player in ("Ana", "Ben"):
        table.send(ev.Paid, player=player, amount=10, basis="seen")
    result = table.sweep()
    assert [(call.player, call.level) for call in result.calls] == [("Ana", "question"), ("Ben", "foul")]
    assert [player.held for player in result.players] == [True, False]

    table.play_round("10 8", Ben="9 9")
    assert [(call.answers, call.picture) for call in table.view.questions] == [(("6", "9"), "crop")]
    table.tap(ev.QuestionAnswered, round=1, question=question, choice=1)
    table.send(ev.CardAmended, round=1, card_id=doubtful, card="6")
    assert (table.view.questions, table.balances) == ((), {"Ana": 110, "Ben": 90})


def test_doubt_about_the_dealer_holds_every_payment_that_rests_on_the_dealer():
    table = LiveTable("Ana", "Ben")
    table.play("Ana", "K 6")
    table.play("Ben", "K 5 9")
    table.deal(None, "10 8")
    table.send(ev.QuestionAsked, about="card", text="Is the dealer's card an 8?")
    for player in ("Ana", "Ben"):
        table.send(ev.Paid, player=player, amount=10, basis="seen")
    assert [call.player for call in table.sweep().calls if call.level == "foul"] == ["Ben"]


def test_a_card_seen_twice_holds_the_fouls_that_rest_on_it():
    table = LiveTable()
    table.play_round("10C 7D 7D", Ana="KS 9S")
    assert [call.code for call in table.view.last_round.calls] == ["impossible_card"]


def test_a_payment_is_checked_against_an_assumed_bet_only_as_a_question():
    table = LiveTable()
    table.play_round("10 9", bet=20, Ana="K 9")
    table.deal("Ana", "K Q")
    table.deal(None, "10 8")
    table.send(ev.Paid, player="Ana", amount=30, basis="seen")
    result = table.sweep()
    assert (result.players[0].basis, result.net) == ("assumed", {"Ana": 20})
    assert (codes(result), codes(result, "question")) == ([], ["wrong_payout"])


@pytest.mark.parametrize(
    ("cards", "dealer", "paid", "asked"),
    [
        ("A K", "A 8", 10, "Ana take even money"),
        ("K 6", "A 8", -5, "Ana surrender"),
        ("A K", "Q ?", 0, "the dealer have blackjack too"),
    ],
)
def test_a_payment_that_something_unseen_would_explain_is_a_question(cards, dealer, paid, asked):
    table = LiveTable(insurance=True, surrender="late")
    table.play("Ana", cards)
    table.deal(None, dealer)
    table.send(ev.Paid, player="Ana", amount=paid, basis="seen")
    [call] = table.sweep().calls
    assert call.level == "question"
    assert call.message.startswith(f"Did {asked}?")


def test_a_foul_keeps_its_picture_and_clears_when_put_right():
    table = LiveTable()
    table.play_round("10 8", Ana="7 7 7")
    table.send(ev.Paid, round=1, player="Ana", amount=15, basis="seen")
    table.send(ev.PictureTaken, round=1, picture="proof", call=table.view.last_round.calls[0].key)
    assert [(call.code, call.picture) for call in table.view.last_round.calls] == [("not_blackjack", "proof")]
    table.send(ev.Paid, round=1, player="Ana", amount=10, basis="seen")
    assert table.view.last_round.calls == ()


def test_a_decision_tapped_and_seen_counts_once():
    table = LiveTable(insurance=True)
    table.play("Ana", "8 8")
    table.deal(None, "A ?")
    for source in ("host", "camera"):
        table.send(ev.Decided, source, player="Ana", action="insure")
    for source in ("camera", "host"):
        table.send(ev.Decided, source, player="Ana", action="split", new_hand=1)
        table.deal("Ana", "3" if source == "camera" else "")
    for source in ("camera", "host"):
        table.send(ev.Decided, source, player="Ana", action="double")
        table.deal("Ana", "9" if source == "camera" else "")
    [ana] = table.round.players
    assert (ana.insurance, [hand.stake for hand in ana.hands], table.round.calls) == (5, [20, 10], ())


def test_a_double_reported_after_its_card_is_legal_unless_another_card_follows():
    table = LiveTable()
    table.play("Ana", "2 3 6")
    table.tap(ev.Decided, player="Ana", action="double")
    assert (table.round.players[0].hands[0].stake, table.round.calls) == (20, ())
    table.deal("Ana", "9")
    assert (table.round.players[0].hands[0].stake, codes(table.round)) == (10, ["bad_double"])


def test_a_bet_that_was_put_back_stays_cleared_when_the_host_corrects_it():
    table = LiveTable()
    table.play("Ana", "K 9")
    table.send(ev.BetChanged, player="Ana", amount=15)
    assert codes(table.round) == ["bet_changed"]
    table.send(ev.BetChanged, player="Ana", amount=10)
    table.tap(ev.BetPlaced, player="Ana", amount=20)
    assert table.round.calls == ()
