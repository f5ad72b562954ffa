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
    "headings": "Round 1:\n" + GAME.replace("\n\n", "\n\n== ROUND 2 ==\n"),
    "headings and rules for blank lines": "Round #1\n---\n" + GAME.replace("\n\n", "\nHand 2 of 2: "),
    "list marks": "1. " + GAME.replace("\nBen", "\n- Ben").replace("\ndealer", "\n• The dealer"),
    "invisible marks": GAME.replace("Ben 7", "\u200eBen\u2060 7"),
    "a named dealer": GAME.replace("dealer: 9C", "Dealer (Zed): 9C").replace("dealer: AC", "dealer zoë m: AC"),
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
        ("Ben 7,5,0: 6C 5D", "'7,5,0' is not an amount"),
        ("Ben 1.000: 6C 5D", "'1.000' could be 1000 or 1"),
        ("Ben 1 500: 6C 5D", "'Ben 1 500' can be read in two ways: write 'Ben 1500:' or 'Ben 1 bets 500:'"),
        ("Ben 7 1/2: 6C 5D", "'1/2' is not a bet"),
        ("Ben 10/20: 6C 5D", "'10/20' is not a bet"),
        ("Ben 2 x 10: 6C 5D", "'Ben 2 x 10' must give the bet as one amount"),
        ("Ben 10 + 10: 6C 5D", ".* must give the bet as one amount"),
        ("Hand 2: 6C 5D", "'Hand 2' looks like a heading"),
        ("Start 19:10", "'Start 19:10' looks like a time of day"),
        ("Ben 10: 6 7 insure 5 2", "in 'insure 5', the 5 could be an amount or a card"),
        ("Ben 10: 6 5 double 10 9", "in 'double 10', .* write 'double for 10'"),
        ("Ben 10: 8S 8D split 10 3C / 9H", "in 'split 10', "),
        ("Ben 10: K 6 surrender 5", "in 'surrender 5', "),
        ("Ben 10: 6 5 double for 5,9", "'5,9' could be one amount or two words"),
        ("Ben 10: 6,5,double for 5,5", "'5,5' could be one amount or two words"),
        ("Ben 10: 6 5 double 20", "'20' is not a card"),
        ("Ben 10: 8 8 split K 9", "'split' makes another hand, but no '/'"),
        ("Ben 10: 6 4 stands 10", "'10' comes after 'stand'"),
        ("Ben 10: 6 4 paid 1.500", "'1.500' could be 1500 or 1.5"),
        ("dealer shows: 9 9", "'shows' is not a player"),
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


@pytest.mark.parametrize(
    ("head", "name", "bet"),
    [
        *(
            (f"Ana{typed}", "Ana", 10)
            for typed in (
                *(" bets 10", " bet 10", " Bets €10", "'s bet 10", " puts in 10", " - 10", " – 10", "- 10", ", 10"),
                *(",10", " = 10", " (10)", " (bet 10)", " [10]", " @ 10", " -> 10", " € 10", " 10 €", " 10€", " $10"),
                *(" US$ 10", " EUR 10", " 10 euros", " 10 kr", " 10 chips", " 10.00", " 10,00", " - bets $ 10"),
            )
        ),
        *((f"Ana {typed}", "Ana", 1000) for typed in ("1 000", "1\u202f000", "1,000", "1'000", "€ 1 000", "1,000.00")),
        ("Ana 7,5", "Ana", 7.5),
        ("Ana 1.125", "Ana", 1.125),
        ("Ana 1 500", "Ana", 1500),
        ("Ana bets 2 500", "Ana", 2500),
        ("Ana 2 bets 500", "Ana 2", 500),
        ("Player 1 500", "Player 1", 500),
        ("Ana 2 10", "Ana 2", 10),
        ("Ezra Pound 10", "Ezra Pound", 10),
        ("Anne-Marie 10", "Anne-Marie", 10),
        ("Dealer Dan 10", "Dealer Dan", 10),
        ("Ben's mum 10", "Ben's mum", 10),
        ("Bets 10", "Bets", 10),
        ('"Ana bets" 10', "Ana bets", 10),
        ("“Round” 10", "Round", 10),
    ],
)
def test_the_name_and_the_bet_are_read_as_meant(head, name, bet):
    [result] = results(f"rules: min_bet = 1{',000' if bet > 999 else ''}, max_bet = 5,000\n{head}: K Q\ndealer: 9 9")
    assert (result["bets"], result["calls"]) == ({name: bet}, [])


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("K 9 insure 5", "K 9 insure for 5"),
        ("K 9 insure for 2,5", "K 9 insure for 2.5"),
        ("K 9 insure 2,5", "K 9 insure for 2.5"),
        ("K 9 insurance €5", "K 9 insure for 5"),
        ("6 7 insure 2.5 4", "6 7 insure for 2.5 4"),
        ("6 7 insure for 2,50 € 4", "6 7 insure for 2.5 4"),
        ("6 7 insure for 2, 5", "6 7 insure for 2 5"),
        ("6 7 insure, 5", "6 7 insure hit 5"),
        ("6 7 insure 7", "6 7 insure hit 7"),
        ("6 5 double 10", "6 5 double hit 10"),
        ("6 5 double 20 9", "6 5 double for 20 9"),
        ("6,5,double for 5,9", "6 5 double for 5 9"),
        ("6 5 double for 5,5H", "6 5 double for 5 5H"),
        ("2 2 split 10 5 / 9", "2 2 split hit 10 5 / 9"),
        ("K 9 paid 12,6", "K 9 paid 12.6"),
        ("K 9 paid € 1,000", "K 9 paid 1000"),
        ("K 9 paid -10 €", "K 9 paid -10"),
    ],
)
def test_an_amount_among_the_cards_is_read_as_meant(words, meant):
    def read(line):
        return write_game(play_game(f"rules: insurance = true\nAna 10: {line}\ndealer: A 7"))

    assert read(words) == read(meant)


def test_insurance_is_not_taken_for_a_card_that_busts():
    [result] = results("rules: insurance = true\nAna 10: K 9 insure 5\ndealer: A 7")
    assert (result["hands"], result["net"]) == ({"Ana": [["K", "9"]]}, {"Ana": 5})


def test_one_person_is_not_split_by_a_curled_apostrophe_or_a_full_stop():
    game = "O'Neil J. 10: K Q\ndealer: 9 9\n\nO’Neil J 10: K Q\ndealer: 9 9"
    assert [result["net"] for result in results(game)] == [{"O'Neil J.": 10}] * 2


@pytest.mark.parametrize(
    ("game", "fault"),
    [
        ("Runde 1:\nAna 10: K Q\ndealer: 9 9", "Line 1: 'Runde 1' has no cards and looks like a heading"),
        ("Ana 10: K Q\ndealer: 9 9\n\nAna raises to 20: K Q\ndealer: 9 9", "Line 4: 'Ana raises to' would be a new"),
        ("Ana 10: K Q\ndealer: 9 9\n\nAna (again) 20: K Q\ndealer: 9 9", "Line 4: .* would be a new player"),
        ("dealer: 9 9\nAna 10: K Q\ndealer: 9 8\nBen 10: K Q", "Line 3: the round already has a 'dealer:' line"),
        ("rules: decks = 2, decks = 6", "Line 1: The setting 'decks' is given twice"),
        ("rules: max_bet = 1.000", "Line 1: max_bet .* could be 1000 or 1"),
    ],
)
def test_what_could_be_misread_across_lines_is_refused(game, fault):
    with pytest.raises(UpcardError, match=fault):
        score(game)


def test_chip_values_may_have_decimal_commas():
    assert [sorted(play_game(f"chips: {text}").view().chips.values()) for text in ("2,5, 5", "5,10,25")] == [
        [2.5, 5],
        [5, 10, 25],
    ]


@pytest.mark.parametrize("bet", [1, 10, 100])
@pytest.mark.parametrize(
    "name",
    [
        "Ana bets",
        "Ana -",
        "Ana,",
        "Ana €",
        "Ana 1",
        "Ana jr",
        "Round",
        "Hand 2",
        '"Al"',
        "- Al",
        "1. Al",
        "house",
        "7 x",
    ],
)
def test_any_name_comes_back_from_an_export(name, bet):
    table = LiveTable("Ana", name, bank="dealer")
    table.play_round("9 9", Ana="K Q")
    table.play_round("9 9", bet=bet, **{name: "K Q"})
    table.tap(ev.DealPassed, player=name)
    table.play_round("9 9", Ana="K Q")
    assert [result.net for result in score(write_game(table.night))] == [result.net for result in table.night.rounds()]


def test_an_export_keeps_a_card_with_no_suit_apart_from_a_stake():
    night = play_game("rules: insurance = true\nAna 10: K 9 insure, 5\nBen 10: 6 5 double, 10 9\ndealer: A 7")
    assert results(write_game(night)) == [round_json(night.round(1))]


def bankers(game, *names, **settings):
    night = play_game(game.replace(";", "\n"), LiveTable(*names, bank="dealer", **settings).night.log)
    assert all(sum(result.net.values()) == 0 for result in night.rounds() if result.banker)
    return [result.banker for result in night.rounds()]


def test_the_bank_is_with_the_dealer_who_is_named_until_another_is():
    game = "Ana 10: K Q; dealer (Zed): 9 9; Ana 10: K Q; dealer: 9 9; Ana 10: K Q; dealer (house): 9 9"
    assert bankers(game) == ["Zed", "Zed", None]


def test_an_unnamed_bank_is_with_whoever_at_the_table_has_no_line():
    def round_of(*names):
        return "".join(f"{name} 10: K Q;" for name in names) + "dealer: 9 9;"

    assert bankers(round_of("B", "C") + round_of("B"), *"ABC") == ["A", "A"]
    assert bankers(round_of("B", "C") + round_of("C", "A") + round_of("A", "B"), *"ABC") == [*"ABC"]
    assert bankers(round_of("B", "C") + round_of("C") + round_of("A"), *"ABC", rotate_dealer_every=1) == [*"ABC"]
    assert bankers(round_of("A", "B") + round_of("A"), *"AB") == [None, None]
    with pytest.raises(UpcardError, match=r"Line 2: .* say who deals, as in 'dealer \(B\):'"):
        bankers(round_of("A"), *"ABC")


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
