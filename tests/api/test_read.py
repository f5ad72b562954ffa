import json
import math

import cv2
import pytest
from support.pictures import Table

from upcard.api.cli import main


@pytest.fixture
def photo(tmp_path):
    table = Table().deal("AS", (100, 120)).deal("back", (240, 120)).stack("red", (380, 120))
    cv2.imwrite(str(tmp_path / "table.png"), table.picture)
    return tmp_path / "table.png"


def test_json_follows_the_contract(photo, capsys):
    assert main(["read", str(photo), "--json"]) == 0
    line = json.loads(capsys.readouterr().out)
    (card,) = line["cards"]
    assert (line["image"], card["card"], line["backs"], line["chips"]) == (str(photo), "AS", 1, {"red": 1})
    assert 0.9 < card["confidence"] <= 1
    assert math.dist(card["at"], (100, 120)) < 5


def test_one_bad_photo_does_not_stop_a_batch(photo, tmp_path, capsys):
    (tmp_path / "notes.jpg").write_text("not a picture")
    assert main(["read", str(tmp_path / "notes.jpg"), str(tmp_path / "gone.jpg"), str(photo), "--json"]) == 1
    out, err = capsys.readouterr()
    lines = [json.loads(line) for line in out.splitlines()]
    assert [("error" in line, len(line["cards"])) for line in lines] == [(True, 0), (True, 0), (False, 1)]
    assert "notes.jpg: This is not a JPEG" in err
    assert "gone.jpg: The file cannot be opened" in err


def test_out_draws_each_photo_under_its_own_name(photo, tmp_path, capsys):
    assert main(["read", str(photo), str(photo), "--out", str(tmp_path / "seen")]) == 0
    assert "AS; 1 face down" in capsys.readouterr().out
    drawings = sorted((tmp_path / "seen").iterdir())
    assert [path.name for path in drawings] == ["table.seen-2.jpg", "table.seen.jpg"]
    assert (cv2.absdiff(cv2.imread(str(drawings[0])), cv2.imread(str(photo))) > 80).sum() > 1000


def test_out_never_draws_over_the_photo(photo, capsys):
    before = photo.read_bytes()
    assert main(["read", str(photo), "--out", str(photo)]) == 1
    assert "would draw over" in capsys.readouterr().err
    assert photo.read_bytes() == before


def test_the_deck_check_names_what_is_missing_and_doubled(photo, capsys):
    assert main(["read", str(photo), str(photo), "--deck"]) == 0
    out = capsys.readouterr().out
    assert "Missing or hidden: 2S, 3S" in out
    assert "Seen too often: AS." in out


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.onnx", "Cannot open"), ("table.png", "not an ONNX"), ("gone.pt", "no weights")]
)
def test_bad_weights_get_one_sentence(photo, name, cause, capsys):
    assert main(["read", str(photo), "--weights", str(photo.with_name(name))]) == 1
    assert cause in capsys.readouterr().err
