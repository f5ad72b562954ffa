"""A guest's phone writes for its own seat, in the open round, with the host's consent, and writes nothing else."""

import re

import pytest
from support.server import Host, served

from upcard.api.live.phones import MOST_WAITING
from upcard.engine.guest import MOST_TAPS

RULES = {"insurance": True, "surrender": "late"}


def ask(host, name):
    with Host(host.url, "none") as stranger:
        return stranger.ask("POST", "/api/seat/requests", {"player": name})


def tap(host, phone, action, round=1, **more):
    headers = {"authorization": f"Bearer {phone['key']}"}
    return host.post("/api/seat/taps", json={"round": round, "action": action, **more}, headers=headers)


def seated(host, name):
    phone = ask(host, name)
    host.ask("PUT", f"/api/phones/{phone['id']}")
    return phone


def seat_of(host, name):
    return next(player for player in host.state()["round"]["players"] if player["name"] == name)


@pytest.fixture
def ana(host):
    host.begin("Ana", "Ben", rules=RULES)
    return seated(host, "Ana")


def test_a_phone_is_refused_until_it_is_allowed_and_after_it_is_revoked(host):
    host.begin("Ana")
    phone = ask(host, "Ana")
    assert phone["key"] not in host.get("/api/state").text
    assert tap(host, phone, "bet", amount=20).status_code == 401
    host.ask("PUT", f"/api/phones/{phone['id']}")
    assert tap(host, {"key": phone["id"]}, "bet", amount=20).status_code == 401  # the id is public
    assert tap(host, phone, "bet", amount=20).is_success
    host.ask("DELETE", f"/api/phones/{phone['id']}")
    assert tap(host, phone, "bet", amount=30).status_code == 401
    assert seat_of(host, "Ana")["bet"] == 20


def test_its_key_opens_no_other_route(host, ana):
    before, paths = host.state(), host.ask("GET", "/openapi.json")["paths"]
    others = [
        (verb, path)
        for path in paths
        for verb, operation in paths[path].items()
        if (verb != "get" or "security" in operation) and not path.startswith("/api/seat/")
    ]
    assert {("post", "/api/events"), ("put", "/api/phones/{phone}"), ("get", "/api/season")} < set(others)
    with Host(host.url, ana["key"]) as phone:
        for verb, path in [*others, ("put", "/api/seat/taps"), ("delete", "/api/seat/requests")]:
            assert phone.request(verb, re.sub("{.*?}", ana["id"], path)).status_code == 401, (verb, path)
    assert host.state() == before


def test_it_is_refused_other_seats_rounds_and_actions_and_bets_that_it_cannot_make(host, ana):
    host.play("10C 8D", bet=50, Ana="KS 7S")
    host.play("10C 8D", bet=20, Ana="KS 7S")
    before = host.state()
    refused = [
        tap(host, ana, "bet", 3, amount=10, player="Ben"),
        tap(host, ana, "bet", 3, amount=10, id="close-3"),
        *(tap(host, ana, action, 3) for action in ("stand", "double", "split", "claim", "insure", "surrender", "bet")),
        *(tap(host, ana, "bet", number, amount=10) for number in (2, 4)),
        *(tap(host, ana, "bet", 3, amount=amount) for amount in (-5, 4, 31, 51, 5.00001)),
    ]
    assert [response.status_code in (400, 422) for response in refused] == [True] * len(refused)
    assert host.state() == before
    host.deal("Ben", "9")
    assert "too late" in tap(host, ana, "bet", 3, amount=10).text
    host.act({"type": "round_closed", "round": 3}, {"type": "night_ended"})
    assert tap(host, ana, "bet", 4, amount=10).status_code == 400


def test_it_insures_surrenders_and_claims_and_the_host_takes_each_back(host, ana):
    for amount in (10, 20):
        tap(host, ana, "bet", amount=amount)
    host.deal("Ana", "K 6")
    host.deal("Ben", "9 9")
    host.deal(None, "A ?")
    assert tap(host, ana, "insure", amount=1).status_code == 400
    assert [tap(host, ana, action).status_code for action in ("insure", "insure", "claim", "surrender")] == [
        *(200, 400, 200, 200)
    ]
    assert (seat_of(host, "Ana")["insurance"], seat_of(host, "Ana")["hands"][0]["surrendered"]) == (10, True)
    ways_back = host.state()["ways_back"]
    assert ways_back["undo"]["text"] == "the face-down card for the dealer"
    assert [step["text"] for step in ways_back["phones"]] == [
        *("Ana's bet of 20", "Ana's insurance", "Ana's claim of blackjack", "Ana's surrender")
    ]
    host.act(*({"type": "undone", "target": target} for step in ways_back["phones"] for target in step["targets"]))
    seat = seat_of(host, "Ana")
    assert (seat["bet"], seat["insurance"], seat["hands"][0]["surrendered"]) == (5, 0, False)


def test_surrender_and_advice_come_before_an_unseen_stand_and_go_once_the_turn_has_passed(host, guest, ana):
    host.deal("Ana", "K 6")
    host.deal("Ben", "5 6")
    host.deal(None, "6 ?")
    bens = guest.get("/api/seat", params={"player": "Ben"}).json()
    assert (bens["advice"]["options"][0]["play"], host.state()["advice"]) == ("double", None)
    assert {"action": "surrender", "hand": 0} in bens["offers"]
    host.deal("Ben", "2")
    assert guest.get("/api/seat", params={"player": "Ana"}).json()["advice"] is None
    assert tap(host, ana, "surrender").status_code == 400


def test_insurance_closes_with_the_first_draw_and_a_skipped_round_deals_past_the_seat(host, ana):
    assert tap(host, ana, "bet", amount=0).json()["round"]["next_card"]["player"] == "Ben"
    assert host.state()["round"]["skipping"] == ["Ana"]
    tap(host, ana, "bet", amount=10)
    host.deal("Ana", "K 6")
    host.deal("Ben", "2 3 4")
    host.deal(None, "A ?")
    assert tap(host, ana, "insure").status_code == 400


def test_no_phone_can_fill_a_round_or_the_hosts_screen(host, ana):
    assert [tap(host, ana, "bet", amount=5).status_code for _ in range(MOST_TAPS + 1)][-2:] == [200, 400]
    for _ in range(MOST_WAITING + 2):
        ask(host, "Ben")
    phones = host.state()["phones"]
    assert [phone["allowed"] for phone in phones] == [True] + [False] * MOST_WAITING
    assert len({phone["code"] for phone in phones}) == len(phones)


def test_consent_follows_a_new_name_and_a_restart_but_not_a_new_phone_or_night(tmp_path):
    with served(tmp_path) as host:
        host.begin("Ana", "Ben")
        first = seated(host, "Ana")
        host.act({"type": "player_renamed", "player": "Ana", "name": "Anna"})
        host.act({"type": "player_renamed", "player": "Ben", "name": "Ana"})
        assert tap(host, first, "bet", amount=10).is_success
    with served(tmp_path) as host:
        assert tap(host, first, "bet", amount=15).is_success
        assert [(seat["name"], seat["bet"]) for seat in host.state()["round"]["players"]] == [("Anna", 15)]
        second = seated(host, "Anna")
        assert [tap(host, phone, "bet", amount=20).status_code for phone in (first, second)] == [401, 200]
        host.begin("Anna")
        assert tap(host, second, "bet", amount=20).status_code == 401
