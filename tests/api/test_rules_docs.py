"""The examples in docs/rules.md and docs/files.md do what those pages say."""

import doctest
import re
from pathlib import Path

import pytest
from support.hands import codes, settle

from upcard.api.cli import main
from upcard.api.table_file import parse_table
from upcard.engine.calls import CODES
from upcard.engine.rules import PRESETS, Rules
from upcard.engine.shoe import cards_needed

DOCS = Path(__file__).parents[2] / "docs"
RULES, FILES = ((DOCS / name).read_text(encoding="utf-8") for name in ("rules.md", "files.md"))


def block(language):
    return re.search(rf"```{language}\n(.*?)```", FILES, re.DOTALL)[1]


def rows(first_heading):
    table = re.search(rf"^\| {first_heading} \|.*?\n\n", RULES, re.DOTALL | re.MULTILINE)[0]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.strip().splitlines()[2:]]


@pytest.mark.parametrize(("code", "example", "net"), [row[:3] for row in rows("Foul")])
def test_each_foul_is_ruled_as_its_example_says(code, example, net):
    result = settle(example.replace("` `", ";"))
    assert (codes(result), result.net["Ana"]) == ([code], int(net))


def test_every_call_is_listed():
    assert [code for code in CODES if f"`{code}`" not in RULES] == []


def test_every_setting_is_listed_with_its_default():
    listed = {name: default for name, default, _ in rows("Setting")}
    assert list(listed) == list(Rules().settings())
    assert parse_table("[rules]\n" + "\n".join(map(" = ".join, listed.items()))).rules == Rules()


def test_the_presets_are_as_listed():
    listed = {name: parse_table("[rules]\n" + text.replace("`, `", "\n")).rules for name, text in rows("Preset")}
    assert listed == PRESETS


def test_the_cards_that_a_round_needs_are_as_listed():
    [(_, *listed)] = rows("Players")
    assert listed == [str(cards_needed(players)) for players in range(1, 8)]


def test_the_typed_game_prints_what_is_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text(block("text"))
    command, shown = block("console").split("\n", 1)
    assert main(command.split()[2:]) == 0
    assert capsys.readouterr().out == shown


def test_the_table_file_reads():
    table = parse_table(block("toml"))
    assert (table.rules.decks, table.rules.surrender, table.layout.seats[0].bet_at) == (2, "late", (0.8, 0.72))


def test_the_python_examples_run():
    failed, attempted = doctest.testfile(str(DOCS / "files.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed
