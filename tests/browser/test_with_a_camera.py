"""The pages with the real recogniser and watcher behind them, looking at drawn tables."""

import math

import cv2
from browser.axe import serious_faults
from playwright.sync_api import expect
from support.console import Console, small_targets
from support.pictures import Table
from support.projector import Projector
from support.server import needs_home, served, wait_until

GAME = "Ana 10: 7S 7H 7D\nBen 10: KC 9D\ndealer: QH 8S"
FILM_TIMEOUT = 180_000


def test_from_the_first_run_through_a_filmed_round_to_the_final_standings(host, visit, monkeypatch):
    projector = Projector(GAME)
    monkeypatch.setattr("upcard.api.live.session.open_source", lambda *_, **__: projector)
    monkeypatch.setattr("upcard.vision.capture.peek_webcam", lambda name: projector.picture if name == "1" else None)
    monkeypatch.setattr("upcard.vision.webcams._listings", list)
    projector.show(projector.all_dealt(cards=5))
    console, board = Console(visit, host), visit(host.url)
    page = console.page

    console.tap("Set up the table", "Camera 1")
    expect(page.get_by_alt_text("The live picture")).to_be_visible()
    console.tap("Next")
    expect(page.get_by_text("60 cm above the table")).to_be_visible()
    console.tap("Next")
    expect(page.get_by_text("Found: 2 seats, 3 kinds of chip")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Stacks cannot be counted from overhead")
    assert serious_faults(page) + small_targets(page) == []
    page.get_by_label("We lay our bets out flat").check()
    expect(page.get_by_text("✓ Ready")).to_be_visible()
    projector.show(0)  # the practice round is swept up
    console.tap("Next")

    page.get_by_placeholder("Player 1").focus()
    page.keyboard.type("Ana\nBen")
    console.tap("Move a mark by hand")
    expect(page.get_by_text("Every seat is marked")).to_be_visible()
    expect(page.get_by_alt_text("The live picture")).to_be_visible()
    picture, true_place = page.locator(".pins").bounding_box(), projector.night.places["Ana"].bet
    x, y = projector.night.camera.fractions(true_place)
    page.get_by_label("Ana's bet").drag_to(
        page.locator(".pins"), target_position={"x": x * picture["width"], "y": y * picture["height"]}, force=True
    )
    console.tap("Next", "Next")
    ana, _ = host.ask("GET", "/api/setup")["table"]["players"]
    assert math.dist(ana["bet_at"], (x, y)) < 0.01
    expect(page.get_by_alt_text("Your blue chip")).not_to_have_js_property("naturalWidth", 0)
    console.tap("Add a chip worth 2.5")
    page.keyboard.type("pink")
    expect(page.get_by_text("Every 3:2 can be paid")).to_be_visible()
    assert serious_faults(page) + small_targets(page) == []
    console.tap("Next")
    expect(page.get_by_text("✓ Ready")).to_be_visible()

    console.tap("Start the night")
    expect(board.get_by_text("Place your bets")).to_be_visible()
    projector.play()
    expect(board.get_by_role("heading", name="Round 2")).to_be_visible(timeout=FILM_TIMEOUT)
    expect(board.get_by_role("region", name="Ana").get_by_role("img", name="7 of")).to_have_count(3)
    assert host.balances() == {"Ana": 110, "Ben": 110}

    console.tap("Last round", "9 of diamonds", "6")
    expect(page.get_by_alt_text("Ana's cards")).not_to_have_js_property("naturalWidth", 0)
    console.tap("More for Ana", "Claims blackjack")
    expect(board.locator(".call.check", has_text="7-7-7 is 21, not blackjack").get_by_role("img")).to_be_visible()
    console.tap("Players", "End the night", "End it")
    expect(board.get_by_role("heading", name="Ana wins the night")).to_be_visible()
    assert host.balances() == {"Ana": 110, "Ben": 90}

    console.tap("Another night")
    expect(page.get_by_text("The camera stands where it did")).to_be_visible()
    projector.picture = cv2.flip(projector.picture, 0)
    expect(page.get_by_text("The camera has moved, so")).to_be_visible()
    console.tap("Find the seats again", "Mark the seats by hand")
    expect(page.get_by_label("Name").first).to_have_value("Ana")


@needs_home
def test_a_phone_feeds_the_recogniser_and_takes_its_camera_back_after_a_lock(host, visit, launch, tmp_path):
    film = tmp_path / "table.mjpeg"
    film.write_bytes(cv2.imencode(".jpg", Table(640, 480).deal("QH", (320, 330)).picture)[1].tobytes())
    host.begin(players=[{"name": "Ana", "cards_at": [0.5, 0.69]}], dealer_at=[0.5, 0.15])
    console = Console(visit, host)
    console.tap("Table", "Camera", "A phone")
    link = console.page.get_by_role("link", name="QR code for the camera").get_attribute("href")
    assert link.startswith("https://")

    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with launch(*flags, f"--use-file-for-fake-video-capture={film}") as chromium:
        phone = visit(link, using=chromium)
        expect(phone.get_by_text("Watching the table at 640 × 480")).to_be_visible()
        expect(
            visit(host.url).get_by_role("region", name="Ana").get_by_role("img", name="queen of hearts")
        ).to_be_visible()

        phone.evaluate("document.querySelector('video').srcObject.getTracks()[0].stop()")
        wait_until(lambda: phone.evaluate("document.querySelector('video').srcObject.active"))
        shown = host.site.session.camera.picture
        wait_until(lambda: host.site.session.camera.picture is not shown)


def test_the_deck_check_and_the_chips_page_teach_what_is_remembered(tmp_path, visit, monkeypatch):
    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 600)  # one picture stands for a live camera
    table = Table(640, 480).deal("QH", (150, 150)).deal("4C", (320, 150)).stack("red", (480, 360))

    def look(host):
        host.ask("PUT", "/api/camera", {"source": "phone"})
        host.send_picture("/api/camera/frames", table.picture)
        return wait_until(lambda: (answer := host.get("/api/camera/sight")).is_success and answer.json())

    with served(tmp_path) as host:
        host.begin(players=[{"name": "Ana", "cards_at": [0.2, 0.8]}], dealer_at=[0.8, 0.1], chips={"blue": 10})
        look(host)
        console = Console(visit, host, wide=True)
        console.tap("Table", "Deck check")
        expect(console.page.get_by_text("Missing or hidden")).not_to_contain_text("QH")
        console.tap("Q♥", "K", "Hearts")
        expect(console.page.get_by_text("1 card taught")).to_be_visible()

        console.tap("Done", "Table", "Chips")
        console.page.locator("button.chips-mark").click()
        console.page.get_by_label("Call it").fill("Dragon")
        console.page.get_by_label("It is worth").fill("50")
        console.tap("Teach it")
        expect(console.page.get_by_text("1 chip taught")).to_be_visible()
        expect(console.page.locator("button.chips-mark")).to_have_text("dragon")
        console.tap("Done", "Players", "Ana", "Count chips")
        close_up = Table(640, 480).stack("red", (200, 240)).stack("red", (400, 240)).picture
        photo = {"name": "pile.jpg", "mimeType": "image/jpeg", "buffer": cv2.imencode(".jpg", close_up)[1].tobytes()}
        console.page.get_by_label("close-up photo").set_input_files(photo)
        console.tap("Record 100")
        expect(console.page.get_by_text("Chips match the score")).to_be_visible()

    with served(tmp_path) as host:
        sight = look(host)
        assert sorted(seen["card"] for seen in sight["cards"]) == ["4C", "KH"]
        assert [chip["colour"] for chip in sight["chips"]] == ["dragon"]
        host.ask("DELETE", "/api/lessons/cards")
        assert "QH" in [seen["card"] for seen in look(host)["cards"]]
