"""Events as JSON."""

from fractions import Fraction

import pytest

from upcard.engine import events as ev
from upcard.engine.codec import EVENT_TYPES, decode_event, encode_event
from upcard.engine.errors import UpcardError

BET = {"type": "bet_placed", "round": 1, "player": "Ana", "amount": 10}
QUESTION = {"type": "question_asked", "round": 1, "about": "card", "text": "Which?"}


def test_every_kind_of_event_has_a_name():
    kinds = {kind for kind in vars(ev).values() if isinstance(kind, type) and issubclass(kind, ev.Event)}
    assert kinds - {ev.Event, ev.RoundEvent} == set(EVENT_TYPES.values())


@pytest.mark.parametrize(("given", "stored"), [(10, 10), (7.5, "7.5"), (0.1, "0.1"), ("70/3", "70/3")])
def test_amounts_stay_exact(given, stored):
    event = decode_event(BET | {"amount": given})
    assert (event.amount, encode_event(event)["amount"]) == (Fraction(stored), stored)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "known 'type'"),
        ({"type": ["paid"]}, "known 'type'"),
        ({"type": "bet_placed", "round": 1, "player": "Ana"}, "needs the field 'amount'"),
        (BET | {"colour": "red"}, "no field 'colour'"),
        (BET | {"round": True}, "'round' .* a whole number"),
        (BET | {"player": None}, "'player' .* text"),
        (BET | {"player": "\ud800"}, "'player' .* text"),
        (BET | {"amount": float("nan")}, "not an amount"),
        (BET | {"basis": "guessed"}, "one of seen, assumed, typed"),
        ({"type": "card_dealt", "round": 1, "player": None, "card": "1X"}, "not a card"),
        ({"type": "rules_changed", "rules": {"decks": 9}}, "from 1 to 8"),
        (QUESTION | {"answers": [{"label": "a", "events": [QUESTION]}]}, "other than questions"),
    ],
)
def test_a_malformed_event_is_refused_with_its_cause(data, cause):
    with pytest.raises(UpcardError, match=cause):
        decode_event(data)
