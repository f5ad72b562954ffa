"""Counting real chips from the console."""

import cv2
import pytest
from playwright.sync_api import expect
from support.console import Console, small_targets
from support.pictures import Table
from support.server import served

from upcard.vision.sight import ChipStack, Sight


@pytest.fixture
def host(tmp_path):
    with served(tmp_path) as client:
        yield client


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
    monkeypatch.setattr(host.site.session.pupil, "read_photo", lambda *_: sight)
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
    expect(page.get_by_text("Ana's pile is right")).to_be_visible()
    assert host.state()["chips"] == {"red": 5, "blue": 10, "green": 25}
