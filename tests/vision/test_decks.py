"""Decks in other languages and colours, and cameras that mirror or slant them."""

import math
from itertools import count, islice, product

import cv2
import numpy as np
import pytest
from support.pictures import Table, card, names, shared_recogniser

from upcard.models.art.decks import HEIGHT, Deck
from upcard.vision.camera_model import CARD_LENGTH, CameraModel
from upcard.vision.geometry import Footprint
from upcard.vision.recognition.hints import Hints

HAND = ["8S", "AC", "JH", "KC", "QD", "QS"]


def decks(wanted, number=3):
    return list(islice(filter(wanted, (Deck(seed, varied=True) for seed in count())), number))


def letters(deck):
    return "".join(deck.glyphs[rank] for rank in "AJQK")


def is_black(deck):
    return deck.face(card("2S"))[HEIGHT // 2, 8, :3].max() < 99


def dealt(deck=None, hand=HAND):
    table = Table(600, 400, deck=deck, card_height=160)
    for name, at in zip(hand, product((110, 300, 490), (105, 295)), strict=False):
        table.deal(name, at, at[0] * 0.7 + at[1])
    return table


@pytest.mark.parametrize("language", ["1VDR", "ABDK", "ABVH"], ids=["French", "German", "Dutch"])
def test_other_languages_are_given_in_english(language):
    for deck in decks(lambda deck: letters(deck) == language):
        assert names(dealt(deck).read()) == HAND


def test_black_faces_are_read():
    for deck in decks(is_black):
        assert names(dealt(deck).read()) == HAND


def test_print_of_no_known_language_is_never_a_sure_card():
    for deck in decks(lambda deck: not set(letters(deck)) & set("AK1")):
        sure = [str(seen.card) for seen in dealt(deck).read().cards if seen.confidence > 0.9]
        assert sure == ["8S"]


def test_a_mirrored_picture_is_read_and_its_places_are_as_shown():
    hand = ["2C", "5D", "6C", "7H", "9S", "JS"]
    table = dealt(hand=hand)
    mirrored = shared_recogniser().read(cv2.flip(table.picture, 1))
    assert names(mirrored) == hand
    places = {seen.card: seen.at for seen in table.read().cards}
    assert all(math.dist((599 - seen.at[0], seen.at[1]), places[seen.card]) < 4 for seen in mirrored.cards)


def test_in_play_it_is_remembered_that_the_camera_mirrors():
    hints = Hints()
    shared_recogniser().read(cv2.flip(dealt(hand=["2C", "5D", "7H"]).picture, 1), hints=hints)
    for _ in range(3):
        shared_recogniser().read(cv2.flip(dealt(hand=["AH"]).picture, 1), hints=hints)
    assert hints.lettering.mirrored


def slanted(table, degrees):
    """The picture, and a camera so far off that its slant is the same everywhere."""
    squash = math.cos(math.radians(degrees))
    camera = CameraModel((0, 0), 1e6 * table.card_height, degrees * 1j, 1e6 * CARD_LENGTH * squash)
    return cv2.resize(table.picture, None, fx=1, fy=squash, interpolation=cv2.INTER_AREA), Hints(camera), squash


def test_sideways_cards_are_found_from_low_down():
    table = Table(600, 400, card_height=110)
    for name, at in zip(("7S", "10H", "4C", "JD", "2H", "8C"), product((110, 300, 490), (110, 290)), strict=True):
        table.deal(name, at, 90)
    picture, hints, _ = slanted(table, 55)
    sight = shared_recogniser().read_region(picture, (0, 0, 600, 600), table.deck.index_height * 110 / HEIGHT, hints)
    assert names(sight) == ["10H", "2H", "4C", "7S", "8C", "JD"]
    assert sum(len(seen.corners) for seen in sight.cards) >= 11


@pytest.mark.parametrize("degrees", [0, 35, 90])
def test_a_slanted_card_is_outlined(degrees):
    table = Table(400, 400).deal("7D", (200, 200), degrees)
    picture, hints, squash = slanted(table, 50)
    (seen,) = shared_recogniser().read_region(picture, (0, 0, 400, 400), 22, hints).cards
    half = complex(table.deck.width / HEIGHT, 1) * table.card_height / 2
    corners = np.array([half, half.conjugate(), -half, -half.conjugate()]) * np.exp(1j * math.radians(degrees))
    for scale, held in ((0.85, True), (1.15, False)):
        places = [(200 + scale * corner.real, (200 + scale * corner.imag) * squash) for corner in corners]
        assert list(map(Footprint.of_card(seen).holds, places)) == [held] * 4
