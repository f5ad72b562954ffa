"""Keeps each round's ruling until something that it rests on changes, so that a long night stays quick."""

from collections.abc import Iterable

from upcard.engine.journal import Journal
from upcard.engine.ledger import Ledger
from upcard.engine.money import smallest_step
from upcard.engine.referee import Setting, calls_in, referee
from upcard.engine.results import Call, RoundResult


class Rulings:
    """Rounds as this release judges them, whatever amounts the ledger holds."""

    def __init__(self, journal: Journal, ledger: Ledger) -> None:
        self._journal, self._ledger = journal, ledger
        self._closed: dict[int, RoundResult] = {}
        self._open: RoundResult | None = None
        self._questions: dict[int, list[Call]] = {}  # of the closed rounds that have any
        self._forgotten: set[int] = set()

    def __getitem__(self, number: int) -> RoundResult:
        open_round = self._journal.round_number
        if known := (self._open if number == open_round else self._closed.get(number)):
            return known
        result = referee(self._journal.records[number], self._setting(number))
        if number == open_round:
            self._open = result
        elif number < open_round:
            self._closed[number] = result
        return result

    def forget(self, numbers: Iterable[int]) -> None:
        """Forget these rounds, and the open one."""
        self._open = None
        for number in numbers:
            self._closed.pop(number, None)
            self._questions.pop(number, None)
            self._forgotten.add(number)

    def open_questions(self) -> tuple[Call, ...]:
        while self._forgotten:
            number = self._forgotten.pop()
            if number < self._journal.round_number and (questions := _questions(self._calls(number))):
                self._questions[number] = questions
        earlier = (call for number in sorted(self._questions) for call in self._questions[number])
        return (*earlier, *_questions(self[self._journal.round_number].calls))

    def _calls(self, number: int) -> tuple[Call, ...]:
        known = self._closed.get(number)
        return known.calls if known else calls_in(self._journal.records[number], self._setting(number))

    def _setting(self, number: int) -> Setting:
        table = self._journal.table
        chips, dealer = table.chips.at(number), table.dealer.at(number)
        step = smallest_step(chips.values())
        return Setting(
            number=number,
            rules=table.rules.at(number),
            closed=number < self._journal.round_number,
            order=table.playing_order(number),
            resting=frozenset(name for name, person in table.people.items() if person.sitting_out or name == dealer),
            chips=chips,
            dealer=dealer,
            carried={name: gain % step for name, gain in self._ledger.gains_after(number - 1).items()},
        )


def _questions(calls: Iterable[Call]) -> list[Call]:
    return [call for call in calls if call.level == "question"]
