"""The real server, recogniser and watcher, interrupted in the middle of a filmed hand."""

from support.projector import Projector
from support.server import served, wait_until

from upcard.api.live.setup import Table
from upcard.api.table_file import parse_table
from upcard.vision.watcher import Watcher

GAME = "Ana 10: 8S 8D split 3C double 9H / KD\ndealer: 10H 7C"


def landing(projector, name):
    return next(thing.times[0] for thing in projector.night.stage.things if str(thing.card) == name)


def test_kills_a_pause_darkness_and_a_recording_at_a_split_and_a_double_change_nothing(tmp_path, monkeypatch):
    projector = Projector(GAME)
    table = Table.from_file(parse_table(projector.night.table_text()))
    monkeypatch.setattr("upcard.api.live.session.open_source", lambda *_, **__: projector)
    monkeypatch.setattr(Watcher, "put_down", lambda *_, **__: None)  # as when it is killed

    with served(tmp_path, table=table, camera="0") as host:
        projector.play_until(landing(projector, "3C") - 0.3)
    with served(tmp_path, table=table, camera="0") as host:
        projector.play_until(landing(projector, "9H") - 0.3)
        (three,) = (card for card in host.state()["round"]["players"][0]["hands"][0]["cards"] if card["card"] == "3C")
        host.act({"type": "card_amended", "round": 1, "card_id": three["id"], "card": "2C"})
    with served(tmp_path, table=table, camera="0") as host:
        projector.play_until(landing(projector, "KD") - 0.3)
        for on, state in ((True, "paused"), (False, "live")):
            host.ask("PUT", "/api/camera/pause", {"on": on})
            wait_until(lambda state=state: host.site.session.camera.state == state)
        host.ask("PUT", "/api/setup/recording", {"on": True})
        projector.go_dark(8)
        projector.play_until(projector.night.seconds + 4)
        played = host.state()["last_round"]

    (ana,) = played["players"]
    assert [[card["card"] for card in hand["cards"]] for hand in ana["hands"]] == [["8S", "2C", "9H"], ["8D", "KD"]]
    assert (played["number"], ana["net"], ana["paid"], played["calls"]) == (1, 30, 30, [])
