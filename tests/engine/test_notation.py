"""Games as people type them, and as Upcard writes them."""

import random
import unicodedata

import pytest
from support.hands import CHIPS, LiveTable

from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.engine.notation import MAX_GAME_BYTES, play_game, score
from upcard.engine.report import round_json
from upcard.engine.rules import PRESETS
from upcard.engine.transcript import write_game

GAME = """\
Zoë M 10: AS KH claims blackjack paid 15
Ben 10: 6C 5D double 10D
Player 3 20: 8S 8D split 3C double for 20 10H / 9H paid -20
dealer: 9C 7H 5S

Ben 7.5: 10S 9S insure
dealer: AC KD
"""

SAME_GAME = {
    "Windows line ends": GAME.replace("\n", "\r\n"),
    "old Mac line ends": GAME.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + GAME,
    "no last line end": GAME.rstrip(),
    "odd spacing": GAME.replace(" ", " \t\xa0").replace(":", " : ").replace("\n", "  \n "),
    "no spacing": GAME.replace(": ", ":").replace(" / ", "/"),
    "many blank lines": "\n\n" + GAME.replace("\n\n", "\n \n\n") + "\n\n",
    "a forgotten blank line": GAME.replace("\n\n", "\n"),
    "the dealer first": GAME.replace("Ben 7.5: 10S 9S insure\ndealer: AC KD", "dealer: AC KD\nBen 7.5: 10S 9S insure"),
    "comments": "# Friday: home\n" + GAME.replace("10D\n", "10D # lucky: again\n# a whole line\n"),
    "letter case": GAME.replace("AS KH claims", "as kH Claims").replace("dealer", "DEALER").replace("Ben 7", "ben 7"),
    "decomposed accents": unicodedata.normalize("NFD", GAME),
    "suit symbols": GAME.replace("AS KH", "A♠\ufe0f K ♥").replace("6C 5D", "6♣ 5♢"),
    "T for ten": GAME.replace("10D", "TD").replace("10H", "th"),
    "commas": GAME.replace("6C 5D double 10D", "6C,5D, double, 10D,"),
    "signs and currency": GAME.replace("paid 15", "paid +15").replace("-20", "− 20").replace("Ben 10", "Ben $10"),
    "everyday words": GAME.replace("double 10D", "doubles down 10D").replace("insure", "insurance stands"),
}


def results(text):
    return [round_json(result) for result in score(text)]


def test_a_game_gives_the_contracts_json():
    first, second = results(GAME)
    assert first == {
        "round": 1,
        "dealer": ["9C", "7H", "5S"],
        "hands": {
            "Zoë M": [["AS", "KH"]],
            "Ben": [["6C", "5D", "10D"]],
            "Player 3": [["8S", "3C", "10H"], ["8D", "9H"]],
        },
        "bets": {"Zoë M": 10, "Ben": 10, "Player 3": 20},
        "net": {"Zoë M": 15, "Ben": 0, "Player 3": -20},
        "calls": [],
    }
    assert second["net"] == {"Ben": -7.5}
    assert second["calls"][0].keys() == {"code", "level", "player", "message"}


@pytest.mark.parametrize("text", SAME_GAME.values(), ids=SAME_GAME)
def test_a_game_reads_the_same_however_it_was_typed(text):
    assert results(text) == results(GAME)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("Ben 10: 6C 1D", "'1D' is not a card"),
        ("Ben 10: 6C 5D dubble 9", "'dubble' .* did you mean 'double'"),
        ("Ben ten: 6C 5D", "'ten' is not an amount"),
        ("Ben 7,5: 6C 5D", "'7,5' is not an amount"),
        ("Ben -5: 6C 5D", ".*negative, as -5"),
        ("Ben: 6C 5D", "'Ben' needs a name and a bet"),
        ("Ben 10 6C 5D", "'Ben' starts a line with no colon"),
        ("Ben 10: 6C 5D double for", "'for' needs an amount"),
        ("Ben 10: 6C 5D paid lots", "'lots' is not an amount"),
        ("Ben 10: 6C 5D paid 10 4S", "'4S' comes after the payment"),
        ("Ben 10: 6C 6D / 4S", "'/' .* 'split' missing"),
        ("Ben 10: 6C split", "'split' needs two cards"),
        ("ana 10: 6C 5D", "'ana' already has a line"),
        ("dealer: 6C 5D double", "'double' is for a player's line"),
        ("Ben 10: 6C 5D\n", "the round ends at 'Ben 10' with no 'dealer:' line"),
        ("Ben 10: " + "2 " * 600, "a line can have at most"),
    ],
)
def test_a_line_that_cannot_be_read_is_refused_with_its_number_and_the_word_at_fault(line, fault):
    ending = "" if line.startswith("dealer") else "dealer: 9 9"
    with pytest.raises(UpcardError, match=f"^Line 3: {fault}"):
        score(f"# Friday\nAna 10: K Q\n{line}\n{ending}")


def test_the_first_fault_is_the_one_named():
    with pytest.raises(UpcardError, match=r"^Line 1: 'XX'"):
        score("Ana 10: AS XX\n\nBen 10 no colon")


def test_a_stray_dealers_line_is_not_taken_for_a_round():
    with pytest.raises(UpcardError, match=r"^Line 3: 'dealer' has no players"):
        score("Ana 10: K Q\ndealer: 10 6\ndealer: 5")


def test_a_round_has_seven_seats_but_a_night_may_have_more_people():
    def round_of(names):
        return "".join(f"{name} 10: K Q\n" for name in names) + "dealer: 9 9\n\n"

    assert [list(result.net) for result in score(round_of("ABCDEFG") + round_of("HGA"))] == [[*"ABCDEFG"], [*"HGA"]]
    with pytest.raises(UpcardError, match=r"Line 8: 'H' .* 7 seats"):
        score(round_of("ABCDEFGH"))


def test_a_game_past_the_limit_is_refused():
    with pytest.raises(UpcardError, match="at most 1,000,000"):
        score("#" * (MAX_GAME_BYTES + 1))


def test_mangled_games_are_scored_or_refused_by_line_and_never_crash():
    rng = random.Random(8)
    pieces = [*GAME.split(" "), *":/#\n,?-=\x00İ²٣\ud800", "rules:", "chips:", "allow", "void", "1/0", "1e9", "9" * 99]
    refused = 0
    for _ in range(1500):
        text = GAME
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(text))
            text = text[:start] + rng.choice(("", " ")).join(
                ["", rng.choice(pieces), text[start + rng.randint(0, 4) :]]
            )
        try:
            night = play_game(text)
        except UpcardError as error:
            assert str(error).startswith("Line ") and "\n" not in str(error), text
            refused += 1
        else:
            assert [result.net for result in score(write_game(night))] == [r.net for r in night.rounds()], text
    assert 100 < refused < 1450


def test_a_typed_game_is_written_back_as_it_was():
    written = write_game(play_game(GAME))
    assert [line for line in written.splitlines() if line and not line.startswith(("#", "rules"))] == [
        line for line in GAME.splitlines() if line
    ]


def test_an_exported_night_carries_its_rules_chips_and_corrections():
    table = LiveTable("Ana", "<b>Ben</b>", chips=CHIPS, decks=2)
    table.send(ev.Paid, player="Ana", amount=5, basis="seen")
    table.play_round("10 7 4", bet=5, Ana="A K", **{"<b>Ben</b>": "K Q"})
    table.tap(ev.CallOverruled, round=1, call=table.view.last_round.calls[0].key)
    table.tap(ev.RulesChanged, rules=PRESETS["casino"])
    table.play_round("A 6", Ana="K 9")
    table.play("Ana", "5")

    scored = score(write_game(table.night), PRESETS["european"])

    for live, typed in zip(table.night.rounds(), scored, strict=True):
        assert (round_json(typed), typed.rules) == (round_json(live), live.rules)
    assert write_game(table.night).endswith("# Round 3, unfinished\n# Ana 10: 5\n# dealer:\n")
