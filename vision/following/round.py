"""One round as the leading account of its cards has it: all that the chips, the policies and the pictures read."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median

from upcard.vision.following import tuning
from upcard.vision.following.cards.account import NO_CARDS, Account
from upcard.vision.following.cards.arrivals import Correction, Scene
from upcard.vision.following.cards.order import in_legal_order
from upcard.vision.following.cards.suits import faces_by_deck
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.plan import Owner, Plan
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import CardTrack, PatchTrack, Track
from upcard.vision.look import Cover, Look
from upcard.vision.sight import Point

NEXT_IN_THE_ROW = 2.2  # half widths of a card, from its middle


class Round:
    """Times are infinite until they have come."""

    def __init__(self, number: int, plan: Plan, began: float) -> None:
        self.number, self.plan, self.began = number, plan, began
        self.ruler = Ruler(1.0)
        self.patches: dict[PatchTrack, Owner] = {}
        self.joined_late = False
        self.resumed = False  # its start is known only from the log
        self.gap_at = -math.inf  # when cards or chips were last found to have moved unseen
        self.closed_at = math.inf
        self.first_tracks: dict[str, Track] = {}  # of every card that has been shown, by its id
        self._hidden_beside: dict[CardTrack, tuple[float, float]] = {}  # from and until when a hand has lain there
        self.show([(0.0, Account({}, plan.rules))], {}, {})

    def show(
        self, ranked: Sequence[tuple[float, Account]], scene: Scene, corrections: Mapping[str, Correction]
    ) -> None:
        """Take the first of these accounts, and keep the others as its rivals."""
        least, account = ranked[0]
        self.account, self._scene, self._corrections = account, scene, corrections
        self.rivals = [(cost - least, rival) for cost, rival in ranked if rival.layout != account.layout]
        *players, self.dealer = self.hands_in(account)
        self.hands: dict[str, list[Hand]] = {}
        for hand in players:
            self.hands.setdefault(str(hand.owner), []).append(hand)
        self.cards = sorted(
            (card for hand in (*players, self.dealer) for card in hand.cards), key=lambda card: card.since
        )
        self.first_tracks |= {card.id: card.stays[0].track for card in self.cards if card.stays}
        self.backs = dict(account.backs)
        seats = [self.of(player) for player in self.hands]
        self.first_card = self.cards[0].since if self.cards else math.inf
        self.dealt_at = max((cards[1].since if len(cards) > 1 else math.inf for cards in seats), default=math.inf)
        self.first_draw = min((card.since for cards in seats for card in cards[2:3]), default=math.inf)
        self.turned_at, self.dealer_stands = account.turned_at, account.dealer_stands
        self.dealers_seat, self.sweeping = account.dealers_seat, account.is_sweeping(scene)

    def hands_in(self, account: Account) -> list[Hand]:
        """As the engine would be told them: the players' in playing order, then the dealer's."""
        if not account.lying:  # backs alone may be a deck, or a shuffle
            return [NO_CARDS]
        faces = faces_by_deck(account.cards, account.rules.decks)
        hands = []
        for hand in (hand for owner in account.marks for hand in account.of(owner)):
            cards = [replace(card, face=faces[card.id]) if card.id in faces else card for card in hand.cards]
            cards = [card for card in map(self._corrected, cards) if card and self._is_told(card, hand, account)]
            left = hand.departure(self._scene)
            order = in_legal_order(cards, hand.owner, account.rules)
            hands.append(
                replace(hand, cards=tuple(order), gone=left and left.seconds, held=self._is_held(hand, account))
            )
        return [hand for hand in hands if hand.cards or hand.owner is None]

    def of(self, owner: Owner) -> list[Dealt]:
        return [card for card in self.cards if card.owner == owner]

    def all_hands(self) -> list[Hand]:
        return [hand for hands in self.hands.values() for hand in hands]

    def live_hands(self) -> list[Hand]:
        return [hand for hand in self.all_hands() if hand.live]

    def hand_of(self, card: Dealt) -> Hand:
        return next((hand for hand in self.all_hands() if card in hand.cards), self.dealer)

    def face_down(self, owner: Owner) -> list[Dealt]:
        return [card for card in self.of(owner) if card.track is None]

    def tracks(self) -> Iterable[CardTrack]:
        return (card.track for card in self.cards if card.track)

    @property
    def ace_up(self) -> bool:
        return any(face.rank == "A" for face in self.dealer.faces[:1])

    @property
    def interrupted(self) -> bool:
        return self.gap_at >= self.first_card

    @property
    def play_ended(self) -> float:
        """No stake is put out after this."""
        if self.plan.rules.hole_card == "open" and self.dealer_stands and self.turned_at == math.inf:
            return self.cards[-1].since + tuning.STAKE_LAG if self.sweeping or self.closed_at < math.inf else math.inf
        return min(self.turned_at, self.closed_at)

    @property
    def decided(self) -> bool:
        """No hand is waiting for the dealer, or the dealer has played."""
        return bool(self.hands) and (len(self.dealer.faces) >= 2 or not self.live_hands())

    @property
    def dealer_from(self) -> Point:
        """Where the dealing arm comes into the picture. A player's arm may bring a card too, from behind their seat."""
        dealt = ((card.owner, card.stays[0]) for card in self.cards if card.stays and not card.face_down)
        arms = (stay.track.brought for owner, stay in dealt if self.account.by_dealer(stay.arm, owner) is not False)
        if len(origins := [arm.origin for arm in arms if arm]) < 2:
            return self.plan.cards_at[self.dealers_seat]
        return median(x for x, _ in origins), median(y for _, y in origins)

    def is_by_a_hand(self, at: Point) -> bool:
        return bool(self._owners_near(at))

    def _owners_near(self, at: Point) -> list[Owner]:
        """Those whose mark or cards are within a card's reach of here, the nearest first."""
        places = [(None if owner == self.dealers_seat else owner, mark) for owner, mark in self.plan.cards_at.items()]
        places += [(card.owner, card.at) for card in self.cards if not card.absence(self._scene)]
        distances = sorted(
            ((self.ruler.between(at, place), owner) for owner, place in places), key=lambda each: each[0]
        )
        return [owner for distance, owner in distances if distance < tuning.LANDING]

    def note_unread(self, look: Look, patches: Iterable[PatchTrack], cards: Iterable[CardTrack]) -> None:
        """Where a card may lie that no look has read: in a patch by a hand, or under fingers in the dealer's row."""
        for patch in () if self.sweeping else patches:
            if patch.seen_at == look.seconds and patch not in self.patches and patch.since >= self.began:
                self.patches |= dict.fromkeys([patch], owners[0]) if (owners := self._owners_near(patch.at)) else {}
        players = {card.track for card in self.cards if card.owner is not None}
        for track in (track for track in cards if track.gone is None and track not in players):
            beside = (track.footprint.point(0, across) for across in (-NEXT_IN_THE_ROW, NEXT_IN_THE_ROW))
            if Cover.HIDDEN in map(look.ground.cover, beside):
                self._hidden_beside[track] = self._hidden_beside.get(track, (look.seconds,))[0], look.seconds
            else:
                self._hidden_beside.pop(track, None)

    @property
    def row_under_a_hand(self) -> bool:
        """One has lain beside a card of the dealer's for longer than a sweep takes."""
        spans = (self._hidden_beside.get(track, (0, 0)) for card in self.dealer.cards for track in card.tracks[-1:])
        return any(until - since > tuning.HELD for since, until in spans)

    def _corrected(self, card: Dealt) -> Dealt | None:
        if (given := self._corrections.get(card.id)) is None:
            return card
        return None if given.struck else replace(card, face=given.face, pinned=True) if given.face else card

    def _is_told(self, card: Dealt, hand: Hand, account: Account) -> bool:
        """The hole card is assumed once everyone has theirs. A card that is never turned cannot save a bust."""
        if card.face:
            return True
        if hand.owner is None:
            seen = any(owner is None and back.since >= card.since for back, owner in account.backs)
            return seen or account.is_in_play or (account.is_dealt and bool(account.hands))
        return not (hand.bust and self.closed_at < math.inf)

    def _is_held(self, hand: Hand, account: Account) -> bool:
        """Its first cards left before the dealer played, and not by the dealer's arm.

        Where no arm was seen, it is enough that another live hand has gone the same way, or that this one drew on.
        """
        left = replace(hand, cards=hand.cards[:2]).departure(self._scene)
        if hand.owner is None or left is None or left.seconds > account.turned_at:
            return False
        if (by_dealer := account.by_dealer(left.arm, hand.owner)) is not None:
            return not by_dealer
        others = (other.departure(self._scene) for other in account.hands if other.live and other.owner != hand.owner)
        lifted = len(hand.cards) <= 2 and any(each and each.seconds < account.turned_at for each in others)
        return lifted or hand.cards[-1].since > left.seconds
