"""The coach against published figures."""

import pytest
from support.hands import LiveTable

from upcard.engine import events as ev
from upcard.engine import odds
from upcard.engine.cards import read_card
from upcard.engine.coach import weigh
from upcard.engine.notation import play_game
from upcard.engine.rules import Rules

UPCARDS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"]

# Wizard of Odds, blackjack appendix 2: standing on soft 17, after a peek.
DEALER_BUSTS = {
    1: (0.352973, 0.375588, 0.402803, 0.428905, 0.420823, 0.259854, 0.238627, 0.233442, 0.232499, 0.169815),
    2: (0.353291, 0.374794, 0.398540, 0.422505, 0.422132, 0.261143, 0.241630, 0.230898, 0.231144, 0.168096),
}

# Rows of the usual chart for six decks with late surrender: hit, stand, double, split (P) or surrender (R).
CHART = {
    "5 4": "HDDDDHHHHH",
    "6 5": "DDDDDDDDDH",
    "9 3": "HHSSSHHHHH",
    "10 6": "SSSSSHHRRR",
    "A 7": "SDDDDSSHHH",
    "4 4": "HHHPPHHHHH",
    "8 8": "PPPPPPPPPP",
    "9 9": "PPPPPSPPSS",
    "10 10": "SSSSSSSSSS",
}
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}


def cards(text):
    return [read_card(word) for word in text.split()]


def values(hand, showing, **settings):
    """By play, the best first."""
    return {option.play: option.value for option in weigh(cards(hand), cards(showing), Rules().changed(settings))}


def best(hand, showing, **settings):
    return next(iter(values(hand, showing, **settings)))


@pytest.mark.parametrize("decks", DEALER_BUSTS)
def test_the_dealers_own_rule_gives_the_published_bust_table(decks):
    def chance_of_bust(upcard):
        showing, rules = (read_card(upcard).value,), Rules(decks=decks)
        return odds._without_natural(odds._dealer_chances(showing, odds._shoe(rules, showing), rules)[0])[odds.BUST]

    assert list(map(chance_of_bust, UPCARDS)) == pytest.approx(DEALER_BUSTS[decks], abs=2e-6)


def test_one_deck_figures():
    thirteen, eleven = values("6 7", "6"), values("6 5", "A")
    assert (thirteen["stand"], thirteen["double"]) == pytest.approx((-0.17, -0.56), abs=0.005)
    assert (eleven["double"], eleven["hit"]) == pytest.approx((0.240, 0.173), abs=0.0005)
    assert [best("6 7", "6"), best("6 5", "A"), best("10 2", "2")] == ["stand", "double", "hit"]


@pytest.mark.parametrize("hand", CHART)
def test_six_decks_give_the_usual_chart(hand):
    assert "".join(LETTERS[best(hand, upcard, decks=6, surrender="late")] for upcard in UPCARDS) == CHART[hand]


@pytest.mark.parametrize(
    ("hand", "showing", "settings", "usually", "here"),
    [
        ("6 5", "A", {"dealer_hits_soft_17": True}, "hit", "double"),
        ("6 5", "10", {"hole_card": "none"}, "double", "hit"),
        ("8 8", "10", {"hole_card": "none"}, "split", "hit"),
        ("8 8", "10", {"hole_card": "none-refund"}, "split", "split"),
        ("4 4", "5", {"double_after_split": False}, "split", "hit"),
        ("10 3", "A", {"surrender": "early"}, "hit", "surrender"),
        ("K Q", "6", {"split_by": "rank"}, "stand", "stand"),
    ],
)
def test_advice_follows_the_tables_rules(hand, showing, settings, usually, here):
    assert (best(hand, showing, decks=6), best(hand, showing, decks=6, **settings)) == (usually, here)


def test_a_teaching_hand_is_advised_on_both_dealer_cards():
    assert values("10 8", "10 9", hole_card="open")["stand"] == -1
    assert best("10 8", "10 9", hole_card="open") == "hit"


def test_the_coach_is_off_until_asked_and_declines_insurance():
    table = LiveTable(insurance=True)
    table.play("Ana", "6 5")
    table.deal(None, "A ?")
    assert table.view.advice is None
    table.tap(ev.CoachSwitched, on=True)
    assert table.view.advice.text == (
        "Decline insurance. 6-5 against A: double. On average, hitting costs 0.7, standing costs 8.7."
    )


def test_the_costliest_decisions_are_lessons_and_never_calls():
    night = play_game(
        "Ana 10: 6 7 double 2\nBen 10: K Q\ndealer: 6 K 4\n\n"
        "Ana 10: 10 2\nBen 10: A A split 9 / 9\ndealer: 2 K 6\n\n"
        "Ana 10: 6 5\nBen 10: 9 8\ndealer: K A"
    )
    assert [lesson.text for lesson in night.lessons()] == [
        "Ana, round 1: with 6-7 against 6, standing beats doubling (about 3.9).",
        "Ana, round 2: with 10-2 against 2, hitting beats standing (about 0.7).",
    ]
    assert len(night.lessons(each=1)) == 1
    assert not any(result.calls for result in night.rounds())
