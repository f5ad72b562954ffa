"""Looks at a few cards, written out one by one for a real tracker."""

from upcard.engine.cards import RANKS, SUITS, read_card
from upcard.vision.following.tracker import Tracker
from upcard.vision.following.tracks import lying
from upcard.vision.look import Cover, Look, Reach
from upcard.vision.sight import Corner, SeenCard, Sight

TOP, BOTTOM = 1, -1


def seen(name, x=0, y=0, ends=(TOP, BOTTOM), confidence=0.99):
    """An upright card 100 pixels long."""
    card = read_card(name)
    ranks = tuple(float(rank == card.rank) for rank in RANKS)
    suits = tuple(float(suit == card.suit) for suit in SUITS)
    corners = (
        Corner(
            (x - 28 * end, y - 43 * end),
            (x - 28 * end, y - 23 * end),
            (x, y),
            ((0, 50 * end), (35 * end, 0)),
            ranks,
            suits,
            0.95,
        )
        for end in ends
    )
    return SeenCard(card, confidence, (x, y), tuple(corners))


class Table:
    def __init__(self):
        self.tracker, self.seconds, self.changed_at, self.covered = Tracker(), 10.0, 0.0, Cover.KNOWN
        self.read_from = -200

    def show(self, *cards, after=0.35, dealt=False, held=False):
        self.seconds += after
        self.changed_at = self.seconds if dealt else self.changed_at
        self.covered = Cover.HIDDEN if held else Cover.KNOWN
        self.tracker.update(Look(self.seconds, Sight(cards), self, 100), twins=True)
        return self

    def deal(self, *cards, after=1.5):
        return self.show(*cards, after=after, dealt=True).show(*cards)

    def names(self):
        return [str(track.card) for track in lying(self.tracker.cards)]

    def was_read(self, at):
        return at[0] > self.read_from

    def cover(self, at):
        return self.covered

    def changed(self, at):
        return self.changed_at

    def last_reach(self, at):
        return Reach(self.changed_at, (0, 0))
