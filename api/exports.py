"""A night as a file to take away."""

import csv
import io
import json
from collections.abc import Callable, Mapping
from fractions import Fraction

from upcard.engine.codec import as_json, encode_event
from upcard.engine.errors import UpcardError
from upcard.engine.money import json_number
from upcard.engine.night import Night
from upcard.engine.report import counted_cards, round_json
from upcard.engine.transcript import write_game

JSON_FORMAT = 1
_COLUMNS = (
    "round",
    "player",
    "bet",
    "cards",
    "dealer",
    "outcome",
    "net",
    "gain",
    "calls",
    "insurance",
    "insurance_net",
)


def export(night: Night, form: str) -> str:
    """The text of a night in one of `FORMS`."""
    if form not in FORMS:
        raise UpcardError(f"A night can be exported as {', '.join(FORMS)}, but not as {form[:40]!r}.")
    return FORMS[form](night)


def _csv(night: Night) -> str:
    """A row for each player in each closed round."""
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel misreads accents
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    gains = night.history()
    for result in night.rounds():
        for player in result.players:
            writer.writerow(
                (
                    result.number,
                    _inert(player.name),
                    json_number(player.bet),
                    " / ".join(" ".join(counted_cards(hand.cards)) for hand in player.hands),
                    " ".join(counted_cards(result.dealer.cards)),
                    " / ".join(hand.outcome or "" for hand in player.hands),
                    json_number(player.net or Fraction(0)),
                    json_number(gains[player.name][result.number]),
                    " ".join(call.code for call in result.calls if call.player in (player.name, None)),
                    json_number(player.insurance),
                    json_number(player.insurance_net or Fraction(0)),
                )
            )
        if (banker := result.banker) and banker not in (player.name for player in result.players):
            net, gain = result.net.get(banker, Fraction(0)), gains[banker][result.number]
            dealer = " ".join(counted_cards(result.dealer.cards))
            row = (result.number, _inert(banker), "", "", dealer, "bank", json_number(net), json_number(gain))
            writer.writerow(row + ("",) * (len(_COLUMNS) - len(row)))
    return text.getvalue()


def _inert(text: str) -> str:
    """Stop a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _json(night: Night) -> str:
    view = night.view()
    document = {
        "format": JSON_FORMAT,
        "rules": as_json(view.rules),
        "players": as_json(view.players),
        "bank": as_json(view.bank),
        "adjustments": as_json(view.adjustments),
        "rounds": [round_json(result) for result in night.rounds()],
        "events": [encode_event(event) for event in night.log],
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


FORMS: Mapping[str, Callable[[Night], str]] = {"notation": write_game, "csv": _csv, "json": _json}
