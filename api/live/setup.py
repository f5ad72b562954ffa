"""What the host sets up once and finds again next week: the people, their places, the rules and the camera."""

import json
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from upcard.api.live.files import write_whole
from upcard.api.table_file import Player, TableFile
from upcard.engine.codec import as_json
from upcard.engine.errors import UpcardError
from upcard.engine.events import DealPassed, Event
from upcard.engine.money import MAX_AMOUNT, json_number, read_amount
from upcard.engine.rules import Rules
from upcard.engine.table import tidy_name
from upcard.engine.view import NightView
from upcard.vision.layout import Layout, Seat

FORMAT = 1

Text = Annotated[str, StringConstraints(max_length=200)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(tidy_name)]
Amount = Annotated[float, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Position = tuple[Annotated[float, Field(ge=0, le=1)], Annotated[float, Field(ge=0, le=1)]]
Settings = dict[Text, bool | int | float | Text]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Guest(Model):
    name: Name
    stack: Amount = 100
    cards_at: Position | None = None
    bet_at: Position | None = None


class Table(Model):
    """How a night opens, and where things lie in the picture, as fractions of its width and height."""

    players: list[Guest] = Field(default=[], max_length=100)
    dealer_at: Position | None = None
    first_dealer: Name | None = Field(default=None, description="A player's name; null for someone not playing.")
    rules: Settings = Field(default={}, description="Settings as a table file spells them.")
    chips: dict[Name, Amount] = Field(default={}, max_length=20, description="Value by colour; empty for beans.")

    @classmethod
    def from_file(cls, file: TableFile) -> Self:
        players = [Guest(name=player.name, stack=json_number(player.stack)) for player in file.players]
        table = cls(players=players, rules=as_json(file.rules), chips=as_json(file.chips))
        return table.placed(file.layout) if file.layout else table

    def to_file(self, layout: Layout | None = None) -> TableFile:
        players = tuple(Player(guest.name, read_amount(guest.stack)) for guest in self.players)
        chips = {colour: read_amount(value) for colour, value in self.chips.items()}
        return TableFile(Rules().changed(self.rules), players, chips, layout)

    def opening_events(self) -> list[Event]:
        """These are not the host's taps, so undo stops short of them."""
        first_deal = [DealPassed(player=self.first_dealer)] if self.first_dealer else []
        return [replace(event, source="typed") for event in (*self.to_file().opening_events(), *first_deal)]

    def layout(self, view: NightView | None = None) -> Layout | None:
        """The places of those still in the night, or without one of everyone. None until some are marked."""
        guests = {guest.name: guest for guest in self.players}
        names = [standing.name for standing in view.players if standing.status != "left"] if view else guests
        present = [guests[name] for name in names if name in guests]
        seats = tuple(Seat(guest.name, guest.cards_at, guest.bet_at) for guest in present if guest.cards_at)
        return Layout(self.dealer_at, seats, view.chips if view else {}) if self.dealer_at and seats else None

    def placed(self, layout: Layout) -> Self:
        """This table with the layout's positions."""
        places = {
            seat.player: {"cards_at": _inside(seat.cards_at), "bet_at": seat.bet_at and _inside(seat.bet_at)}
            for seat in layout.seats
        }
        players = [guest.model_copy(update=places.get(guest.name)) for guest in self.players]
        return self.model_copy(update={"players": players, "dealer_at": _inside(layout.dealer_at)})

    def as_played(self, view: NightView) -> Self:
        """This table with the night's rules, chips and late joiners."""
        known = {guest.name: guest for guest in self.players}
        players = [known.get(one.name) or Guest(name=one.name, stack=float(one.bought_in)) for one in view.players]
        played = {"players": players, "rules": as_json(view.rules), "chips": as_json(view.chips)}
        return self.model_copy(update=played)


def _inside(point: Position) -> Position:
    x, y = (round(min(max(float(part), 0), 1), 4) for part in point)
    return x, y


class Setup(Model):
    format: int = FORMAT
    table: Table = Table()
    camera: str | None = None
    open_to_home: bool = False
    record: bool = False


class Memory:
    """The set-up and its file. What the command line gives is used for this run, and is not saved."""

    def __init__(self, folder: Path, lent: Table | None = None, record: bool = False) -> None:
        self._path = folder / "setup.json"
        self._lock = threading.RLock()
        self.lent = lent
        self.setup = _read(self._path) if self._path.exists() else Setup()
        self.record = record or self.setup.record

    @property
    def table(self) -> Table:
        return self.lent or self.setup.table

    def change_table(self, change: Callable[[Table], Table]) -> None:
        with self._lock:
            if self.lent:
                self.lent = change(self.lent)
            else:
                self.remember(table=change(self.table))

    def remember(self, **changes: object) -> None:
        with self._lock:
            setup = self.setup.model_copy(update=changes)
            if setup != self.setup:
                write_whole(self._path, setup.model_dump_json(indent=2).encode())
                self.setup = setup


def _read(path: Path) -> Setup:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UpcardError(f"{path} was written by a newer Upcard: upgrade to open it.")
        return Setup.model_validate(stored)
    except OSError as error:
        raise UpcardError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise UpcardError(f"{path} is damaged: delete it and set up again (no night is kept in it).") from error
