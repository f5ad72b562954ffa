"""A season: everyone's nights added up, with streaks, records and a series for a chart."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from itertools import accumulate, combinations
from typing import Any, Literal

from upcard.engine.money import ZERO, written
from upcard.engine.night_summary import NightSummary, PersonsNight, winning_runs
from upcard.engine.table import name_key

RecordKind = Literal["best_night", "worst_night", "best_round", "streak", "blackjacks"]
Merges = Sequence[tuple[str, str]]  # each is a spelling, and the name that it stands for

ALIKE = 0.8  # by difflib's ratio: Ana and Anna are, Ben and Len are not


@dataclass(frozen=True, slots=True)
class PersonsSeason:
    """`gain` is exactly `luck + skill + as_bank`."""

    name: str
    spellings: tuple[str, ...]  # as the nights have them
    rank: int  # by gain, from 1; equals share a rank
    gain: Fraction
    luck: Fraction
    skill: Fraction
    as_bank: Fraction
    right_choices: float | None  # the share of decisions that cost nothing; None if there were none
    nights: int
    nights_won: int  # with the biggest gain at a table of two or more
    rounds: int
    rounds_won: int
    blackjacks: int
    streak: int  # the most rounds won in a row in one night
    nights_up: int  # nights with a gain since their last loss
    most_nights_up: int
    best_night: Fraction
    by_night: tuple[Fraction | None, ...]  # each night's gain; None where they were away
    series: tuple[Fraction, ...]  # their gain after no nights, one, two and so on


@dataclass(frozen=True, slots=True)
class SeasonRecord:
    kind: RecordKind
    name: str  # whoever set it first
    night: str
    value: Fraction
    text: str  # "Best night: Ana, 85"


@dataclass(frozen=True, slots=True)
class Season:
    nights: tuple[str, ...]  # the ids of those in which a round was played, the oldest first
    people: tuple[PersonsSeason, ...]  # the biggest gain first
    records: tuple[SeasonRecord, ...]
    maybe_same: tuple[tuple[str, str], ...]  # names that are alike and never shared a table, to offer for merging


_RECORDS: dict[RecordKind, tuple[str, Callable[[PersonsNight], Fraction | int]]] = {
    "best_night": ("Best night", lambda night: night.gain),
    "worst_night": ("Biggest loss in a night", lambda night: -night.gain),
    "best_round": ("Biggest win in a round", lambda night: night.best_round),
    "streak": ("Most wins in a row", lambda night: night.streak),
    "blackjacks": ("Most blackjacks in a night", lambda night: night.blackjacks),
}


def season_of(summaries: Iterable[NightSummary], merges: Merges = ()) -> Season:
    """From summaries in the order that the nights were played. Letter case and spacing never part two names."""
    played = [summary for summary in summaries if summary.people]
    names = _names([person.name for summary in played for person in summary.people], merges)
    nights = [_by_person(summary, names) for summary in played]
    gains: defaultdict[str, Fraction] = defaultdict(Fraction)
    for night in nights:
        for name, person in night.items():
            gains[name] += person.gain
    winners = [_winners(night) for night in nights]
    people = (
        _persons_season(name, names, nights, winners, rank=1 + sum(other > gain for other in gains.values()))
        for name, gain in sorted(gains.items(), key=lambda item: -item[1])
    )
    ids = tuple(summary.night for summary in played)
    return Season(ids, tuple(people), _records(ids, nights), _maybe_same(list(gains), nights))


def _names(spellings: Sequence[str], merges: Merges) -> dict[str, str]:
    """The name that each spelling goes by: that of its last merge, or else as it was last written."""
    by_key = {name_key(spelling): spelling for spelling in spellings}
    for spelling, name in merges:
        merged = {by_key.setdefault(name_key(each), each) for each in (spelling, name)}
        by_key = {key: name if current in merged else current for key, current in by_key.items()}
    return {spelling: by_key[name_key(spelling)] for spelling in spellings}


def _by_person(summary: NightSummary, names: Mapping[str, str]) -> dict[str, PersonsNight]:
    people: dict[str, PersonsNight] = {}
    for person in summary.people:
        name = names[person.name]
        people[name] = _together(name, [people[name], person]) if name in people else person
    return people


def _together(name: str, parts: Sequence[PersonsNight]) -> PersonsNight:
    values: dict[str, Any] = {
        field.name: (max if field.name in ("streak", "best_round") else sum)(
            getattr(part, field.name) for part in parts
        )
        for field in fields(PersonsNight)
        if field.name != "name"
    }
    return PersonsNight(name=name, **values)


def _winners(night: Mapping[str, PersonsNight]) -> set[str]:
    best = max(person.gain for person in night.values())
    return {name for name, person in night.items() if person.gain == best and len(night) > 1}


def _persons_season(
    name: str,
    names: Mapping[str, str],
    nights: Sequence[Mapping[str, PersonsNight]],
    winners: Sequence[set[str]],
    rank: int,
) -> PersonsSeason:
    own = [night[name] for night in nights if name in night]
    total, runs = _together(name, own), winning_runs([night.gain for night in own])
    by_night = tuple(night[name].gain if name in night else None for night in nights)
    return PersonsSeason(
        name=name,
        spellings=tuple(spelling for spelling, meant in names.items() if meant == name),
        rank=rank,
        gain=total.gain,
        luck=total.luck,
        skill=total.skill,
        as_bank=total.as_bank,
        right_choices=1 - total.mistakes / total.decisions if total.decisions else None,
        nights=len(own),
        nights_won=sum(name in each for each in winners),
        rounds=total.rounds,
        rounds_won=total.rounds_won,
        blackjacks=total.blackjacks,
        streak=total.streak,
        nights_up=runs[-1],
        most_nights_up=max(runs),
        best_night=max(night.gain for night in own),
        by_night=by_night,
        series=tuple(accumulate((gain or ZERO for gain in by_night), initial=ZERO)),
    )


def _records(ids: Sequence[str], nights: Sequence[Mapping[str, PersonsNight]]) -> tuple[SeasonRecord, ...]:
    entries = [(night_id, *item) for night_id, night in zip(ids, nights, strict=True) for item in night.items()]
    records = []
    for kind, (title, measure) in _RECORDS.items():
        if best := max(entries, key=lambda entry: measure(entry[2]), default=None):
            night_id, name, person = best
            if (value := Fraction(measure(person))) > 0:
                records.append(SeasonRecord(kind, name, night_id, value, f"{title}: {name}, {written(value)}"))
    return tuple(records)


def _maybe_same(names: Sequence[str], nights: Sequence[Mapping[str, PersonsNight]]) -> tuple[tuple[str, str], ...]:
    return tuple(
        (one, other)
        for one, other in combinations(names, 2)
        if not any(one in night and other in night for night in nights) and _are_alike(one, other)
    )


def _are_alike(one: str, other: str) -> bool:
    """Close in spelling, or one is the start of the other, as Chris is of Christopher."""
    short, long = sorted(map(_unaccented, (one, other)), key=len)
    return (len(short) > 2 and long.startswith(short)) or difflib.SequenceMatcher(None, short, long).ratio() >= ALIKE


def _unaccented(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name_key(name)) if not unicodedata.combining(c))
