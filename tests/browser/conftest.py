"""Real Chromium, and pages that fail their test on a script error or a request to anywhere but the server."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 390, "height": 844}
TELEVISION = {"width": 1920, "height": 1080}
SMALL_TELEVISION = {"width": 960, "height": 540}  # the same layout, and a quarter of the painting
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
# Each window would draw an address bar that nobody sees, at a second of CPU. This list replaces Playwright's, so it
# repeats those of its entries that keep Chromium from calling home or holding input back.
UNUSED_FEATURES = (
    "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup,"
    "AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,SuppressFullscreenFromUnfocusedView,Translate"
)
FLAGS = ("--disable-gpu", f"--disable-features={UNUSED_FEATURES}")

expect.set_options(timeout=20_000)


def find_chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


@pytest.fixture(scope="package")
def launch():
    if not (path := find_chromium()):
        reason = "no Chromium on the PATH: install it, or set CHROMIUM to its path"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])


@pytest.fixture(scope="package")
def browser(launch):
    with launch() as chromium:
        yield chromium


@pytest.fixture
def visit(browser):
    """visit(url) opens a page on a phone of its own; visit(url, wide=True) on a television.

    A test that measures the layout asks for `full_size`.
    """
    faults = []

    def on_request(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and not url.hostname.startswith("127."):
            faults.append(f"asked for {request.url}")

    def open_page(url, wide=False, using=browser, full_size=False):
        size = PHONE if not wide else TELEVISION if full_size else SMALL_TELEVISION
        page = using.new_page(viewport=size, ignore_https_errors=True, reduced_motion="reduce")
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", on_request)
        page.goto(url)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not faults
