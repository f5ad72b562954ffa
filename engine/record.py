"""What happened in one round, with every correction worked in. Nothing here is judged."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.cards import JOKER, Card


@dataclass(slots=True, eq=False)
class DealtCard:
    id: str
    card: Card | None
    dealt_at: int  # the position of an event among the round's events
    shown_at: int | None
    pinned: bool  # a person gave it, so the camera may not change it
    in_sequence: bool  # the camera saw it land, so its timing is evidence
    face_down: bool  # as it was dealt


@dataclass(slots=True)
class Decision:
    amount: Fraction | None
    earlier: frozenset[str]  # the ids of the cards that came before it
    timed: bool  # whoever reported it said when it was made
    pinned: bool


@dataclass(slots=True, eq=False)
class Hand:
    number: int
    cards: list[DealtCard] = field(default_factory=list)
    decisions: dict[ev.Action, Decision] = field(default_factory=dict)  # a split is kept on the hand that it made
    parent: int = 0
    opened_at: int = 0

    def cards_before(self, decision: Decision) -> int:
        return max((i for i, card in enumerate(self.cards, 1) if card.id in decision.earlier), default=0)

    def doubled_on(self) -> int:
        """How many cards the hand held when it doubled. A double reported just after its card is taken as legal."""
        decision = self.decisions["double"]
        held = max(self.cards_before(decision), 2)
        return 2 if not decision.timed and held == len(self.cards) == 3 else held


@dataclass(slots=True)
class Seat:
    """One player's part in the round."""

    bet: ev.BetPlaced | None = None
    changed_bet: Fraction | None = None
    hands: list[Hand] = field(default_factory=lambda: [Hand(0)])  # in playing order
    paid: ev.Paid | None = None
    absent: bool = False  # has left, sits out or deals, so a bet that is already down goes back

    @property
    def has_cards(self) -> bool:
        return any(hand.cards for hand in self.hands)

    @property
    def takes_part(self) -> bool:
        """An assumed bet is only a guess at the amount, and no evidence that the player is in."""
        has_bet = self.bet is not None and self.bet.amount > 0 and self.bet.basis != "assumed"
        return self.has_cards or (has_bet and not self.absent)

    @property
    def declined(self) -> bool:
        return self.bet is not None and not self.bet.amount

    @property
    def needs_a_bet(self) -> bool:
        """It has cards, but nobody saw or gave a bet."""
        return self.has_cards and (self.bet is None or (self.bet.source == "camera" and not self.bet.amount))

    @property
    def dealt_face_down(self) -> bool:
        """Then nobody could watch the hand being played, so the order of its cards proves nothing."""
        return any(card.face_down for card in self.hands[0].cards[:2])

    def in_play(self) -> "Seat":
        """A copy without jokers, or hands that hold nothing."""
        hands = [replace(hand, cards=[dealt for dealt in hand.cards if dealt.card != JOKER]) for hand in self.hands]
        return replace(self, hands=[hand for hand in hands if hand.cards] or hands[:1])

    def parent_of(self, hand: Hand) -> Hand:
        parent = self.hand(hand.parent)
        return parent if parent and parent.opened_at < hand.opened_at else self.hands[0]

    def hand(self, number: int) -> Hand | None:
        return next((hand for hand in self.hands if hand.number == number), None)


class Record:
    def __init__(self, events: Iterable[ev.RoundEvent] = ()) -> None:
        self.dealer = Hand(0)
        self.seats: dict[str, Seat] = {}
        self.questions: dict[str, ev.QuestionAsked] = {}  # those still open
        self.pictures: dict[str | None, str] = {}
        self.overruled: dict[str, bool] = {}  # by call key: whether the play was let stand
        self.voided: set[tuple[str | None, int | None]] = set()
        self.shuffled = False
        self.swept = False
        self.lost_track = False
        self._pins: set[tuple[object, ...]] = set()
        self._clock = 0
        for event in events:
            self.add(event)

    @property
    def has_cards(self) -> bool:
        return bool(self.dealer.cards) or any(seat.has_cards for seat in self.seats.values())

    def cards(self) -> Iterator[tuple[str | None, Hand, DealtCard]]:
        for name, seat in self.seats.items():
            for hand in seat.hands:
                for card in hand.cards:
                    yield name, hand, card
        for card in self.dealer.cards:
            yield None, self.dealer, card

    def dealer_cards(self) -> list[DealtCard]:
        """The up card first, whichever was dealt first."""
        cards = self.dealer.cards
        if len(cards) > 1 and cards[0].face_down and not cards[1].face_down:
            return [cards[1], cards[0], *cards[2:]]
        return cards

    def is_void(self, player: str | None, hand: int | None = None) -> bool:
        """With no player: whether the whole round is."""
        return bool(self.voided) and not self.voided.isdisjoint({(None, None), (player, None), (player, hand)})

    def add(self, event: ev.RoundEvent) -> None:
        self._clock += 1
        match event:
            case ev.BetPlaced(source="engine") if not self._seat(event.player).needs_a_bet:
                pass  # an undo has taken away the reason for assuming it
            case ev.BetPlaced() if self._may_set(event, "bet", event.player):
                self._seat(event.player).bet = event
                self._settle_questions(event, "bet")
            case ev.BetChanged() if self._may_set(event, "changed bet", event.player):
                seat = self._seat(event.player)
                seat.changed_bet = None if seat.bet and seat.bet.amount == event.amount else event.amount
            case ev.Paid() if self._may_set(event, "payment", event.player):
                self._seat(event.player).paid = event
                self._settle_questions(event, "payment")
            case ev.CardDealt():
                self._deal(event)
            case ev.CardAmended() | ev.CardMoved() | ev.CardRetracted():
                self._correct(event)
            case ev.Decided(action="split"):
                self._split(event)
            case ev.Decided() if self._may_set(event, event.action, event.player, event.hand):
                self._decide(event)
            case ev.DecisionWithdrawn() if self._may_set(event, event.action, event.player, event.hand):
                self._withdraw(event)
            case ev.QuestionAsked() if not any(card.pinned and card.id == event.card_id for *_, card in self.cards()):
                self.questions[event.id] = event
                self.lost_track |= event.about == "round"
            case ev.QuestionAnswered():
                self._answer(event)
            case ev.PictureTaken():
                self.pictures[event.call] = event.picture
            case ev.CallOverruled():
                self.overruled[event.call] = event.let_stand
                self.questions.pop(event.call, None)
            case ev.HandVoided():
                self.voided.add((event.player, None if event.player is None else event.hand))
            case ev.Shuffled():
                self.shuffled = True
            case ev.RoundClosed():
                self.swept = True

    def _seat(self, player: str) -> Seat:
        return self.seats.setdefault(player, Seat())

    def _may_set(self, event: ev.Event, *what: object) -> bool:
        """What a person has set, the camera may not change."""
        if event.by_a_person:
            self._pins.add(what)
        return event.by_a_person or what not in self._pins

    def _deal(self, event: ev.CardDealt) -> None:
        face_down = event.card is None
        card = DealtCard(
            id=event.id,
            card=event.card,
            dealt_at=self._clock,
            shown_at=None if face_down else self._clock,
            pinned=event.by_a_person and not face_down,
            in_sequence=event.source == "camera" and event.before is None,
            face_down=face_down,
        )
        self._place(card, event, parent=0)

    def _place(self, card: DealtCard, event: ev.CardDealt | ev.CardMoved, parent: int) -> None:
        hand = self.dealer
        if event.player is not None:
            seat = self._seat(event.player)
            hand = seat.hand(event.hand) or self._open_hand(seat, event.hand, parent)
        ids = [other.id for other in hand.cards]
        hand.cards.insert(ids.index(event.before) if event.before in ids else len(ids), card)
        hand.decisions.pop("stand", None)

    def _open_hand(self, seat: Seat, number: int, parent: int) -> Hand:
        hand = Hand(number, parent=parent, opened_at=self._clock)
        seat.hands.insert(seat.hands.index(seat.parent_of(hand)) + 1, hand)
        return hand

    def _correct(self, event: ev.CardAmended | ev.CardMoved | ev.CardRetracted) -> None:
        found = next((place for place in self.cards() if place[2].id == event.card_id), None)
        if found is None or (found[2].pinned and not event.by_a_person):
            return
        player, hand, card = found
        card.pinned |= event.by_a_person
        if card.pinned or isinstance(event, ev.CardRetracted):
            self.questions = {key: asked for key, asked in self.questions.items() if asked.card_id != card.id}
        if isinstance(event, ev.CardAmended):
            card.card = event.card
            card.shown_at = None if event.card is None else card.shown_at or self._clock
            return
        hand.cards.remove(card)
        if isinstance(event, ev.CardMoved):
            card.in_sequence = False
            self._place(card, event, parent=hand.number if event.player == player else 0)
        if player is not None and hand.number and not hand.cards:
            self.seats[player].hands.remove(hand)

    def _split(self, event: ev.Decided) -> None:
        seat = self._seat(event.player)
        number = max(hand.number for hand in seat.hands) + 1 if event.new_hand is None else event.new_hand
        old, new = seat.hand(event.hand), seat.hand(number)
        if old is None or number in (0, event.hand) or not self._may_set(event, "split", event.player, number):
            return
        earlier = frozenset(card.id for card in old.cards[: event.after or 2])
        if new is None:
            if len(old.cards) < 2:
                return
            new = self._open_hand(seat, number, old.number)
            new.cards.append(old.cards.pop(1))
            old.decisions.pop("stand", None)
        elif "split" in new.decisions:
            earlier = new.decisions["split"].earlier
        else:
            earlier = frozenset()
        new.decisions["split"] = Decision(event.amount, earlier, event.after is not None, event.by_a_person)

    def _decide(self, event: ev.Decided) -> None:
        seat = self._seat(event.player)
        hand = seat.hand(0 if event.action in ("insure", "even-money") else event.hand)
        if hand is None:
            return
        decision = Decision(
            event.amount,
            frozenset(card.id for card in hand.cards[: event.after]),
            event.after is not None,
            event.by_a_person,
        )
        if (first := hand.decisions.get(event.action)) and not decision.timed:
            decision.earlier, decision.timed = first.earlier, first.timed
        hand.decisions[event.action] = decision

    def _withdraw(self, event: ev.DecisionWithdrawn) -> None:
        seat = self._seat(event.player)
        hand = seat.hand(event.hand)
        if hand is None:
            return
        if event.action != "split":
            hand.decisions.pop(event.action, None)
        elif hand.number:
            seat.hands.remove(hand)
            parent = seat.parent_of(hand)
            parent.cards = sorted(parent.cards + hand.cards, key=lambda card: card.dealt_at)

    def _answer(self, event: ev.QuestionAnswered) -> None:
        asked = self.questions.pop(event.question, None)
        if asked is None:
            self.overruled.setdefault(event.question, False)  # one of the referee's own questions
        elif event.choice is not None and event.choice < len(asked.answers):
            for consequence in asked.answers[event.choice].events:
                self.add(replace(consequence, source=event.source))
            for _, _, card in self.cards():
                card.pinned |= card.id == asked.card_id and event.by_a_person

    def _settle_questions(self, event: ev.BetPlaced | ev.Paid, about: ev.Topic) -> None:
        if event.by_a_person:
            self.questions = {
                key: asked
                for key, asked in self.questions.items()
                if (asked.about, asked.player) != (about, event.player)
            }
