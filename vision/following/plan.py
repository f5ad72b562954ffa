"""The table as the follower knows it: its marks in table pixels, its chips and its rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine.rules import Rules
from upcard.vision.layout import Layout
from upcard.vision.sight import Point

Owner = str | None  # a player, or None for the dealer


@dataclass(frozen=True, slots=True)
class Plan:
    cards_at: Mapping[Owner, Point]  # the players in playing order, then the dealer
    bet_at: Mapping[str, Point]
    chips: Mapping[str, Fraction]
    rules: Rules

    @classmethod
    def of(cls, layout: Layout, rules: Rules, on_table: Callable[[Point], Point]) -> "Plan":
        cards_at: dict[Owner, Point] = {seat.player: on_table(seat.cards_at) for seat in layout.seats}
        cards_at[None] = on_table(layout.dealer_at)
        bet_at = {seat.player: on_table(seat.bet_at) for seat in layout.seats if seat.bet_at}
        return cls(cards_at, bet_at, layout.chips, rules)

    @property
    def players(self) -> list[str]:
        return [owner for owner in self.cards_at if owner is not None]


NO_LAYOUT = Plan({}, {}, {}, Rules())
