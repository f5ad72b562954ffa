"""An event as it reads once a player goes by another name."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from upcard.engine import events as ev
from upcard.engine.calls import CODES
from upcard.engine.errors import UpcardError
from upcard.engine.table import check_name, name_key

E = TypeVar("E", bound=ev.Event)


def check_new_name(old: str, new: str, people: Iterable[str]) -> None:
    check_name(new)
    if other := next((name for name in people if name != old and name_key(name) == name_key(new)), None):
        raise UpcardError(f"There is already a player called '{other}'.")


def renamed(event: E, old: str, new: str) -> E:
    def in_key(key: str) -> str:
        parts = key.split(":")
        return f"{parts[0]}:{new}:{parts[2]}" if len(parts) == 3 and parts[0] in CODES and parts[1] == old else key

    def in_text(text: str) -> str:
        return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, text)

    changes: dict[str, Any] = {"player": new} if getattr(event, "player", None) == old else {}
    match event:
        case ev.RoundSettled(net=net) if net:
            changes["net"] = {new if name == old else name: amount for name, amount in net.items()}
        case ev.CallOverruled(call=str(key)) | ev.PictureTaken(call=str(key)):
            changes["call"] = in_key(key)
        case ev.TermsAgreed(bankers=bankers):
            changes["bankers"] = tuple(new if name_key(name) == name_key(old) else name for name in bankers)
        case ev.QuestionAnswered(question=key):
            changes["question"] = in_key(key)
        case ev.QuestionAsked(text=text, answers=answers):
            changes["text"] = in_text(text)
            changes["answers"] = tuple(
                ev.Answer(in_text(answer.label), tuple(renamed(each, old, new) for each in answer.events))
                for answer in answers
            )
    return replace(event, **changes) if changes else event
