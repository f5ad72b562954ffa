import time
from importlib.resources import files
from types import SimpleNamespace

from support.server import launched, served, wait_until

from upcard.api.live.setup import Table
from upcard.api.store import Store
from upcard.api.table_file import read_table
from upcard.engine.notation import score

DEMO = files("upcard.models") / "demo"


def test_the_demo_deals_and_keeps_its_night_apart_from_the_hosts(tmp_path):
    with served(tmp_path) as host:
        real = host.begin("Zed")["night"]
    with launched("demo", "--data", tmp_path) as demo:
        assert demo.state()["demo"] and "Zed" not in demo.balances()
        assert demo.state()["rounds_left"] == 2  # so it ends on the winner's screen
        wait_until(lambda: demo.state()["round"]["phase"] != "betting")
    assert Store(tmp_path).ids() == [real]
    assert Store(tmp_path).read(real).view().round.phase == "betting"


def test_the_demos_film_is_refereed_through_a_restart_with_no_round_paid_twice(tmp_path, monkeypatch):
    hurried = iter(range(10**9))
    monkeypatch.setattr("upcard.vision.capture.time", SimpleNamespace(monotonic=lambda: next(hurried), sleep=_nap))
    film = {"table": Table.from_file(read_table(DEMO / "table.toml")), "camera": str(DEMO / "film.mp4")}
    with served(tmp_path, **film) as host:
        writer = host.site.session.writer  # asked directly, so that the waiting takes no time from the film
        wait_until(lambda: (view := writer.current.view).rounds_played and view.round.dealer.cards, 300)
    with served(tmp_path, **film) as host:
        wait_until(lambda: host.site.session.camera.state == "ended", 300)
        rounds = host.ask("GET", "/api/rounds")[::-1]
        tape = host.get("/api/rounds/1/tape", params={"call": rounds[0]["calls"][0]["key"]}).json()
    truth = score((DEMO / "game.txt").read_text("utf-8"))
    assert [{p["name"]: p["net"] for p in each["players"]} for each in rounds] == [each.net for each in truth]
    [foul] = [call for each in rounds for call in each["calls"] if call["level"] == "foul"]
    assert (foul["code"], bool(foul["picture"])) == ("not_blackjack", True)
    assert sorted(ring["chips"] for ring in tape[-1]["rings"]) == [False, False, False, True, True]


def _nap(seconds):
    time.sleep(min(seconds, 0.01))
