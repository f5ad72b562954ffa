"""A card of the round, and a hand of them. Both are immutable, so rival accounts can share them."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from upcard.engine import hands as worth
from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.cards.arrivals import Absence, Arrival, Scene
from upcard.vision.following.plan import Owner
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import degrees_between
from upcard.vision.sight import Point

SIDEWAYS = 58.0  # degrees


@dataclass(frozen=True, eq=False)
class Dealt:
    id: str  # the same in every account that has this card
    owner: Owner
    since: float
    landed: Point  # in the picture
    place: complex  # on the table, where it last lay in play
    face: Card | None = None
    stays: tuple[Arrival, ...] = ()  # each place in which its face has shown
    face_down: bool = False  # as it was dealt
    axis: Point | None = None  # along its length
    swept: Absence | None = None  # when it left its hand for a heap
    pinned: bool = False  # the host has given its face

    @cached_property
    def tracks(self) -> list[CardTrack]:
        return [stay.track for stay in self.stays if isinstance(stay.track, CardTrack)]

    @property
    def track(self) -> CardTrack | None:
        return self.tracks[-1] if self.stays else None

    @property
    def at(self) -> Point:
        return self.stays[-1].track.at if self.stays else self.landed

    @property
    def shown_at(self) -> float:
        return self.stays[0].seconds if self.stays else math.inf

    @property
    def noticed(self) -> float:
        """White on white, it may have landed at any time from `since` until then."""
        return self.stays[0].track.first_seen if self.stays and not self.face_down else -math.inf

    def where(self, seconds: float) -> Point:
        return next((stay.track.at for stay in reversed(self.stays) if stay.seconds <= seconds), self.landed)

    def absence(self, scene: Scene) -> Absence | None:
        return self.swept or (scene.get(self.stays[-1].track) if self.stays else None)

    def lies_across(self, other: "Dealt", degrees: float = SIDEWAYS) -> bool:
        return bool(self.axis and other.axis and degrees_between(self.axis, other.axis) > degrees)


@dataclass(frozen=True, eq=False)
class Hand:
    owner: Owner
    cards: tuple[Dealt, ...] = ()
    number: int = 0
    parent: int = 0
    split: bool = False
    # As the table lies now. Only the hands of a Round have these.
    gone: float | None = None
    held: bool = False  # its player has picked up some of it

    @cached_property
    def faces(self) -> list[Card]:
        return [card.face for card in self.cards if card.face]

    @property
    def shown(self) -> bool:
        return len(self.faces) == len(self.cards)

    @cached_property
    def bust(self) -> bool:
        return worth.is_bust(self.faces)

    @cached_property
    def natural(self) -> bool:
        return self.shown and worth.is_natural(self.faces, split=self.split)

    @property
    def live(self) -> bool:
        """Its result waits on the dealer's hand."""
        return not (self.bust or self.natural)

    @property
    def ends_sideways(self) -> bool:
        return len(self.cards) == 3 and all(map(self.cards[2].lies_across, self.cards[:2]))

    def departure(self, scene: Scene) -> Absence | None:
        """How it left the table, if it has. A buried card may never be seen to go, so the others decide."""
        last = None
        for card in self.cards:
            if (absence := card.absence(scene)) is None:
                if card.stays:
                    return None
            elif absence.gone and (last is None or absence.seconds > last.seconds):
                last = absence
        return last


def may_be_two_hands(hand: Hand, ruler: Ruler, until: float) -> bool:
    """It has drawn, and two cards of one value lay apart in it as play ended, or one has yet to be seen."""
    places = [(card.face.value, card.where(until)) for card in hand.cards if card.face]
    apart = (one == other and ruler.between(a, b) > tuning.APART for (one, a), (other, b) in combinations(places, 2))
    return len(hand.cards) > 2 and (not hand.shown or any(apart))
