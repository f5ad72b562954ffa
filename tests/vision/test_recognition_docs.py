import json
import re
import shlex
from pathlib import Path

import cv2
import pytest
from support.pictures import Table

from upcard.api.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "recognition.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture(autouse=True)
def beside_a_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("table.jpg", Table().deal("AS", (120, 150)).stack("red", (350, 150)).picture)


def test_the_command_runs():
    assert main(shlex.split(example("sh"))[1:]) == 0
    assert cv2.imread("seen.jpg").shape == (360, 480, 3)


def test_the_json_has_the_keys_shown(capsys):
    main(["read", "table.jpg", "--json"])
    printed, shown = json.loads(capsys.readouterr().out), json.loads(example("json"))
    assert printed.keys() == shown.keys()
    assert [printed[key][0].keys() for key in ("cards", "stacks")] == [
        shown[key][0].keys() for key in ("cards", "stacks")
    ]


def test_the_python_runs(capsys):
    exec(example("python"))
    assert capsys.readouterr().out == "['AS']\n"
