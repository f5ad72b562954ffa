import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.server import served

from upcard.api.event_log import EventLog, StorageError
from upcard.api.live.broadcast import Broadcast
from upcard.api.store import Store
from upcard.api.web.wire import State
from upcard.engine.notation import score

REBUY = {"type": "rebought", "player": "Ana", "amount": 50}


def test_before_any_night_the_table_is_empty(host):
    assert (host.state()["night"], host.state()["players"]) == (None, [])
    assert host.post("/api/events", json={"events": [REBUY]}).json() == {"detail": "No night has been started yet."}
    assert host.post("/api/nights").json() == {"detail": "Add a player first."}


def test_the_state_is_what_its_schema_says(host):
    host.begin("Ana", "Ben", chips={"red": 5})
    host.act({"type": "coach_switched", "on": True}, {"type": "pile_counted", "player": "Ana", "amount": 95})
    host.play("10C 8D", bet=5, Ana="AS KH", Ben="9S 3H")
    host.deal("Ana", "6C 5D")
    state = host.deal(None, "9H ?")
    assert State.model_validate(state).model_dump() == state
    assert host.balances() == {"Ana": 107.5, "Ben": 95}
    assert state["history"] == [{"name": "Ana", "gains": [0, 7.5]}, {"name": "Ben", "gains": [0, -5]}]


def test_a_request_repeated_at_once_from_many_phones_applies_once(host):
    host.begin("Ana")
    with ThreadPoolExecutor(8) as phones:
        list(phones.map(lambda _: host.act({**REBUY, "id": "once"}), range(16)))
    assert host.balances() == {"Ana": 150}


@pytest.mark.parametrize(
    ("event", "status", "cause"),
    [
        ({**REBUY, "player": "Zed"}, 400, "Zed"),
        ({**REBUY, "amount": "lots"}, 422, "amount"),
        ({**REBUY, "source": "camera"}, 422, "source"),
        ({"type": "card_dealt", "round": 1, "player": "Ana", "card": "1X"}, 400, "1X"),
        ({"type": "round_settled", "round": 1, "net": {"Ana": 999}}, 422, "round_settled"),
        ({"type": "rules_changed", "rules": {"deks": 2}}, 400, "decks"),
    ],
)
def test_one_bad_event_refuses_its_whole_request_and_says_why(host, event, status, cause):
    host.begin("Ana")
    response = host.post("/api/events", json={"events": [REBUY, event]})
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert host.act({"type": "coach_switched", "on": True})["players"][0]["balance"] == 100


def test_a_tap_meant_for_the_night_before_is_refused(host):
    earlier = host.begin("Ana")["night"]
    host.begin("Ana")
    assert host.post("/api/events", json={"events": [REBUY], "night": earlier}).status_code == 400


def test_undo_stops_short_of_the_opening(host):
    assert host.begin("Ana", "Ben", first_dealer="Ben")["undo"] is None
    assert host.state()["dealer"] == "Ben"


def test_an_event_is_on_disk_before_a_viewer_sees_it(host, guest, tmp_path):
    night = host.begin("Ana")["night"]
    with guest.stream("GET", "/api/events") as stream, ThreadPoolExecutor(1) as writer:
        states = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        assert next(states)["players"][0]["balance"] == 100
        writer.submit(host.act, REBUY)
        assert next(states)["players"][0]["balance"] == 150
        assert Store(tmp_path).read(night).view().players[0].balance == 150


def test_what_a_full_disk_refuses_is_never_shown(host, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    host.begin("Ana")
    with monkeypatch.context() as disk:
        disk.setattr(EventLog, "append", full)
        assert host.post("/api/events", json={"events": [REBUY]}).json() == {"detail": "The disk is full."}
    assert host.balances() == {"Ana": 100}
    assert host.act(REBUY)["players"][0]["balance"] == 150


def test_a_slow_viewer_skips_to_the_newest_state_and_a_quiet_stream_beats():
    async def watch():
        broadcast = Broadcast()
        broadcast.publish("first")
        viewer = broadcast.follow(heartbeat=0.01)
        seen = [await anext(viewer)]
        for message in ("second", "third"):
            broadcast.publish(message)
        seen += [await anext(viewer), await anext(viewer)]
        broadcast.close()
        return seen + [message async for message in viewer if message]

    with ThreadPoolExecutor(1) as thread:  # the browser tests keep a loop running in the main one
        assert thread.submit(asyncio.run, watch()).result() == ["first", "third", None]


def test_a_correction_three_rounds_back_moves_the_balance_and_the_chart(host):
    host.begin("Ana")
    for _ in range(4):
        host.play("10C 8D", Ana="KS 9H")
    assert [each["number"] for each in host.ask("GET", "/api/rounds?before=4&limit=2")] == [3, 2]
    nine = host.ask("GET", "/api/rounds/2")["players"][0]["hands"][0]["cards"][1]
    state = host.act({"type": "card_amended", "round": 2, "card_id": nine["id"], "card": "6H"})
    assert state["history"][0]["gains"] == [0, 10, 0, 10, 20]
    assert [(each["round"], each["amount"]) for each in state["adjustments"]] == [(2, -20)]
    assert host.get("/api/rounds/6").status_code == 404


def test_past_nights_are_listed_exported_reopened_and_deleted(host):
    first = host.begin("Ana")["night"]
    host.play("10C 8D", Ana="AS KH")
    second = host.begin("Ben")["night"]
    assert [night["id"] for night in host.ask("GET", "/api/nights")] == [second, first]
    assert score(host.get(f"/api/nights/{first}/export?format=notation").text)[0].net == {"Ana": 15}
    assert host.delete(f"/api/nights/{second}").status_code == 400

    host.ask("POST", f"/api/nights/{first}/open")
    host.ask("DELETE", f"/api/nights/{second}")
    assert host.balances() == {"Ana": 115}
    assert host.post(f"/api/nights/{second}/open").status_code == 404


def test_a_restart_resumes_in_the_middle_of_a_hand(tmp_path):
    with served(tmp_path) as host:
        host.begin("Ana")
        before = host.deal("Ana", "8S 8D")
    with served(tmp_path) as host:
        assert host.state()["round"] == before["round"]


def test_a_restart_keeps_a_reopened_night_on_the_scoreboard_until_another_begins(tmp_path):
    with served(tmp_path) as host:
        first = host.begin("Ana")["night"]
        host.act({"type": "night_ended"})
        host.begin("Ben")
        host.ask("POST", f"/api/nights/{first}/open")
    with served(tmp_path) as host:
        assert (host.state()["night"], host.state()["finished"]) == (first, True)
        third = host.begin("Cara")["night"]
    with served(tmp_path) as host:
        assert host.state()["night"] == third
