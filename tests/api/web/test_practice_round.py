"""Setting up from the picture, and finding the table again next week."""

import base64
import json
import shutil
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from support.kitchen import Kitchen, Stand, row
from support.server import served, wait_until

from upcard.models.art.surfaces import wood
from upcard.vision.pictures import decode_picture
from upcard.vision.sight import Sight
from upcard.vision.watcher import Update

MARKED = {"players": [{"name": "Ana", "cards_at": [0.3, 0.4], "bet_at": [0.3, 0.3]}], "dealer_at": [0.5, 0.7]}


def table_top(seed):
    knots = np.random.default_rng(seed).integers(0, 60, (45, 80, 3), np.uint8)
    return cv2.add(wood(Random(seed), 960, 540), cv2.resize(knots, (960, 540)))


@pytest.fixture(autouse=True)
def still_camera(monkeypatch):
    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 600)  # one picture stands for a live camera
    monkeypatch.setattr("upcard.vision.watcher.Watcher.see", lambda *_: Update())


def show(host, picture):
    host.ask("PUT", "/api/camera", {"source": "phone"})
    camera = host.site.session.camera
    camera.source.push(picture)
    wait_until(lambda: camera.picture is picture)


def practise(host, monkeypatch, sight):
    monkeypatch.setattr(host.site.session.recognition, "read", lambda _: sight)
    show(host, np.full((1080, 1920, 3), 120, np.uint8))
    return [host.ask("GET", "/api/camera/practice") for _ in range(2)][-1]


def test_a_practice_round_proposes_a_table_and_saves_nothing(host, monkeypatch):
    kitchen = Kitchen(row(3))
    assert practise(host, monkeypatch, Sight())["instruction"].startswith("Deal each player")
    assert practise(host, monkeypatch, kitchen.sight([0, 2]))["instruction"].startswith("Deal a card to Player 2")
    report = practise(host, monkeypatch, kitchen.sight())
    assert (report["instruction"], report["problems"]) == (None, [])
    assert [guest["name"] for guest in report["table"]["players"]] == ["Player 1", "Player 2", "Player 3"]
    assert ([kind["colour"] for kind in report["kinds"]], report["piles"][0]) == (["red"], {"red": 19})
    assert host.ask("GET", "/api/setup")["table"]["players"] == []
    host.ask("DELETE", "/api/camera/practice")
    assert practise(host, monkeypatch, Sight())["table"] is None


def test_people_keep_their_seats_and_nobody_is_dropped(host, monkeypatch):
    kitchen = Kitchen(row(3))
    first, middle, last = (seat.cards_at for seat in kitchen.layout().seats)

    def seated(*places):
        players = [{"name": name, "cards_at": at} for name, at in zip("ABCD", places, strict=False)]
        host.ask("PUT", "/api/setup/table", {"players": players})
        proposed = practise(host, monkeypatch, kitchen.sight())["table"]["players"]
        return [guest["name"] + "?" * (guest["cards_at"] is None) for guest in proposed]

    assert seated(first, last) == ["A", "Player 2", "B"]
    assert seated(first, [0.05, 0.9], middle, last) == ["A", "C", "D", "B?"]
    assert "No practice deal" in host.get("/api/camera/suggestion").json()["detail"]
    assert seated(None, None, None) == ["A", "B", "C"]
    assert host.ask("GET", "/api/camera/suggestion")["players"][2]["cards_at"] == pytest.approx(last, abs=0.01)


def test_the_last_check_names_the_player(host, monkeypatch):
    table = practise(host, monkeypatch, Kitchen(row(4), Stand(aim=-260 - 250j)).sight())["table"]
    table["players"][3]["name"] = "Dev"
    host.ask("PUT", "/api/setup/table", table)
    report = host.ask("GET", "/api/camera/sight")
    assert any(problem.startswith("Dev's pile is cut off") for problem in report["problems"])
    assert report["instruction"] == "Turn the camera a little to its right."


def test_next_week_the_marks_follow_the_camera_or_the_host_is_asked(tmp_path):
    picture = table_top(1)
    with served(tmp_path) as host:
        show(host, picture)
        host.begin(**MARKED)
    with served(tmp_path) as host:

        def compared(picture):
            show(host, picture)
            answer = host.ask("GET", "/api/camera/comparison")
            return answer["view"], answer["table"]["dealer_at"]

        dim_and_cluttered = cv2.rectangle(picture // 2, (300, 100), (600, 400), (240, 240, 240), -1)
        assert compared(dim_and_cluttered) == ("same", MARKED["dealer_at"])
        assert compared(table_top(2)) == ("different", MARKED["dealer_at"])
        assert compared(np.roll(picture, -330, 1))[0] == "different"  # Ana's seat has left the picture
        move = np.array([[1.05, 0.04, 30], [-0.03, 1.02, -20], [0, 1e-4, 1]])
        x, y, depth = move @ (480, 378, 1)
        there = pytest.approx([x / depth / 960, y / depth / 540], abs=0.005)
        assert compared(cv2.warpPerspective(picture, move, (960, 540))) == ("shifted", there)
        host.ask("POST", "/api/nights")
        assert host.ask("GET", "/api/setup")["tonight"]["dealer_at"] == there
        assert host.ask("GET", "/api/camera/comparison")["view"] == "same"


def test_a_night_that_is_carried_on_checks_its_seats_too(tmp_path, monkeypatch):
    picture = table_top(1)
    with served(tmp_path) as host:
        show(host, picture)
        host.begin(**MARKED)
    monkeypatch.setattr("upcard.api.live.seat_check.CHECK_EVERY", 0)
    with served(tmp_path) as host:
        elsewhere, turned = table_top(2), np.roll(picture, 96, 1)
        assert "has moved" in wait_until(lambda: show(host, elsewhere.copy()) or host.state()["trouble"])
        wait_until(lambda: show(host, turned.copy()) or host.state()["trouble"] is None)
        assert host.ask("GET", "/api/setup")["tonight"]["dealer_at"] == pytest.approx([0.6, 0.7], abs=0.005)


def test_marks_made_by_hand_are_never_put_back_and_a_damaged_view_only_asks(host, tmp_path):
    show(host, table_top(1))
    host.begin(**MARKED)
    host.ask("PUT", "/api/setup/seats", MARKED | {"dealer_at": [0.6, 0.6]})
    host.ask("POST", "/api/nights")
    assert host.ask("GET", "/api/setup")["tonight"]["dealer_at"] == [0.6, 0.6]
    (tmp_path / "view.json").write_text('{"form')
    assert host.ask("GET", "/api/camera/comparison")["view"] == "unsure"


def test_a_view_of_format_1_opens(host, tmp_path):
    stored = shutil.copy(Path(__file__).with_name("view-format-1.json"), tmp_path / "view.json")
    host.ask("PUT", "/api/setup/table", MARKED)
    show(host, decode_picture(base64.urlsafe_b64decode(json.loads(stored.read_text())["jpeg"])))
    assert host.ask("GET", "/api/camera/comparison")["view"] == "same"


def test_the_hand_out_is_for_the_set_ups_players_and_rules(host):
    host.ask("PUT", "/api/setup/table", {"players": [{"name": name} for name in "AB"], "rules": {"min_bet": 10}})
    answer = host.ask(
        "POST", "/api/setup/hand-out", {"chips": {"red": 5, "blue": 10}, "stack": 100, "box": {"blue": 30}}
    )
    assert answer == {"each": {"blue": 10}, "bank_only": ["red"], "bet_step": 10, "missing": None}
    assert "chip" in host.post("/api/setup/hand-out", json={"chips": {"red": 0}, "stack": 100}).json()["detail"]
