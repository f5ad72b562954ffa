"""Films a served night onto its tape, standing in for both the camera and the watcher."""

import numpy as np

from upcard.api.live.tape import Taper
from upcard.vision.capture import Frame
from upcard.vision.layout import Layout, Seat
from upcard.vision.watcher import Mark

WIDTH, HEIGHT = 640, 360
PLACES = {"dealer": (0.5, 0.2), "Ana": (0.7, 0.65), "Ben": (0.3, 0.65)}
FELT, WHITE = (60, 110, 30), (255, 255, 255)


class Filming:
    layout = Layout(PLACES["dealer"], (Seat("Ana", PLACES["Ana"]), Seat("Ben", PLACES["Ben"])))

    def __init__(self, host):
        self.host, self.lying, self.seconds = host, [], 0.0
        self.restart()

    def restart(self):
        current = self.host.site.session.writer.current
        self.folder = current.album.folder
        self.taper = Taper(self.folder, len(current.renames))

    def marks(self):
        return tuple(self.lying)

    def frame(self, held=None, colour=WHITE, events=()):
        """One frame, in which a hand may hold a card at `held`."""
        picture = np.full((HEIGHT, WIDTH, 3), FELT, np.uint8)
        for at, paint in [*((mark.at, WHITE) for mark in self.lying), *([(held, colour)] if held else [])]:
            x, y = round(at[0] * WIDTH), round(at[1] * HEIGHT)
            picture[max(y - 20, 0) : y + 20, max(x - 14, 0) : x + 14] = paint
        self.seconds += 0.3
        self.taper.see(Frame(picture, self.seconds), self, self.host.site.session.writer.current.view, events)

    def lay(self, owner, kind, label):
        x, y = PLACES[owner]
        y += 0.22 * (kind == "chips")
        x += 0.05 * sum(mark.owner == owner and mark.at[1] == y for mark in self.lying)
        self.frame(held=(0.1, 0.9))
        self.lying.append(Mark(kind, (x, y), 0.06, label, owner, True))
        self.frame()
        return self.lying[-1]

    def deal(self, owner, cards):
        for card in cards.split():
            self.host.deal(None if owner == "dealer" else owner, card)
            self.lay(owner, *(("back", "") if card == "?" else ("card", card)))

    def overpay_ana(self):
        """Her 7-7-7 is paid as a blackjack. Returns the call."""
        self.host.act({"type": "bet_placed", "round": 1, "player": "Ana", "amount": 10})
        self.lay("Ana", "chips", "10")
        self.deal("Ana", "7S 7H 7D")
        self.deal("Ben", "KS 9H")
        self.deal("dealer", "10C 8D")
        self.lay("Ana", "chips", "15")
        [call] = self.host.act({"type": "paid", "round": 1, "player": "Ana", "amount": 15})["round"]["calls"]
        return call
