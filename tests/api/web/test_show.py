import pytest
from support.scripted_camera import ScriptedCamera
from support.server import served, wait_until

from upcard.engine import events as ev
from upcard.engine.cards import read_card
from upcard.vision.watcher import Mark


def test_the_caller_is_remembered_and_the_lesson_is_not(tmp_path):
    with served(tmp_path) as host:
        host.ask("PATCH", "/api/show", {"caller": "rulings", "speaker": "a phone", "tutorial": 2})
        assert host.ask("PATCH", "/api/show", {"sounds": False})["show"]["tutorial"] == 2
    with served(tmp_path) as host:
        show = host.state()["show"]
    assert (show["caller"], show["speaker"], show["sounds"], show["tutorial"]) == ("rulings", "a phone", False, None)


@pytest.mark.parametrize(
    ("kept", "caller"),
    [
        ('{"format": 1, "caller": "off", "speaker": null, "sounds": true}', "off"),
        ('{"format": 1, "caller": "loud", "speaker": null, "sounds": true}', "full"),
        ("[]", "full"),
        ('{"caller', "full"),
    ],
)
def test_a_stored_choice_opens_and_a_damaged_one_stops_nothing(tmp_path, kept, caller):
    (tmp_path / "caller.json").write_text(kept)
    with served(tmp_path) as host:
        assert host.state()["show"]["caller"] == caller


def test_only_the_host_directs_and_only_within_reason(host, guest):
    assert guest.patch("/api/show", json={"caller": "off"}).status_code == 401
    assert host.patch("/api/show", json={"caller": "loud"}).status_code == 422
    assert host.patch("/api/show", json={"replay": {"round": 5}}).status_code == 400


def test_a_lessons_real_cards_are_seen_but_never_scored(host, guest, monkeypatch):
    host.begin(players=[{"name": "Ana", "cards_at": [0.5, 0.6]}], dealer_at=[0.5, 0.2])
    camera = ScriptedCamera(host, monkeypatch)
    camera.marks = lambda: (Mark("card", (0.5, 0.6), 0.1, "KS", None, True),)
    king = ev.CardDealt(source="camera", round=1, player="Ana", card=read_card("KS"))
    camera.sees()
    assert guest.get("/api/show/cards").json() == []

    host.ask("PATCH", "/api/show", {"tutorial": 0, "real_cards": True})
    wait_until(lambda: (camera.sees(), host.state()["camera"] == "paused")[1])
    camera.sees(king)
    assert wait_until(lambda: (camera.sees(), guest.get("/api/show/cards").json())[1]) == ["KS"]
    assert host.state()["round"]["phase"] == "betting"

    host.ask("PATCH", "/api/show", {"tutorial": None})
    camera.sees(king)
    wait_until(lambda: host.state()["round"]["phase"] != "betting")
    assert "Finish this round" in host.patch("/api/show", json={"tutorial": 0}).json()["detail"]
