import shutil
from pathlib import Path

import pytest
from support.server import served

from upcard.api.live import season_book

FORMAT_1 = Path(__file__).parents[1] / "stored_nights" / "format-1"


def gains(season):
    return {person["name"]: person["gain"] for person in season["people"]}


@pytest.fixture
def summed_up(monkeypatch):
    """The ids of the stored nights that were read in full."""
    nights, sum_up = [], season_book.SeasonBook._sum_up
    monkeypatch.setattr(season_book.SeasonBook, "_sum_up", lambda *given: nights.append(given[1]) or sum_up(*given))
    return nights


def test_luck_and_skill_add_up_and_follow_a_correction(host, guest):
    host.begin("Ana")
    state = host.play("10C 9D", Ana="2S 3S")
    [ana] = guest.get("/api/luck").json()
    assert (ana["luck"] + ana["skill"], ana["habits"][0]["text"]) == (pytest.approx(-10), "standing on 5")
    cards = state["last_round"]["players"][0]["hands"][0]["cards"]
    host.act(*({"type": "card_amended", "round": 1, "card_id": card["id"], "card": "K"} for card in cards))
    assert guest.get("/api/luck").json()[0]["text"] == "won 10, all of it luck: every choice was right."


def test_a_format_1_night_counts_and_two_spellings_stay_merged(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "nights" / "2026-01-01-1")
    with served(tmp_path) as host:
        host.begin("Anna")
        host.play("10C 8D", Anna="KS QS")
        season = host.ask("GET", "/api/season")
        assert gains(season) == {"Anna": 10, "Zoë M": 10, "Ben": 2.5, "Ana": 2, "Dev": -20}
        assert [set(pair) for pair in season["maybe_same"]] == [{"Ana", "Anna"}]
        host.ask("PUT", "/api/season/merges", {"merges": [{"spelling": "Anna", "name": "Ana"}]})
    with served(tmp_path) as host:
        assert gains(host.ask("GET", "/api/season")) == {"Ana": 12, "Zoë M": 10, "Ben": 2.5, "Dev": -20}
    log = Path("night.sqlite")
    assert (tmp_path / "nights" / "2026-01-01-1" / log).read_bytes() == (FORMAT_1 / log).read_bytes()


def test_a_night_is_summed_up_once_until_it_changes(tmp_path, summed_up):
    with served(tmp_path) as host:
        first = host.begin("Ana")["night"]
        host.play("10C 8D", Ana="KS QS")
        second = host.begin("Ana")["night"]
        assert gains(host.ask("GET", "/api/season")) == {"Ana": 10}
    with served(tmp_path) as host:
        assert (gains(host.ask("GET", "/api/season")), summed_up) == ({"Ana": 10}, [first])
        host.ask("POST", f"/api/nights/{first}/open")
        host.play("10C 8D", Ana="KS QS")
        host.ask("POST", f"/api/nights/{second}/open")
        assert (gains(host.ask("GET", "/api/season")), summed_up) == ({"Ana": 20}, [first, first])
        host.ask("DELETE", f"/api/nights/{first}")
        assert host.ask("GET", "/api/season")["people"] == []


def test_many_new_nights_come_a_few_at_a_time_and_a_damaged_one_is_named(host, tmp_path, monkeypatch):
    monkeypatch.setattr(season_book, "WORK_AT_ONCE", -1)
    nights = [shutil.copytree(FORMAT_1, tmp_path / "nights" / f"2026-01-01-{number}") for number in (1, 2, 3)]
    (nights[0] / "night.sqlite").write_bytes(b"not a night" * 100)
    (nights[1] / "summary.json").write_text('{"stamp": ')
    answers = [host.ask("GET", "/api/season") for _ in nights]
    assert [(each["pending"], gains(each)["Dev"]) for each in answers] == [(2, -20), (1, -40), (0, -40)]
    assert answers[-1]["unreadable"] == ["2026-01-01-1"]


@pytest.mark.parametrize(("stored", "said"), [('{"format": 2}', "newer Upcard"), ("{", "damaged")])
def test_merges_that_cannot_be_read_are_left_alone(host, tmp_path, stored, said):
    (tmp_path / "season.json").write_text(stored)
    assert said in host.put("/api/season/merges", json={"merges": []}).text
    assert (tmp_path / "season.json").read_text() == stored


def test_settling_up_follows_the_terms_and_a_new_name(host):
    host.begin("Ana", "Ben")
    assert host.play("10C 8D", Ana="KS QS", Ben="AS KH")["settling_up"] is None
    payments = host.act({"type": "night_ended"})["settling_up"]["payments"]
    assert [payment["text"] for payment in payments] == ["The bank pays Ben 15.", "The bank pays Ana 10."]
    host.act({"type": "terms_agreed", "bankers": ["ana"], "counter_value": 0.1})
    state = host.act({"type": "player_renamed", "player": "Ana", "name": "Anna"})
    assert [payment["text"] for payment in state["settling_up"]["payments"]] == ["Anna pays Ben 1.50."]
    for terms in ({"counter_value": 0}, {"bankers": [""]}):
        assert host.post("/api/events", json={"events": [{"type": "terms_agreed", **terms}]}).status_code == 400


def test_a_refused_setting_is_named(host):
    refusal = host.put("/api/setup/table", json={"rules": {"decks": 9}}).json()
    assert (refusal["setting"], refusal["fault"]) == ("decks", "must be from 1 to 8, not 9.")
