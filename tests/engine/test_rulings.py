"""The rule book, a hand at a time. Each case is a round, the table's settings, Ana's net and the fouls."""

from fractions import Fraction

import pytest
from support.hands import codes, counted, settle

INSURANCE = {"insurance": True}
LATE, EARLY = {"surrender": "late"}, {"surrender": "early"}
EUROPEAN, REFUND = {"hole_card": "none"}, {"hole_card": "none-refund"}
H17 = {"dealer_hits_soft_17": True}
SIX_TO_FIVE = {"blackjack_pays": "6:5"}
SPLIT_BLACKJACK = {"blackjack_after_split": True}

PROPER_PLAY = {
    "higher wins": ("Ana 10: K Q; dealer: 10 9", {}, 10),
    "equal pushes": ("Ana 10: K 8; dealer: 9 9", {}, 0),
    "lower loses": ("Ana 10: K 7; dealer: 9 9", {}, -10),
    "any hand beats a dealer bust": ("Ana 10: 2 3; dealer: 10 6 6", {}, 10),
    "a bust loses to a dealer bust": ("Ana 10: K 5 7; Ben 10: 9 9; dealer: 10 6 6", {}, -10),
    "an ace drops to one": ("Ana 10: A 6 9 4; dealer: 10 9", {}, 10),
    "only one ace is eleven": ("Ana 10: A A 7; dealer: 10 9", {}, 0),
    "a soft 21 may be hit": ("Ana 10: A 4 6 8; dealer: 10 8", {}, 10),
    "a natural pays 3:2": ("Ana 20: Q A; dealer: 9 8", {}, 30),
    "a natural pays exactly": ("Ana 15: Q A; dealer: 9 8", {}, "22.5"),
    "a natural pays any ratio": ("Ana 10: Q A; dealer: 9 8", {"blackjack_pays": "7:3"}, "70/3"),
    "a natural beats a drawn 21": ("Ana 10: Q A; dealer: 9 5 7", {}, 15),
    "a natural needs no dealer hand": ("Ana 10: Q A; dealer: 9", {}, 15),
    "a natural is paid after the peek": ("Ana 10: Q A; dealer: K", {}, 15),
    "a natural is no reason to draw": ("Ana 10: Q A; dealer: K 4", {}, 15),
    "naturals push": ("Ana 10: Q A; dealer: K A", {}, 0),
    "a natural that is hit is no natural": ("Ana 10: Q A 7; dealer: K 9", {}, -10),
    "a natural may be doubled": ("Ana 10: Q A double 9; dealer: K 9", {}, 20),
    "drawn 21s push": ("Ana 10: 5 6 K; dealer: 9 5 7", {}, 0),
    "the dealer may play on for nothing": ("Ana 10: K 5 7; dealer: 10 2 3", {}, -10),
    "the dealer stands on soft 17": ("Ana 10: K 8; dealer: A 2 4", {}, 10),
    "the dealer hits soft 17": ("Ana 10: K 8; dealer: A 2 4 2", H17, -10),
    "a hard 17 with an ace stands": ("Ana 10: K 8; dealer: 6 A K", H17, 10),
    "a double wins double": ("Ana 10: 5 6 double 9; dealer: 10 8", {}, 20),
    "a double pushes": ("Ana 10: 5 6 double 7; dealer: 10 8", {}, 0),
    "a double can bust": ("Ana 10: 9 4 double K; dealer: 10 8", {}, -20),
    "a double in full, stated": ("Ana 10: 5 6 double for 10 9; dealer: 10 8", {}, 20),
    "a double for less": ("Ana 20: 5 6 double for 5 2; dealer: 10 8", {"double_for_less": True}, -25),
    "split hands settle apart": ("Ana 10: 9 9 split K / 7; dealer: 10 8", {}, 0),
    "tens split by value": ("Ana 10: K J split 9 / 9; dealer: 10 8", {}, 20),
    "kings split by rank": ("Ana 10: K K split 9 / 9; dealer: 10 8", {"split_by": "rank"}, 20),
    "four hands": ("Ana 10: 8 8 split 8 split K / 8 split Q / J / A; dealer: 10 7", {}, 40),
    "a double after a split": ("Ana 10: 8 8 split K / 3 double 9; dealer: 10 7", {}, 30),
    "a split 21 is plain": ("Ana 10: A A split K / Q; dealer: 10 7", {}, 20),
    "a split 21 pushes a drawn 21": ("Ana 10: K K split A / 9; dealer: 10 4 7", {}, -10),
    "split aces hit by agreement": ("Ana 10: A A split 2 7 / 3 double 5; dealer: 10 8", {"hit_split_aces": True}, 30),
    "aces resplit by agreement": ("Ana 10: A A split A split 9 / 9 / 9; dealer: 10 8", {"resplit_aces": True}, 30),
    "a split ace may draw an ace": ("Ana 10: A A split A / 9; dealer: 10 8", {}, 0),
    "split tens make blackjack by agreement": ("Ana 10: K K split A / A; dealer: 9 5 7", SPLIT_BLACKJACK, 30),
    "an agreed split blackjack may be claimed": (
        "Ana 10: A A split K / 5 claims blackjack paid 5; dealer: 10 8",
        SPLIT_BLACKJACK,
        5,
    ),
    "insurance breaks even": ("Ana 20: K 9 insure; dealer: A Q", INSURANCE, 0),
    "insurance for less": ("Ana 20: K 9 insure for 5; dealer: A Q", INSURANCE, -10),
    "insurance on five is exact": ("Ana 5: K 9 insure; dealer: A 8", INSURANCE, "-2.5"),
    "insurance loses to a drawn 21": ("Ana 10: K 9 insure; dealer: A 4 6", INSURANCE, -15),
    "an insured natural wins 1:1 against a natural": ("Ana 10: K A insure; dealer: A Q", INSURANCE, 10),
    "an insured natural wins 1:1 otherwise": ("Ana 10: K A insure; dealer: A 8", INSURANCE, 10),
    "insurance is offered at 6:5": ("Ana 10: K A insure; dealer: A 8", INSURANCE | SIX_TO_FIVE, 7),
    "insurance, then a double": ("Ana 10: 5 6 insure double K; dealer: A 8", INSURANCE, 15),
    "insurance, then surrender": ("Ana 10: K 6 insure surrender; dealer: A 8", INSURANCE | LATE, -10),
    "even money against a natural": ("Ana 10: K A even-money; dealer: A Q", INSURANCE, 10),
    "even money needs no second card": ("Ana 10: K A even-money; dealer: A", INSURANCE | EUROPEAN, 10),
    "surrender is exact": ("Ana 15: K 6 surrender; dealer: 10 9", LATE, "-7.5"),
    "surrender stands against a dealer bust": ("Ana 10: K 6 surrender; Ben 10: 9 9; dealer: 10 5 K", LATE, -5),
    "a surrendered hand is not live": ("Ana 10: K 6 surrender; dealer: 10 5", LATE, -5),
    "late surrender loses to a natural": ("Ana 10: K 6 surrender; dealer: 10 A", LATE, -10),
    "early surrender escapes a natural": ("Ana 10: K 6 surrender; dealer: 10 A", EARLY, -5),
    "late surrender with no hole card": ("Ana 10: K 6 surrender; dealer: 10 A", LATE | EUROPEAN, -10),
    "a European natural takes every stake": ("Ana 10: 8 8 split 3 double K / K; dealer: A Q", EUROPEAN, -30),
    "a European natural beats a drawn 21": ("Ana 10: 7 7 7; dealer: A Q", EUROPEAN, -10),
    "European naturals push": ("Ana 10: A K; dealer: A Q", EUROPEAN, 0),
    "a European natural is safe against a 9": ("Ana 10: A K; dealer: 9", EUROPEAN, 15),
    "European insurance outlives a bust": ("Ana 10: K 6 insure 9; dealer: A Q", EUROPEAN | INSURANCE, 0),
    "a refund of the double": ("Ana 10: 5 6 double K; dealer: Q A", REFUND, -10),
    "a refund of a split and its double": ("Ana 10: 8 8 split 3 double K / K; dealer: A Q", REFUND, -10),
    "no refund of a bust": ("Ana 10: 8 8 split 7 K / 6 Q; dealer: A Q", REFUND, -20),
    "a teaching hand settles as any other": ("Ana 10: K 8 2; dealer: 10 9", {"hole_card": "open"}, 10),
    "the limits themselves are allowed": ("Ana 50: 5 6 double 9; Ben 5: 9 9; dealer: 10 8", {}, 100),
    "the right payment": ("Ana 10: 8 8 split K / 3 double 9 paid 30; dealer: 10 7", {}, 30),
    "the right take": ("Ana 10: K 5 7 paid -10; dealer: 10 7", {}, -10),
    "a half paid exactly": ("Ana 5: A K paid 7.5; dealer: 9 8", {}, "7.5"),
    "a half carried": ("Ana 5: A K paid 7; dealer: 9 8", {}, "7.5"),
    "a true claim against a natural": ("Ana 10: A K claims blackjack; dealer: A Q", {}, 0),
}

MISTAKES = {
    "not_blackjack": [
        ("Ana 10: 5 6 K claims blackjack; dealer: 10 9", {}, 10),
        ("Ana 10: 5 6 K claims blackjack paid 15; dealer: 10 9", {}, 10),
        ("Ana 10: 5 6 K paid 15; dealer: 10 4 7", {}, 0),
        ("Ana 10: 5 6 K paid 12; dealer: 10 9", SIX_TO_FIVE, 10),
        ("Ana 10: 5 6 K paid 15; dealer: 10 9", SIX_TO_FIVE, 10),
        ("Ana 10: 5 6 double K paid 30; dealer: 10 9", {}, 20),
        ("Ana 10: A A split K / Q paid 30; dealer: 10 9", {}, 20),
        ("Ana 10: A A split 5 / Q paid 5; dealer: 10 9", {}, 0),
        ("Ana 10: 8 8 split 3 K claims blackjack / Q; dealer: 10 8", SPLIT_BLACKJACK, 10),
        ("Ana 5: 7 7 7 paid 7.5; dealer: 10 9", {}, 5),
    ],
    "wrong_payout": [
        ("Ana 10: A K paid 10; dealer: 9 8", {}, 15),
        ("Ana 10: A K paid 15; dealer: 9 8", SIX_TO_FIVE, 12),
        ("Ana 10: A K paid 15; dealer: A Q", {}, 0),
        ("Ana 10: K 8 paid -10; dealer: 9 9", {}, 0),
        ("Ana 10: K Q paid 15; dealer: 9 9", {}, 10),
        ("Ana 10: 7 7 7 paid 20; dealer: 9 9", {}, 10),
        ("Ana 10: 5 6 double 9 paid 10; dealer: 9 9", {}, 20),
        ("Ana 10: K 9 insure paid -10; dealer: A Q", INSURANCE, 0),
        ("Ana 5: A K paid 5; dealer: 9 8", {}, "7.5"),
    ],
    "dealer_overdraw": [
        ("Ana 10: K 7; dealer: 10 8 K", {}, -10),
        ("Ana 10: K 9; dealer: 10 7 A 2", {}, 10),
        ("Ana 10: K 9; dealer: A 7 2", H17, 10),
        ("Ana 10: K 9; dealer: 10 6 K 2", {}, 10),
        ("Ana 10: K 9; dealer: A K 5", {}, -10),
    ],
    "dealer_stopped_short": [
        ("Ana 10: K 9; dealer: 10 2", {}, 0),
        ("Ana 10: K 9; dealer: A 6", H17, 0),
        ("Ana 10: K 9; dealer: 10", EUROPEAN, 0),
        ("Ana 10: A K; Ben 10: 9 9; dealer: 10 6", {}, 15),
        ("Ana 10: 8 8 split 7 K / K; dealer: 10 6", {}, -10),
        ("Ana 10: K 9 insure; dealer: A 5", INSURANCE, -5),
    ],
    "extra_card": [
        ("Ana 10: 5 6 double 9 K 4; dealer: 10 9", {}, 20),
        ("Ana 10: A A split 9 5 / 9; dealer: 10 9", {}, 20),
        ("Ana 10: K 5 6 2; dealer: 10 9", {}, 10),
        ("Ana 10: K 5 7 2; dealer: 10 9", {}, -10),
        ("Ana 10: K 6 surrender, 5; dealer: 10 9", LATE, -5),
    ],
    "bad_double": [
        ("Ana 10: 5 6 double for 20 9; dealer: 10 9", {}, 20),
        ("Ana 10: 5 6 double for 20 9; dealer: 10 9", {"double_for_less": True}, 20),
        ("Ana 10: 5 6 double for 5 9; dealer: 10 9", {}, 15),
        ("Ana 10: 2 3 4 double 2 9; dealer: 10 9", {}, 10),
        ("Ana 10: 2 3 K double; dealer: 10 9", {}, -10),
        ("Ana 10: 8 8 split 3 double 9 / A; dealer: 10 9", {"double_after_split": False}, 10),
    ],
    "bad_split": [
        ("Ana 10: K 9 split Q / A; dealer: 10 9", {}, 20),
        ("Ana 10: K 9 split; dealer: 10 8", {}, 10),
        ("Ana 10: 9 9 split for 5 K / K; dealer: 10 8", {}, 15),
        ("Ana 10: 9 9 split 9 split K / K / K; dealer: 10 8", {"max_hands": 2}, 30),
        ("Ana 10: 9 9 split K / K; dealer: 10 8", {"max_hands": 1}, 20),
        ("Ana 10: A A split 9 / A split 9 / 9; dealer: 10 8", {}, 30),
        ("Ana 10: 4 4 5 split K / K 5; dealer: 10 8", {}, 20),
    ],
    "bad_insurance": [
        ("Ana 10: K 9 insure; dealer: A Q", {}, -10),
        ("Ana 10: K 9 insure; dealer: Q A", INSURANCE, -10),
        ("Ana 10: K 9 insure for 10; dealer: A Q", INSURANCE, 0),
        ("Ana 10: K 9 insure for 10; dealer: A 7", INSURANCE, 5),
        ("Ana 10: K A even-money; dealer: A 7", {}, 15),
        ("Ana 10: K A even-money; dealer: A 7", INSURANCE | SIX_TO_FIVE, 12),
        ("Ana 10: K A even-money; dealer: Q A", INSURANCE, 0),
        ("Ana 10: K 7 even-money; dealer: A 7", INSURANCE, -10),
    ],
    "bad_surrender": [
        ("Ana 10: K 6 surrender; dealer: 10 6 K", {}, 10),
        ("Ana 10: K 6 surrender 4; dealer: 10 9", {}, 10),
        ("Ana 10: 5 6 double 2 surrender; dealer: 10 9", EARLY, -20),
        ("Ana 10: 8 8 split 7 surrender / A; dealer: 10 9", LATE, -10),
    ],
    "missed_peek": [
        ("Ana 10: 8 8 split 3 double K / K; dealer: A Q", {}, -10),
        ("Ana 10: 8 8 split 7 K / 6 Q; dealer: A Q", {}, -10),
        ("Ana 10: 7 7 7; dealer: Q A", {}, -10),
        ("Ana 10: A K; Ben 10: 5 5 5; dealer: Q A", {}, 0),
        ("Ana 10: 5 6 insure double K; dealer: A Q", INSURANCE, 0),
        ("Ana 10: A A split K / J; dealer: A Q", SPLIT_BLACKJACK, -10),
    ],
    "bet_changed": [("Ana 10: K Q bet-now 30; dealer: 10 9", {}, 10), ("Ana 10: K 6 bet-now 5; dealer: 10 9", {}, -10)],
    "bet_outside_limits": [
        ("Ana 60: K 8; dealer: 10 9", {}, -50),
        ("Ana 60: A K; dealer: 9 9", {}, 75),
        ("Ana 60: 5 6 double for 60 9; dealer: 10 9", {}, 100),
        ("Ana 2: K Q; dealer: 10 9", {}, 2),
        ("Ana 30: K Q; dealer: 10 9", {"max_bet": 25}, 25),
    ],
    "misdeal": [
        ("Ana 10: ; Ben 10: K Q; dealer: 10 9", {}, 0),
        ("Ana 10: K; Ben 10: K Q; dealer: 10 9", {}, 0),
        ("Ana 10: 8 8 split K; dealer: 10 7", {}, 10),
        ("Ana 10: 5 6 double; dealer: 10 7", {}, -10),
    ],
}


@pytest.mark.parametrize(("game", "settings", "net"), PROPER_PLAY.values(), ids=PROPER_PLAY)
def test_proper_play_is_settled_without_a_call(game, settings, net):
    result = settle(game, **settings)
    assert (result.net["Ana"], result.calls) == (Fraction(net), ())


@pytest.mark.parametrize(
    ("code", "game", "settings", "net"), [(code, *case) for code, cases in MISTAKES.items() for case in cases]
)
def test_a_mistake_gets_one_foul_and_its_remedy(code, game, settings, net):
    result = settle(game, **settings)
    assert (result.net["Ana"], codes(result)) == (Fraction(net), [code])


def test_separate_mistakes_are_each_called_on_whoever_made_them():
    result = settle("Ana 10: 5 6 double 2 8 paid 20; Ben 10: 7 7 7 claims blackjack; dealer: 10 8 3")
    assert {(call.code, call.player) for call in result.calls} == {
        ("extra_card", "Ana"),
        ("wrong_payout", "Ana"),
        ("not_blackjack", "Ben"),
        ("dealer_overdraw", None),
    }
    assert counted(result.players[0].hands[0]) == "5 6 2"
    assert counted(result.dealer) == "10 8"


def test_a_resplit_hand_is_played_next():
    result = settle("Ana 10: 8S 8H split 8D split 2C 9C / 10H / 9D; dealer: 10C 7C")
    assert [counted(hand) for hand in result.players[0].hands] == ["8S 2C 9C", "8D 10H", "8H 9D"]


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("Ana 10: 7 7 7 paid 15; dealer: 10 8", "7-7-7 is 21, not blackjack: it pays 10, not 15. Ana hands back 5."),
        (
            "Ana 10: K 8 paid -10; dealer: 9 9",
            "Ana breaks even with 18 against the dealer's 18, but the dealer took 10. The dealer owes Ana 10.",
        ),
        ("Ana 10: K 9; dealer: A 6 4", "The dealer drew on soft 17, which takes no more cards: the 4 does not count."),
        ("Ana 80: K 9; dealer: 9 9", "Ana's bet of 80 is over the maximum of 50: it plays as 50 and 30 goes back."),
    ],
)
def test_a_call_says_what_happened_and_who_hands_what_to_whom(game, message):
    assert [call.message for call in settle(game).calls] == [message]


def test_each_hand_gives_its_rule_and_arithmetic():
    ana, ben = settle("Ana 5: A K; Ben 10: 6 5 double 9; dealer: 10 8").players
    assert ana.hands[0].reason == "Blackjack pays 3:2: 5 wins 7.5."
    assert ben.hands[0].reason == "20 beats the dealer's 18: wins 10 + 10 = 20."


@pytest.mark.parametrize(
    ("game", "decks", "is_impossible"),
    [
        ("Ana 10: KS KS; dealer: 10C 9C", 1, True),
        ("Ana 10: KS KS; dealer: 10C 9C", 2, False),
        ("Ana 10: KS KS; dealer: KS 9C", 2, True),
        ("Ana 10: K K; dealer: K 9", 1, False),
        ("Ana 10: K K; Ben 10: K K; dealer: K 9", 1, True),
        ("Ana 10: KS joker QS; dealer: 10C 9C", 2, True),
    ],
)
def test_an_impossible_card_is_a_question_and_the_round_still_settles(game, decks, is_impossible):
    result = settle(game, decks=decks)
    assert set(codes(result, "question")) == ({"impossible_card"} if is_impossible else set())
    assert (result.net["Ana"], codes(result)) == (10, [])


def test_a_claim_on_less_than_21_is_only_a_note():
    result = settle("Ana 10: A 9 claims blackjack; dealer: 10 9")
    assert (result.net["Ana"], codes(result), codes(result, "note")) == (10, [], ["not_blackjack"])


@pytest.mark.parametrize(
    ("game", "net"),
    [
        ("Ana 10: K 9; dealer: 10 7 3 allow dealer_overdraw", -10),
        ("Ana 10: K 9; dealer: 10 7 3 dismiss dealer_overdraw", 10),
        ("Ana 10: K 9; dealer: 10 6 allow dealer_stopped_short", 10),
        ("Ana 10: 5 6 double 2 8 allow extra_card; dealer: 10 9", 20),
        ("Ana 10: 2 3 6 double 9 allow bad_double; dealer: 10 9", 20),
        ("Ana 10: K 6 surrender allow bad_surrender; dealer: 10 9", -5),
        ("Ana 10: K 9 insure allow bad_insurance; dealer: A K", 0),
        ("Ana 10: 5 6 double 9; dealer: A K allow missed_peek", -20),
        ("Ana 80: K Q allow bet_outside_limits; dealer: 10 9", 80),
        ("Ana 10: K Q bet-now 20 allow bet_changed; dealer: 10 9", 20),
        ("Ana 10: 7 7 7 claims blackjack allow not_blackjack; dealer: 10 9", 15),
        ("Ana 10: K Q allow wrong_payout paid 25; dealer: 10 9", 25),
        ("Ana 10: K Q dismiss wrong_payout paid 25; dealer: 10 9", 10),
        ("Ana 10: 9 9 split K void / 7; dealer: 10 8", -10),
        ("Ana 10: K 5 7 2 void; dealer: 10 9", 0),
        ("Ana 10: K Q paid 25; dealer: 10 9 2 void", 0),
    ],
)
def test_the_host_may_overrule_any_call_or_void_any_hand(game, net):
    result = settle(game)
    assert (result.net["Ana"], result.calls) == (net, ())
