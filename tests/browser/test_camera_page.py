"""The phone's camera page and the choice of webcam, with stand-ins for an iPhone's browser and a computer's webcams."""

import pytest
from playwright.sync_api import expect
from support.console import Console
from support.webcams import Computer

# As WebKit does, it grants a wake lock only during a tap, and from then on without one.
IPHONE = """
window.phone = { fault: null, lowPower: false, tapped: false, locks: [] };
navigator.mediaDevices.getUserMedia = async ({ video }) => {
  phone.asked = video.width.ideal;
  if (phone.fault) throw new DOMException("Could not start video source", phone.fault);
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
  const paint = Object.assign(canvas.getContext("2d"), { fillStyle: "seagreen" });
  setInterval(() => paint.fillRect(0, 0, 320, 180), 200);
  return canvas.captureStream();
};
navigator.wakeLock.request = async () => {
  phone.tapped ||= window.event?.type === "click";
  if (!phone.tapped || phone.lowPower) throw new DOMException("Permission was denied", "NotAllowedError");
  phone.locks.push(new EventTarget());
  return phone.locks.at(-1);
};
"""
LOSE_CAMERA = "fault => { phone.fault = fault; document.querySelector('video').srcObject.getTracks()[0].stop() }"


@pytest.fixture
def phone(host, visit):
    host.ask("PUT", "/api/camera", {"source": "phone"})
    page = visit("about:blank")
    page.add_init_script(IPHONE)
    page.goto(f"{host.url}/camera#token={host.token}")
    expect(page.get_by_text("Watching the table")).to_be_visible()
    return page


def test_an_iphone_is_kept_awake_after_one_tap_and_again_after_a_lock(phone):
    button, warning = phone.get_by_role("button", name="Keep the screen on"), phone.get_by_text("may fall asleep")
    expect(warning).to_be_hidden()
    button.click()
    expect(button).to_be_hidden()
    phone.get_by_role("button", name="Darken the screen").click()
    assert phone.evaluate("phone.locks.length") == 1

    release = "phone.locks.at(-1).dispatchEvent(new Event('release'))"
    phone.evaluate(f"{release}; document.dispatchEvent(new Event('visibilitychange'))")
    expect(button).to_be_hidden()
    assert phone.evaluate("phone.locks.length") == 2

    phone.evaluate(f"phone.lowPower = true; {release}")
    button.click()
    expect(warning).to_be_visible()


def test_nothing_lies_over_the_picture_whichever_way_the_phone_is_held(phone):
    for width, height in [(844, 390), (667, 300), (390, 844)]:
        phone.set_viewport_size({"width": width, "height": height})
        view = phone.locator("video").bounding_box()
        assert view["width"] * view["height"] > 0.6 * width * height
        for box in (part.bounding_box() for part in phone.locator("header, main, button:visible").all()):
            (left, top), right, bottom = (box["x"], box["y"]), box["x"] + box["width"], box["y"] + box["height"]
            beside = left >= view["x"] + view["width"] - 1
            assert beside or top >= view["y"] + view["height"] - 1 or bottom <= view["y"] + 1
            assert (right <= width + 1, bottom <= height + 1) == (True, True)


def test_a_phone_is_asked_for_4k_and_sends_a_still_table_only_now_and_then(phone):
    assert phone.evaluate("phone.asked") == 3840
    sent = phone.evaluate("""async () => {
        const { isWorthSending } = await import("/static/camera/stillness.js?afresh");
        const table = document.createElement("canvas");
        const paint = Object.assign(table.getContext("2d"), { fillStyle: "white" });
        const clock = performance.now;
        const sent = Array.from({ length: 16 }, (_, tick) => {
            performance.now = () => 200 * tick;
            if (tick === 14) paint.fillRect(50, 50, 8, 8);
            return Number(isWorthSending(table));
        });
        performance.now = clock;
        return sent.join("");
    }""")
    assert sent == "1111111000100011"


def test_a_browsers_errors_are_put_in_words(phone):
    status = phone.get_by_role("status")
    phone.evaluate(LOSE_CAMERA, "NotReadableError")
    for fault, words in [
        ("NotReadableError", "Another app has the camera"),
        ("NotFoundError", "has no camera"),
        ("AbortError", "The camera has stopped"),
        (None, "Watching the table"),
    ]:
        phone.evaluate("fault => phone.fault = fault", fault)
        expect(status).to_contain_text(words)
    expect(phone.get_by_role("button", name="Try again")).to_be_hidden()
    phone.evaluate(LOSE_CAMERA, "NotAllowedError")
    expect(status).to_contain_text("Allow this page to use the camera")


def test_when_the_browser_forgets_the_certificate_one_tap_loads_the_page_again(phone):
    phone.route("**/api/camera/frames", lambda upload: upload.abort())
    expect(phone.get_by_role("status")).to_contain_text("not answering")
    with phone.expect_navigation():
        phone.get_by_role("button", name="Try again").click()
    phone.unroute_all(behavior="ignoreErrors")
    expect(phone.get_by_text("Watching the table")).to_be_visible()


def test_looking_again_finds_a_webcam_that_has_just_been_allowed(host, visit, monkeypatch):
    computer = Computer(monkeypatch, ("HD Pro Webcam C920", 120))
    computer.allowed = False
    console = Console(visit, host)
    console.tap("Set up the table")
    expect(console.page.get_by_text("allow the camera if the computer asks")).to_be_visible()
    computer.allowed = True
    console.tap("Look again", "HD Pro Webcam C920")
    expect(console.page.get_by_role("button", name="HD Pro Webcam C920")).to_have_attribute("aria-pressed", "true")
