"""A table as the host sets it up: the people, their places, the rules and the chips."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from upcard.api.table_file import Player, TableFile
from upcard.engine.codec import as_json
from upcard.engine.errors import UpcardError
from upcard.engine.events import DealPassed, Event
from upcard.engine.money import MAX_AMOUNT, json_number, read_amount
from upcard.engine.rules import Rules
from upcard.engine.table import MAX_SEATS, name_key, tidy_name
from upcard.engine.view import NightView
from upcard.vision.layout import Layout, Seat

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

    def marks(self) -> dict[str, Position | None]:
        return {"cards_at": self.cards_at, "bet_at": self.bet_at}


class Table(Model):
    """How a night opens, and where things lie in the picture, as fractions of its width and height."""

    players: list[Guest] = Field(default=[], max_length=100)
    dealer_at: Position | None = None
    shape: float | None = Field(
        default=None, gt=0, description="The width over the height of the picture that the positions were marked on."
    )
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
        names = _seated(view) if view else guests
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

    def positions(self) -> set[Position]:
        return {at for at in (self.dealer_at, *(at for guest in self.players for at in guest.marks().values())) if at}

    def shifted(self, to: Callable[[Position], Position]) -> Self:
        players = [
            guest.model_copy(update={key: at and _inside(to(at)) for key, at in guest.marks().items()})
            for guest in self.players
        ]
        return self.model_copy(update={"players": players, "dealer_at": self.dealer_at and _inside(to(self.dealer_at))})

    def moved(self, before: Layout, after: Layout) -> Self:
        """This table with each mark that was in one layout where it lies in the other, whoever's it is."""
        moves: dict[Position | None, Position] = {before.dealer_at: _inside(after.dealer_at)}
        for old, new in zip(before.seats, after.seats, strict=True):
            marks = ((old.cards_at, new.cards_at), (old.bet_at, new.bet_at))
            moves |= {was: _inside(now) for was, now in marks if was and now}
        players = [
            guest.model_copy(update={key: moves.get(at, at) for key, at in guest.marks().items()})
            for guest in self.players
        ]
        return self.model_copy(update={"players": players, "dealer_at": moves.get(self.dealer_at, self.dealer_at)})

    def marked_as(self, other: "Table") -> Self:
        """This table with the other's positions, for the dealer and for every name that they share."""
        marks = {guest.name: guest.marks() for guest in other.players}
        players = [guest.model_copy(update=marks.get(guest.name)) for guest in self.players]
        return self.model_copy(update={"players": players, "dealer_at": other.dealer_at, "shape": other.shape})

    def renamed(self, old: str, new: str) -> Self:
        if any(guest.name != old and name_key(guest.name) == name_key(new) for guest in self.players):
            return self.with_players(guest for guest in self.players if guest.name != old)
        players = [guest.model_copy(update={"name": new}) if guest.name == old else guest for guest in self.players]
        dealer = new if self.first_dealer == old else self.first_dealer
        return self.model_copy(update={"players": players, "first_dealer": dealer})

    def with_players(self, guests: Iterable[Guest]) -> Self:
        players = list(guests)
        dealer = next((guest.name for guest in players if guest.name == self.first_dealer), None)
        return self.model_copy(update={"players": players, "first_dealer": dealer})

    def as_played(self, view: NightView, others: Iterable[Guest] = ()) -> Self:
        """This table with the night's rules, chips and people. `others` are looked at for those it does not know."""
        known = {guest.name: guest for guest in (*others, *self.players)}
        guests = (known.get(one.name) or Guest(name=one.name, stack=float(one.bought_in)) for one in view.players)
        return self.with_players(guests).model_copy(update={"rules": as_json(view.rules), "chips": as_json(view.chips)})

    def carried_over(self, before: NightView, after: NightView, guests: Mapping[str, Guest]) -> Self:
        """Next week's table with what has just changed tonight. Whatever else the host has set for it stays."""
        old, new = as_json(before.next_rules), as_json(after.next_rules)
        changed = {name: value for name, value in new.items() if value != old[name]}
        if before.finished or after.finished:
            changed.pop("rounds", None)  # playing on, or stopping early, is for tonight alone
        try:
            rules = as_json(Rules().changed(self.rules).changed(changed)) if changed else self.rules
        except UpcardError:  # tonight's smallest bet is above next week's largest, or the like
            rules = self.rules
        chips = self.chips if after.chips == before.chips else as_json(after.chips)
        table = self.with_players(self._reseated(_seated(before), _seated(after), guests))
        return table.model_copy(update={"rules": rules, "chips": chips})

    def _reseated(self, before: list[str], after: list[str], guests: Mapping[str, Guest]) -> list[Guest]:
        players = [guest for guest in self.players if guest.name in after or guest.name not in before]
        for seat, name in enumerate(after):
            is_listed = any(name_key(guest.name) == name_key(name) for guest in players)
            if name not in before and not is_listed and len(players) < MAX_SEATS:
                players.insert(seat, guests[name])
        if before != after and {guest.name for guest in players} == set(after):
            players.sort(key=lambda guest: after.index(guest.name))
        return players


def _seated(view: NightView) -> list[str]:
    return [standing.name for standing in view.players if standing.status != "left"]


def _inside(point: Position) -> Position:
    x, y = (round(min(max(float(part), 0), 1), 4) for part in point)
    return x, y
