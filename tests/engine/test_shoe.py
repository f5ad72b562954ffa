"""Counting the cards used, and prompting a shuffle."""

import random

import pytest
from support.dealt_games import by_the_book, dealt_round, never_bust, shuffled
from support.hands import LiveTable

from upcard.engine import events as ev
from upcard.engine.codec import decode_event, encode_event
from upcard.engine.night import Night
from upcard.engine.notation_heads import Names, read_player
from upcard.engine.notation_words import LineReader
from upcard.engine.rules import Rules
from upcard.engine.shoe import cards_needed, shoe_of


def shuffle_event(night):
    return ev.Shuffled(round=shoe_of(night).shuffle_round)


def count(table):
    shoe = shoe_of(table.night)
    return shoe.used, shoe.since_round, shoe.known_by


def test_every_card_that_left_the_deck_counts():
    table = LiveTable()
    assert (count(table), shoe_of(table.night).text) == ((0, 1, "start"), "52 of 52 cards left.")
    table.play_round("9C 8C 2C", Ana="KS joker QS")
    table.play_round("9D", Ana="KH 6H QH")  # its hole card was never entered
    table.deal(None, "4S ?")
    assert count(table) == (5 + 5 + 2, 1, "start")


def test_a_tap_starts_the_count_again_and_can_be_undone():
    table = LiveTable()
    table.play_round("9C 8C", Ana="KS QS")
    table.night.apply(tap := shuffle_event(table.night))
    table.play("Ana", "KH")
    assert count(table) == (1, 2, "tapped")
    assert shoe_of(Night(decode_event(encode_event(event)) for event in table.night.log)) == shoe_of(table.night)
    assert table.night.ways_back().undo.text == "the shuffle"
    table.tap(ev.Undone, target=tap.id)
    assert count(table) == (5, 1, "start")


def test_a_tap_in_mid_play_leaves_the_cards_on_the_table_out_and_one_after_it_does_not():
    table = LiveTable()
    table.play_round("9C 8C", Ana="KS QS")
    table.play("Ana", "KH 6H")
    table.deal(None, "9D")
    table.night.apply(shuffle_event(table.night))
    assert count(table) == (3, 2, "tapped")
    table.deal(None, "9H")
    table.night.apply(shuffle_event(table.night))
    assert count(table) == (0, 3, "tapped")


@pytest.mark.parametrize(
    ("decks", "first", "second", "expected"),
    [
        (1, "KS QS", "KS 7H", (4, 2, "noticed")),
        (2, "KS QS", "KS 7H", (8, 1, "start")),
        (2, "KS KS", "KS 7H", (4, 2, "noticed")),
        (1, "2 2 2", "2 2", (4, 2, "noticed")),
        (1, "KS QS", "7H 7H", (8, 1, "start")),
    ],
)
def test_a_card_seen_more_often_than_the_decks_hold_shows_a_shuffle(decks, first, second, expected):
    table = LiveTable(decks=decks)
    table.play_round("9C 8C", Ana=first)
    table.play_round("9D 8D", Ana=second)
    assert count(table) == expected


def test_another_number_of_decks_is_a_fresh_shoe():
    table = LiveTable()
    table.play_round("9C 8C", Ana="KS QS")
    table.tap(ev.RulesChanged, rules=Rules(decks=2))
    assert (count(table), shoe_of(table.night).size) == ((0, 2, "start"), 104)


def test_only_those_who_will_be_dealt_in_need_cards():
    table = LiveTable("Ana", "Ben", "Cara")
    table.tap(ev.DealPassed, player="Ana")
    table.tap(ev.SatOut, player="Ben")
    assert shoe_of(table.night).needed == cards_needed(1)


def enter(night, text):
    number = night.round_number
    for line in text.strip().splitlines():
        head, _, words = line.partition(":")
        player = None if head == "dealer" else read_player(head, Names(), night.rules)
        for event in LineReader(number, player, words).events:
            night.apply(event)
    night.apply(ev.RoundClosed(round=number))


@pytest.mark.parametrize(("decks", "names"), [(1, "A"), (1, "ABCD"), (1, "ABCDEFG"), (2, "ABCD"), (6, "ABCDEFG")])
def test_a_dealer_who_shuffles_when_told_and_never_taps_does_not_run_out(decks, names):
    rng, night = random.Random(decks), LiveTable(*names, decks=decks).night
    deck, shuffles, used_well = shuffled(rng, night.rules), 0, 0
    strategies = dict.fromkeys(names, never_bust) | {"A": by_the_book}
    for _ in range(45):
        enter(night, dealt_round(deck, night.rules, strategies))
        shoe = shoe_of(night)
        assert shoe.left <= len(deck), "the count may be cautious, but never hopeful"
        used_well += shoe.left == len(deck)
        if shoe.shuffle_due:
            assert shoe.text.startswith("Time to shuffle")
            deck, shuffles = shuffled(rng, night.rules), shuffles + 1
    assert shuffles > 1 and used_well > 35
