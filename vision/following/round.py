"""The cards of one round, and how far it has got."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import median

from upcard.engine import hands as worth
from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.order import in_legal_order
from upcard.vision.following.plan import Owner, Plan
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import CardTrack, PatchTrack, Track
from upcard.vision.geometry import dot
from upcard.vision.look import Cover, Look, Reach
from upcard.vision.sight import Point


class Round:
    def __init__(self, number: int, plan: Plan, began: float) -> None:
        self.number, self.plan, self.began = number, plan, began
        self.ruler = Ruler(1.0)
        self.cards: list[Dealt] = []
        self.hands: dict[str, list[Hand]] = {}
        self.betting: set[str] = set()  # the players who have put out a bet for this round
        self.backs: dict[Track, Owner] = {}
        self.patches: dict[PatchTrack, Owner] = {}
        self.dealers_seat: str | None = None  # a player who is dealing from their own seat
        self.joined_late = False
        self.resumed = False  # its start is known only from the log
        self.gap_at = -math.inf  # when cards or chips were last found to have moved unseen
        self.settling_from = math.inf  # when the dealer first paid or took a hand that had waited for the dealer's
        self.closed_at = math.inf
        self._hidden_beside: dict[CardTrack, tuple[float, float]] = {}  # from and until when a hand has lain there

    def of(self, owner: Owner) -> list[Dealt]:
        return sorted((card for card in self.cards if card.owner == owner), key=lambda card: card.since)

    def note_hands(self, look: Look, cards: Iterable[CardTrack]) -> None:
        """Is there a hand beside each card, where the next in a row would lie?"""
        for card in (card for card in cards if card.gone is None):
            if Cover.HIDDEN in (look.ground.cover(card.footprint.point(0, across)) for across in (-2.2, 2.2)):
                self._hidden_beside[card] = self._hidden_beside.get(card, (look.seconds,))[0], look.seconds
            else:
                self._hidden_beside.pop(card, None)

    @property
    def row_under_a_hand(self) -> bool:
        """One has lain beside a card of the dealer's for longer than a sweep takes."""
        spans = (self._hidden_beside.get(card.track, (0, 0)) for card in self.of(None) if card.track)
        return any(until - since > tuning.HELD for since, until in spans)

    def seat_dealer(self, player: str) -> None:
        """The cards at this seat are the dealer's."""
        self.dealers_seat = player
        self.backs = {back: None if owner == player else owner for back, owner in self.backs.items()}
        for card in self.of(player):
            card.owner = None

    def all_hands(self) -> list[Hand]:
        return [hand for hands in self.hands.values() for hand in hands]

    def live_hands(self) -> list[Hand]:
        return [hand for hand in self.all_hands() if hand.live]

    @property
    def dealer(self) -> Hand:
        """The up card first, whichever was dealt first."""
        cards = sorted(self.of(None), key=lambda card: card.face is None)
        if len(cards) > 1 and cards[0].face_down and cards[0].track and cards[1].track:
            cards[:2] = sorted(cards[:2], key=lambda card: card.trail[0][0])
        return Hand(0, in_legal_order(cards, 1, lambda faces: worth.dealer_must_draw(faces, self.plan.rules)))

    @property
    def ace_up(self) -> bool:
        return any(face.rank == "A" for face in self.dealer.faces[:1])

    @property
    def dealer_stands(self) -> bool:
        """Or should have: a card that is drawn to a soft total by mistake can bring it down again."""
        faces = self.dealer.faces
        return any(not worth.dealer_must_draw(faces[:held], self.plan.rules) for held in range(len(faces), 1, -1))

    @property
    def first_card(self) -> float:
        return min((card.since for card in self.cards), default=math.inf)

    @property
    def interrupted(self) -> bool:
        return self.gap_at >= self.first_card

    @property
    def dealt_at(self) -> float:
        """When the last player got a second card."""
        seats = [self.of(player) for player in self.hands]
        return max((cards[1].since if len(cards) > 1 else math.inf for cards in seats), default=math.inf)

    @property
    def dealt_by(self) -> float:
        """When the deal must have ended, going by the dealer's first card alone."""
        return min(card.since for card in self.of(None)) + tuning.DEAL_PASS * len(self.plan.players)

    @property
    def first_draw(self) -> float:
        return min((card.since for player in self.hands for card in self.of(player)[2:3]), default=math.inf)

    @property
    def turned_at(self) -> float:
        """When the dealer's hand began to be played."""
        shown = sorted(card.trail[0][0] for card in self.of(None) if card.track)
        position = 2 if self.plan.rules.hole_card == "open" else 1
        return shown[position] if len(shown) > position else math.inf

    @property
    def play_ended(self) -> float:
        """No stake is put out after this."""
        if self.plan.rules.hole_card == "open" and self.dealer_stands and self.turned_at == math.inf:
            last_card = max(card.since for card in self.cards)
            return last_card + tuning.STAKE_LAG if self.sweeping or self.closed_at < math.inf else math.inf
        return min(self.turned_at, self.closed_at)

    @property
    def decided(self) -> bool:
        """No hand is waiting for the dealer, or the dealer has played."""
        return bool(self.hands) and (len(self.dealer.faces) >= 2 or not self.live_hands())

    @property
    def is_spread(self) -> bool:
        """A deck was fanned out, not dealt: many cards lay in one place from the very start."""
        early = self.first_card + tuning.BRIEF
        opening = Counter(card.owner for card in self.cards if card.since < early and not card.face_down)
        return not (self.joined_late or self.resumed) and max(opening.values(), default=0) >= tuning.FAN

    @property
    def sweeping(self) -> bool:
        """The dealer has begun to gather the cards of a round that is decided."""
        if not (self.decided and self.cards):
            return False
        live = self.live_hands()
        since = self.turned_at if self.turned_at < math.inf else max(card.since for card in self.cards)
        played_out = self.turned_at < math.inf and (self.dealer_stands or not live)
        watched = self.all_hands() if played_out else live
        if self.dealer.gone is not None or any(self._disturbed(hand, since) for hand in watched):
            return True
        return not live and all(hand.gone is not None for hand in self.all_hands()) and len(self.dealer.faces) > 1

    @property
    def dealer_from(self) -> Point:
        """Where the dealing arm comes into the picture. A player's arm may bring a card too, from behind their seat."""
        mark, direction = self.plan.cards_at[self.dealers_seat], self.ruler.direction
        arms = ((card, card.track.brought.origin) for card in self.cards if card.track and card.track.brought)
        origins = [
            origin
            for card, origin in arms
            if card.owner is None or dot(direction(card.at, origin), direction(card.at, mark)) > -tuning.TOWARDS
        ]
        if len(origins) < 2:
            return mark
        return median(x for x, _ in origins), median(y for _, y in origins)

    def wants_card(self, owner: Owner) -> bool:
        if owner is None:
            return not self.dealer_stands
        if self.turned_at < math.inf:
            return bool(self.face_down(owner))
        return owner not in self.hands or any(not hand.finished for hand in self.hands[owner])

    def cleared(self, owner: Owner) -> bool:
        """This place had cards, and they have all left it."""
        hands = [self.dealer] if owner is None else self.hands.get(owner, [])
        return bool(hands) and all(hand.gone is not None or self._carried_off(hand) for hand in hands)

    def plays_from_the_hand(self, owner: Owner) -> bool:
        """They have picked up a live hand, and may still draw to it."""
        if owner is None or self.turned_at < math.inf or not self.dealer.faces or self.dealer.gone is not None:
            return False
        return any(hand.held and hand.live for hand in self.hands.get(owner, ()))

    def by_dealer(self, reach: Reach | None, at: Point) -> bool | None:
        """None: no arm was seen."""
        if reach is None:
            return None
        return dot(self.ruler.direction(at, reach.origin), self.ruler.direction(at, self.dealer_from)) > tuning.TOWARDS

    def is_empty(self, owner: Owner) -> bool:
        return self.cleared(owner) or not self.of(owner)

    def backs_of(self, owner: Owner) -> list[Track]:
        return [back for back, holder in self.backs.items() if holder == owner]

    def has_back(self, owner: Owner) -> bool:
        return any(back.believed for back in self.backs_of(owner))

    def back_shows(self, owner: Owner) -> bool:
        return any(back.showing for back in self.backs_of(owner))

    def face_down(self, owner: Owner) -> list[Dealt]:
        return [card for card in self.of(owner) if card.track is None]

    def hand_of(self, card: Dealt) -> Hand:
        return next((hand for hand in self.all_hands() if card in hand.cards), None) or self.dealer

    def namesakes(self, face: Card) -> list[Dealt]:
        """The cards of this name that are not in plain view where they were."""
        return [card for card in self.cards if card.track and card.track.card == face and not card.track.showing]

    def tracks(self) -> Iterable[CardTrack]:
        return (card.track for card in self.cards if card.track)

    def _disturbed(self, hand: Hand, since: float) -> bool:
        return (hand.gone is not None and hand.gone > since) or self._carried_off(hand, since)

    def _carried_off(self, hand: Hand, since: float | None = None) -> bool:
        """Its cards have been dragged well away since the dealer played."""
        then = self.turned_at if since is None else since
        lying = [card for card in hand.cards if card.track and (card.track.showing or card.track.hidden)]
        return bool(lying) and all(self.ruler.between(card.at, card.where(then)) > tuning.SLIDE for card in lying)
