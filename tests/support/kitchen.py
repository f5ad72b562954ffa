"""A practice round on a table of any shape, as a real lens standing anywhere would report it."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np
from support.pinhole import SIZE, Pinhole

from upcard.vision.layout import Layout, Seat
from upcard.vision.setting_up.practice import Practice
from upcard.vision.sight import Back, Sight

BLANK = np.full((SIZE[1], SIZE[0], 3), 120, np.uint8)
BET, PILE = 100, 205  # millimetres behind a seat's cards


@dataclass(frozen=True)
class Stand:
    """Millimetres, with the dealer's cards at nought and the players towards -y. `side` is degrees round the table."""

    height: float = 600
    back: float = 400 + 250  # from what it is aimed at: as in the recipe, the middle player's cards
    aim: complex = -250j
    side: float = 0
    focal: float = 1400

    @property
    def lens(self):
        tilt = math.degrees(math.atan2(self.back, self.height))
        return Pinhole(tilt, 0, self.focal, math.hypot(self.back, self.height))

    def relative(self, place):
        turned = (place - self.aim) * cmath.rect(1, math.radians(self.side))
        return turned.real, turned.imag

    def fractions(self, place):
        return tuple(np.divide(self.lens.project(*self.relative(place)), SIZE).tolist())


def row(players, apart=220):
    """Each seat's cards and the way to its player, from the dealer's left."""
    offsets = [apart * (seat - (players - 1) / 2) for seat in range(players)]
    return [(x - 1j * (250 - x * x / 3000), cmath.rect(1, x / 1500) * -1j) for x in offsets]


def ring(players, radius=290):
    ways = [1j * cmath.rect(1, math.tau * seat / (players + 1)) for seat in range(1, players + 1)]
    return [(radius * (way - 1j), way) for way in ways]


class Kitchen:
    def __init__(self, seats, stand=None):
        self.seats, self.stand = seats, stand or Stand()

    def card(self, place, way=1j):
        return self.stand.lens.card(*self.stand.relative(place), math.degrees(cmath.phase(way)) + self.stand.side - 90)

    def back(self, place):
        x, y = self.stand.lens.project(*self.stand.relative(place))
        return Back((x, y), (int(x - 40), int(y - 40), int(x + 40), int(y + 40)), 0.99)

    def column(self, place, chips=1):
        x, y = self.stand.relative(place)
        top = self.stand.lens.project(x, y, up=3.3 * chips)
        return replace(self.stand.lens.chip(x, y), at=top, colours=("red",) * chips)

    def pile(self, place, way, chips=6):
        return [self.column(place + 45j * way * column, chips) for column in (-1, 0, 1)]

    def sight(self, dealt=None, dealer=True, hole_card=True, chips=True, piles=True):
        """`dealt` is the seats that have a bet and cards: by default, all."""
        playing = [seat for number, seat in enumerate(self.seats) if dealt is None or number in dealt]
        cards = [self.card(at + step * way, way) for at, way in playing for step in (-15 + 20j, 0)]
        backs = [self.back(300 + 150j), *[self.back(-68)] * (dealer and hole_card)]
        stacks = [self.column(at + BET * way) for at, way in playing]
        if piles:
            stacks += [stack for at, way in self.seats for stack in self.pile(at + PILE * way, way)]
            stacks += self.pile(-280 + 150j, 1j, 14)  # the bank
        things = [*cards, *[self.card(0)] * dealer], backs, stacks * chips
        return Sight(*(tuple(each for each in kind if _in_view(each.at)) for kind in things))

    def layout(self):
        at = self.stand.fractions
        seats = (Seat(name, at(c), at(c + BET * way)) for name, (c, way) in zip("ABCDEFG", self.seats, strict=False))
        return Layout(at(0), tuple(seats))


def practised(*sights, times=3, practice=None, picture=BLANK):
    practice = practice or Practice()
    for sight in sights:
        for _ in range(times):
            practice.see(picture, sight)
    return practice


def _in_view(at):
    return 0 <= at[0] < SIZE[0] and 0 <= at[1] < SIZE[1]
