"""Refuses events that make no sense. Illegal play is never refused: it is recorded and ruled on."""

from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction

from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.engine.journal import Journal
from upcard.engine.money import check_amount, written
from upcard.engine.rules import MAX_HANDS
from upcard.engine.settling_up import check_counter_value
from upcard.engine.table import MAX_NAME_LENGTH, MAX_SEATS, Table, check_name, name_key

MAX_BANKERS = 20
MAX_CHIP_KINDS = 12
MAX_TEXT_LENGTH = 500
MAX_ROUND_EVENTS = 2_000
_RANGES = {
    "hand": (0, 4 * MAX_HANDS),
    "new_hand": (1, 4 * MAX_HANDS),
    "after": (0, 99),
    "seat": (0, 99),
    "choice": (0, 99),
}


def check(event: ev.Event, journal: Journal) -> None:
    if isinstance(event, ev.Undone):
        _check_undo(event, journal)
        return
    _check_fields(event, journal.table, journal.round_number)
    # A full round can still be voided and closed, so that the night goes on.
    if isinstance(event, ev.RoundClosed | ev.HandVoided):
        return
    if isinstance(event, ev.RoundEvent) and len(journal.round_events[event.round]) >= MAX_ROUND_EVENTS:
        raise UpcardError(f"A round can hold at most {MAX_ROUND_EVENTS:,} events.")


def _check_undo(undo: ev.Undone, journal: Journal) -> None:
    if undo.target not in journal.events:
        raise UpcardError("There is no such event to undo.")
    subject = journal.subject(undo)
    if subject.source == "engine":
        raise UpcardError("Only something that a person or the camera reported can be undone.")
    if not journal.takes_away(undo):
        _check_fields(subject, journal.table, journal.round_number)
    elif isinstance(subject, ev.PlayerJoined) and _is_needed(subject, journal):
        raise UpcardError(f"{subject.player} has already played, so mark them as having left instead.")


def _is_needed(joined: ev.PlayerJoined, journal: Journal) -> bool:
    """Whether, without it, some round would have a player who never joined."""
    joins = (e for e in journal.events.values() if isinstance(e, ev.PlayerJoined) and e.player == joined.player)
    if any(other is not joined and journal.stands(other) for other in joins):
        return False
    seats = (record.seats.get(joined.player) for record in journal.records.values())
    return any(seat and seat.takes_part for seat in seats)


def _check_fields(event: ev.Event, table: Table, round_number: int) -> None:
    if isinstance(event, ev.RoundSettled):
        raise UpcardError("Only the referee settles a round: correct a card or a bet instead.")
    # The next round's bets may go down while this one is still being paid.
    rounds = {"round": (1, round_number + 1), "from_round": (1, round_number + 1), "after_round": (0, round_number - 1)}
    for field in fields(event):
        value = getattr(event, field.name)
        if value is None:
            continue
        if limits := (_RANGES | rounds).get(field.name):
            if not limits[0] <= value <= limits[1]:
                raise UpcardError(
                    f"The {field.name.replace('_', ' ')} must be from {limits[0]} to {limits[1]}, not {value}."
                )
        elif field.name in ("amount", "stack"):
            _check_amount(value, may_be_negative=isinstance(event, ev.Paid))
        elif isinstance(value, str) and len(value) > MAX_TEXT_LENGTH:
            raise UpcardError(f"The {field.name} of an event can have at most {MAX_TEXT_LENGTH} characters.")
        elif field.name == "player" and value not in table.people and not isinstance(event, ev.PlayerJoined):
            raise UpcardError(f"Nobody called '{value[:MAX_NAME_LENGTH]}' has joined this night.")
    match event:
        case ev.PlayerJoined():
            _check_joiner(event.player, table)
        case ev.ChipsChanged():
            _check_chips(event.chips)
        case ev.TermsAgreed():
            _check_terms(event)
        case ev.QuestionAsked():
            for consequence in (consequence for answer in event.answers for consequence in answer.events):
                _check_fields(consequence, table, round_number)


def _check_chips(chips: Mapping[str, Fraction]) -> None:
    if len(chips) > MAX_CHIP_KINDS:
        raise UpcardError(f"A chip set can have at most {MAX_CHIP_KINDS} kinds.")
    for colour, value in chips.items():
        check_amount(value)
        if value <= 0:
            raise UpcardError(f"The {colour[:MAX_NAME_LENGTH]} chip must be worth more than 0, not {written(value)}.")


def _check_terms(terms: ev.TermsAgreed) -> None:
    if len(terms.bankers) > MAX_BANKERS:
        raise UpcardError(f"At most {MAX_BANKERS} people can stand behind the bank.")
    for name in terms.bankers:
        check_name(name)
    check_counter_value(terms.counter_value)


def _check_amount(amount: Fraction, may_be_negative: bool) -> None:
    check_amount(amount)
    if amount < 0 and not may_be_negative:
        raise UpcardError(f"A stake or a stack cannot be negative, as {written(amount)} is.")


def _check_joiner(name: str, table: Table) -> None:
    check_name(name)
    for other in table.people:
        if other != name and name_key(other) == name_key(name):
            raise UpcardError(f"There is already a player called '{other}'.")
    if name not in table.seated and len(table.seated) >= MAX_SEATS:
        raise UpcardError(f"The table is full: it has {MAX_SEATS} seats.")
