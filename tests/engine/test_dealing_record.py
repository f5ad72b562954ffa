"""A dealer's accuracy."""

import pytest
from support.hands import LiveTable, settle

from upcard.engine import events as ev
from upcard.engine.dealing_record import TIPS, dealing_records


@pytest.mark.parametrize(
    ("game", "slips"),
    [
        ("Ana 10: K Q paid 10; dealer: 9 9", []),
        ("Ana 10: K Q paid 0; dealer: 9 9", ["wrong_payout"]),
        ("Ana 10: K Q paid 0 ; dealer: 9 9 2", ["dealer_overdraw", "wrong_payout"]),
        ("Ana 10: 7 7 7 paid 15; dealer: 9 9", ["not_blackjack"]),
        ("Ana 10: 7 7 7 claims blackjack paid 10; dealer: 9 9", []),
        ("Ana 80: K Q; dealer: 9 9", []),
        ("Ana 10: K; dealer: 9 9", ["misdeal"]),
        ("Ana 10: K Q; dealer: 9 ?", []),
        ("Ana 10: K Q dismiss wrong_payout paid 0; dealer: 9 9", []),
    ],
)
def test_only_the_dealers_own_certain_slips_count(game, slips):
    [record] = dealing_records([settle(game)])
    assert ([slip.code for slip in record.slips], record.accuracy) == (slips, not slips)


def test_each_dealer_has_a_record_of_the_rounds_they_dealt():
    table = LiveTable("Ana", "Ben")
    table.play_round("9 9", Ben="K Q")
    table.tap(ev.DealPassed, player="Ana")
    for dealer, paid in (("9 9", 10), ("9 9 2", 10), ("9 9 2", 5), ("9 9", None)):
        table.send(ev.Paid, player="Ben", amount=paid, basis="seen")
        table.play_round(dealer, Ben="K Q")
    table.tap(ev.HandVoided, player=None)
    table.play_round("9 9", Ben="K Q")

    guest, ana = dealing_records(table.night.rounds())

    assert (guest.dealer, guest.text, guest.tip) == (None, "dealt 1 round without a slip.", "")
    assert (ana.dealer, ana.text, ana.accuracy) == ("Ana", "dealt 2 of 4 rounds without a slip.", 0.5)
    assert (ana.payments_right, ana.payments_checked, ana.tip) == (2, 3, TIPS["dealer_overdraw"])
