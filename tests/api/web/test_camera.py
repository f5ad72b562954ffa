"""What lies between the watcher and the viewers, with the watcher's sightings scripted."""

import errno
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.scripted_camera import FRAME, ScriptedCamera, jpeg
from support.server import served, wait_until

from upcard.engine import events as ev
from upcard.engine.cards import read_card
from upcard.engine.errors import UpcardError
from upcard.vision.tally import Pile

SEATS = [{"name": "Ana", "cards_at": [0.7, 0.5]}, {"name": "Ben", "cards_at": [0.3, 0.5]}]


@pytest.fixture
def camera(host, monkeypatch):
    host.begin(players=SEATS, dealer_at=[0.5, 0.2], chips={"red": 5})
    return ScriptedCamera(host, monkeypatch)


def dealt(player, cards):
    return [ev.CardDealt(source="camera", round=1, player=player, card=read_card(card)) for card in cards.split()]


def test_a_foul_keeps_its_picture_for_every_guest(host, guest, camera):
    paid = ev.Paid(source="camera", round=1, player="Ana", amount=Fraction(15), basis="seen")
    host.act({"type": "bet_placed", "round": 1, "player": "Ana", "amount": 10})
    camera.sees(*dealt("Ana", "7S 7H 7D"), *dealt(None, "10C 8D"), paid, ev.RoundClosed(source="camera", round=1))
    foul = wait_until(
        lambda: next((c for r in host.ask("GET", "/api/rounds") for c in r["calls"] if c["picture"]), None)
    )
    assert foul["code"] == "not_blackjack"
    assert guest.get(f"/api/pictures/{foul['picture']}").content == camera.picture_of("Ana")
    hands = {each["player"]: each["picture"] for each in guest.get("/api/rounds/1").json()["pictures"]}
    assert guest.get(f"/api/pictures/{hands[None]}").content == camera.picture_of(None) != camera.picture_of("Ana")


def test_a_question_comes_with_its_crop_and_the_watcher_hears_the_answer(host, camera):
    [card] = dealt("Ana", "6S")
    eight = ev.Answer("8", (ev.CardAmended(round=1, card_id=card.id, card=read_card("8S")),))
    question = ev.QuestionAsked(
        source="camera", round=1, about="card", text="6 or 8?", player="Ana", answers=(eight,), picture="1/crop"
    )
    camera.sees(card, question, pictures={"1/crop": jpeg(7)})
    [asked] = wait_until(lambda: host.state()["questions"])
    assert host.get("/api/pictures/1%2Fcrop").content == jpeg(7)
    host.act({"type": "question_answered", "round": 1, "question": asked["key"], "choice": 0})
    wait_until(lambda: any(isinstance(event, ev.QuestionAnswered) for event in camera.heard))
    assert card not in camera.heard


def test_the_watcher_is_told_who_has_left(host, camera):
    wait_until(lambda: camera.layout)
    host.act({"type": "player_left", "player": "Ana"})
    wait_until(lambda: [seat.player for seat in camera.layout.seats] == ["Ben"])


def test_after_the_last_round_its_payments_count_and_a_new_deal_does_not(host, camera):
    camera.sees()
    host.play("10C 8D", Ana="KS QS")
    host.act({"type": "night_ended"})
    wait_until(lambda: any(isinstance(event, ev.NightEnded) for event in camera.heard))
    paid = ev.Paid(source="camera", round=1, player="Ana", amount=Fraction(20), basis="seen")
    camera.sees(paid, ev.CardDealt(source="camera", round=2, player="Ana", card=None))
    assert wait_until(lambda: host.state()["last_round"]["calls"])[0]["code"] == "wrong_payout"
    assert host.state()["round"]["phase"] == "betting"


@pytest.mark.parametrize(("failure", "shown"), [(UpcardError("The disk is full."), "disk"), (KeyError(), "lost track")])
def test_after_trouble_a_new_watcher_starts_from_the_log(host, camera, failure, shown):
    [card] = dealt("Ana", "AS")
    camera.sees(card)
    camera.sees(failure=failure)
    assert shown in wait_until(lambda: host.state()["trouble"])
    wait_until(lambda: host.state()["trouble"] is None)
    assert (camera.watchers, card in camera.heard) == (2, True)


def test_a_deck_spread_during_a_pause_stays_out_of_the_night(host, camera, monkeypatch):
    monkeypatch.setattr("upcard.api.live.camera.PAUSE_LASTS", 600)
    camera.sees()
    host.ask("PUT", "/api/camera/pause", {"on": True})
    wait_until(lambda: host.state()["camera"] == "paused" and camera.layout is None)
    camera.sees(*dealt("Ana", "AS 2S 3S"))
    monkeypatch.setattr("upcard.api.live.camera.PAUSE_LASTS", 0.01)
    host.ask("PUT", "/api/camera/pause", {"on": True})
    wait_until(lambda: camera.layout)
    assert host.state()["round"]["phase"] == "betting"


def test_the_places_after_a_knock_are_remembered(host, camera, monkeypatch):
    def knocked(picture, seconds, see=camera.see):
        camera.layout = replace(camera.layout, dealer_at=(0.55, -0.01))
        return see(picture, seconds)

    monkeypatch.setattr(camera, "see", knocked)
    camera.sees()
    wait_until(lambda: host.ask("GET", "/api/setup")["table"]["dealer_at"] == [0.55, 0])


def test_only_a_pile_that_is_sure_is_logged(host, camera):
    camera.piles = lambda: {"Ana": Pile(Fraction(95), {"red": 19}), "Ben": Pile(None, {"red": 3})}
    camera.sees()
    assert [count["value"] for count in host.ask("POST", "/api/tally")] == [95, None]
    ana, ben = host.state()["players"]
    assert (ana["pile"]["difference"], ben["pile"]) == (-5, None)


def test_recording_is_switched_on_into_the_nights_folder(host, camera, tmp_path):
    assert host.ask("PUT", "/api/setup/recording", {"on": True})["record"]
    table = tmp_path / "nights" / host.state()["night"] / "recording-1" / "table.toml"
    wait_until(lambda: table.exists() and 'name = "Ben"' in table.read_text())


def test_the_pages_are_told_when_frames_stop(host, camera, monkeypatch):
    assert host.get("/api/camera/picture").json() == {"detail": "The camera has not sent a picture yet."}
    camera.sees()
    wait_until(lambda: host.state()["camera"] == "live")
    assert host.get("/api/camera/picture").headers["content-type"] == "image/jpeg"
    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 0)
    wait_until(lambda: host.state()["camera"] == "lost")


@pytest.mark.parametrize(("source", "cause"), [("97", "does not answer"), (__file__, "needs --camera")])
def test_a_camera_that_cannot_be_used_leaves_the_old_one(host, camera, source, cause):
    assert cause in host.put("/api/camera", json={"source": source}).json()["detail"]
    assert host.ask("GET", "/api/setup")["camera"] == "A phone"


def test_frames_are_refused_unless_a_phone_is_the_camera_and_they_are_pictures(host):
    assert "Choose 'A phone'" in host.send_picture("/api/camera/frames", FRAME).json()["detail"]
    host.ask("PUT", "/api/camera", {"source": "phone"})
    assert "not a JPEG" in host.send_picture("/api/camera/frames", b"hello").json()["detail"]


def test_webcams_are_listed_with_previews(host, monkeypatch):
    monkeypatch.setattr("upcard.vision.capture.peek_webcam", lambda source: FRAME if source == "2" else None)
    monkeypatch.setattr("upcard.vision.webcams._listings", list)
    [webcam] = host.ask("GET", "/api/cameras")
    assert (webcam["source"], webcam["preview"][:23]) == ("2", "data:image/jpeg;base64,")


def shown(host, picture):
    """Returns once the camera's thread has dealt with this frame."""
    camera = host.site.session.camera
    time.sleep(0.13)  # the watcher passes over frames that come faster
    before = camera.picture
    host.send_picture("/api/camera/frames", picture)
    wait_until(lambda: camera.picture is not before)
    with camera.watcher():
        pass


@pytest.mark.parametrize("shape", [None, 16 / 9], ids=["shape unknown", "shape known"])
def test_a_picture_of_another_shape_leaves_the_saved_seats_alone(host, shape):
    host.begin(players=SEATS, dealer_at=[0.5, 0.2], shape=shape)
    host.ask("PUT", "/api/camera", {"source": "phone"})
    before = host.ask("GET", "/api/setup")
    for height in (180, 180, 240, 240):
        shown(host, np.full((height, 320, 3), height - 120, np.uint8))
    if shape:
        assert "not the shape" in wait_until(lambda: host.state()["trouble"])
    shown(host, np.full((180, 320, 3), 60, np.uint8))
    wait_until(lambda: host.state()["trouble"] is None)
    assert host.ask("GET", "/api/setup") == before
    with host.site.session.watcher() as watcher:
        assert watcher.layout.seats[0].cards_at == pytest.approx((0.7, 0.5))


def test_a_recording_on_a_full_disk_leaves_no_folders_and_the_game_is_still_followed(host, camera, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", full)
    host.ask("PUT", "/api/setup/recording", {"on": True})
    assert "No space left" in wait_until(lambda: host.state()["trouble"])
    camera.sees(*dealt("Ana", "AS"))
    wait_until(lambda: host.state()["round"]["players"])
    assert not list(host.site.session.store.folder.glob("nights/*/recording-*"))


def test_watchers_that_keep_failing_leave_no_empty_recordings(host, camera):
    host.ask("PUT", "/api/setup/recording", {"on": True})
    for _ in range(3):
        camera.sees(failure=UpcardError("The disk is full."))
    assert len(list(host.site.session.store.folder.glob("nights/*/recording-*"))) <= 1


def test_the_watcher_and_the_pictures_follow_a_new_name(host, camera):
    camera.sees(*dealt("Ana", "AS"))
    wait_until(lambda: host.ask("GET", "/api/rounds/1")["pictures"])
    host.act({"type": "player_renamed", "player": "Ana", "name": "Anna"})
    wait_until(lambda: any(isinstance(event, ev.CardDealt) and event.player == "Anna" for event in camera.heard))
    assert [seat.player for seat in camera.layout.seats] == ["Anna", "Ben"]
    assert [each["player"] for each in host.ask("GET", "/api/rounds/1")["pictures"]] == ["Anna"]


def test_nothing_is_ready_or_counted_with_no_seat_or_no_camera(host, monkeypatch):
    def problems():
        return host.ask("GET", "/api/camera/sight?tonight=true")["problems"]

    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 600)
    host.begin("Ana", "Ben", chips={"red": 5})
    camera = ScriptedCamera(host, monkeypatch)
    camera.sees()
    assert "No seat is marked" in problems()[0]
    assert [count["value"] for count in host.ask("POST", "/api/tally")] == [None, None]
    host.ask("PUT", "/api/setup/seats", {"players": SEATS[:1], "dealer_at": [0.5, 0.2]})
    assert "No place is marked for Ben" in problems()[0]
    host.ask("PUT", "/api/setup/seats", {"players": SEATS, "dealer_at": [0.5, 0.2]})
    assert [problem[:19] for problem in problems()] == ["No card can be read"]
    camera.piles = lambda: {"Ana": Pile(Fraction(95), {"red": 19})}
    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 0)
    assert "stopped sending" in problems()[0]
    assert "Nothing was counted" in host.post("/api/tally").json()["detail"]
    assert host.state()["players"][0]["pile"] is None


def test_a_film_goes_round_during_the_set_up_and_starts_again_with_the_night(tmp_path, monkeypatch):
    film = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (160, 90))
    for _ in range(4):
        film.write(FRAME)
    film.release()
    seen = []  # the second of each frame, and whether it counted
    with served(tmp_path) as host:
        camera = ScriptedCamera(host, monkeypatch)
        see = camera.see
        camera.see = lambda picture, at: (seen.append((round(at, 1), bool(camera.layout))), see(picture, at))[1]
        host.site.session.choose_camera(str(tmp_path / "film.avi"))
        wait_until(lambda: seen.count((0.1, False)) > 1)
        host.begin(players=SEATS, dealer_at=[0.5, 0.2])
        wait_until(lambda: host.state()["camera"] == "ended")
    assert [at for at, counted in seen if counted] == [0, 0.1, 0.2, 0.3]
