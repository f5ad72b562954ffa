"""Single features of the pages."""

import pytest
from playwright.sync_api import expect
from support.console import Console
from support.scripted_camera import ScriptedCamera, jpeg
from support.server import needs_home, wait_until
from support.voice import with_voice

from upcard.engine import events as ev
from upcard.engine.cards import read_card

SEVEN = ["Ana", "Ben", "Cara", "Dmitri", "Élodie", "Maximiliana Featherstonehaugh-Brown", "Gus"]
SPILLS = """() => [...document.querySelectorAll(".card, .total, .stake, .message, .instruction, .standings li, button")]
    .filter((element) => element.checkVisibility())
    .filter((element) => {
        const inner = element.getBoundingClientRect();
        const outer = (element.closest(".seat, .call, .says, .panel") ?? document.body).getBoundingClientRect();
        return inner.right > Math.min(outer.right, innerWidth) + 1 || inner.bottom > outer.bottom + 1;
    })
    .map((element) => element.outerHTML.slice(0, 120))"""


def cards_of(host, name):
    player = next(player for player in host.state()["round"]["players"] if player["name"] == name)
    return [shown["card"] for hand in player["hands"] for shown in hand["cards"]]


@pytest.mark.parametrize("wide", [False, True], ids=["phone", "television"])
def test_seven_seats_with_split_hands_fit_the_screen(host, visit, wide):
    host.begin(*SEVEN, chips={"red": 5, "blue": 10}, rules={"preset": "casino"})
    host.play("10C 8D", **dict.fromkeys(SEVEN, "K Q"))
    for name, cards in zip(SEVEN, ["7 7 7", "8", "A K", "10 6 9", "8", "2 3 2 A 4 3 A A", "A 6"], strict=True):
        host.deal(name, cards)
    for name, hands in {"Ben": 2, "Élodie": 4}.items():
        for hand in range(1, hands):
            host.deal(name, "8")
            host.act({"type": "decided", "round": 2, "player": name, "action": "split", "new_hand": hand})
        for hand in range(hands):
            host.deal(name, "3 K", hand)
    host.deal(None, "9C ?")
    host.act({"type": "decided", "round": 2, "player": "Ana", "action": "claim"})
    board, console = visit(host.url, wide, full_size=True), Console(visit, host, wide).page
    for page in (board, console):
        expect(page.get_by_text("Ana's 7-7-7 is 21")).to_be_visible()
        assert page.evaluate("document.fonts.load('1rem Figtree').then((faces) => faces.length)")  # not this machine's
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        assert page.evaluate(SPILLS) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert board.evaluate("document.documentElement.scrollHeight <= innerHeight") == wide
    board.evaluate("document.body.style.letterSpacing = '0.06em'")  # as for names in a script that Figtree lacks
    board.evaluate("dispatchEvent(new Event('resize'))")  # which the page would have had when it fitted its words
    assert board.evaluate(SPILLS) == []


def test_a_card_is_changed_moved_removed_and_brought_back(host, visit):
    host.begin("Ana", "Ben")
    host.deal("Ana", "6S KH")
    host.deal("Ben", "2C")
    console = Console(visit, host)
    console.tap("6 of spades", "8")
    console.tap("king of hearts", "Ben")
    console.tap("2 of clubs", "Remove this card")
    wait_until(lambda: (cards_of(host, "Ana"), cards_of(host, "Ben")) == (["8S"], ["KH"]))
    console.tap("Undo")
    wait_until(lambda: cards_of(host, "Ben") == ["2C", "KH"])


def test_a_tap_whose_answer_is_lost_is_sent_again_and_counts_once(host, visit):
    host.begin("Ana", "Ben")
    console = Console(visit, host)
    expect(console.keypad).to_be_visible()
    console.page.route("**/api/events", lambda route: (route.fetch(), route.abort()), times=1)
    console.keys("7 9")
    expect(console.keypad).to_contain_text("Next card: Dealer")
    assert (cards_of(host, "Ana"), cards_of(host, "Ben")) == (["7"], ["9"])


def test_taps_behind_one_that_fails_are_not_dealt_to_the_wrong_hands(host, visit):
    host.begin("Ana", "Ben")
    console, held = Console(visit, host), []
    expect(console.keypad).to_be_visible()
    console.page.route("**/api/events", lambda route: held.append(route), times=1)
    console.keys("7 9 K")
    wait_until(lambda: console.page.title() and held)  # routes are handed over only during a call to the page
    held[0].fulfill(status=507, json={"detail": "The disk is full."})
    expect(console.page.get_by_text("The disk is full. Your last taps were not saved.")).to_be_visible()
    console.keys("7 9")
    expect(console.keypad).to_contain_text("Next card: Dealer")
    assert (cards_of(host, "Ana"), cards_of(host, "Ben")) == (["7"], ["9"])


def test_a_question_shows_its_crop_and_takes_one_tap(host, visit, monkeypatch):
    host.begin(players=[{"name": "Ana", "cards_at": [0.5, 0.6]}], dealer_at=[0.5, 0.2])
    card = ev.CardDealt(source="camera", round=1, player="Ana", card=read_card("6S"))
    eight = ev.Answer("8", (ev.CardAmended(round=1, card_id=card.id, card=read_card("8S")),))
    question = ev.QuestionAsked(source="camera", round=1, about="card", text="6 or 8?", answers=(eight,), picture="a/b")
    console = Console(visit, host)
    ScriptedCamera(host, monkeypatch).sees(card, question, pictures={"a/b": jpeg(90)})
    expect(console.page.get_by_alt_text("What the camera saw")).to_have_js_property("naturalWidth", 160)
    console.tap("8", within="Question for the host")
    expect(console.page.get_by_text("6 or 8?")).to_be_hidden()
    assert cards_of(host, "Ana") == ["8S"]


def test_a_wrong_payment_is_spoken_once_and_can_be_overruled(host, visit):
    host.begin("Ana")
    host.ask("PATCH", "/api/show", {"caller": "rulings"})
    board = with_voice(visit, host.url)
    expect(board.get_by_role("region", name="Ana")).to_be_visible()
    board.get_by_role("button", name="Sound").click()
    host.play("10C 8D", Ana="7S 7H 7D")
    console = Console(visit, host)
    console.tap("Last round", "More for Ana", "Was paid", "15")
    expect(board.locator(".call.check")).to_contain_text("Ana hands back 5")
    console.tap("Allow it this time")
    expect(board.locator(".call")).to_have_count(0)
    assert host.balances() == {"Ana": 115}
    assert [text for text in board.evaluate("said") if "Ana" in text] == [
        "7-7-7 is 21, not blackjack: it pays 10, not 15. Ana hands back 5."
    ]


def test_several_fouls_take_turns_on_a_television(host, visit):
    host.begin("Ana", "Ben")
    host.play("10C 8D", Ana="KS QS", Ben="KH QH")
    host.act(*({"type": "paid", "round": 1, "player": name, "amount": 15} for name in ("Ana", "Ben")))
    board = visit("about:blank", wide=True)
    board.clock.install()
    board.goto(host.url)
    shown = board.locator(".call:visible")
    expect(shown).to_have_count(1)
    other = "Ana" if "Ben" in shown.inner_text() else "Ben"
    board.clock.run_for(6_000)
    expect(shown).to_contain_text(f"{other} hands back 5")


def test_the_coach_the_rules_and_a_counted_pile_reach_the_scoreboard(host, visit):
    host.begin("Ana", chips={"red": 5})
    console, board = Console(visit, host), visit(host.url, wide=True)
    console.tap("Table")
    console.page.get_by_label("Coach").check()
    console.tap("Rules")
    console.page.get_by_text("Every rule").click()
    console.page.get_by_label("Blackjack pays").fill("six to five")
    console.tap("Done")
    expect(console.page.get_by_text("must be a ratio")).to_be_visible()
    console.page.get_by_label("Blackjack pays").fill("6:5")
    console.tap("Done")
    expect(board.get_by_text("Blackjack pays 6:5")).to_be_visible()
    console.tap("Players", "Ana", "Count chips")
    console.page.get_by_label("Another amount").fill("90")
    console.tap("Set", "Play")
    expect(board.get_by_text("Ana: chips 10 under the score from the start")).to_be_visible()
    console.keys("6 6 7")
    expect(board.locator(".advice")).to_contain_text("stand")


def test_a_console_left_in_the_set_up_follows_a_night_begun_on_another(host, visit):
    console = Console(visit, host)
    console.tap("Set up the table", "Next")
    host.begin("Ana")
    expect(console.keypad).to_be_visible()


@needs_home
def test_a_guest_on_the_home_network_can_watch_but_has_no_console(host, visit):
    host.begin("Ana")
    console, board = Console(visit, host), visit(host.url, wide=True)
    console.tap("Table")
    console.page.get_by_label("Let phones and a TV connect").check()
    expect(board.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    guest = visit(host.state()["guest_url"])
    expect(guest.get_by_role("region", name="Ana")).to_be_visible()
    guest.goto(f"{guest.url}host")
    expect(guest.get_by_role("heading", name="This page is the host's")).to_be_visible()

    guest.goto(host.ask("GET", "/api/setup")["console_link"])
    guest.get_by_role("button", name="K", exact=True).click()
    expect(board.get_by_role("img", name="king")).to_be_visible()


def test_the_api_docs_work_offline(host, visit):
    expect(visit(f"{host.url}/docs", wide=True).get_by_text("/api/state", exact=True)).to_be_visible()
