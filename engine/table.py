"""Who is at the table, who deals and under which rules, round by round."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, TypeVar

from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.engine.rules import Rules

MAX_SEATS = 7
MAX_NAME_LENGTH = 40

T = TypeVar("T")


class Timeline(Generic[T]):
    """A value that changes between rounds. Where two changes cover a round, the later one holds."""

    def __init__(self, first: T) -> None:
        self._changes = [(1, first)]

    def set(self, from_round: int, value: T) -> None:
        self._changes.append((from_round, value))

    def at(self, number: int) -> T:
        return self._change_at(number)[1]

    @property
    def latest(self) -> T:
        return self._changes[-1][1]

    def since(self, number: int) -> int:
        return self._change_at(number)[0]

    def _change_at(self, number: int) -> tuple[int, T]:
        return next(change for change in reversed(self._changes) if change[0] <= number)


@dataclass(frozen=True, slots=True)
class Count:
    amount: Fraction
    after_round: int
    bought_in: Fraction  # at the time
    pinned: bool  # a person gave it, so the camera may not change it


@dataclass(slots=True)
class Person:
    bought_in: Fraction
    away: Timeline[bool] = field(default_factory=lambda: Timeline(False))  # sitting out, or gone
    counts: list[Count] = field(default_factory=list)  # one a round at most, the oldest first

    @property
    def sitting_out(self) -> bool:
        return self.away.latest

    def count(self, count: Count) -> None:
        replaced = [other for other in self.counts if other.after_round >= count.after_round]
        if count.pinned or not any(other.pinned for other in replaced):
            self.counts[len(self.counts) - len(replaced) :] = [count]


@dataclass(frozen=True, slots=True)
class Moment:
    """When in the night an event arrived."""

    round: int
    dealt: bool  # that round already had a card

    @property
    def next_deal(self) -> int:
        return self.round + self.dealt


class Table:
    def __init__(self) -> None:
        self.people: dict[str, Person] = {}
        self.seated: tuple[str, ...] = ()
        self.seating: Timeline[tuple[str, ...]] = Timeline(())
        self.rules = Timeline(Rules())
        self.chips: Timeline[Mapping[str, Fraction]] = Timeline({})
        self.dealer: Timeline[str | None] = Timeline(None)
        self.coach = False
        self.terms = ev.TermsAgreed()
        self.endings: list[str] = []  # the ids of the events that ended the night

    def add(self, event: ev.Event, moment: Moment) -> None:
        match event:
            case ev.RulesChanged():
                self.rules.set(event.from_round or moment.next_deal, event.rules)
            case ev.ChipsChanged():
                self.chips.set(moment.round, event.chips)
            case ev.CoachSwitched():
                self.coach = event.on
            case ev.TermsAgreed():
                self.terms = event
            case ev.NightEnded():
                self.endings.append(event.id)
            case ev.DealPassed() if event.player is None or event.player in self.people:
                self.dealer.set(event.from_round or moment.next_deal, event.player)
            case ev.PlayerJoined():
                self.people.setdefault(event.player, Person(event.stack)).away.set(moment.round, False)
                seated = [name for name in self.seated if name != event.player]
                seated.insert(len(seated) if event.seat is None else event.seat, event.player)
                self.seated = tuple(seated)
                self.seating.set(moment.next_deal, self.seated)
            case ev.PlayerLeft() if person := self.people.get(event.player):
                person.away.set(moment.round, True)
                self.seated = tuple(name for name in self.seated if name != event.player)
                self.seating.set(moment.next_deal, self.seated)
                if self.dealer.at(moment.next_deal) == event.player:
                    self.dealer.set(moment.next_deal, None)
            case ev.SatOut() if person := self.people.get(event.player):
                person.away.set(moment.round, event.out)
            case ev.Rebought() if person := self.people.get(event.player):
                person.bought_in += event.amount
            case ev.PileCounted() if person := self.people.get(event.player):
                after = moment.round - 1 if event.after_round is None else event.after_round
                person.count(Count(event.amount, after, person.bought_in, event.by_a_person))

    def is_absent(self, name: str, number: int) -> bool:
        """Whether this player is to be dealt no hand in that round."""
        return name == self.dealer.at(number) or (name in self.people and self.people[name].away.at(number))

    def playing_order(self, number: int) -> tuple[str, ...]:
        """Play starts at the dealer's left."""
        seats, dealer = self.seating.at(number), self.dealer.at(number)
        start = seats.index(dealer) + 1 if dealer in seats else 0
        return seats[start:] + seats[:start]

    def next_dealer(self, number: int) -> str | None:
        """The deal passes left, over anyone who is sitting out."""
        order = self.playing_order(number)
        return next((name for name in order if name in self.seated and not self.people[name].sitting_out), None)

    def heir_to_the_deal(self, leaver: str, number: int) -> str | None:
        """Who deals if this player leaves as the dealer. Nobody, if that would leave no one to deal to."""
        others = [name for name in self.playing_order(number) if not self.is_absent(name, number)]
        return others[0] if leaver == self.dealer.at(number) and len(others) > 1 else None

    def deal_passes_in(self, number: int) -> int | None:
        every = self.rules.at(number).rotate_dealer_every
        return max(self.dealer.since(number) + every - number, 0) if every else None


def tidy_name(name: str) -> str:
    """A name with its spaces and accents written one way, so that it compares as it reads."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def name_key(name: str) -> str:
    """Two names with the same key are the same person."""
    return tidy_name(name).casefold()


def check_name(name: str) -> None:
    """Refuse a name that the game notation could not carry."""
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.strip():
        raise UpcardError(f"A name must have 1 to {MAX_NAME_LENGTH} characters.")
    if name != name.strip() or any(c in ":#" or unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in name):
        raise UpcardError(f"The name {name!r} cannot hold ':', '#' or a control character, or start or end in a space.")
    if name_key(name) == "dealer":
        raise UpcardError("A player cannot be called 'dealer'.")
