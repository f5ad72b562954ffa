"""Table files as people type and save them."""

import unicodedata
from dataclasses import replace
from fractions import Fraction

import pytest

from upcard.api.table_file import MAX_TABLE_BYTES, Player, TableFile, read_table, table_text
from upcard.engine.errors import UpcardError
from upcard.engine.rules import PRESETS, Rules
from upcard.vision.layout import Layout, Seat

TEXT = """\
[rules]
decks = 2
blackjack_pays = "6:5"
insurance = true
hole_card = "none-refund"

[chips]
red = 5
white = 0.5

[dealer]
cards_at = [0.5, 0.2]

[[players]]
name = "Zoë M"
stack = 300
cards_at = [0.8, 0.5]
bet_at = [0.8, 0.7]

[[players]]
name = "Ben"
cards_at = [0, 1]
"""
CHIPS = {"red": 5, "white": Fraction(1, 2)}
TABLE = TableFile(
    Rules(decks=2, blackjack_pays=Fraction(6, 5), insurance=True, hole_card="none-refund"),
    (Player("Zoë M", Fraction(300)), Player("Ben", Fraction(100))),
    CHIPS,
    Layout((0.5, 0.2), (Seat("Zoë M", (0.8, 0.5), (0.8, 0.7)), Seat("Ben", (0, 1))), CHIPS),
)
SAME_TABLE = {
    "clean": TEXT,
    "Windows line ends and a byte-order mark": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "odd spacing": TEXT.replace(" = ", "\t=\xa0 ").replace("\n", " \n  ").replace("Zoë M", " Zoë  M "),
    "letter case": TEXT.replace("[rules]\ndecks", "[Rules]\nDECKS").replace("true", "True").replace("red", "Red"),
    "decomposed accents": unicodedata.normalize("NFD", TEXT),
    "no quotes": TEXT.replace('"', ""),
    "curly quotes": TEXT.replace('= "', "= “").replace('"', "”"),
    "quoted numbers": TEXT.replace("= 2\n", '= "2"\n').replace("300", '"300"'),
    "amounts as they are written": TEXT.replace("300", '"€ 300"').replace("white = 0.5", 'white = "0,50"'),
    "other spellings": TEXT.replace("hole_card", "hole-card").replace("6:5", "6 to 5").replace("true", "yes # agreed"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "our table é.toml"


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(path, text):
    path.write_bytes(text.encode())
    assert read_table(path) == TABLE


def test_every_section_is_optional(path):
    path.write_text("")
    assert read_table(path) == TableFile(Rules(), (), {}, None)


def test_a_preset_is_a_starting_point_wherever_it_is_written(path):
    path.write_text('[rules]\ndecks = 2\npreset = "European"')
    assert read_table(path).rules == PRESETS["european"].changed({"decks": 2})


@pytest.mark.parametrize(
    "table",
    [TABLE, TableFile(PRESETS["casino"], (Player('A "=" \\ 🂡', Fraction(15, 2)),), {"dark blue": Fraction(5)})],
)
def test_a_written_table_reads_back(path, table):
    path.write_text(table_text(table), encoding="utf-8")
    assert read_table(path) == table


def test_a_player_whom_the_camera_has_no_place_for_is_not_written(path):
    path.write_text(table_text(replace(TABLE, players=(*TABLE.players, Player("Cara")))), encoding="utf-8")
    assert read_table(path) == TABLE


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("insurance", "insurence", "no setting called 'insurence': did you mean 'insurance'"),
        ("[rules]", "[rule]", "no section called 'rule': did you mean 'rules'"),
        ("bet_at", "bets_at", "did you mean 'bet_at'"),
        ("[rules]\n", "", "'decks' must come under a heading"),
        ("decks = 2", "decks = 2\nDecks = 3", "given twice"),
        ("decks = 2", "decks = 9", "decks must be from 1 to 8"),
        ("decks = 2", "decks = true", "decks must be a whole number"),
        ("decks = 2", "decks = ", "line 2"),
        ("decks = 2", "min_bet = 60", "no more than max_bet"),
        ("6:5", "6:0", "a ratio such as"),
        ("none-refund", "maybe", "choose from peek, none, none-refund, open"),
        ("true", "2", "true or false"),
        ("red = 5", "red = -5", "red chip must be worth more than 0"),
        ("300", "1.000", "Zoë M's stack .* could be 1000 or 1"),
        ("300", "1,000", "line 16"),
        ("decks = 2", "max_bet = 2.500", "max_bet .* could be 2500 or 2.5"),
        ("decks = 2", "rounds = 1.000", "rounds must be a whole number"),
        ("red = 5", "red = 5\nRed = 10", "'red' chip is given twice"),
        ("red = 5", "red = 5\nmin_bet = 10", "'min_bet' is not a chip's colour"),
        ("[0.8, 0.5]", "[nan, 0.5]", "Zoë M's cards_at must be two fractions"),
        ('name = "Ben"', "name = Ben, stack = 50", "line 21"),
        ("300", "nan", "Zoë M's stack must be an amount"),
        ('name = "Ben"\n', "", "Player 2 needs a name"),
        ("Ben", "zoë m", "Two players are called"),
        ("[0.8, 0.5]", "[1540, 540]", "Zoë M's cards_at must be two fractions"),
        ("cards_at = [0, 1]", "", "Ben's cards_at is missing"),
        ("cards_at = [0.5, 0.2]", "", "The dealer's cards_at is missing"),
        ("[0.5, 0.2]", "[" * 5000, "not a readable table file"),
        ("[chips]", "#" * MAX_TABLE_BYTES, "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_table_is_refused_with_its_name_and_the_cause(path, right, wrong, cause):
    path.write_text(TEXT.replace(right, wrong), encoding="utf-8")
    with pytest.raises(UpcardError, match=f"our table é.toml.*{cause}"):
        read_table(path)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(path, encoding):
    path.write_text(TEXT, encoding=encoding)
    with pytest.raises(UpcardError, match="not UTF-8"):
        read_table(path)
