"""The slips that a new host makes, and the ways back from them."""

import csv
import io

from playwright.sync_api import expect
from support.console import Console
from support.server import needs_home, served, wait_until

from upcard.api.commands.serve import open_to_home
from upcard.engine import events as ev


def cards_dealt(host):
    round_ = host.state()["round"]
    hands = [*(hand for player in round_["players"] for hand in player["hands"]), round_["dealer"]]
    return [shown["card"] for hand in hands for shown in hand["cards"]]


def sees(console, text):
    expect(console.page.get_by_text(text).first).to_be_visible()


def test_double_taps_a_typed_ten_undo_and_redo(host, visit):
    host.begin("Ana")
    console = Console(visit, host)
    page = console.page
    expect(console.keypad).to_be_visible()
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # so that a double tap is one however slow this machine is, and a toast stays
    page.reload()
    page.get_by_role("button", name="Bet 5").dblclick()
    page.clock.run_for(1_000)
    page.get_by_role("dialog").get_by_role("button", name="30", exact=True).dblclick(delay=30)
    page.clock.run_for(1_000)
    expect(page.get_by_role("button", name="Bet 30")).to_be_visible()
    page.keyboard.type("10")
    expect(console.keypad).to_contain_text("Next card: Dealer")
    assert cards_dealt(host) == ["10"]

    console.tap("Undo")
    sees(console, "Took back the 10 for Ana.")
    console.tap("Redo")
    sees(console, "Brought back the 10 for Ana.")
    console.tap("Players", "End the night", "End it")
    sees(console, "Final standings")
    console.tap("Undo")
    sees(console, "Took back ending the night.")
    assert (host.state()["finished"], cards_dealt(host)) == (False, ["10"])


def test_an_ending_a_void_and_an_overruling_each_have_a_way_back(host, visit):
    host.begin("Ana")
    host.play("10C 7D 4S", Ana="KS QS")
    console = Console(visit, host)
    console.tap("Allow it this time")
    wait_until(lambda: host.balances() == {"Ana": 90})
    host.play("10C 8D", Ana="KS QS")
    console.tap("History", "Round 2", "Cancel the whole round", "Cancel it")
    sees(console, "Cancelling round 2")
    host.act({"type": "night_ended"})
    host.act({"type": "rebought", "player": "Ana", "amount": 5})
    console.tap("Take it back")
    wait_until(lambda: host.balances() == {"Ana": 105})
    console.tap("All rounds", "Round 1", "Take it back")
    wait_until(lambda: host.balances() == {"Ana": 125})
    console.tap("Play", "Carry on playing")
    expect(console.keypad).to_be_visible()

    console.page.evaluate("location.hash = '#history/99'")
    sees(console, "There is no such round")
    expect(console.page.get_by_text("Cancel the whole round")).to_have_count(0)
    host.begin("Ben")
    expect(console.page.get_by_role("region", name="Ben")).to_be_visible()
    console.tap("Table", "Past nights", "Delete")
    expect(console.page.get_by_role("dialog")).to_contain_text("night 1 (Ana +20 · 2 rounds")


def test_rules_changed_in_mid_round_stay_changed_and_errors_point_at_their_field(host, visit):
    host.begin("Ana")
    host.deal("Ana", "K")
    console = Console(visit, host)
    page = console.page
    console.tap("Table", "Rules")
    page.get_by_label("Smallest bet").fill("60")
    console.tap("Done")
    sees(console, "“Smallest bet” must be above 0 and no more than the largest bet (50), not 60.")
    page.get_by_label("Smallest bet").fill("5")
    page.get_by_text("Every rule").click()
    for decks in ("", "9"):  # the browser refuses the first, and Upcard the second
        page.get_by_label("Decks").fill(decks)
        page.get_by_text("Every rule").click()
        console.tap("Done")
        expect(page.get_by_label("Decks")).to_be_focused()
    sees(console, "“Decks” must be from 1 to 8")
    page.get_by_label("Decks").fill("1")
    page.get_by_label("Blackjack pays").fill("6:5")
    console.tap("Done")
    expect(console.keypad).to_be_visible()

    console.tap("Table", "Rules")
    expect(page.get_by_label("Blackjack pays")).to_have_value("6:5")
    page.get_by_label("Largest bet").fill("60")
    console.tap("Done")
    expect(console.keypad).to_be_visible()
    host.act({"type": "round_closed", "round": 1})
    assert host.play("10C 8D", Ana="AS KS")["last_round"]["players"][0]["net"] == 12


def test_joining_twice_coming_back_a_new_name_and_running_out(host, visit):
    host.begin(players=[{"name": "Ana", "stack": 10}, {"name": "Ben"}, {"name": "Cara"}])
    host.play("10C 8D", Ana="KS 7S", Ben="KH QH")
    host.act({"type": "player_left", "player": "Cara"})
    console = Console(visit, host)
    page = console.page
    sees(console, "Ana has nothing left.")
    console.tap("Buys more chips", "20")
    expect(page.get_by_text("Ana has nothing left.")).to_be_hidden()

    console.tap("Players", "Someone joins")
    page.get_by_label("Name").fill("ana")
    console.tap("Join")
    expect(page.get_by_role("alert")).to_contain_text("Ana is already at the table")
    page.get_by_label("Name").fill("cara")
    sees(console, "Cara comes back with 100")
    page.get_by_label("Chips to start with").fill("5000000000")
    console.tap("Join")
    sees(console, "The amount should be less than")
    page.get_by_label("Chips to start with").fill("50")
    console.tap("Join")
    expect(page.get_by_role("dialog")).to_be_hidden()
    console.tap("Ben", "Change the name")
    page.get_by_label("Name", exact=True).fill("Benno")
    console.tap("Save")
    expect(page.get_by_role("dialog")).to_be_hidden()
    console.tap("History")
    sees(console, "Benno +10")
    assert list(host.balances().items()) == [("Ana", 20), ("Benno", 110), ("Cara", 150)]


def test_the_peek_insurance_and_the_dealers_name_reach_the_television(host, visit):
    host.begin("Ana", "Ben", first_dealer="Ben", rules={"insurance": True, "min_bet": 10, "rotate_dealer_every": 2})
    console, board = Console(visit, host), visit(host.url, wide=True)
    console.keys("9 K 9")
    console.tap("Dealer blackjack")
    expect(board.get_by_text("Dealer has blackjack")).to_be_visible()
    console.tap("Paid: next round")
    console.keys("9 A 9")
    console.tap("Insure")
    sees(console, "Insured for 5")
    console.tap("Dealer blackjack", "K", "Paid: next round")
    expect(board.get_by_text("Ana deals")).to_be_visible()
    expect(board.get_by_role("heading", name="Dealer · Ben")).to_be_visible()
    expect(board.get_by_role("region", name="Ana")).to_contain_text("Insurance wins 10")
    console.tap("History")
    sees(console, "insurance wins 10")
    rows = csv.DictReader(io.StringIO(host.get(f"/api/nights/{host.state()['night']}/export?format=csv").text))
    assert [(row["net"], row["insurance"], row["insurance_net"]) for row in rows] == [
        ("-10", "0", "0"),
        ("0", "5", "10"),
    ]


def test_a_repeated_bet_is_certain_with_no_camera_and_every_question_has_answers(host, visit):
    def seen_paid(amount):
        number = host.state()["rounds_played"]
        host.site.session.act([ev.Paid(source="camera", round=number, player="Ana", amount=amount, basis="seen")])

    def answer(question, label, rank=None):
        sees(console, question)
        console.tap(label, within="Question for the host")
        if rank:
            console.page.get_by_role("dialog").get_by_role("button", name=rank, exact=True).click()
        expect(console.page.get_by_role("region", name="Question")).to_have_count(0)
        return host.state()["last_round"]

    host.begin("Ana", rules={"insurance": True, "surrender": "late", "min_bet": 10})
    console = Console(visit, host)
    console.keys("7 K 7 7 8")
    console.tap("Paid: next round")
    wait_until(lambda: host.state()["rounds_played"])
    state = host.act({"type": "paid", "round": 1, "player": "Ana", "amount": 15})
    assert state["last_round"]["calls"][0]["level"] == "foul"

    host.deal("Ana", "7 7 7")
    host.deal(None, "K 8")
    host.act({"type": "round_closed", "round": 2}, {"type": "paid", "round": 2, "player": "Ana", "amount": 15})
    assert answer("Was Ana's bet 10?", "Yes")["calls"][0]["level"] == "foul"
    host.play("A 8", Ana="A K")
    seen_paid(10)
    assert answer("even money?", "Yes")["players"][0]["net"] == 10
    host.play("K 8", Ana="K 6")
    seen_paid(-5)
    assert answer("surrender?", "No")["calls"][0]["level"] == "foul"
    host.play("K ?", Ana="A K")
    seen_paid(0)
    assert answer("blackjack too?", "Yes")["players"][0]["net"] == 0
    host.play("9 ?", Ana="K 8")
    assert answer("not all seen", "Enter the card", "K")["players"][0]["net"] == -10
    host.play("9C 9C", Ana="K Q")
    assert answer("is it read right?", "Change the card", "10")["dealer"]["total"] == 19


def test_names_that_begin_alike_stay_apart_at_seven_seats(host, visit):
    names = ["Christopher M", "Christopher W", "Alexandrina Montgomery", "Alexandrina Wellington", "Eve", "Flo", "Gus"]
    host.begin(*names)
    host.play("10C 8D", **dict.fromkeys(names[:2], "K Q"))
    board = visit(host.url, wide=True, full_size=True)
    expect(board.locator(".chart text", has_text="Chris")).to_have_text(["Christ…M", "Christ…W"])
    in_view = """(ends) => ends.map((end) => {
        const range = new Range();
        range.setStart(end.firstChild, 0), range.setEnd(end.firstChild, 1);
        return range.getBoundingClientRect().right <= end.closest("h2, li > span").getBoundingClientRect().right + 1;
    })"""
    assert board.locator(".name > :last-child").evaluate_all(in_view) == [True] * 8


@needs_home
def test_a_phone_named_at_the_start_has_its_code_and_is_not_cut_off_unawares(tmp_path, visit, monkeypatch):
    monkeypatch.setattr("upcard.vision.capture.peek_webcam", lambda _: None)
    with served(tmp_path, camera="phone") as host:
        open_to_home(host.site, False, "phone")
        host.begin("Ana")
        console = Console(visit, host)
        console.tap("Connect the phone")
        expect(console.page.get_by_alt_text("QR code for the camera")).not_to_have_js_property("naturalWidth", 0)
        console.tap("Back")
        console.page.get_by_label("Let phones and a TV connect").click()
        sees(console, "will be cut off too")
        assert host.state()["guest_url"]
        console.tap("Cut it off", "Play")
        sees(console, "The phone is cut off")
