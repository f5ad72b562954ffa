"""Events and other records to and from JSON data."""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from upcard.engine import events as ev
from upcard.engine.cards import Card, read_card
from upcard.engine.errors import UpcardError
from upcard.engine.money import json_number, read_amount, written
from upcard.engine.rules import Rules

# These names are in users' stored nights: add to them, and never change one.
EVENT_TYPES: Mapping[str, type[ev.Event]] = {
    "undone": ev.Undone,
    "rules_changed": ev.RulesChanged,
    "chips_changed": ev.ChipsChanged,
    "coach_switched": ev.CoachSwitched,
    "player_joined": ev.PlayerJoined,
    "player_renamed": ev.PlayerRenamed,
    "player_left": ev.PlayerLeft,
    "sat_out": ev.SatOut,
    "rebought": ev.Rebought,
    "deal_passed": ev.DealPassed,
    "pile_counted": ev.PileCounted,
    "night_ended": ev.NightEnded,
    "terms_agreed": ev.TermsAgreed,
    "bet_placed": ev.BetPlaced,
    "bet_changed": ev.BetChanged,
    "card_dealt": ev.CardDealt,
    "card_amended": ev.CardAmended,
    "card_moved": ev.CardMoved,
    "card_retracted": ev.CardRetracted,
    "decided": ev.Decided,
    "decision_withdrawn": ev.DecisionWithdrawn,
    "paid": ev.Paid,
    "question_asked": ev.QuestionAsked,
    "question_answered": ev.QuestionAnswered,
    "picture_taken": ev.PictureTaken,
    "call_overruled": ev.CallOverruled,
    "hand_voided": ev.HandVoided,
    "shuffled": ev.Shuffled,
    "round_closed": ev.RoundClosed,
    "round_settled": ev.RoundSettled,
}
_TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")

Reader = Callable[[Any], Any]
R = TypeVar("R")


def encode_event(event: ev.Event) -> dict[str, Any]:
    """An event as JSON data. An amount that is not whole is text, such as "7.5", so that it stays exact."""
    return encode_record(event)


def encode_record(record: object) -> dict[str, Any]:
    """A dataclass as JSON data that `decode_record` reads back exactly."""
    data: dict[str, Any] = _plain(record, lambda amount: int(amount) if amount.denominator == 1 else written(amount))
    return data


def decode_record(kind: type[R], data: object) -> R:
    if not isinstance(data, dict):
        raise UpcardError(f"{kind.__name__} must be an object.")
    record: R = _read_fields(kind, data)
    return record


def as_json(value: object) -> Any:
    """A view or a result as JSON data, for display: amounts are numbers and cards are text."""
    return _plain(value, json_number)


def decode_event(data: object) -> ev.Event:
    name = data.get("type") if isinstance(data, dict) else None
    if not isinstance(data, dict) or not isinstance(name, str) or name not in EVENT_TYPES:
        raise UpcardError("An event must be an object with a known 'type', such as 'card_dealt'.")
    return decode_record(EVENT_TYPES[name], {key: value for key, value in data.items() if key != "type"})


def _plain(value: Any, number: Callable[[Fraction], object]) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (tuple, list)):
        return [_plain(item, number) for item in value]
    kind: type = type(value)
    if kind is Card:
        return str(value)
    if kind is Fraction:
        return number(value)
    if kind is Rules:
        return _plain(value.settings(), number)
    if (names := _field_names(kind)) is None:
        return {key: _plain(item, number) for key, item in value.items()}
    tag = {"type": _TYPE_NAMES[kind]} if kind in _TYPE_NAMES else {}
    return tag | {name: _plain(getattr(value, name), number) for name in names}


@cache
def _field_names(kind: type) -> list[str] | None:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else None


def _read_fields(kind: type, data: dict[str, Any]) -> Any:
    readers, required = _schema(kind)
    if unknown := data.keys() - readers.keys():
        raise UpcardError(f"{kind.__name__} has no field {str(min(unknown))[:40]!r}.")
    if missing := required - data.keys():
        raise UpcardError(f"{kind.__name__} needs the field '{min(missing)}'.")
    values = {}
    for name, value in data.items():
        try:
            values[name] = readers[name](value)
        except TypeError as error:
            raise UpcardError(f"The '{name}' of {kind.__name__} must be {error}.") from None
    return kind(**values)


@cache
def _schema(kind: type) -> tuple[dict[str, Reader], set[str]]:
    required = {field.name for field in fields(kind) if field.default is field.default_factory is MISSING}
    return {name: _reader(hint) for name, hint in get_type_hints(kind).items()}, required


def _reader(hint: Any) -> Reader:
    """A function that checks and converts JSON data. Its TypeError says what was wanted."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        present = _reader(next(argument for argument in arguments if argument is not NoneType))
        return lambda value: None if value is None else present(value)
    if origin is Literal:
        return lambda value: _expect(value, value in arguments, f"one of {', '.join(arguments)}")
    if origin is tuple:
        item = _reader(arguments[0])
        return lambda value: tuple(map(item, _expect(value, isinstance(value, list), "a list")))
    if origin is Mapping:
        entry = _reader(arguments[1])
        return lambda value: {_text(key): entry(item) for key, item in _object(value).items()}
    readers: dict[Any, Reader] = {
        str: _text,
        int: lambda value: _expect(value, type(value) is int, "a whole number"),
        bool: lambda value: _expect(value, type(value) is bool, "true or false"),
        Fraction: read_amount,
        Card: lambda value: read_card(_text(value)),
        Rules: lambda value: Rules().changed(_object(value)),
        ev.RoundEvent: _consequence,
    }
    return readers.get(hint) or (lambda value: _read_fields(hint, _object(value)))


def _expect(value: Any, is_right: bool, wanted: str) -> Any:
    if not is_right:
        raise TypeError(wanted)
    return value


def _text(value: Any) -> Any:
    if isinstance(value, str) and (value.isascii() or not _HALF_A_CHARACTER.search(value)):
        return value
    raise TypeError("text")


def _object(value: Any) -> Any:
    return _expect(value, isinstance(value, dict), "an object")


def _consequence(value: Any) -> Any:
    """What an answer leads to. It cannot be another question, so events nest one deep at most."""
    event = None if _object(value).get("type") == "question_asked" else decode_event(value)
    return _expect(event, isinstance(event, ev.RoundEvent), "events of a round, other than questions")
