"""Small drawn tables for tests of the recogniser."""

from functools import cache
from random import Random

from upcard.engine.cards import Card
from upcard.models.art.chips import ChipSet
from upcard.models.art.decks import HEIGHT, Deck
from upcard.models.art.paint import lay, placing
from upcard.models.art.stacks import draw_stack
from upcard.models.art.surfaces import felt
from upcard.vision.recogniser import Recogniser


def card(name):
    return Card(name[:-1], name[-1])


def names(sight):
    return sorted(str(seen.card) for seen in sight.cards)


@cache
def shared_recogniser():
    return Recogniser()


def deck_with(jumbo=False, four_corners=False, skip=0):
    decks = (Deck(seed) for seed in range(500))
    matching = (deck for deck in decks if (deck.jumbo, deck.four_corners) == (jumbo, four_corners))
    return next(deck for number, deck in enumerate(matching) if number == skip)


class Table:
    def __init__(self, width=480, height=360, deck=None, card_height=130, chips=1, seed=1):
        self.rng = Random(seed)
        self.picture = felt(self.rng, width, height)
        self.deck, self.chip_set, self.card_height = deck or deck_with(), ChipSet(chips), card_height

    def deal(self, name, at, degrees=0):
        """`name` is a card, or "back"."""
        return self.put(self.deck.back() if name == "back" else self.deck.face(card(name)), at, degrees)

    def put(self, sprite, at, degrees=0, scale=None):
        middle = sprite.shape[1] / 2, sprite.shape[0] / 2
        lay(self.picture, sprite, placing(middle, at, degrees, scale or self.card_height / HEIGHT), 0.3)
        return self

    def stack(self, colours, at, tilt=0, diameter=60):
        stack = draw_stack([self.chip_set.chip(colour) for colour in colours.split()], diameter, tilt, self.rng)
        lay(self.picture, stack.sprite, placing(stack.base, at, 0, stack.scale), 0.3)
        return self

    def read(self):
        return shared_recogniser().read(self.picture)
