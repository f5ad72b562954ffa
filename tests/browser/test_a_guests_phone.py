"""A guest's own page, from the board's code to the end of the night."""

from browser.axe import serious_faults
from playwright.sync_api import expect
from support.console import Console, small_targets

# Whatever else the page's own key might be sent to.
FORGERIES = """async () => {
    const { key, id } = JSON.parse(localStorage.getItem("upcard-seat"));
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const send = async (method, path, body) =>
        (await fetch(path, { method, headers, body: JSON.stringify(body) })).status;
    const bet = { round: 1, action: "bet", amount: 50 };
    return [
        await send("POST", "/api/events", { events: [{ type: "rebought", player: "Ana", amount: 500 }] }),
        await send("PUT", `/api/phones/${id}`),
        await send("POST", "/api/nights"),
        await send("POST", "/api/seat/taps", { ...bet, player: "Ben" }),
        await send("POST", "/api/seat/taps", { ...bet, round: 2 }),
        await send("POST", "/api/seat/taps", { round: 1, action: "double" }),
    ];
}"""


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_with_consent_a_phone_plays_its_own_seat_until_the_host_stops_it(host, visit):
    host.begin("Ana", "Ben", rules={"preset": "casino"})
    console, phone = Console(visit, host), visit(f"{host.url}/me")
    tap(phone, "I'm Ana")
    tap(phone, "Ask to bet from this phone")
    number = phone.locator(".code").inner_text()
    console.tap("Allow", within=f"Phone {number}")
    tap(phone, "20")
    expect(console.page.get_by_role("region", name="Ana")).to_contain_text("Bet 20")
    before = host.state()
    assert phone.evaluate(FORGERIES) == [401, 401, 401, 422, 400, 422]
    assert host.state() == before

    console.keys("K 9 A 6 9")
    phone.reload()
    tap(phone, "Insure for 10")
    tap(phone, "Claim blackjack")
    expect(phone.get_by_text("Ana's K-6 is 16, not blackjack")).to_be_visible()
    assert serious_faults(phone) + small_targets(phone) == []
    tap(phone, "Surrender…")
    tap(phone, "Surrender")
    surrender = console.page.locator(".panel", has_text="Ana's surrender")
    surrender.get_by_role("button", name="Take it back").click()
    expect(phone.get_by_text("Your turn")).to_be_visible()
    console.tap("Players", "Stop it")
    expect(phone.get_by_text("The host is not letting this phone play")).to_be_visible()
    [ana, _] = host.state()["round"]["players"]
    assert (ana["bet"], ana["insurance"], ana["hands"][0]["surrendered"]) == (20, 10, False)


def test_the_coach_the_rules_and_the_reckoning_need_no_consent(host, visit):
    host.begin("Ana", "Ben", rules={"charlie": 5})
    host.deal("Ana", "K 3")
    host.deal("Ben", "K Q")
    host.deal(None, "9")
    phone = visit(f"{host.url}/me")
    tap(phone, "I'm Ana")
    expect(phone.get_by_role("region", name="Your hand")).to_contain_text("13")
    expect(phone.locator(".advice")).to_be_empty()
    phone.get_by_label("Coach me").check()
    expect(phone.locator(".advice")).to_contain_text("K-3 against 9: hit")
    assert host.state()["advice"] is None
    tap(phone, "Rules")
    expect(phone.get_by_role("dialog")).to_contain_text("5 cards without a bust win at once")
    assert serious_faults(phone) == []
    tap(phone, "Close")

    host.deal(None, "K")
    host.act({"type": "round_closed", "round": 1}, {"type": "night_ended"})
    expect(phone.get_by_role("region", name="Luck or skill")).to_contain_text("You lost 5:")
    expect(phone.get_by_role("region", name="Luck or skill")).to_contain_text("standing on 13")
    host.act({"type": "player_renamed", "player": "Ana", "name": "<b>Anna"})
    expect(phone.get_by_role("heading", name="<b>Anna", exact=True)).to_be_visible()
    expect(phone.get_by_text("<b>Anna pays Ben")).to_be_visible()
