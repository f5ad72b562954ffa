"""The log of a night, sorted into the table's story and each round's, with undone events left out."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.record import Record
from upcard.engine.table import Moment, Table

HEIR = "/heir"  # after the id of a dealer's leaving: the pass of the deal that stands or falls with it


class Journal:
    def __init__(self) -> None:
        self.events: dict[str, ev.Event] = {}  # by id, in the order they came
        self.table = Table()
        self.records: defaultdict[int, Record] = defaultdict(Record)
        self.round_number = 1  # every earlier round is closed
        self.round_events: defaultdict[int, list[ev.RoundEvent]] = defaultdict(list)
        self.undos: list[str] = []  # the ids of the host's undos since the last tap, the oldest first
        self._moments: dict[str, Moment] = {}  # of each event about the table
        self._bet_rounds: defaultdict[str, list[int]] = defaultdict(list)
        self._undone: set[str] = set()
        self._undos: dict[str, tuple[ev.Event, bool]] = {}
        self._taps: list[str] = []

    def add(self, event: ev.Event) -> None:
        self.events[event.id] = event
        if isinstance(event, ev.Undone):
            self._undo(event)
            return
        if event.source == "host":
            self._taps.append(event.id)
            self.undos.clear()
        if isinstance(event, ev.RoundEvent):
            self.round_events[event.round].append(event)
            self.records[event.round].add(event)
            self._mark_absent(event.round)
            self._find_open_round(event.round)
            if isinstance(event, ev.BetPlaced):
                insort(self._bet_rounds[event.player], event.round)
        elif not isinstance(event, ev.RoundSettled):
            self._moments[event.id] = self.moment
            self.table.add(event, self.moment)
            self._mark_absent(*range(self.first_round_under(event), self.round_number + 2))

    @property
    def moment(self) -> Moment:
        return Moment(self.round_number, self.records[self.round_number].has_cards)

    def stands(self, event: ev.Event) -> bool:
        return event.id not in self._undone

    def standing_taps(self) -> Iterator[str]:
        """The ids of the host's events, the newest first."""
        return (tap for tap in reversed(self._taps) if tap not in self._undone)

    def first_round_under(self, event: ev.Event) -> int:
        """The earliest round that an event about the table can bear on."""
        from_round = event.from_round if isinstance(event, ev.RulesChanged | ev.DealPassed) else None
        return from_round or self._moments.get(event.id, self.moment).round

    def last_bet(self, name: str, before_round: int) -> Fraction | None:
        for number in reversed(self._bet_rounds[name]):
            seat = self.records[number].seats.get(name)
            if number < before_round and seat and seat.bet and seat.has_cards:
                return seat.bet.amount
        return None

    def subject(self, event: ev.Event) -> ev.Event:
        """The event itself or, for an undo, the one that it takes away or brings back."""
        return self._effect(event)[0] if isinstance(event, ev.Undone) else event

    def takes_away(self, undo: ev.Undone) -> bool:
        return self._effect(undo)[1]

    def _effect(self, undo: ev.Undone) -> tuple[ev.Event, bool]:
        subject, taken_away = self._undos.get(undo.target) or (self.events[undo.target], False)
        return subject, not taken_away

    def _undo(self, undo: ev.Undone) -> None:
        subject, taken_away = self._undos[undo.id] = self._effect(undo)
        self.undos = [other for other in self.undos if self._undos[other][0] is not subject]
        if taken_away:
            self._undone.add(subject.id)
            self.undos += [undo.id] if undo.source == "host" else []
        else:
            self._undone.discard(subject.id)
        if isinstance(subject, ev.RoundEvent):
            self.records[subject.round] = Record(filter(self.stands, self.round_events[subject.round]))
            self._mark_absent(subject.round)
            self._find_open_round(subject.round)
        else:
            self.table = Table()
            for event_id, moment in self._moments.items():
                if event_id.removesuffix(HEIR) not in self._undone:
                    self.table.add(self.events[event_id], moment)
            self._mark_absent(*range(self.first_round_under(subject), self.round_number + 2))

    def _mark_absent(self, *numbers: int) -> None:
        for number in numbers:
            for name, seat in self.records[number].seats.items():
                seat.absent = self.table.is_absent(name, number)

    def _find_open_round(self, changed: int) -> None:
        """A round is closed by its sweep, or by the first card of the next."""
        number = max(self.round_number, changed + 1)
        while number > 1 and not self.records[number - 1].swept and not self.records[number].has_cards:
            number -= 1
        self.round_number = number
