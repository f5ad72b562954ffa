"""Nights added up by person."""

import json
import random
from fractions import Fraction

import pytest
from support.dealt_games import by_the_book, dealt_game, never_bust

from upcard.engine.codec import decode_record, encode_record
from upcard.engine.night_summary import NightSummary, summarise
from upcard.engine.notation import score
from upcard.engine.rules import Rules
from upcard.engine.season import season_of

HANDS = {"W": "K Q", "L": "K 7", "P": "K 8", "B": "A K"}


def night(night_id, **results):
    """A letter for each round: a win, a loss, a push or a blackjack, on a bet of 10."""
    rounds = (
        "".join(f"{name} 10: {HANDS[letter]}\n" for name, letter in zip(results, letters, strict=True))
        + "dealer: 9 9\n"
        for letters in zip(*results.values(), strict=True)
    )
    return summarise(night_id, score("".join(rounds), Rules(decks=2)))


NIGHTS = [
    night("1", Ana="WPWBL", Ben="LLLWL"),
    night("empty"),
    night("2", ben="BB", Cara="WL"),
    night("3", Anna="WW", Ben="WW"),
]


def people(season):
    return {person.name: person for person in season.people}


def test_a_season_adds_up_each_persons_nights():
    season = season_of(NIGHTS)
    assert season.nights == ("1", "2", "3")
    assert [(p.name, p.gain, p.rank) for p in season.people] == [
        ("Ana", 25, 1),
        ("Ben", 20, 2),
        ("Anna", 20, 2),
        ("Cara", 0, 4),
    ]
    ben, ana = people(season)["Ben"], people(season)["Ana"]
    assert (ben.spellings, ben.nights, ben.nights_won, ben.rounds, ben.rounds_won) == (("Ben", "ben"), 3, 2, 9, 5)
    assert (ben.blackjacks, ben.streak, ben.nights_up, ben.most_nights_up, ben.best_night) == (2, 2, 2, 2, 30)
    assert (ben.by_night, ben.series) == ((-30, 30, 20), (0, -30, 0, 20))
    assert (ana.by_night, ana.series, ana.streak) == ((25, None, None), (0, 25, 25, 25), 3)


def test_records_name_who_set_them_and_when():
    assert [(record.text, record.night) for record in season_of(NIGHTS).records] == [
        ("Best night: Ben, 30", "2"),
        ("Biggest loss in a night: Ben, 30", "1"),
        ("Biggest win in a round: Ana, 15", "1"),
        ("Most wins in a row: Ana, 3", "1"),
        ("Most blackjacks in a night: Ben, 2", "2"),
    ]
    assert [record.kind for record in season_of([night("1", Ana="L")]).records] == ["worst_night"]
    assert (season_of([]).people, season_of([]).records) == ((), ())


def test_two_spellings_are_offered_for_merging_and_then_count_as_one():
    assert season_of(NIGHTS).maybe_same == (("Ana", "Anna"),)
    merged = season_of(NIGHTS, [("anna", "Ana")])
    ana = merged.people[0]
    assert (ana.name, ana.spellings, ana.gain, ana.nights, merged.maybe_same) == ("Ana", ("Ana", "Anna"), 45, 2, ())


def test_people_who_shared_a_table_are_not_offered_for_merging():
    nights = [night("1", Ana="W", Anna="W", Zoë="W", Ben="W"), night("2", Zoe="W", Len="W")]
    assert season_of(nights).maybe_same == (("Zoë", "Zoe"),)


@pytest.mark.parametrize(
    ("merges", "name"),
    [
        ([("Ana", "Anna"), ("Anna", "Annie")], "Annie"),
        ([("Ana", "Anna"), ("Anna", "Ana")], "Ana"),
        ([("Anna", "Ana"), ("Nobody", "Noone"), ("Ana", "Ana")], "Ana"),
    ],
)
def test_merges_may_chain_or_go_round(merges, name):
    assert [(person.name, person.gain) for person in season_of(NIGHTS, merges).people[:2]] == [(name, 45), ("Ben", 20)]


def test_two_spellings_in_one_night_are_one_night():
    [ana] = season_of([night("1", Ana="WW", Anna="WL")], [("Anna", "Ana")]).people
    assert (ana.nights, ana.gain, ana.rounds, ana.streak, ana.nights_won) == (1, 20, 4, 2, 0)


def test_skill_carries_through_a_cached_summary_exactly():
    rules = Rules(blackjack_pays=Fraction(7, 3))
    games = (dealt_game(random.Random(seed), rules, 15, Ana=by_the_book, Ben=never_bust) for seed in range(2))
    summaries = [summarise(str(number), score(game, rules)) for number, game in enumerate(games)]
    cached = [decode_record(NightSummary, json.loads(json.dumps(encode_record(summary)))) for summary in summaries]
    assert cached == summaries
    ana, ben = map(people(season_of(cached)).get, ("Ana", "Ben"))
    assert (ana.skill, ana.right_choices) == (0, 1)
    assert ben.skill < 0 and ben.right_choices < 1 and ben.luck + ben.skill == ben.gain == ben.series[-1]
