"""A whole night: people, counters and corrections."""

from dataclasses import replace
from fractions import Fraction

import pytest
from support.hands import CHIPS, LiveTable, codes, counted

from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.engine.money import in_chips, written
from upcard.engine.night import Night
from upcard.engine.rules import PRESETS, Rules

WIN, LOSE, NATURAL = "K Q", "K 7", "A K"
DEALER = "9 9"


def test_a_balance_belongs_to_the_person_and_a_rebuy_is_not_winnings():
    table = LiveTable("Ana", "Ben")
    table.play_round(DEALER, Ana=WIN, Ben=LOSE)
    table.tap(ev.Rebought, player="Ben", amount=100)
    table.tap(ev.PlayerLeft, player="Ana")
    table.tap(ev.PlayerJoined, player="Cara", stack=Fraction(50), seat=0)
    assert [(p.name, p.status, p.balance, p.rank) for p in table.view.players] == [
        ("Cara", "playing", 50, 2),
        ("Ben", "playing", 190, 3),
        ("Ana", "left", 110, 1),
    ]
    table.tap(ev.PlayerJoined, player="Ana")
    table.play_round(DEALER, Ana=WIN)
    assert (table.balances["Ana"], table.view.bank) == (120, -10)
    assert table.night.history() == {"Ana": [0, 10, 20], "Ben": [0, -10, -10], "Cara": [0, 0, 0]}
    assert table.view.last_round.net == {"Ana": 10}


def test_the_deal_passes_left_and_the_bank_stays_nobodys():
    table = LiveTable("Ana", "Ben", "Cara", "Dev", rotate_dealer_every=2, rounds=4)
    table.tap(ev.DealPassed, player="Ana")
    table.tap(ev.SatOut, player="Ben")
    seen = []
    while not (view := table.view).finished:
        seen.append((view.dealer, view.next_dealer, view.deal_passes_in, view.rounds_left, view.round.next_card.player))
        table.play_round(DEALER, Dev=WIN)
    assert seen == [
        ("Ana", "Cara", 2, 4, "Cara"),
        ("Ana", "Cara", 1, 3, "Cara"),
        ("Cara", "Dev", 2, 2, "Dev"),
        ("Cara", "Dev", 1, 1, "Dev"),
    ]
    assert (table.balances, view.bank) == ({"Ana": 100, "Ben": 100, "Cara": 100, "Dev": 140}, -40)


def test_new_rules_wait_for_the_next_deal_unless_backdated():
    table, six_to_five = LiveTable(), Rules(blackjack_pays=Fraction(6, 5))
    table.play("Ana", NATURAL)
    table.tap(ev.RulesChanged, rules=six_to_five)
    table.deal(None, DEALER)
    table.sweep()
    table.play_round(DEALER, Ana=NATURAL)
    assert [result.net["Ana"] for result in table.night.rounds()] == [15, 12]
    table.tap(ev.RulesChanged, rules=six_to_five, from_round=1)
    assert table.balances == {"Ana": 124}


def test_a_half_that_no_chip_can_pay_is_carried_until_it_adds_up():
    table = LiveTable(chips=CHIPS)
    for paid, text, carried in (
        (5, "Pay Ana 5: 1 red. Ana is still owed 2.5, which no chip can pay yet.", 2.5),
        (10, "Pay Ana 10: 1 blue. That includes the 2.5 owed from before.", 0),
    ):
        table.send(ev.Paid, player="Ana", amount=paid, basis="seen")
        table.play_round(DEALER, bet=5, Ana=NATURAL)
        assert (table.view.last_round.players[0].payout.text, table.view.last_round.calls) == (text, ())
        assert table.standing("Ana").carried == carried
    assert (table.standing("Ana").balance, table.standing("Ana").chips) == (115, {"green": 4, "blue": 1, "red": 1})


def test_rounding_up_with_nothing_carried_is_a_wrong_payout():
    table = LiveTable(chips=CHIPS, blackjack_pays="6:5")
    table.send(ev.Paid, player="Ana", amount=15, basis="seen")
    table.play_round(DEALER, Ana=NATURAL)
    assert table.view.last_round.calls[0].message.endswith("Ana hands back 5.")


def test_chips_are_made_up_even_where_the_largest_will_not_do():
    chips = {"green": Fraction(25), "blue": Fraction(10)}
    assert [in_chips(Fraction(amount), chips) for amount in (30, 45, 15)] == [{"blue": 3}, {"green": 1, "blue": 2}, {}]


@pytest.mark.parametrize("text", ["10", "7.5", "-2.5", "-0.25", "70/3"])
def test_amounts_are_written_without_rounding(text):
    assert written(Fraction(text)) == text


@pytest.mark.parametrize(
    ("counts", "began", "text"),
    [
        ({1: 110, 3: 130}, None, "Ana's pile is right."),
        ({1: 110, 2: 125, 3: 135}, 2, "Ana's pile is 5 over, since round 2."),
        ({1: 110, 3: 120}, None, "Ana's pile is 10 short, since one of rounds 2 to 3."),
        ({0: 95, 3: 125}, None, "Ana's pile is 5 short, from the start."),
    ],
)
def test_a_pile_is_shown_beside_the_ledger_with_the_round_where_it_went_wrong(counts, began, text):
    table = LiveTable(chips=CHIPS)
    for after in range(4):
        if after in counts:
            table.send(ev.PileCounted, player="Ana", amount=counts[after])
        table.play_round(DEALER, Ana=WIN)
    table.tap(ev.Rebought, player="Ana", amount=50)
    pile = table.standing("Ana").pile
    assert (pile.expected, pile.began_in_round, pile.text) == (130, began, text)


def test_a_correction_three_rounds_back_moves_later_balances_and_shows():
    table = LiveTable()
    _, seven = table.play_round(DEALER, Ana=LOSE)["Ana"]
    for _ in range(3):
        table.play_round(DEALER, Ana=WIN)
    table.tap(ev.CardAmended, round=1, card_id=seven, card="9")
    assert table.night.history()["Ana"] == [0, 10, 20, 30, 40]
    assert [item.text for item in table.view.adjustments] == ["Round 1 was corrected: Ana gains 20."]
    table.tap(ev.Undone, target=table.view.undo)
    assert (table.balances, table.view.adjustments, table.view.undo) == ({"Ana": 120}, (), None)


def test_cards_can_be_added_removed_and_moved():
    table = LiveTable("Ana", "Ben")
    _, five, stray = table.play("Ana", "K 5 4")
    _, phantom = table.play("Ben", "9 2")
    table.tap(ev.CardMoved, card_id=stray, player="Ben")
    table.tap(ev.CardRetracted, card_id=phantom)
    table.tap(ev.CardDealt, player="Ana", card="3", before=five)
    assert [counted(player.hands[0]) for player in table.round.players] == ["K 3 5", "9 4"]


def test_withdrawing_a_split_puts_its_cards_back_in_order():
    table = LiveTable()
    table.play("Ana", "4S 4H")
    table.send(ev.Decided, player="Ana", action="split")
    table.deal("Ana", "9")
    table.tap(ev.DecisionWithdrawn, player="Ana", action="split", hand=1)
    table.send(ev.Decided, player="Ana", action="split", new_hand=1)
    assert [counted(hand) for hand in table.round.players[0].hands] == ["4S 4H 9"]


def test_what_the_host_has_set_is_pinned_against_the_camera():
    table = LiveTable("Ana", "Ben")
    _, card = table.play("Ana", "K 6")
    table.tap(ev.CardAmended, card_id=card, card="9")
    table.tap(ev.BetPlaced, player="Ana", amount=20)
    table.tap(ev.DecisionWithdrawn, player="Ana", action="double")
    before = table.round
    table.send(ev.CardAmended, card_id=card, card="6")
    table.send(ev.CardMoved, card_id=card, player="Ben")
    table.send(ev.CardRetracted, card_id=card)
    table.send(ev.QuestionAsked, about="card", text="6 or 9?", player="Ana", card_id=card)
    table.send(ev.BetPlaced, player="Ana", amount=10, basis="seen")
    table.send(ev.Decided, player="Ana", action="double")
    assert table.round == before


def test_a_repeated_request_applies_once():
    table = LiveTable()
    rebuy = ev.Rebought(player="Ana", amount=Fraction(50))
    assert (table.night.apply(rebuy), table.night.apply(rebuy)) == ((rebuy,), ())
    assert table.balances == {"Ana": 150}


def test_undo_steps_back_through_the_hosts_taps_and_can_itself_be_undone():
    table = LiveTable()
    table.play("Ana", WIN)
    table.deal(None, DEALER)
    table.tap(ev.Rebought, player="Ana", amount=50)
    table.tap(ev.RoundClosed)
    table.tap(ev.Undone, target=table.view.undo)
    assert (table.night.round_number, table.balances) == (1, {"Ana": 150})
    undo = table.tap(ev.Undone, target=table.view.undo)
    assert table.balances == {"Ana": 100}
    table.tap(ev.Undone, target=undo)
    assert table.balances == {"Ana": 150}


def test_an_assumed_bet_stands_in_only_while_the_real_one_is_undone():
    table = LiveTable()
    seen = table.send(ev.BetPlaced, player="Ana", amount=20, basis="seen")
    table.deal("Ana", WIN)
    undo = table.tap(ev.Undone, target=seen)
    assert (table.round.players[0].bet, table.round.players[0].basis) == (5, "assumed")
    table.tap(ev.Undone, target=undo)
    assert (table.round.players[0].bet, table.round.players[0].basis) == (20, "seen")


def test_the_host_overrules_a_call_by_its_key():
    table = LiveTable()
    table.play_round("10 7 4", Ana=WIN)
    table.tap(ev.CallOverruled, round=1, call=table.view.last_round.calls[0].key)
    assert (table.balances, codes(table.view.last_round)) == ({"Ana": 90}, [])


def test_a_closed_round_keeps_the_amounts_that_it_was_stored_with():
    table = LiveTable("Ana", "Ben")
    _, seven = table.play_round(DEALER, Ana=WIN, Ben=LOSE)["Ben"]
    # As if an earlier release had ruled differently on Ana's hand.
    earlier = {"Ana": Fraction(12), "Ben": Fraction(-10)}
    table.night = Night(replace(e, net=earlier) if isinstance(e, ev.RoundSettled) else e for e in table.night.log)
    assert (table.night.round(1).net, table.balances) == (earlier, {"Ana": 112, "Ben": 90})
    table.tap(ev.CardAmended, round=1, card_id=seven, card="9")
    assert table.balances == {"Ana": 112, "Ben": 110}


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (ev.PlayerJoined(player="Hal"), "7 seats"),
        (ev.PlayerJoined(player="ANA"), "already a player called 'Ana'"),
        (ev.PlayerJoined(player="Dealer"), "cannot be called"),
        (ev.PlayerJoined(player="a: b"), "cannot hold"),
        (ev.PlayerJoined(player="x" * 41), "1 to 40"),
        (ev.CardDealt(round=1, player="Nobody", card=None), "Nobody"),
        (ev.CardDealt(round=9, player="Ana", card=None), "round must be from 1 to 2"),
        (ev.BetPlaced(round=1, player="Ana", amount=Fraction(-5)), "negative"),
        (ev.BetPlaced(round=1, player="Ana", amount=Fraction(10**10)), "at most"),
        (ev.BetPlaced(round=1, player="Ana", amount=Fraction(10, 3)), "four decimal places"),
        (ev.ChipsChanged(chips={"red": Fraction(0)}), "more than 0"),
        (ev.RoundSettled(round=1, net={"Ana": Fraction(99)}), "Only the referee"),
        (ev.Undone(target="nothing"), "no such event"),
    ],
)
def test_nonsense_is_refused_and_leaves_no_trace(event, cause):
    night = LiveTable("Ana", *"BCDEFG").night
    log = night.log
    with pytest.raises(UpcardError, match=cause):
        night.apply(event)
    assert night.log == log


def test_someone_who_has_played_cannot_be_unjoined():
    table = LiveTable()
    joined = table.tap(ev.PlayerJoined, player="Ben")
    table.play_round(DEALER, Ben=WIN)
    with pytest.raises(UpcardError, match="already played"):
        table.tap(ev.Undone, target=joined)


def test_the_house_rules_are_given_in_words():
    assert {"Dealer draws on a soft 17", "6 decks", "Surrender for half the bet", "Even money offered"} < set(
        PRESETS["casino"].in_words()
    )
    assert "Dealer's second card comes last: a blackjack takes every bet" in PRESETS["european"].in_words()
    assert not any("surrender" in line or "Insurance" in line for line in PRESETS["practice"].in_words())
