"""Reads and writes a table file: the rules, the chips, the players and where they sit."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from upcard.api.text_files import read_text
from upcard.engine import events as ev
from upcard.engine.errors import UpcardError
from upcard.engine.money import read_typed_amount, written
from upcard.engine.night import Night
from upcard.engine.rules import Rules, named_settings
from upcard.engine.table import name_key, tidy_name
from upcard.vision.layout import Layout, Seat
from upcard.vision.sight import Point

MAX_TABLE_BYTES = 100_000

# People write `True`, `late`, `6:5` or “curly quotes”, none of which is TOML until it is put in plain quotes.
_UNQUOTED_VALUE = re.compile(
    r"""^(?P<key>[ \t]*[\w-]+[ \t]*=[ \t]*)
        (?:“|(?=[^\W\d]|\d+[ ]?:))      # a curly quote, a letter or a ratio
        (?P<value>[^"\\#=\n”]*[^"\\#=\s”])”?""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    stack: Fraction = ev.DEFAULT_STACK


@dataclass(frozen=True, slots=True)
class TableFile:
    rules: Rules = field(default_factory=Rules)
    players: tuple[Player, ...] = ()  # in playing order
    chips: Mapping[str, Fraction] = field(default_factory=dict)
    layout: Layout | None = None  # None when the file gives no positions

    def opening_events(self) -> list[ev.Event]:
        """The events that start a night at this table."""
        return [
            ev.RulesChanged(rules=self.rules, source="typed"),
            ev.ChipsChanged(chips=self.chips, source="typed"),
            *(ev.PlayerJoined(player=player.name, stack=player.stack, source="typed") for player in self.players),
        ]


def read_table(path: Path | str) -> TableFile:
    text = read_text(Path(path), MAX_TABLE_BYTES)
    try:
        return parse_table(text)
    except UpcardError as error:
        raise UpcardError(f"{path}: {error}") from None


def parse_table(text: str) -> TableFile:
    # Decimals keep their zeros, so that 1.000 is not taken for 1.
    tidy = "\n".join(line.replace("\xa0", " ").rstrip() for line in text.splitlines())
    try:
        document = tomllib.loads(_UNQUOTED_VALUE.sub(r'\g<key>"\g<value>"', tidy), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise UpcardError(f"This is not a readable table file: {error}.") from None
    for key, value in document.items():
        if not isinstance(value, dict | list):
            raise UpcardError(f"{key[:40]!r} must come under a heading, such as [rules].")
    sections = named_settings(document, ("rules", "chips", "dealer", "players"), "section")
    entries = sections.get("players", [])
    if not isinstance(entries, list):
        raise UpcardError("Each player needs a [[players]] heading, with two pairs of brackets.")
    entries = [
        named_settings(_section(entry, "[players]"), ("name", "stack", "cards_at", "bet_at")) for entry in entries
    ]
    players = _players(entries)
    chips = _chips(_section(sections.get("chips", {}), "chips"))
    dealer = named_settings(_section(sections.get("dealer", {}), "dealer"), ("cards_at",))
    rules = Rules().changed(_section(sections.get("rules", {}), "rules"))
    table = TableFile(rules, players, chips, _layout(dealer, entries, players, chips))
    night = Night()
    for event in table.opening_events():
        night.apply(event)  # refuses what no night could start with
    return table


def table_text(table: TableFile) -> str:
    """The file that reads back as this table. Where there is a layout, a player with no place in it is left out."""
    sections: list[tuple[str, Mapping[str, object]]] = [("[rules]", table.rules.settings())]
    if table.chips:
        sections.append(("[chips]", table.chips))
    if table.layout:
        sections.append(("[dealer]", {"cards_at": table.layout.dealer_at}))
    seats = {seat.player: seat for seat in table.layout.seats} if table.layout else {}
    for player in table.players:
        seat = seats.get(player.name)
        if table.layout and seat is None:
            continue
        places = {"cards_at": seat.cards_at, "bet_at": seat.bet_at} if seat else {}
        sections.append(("[[players]]", {"name": player.name, "stack": player.stack, **places}))
    return "\n".join(
        heading + "\n" + "".join(_assignment(key, value) for key, value in values.items() if value is not None)
        for heading, values in sections
    )


def _assignment(key: str, value: object) -> str:
    # JSON's text, lists and switches are TOML's too.
    text = written(value) if isinstance(value, Fraction) else json.dumps(value, ensure_ascii=False)
    return f"{key if re.fullmatch('[a-z0-9_-]+', key) else json.dumps(key, ensure_ascii=False)} = {text}\n"


def _section(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UpcardError(f"The heading must be written [{name}].")
    return value


def _amount(value: object, what: str) -> Fraction:
    try:
        return read_typed_amount(value)
    except UpcardError as error:
        raise UpcardError(f"{what} must be an amount: {error}") from None


def _chips(section: dict[str, Any]) -> dict[str, Fraction]:
    chips: dict[str, Fraction] = {}
    for typed, value in section.items():
        if (colour := typed.strip().lower()) in chips:
            raise UpcardError(f"The {colour[:40]!r} chip is given twice.")
        if colour.replace("-", "_") in (*Rules().settings(), "stack"):
            raise UpcardError(f"{colour!r} is not a chip's colour: move it out from under [chips].")
        chips[colour] = _amount(value, f"The {colour[:40]!r} chip")
    return chips


def _players(entries: list[dict[str, Any]]) -> tuple[Player, ...]:
    players: dict[str, Player] = {}
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry.get("name"), str):
            raise UpcardError(f'Player {number} needs a name, such as name = "Ana".')
        name = tidy_name(entry["name"])
        if name_key(name) in players:
            raise UpcardError(f"Two players are called {name[:40]!r}.")
        players[name_key(name)] = Player(name, _amount(entry.get("stack", ev.DEFAULT_STACK), f"{name}'s stack"))
    return tuple(players.values())


def _layout(
    dealer: dict[str, Any], entries: list[dict[str, Any]], players: tuple[Player, ...], chips: Mapping[str, Fraction]
) -> Layout | None:
    if not dealer and not any("cards_at" in entry for entry in entries):
        return None
    seats = tuple(
        Seat(
            player.name,
            _point(entry.get("cards_at"), f"{player.name}'s cards_at"),
            _point(entry["bet_at"], f"{player.name}'s bet_at") if "bet_at" in entry else None,
        )
        for player, entry in zip(players, entries, strict=True)
    )
    return Layout(_point(dealer.get("cards_at"), "The dealer's cards_at"), seats, chips)


def _point(value: object, what: str) -> Point:
    match value:
        case [int() | Decimal() as x, int() | Decimal() as y] if all(0 <= float(Decimal(part)) <= 1 for part in (x, y)):
            return (float(x), float(y))
    fault = "is missing: give" if value is None else "must be"
    raise UpcardError(f"{what} {fault} two fractions of the picture's width and height, such as [0.5, 0.25].")
