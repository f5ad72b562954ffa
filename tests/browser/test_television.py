"""The caller, the tape, the lesson and the winner's screen, played through."""

from browser.axe import serious_faults
from PIL import Image
from playwright.sync_api import expect
from support.server import wait_until
from support.taping import Filming
from support.voice import with_voice

SEVEN = ["Ana", "Ben", "Cara", "Dmitri", "Élodie", "Maximiliana Featherstonehaugh-Brown", "Gus"]
SPIES = """() => {
    Object.assign(window, { moved: [], tones: 0 });
    const { animate } = Element.prototype, { start } = OscillatorNode.prototype;
    Element.prototype.animate = function (...how) { return moved.push(this.classList[0]), animate.apply(this, how); };
    OscillatorNode.prototype.start = function (when) { tones++, start.call(this, when); };
}"""
RING_SHOWS = """() => {
    const canvas = document.querySelector("#replay canvas");
    const pixels = canvas && new Uint32Array(canvas.getContext("2d").getImageData(0, 0, 1280, 720).data.buffer);
    return Boolean(pixels?.includes(0xff69c8ec));
}"""
OVERFLOWS = "(element) => element.scrollHeight > element.clientHeight + 1 || document.body.scrollWidth > innerWidth"


def television(visit, host):
    """With its sound on."""
    board = with_voice(visit, host.url)
    expect(board.get_by_role("region", name="Ana", exact=True)).to_be_visible()
    board.get_by_role("button", name="Sound").click()
    board.evaluate("said.length = 0")
    return board


def hears(page, line):
    wait_until(lambda: line in page.evaluate("said"), 20)


def test_a_round_is_called_and_a_blackjack_is_celebrated(host, visit):
    host.begin("Ana", "Ben", rules={"min_bet": 10})
    board = television(visit, host)
    board.evaluate(SPIES)
    host.deal("Ana", "AS")
    expect(board.get_by_role("img", name="ace of spades")).to_be_visible()
    assert board.evaluate("moved") == []  # these pages ask for reduced motion

    board.emulate_media(reduced_motion="no-preference")
    host.deal("Ben", "KS 9H")
    host.deal("Ana", "KH")
    host.deal(None, "6C")
    hears(board, "Ben, 19")
    host.deal(None, "10D")
    hears(board, "Dealer has 16, draws")
    host.deal(None, "2D")
    hears(board, "Pay Ben 10")
    assert board.evaluate("said") == [
        "Blackjack, Ana! Pay 15",
        "Ben, 19",
        "Dealer has 16, draws",
        "Dealer has 18, stands",
        "Pay Ben 10",
    ]
    assert {"card", "chip", "confetti"} <= set(board.evaluate("moved"))
    assert board.evaluate("moved").count("card") == 6  # each new card once, and none that lay there already
    assert board.evaluate("tones") > 0


def test_the_caller_is_never_late_and_keeps_to_what_the_host_chose(host, visit):
    host.begin("Ana", rules={"min_bet": 10})
    board = television(visit, host)
    board.evaluate("window.slow = true")
    host.act({"type": "bet_placed", "round": 1, "player": "Ana", "amount": 10})
    host.deal("Ana", "7S 7H 7D")
    host.deal(None, "6C")
    hears(board, "Dealer turns the hidden card")
    host.deal(None, "10D 2D")
    hears(board, "Dealer has 18, stands")
    host.act({"type": "paid", "round": 1, "player": "Ana", "amount": 15})
    ruling = "7-7-7 is 21, not blackjack: it pays 10, not 15. Ana hands back 5."
    hears(board, ruling)
    assert [line for line in board.evaluate("said") if line != "(cut off)"][-3:] == [
        "Dealer turns the hidden card",
        "Dealer has 18, stands",
        ruling,
    ]
    expect(board.locator("#calls .call.check")).to_contain_text("Check the pay")

    board.evaluate("window.slow = false; finishLine()")
    for number, change in enumerate(
        [{"caller": "off"}, {"caller": "rulings", "speaker": "a phone"}, {"speaker": None}]
    ):
        host.ask("PATCH", "/api/show", change)
        host.act({"type": "round_closed", "round": number + 1})
        host.act({"type": "bet_placed", "round": number + 2, "player": "Ana", "amount": 10})
        host.deal("Ana", "K Q")
        host.deal(None, "9 9")
        host.act({"type": "paid", "round": number + 2, "player": "Ana", "amount": 20 + number})
        expect(board.locator("#calls")).to_contain_text(f"was paid {20 + number}")
    said = board.evaluate("said")
    [last] = [line for line in said[said.index(ruling) + 1 :] if line != "Pay Ana 10"]
    assert "was paid 22" in last


def test_the_board_asks_for_a_shuffle_until_it_is_done(host, visit):
    host.begin("Ana")
    board = television(visit, host)
    for rank in "23456789":
        host.play(f"{rank} {rank}", Ana=f"{rank} {rank}")
    host.play("10 10", Ana="10 10")
    host.play("K K", Ana="K K")
    expect(board.locator(".instruction")).to_have_text("Time to shuffle")
    hears(board, "Time to shuffle")
    host.act({"type": "shuffled", "round": host.state()["shoe"]["shuffle_round"]})
    expect(board.get_by_text("52 cards left")).to_be_visible()
    expect(board.locator(".instruction")).to_have_text("Place your bets")


def test_a_ruling_plays_its_tape_until_it_is_overruled(host, visit):
    host.begin("Ana", "Ben")
    host.ask("PUT", "/api/camera", {"source": "phone"})
    board = television(visit, host)
    board.emulate_media(reduced_motion="no-preference")
    call = Filming(host).overpay_ana()
    replay = board.locator("#replay")
    expect(replay).to_contain_text("Ana hands back 5")
    hears(board, call["message"])
    wait_until(lambda: board.evaluate(RING_SHOWS))

    board.route("**/tape/*", lambda _: None)  # so that the second showing cannot end by itself
    with board.expect_request("**/tape/*"):
        board.get_by_role("button", name="Check the tape").dispatch_event("click")
    expect(replay).to_be_visible()
    host.act({"type": "call_overruled", "round": 1, "call": call["key"]})
    expect(replay).to_be_hidden()


def test_the_lesson_fits_at_every_step_and_a_new_dealer_is_talked_through(host, visit):
    host.begin("Ana", rules={"blackjack_pays": "6:5", "min_bet": 10})
    board = television(visit, host)
    lesson = board.get_by_role("region", name="Lesson")
    board.get_by_role("button", name="Learn to play").click()
    for step in range(1, 11):
        expect(lesson).to_contain_text(f"{step} of 11")
        assert not lesson.evaluate(OVERFLOWS)
        board.keyboard.press("Enter")  # as on a television's remote control
    assert any("is blackjack and pays 12" in line for line in board.evaluate("said"))
    assert serious_faults(board) == []
    board.get_by_role("button", name="Finish").click()

    host.ask("PATCH", "/api/show", {"guide": True})
    host.deal("Ana", "K")
    hears(board, "Give yourself one card, face up.")
    host.deal("Ana", "Q")
    host.deal(None, "6 10")
    hears(board, "You have 16, so you must take another card.")
    host.deal(None, "9")
    expect(board.locator("#prompt .guide")).to_contain_text("Pay Ana 10. Then gather the cards.")
    host.act({"type": "round_closed", "round": 1})
    host.play("9 9", Ana="K Q")
    host.act({"type": "paid", "round": 2, "player": "Ana", "amount": 5})
    expect(board.get_by_role("region", name="Accuracy")).to_contain_text("dealt 1 of 2 rounds without a slip")
    assert serious_faults(board) == []


def test_a_night_of_seven_ends_on_a_winner_and_a_picture_to_share(host, visit):
    host.begin(*SEVEN, chips={"red": 5, "blue": 10}, rules={"decks": 6})
    host.play("10 8", **dict(zip(SEVEN, ["K Q", "K 2", "A K", "9 9", "K 9", "K 6 K", "K 7"], strict=True)))
    board = television(visit, host)
    board.get_by_role("button", name="Full screen").click()
    expect(board.get_by_role("button", name="Full screen")).to_have_attribute("aria-pressed", "true")
    colours = board.locator(".seat h2.player").evaluate_all("(all) => all.map((name) => getComputedStyle(name).color)")
    assert len(set(colours)) == 7
    host.act({"type": "night_ended"})
    hears(board, "Cara wins the night!")
    expect(board.locator(".podium .player").first).to_have_css("color", colours[2])
    expect(board.get_by_text("standing on 12")).to_be_visible()
    assert not board.locator("#interlude").evaluate(OVERFLOWS)
    assert serious_faults(board) == []
    with board.expect_download() as download:
        board.get_by_role("button", name="Share a picture").click()
    with Image.open(download.value.path()) as picture:
        painted = {f"rgb{colour}" for _, colour in picture.convert("RGB").getcolors(10**6)}
    assert painted >= set(colours)


def test_the_hosts_phone_is_the_caller_turns_the_lessons_pages_and_replays_a_hand(host, visit):
    host.begin("Ana", "Ben")
    Filming(host).overpay_ana()
    host.act({"type": "round_closed", "round": 1})
    host.play("9C 9D", Ben="4S 6S JS")
    board = television(visit, host)
    phone = with_voice(visit, f"{host.url}/host#token={host.token}", wide=False)

    def tap(*labels):
        for label in labels:
            phone.get_by_role("button", name=label).or_(phone.get_by_role("link", name=label)).first.click()

    tap("Table", "This device", "With real cards", "Carry on")
    expect(board.get_by_role("region", name="Lesson")).to_contain_text("What the cards are worth")
    expect(board.get_by_text("Find these cards")).to_be_visible()
    wait_until(lambda: any("Numbers count" in line for line in phone.evaluate("said")))
    assert board.evaluate("said") == []
    assert serious_faults(phone) == []

    tap("End the lesson", "History", "Round 2", "Ben's hand")
    expect(phone.locator(".tape").get_by_role("img", name="jack of spades")).to_be_visible()  # drawn: it has no tape
    tap("All rounds", "Round 1", "Ana's hand")
    expect(phone.get_by_role("img", name="The tape of round 1")).to_have_attribute("width", "1280")
    tap("Show on the TV")
    expect(board.locator("#replay")).to_contain_text("Round 1 again: Ana's hand")
