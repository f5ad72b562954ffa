"""One account of a round: who holds which cards. It is immutable, and each move gives a new one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from upcard.engine import hands as worth
from upcard.engine.rules import Rules
from upcard.vision.following.cards.arrivals import Arrival, Scene
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.plan import Owner
from upcard.vision.following.tracks import Track

FROM_THE_DEALER, FROM_THE_PLAYER = 0.25, -0.3  # cosines, between an arm and the line from a seat to the dealer
NO_CARDS = Hand(None)


@dataclass(frozen=True, eq=False)
class Account:
    marks: Mapping[Owner, complex]  # the players in playing order, then the dealer
    rules: Rules
    face_up: int = 2  # how many of each player's first two cards are dealt so
    dealers_seat: str | None = None  # a player who deals from their own seat, whose mark is then the dealer's
    hands: tuple[Hand, ...] = ()  # the players', and each seat's in playing order
    dealer: Hand = NO_CARDS  # the up card first
    backs: tuple[tuple[Track, Owner], ...] = ()
    strays: frozenset[Track] = frozenset()  # cards that lie on the table and are not of this round
    next_round: tuple[Arrival, ...] = ()

    def of(self, owner: Owner) -> list[Hand]:
        return [self.dealer] if owner is None else [hand for hand in self.hands if hand.owner == owner]

    def with_hand(self, old: Hand | None, *new: Hand) -> "Account":
        """The `new` hands in the place of the `old`, or after all the others."""
        if old is self.dealer:
            return replace(self, dealer=new[0] if new else NO_CARDS)
        position = self.hands.index(old) if old else len(self.hands)
        return replace(self, hands=(*self.hands[:position], *new, *self.hands[position + 1 :]))

    def with_card(self, hand: Hand, old: Dealt | None, *new: Dealt) -> "Account":
        """The `new` card in the place of the `old`, or after all the others in that hand."""
        position = hand.cards.index(old) if old else len(hand.cards)
        cards = (*hand.cards[:position], *new, *hand.cards[position + 1 :])
        return self.with_hand(hand, *[replace(hand, cards=cards)] * bool(cards))

    @cached_property
    def cards(self) -> list[Dealt]:
        return [card for hand in (*self.hands, self.dealer) for card in hand.cards]

    @cached_property
    def lying(self) -> dict[Track, tuple[Hand, Dealt]]:
        """Each card that has shown, by the last place in which it did."""
        hands = (*self.hands, self.dealer)
        return {card.stays[-1].track: (hand, card) for hand in hands for card in hand.cards if card.stays}

    @cached_property
    def layout(self) -> tuple[tuple[Owner, tuple[tuple[str, bool], ...]], ...]:
        """Accounts that share this tell the engine the same."""
        hands = (hand for owner in self.marks for hand in self.of(owner))
        return tuple((hand.owner, tuple((card.id, bool(card.stays)) for card in hand.cards)) for hand in hands)

    @cached_property
    def last_card(self) -> float:
        """When the last was dealt or turned."""
        return max((card.shown_at if card.stays else card.since for card in self.cards), default=-math.inf)

    @cached_property
    def last_draw(self) -> Dealt | None:
        """A player's."""
        draws = (card for hand in self.hands for card in hand.cards[1 if hand.split else 2 :])
        return max(draws, key=lambda card: card.since, default=None)

    @cached_property
    def is_dealt(self) -> bool:
        return bool(self.dealer.faces) and all(hand.split or len(hand.cards) > 1 for hand in self.hands)

    @cached_property
    def turned_at(self) -> float:
        """When the dealer's hand began to be played."""
        position = 2 if self.rules.hole_card == "open" else 1
        return self.dealer.cards[position].shown_at if len(self.dealer.cards) > position else math.inf

    @property
    def is_in_play(self) -> bool:
        return self.last_draw is not None or self.turned_at < math.inf

    @cached_property
    def dealer_stands(self) -> bool:
        """Or should have: a card that is drawn to a soft total by mistake can bring it down again."""
        faces = self.dealer.faces
        return any(not worth.dealer_must_draw(faces[:held], self.rules) for held in range(len(faces), 1, -1))

    @cached_property
    def waits_for_dealer(self) -> bool:
        """Some hand is live, or may be among face-down ones that have gone unseen."""
        return any(hand.live for hand in self.hands) or not self.hands

    def is_sweeping(self, scene: Scene) -> bool:
        """The dealer has played, or need not, and cards have left since."""
        open_and_done = self.rules.hole_card == "open" and self.dealer_stands
        played = self.turned_at if self.turned_at < math.inf or not open_and_done else self.last_card
        if played == math.inf:
            return not self.waits_for_dealer and self.dealer.departure(scene) is not None
        played_out = self.turned_at < math.inf and (self.dealer_stands or not self.waits_for_dealer)
        watched = (hand for hand in (*self.hands, self.dealer) if played_out or hand.live or hand is self.dealer)
        departures = ((hand, left) for hand in watched if (left := hand.departure(scene)) and left.seconds > played)
        # With the dealer's cards open, a hand that its player picks up may still be drawn to.
        return any(
            self.turned_at < math.inf or self.by_dealer(left.arm, hand.owner) is not False for hand, left in departures
        )

    def by_dealer(self, arm: complex, owner: Owner) -> bool | None:
        """Was an arm at this seat the dealer's? None: there is no telling."""
        line = self.marks[None] - self.marks.get(owner, self.marks[None])
        cosine = (arm * line.conjugate()).real / (abs(line) or 1)
        return True if cosine > FROM_THE_DEALER else False if cosine < FROM_THE_PLAYER else None
