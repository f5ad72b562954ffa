import os

import cv2
import numpy as np
import pytest
from support.taping import PLACES, Filming

from upcard.api.live import tape
from upcard.engine import events as ev

SECRET = (255, 0, 255)


@pytest.fixture
def filming(host):
    host.begin("Ana", "Ben")
    return Filming(host)


def shots(client, number=1, **query):
    return client.get(f"/api/rounds/{number}/tape", params=query).json()


def shows_secret(client, shot):
    jpeg = client.get(f"/api/rounds/1/tape/{shot['picture']}").content
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    return bool(cv2.inRange(picture, (150, 0, 150), (255, 100, 255)).any())


def test_a_call_ends_on_the_payment_with_that_seat_ringed(filming, guest):
    call = filming.overpay_ana()
    filming.lying.clear()
    filming.frame()
    *lead_in, last = shots(guest, call=call["key"])
    assert len(lead_in) == tape.LEAD_IN and not any(shot["rings"] for shot in lead_in)
    assert sorted(ring["chips"] for ring in last["rings"]) == [False, False, False, True, True]
    assert all(ring["x"] >= PLACES["Ana"][0] for ring in last["rings"])


def test_a_hand_replays_through_a_restart_a_torn_line_and_a_new_name(filming, host, guest):
    filming.deal("Ben", "KS")
    with (filming.folder / "tape" / "1.jsonl").open("a") as index:
        index.write('\n{"start": 9')
    filming.restart()
    filming.deal("Ana", "2C")
    filming.deal("Ben", "9H")
    host.act({"type": "player_renamed", "player": "Ben", "name": "Benno"})
    assert [len(shot["rings"]) for shot in shots(guest, player="Benno") if shot["rings"]] == [1, 2]
    assert shots(guest, player="Ben") == []


def test_a_peeked_hole_card_is_never_stored_and_shows_once_it_is_turned(filming, host, guest):
    filming.frame(held=PLACES["dealer"], colour=SECRET)  # flashed before the referee knows of any card
    filming.deal("Ana", "9S 9H")
    filming.deal("dealer", "KC ?")
    for lifted in [(0.55, 0.2), (0.6, 0.05), (0.2, 0.1), (0.9, 0.1), (0.5, 0.42)]:
        filming.frame(held=lifted, colour=SECRET)
    filming.deal("Ana", "2C")
    hidden = shots(guest)
    assert len(hidden) > 8 and all(shot["covered"] and not shows_secret(guest, shot) for shot in hidden)

    hole = host.state()["round"]["dealer"]["cards"][1]["id"]
    host.act({"type": "card_amended", "round": 1, "card_id": hole, "card": "7D"})
    filming.frame(held=(0.6, 0.2), colour=SECRET)  # the host has typed it in, but it has not been turned
    filming.lay("dealer", "card", "7D")
    assert not any(shows_secret(guest, shot) for shot in shots(guest))
    filming.frame(held=(0.6, 0.2), colour=SECRET)
    filming.deal("Ben", "5C")
    assert any(shows_secret(guest, shot) for shot in shots(guest))


def test_a_still_table_and_a_break_cost_no_disk_but_a_late_payment_is_kept(filming, host, guest):
    filming.deal("Ana", "KS QS")
    kept = len(shots(guest))
    for _ in range(20):
        filming.frame()
    host.deal(None, "10C 8D")
    host.act({"type": "round_closed", "round": 1})
    filming.lying.clear()
    filming.lay("Ben", "chips", "50")
    assert (len(shots(guest)), shots(guest, 2)) == (kept, [])
    filming.frame(events=[ev.Paid(round=1, player="Ana", amount=10)])
    assert len(shots(guest)) > kept


def test_the_oldest_rounds_of_any_night_make_room(filming, host, guest, monkeypatch):
    monkeypatch.setattr(tape, "ROUND_BYTES", 15_000)
    monkeypatch.setattr(tape, "ALL_BYTES", 100_000)
    first_night = filming.folder
    for night in range(2):
        for number in range(1, 4):
            filming.deal("Ana", "2 2 2 2 3 3")
            os.utime(filming.folder / "tape" / f"{number}.jpegs", (0, 10 * night + number))
            host.act({"type": "round_closed", "round": number})
            filming.lying.clear()
            assert sum(path.stat().st_size for path in first_night.parent.glob("*/tape/*.jpegs")) <= 100_000
        assert shots(guest, 3)
        host.begin("Ana", "Ben")
        filming.restart()
    assert not list((first_night / "tape").glob("1.*"))


def test_a_tape_as_first_released_still_plays(filming, guest):
    (filming.folder / "tape").mkdir()
    (filming.folder / "tape" / "1.jpegs").write_bytes(b"firstsecond")
    (filming.folder / "tape" / "1.jsonl").write_text(
        '\n{"start": 0, "length": 5, "covered": true, "renames": 0, "pieces": null}'
        '\n{"start": 5, "length": 6, "covered": false, "renames": 0, "pieces": '
        '[{"owner": "Ana", "chips": true, "x": 0.7, "y": 0.8, "size": 0.05, "label": "10"}]}'
    )
    assert [shot["rings"] for shot in shots(guest, player="Ana")] == [
        [],
        [{"chips": True, "x": 0.7, "y": 0.8, "size": 0.05}],
    ]
    assert guest.get("/api/rounds/1/tape/1").content == b"second"


def test_a_tape_that_cannot_be_written_stops_nothing(filming, guest):
    (filming.folder / "tape").touch()
    filming.deal("Ana", "KS QS")
    assert shots(guest) == []


@pytest.mark.parametrize("path", ["9/tape", "1/tape?call=none", "1/tape/99", "1/tape/-1", "7/tape/0"])
def test_what_is_not_there_is_not_found(filming, guest, path):
    filming.deal("Ana", "KS")
    assert guest.get(f"/api/rounds/{path}").status_code == 404
