"""The console's layout for a host who is dealing, the shuffle, settling up and the season."""

import shutil
from pathlib import Path

from browser.axe import serious_faults
from playwright.sync_api import expect
from support.console import Console, small_targets
from support.server import wait_until

SEVEN = ["Ana", "Ben", "Cara", "Dmitri", "Élodie", "Flo", "Gus"]
FORMAT_1 = Path(__file__).parents[1] / "api" / "stored_nights" / "format-1"
SEATS_IN_VIEW = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
    const [[header], [keypad], seats] = ["body > header", ".keypad", ".seat-row"].map(boxes);
    return seats.filter(({ top, bottom }) => top >= header.bottom && bottom <= keypad.top + 1).length;
}"""


def test_a_phone_shows_a_full_table_above_the_keypad_and_every_card_can_be_corrected(host, visit):
    host.begin(*SEVEN, rules={"preset": "casino"})
    for name, cards in zip(SEVEN, ["7 7 7", "8 8", "A K", "10 6 9", "2 3 4 5", "2 3 2 A 4 3 A", "A 6"], strict=True):
        host.deal(name, cards)
    host.act({"type": "decided", "round": 1, "player": "Ben", "action": "split"})
    host.deal("Ben", "3 K")
    host.deal("Ben", "9", hand=1)
    host.deal(None, "A ?")
    console = Console(visit, host)
    page = console.page
    expect(console.keypad).to_be_visible()
    assert serious_faults(page) == []
    for size in ((390, 844), (360, 700)):  # the second is a small phone with its browser's bars showing
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        assert (page.evaluate(SEATS_IN_VIEW), small_targets(page)) == (8, [])
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    console.tap("Flo's hand", "4", "5")
    expect(page.get_by_role("region", name="Flo")).to_contain_text("17")


def test_the_shuffle_is_prompted_before_the_deck_runs_out_and_takes_one_tap(host, visit):
    host.begin(*SEVEN)
    hands = ["2 3 4", "2 3 4", "5 6 7", "5 6 7", "8 9", "8 9", "J Q"]
    host.play("K 10", **dict(zip(SEVEN, hands, strict=True)))
    console = Console(visit, host)
    expect(console.page.get_by_role("heading", name="Time to shuffle")).to_be_visible()
    console.tap("Shuffled 32 cards left")
    expect(console.page.get_by_role("heading", name="Place your bets")).to_be_visible()
    expect(console.page.get_by_text("52 cards left")).to_be_visible()
    console.tap("Undo")
    expect(console.page.get_by_role("heading", name="Time to shuffle")).to_be_visible()


def test_a_charlie_is_paid_by_a_dealer_who_is_the_bank(host, visit):
    host.begin("Ana", "Ben", first_dealer="Ben")
    console = Console(visit, host)
    console.tap("Table", "Rules")
    console.page.get_by_label("Who pays the winners").select_option("dealer")
    console.page.get_by_label("Charlie").select_option("5")
    assert serious_faults(console.page) + small_targets(console.page) == []
    console.tap("Done")
    console.keys("2 K 3 2 4 5")
    expect(console.page.get_by_text("Five-card Charlie")).to_be_visible()
    console.tap("Paid: next round")
    wait_until(lambda: host.balances() == {"Ana": 105, "Ben": 95})


def test_settling_up_and_the_season(host, visit, tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "nights" / "2026-01-01-1")
    host.begin("Anna", "Ben")
    host.play("10C 8D", Anna="AS KS", Ben="2H 3H")
    console = Console(visit, host)
    page = console.page
    console.tap("Players", "End the night", "End it")
    expect(page.get_by_role("region", name="Luck or skill")).to_contain_text("standing on 5")
    payments = page.locator(".payments li")
    expect(payments).to_have_text(["Ben pays Anna 10", "The bank pays Anna 5"])
    console.tap("Ben", within="Settling up")
    expect(payments).to_have_text(["Ben pays Anna 15"])
    page.get_by_label("one counter is worth").fill("0.1")
    console.tap("Set", within="Settling up")
    expect(payments).to_have_text(["Ben pays Anna 1.50"])
    assert serious_faults(page) + small_targets(page) == []

    console.tap("Season")
    people = page.locator(".season tbody tr")
    expect(people).to_have_count(5)
    expect(page.get_by_role("img", name="night by night")).to_be_visible()
    expect(page.get_by_text("Best night: Anna, 15")).to_be_visible()
    assert serious_faults(page) + small_targets(page) == []
    console.tap("Merge", "Ana")
    expect(people).to_have_count(4)
    expect(people.first).to_contain_text("+17")
    console.tap("Part them")
    expect(people).to_have_count(5)


def test_every_other_page_passes_a_scan_and_can_be_tapped(host, visit):
    host.begin("Ana", "Ben", chips={"red": 5})
    host.play("10C 7D 4S", Ana="KS QS", Ben="7S 7H 7D")
    page = Console(visit, host).page
    shown_by = {
        "players": "Luck or skill?",
        "history": "Round 1",
        "history/1": "Allow it this time",
        "table": "Coach on the scoreboard",
        "table/chips": "Add a colour",
        "nights": "Save a copy",
        "welcome": "Change the set-up",
        "setup/names": "First to deal",
    }
    for address, words in shown_by.items():
        page.evaluate("(address) => (location.hash = address)", address)
        expect(page.get_by_text(words).first).to_be_visible()
        assert serious_faults(page) + small_targets(page) == [], address


def test_a_finger_near_two_pins_drags_the_nearer(host, visit):
    host.begin(players=[{"name": "Ana", "cards_at": [0.5, 0.5], "bet_at": [0.55, 0.5]}], dealer_at=[0.5, 0.1])
    console = Console(visit, host)
    expect(console.keypad).to_be_visible()
    console.page.evaluate("location.hash = '#table/seats'")
    pins = console.page.locator(".pins")
    pins.drag_to(pins, target_position={"x": 20, "y": 20}, force=True)  # from its middle, which both pins reach
    console.tap("Done")
    expect(console.keypad).to_be_visible()
    [ana] = host.ask("GET", "/api/setup")["tonight"]["players"]
    assert (ana["cards_at"][0] < 0.1, ana["bet_at"]) == (True, [0.55, 0.5])
