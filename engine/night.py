"""A night of blackjack: events go in, and rounds, calls and balances come out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.checks import check_event, check_room
from upcard.engine.coach import advise, costliest
from upcard.engine.errors import UpcardError
from upcard.engine.journal import Journal
from upcard.engine.ledger import Amounts, Ledger
from upcard.engine.money import ZERO, smallest_step
from upcard.engine.record import Record
from upcard.engine.referee import Setting, referee
from upcard.engine.results import Call, RoundResult
from upcard.engine.rules import Rules
from upcard.engine.standings import standings
from upcard.engine.view import Lesson, NightView, Standing


class Night:
    """One writer at a time: it is not safe to share between threads without a lock."""

    def __init__(self, log: Iterable[ev.Event] = ()) -> None:
        """Begin a night, or restore one from its `log`. Closed rounds keep the amounts that the log gives them."""
        self._journal = Journal()
        self._ledger = Ledger()
        self._results: dict[int, RoundResult] = {}  # closed rounds, as the rules of this release judge them
        self._open_result: RoundResult | None = None
        self._standings: tuple[Standing, ...] | None = None
        self._questions: dict[int, tuple[Call, ...]] = {}
        self._unjudged: set[int] = set()
        for event in log:
            self._file(event)

    @property
    def log(self) -> tuple[ev.Event, ...]:
        return tuple(self._journal.events.values())

    @property
    def version(self) -> int:
        """The length of the log."""
        return len(self._journal.events)

    @property
    def round_number(self) -> int:
        """The round in progress, or the one that is waiting for bets."""
        return self._journal.round_number

    @property
    def rules(self) -> Rules:
        return self._journal.table.rules.at(self.round_number)

    def apply(self, event: ev.Event) -> tuple[ev.Event, ...]:
        """Apply an event. Returns what joined the log: the event and what follows from it, or nothing for a repeat."""
        if event.id in self._journal.events:
            return ()
        subject = self._check(event)
        was_open = self.round_number
        reached = self._rounds_reached_by(subject)
        before = {number: self._judged(number).net for number in reached if number < was_open}
        logged = [self._file(event)]
        if isinstance(subject, ev.RoundEvent):
            logged += map(self._file, self._assumed_bets(subject.round, event.id))
        crossed = range(min(was_open, self.round_number), max(was_open, self.round_number))
        for number in sorted({*before, *crossed}):
            net = self._net_to_write(number, before.get(number))
            if net != self._ledger.net(number):
                settled = ev.RoundSettled(id=f"{event.id}/settled/{number}", source="engine", round=number, net=net)
                logged.append(self._file(settled))
        if self.round_number > was_open and self._journal.table.deal_passes_in(self.round_number) == 0:
            dealer = self._journal.table.next_dealer(self.round_number)
            passed = ev.DealPassed(id=f"{event.id}/deal", source="engine", player=dealer, from_round=self.round_number)
            logged.append(self._file(passed))
        return tuple(logged)

    def round(self, number: int) -> RoundResult:
        if not 1 <= number <= self.round_number + 1:
            raise UpcardError(f"There is no round {number}.")
        result, written = self._judged(number), self._ledger.net(number)
        if written is None or written == result.net:
            return result
        return replace(result, players=tuple(replace(p, net=written.get(p.name, ZERO)) for p in result.players))

    def rounds(self) -> list[RoundResult]:
        """Every closed round."""
        return [self.round(number) for number in range(1, self.round_number)]

    def record(self, number: int) -> Record:
        """What happened in a round, before any ruling. It is the night's own copy: do not change it."""
        return self._journal.records[number]

    def chips(self, number: int) -> Mapping[str, Fraction]:
        return self._journal.table.chips.at(number)

    def history(self) -> dict[str, list[Fraction]]:
        """Each player's gain after round 0, 1, 2 and so on."""
        gains = [self._ledger.gains_after(number) for number in range(self.round_number)]
        return {name: [after.get(name, ZERO) for after in gains] for name in self._journal.table.people}

    def lessons(self, each: int = 3) -> list[Lesson]:
        """Each player's costliest decisions, the dearest first."""
        return costliest(self.rounds(), each)

    def view(self) -> NightView:
        table, number, rules = self._journal.table, self.round_number, self.rules
        for closed in [*self._unjudged]:
            self._judged(closed)
        if self._standings is None:
            usual_bets = {name: self._usual_bet(name, number) for name in table.people}
            self._standings = standings(table, self._ledger, number, usual_bets)
        current = self.round(number)
        earlier_questions = (call for closed in sorted(self._questions) for call in self._questions[closed])
        passes_in = table.deal_passes_in(number)
        return NightView(
            version=self.version,
            rules=rules,
            house_rules=rules.in_words(),
            chips=table.chips.at(number),
            players=self._standings,
            bank=-sum(self._ledger.gains_after(number - 1).values(), ZERO),
            round=current,
            last_round=self.round(number - 1) if number > 1 else None,
            questions=(*earlier_questions, *_questions(current)),
            adjustments=self._ledger.adjustments(),
            rounds_played=number - 1,
            rounds_left=max(rules.rounds - number + 1, 0) if rules.rounds else None,
            dealer=table.dealer.at(number),
            next_dealer=None if passes_in is None else table.next_dealer(number),
            deal_passes_in=passes_in,
            finished=table.ended or 0 < rules.rounds < number,
            coach=table.coach,
            advice=advise(current) if table.coach else None,
            undo=self._journal.last_tap(),
        )

    def _check(self, event: ev.Event) -> ev.Event:
        """Refuse nonsense. Returns the event whose effect is at stake, which for an undo is the one undone."""
        journal, subject, taken_away = self._journal, event, False
        if isinstance(event, ev.Undone):
            if event.target not in journal.events:
                raise UpcardError("There is no such event to undo.")
            subject, taken_away = journal.subject(event)
            if subject.source == "engine":
                raise UpcardError("Only something that a person or the camera reported can be undone.")
        elif isinstance(event, ev.RoundEvent):
            check_room(event, len(journal.round_events.get(event.round, ())))
        if not taken_away:
            check_event(subject, journal.table, self.round_number)
        elif isinstance(subject, ev.PlayerJoined) and self._needs(subject):
            raise UpcardError(f"{subject.player} has already played, so mark them as having left instead.")
        return subject

    def _needs(self, joined: ev.PlayerJoined) -> bool:
        """Whether some round would be left with a player who never joined."""
        journal, name = self._journal, joined.player
        joins = (e for e in journal.events.values() if isinstance(e, ev.PlayerJoined) and e.player == name)
        if any(other is not joined and journal.stands(other) for other in joins):
            return False
        return any((seat := r.seats.get(name)) and (seat.has_cards or seat.has_bet) for r in journal.records.values())

    def _rounds_reached_by(self, event: ev.Event) -> range:
        if isinstance(event, ev.RoundEvent):
            return range(event.round, event.round + 1)
        if isinstance(event, ev.RulesChanged):
            return range(self._journal.first_round_under(event), self.round_number)
        return range(0)

    def _file(self, event: ev.Event) -> ev.Event:
        """Add an event to the log, and forget the results that it makes stale."""
        was_open = self.round_number
        self._journal.add(event)
        self._open_result = None
        subject = self._journal.subject(event)[0] if isinstance(event, ev.Undone) else event
        if not (isinstance(subject, ev.RoundEvent) and subject.round >= was_open == self.round_number):
            self._standings = None
        if isinstance(subject, ev.RoundSettled):
            self._ledger.write(subject.round, subject.net)
            stale = range(subject.round + 1, self.round_number)  # what they carry may have changed
        elif isinstance(subject, ev.RoundEvent):
            stale = range(subject.round, subject.round + 1)
        else:
            stale = range(self._journal.first_round_under(subject), self.round_number)
        for number in (*stale, *range(min(was_open, self.round_number), max(was_open, self.round_number))):
            self._results.pop(number, None)
            self._questions.pop(number, None)
            if number < self.round_number:
                self._unjudged.add(number)
            else:
                self._unjudged.discard(number)
        return event

    def _judged(self, number: int) -> RoundResult:
        if known := (self._open_result if number == self.round_number else self._results.get(number)):
            return known
        result = referee(self._journal.records[number], self._setting(number))
        if number == self.round_number:
            self._open_result = result
        elif number < self.round_number:
            self._results[number] = result
            self._unjudged.discard(number)
            if questions := _questions(result):
                self._questions[number] = questions
        return result

    def _setting(self, number: int) -> Setting:
        table = self._journal.table
        chips = table.chips.at(number)
        step = smallest_step(chips.values())
        resting = (
            name for name, person in table.people.items() if person.sitting_out or name == table.dealer.at(number)
        )
        return Setting(
            number=number,
            rules=table.rules.at(number),
            closed=number < self.round_number,
            order=table.playing_order(number),
            resting=frozenset(resting),
            chips=chips,
            carried={name: gain % step for name, gain in self._ledger.gains_after(number - 1).items()},
        )

    def _net_to_write(self, number: int, judged_before: Amounts | None) -> Amounts | None:
        """A correction rewrites only the amounts that it changes, so that new rules of a later release cannot."""
        if number >= self.round_number:
            return None
        judged, written = self._judged(number).net, self._ledger.net(number)
        if written is None or judged_before is None:
            return judged
        return {name: written.get(name, net) if net == judged_before.get(name) else net for name, net in judged.items()}

    def _assumed_bets(self, number: int, cause: str) -> list[ev.BetPlaced]:
        """Whoever has cards but no bet is taken to have repeated their last one."""
        return [
            ev.BetPlaced(
                id=f"{cause}/bet/{name}",
                source="engine",
                round=number,
                player=name,
                amount=self._usual_bet(name, number),
                basis="assumed",
            )
            for name, seat in self._journal.records[number].seats.items()
            if seat.has_cards and (seat.bet is None or (seat.bet.source == "camera" and not seat.bet.amount))
        ]

    def _usual_bet(self, name: str, number: int) -> Fraction:
        rules = self._journal.table.rules.at(number)
        return min(max(self._journal.last_bet(name, number) or ZERO, rules.min_bet), rules.max_bet)


def _questions(result: RoundResult) -> tuple[Call, ...]:
    return tuple(call for call in result.calls if call.level == "question")
