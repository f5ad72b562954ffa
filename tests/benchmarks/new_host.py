"""A new host in real Chromium: a first run on a film, two views that the check must fault, and close-up photos.

Run: python tests/benchmarks/new_host.py DATA [first-run] [cut-off] [overhead] [close-ups]    (default: all four)

DATA holds `kitchens/` and `photos/test/counted-stacks/`. The films play at their own pace. Upcard is given no table
file: the host here reads names and values from it, as a real one knows them. Exits 1 if any check fails.
"""

import argparse
import json
import math
import re
import sys
import tempfile
import time
import tomllib
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from browser.conftest import PHONE, find_chromium
from support.console import Console
from support.server import launched, wait_until

PATIENCE = 180  # seconds
LEAST_PHOTOS = 27
PHOTO_CHIPS = {"white": 1, "red": 5, "blue": 10, "green": 25, "black": 100}


@contextmanager
def first_run(browser, *flags):
    """The console of an Upcard that has never been used."""
    with (
        tempfile.TemporaryDirectory() as folder,
        launched("serve", "--data", folder, *flags) as host,
        browser.new_page(viewport=PHONE, reduced_motion="reduce") as page,
    ):

        def visit(url, *_, **__):
            page.goto(url)
            return page

        page.set_default_timeout(PATIENCE * 1000)
        yield host, Console(visit, host)


@contextmanager
def set_up(browser, kitchen):
    """Walks as far as the last step, the check, and yields the true table too."""
    table = tomllib.loads((kitchen / "table.toml").read_text())
    names, started = [player["name"] for player in table["players"]], time.monotonic()
    with first_run(browser, "--camera", kitchen / "video.mp4") as (host, console):
        page = console.page
        console.tap("Set up the table", "Next", "Next")
        expect(page.get_by_text(f"Found: {len(names)} seats")).to_be_visible()
        print(f"  after {time.monotonic() - started:.0f} s: {page.get_by_text('Found:').inner_text()}")
        page.get_by_role("button", name=re.compile("Next|Go on anyway")).click()
        console.enter_names(*names)
        expect(page.get_by_role("heading", name="House rules")).to_be_visible()  # and not the step that marks seats
        console.tap("Next")
        expect(page.get_by_role("heading", name="What are the chips worth?")).to_be_visible()
        pictured = page.locator(".swatch img").evaluate_all("(images) => images.map((image) => image.alt)")
        stack = page.get_by_label("Each player starts with")
        print(f"  pictured: {', '.join(pictured)}; each player is offered {stack.input_value()}")
        stack.fill(str(table["players"][0]["stack"]))
        console.tap("Next")
        expect(page.locator(".seen tbody tr")).to_have_count(len(names) + 1)
        yield host, console, table


def settles_a_round(browser, data):
    kitchen = data / "kitchens/kitchen-mistakes"
    truth = json.loads((kitchen / "truth.jsonl").read_text().splitlines()[0])["net"]
    with set_up(browser, kitchen) as (host, console, table):
        print("  the check says:", " ".join(console.page.get_by_role("status").first.inner_text().split()))
        found = zip(host.ask("GET", "/api/setup")["table"]["players"], table["players"], strict=True)
        off = max(math.dist(ours[mark], true[mark]) for ours, true in found for mark in ("cards_at", "bet_at"))
        console.tap("Start the night")
        settled = wait_until(lambda: host.state()["last_round"] or time.sleep(1), PATIENCE)
        nets = {player["name"]: player["net"] for player in settled["players"]}
        print(f"  the worst mark is {off:.1%} of the picture off; round 1 settled {nets}, and truly {truth}")
        return nets == truth


def is_told(browser, kitchen, words):
    with set_up(browser, kitchen) as (_, console, _):
        step = console.page.locator("form.step")
        try:
            expect(step).to_contain_text(words, timeout=60_000)
        finally:
            print("  the check says:", " ".join(step.inner_text().split()))
        return True


def counts_close_ups(browser, data):
    folder = data / "photos/test/counted-stacks"
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    scores = Counter()
    with first_run(browser) as (host, console):
        page = console.page
        host.begin("Ana", chips=PHOTO_CHIPS)
        console.tap("Players", "Ana", "Count chips")
        for label in (label for label in labels if label["layout"] == "stacks"):
            page.get_by_label("close-up photo").set_input_files(folder / label["image"])
            expect(page.locator(".close-up").or_(page.get_by_text("The photo shows no chips"))).to_be_visible()
            offered, true = Counter(), Counter(label["chips"])
            for line in page.locator(".counted").all():
                offered[line.locator("select").input_value()] += int(line.locator("b").last.inner_text())
            marked = page.locator(".counted.doubtful").count() > 0
            scores.update(photos=1, counted=offered.total() == true.total(), exact=offered == true)
            scores.update(marked=marked, unmarked_misses=offered != true and not marked)
            if offered != true:
                print(f"  {label['image']}: {dict(true)} offered as {dict(offered)}{', marked' * marked}")
            if offered:
                console.tap("Start again")
    print(
        "  {counted} of {photos} with the right count, and {exact} with every colour right too;"
        " {marked} have a doubt marked, and {unmarked_misses} are wrong with none".format_map(scores)
    )
    return scores["counted"] >= LEAST_PHOTOS


CHECKS = {
    "first-run": settles_a_round,
    "cut-off": lambda browser, data: is_told(browser, data / "kitchens/kitchen-night", "Dev's pile is cut off"),
    "overhead": lambda browser, data: is_told(browser, data / "kitchens/kitchen-overhead", "Stacks cannot be counted"),
    "close-ups": counts_close_ups,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("checks", nargs="*", metavar="CHECK")
    arguments = parser.parse_args()
    if unknown := set(arguments.checks) - set(CHECKS):
        parser.error(f"there is no check called {min(unknown)}")
    expect.set_options(timeout=PATIENCE * 1000)
    failed = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"])
        for name in arguments.checks or CHECKS:
            print(name, flush=True)
            try:
                passed = CHECKS[name](browser, arguments.data)
            except (AssertionError, PlaywrightError) as error:
                passed = False
                print(" ", str(error).splitlines()[0])
            failed += [] if passed else [name]
    print(f"FAILED: {', '.join(failed)}" if failed else "All passed.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
