"""Whole nights tapped in on a phone, with the scoreboard on a television."""

import re
from itertools import product
from urllib.parse import urlsplit

from playwright.sync_api import expect
from support.console import Console
from support.scripted_camera import FRAME
from support.server import launched, served


def test_a_first_night_from_the_welcome_to_the_final_standings(tmp_path, visit):
    with served(tmp_path) as host:
        board = visit(host.url, wide=True)
        expect(board.get_by_role("heading", name="The host is setting up")).to_be_visible()
        console = Console(visit, host)
        assert host.token not in console.page.url
        console.tap("Set up the table", "No camera", "Next")
        console.enter_names("Ana", "<script>x</script>")
        console.tap("Casino", "Next", "Next", "Start the night")

        console.tap("Bet 5", "20", within="Ana")
        console.keys("8 7 6 8 7")  # a card each, the up card, a second card each
        expect(board.locator(".seat.turn")).to_contain_text("Ana")
        console.keys("Split 3 Double 10 9 Stand 7")
        console.tap("Claims blackjack", within="<script>x</script>")
        expect(board.locator(".call.check")).to_contain_text("<script>x</script>'s 7-7-7 is 21, not blackjack")
        console.keys("K")
        expect(board.locator(".instruction")).to_have_text("Dealer has 16, draws")
        console.keys("2")
        expect(board.get_by_role("region", name="Ana")).to_contain_text("Dealer pays 20")
        console.tap("Paid: next round")
        expect(board.get_by_role("region", name="Ana").locator(".balance")).to_have_text("120")

        console.keys("K K A 6 9")
        console.tap("Insure", within="<script>x</script>")
        console.tap("Surrender", within="Ana")
        console.keys("Stand 7")
        console.tap("Paid: next round", "Players", "End the night", "End it")
        expect(board.get_by_role("heading", name="Ana wins the night")).to_be_visible()
        assert host.balances() == {"Ana": 110, "<script>x</script>": 107.5}
        with console.page.expect_download() as download:
            console.tap("Save a copy", "As text")
        assert "Ana 20: 8 8 split, 3 double, 10 / 9" in download.value.path().read_text()

        console.tap("Another night", "Start the night")
        expect(board.get_by_role("heading", name="Round 1")).to_be_visible()
        console.tap("Table", "Past nights", "Delete", "Delete it")
        expect(console.page.locator("section.panel")).to_have_count(1)


def test_thirty_rounds_with_all_that_a_real_night_brings(tmp_path, visit):
    """Everyone is dealt K-Q against the dealer's K-8, so each hand wins its bet of 5."""

    def win(rounds, *names, typed=1):
        """The first rounds are typed. The rest would only repeat them, so each is sent whole."""
        first, seats = host.state()["round"]["number"], len(names)
        console.page.keyboard.type(("k" * (seats + 1) + "q" * seats + "s" * seats + "8n") * typed)
        reach(first + typed)
        for number in range(first + typed, first + rounds):
            cards = [*product(names, "KQ"), (None, "K"), (None, "8")]
            dealt = ({"type": "card_dealt", "round": number, "player": name, "card": card} for name, card in cards)
            host.act(*dealt, {"type": "round_closed", "round": number})

    def reach(number):
        expect(board.get_by_role("heading", name=f"Round {number} of 30")).to_be_visible()

    with launched("serve", "--data", tmp_path) as host:
        console, board = Console(visit, host), visit(host.url)
        console.tap("Set up the table", "Next")
        console.enter_names("Ana", "Ben")
        console.page.get_by_label("Rounds (0").fill("30")
        console.page.get_by_label("Rounds per dealer").fill("20")
        console.tap("Next", "Next", "Start the night")
        expect(console.keypad).to_be_visible()
        win(5, "Ana", "Ben", typed=2)
        reach(6)

        console.tap("Players", "Someone joins")
        console.page.get_by_label("Name").fill("Cara")
        console.tap("Join")
        expect(console.page.get_by_role("dialog")).to_be_hidden()
        console.tap("Ben", "Buys more chips", "50", "Play")
        expect(console.keypad).to_be_visible()
        win(5, "Ana", "Ben", "Cara")
        reach(11)
        console.page.keyboard.type("kkkkq")
        expect(board.get_by_role("img", name="queen")).to_have_count(1)
        expect(board.locator(".instruction")).to_have_text("Deal to Ben")
        host.process.kill()
        expect(board.get_by_text("Out of date")).to_be_visible()

    with launched("serve", "--data", tmp_path, "--port", urlsplit(host.url).port) as host:
        expect(board.get_by_text("Out of date")).to_be_hidden()
        console.page.keyboard.type("qqsss8n")
        reach(12)

        host.ask("PUT", "/api/camera", {"source": "phone"})
        host.send_picture("/api/camera/frames", FRAME)
        expect(board.get_by_text("Camera lost")).to_be_visible()
        expect(console.keypad).to_be_visible()
        win(2, "Ana", "Ben", "Cara")
        reach(14)

        console.tap("History", "Round 11")
        console.tap("queen", "6", within="Ben")
        expect(console.page.get_by_role("region", name="Ben")).to_contain_text("Loses")
        expect(board.locator(".adjustment")).to_contain_text(re.compile("11.*Ben|Ben.*11"))
        console.tap("Play")
        expect(console.keypad).to_be_visible()
        win(7, "Ana", "Ben", "Cara")
        expect(board.get_by_text("Ana deals")).to_be_visible()
        win(10, "Ben", "Cara")

        expect(board.get_by_role("heading", name="Ben wins the night")).to_be_visible()
        assert host.balances() == {"Ana": 100 + 20 * 5, "Ben": 150 + 29 * 5 - 5, "Cara": 100 + 25 * 5}
