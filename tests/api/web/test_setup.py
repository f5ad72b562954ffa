import shutil
from pathlib import Path

import pytest
from support.server import served

from upcard.api.live.memory import Memory
from upcard.api.live.setup import Guest, Table
from upcard.engine.errors import UpcardError


def names(host):
    return [player["name"] for player in host.ask("GET", "/api/setup")["table"]["players"]]


def test_next_week_starts_from_the_table_as_it_was_last_played(tmp_path):
    with served(tmp_path) as host:
        host.ask("PUT", "/api/camera", {"source": "phone"})
        host.begin(dealer_at=[0.5, 0.2], players=[{"name": " Ana  María ", "cards_at": [0.3, 0.6]}])
        host.act({"type": "player_joined", "player": "Ben", "stack": 200, "seat": 0})
        host.act({"type": "rules_changed", "rules": {"decks": 2}}, {"type": "night_ended"})
    with served(tmp_path) as host:
        assert (host.state()["finished"], host.state()["camera"]) == (True, "waiting")
        assert host.ask("GET", "/api/setup")["table"]["players"][1]["cards_at"] == [0.3, 0.6]
        assert host.ask("POST", "/api/nights")["rules"]["decks"] == 2
        assert list(host.balances().items()) == [("Ben", 200), ("Ana María", 100)]


def test_correcting_an_old_night_leaves_the_set_up_alone(host):
    old = host.begin("Ana")["night"]
    host.begin("Ben")
    host.ask("POST", f"/api/nights/{old}/open")
    host.act({"type": "player_joined", "player": "Cara"})
    assert names(host) == ["Ben"]


def test_a_table_file_is_not_saved_over_the_set_up(tmp_path):
    with served(tmp_path) as host:
        host.begin("Ana")
    with served(tmp_path, table=Table(players=[Guest(name="Zed")])) as host:
        host.act({"type": "player_joined", "player": "Yan"})
        assert names(host) == list(host.balances()) == ["Zed", "Yan"]
    with served(tmp_path) as host:
        assert names(host) == ["Ana"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"players": [{"name": "dealer"}]}, "cannot be called"),
        ({"players": [{"name": "Ana"}, {"name": "ana"}]}, "Two players"),
        ({"players": [{"name": "Ana", "cards_at": [2, 0]}]}, "cards_at"),
        ({"rules": {"min_bet": 60}}, "min_bet"),
        ({"chips": {"red": 0}}, "chip"),
    ],
)
def test_a_table_that_no_night_could_use_is_refused_and_nothing_is_lost(host, table, cause):
    host.begin("Ben")
    assert cause in host.put("/api/setup/table", json=table).json()["detail"]
    assert names(host) == ["Ben"]


def test_a_set_up_of_format_1_opens_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("setup-format-1.json"), tmp_path / "setup.json")
    setup = Memory(tmp_path).setup
    assert (setup.camera, setup.open_to_home, setup.record) == ("0", True, True)
    assert setup.table.players[0] == Guest(name="Ana", stack=300, cards_at=(0.78, 0.54), bet_at=(0.8, 0.72))
    assert (setup.table.dealer_at, setup.table.first_dealer) == ((0.5, 0.22), "Zoë")
    assert (setup.table.to_file().rules.blackjack_ratio, setup.table.chips) == ("6:5", {"red": 5, "pink": 2.5})


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format": 3}', "newer Upcard"), ('{"form', "damaged"), ("[]", "damaged")]
)
def test_a_set_up_that_cannot_be_read_is_named_and_left_as_it_is(tmp_path, text, cause):
    path = tmp_path / "setup.json"
    path.write_text(text)
    with pytest.raises(UpcardError, match=cause):
        Memory(tmp_path)
    assert path.read_text() == text


PLACED = [{"name": "Ana", "cards_at": [0.7, 0.5]}, {"name": "Ben", "cards_at": [0.3, 0.5]}]


def places(host, which):
    return {guest["name"]: guest["cards_at"] for guest in host.ask("GET", "/api/setup")[which]["players"]}


def test_two_upcards_cannot_share_a_data_folder(host, tmp_path):
    host.begin("Ana")
    host.act({"type": "night_ended"})
    with pytest.raises(UpcardError, match="open in another Upcard"), served(tmp_path):
        pass
    assert names(host) == ["Ana"]


@pytest.mark.parametrize(
    ("query", "edited"), [("", ["Zed", "Ben"]), ("?tonight=false", ["Ben", "Ana"])], ids=["replaced", "swapped"]
)
def test_next_weeks_names_and_tonights_seats_leave_each_other_alone(tmp_path, query, edited):
    with served(tmp_path) as host:
        host.begin(players=PLACED, dealer_at=[0.5, 0.2])
        players = [guest | {"name": name} for guest, name in zip(PLACED, edited, strict=True)]
        host.ask("PUT", f"/api/setup/table{query}", {"players": players, "dealer_at": [0.5, 0.2]})
        host.act({"type": "rules_changed", "rules": {"decks": 2}})
    with served(tmp_path) as host:
        assert places(host, "tonight") == {"Ana": [0.7, 0.5], "Ben": [0.3, 0.5]}
        assert host.ask("POST", "/api/nights")["rules"]["decks"] == 2
        assert places(host, "tonight") == dict(zip(edited, ([0.7, 0.5], [0.3, 0.5]), strict=True))


def test_playing_on_does_not_change_the_remembered_limit(host):
    rules = host.begin("Ana", rules={"rounds": 1})["rules"]
    host.play("10C 8D", Ana="KS QS")
    host.act({"type": "rules_changed", "rules": rules | {"rounds": 11}})
    host.deal("Ana", "2")
    host.act({"type": "rules_changed", "rules": rules | {"rounds": 11, "blackjack_pays": "6:5"}})
    assert host.ask("POST", "/api/nights")["rules"] == rules | {"blackjack_pays": "6:5"}


def test_whoever_left_is_not_seated_next_week_but_finds_their_place_if_they_come_back(host):
    host.begin(players=[*PLACED, *({"name": name} for name in "CDEFG")], first_dealer="Ana")
    host.act({"type": "player_left", "player": "Ana"}, {"type": "player_left", "player": "Ben"})
    host.act({"type": "player_joined", "player": "Hal"})
    host.act({"type": "player_joined", "player": "Ben"})
    host.ask("POST", "/api/nights")
    assert list(host.balances()) == [*"CDEFG", "Hal", "Ben"]
    assert places(host, "tonight")["Ben"] == [0.3, 0.5]


def test_a_new_name_reaches_the_seats_the_exports_and_next_week(tmp_path):
    with served(tmp_path) as host:
        night = host.begin(players=PLACED, first_dealer="Ben")["night"]
        host.play("10C 8D", Ana="KS QS")
        host.act(*({"type": "player_renamed", "player": name, "name": f"{name[0]}x"} for name in ("Ana", "Ben")))
    with served(tmp_path) as host:
        assert host.balances() == {"Ax": 110, "Bx": 100}
        assert places(host, "tonight") == places(host, "table") == {"Ax": [0.7, 0.5], "Bx": [0.3, 0.5]}
        for form in ("notation", "csv"):
            text = host.get(f"/api/nights/{night}/export?format={form}").text
            assert "Ax" in text and "Ana" not in text
        assert host.ask("POST", "/api/nights")["dealer"] == "Bx"
