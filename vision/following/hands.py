"""A seat's cards, sorted into hands: which were split, and which card went to which hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from upcard.engine import hands as worth
from upcard.engine.cards import Card
from upcard.vision.following import tuning
from upcard.vision.following.card_parts import alike
from upcard.vision.following.ids import derived_id
from upcard.vision.following.order import in_legal_order
from upcard.vision.following.plan import Owner
from upcard.vision.following.ruler import Ruler
from upcard.vision.following.tracks import CardTrack
from upcard.vision.geometry import degrees_between
from upcard.vision.sight import Point


@dataclass(eq=False)
class Dealt:
    """One card of the round. Its track is replaced if it is picked up and put down again."""

    owner: Owner
    since: float
    landed: Point
    track: CardTrack | None = None  # None: face down
    face_down: bool = False  # as it was dealt
    id: str = field(init=False)
    axis: Point | None = None  # along its length, as it was last laid in play
    earlier_trail: list[tuple[float, Point]] = field(default_factory=list)
    earlier_track: CardTrack | None = None
    noticed: float = -math.inf  # white on white, a card may have landed at any time from `since` until then
    held: bool = False  # its player has picked it up, and may put it back
    first_read: Card | None = None  # if it was dealt face up
    glimpsed: Card | None = None  # what it read as when it was turned, before it was lost again
    face_by_deck: Card | None = None  # the shoe holds no more of the suit that it reads as
    given_face: Card | None = None  # by the host
    given_hand: int | None = None  # by the host, or by the log of a round that was resumed

    def __post_init__(self) -> None:
        self.id = derived_id(self.owner, float(self.since), *map(float, self.landed))

    @property
    def face(self) -> Card | None:
        return self.given_face or ((self.face_by_deck or self.track.card) if self.track else None)

    @property
    def at(self) -> Point:
        return self.track.at if self.track else self.landed

    @property
    def gone(self) -> float | None:
        return self.track.gone if self.track else None

    @property
    def trail(self) -> list[tuple[float, Point]]:
        return self.earlier_trail + (self.track.trail if self.track else [])

    @property
    def shown_at(self) -> float:
        """When its face came into view."""
        return self.trail[0][0] if self.track else math.inf

    def where(self, seconds: float) -> Point:
        return next((at for moved, at in reversed(self.trail) if moved <= seconds), self.landed)

    def moved_at(self, seconds: float) -> bool:
        """It was found in a new place at about that time."""
        return any(abs(moved - seconds) < tuning.PASSING for moved, _ in self.trail[1:])

    def lies_across(self, other: "Dealt", degrees: float = tuning.SIDEWAYS) -> bool:
        return bool(self.axis and other.axis and degrees_between(self.axis, other.axis) > degrees)

    def could_be(self, track: CardTrack) -> bool:
        """It left its place just as that one appeared."""
        old = self.track
        if old is None or old is track or old.showing or not alike(old.card, track.card):
            return False
        in_time = old.gone is None or track.since - old.gone < tuning.CARRY
        return in_time and old.seen_at <= track.since + tuning.TOGETHER

    def follow(self, track: CardTrack) -> None:
        """The same card has turned up elsewhere."""
        if self.track:
            track.inherit(self.track)
            self.track.gone = self.track.gone or track.since
        self.earlier_trail, self.earlier_track, self.track, self.held = self.trail, self.track, track, False

    def forget_move(self) -> None:
        """What was taken for it in a new place was a misreading. That says nothing against where it lay before."""
        if self.earlier_track and self.earlier_track.seen_well:
            self.earlier_trail = self.earlier_trail[: -len(self.earlier_track.trail)]
            self.track, self.earlier_track = self.earlier_track, None


@dataclass(eq=False)
class Hand:
    number: int
    cards: list[Dealt]
    parent: int = 0
    split: bool = False
    doubled: bool = False

    @property
    def faces(self) -> list[Card]:
        return [face for card in self.cards if (face := card.face)]

    @property
    def shown(self) -> bool:
        return all(card.face for card in self.cards)

    @property
    def held(self) -> bool:
        return any(card.held for card in self.cards)

    @property
    def is_pair(self) -> bool:
        return len(self.faces) == len(self.cards) == 2 and self.faces[0].value == self.faces[1].value

    @property
    def bust(self) -> bool:
        return worth.is_bust(self.faces)

    @property
    def after_bust(self) -> list[Dealt]:
        """The cards that were drawn when everyone could see that it had bust."""

        def on_view(seconds: float) -> list[Card]:
            return [card.face for card in self.cards if card.face and card.track and card.trail[0][0] < seconds]

        drawn = (card for card in self.cards if not card.face_down) if self.bust else ()
        return [card for card in drawn if worth.is_bust(on_view(card.since - tuning.TOGETHER))]

    @property
    def natural(self) -> bool:
        return self.shown and worth.is_natural(self.faces, split=self.split)

    @property
    def live(self) -> bool:
        """Its result waits on the dealer's hand."""
        return not (self.bust or self.natural)

    @property
    def finished(self) -> bool:
        return self.natural or self.doubled or worth.hard_total(self.faces) >= 21

    @property
    def gone(self) -> float | None:
        """When it left the table. A buried card may never be seen to go, so the ones that showed decide."""
        tracks = [card.track for card in self.cards if card.track]
        if any(track.gone is None and (track.showing or track.hidden) for track in tracks):
            return None
        times = [track.gone for track in tracks if track.gone is not None]
        return max(times) if times and 2 * len(times) >= len(tracks) else None

    @property
    def ends_sideways(self) -> bool:
        return len(self.cards) == 3 and all(map(self.cards[2].lies_across, self.cards[:2]))


def arrange(cards: Sequence[Dealt], ruler: Ruler, stakes: int | None, until: float) -> list[Hand]:
    """The hands in playing order.

    `cards` are in order of arrival, `stakes` is how many further stakes were put out (None if chips are not read),
    and nothing that happens to the cards after `until` is play.
    """
    hands: list[Hand] = []
    for position, card in enumerate(cards):
        if card.given_hand is not None:
            given = next((hand for hand in hands if hand.number == card.given_hand), None)
            if given is None:
                hands.append(Hand(card.given_hand, [card]))
            else:
                given.cards.append(card)
        elif not hands:
            hands.append(Hand(0, [card]))
        else:
            hand = _resplit_from(card, hands, ruler) or min(hands, key=lambda h: _distance(card, h, ruler))
            staked = None if stakes is None else stakes >= len(hands)
            later = cards[position + 1 :]
            if len(hand.cards) == 1 and _was_split(hand, card, later, ruler, staked, until):
                hands.insert(hands.index(hand) + 1, Hand(max(h.number for h in hands) + 1, [card], hand.number))
            else:
                hand.cards.append(card)
        for hand in hands:
            hand.split = len(hands) > 1
    for hand in hands:
        hand.cards = in_legal_order(hand.cards, 2, lambda faces: worth.hard_total(faces) < 21)
    _put_in_playing_order(hands)
    return hands


def may_be_two_hands(hand: Hand, ruler: Ruler, until: float) -> bool:
    """It has drawn, and two cards of one value lay apart in it as play ended, or one has yet to be seen."""
    places = [(card.face.value, card.where(until)) for card in hand.cards if card.face]
    apart = (one == other and ruler.between(a, b) > tuning.APART for (one, a), (other, b) in combinations(places, 2))
    return len(hand.cards) > 2 and (not hand.shown or any(apart))


def _resplit_from(card: Dealt, hands: Sequence[Hand], ruler: Ruler) -> Hand | None:
    """A card that is first seen clear of every hand belongs with the split card that it pairs, however far that is."""
    lying = (other.where(card.since) for hand in hands for other in hand.cards)
    if card.face is None or any(ruler.between(card.landed, at) < tuning.APART for at in lying):
        return None
    return next((hand for hand in hands if [face.value for face in hand.faces] == [card.face.value]), None)


def _distance(card: Dealt, hand: Hand, ruler: Ruler) -> float:
    """A card is laid on the last card of its hand, and across it only for a double."""
    last, nearest = hand.cards[-1], min(ruler.between(card.landed, other.where(card.since)) for other in hand.cards)
    distance = (nearest + 2 * ruler.between(card.landed, last.where(card.since))) / 3
    # On a pale table, the card that it was laid on may seem to have left just before.
    cleared = last.gone is not None and last.gone <= card.since - (0 if hand.finished else tuning.BRIEF)
    may_double = len(hand.cards) == 2 or [face.rank for face in hand.faces] == ["A"]  # a split ace's card lies so too
    return distance + tuning.FINISHED_HAND * (hand.finished + 3 * cleared + (card.lies_across(last) and not may_double))


def _was_split(
    hand: Hand, second: Dealt, later: Sequence[Dealt], ruler: Ruler, staked: bool | None, until: float
) -> bool:
    """Lying apart is not enough, since some dealers lay every hand side by side."""
    first = hand.cards[0]
    if first.face is None or second.face is None:
        return False
    then = later[0].since + tuning.TOGETHER if later else until
    here, there = first.where(then), second.where(then)
    apart = ruler.between(here, there)
    paired = first.face.value == second.face.value
    more_than_a_double = paired and bool(staked) and len(later) > 1
    if apart < (tuning.NEARLY_APART if more_than_a_double else tuning.APART):
        return False
    turned_alone = first.face_down and not second.face_down and first.trail
    at_first = first.trail[0][1] if turned_alone else first.where(second.since)
    parted = apart - ruler.between(at_first, second.landed) > tuning.PARTED
    each_drew = all(
        any(ruler.between(card.landed, mine) < min(tuning.HEAPED, ruler.between(card.landed, other)) for card in later)
        for mine, other in ((here, there), (there, here))
    )
    if not paired:
        return parted and each_drew and staked is not False and not hand.split
    if parted:
        return bool(staked) or each_drew or (staked is None and not later) or hand.split
    if hand.split:
        return bool(staked) or each_drew
    return more_than_a_double or (each_drew and staked is not False)


def _put_in_playing_order(hands: list[Hand]) -> None:
    """Either card of a pair may be played first."""
    if len(hands) == 2 and not any(card.given_hand is not None for hand in hands for card in hand.cards):
        first, second = (hand.cards[1].since if len(hand.cards) > 1 else math.inf for hand in hands)
        if second < first:
            hands[0].cards, hands[1].cards = hands[1].cards, hands[0].cards
