"""A night of blackjack: events go in, and rounds, calls and balances come out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import cast

from upcard.engine import events as ev
from upcard.engine.checks import check
from upcard.engine.coach import advise, costliest
from upcard.engine.errors import UpcardError
from upcard.engine.journal import HEIR, Journal
from upcard.engine.ledger import Amounts, Ledger
from upcard.engine.money import ZERO
from upcard.engine.record import Record
from upcard.engine.renaming import check_new_name, renamed
from upcard.engine.results import RoundResult
from upcard.engine.rules import Rules
from upcard.engine.rulings import Rulings
from upcard.engine.settling_up import SettlingUp, settle_up
from upcard.engine.standings import standings
from upcard.engine.steps import Step, WaysBack, from_phones, rulings_in, ways_back
from upcard.engine.view import Lesson, NightView, Standing


class Night:
    """One writer at a time: it is not safe to share between threads without a lock."""

    def __init__(self, log: Iterable[ev.Event] = ()) -> None:
        """Begin a night, or restore one from its `log`. Closed rounds keep the amounts that the log gives them."""
        self._log: dict[str, ev.Event] = {}  # as it was given, where the journal has today's names
        self.renames: tuple[tuple[str, str], ...] = ()  # each change of name, old then new, the first first
        self._clear()
        for event in log:
            self._file(event)

    def _clear(self) -> None:
        self._journal = Journal()
        self._ledger = Ledger()
        self._rulings = Rulings(self._journal, self._ledger)
        self._standings: tuple[Standing, ...] | None = None  # kept while only the open round changes

    @property
    def log(self) -> tuple[ev.Event, ...]:
        return tuple(self._log.values())

    @property
    def log_in_current_names(self) -> tuple[ev.Event, ...]:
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
        check(event, self._journal)
        if change := self._change_of_name(event):
            check_new_name(*change, self._journal.table.people)
            return (self._file(event),)
        inherited_deal = self._inherited_deal(event)
        subject, was_open = self._journal.subject(event), self.round_number
        judged_before = {number: self._rulings[number].net for number in self._closed_rounds_under(subject)}
        logged = [self._file(each) for each in (event, *inherited_deal)]
        if isinstance(subject, ev.RoundEvent):
            logged += map(self._file, self._assumed_bets(subject.round, event.id))
        for number in sorted({*judged_before, *_between(was_open, self.round_number)}):
            net = self._net_to_write(number, judged_before.get(number))
            if net != self._ledger.net(number):
                settled = ev.RoundSettled(id=f"{event.id}/settled/{number}", source="engine", round=number, net=net)
                logged.append(self._file(settled))
        if self.round_number > was_open:
            logged += map(self._file, self._passed_deal(event.id))
        return tuple(logged)

    def round(self, number: int) -> RoundResult:
        if not 1 <= number <= self.round_number + 1:
            raise UpcardError(f"There is no round {number}.")
        result, written = self._rulings[number], self._ledger.net(number)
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

    def settling_up(self) -> SettlingUp:
        """Who would pay whom for the closed rounds, on the terms last agreed."""
        gains, terms = {player.name: player.gain for player in self.view().players}, self._journal.table.terms
        return settle_up(gains, terms.bankers, terms.counter_value)

    def guest_taps(self, name: str) -> int:
        """How many events a player's phone has sent in the open round, with any that were undone."""
        return sum(event.player == name for event in from_phones(self._journal))

    def ways_back(self) -> WaysBack:
        return ways_back(self._journal)

    def rulings_in(self, number: int) -> tuple[Step, ...]:
        """The host's voids and overrulings in a round."""
        return rulings_in(self._journal, number)

    def view(self) -> NightView:
        table, number, rules = self._journal.table, self.round_number, self.rules
        if self._standings is None:
            usual_bets = {name: self._usual_bet(name, number) for name in table.people}
            self._standings = standings(table, self._ledger, number, usual_bets)
        current = self.round(number)
        passes_in = table.deal_passes_in(number)
        return NightView(
            version=self.version,
            rules=rules,
            next_rules=table.rules.at(number + 1),
            house_rules=rules.in_words(),
            chips=table.chips.at(number),
            players=self._standings,
            bank=-sum(self._ledger.gains_after(number - 1).values(), ZERO),
            round=current,
            last_round=self.round(number - 1) if number > 1 else None,
            questions=self._rulings.open_questions(),
            adjustments=self._ledger.adjustments(),
            rounds_played=number - 1,
            rounds_left=max(rules.rounds - number + 1, 0) if rules.rounds else None,
            dealer=table.dealer.at(number),
            last_dealer=table.dealer.at(number - 1) if number > 1 else None,
            next_dealer=None if passes_in is None else table.next_dealer(number),
            deal_passes_in=passes_in,
            finished=bool(table.endings) or 0 < rules.rounds < number,
            coach=table.coach,
            advice=advise(current) if table.coach else None,
            undo=next(self._journal.standing_taps(), None),
        )

    def _file(self, event: ev.Event) -> ev.Event:
        """Add an event to the log. A change of name enters the whole night again under the new one."""
        self._log[event.id] = event
        if change := self._change_of_name(event):
            self.renames += (change,)
            retold = [renamed(each, *change) for each in (*self._journal.events.values(), event)]
            self._clear()
            for each in retold:
                self._enter(each)
        else:
            self._enter(event)
        return event

    def _change_of_name(self, event: ev.Event) -> tuple[str, str] | None:
        """The old name and the new, if the event is a renaming or the undoing of one."""
        subject = self._journal.subject(event)
        if not isinstance(subject, ev.PlayerRenamed):
            return None
        if isinstance(event, ev.Undone) and self._journal.takes_away(event):
            return subject.player, cast(ev.PlayerRenamed, self._log[subject.id]).player
        return subject.player, subject.name

    def _enter(self, event: ev.Event) -> None:
        """Add an event to the journal, and forget the results that it makes stale."""
        was_open = self.round_number
        self._journal.add(event)
        subject = self._journal.subject(event)
        if isinstance(subject, ev.RoundSettled):
            self._ledger.write(subject.round, subject.net)
        stale = [*self._closed_rounds_under(subject), *_between(was_open, self.round_number)]
        self._rulings.forget(stale)
        if stale or not isinstance(subject, ev.RoundEvent):
            self._standings = None

    def _closed_rounds_under(self, event: ev.Event) -> range:
        """The closed rounds whose ruling rests on an event."""
        if isinstance(event, ev.RoundEvent):
            return range(event.round, min(event.round + 1, self.round_number))
        if isinstance(event, ev.RoundSettled):
            return range(event.round + 1, self.round_number)  # through what they carry
        return range(self._journal.first_round_under(event), self.round_number)

    def _net_to_write(self, number: int, judged_before: Amounts | None) -> Amounts | None:
        """A correction rewrites only the amounts that it changes, so that new rules of a later release cannot."""
        if number >= self.round_number:
            return None
        judged, written = self._rulings[number].net, self._ledger.net(number)
        if written is None or judged_before is None:
            return judged
        kept = {name: written.get(name, net) if net == judged_before.get(name) else net for name, net in judged.items()}
        return self._rulings[number].with_the_bank(kept)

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
            if seat.needs_a_bet
        ]

    def _passed_deal(self, cause: str) -> list[ev.DealPassed]:
        table, number = self._journal.table, self.round_number
        if table.deal_passes_in(number) != 0:
            return []
        return [ev.DealPassed(id=f"{cause}/deal", source="engine", player=table.next_dealer(number), from_round=number)]

    def _inherited_deal(self, event: ev.Event) -> list[ev.DealPassed]:
        number = self._journal.moment.next_deal
        heir = self._journal.table.heir_to_the_deal(event.player, number) if isinstance(event, ev.PlayerLeft) else None
        return [ev.DealPassed(id=event.id + HEIR, source="engine", player=heir, from_round=number)] if heir else []

    def _usual_bet(self, name: str, number: int) -> Fraction:
        rules = self._journal.table.rules.at(number)
        return min(max(self._journal.last_bet(name, number) or ZERO, rules.min_bet), rules.max_bet)


def _between(one: int, other: int) -> range:
    """The rounds that closed or reopened when the open round moved from one to the other."""
    return range(min(one, other), max(one, other))
