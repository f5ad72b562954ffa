import cv2
from support.pictures import Table, shared_recogniser

from upcard.vision.layout import Layout, Seat
from upcard.vision.sight_check import check_sight, stack_advice

LAYOUT = Layout((0.5, 0.25), (Seat("Ana", (0.25, 0.7)), Seat("Ben", (0.75, 0.7))))


def dealt(card_height=130):
    return Table(800, 560, card_height=card_height).deal("9S", (400, 140)).deal("4H", (200, 392)).deal("7C", (600, 392))


def findings(picture, layout=LAYOUT):
    return check_sight(picture, shared_recogniser().read(picture), layout)


def test_a_good_view_is_ready():
    assert findings(dealt().picture) == []


def test_small_cards_ask_for_a_lower_camera():
    assert findings(dealt(card_height=56).picture)[0].startswith("Cards too small: lower the camera")


def test_a_dark_room_asks_for_a_lamp():
    assert "switch on a lamp" in findings(dealt().picture // 6)[0]


def test_glare_is_blamed_on_its_seat():
    picture = cv2.circle(dealt().picture, (720, 440), 70, (255, 255, 255), -1)
    assert findings(picture) == ["Glare at seat 2 (Ben): move the lamp or the camera to one side."]


def test_a_seat_at_the_edge_is_named():
    (finding,) = findings(dealt().picture, Layout((0.5, 0.25), (Seat("Ana", (0.02, 0.7)),)))
    assert finding.startswith("Cards at seat 1 (Ana) would leave the picture")


def test_stack_advice_follows_the_angle():
    assert "cannot be counted from overhead" in stack_advice(Table().stack("red red red", (200, 200), tilt=5).read())
    assert "often in doubt" in stack_advice(Table().stack("red red red", (200, 200), tilt=36).read())
    assert "can be counted from here" in stack_advice(Table().stack("red red red", (200, 200), tilt=55).read())
