from upcard.engine.cards import Card
from upcard.vision.recognition.context import of_the_set, on_the_table
from upcard.vision.sight import ChipStack, Corner, SeenCard

CARD = SeenCard(Card("A", "S"), 0.99, (0, 0), (Corner((-26, -44), (-26, -24), (0, 0), (), (), 0.99),))


def chip(x, radius=22, confidence=0.999, tilt=10):
    return ChipStack((x, 0), radius, ("red",), confidence, True, tilt)


def kept(*chips, cards=(CARD,)):
    return [stack.at[0] for stack in on_the_table(chips, cards, ())]


def test_an_ornament_on_a_card_is_no_chip_but_a_plain_chip_there_is():
    assert kept(chip(0, confidence=0.9), chip(200, confidence=0.9)) == [200]
    assert kept(chip(0)) == [0]


def test_from_overhead_smaller_chips_are_off_the_table_however_many_they_are():
    assert kept(chip(200), *(chip(x, radius=15) for x in (400, 440, 480))) == [200]


def test_at_an_angle_far_chips_may_be_smaller():
    assert kept(chip(200, tilt=50), chip(400, radius=15, tilt=55), cards=()) == [200, 400]


def test_a_doubtful_chip_is_borne_out_by_one_of_its_size_beside_it():
    assert kept(chip(200), chip(250, confidence=0.3), chip(900, confidence=0.3)) == [200, 250]


def test_a_set_of_small_chips_is_still_read():
    assert kept(chip(200, radius=12), chip(240, radius=12)) == [200, 240]


def test_a_faint_suspect_is_a_chip_only_if_it_is_just_the_size_of_the_set():
    suspects = chip(0, confidence=0.3), chip(100, radius=26, confidence=0.3), chip(200, confidence=0.1)
    assert [stack.at[0] for stack in of_the_set(suspects, 22)] == [0]
