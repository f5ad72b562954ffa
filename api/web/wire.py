"""The engine's records as typed JSON. The models are derived from the records, so the two cannot drift apart."""

import dataclasses
import json
import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from fastapi import Response
from pydantic import BaseModel, Field, create_model

from upcard.api.live.setup import Amount, Model, Settings, Text
from upcard.api.live.state import STATE_PARTS
from upcard.engine import events
from upcard.engine.cards import Card
from upcard.engine.codec import EVENT_TYPES
from upcard.engine.rules import Rules

# How the codec writes the engine's own types.
SENT = {Fraction: float, Card: Annotated[str, Field(examples=["10H"])], Rules: Settings}
RECEIVED = SENT | {Fraction: Amount, Card: Annotated[Text, Field(examples=["10H"])], str: Text}
NOT_THE_HOSTS = (events.QuestionAsked, events.PictureTaken, events.RoundSettled)


def json_response(content: object, status: int = 200) -> Response:
    """Content that is already plain JSON, sent without being validated again."""
    return Response(json.dumps(content), status, media_type="application/json")


def _translate(hint: Any, table: Mapping[type, Any]) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return reduce(operator.or_, [_translate(part, table) for part in parts])
    if origin is tuple:
        return list[_translate(parts[0], table)]  # type: ignore[misc]
    if origin is Mapping:
        return dict[_translate(parts[0], table), _translate(parts[1], table)]  # type: ignore[misc]
    if hint in table:
        return table[hint]
    return model_of(hint) if isinstance(hint, type) and dataclasses.is_dataclass(hint) else hint


@cache
def model_of(*records: type, name: str | None = None) -> Any:
    """The model of a response that holds the fields of these records."""
    hints = {field: hint for record in records for field, hint in get_type_hints(record).items()}
    fields: dict[str, Any] = {field: (_translate(hint, SENT), ...) for field, hint in hints.items()}
    return create_model(name or records[0].__name__, **fields)


def _event_model(tag: str, record: Any) -> type[BaseModel]:
    hints = get_type_hints(record)
    fields: dict[str, Any] = {"type": (Literal[tag], ...)}
    for field in dataclasses.fields(record):
        if field.name != "source":
            required = field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING
            # A field left out is left to the engine's default, so None here is never passed on.
            fields[field.name] = (_translate(hints[field.name], RECEIVED), ... if required else None)
    doc = None if record.__doc__.startswith(record.__name__) else record.__doc__
    return create_model(record.__name__, __base__=Model, __doc__=doc, **fields)


State = model_of(*STATE_PARTS, name="State")
_HOST_EVENTS = [_event_model(tag, record) for tag, record in EVENT_TYPES.items() if record not in NOT_THE_HOSTS]
HostEvent: Any = Annotated[reduce(operator.or_, _HOST_EVENTS), Field(discriminator="type")]
