"""`upcard score` and `upcard nights`."""

import csv
import json
import subprocess

import pytest
from support.server import UPCARD

from upcard.api.cli import main
from upcard.api.store import Store
from upcard.engine.codec import decode_event
from upcard.engine.night import Night
from upcard.engine.notation import read_game

GAME = "Zoë 5: AS KH\n=SUM(A1) 10: 7S 7H 7D paid 15\ndealer: 10C 8D\n\nZoë 10: 8S 8D split KC / 5H\ndealer: 9C 9D\n"


@pytest.fixture
def upcard(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.txt").write_text(GAME, encoding="utf-8")

    def run(line, status=0):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        assert not (out if status else err)
        return out or err

    return run


@pytest.fixture
def night_id(tmp_path):
    with Store(tmp_path / "data").create(*read_game(GAME)) as stored:
        return stored.id


def test_score_takes_rules_and_stacks_from_the_table(upcard, tmp_path):
    (tmp_path / "table.toml").write_text(
        '[rules]\nblackjack_pays = "6:5"\n[[players]]\nname = "ZOË"\nstack = 300', "utf-8"
    )
    lines = upcard("score game.txt --table table.toml --json").splitlines()
    assert [json.loads(line)["net"] for line in lines] == [{"ZOË": 6, "=SUM(A1)": 10}, {"ZOË": -10}]
    assert upcard("score game.txt --table table.toml").split("Standings")[1].split() == [
        *("1.", "=SUM(A1)", "110", "+10"),
        *("2.", "ZOË", "296", "-4"),
    ]


def test_score_notes_a_player_who_plays_on_with_nothing_left(upcard, tmp_path):
    (tmp_path / "game.txt").write_text("".join(f"Ana {bet}: K 7\ndealer: K 9\n" for bet in (50, 40, 20, 10)))
    rounds = [json.loads(line) for line in upcard("score game.txt --json").splitlines()]
    assert [[(call["code"], call["level"], call["player"]) for call in each["calls"]] for each in rounds] == [
        *([[]] * 2),
        *([[("short_stack", "note", "Ana")]] * 2),
    ]
    assert "Note: Ana had only 10 left, and bet 20." in upcard("score game.txt")
    assert "Note: Ana had nothing left, and bet 10." in upcard("score game.txt")


def test_score_lets_the_dealer_be_the_bank(upcard, tmp_path):
    (tmp_path / "table.toml").write_text('[rules]\nbank = "dealer"\ncharlie = 5\n[[players]]\nname = "Ben"\nstack = 10')
    (tmp_path / "game.txt").write_text("Ana 10: 2 3 4 2 5\ndealer: K 9\n" * 2)
    first, second = map(json.loads, upcard("score game.txt --table table.toml --json").splitlines())
    assert (first["net"], first["calls"]) == ({"Ana": 10, "Ben": -10}, [])
    assert [call["message"] for call in second["calls"]] == ["Ben had nothing left, and was the bank."]


def test_score_coaches_only_when_asked(upcard):
    assert "beats standing" not in upcard("score game.txt")
    assert "with 8-5 against 9, hitting beats standing" in upcard("score game.txt --coach")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "Cannot read"), ("# nothing yet", "no rounds"), (GAME + "\nAna 10: XX\ndealer:", "Line 8: 'XX'")],
)
def test_a_bad_game_prints_one_sentence_and_no_results(upcard, tmp_path, text, cause):
    if text:
        (tmp_path / "bad.txt").write_text(text, encoding="utf-8")
    [message] = upcard("score bad.txt --json", status=1).splitlines()
    assert cause in message


def test_a_reader_that_stops_early_gets_no_traceback(upcard):
    with subprocess.Popen([*UPCARD, "score", "game.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_nights_are_listed_and_deleted(upcard, night_id):
    assert upcard("nights --data data") == f"{night_id}  2 rounds so far  =SUM(A1) +10, Zoë -2.5\n"
    assert json.loads(upcard("nights list --data data --json"))["id"] == night_id
    assert "Say which" in upcard("nights delete --data data", status=1)
    upcard(f"nights delete {night_id} --data data")
    assert "No nights" in upcard("nights --data data")
    assert "no night called" in upcard(f"nights export {night_id} --data data", status=1)


def test_an_exported_night_scores_back_to_the_same_results(upcard, night_id):
    upcard(f"nights export {night_id} --data data --out night.txt")
    assert upcard("score night.txt --json") == upcard("score game.txt --json")


def test_the_csv_export_keeps_names_as_text(upcard, night_id, tmp_path):
    upcard("nights export --data data --out night.csv")
    with (tmp_path / "night.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            [
                "round",
                "player",
                "bet",
                "cards",
                "dealer",
                "outcome",
                "net",
                "gain",
                "calls",
                "insurance",
                "insurance_net",
            ],
            ["1", "Zoë", "5", "AS KH", "10C 8D", "blackjack", "7.5", "7.5", "", "0", "0"],
            ["1", "'=SUM(A1)", "10", "7S 7H 7D", "10C 8D", "win", "10", "10", "not_blackjack", "0", "0"],
            ["2", "Zoë", "10", "8S KC / 8D 5H", "9C 9D", "push / lose", "-10", "-2.5", "", "0", "0"],
        ]


def test_the_csv_export_has_a_row_for_a_dealer_who_is_the_bank(upcard, tmp_path):
    with Store(tmp_path / "data").create(*read_game("rules: bank = dealer\nAna 10: K Q\ndealer (Ben): 9 9")):
        assert upcard("nights export --data data --format csv").splitlines()[2] == "1,Ben,,,9 9,bank,-10,-10,,,"


def test_the_json_export_holds_the_whole_night(upcard, night_id, tmp_path):
    document = json.loads(upcard("nights export --data data --format json"))
    assert (document["format"], document["bank"], len(document["rounds"])) == (1, -7.5, 2)
    assert Night(map(decode_event, document["events"])).view() == Store(tmp_path / "data").read(night_id).view()
