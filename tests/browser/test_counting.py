"""Counting real chips from the console."""

from fractions import Fraction

import cv2
from playwright.sync_api import expect
from support.beans import WHITE_BEANS, shown
from support.console import Console, small_targets
from support.pictures import Table
from support.scripted_camera import ScriptedCamera
from support.server import wait_until

from upcard.engine.events import PileCounted
from upcard.vision.sight import ChipStack, Sight


def give_photo(console, picture):
    photo = {"name": "pile.jpg", "mimeType": "image/jpeg", "buffer": cv2.imencode(".jpg", picture)[1].tobytes()}
    console.page.get_by_label("close-up photo").set_input_files(photo)


def test_a_photo_is_corrected_stack_by_stack_and_an_unknown_colour_is_asked_about(host, visit, monkeypatch):
    def stack(colour, count, x, chance):
        colours = (colour,) * count
        return ChipStack((x, 200), 70, colours, 0.99, False, 60, lean=60j, readings=((colours, chance),))

    host.begin("Ana", chips={"red": 5, "blue": 10})
    console = Console(visit, host)
    page = console.page
    console.tap("Players", "Ana", "Count chips")
    give_photo(console, Table(640, 480).picture)
    expect(page.get_by_text("The photo shows no chips")).to_be_visible()

    sight = Sight(chips=(stack("red", 4, 180, 0.99), stack("green", 2, 440, 0.6)))
    monkeypatch.setattr(host.site.session.recognition, "read_photo", lambda *_: sight)
    give_photo(console, Table(640, 480).picture)
    expect(page.locator(".close-up .box")).to_have_text(["A: 4", "B: 2?"])
    expect(page.get_by_role("button", name="Give each colour a worth")).to_be_disabled()
    page.get_by_label("What is each green chip worth?").fill("25")
    expect(page.get_by_role("button", name="Record 70")).to_be_visible()
    console.tap("One more green in stack B", "One less red in stack A", "Add a stack")
    page.get_by_label("Colour in stack C").select_option("blue")
    expect(page.locator(".close-up .box")).to_have_text(["A: 3", "B: 3"])
    assert not small_targets(page)
    console.tap("Record 100")
    expect(page.get_by_text("Chips match the score")).to_be_visible()
    assert host.state()["chips"] == {"red": 5, "blue": 10, "green": 25}


def test_the_tv_and_the_console_say_how_each_pile_stands(host, visit, monkeypatch):
    def counted(player, amount, after):
        return PileCounted(source="camera", player=player, amount=Fraction(amount), after_round=after)

    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 600)
    host.begin("Ana", "Ben", "Cara", chips={"red": 5})
    for _ in range(2):
        host.play("10C 8D", Ana="KS QS", Ben="KH QH", Cara="KD QD")
    camera = ScriptedCamera(host, monkeypatch)
    camera.uncounted_piles = {"Cara": "hidden"}
    camera.sees(counted("Ana", 120, 2), counted("Ben", 110, 1), counted("Ben", 125, 2), counted("Cara", 110, 1))
    console, board = Console(visit, host), visit(host.url, wide=True)
    expect(console.page.locator(".glance .differs")).to_have_text("Ben: chips 5 over the score since round 2")
    console.tap("Players")
    said = ["Chips match the score", "Chips 5 over the score since round 2", "Chips hidden from view"]
    on_the_tv = [f"{name}: c{words[1:]}" for name, words in zip(("Ana", "Ben", "Cara"), said, strict=True)]
    expect(board.locator("#standings .pile")).to_have_text(on_the_tv)
    expect(console.page.locator(".line .pile")).to_contain_text(said)
    expect(console.page.get_by_text("clear of hands and mugs")).to_be_visible()


def test_the_start_is_the_count_that_most_piles_share_and_the_host_hears_if_there_is_none(host, visit):
    host.ask("PUT", "/api/setup/table", {"players": [{"name": name} for name in "ABCD"]})
    host.ask("PUT", "/api/camera", {"source": "phone"})
    page = Console(visit, host).page
    report = {"kinds": [{"colour": "red", "picture": "data:,"}]}
    page.route("**/api/camera/practice", lambda route: route.fulfill(json=report))
    page.evaluate("location.hash = '#setup/chips'")
    for reds, start, words in [
        ([59, 60, 60], "300", "300 in 2 of the 4 piles"),
        ([59, 59, 60, 60], "100", "could not count the piles"),
        ([60], "100", "could not count the piles"),
    ]:
        report["piles"] = [{"red": count} for count in reds]
        page.reload()
        expect(page.get_by_text(words)).to_be_visible()
        expect(page.get_by_label("Each player starts with")).to_have_value(start)
        expect(page.get_by_text("What to hand out")).to_be_visible()
        expect(page.get_by_text("Hand each player")).to_be_visible(visible=start == "100")


def test_beans_are_shown_to_the_camera_and_become_the_nights_counters(host, visit, monkeypatch):
    monkeypatch.setattr("upcard.vision.capture.LOST_AFTER", 600)  # one picture stands for a live camera
    host.begin("Ana", chips={"red": 5})
    host.ask("PUT", "/api/camera", {"source": "phone"})
    host.send_picture("/api/camera/frames", shown(Table(), WHITE_BEANS))
    console = Console(visit, host)
    console.tap("Table", "Chips", "Count beans or buttons")
    console.page.get_by_label("It is worth").fill("2")
    console.tap("Look at them")
    expect(console.page.locator(".ring")).to_have_count(5)
    console.tap("Those are right")
    expect(console.page.get_by_role("dialog")).to_be_hidden()
    console.tap("Done")
    wait_until(lambda: host.state()["chips"] == {"bean": 2})
    assert [lesson.name for lesson in host.site.session.recognition.recogniser().lessons.beans] == ["bean"]
    host.ask("DELETE", "/api/lessons/beans")
    assert host.site.session.recognition.recogniser().lessons.beans == ()
