"""Tells the engine only what has changed in the follower's account, and keeps a copy of what the engine knows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.cards import Card
from upcard.engine.journal import Journal
from upcard.engine.record import Record
from upcard.engine.referee import Setting, referee
from upcard.engine.results import RoundResult
from upcard.vision.following.cards.arrivals import Correction
from upcard.vision.following.hands import Dealt, Hand
from upcard.vision.following.ids import derived_id
from upcard.vision.following.plan import Owner
from upcard.vision.following.round import Round
from upcard.vision.sight import Point


@dataclass(frozen=True, slots=True)
class Choice:
    amount: Fraction | None = None  # None: the usual stake
    after: int | None = None


@dataclass(frozen=True, slots=True)
class Doubt:
    key: Hashable
    about: ev.Topic
    text: str
    player: Owner
    at: Point | None  # what its picture should show; None: the whole table
    answers: tuple[ev.Answer, ...] = ()
    card_id: str | None = None
    answers_rest_on: Hashable = None  # if this changes while the question is open, it is asked afresh


class Teller:
    """For one round. Events gather in `outbox`."""

    def __init__(self, round_: Round, journal: Journal, outbox: list[ev.Event], signature: str) -> None:
        self._round, self._journal, self._outbox, self._signature = round_, journal, outbox, signature
        self._number = round_.number
        self._ids: dict[str, str] = {}  # of each card in the log, by its id in the accounts
        self._cards: dict[str, tuple[Owner, int, Card | None]] = {}
        self._order: dict[tuple[Owner, int], list[str]] = {}
        self._choices: dict[tuple[str, ev.Action, int], Choice] = {}
        self._amounts: dict[tuple[str, str], object] = {}
        self._questions: dict[Hashable, tuple[str, Hashable]] = {}
        self._result: tuple[int, RoundResult] | None = None
        self._version = 0, 0
        self.pictures_wanted: dict[str, Doubt] = {}

    @property
    def record(self) -> Record:
        return self._journal.records[self._number]

    @property
    def cards_version(self) -> int:
        """Goes up with each event that could change what a hand is owed."""
        events = self._journal.round_events[self._number]
        if self._version[0] != len(self._journal.events):
            about_cards = (event for event in events if event.by_a_person or not _is_about_chips(event))
            self._version = len(self._journal.events), sum(map(self._journal.stands, about_cards))
        return self._version[1]

    def result(self, supposing: Sequence[ev.RoundEvent] = ()) -> RoundResult:
        """The engine's ruling, as if nothing were in doubt."""
        if supposing:
            return self._ruling([*self._facts(), *supposing])
        if not self._result or self._result[0] != len(self._journal.events):
            self._result = len(self._journal.events), self._ruling(self._facts())
        return self._result[1]

    def result_on_cards(self, player: str, supposing: Sequence[ev.RoundEvent]) -> RoundResult:
        """The ruling with nothing that the camera has said of this player's chips, and no payment to them."""
        facts = [
            replace(event, amount=None) if isinstance(event, ev.Decided) and not event.by_a_person else event
            for event in self._facts()
            if getattr(event, "player", None) != player or not _is_about_chips(event) or _is_given_play(event)
        ]
        bet = ev.BetPlaced(
            round=self._number, player=player, amount=self.given_bet(player) or self._round.plan.rules.max_bet
        )
        return self._ruling([*facts, *supposing, bet])

    def given_bet(self, player: str) -> Fraction | None:
        """By the host, or by the log of a round that began before this follower did."""
        seat = self.record.seats.get(player)
        return seat.bet.amount if seat and seat.bet and (seat.bet.by_a_person or self._round.resumed) else None

    def _facts(self) -> list[ev.RoundEvent]:
        events = self._journal.round_events[self._number]
        return [event for event in events if self._journal.stands(event) and not self._is_open_question(event)]

    def _ruling(self, facts: Iterable[ev.RoundEvent]) -> RoundResult:
        plan, record = self._round.plan, Record(facts)
        for name, seat in list(record.seats.items()):
            if seat.bet is None and seat.has_cards:
                record.add(ev.BetPlaced(round=self._number, player=name, amount=self.usual_bet(name), basis="assumed"))
        return referee(
            record, Setting(self._number, plan.rules, record.swept, list(self._round.hands), chips=plan.chips)
        )

    def usual_bet(self, player: str) -> Fraction:
        return self._journal.last_bet(player, self._number) or self._round.plan.rules.min_bet

    def id_of(self, card: Dealt) -> str:
        """In the log."""
        if card.id not in self._ids:
            self._ids[card.id] = derived_id(self._signature, len(self._journal.events), card.id)
        return self._ids[card.id]

    def corrections(self) -> dict[str, Correction]:
        """What the host has said of each card that the camera told."""
        logged, found = {card.id: (player, hand, card) for player, hand, card in self.record.cards()}, {}
        for key, card_id in self._ids.items():
            if card_id in logged:
                player, hand, entry = logged[card_id]
                split = hand.decisions.get("split")
                if entry.pinned or (split and split.pinned and hand.cards[0] is entry):
                    found[key] = Correction(player, hand.number, entry.card if entry.pinned else None, entry.face_down)
            elif card_id in self._cards:
                found[key] = Correction(struck=True)
        return found

    def cards(self, hands: Sequence[Hand]) -> None:
        present = {card.id for hand in hands for card in hand.cards}
        logged = {card.id for _, _, card in self.record.cards()}
        for key, card_id in [(key, card_id) for key, card_id in self._ids.items() if key not in present]:
            self._unlist(card_id)
            if card_id in logged:  # one that the host struck out is remembered
                del self._ids[key], self._cards[card_id]
                self.say(ev.CardRetracted(round=self._number, card_id=card_id))
        for hand in hands:
            for position, card in enumerate(hand.cards):
                if card.id not in self._ids:
                    self._adopt(card, hand)
                self._card(card, hand, position)

    def _adopt(self, card: Dealt, hand: Hand) -> None:
        """A card that is in the log already, typed by the host or seen before a restart, is not dealt again."""
        spare = [place for place in self.record.cards() if place[0] == card.owner and place[2].id not in self._cards]
        same = sorted(
            (place for place in spare if _same_rank(place[2].card, card.face)),
            key=lambda place: place[1].number != hand.number,
        )
        for player, its_hand, entry in (same or [place for place in spare if place[2].card is None])[:1]:
            self._ids[card.id], self._cards[entry.id] = entry.id, (player, its_hand.number, entry.card)
            self._order[player, its_hand.number] = [each.id for each in its_hand.cards if each.id in self._cards]

    def _card(self, card: Dealt, hand: Hand, position: int) -> None:
        number, card_id, order = self._number, self.id_of(card), self._order.setdefault((hand.owner, hand.number), [])
        before = order[position] if position < len(order) else None
        told = self._cards.get(card_id)
        face = told[2] if told else None if card.face_down else card.face
        if told is None:
            self.say(ev.CardDealt(round=number, player=hand.owner, card=face, hand=hand.number, before=before), card_id)
        elif before != card_id:
            self._unlist(card_id)
            self.say(ev.CardMoved(round=number, card_id=card_id, player=hand.owner, hand=hand.number, before=before))
        if before != card_id:
            order.insert(position, card_id)
        if face != card.face:
            self.say(ev.CardAmended(round=number, card_id=card_id, card=card.face))
        self._cards[card_id] = hand.owner, hand.number, card.face

    def _unlist(self, card_id: str) -> None:
        for order in self._order.values():
            if card_id in order:
                order.remove(card_id)

    def retelling(self, hands: Sequence[Hand]) -> list[ev.RoundEvent]:
        """The events that would make the log tell these hands instead of the round's."""
        number, round_ = self._number, self._round
        told = {card.id: card for card in round_.cards}
        orders = {
            (hand.owner, hand.number): [card.id for card in hand.cards] for hand in (*round_.all_hands(), round_.dealer)
        }
        kept = {card.id for hand in hands for card in hand.cards}
        events: list[ev.RoundEvent] = []
        for hand in hands:
            staying = [card.id for card in hand.cards if card.id in told]
            reordered = staying != [key for key in orders.get((hand.owner, hand.number), []) if key in staying]
            for position, card in enumerate(hand.cards):
                if card.id not in told:
                    later = (self.id_of(each) for each in hand.cards[position:] if each.id in told and not reordered)
                    before = next(later, None)
                    events.append(
                        ev.CardDealt(round=number, player=hand.owner, card=card.face, hand=hand.number, before=before)
                    )
                    continue
                if reordered:
                    events.append(
                        ev.CardMoved(round=number, card_id=self.id_of(card), player=hand.owner, hand=hand.number)
                    )
                if card.face != told[card.id].face:
                    events.append(ev.CardAmended(round=number, card_id=self.id_of(card), card=card.face))
        dropped = (card for key, card in told.items() if key not in kept)
        return [*events, *(ev.CardRetracted(round=number, card_id=self.id_of(card)) for card in dropped)]

    def choices(self, player: str, choices: Mapping[tuple[ev.Action, int], Choice]) -> None:
        for key in [key for key in self._choices if key[0] == player and key[1:] not in choices]:
            del self._choices[key]
            if key[1] != "split":  # an emptied hand takes its split with it
                self.say(ev.DecisionWithdrawn(round=self._number, player=player, action=key[1], hand=key[2]))
        for (action, hand), choice in choices.items():
            if self._choices.get((player, action, hand)) == choice:
                continue
            self._choices[player, action, hand] = choice
            self.say(self.decided(player, action, hand, choice))

    def decided(self, player: str, action: ev.Action, hand: int, choice: Choice) -> ev.Decided:
        event = ev.Decided(
            round=self._number, player=player, action=action, hand=hand, amount=choice.amount, after=choice.after
        )
        if action != "split":
            return event
        parent = next((each.parent for each in self._round.hands[player] if each.number == hand), 0)
        return replace(event, hand=parent, new_hand=hand)

    def bet(self, player: str, bet: tuple[Fraction, ev.Basis] | None) -> None:
        if self._changes("bet", player, bet):
            amount, basis = bet or (Fraction(0), "seen")
            self.say(ev.BetPlaced(round=self._number, player=player, amount=amount, basis=basis))

    def withdraw_all(self, players: Iterable[str]) -> None:
        """There was no round after all."""
        self.doubts([])
        for player in players:
            self.choices(player, {})
            self.paid(player, None)
            self.bet(player, None)
        self.cards([])

    def changed_bet(self, player: str, amount: Fraction | None) -> None:
        seat = self.record.seats.get(player)
        if seat and seat.bet and self._changes("changed bet", player, amount):
            amount = seat.bet.amount if amount is None else amount
            self.say(ev.BetChanged(round=self._number, player=player, amount=amount))

    def paid(self, player: str, amount: Fraction | None) -> None:
        if self._changes("paid", player, amount):
            self.say(ev.Paid(round=self._number, player=player, amount=amount, basis="seen"))

    def doubts(self, doubts: Sequence[Doubt]) -> None:
        """Ask each once, and withdraw those that have been resolved. One that the host answered is not asked again."""
        standing = {(doubt.key, doubt.answers_rest_on) for doubt in doubts}
        for key, (question, rested_on) in list(self._questions.items()):
            if (key, rested_on) not in standing and question in self.record.questions:
                del self._questions[key]
                self.say(ev.QuestionAnswered(round=self._number, question=question))
        for doubt in doubts:
            if doubt.key not in self._questions:
                name = self._next_id()
                self._questions[doubt.key] = name, doubt.answers_rest_on
                self.pictures_wanted[name] = doubt
                self.say(
                    ev.QuestionAsked(
                        round=self._number,
                        about=doubt.about,
                        text=doubt.text,
                        player=doubt.player,
                        card_id=doubt.card_id,
                        answers=tuple(_identified(answer, name) for answer in doubt.answers),
                        picture=name,
                    )
                )

    def say(self, event: ev.Event, event_id: str | None = None) -> None:
        event = replace(event, id=event_id or self._next_id(), source="camera")
        self._journal.add(event)
        self._outbox.append(event)

    def _next_id(self) -> str:
        return derived_id(self._signature, len(self._journal.events))

    def _changes(self, what: str, player: str, value: object) -> bool:
        changed = self._amounts.get((what, player)) != value
        self._amounts[what, player] = value
        return changed

    def _is_open_question(self, event: ev.Event) -> bool:
        return isinstance(event, ev.QuestionAsked) and event.id in self.record.questions


def _is_about_chips(event: ev.Event) -> bool:
    staked = isinstance(event, ev.Decided | ev.DecisionWithdrawn) and event.action in ("double", "insure")
    return staked or isinstance(event, ev.BetPlaced | ev.BetChanged | ev.Paid)


def _is_given_play(event: ev.Event) -> bool:
    return event.by_a_person and isinstance(event, ev.Decided | ev.DecisionWithdrawn | ev.BetChanged)


def _identified(answer: ev.Answer, question: str) -> ev.Answer:
    events = (replace(event, id=derived_id(question, answer.label, n)) for n, event in enumerate(answer.events))
    return replace(answer, events=tuple(events))


def _same_rank(one: Card | None, other: Card | None) -> bool:
    return one is not None and other is not None and one.rank == other.rank
