"""Everything that a scoreboard shows about a night."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from upcard.engine.hands import Move
from upcard.engine.results import Call, RoundResult
from upcard.engine.rules import Rules

Status = Literal["playing", "dealing", "sitting-out", "left"]


@dataclass(frozen=True, slots=True)
class Pile:
    """A count of a player's real chips, beside what the ledger says they should have had."""

    counted: Fraction
    expected: Fraction
    difference: Fraction  # positive: too many chips
    after_round: int
    began_in_round: int | None  # None: no difference, or the counts do not pin it to one round
    text: str
    since: str = ""  # when a difference began, in words


@dataclass(frozen=True, slots=True)
class Standing:
    """One line of the scoreboard and of the cash-up sheet."""

    name: str
    status: Status
    balance: Fraction  # includes every closed round
    bought_in: Fraction  # the first stack and every rebuy
    gain: Fraction
    rank: int  # by gain, from 1; equals share a rank
    carried: Fraction  # the part of the balance that no chip can pay yet
    chips: Mapping[str, int]  # the rest of the balance, made up in chips
    usual_bet: Fraction  # what is assumed if no bet is given
    pile: Pile | None


@dataclass(frozen=True, slots=True)
class Adjustment:
    """How far corrections have moved a closed round from what it first paid."""

    round: int
    player: str
    amount: Fraction
    text: str


@dataclass(frozen=True, slots=True)
class Option:
    play: Move
    value: float  # the expected gain, in bets
    cost: float  # how far that falls short of the best play


@dataclass(frozen=True, slots=True)
class Advice:
    player: str
    hand: int
    options: tuple[Option, ...]  # the best first
    text: str


@dataclass(frozen=True, slots=True)
class Lesson:
    """A decision that cost something on average."""

    round: int
    player: str
    cost: float  # in counters
    text: str


@dataclass(frozen=True, slots=True)
class NightView:
    version: int  # the length of the log
    rules: Rules  # for the round in progress
    next_rules: Rules  # from the next deal: they differ after a change in mid-round
    house_rules: tuple[str, ...]
    chips: Mapping[str, Fraction]
    players: tuple[Standing, ...]  # in seat order, then those who have left
    bank: Fraction  # the house's gain; with the players' gains it sums to zero
    round: RoundResult  # in progress, or waiting for bets
    last_round: RoundResult | None
    questions: tuple[Call, ...]  # still open, from any round
    adjustments: tuple[Adjustment, ...]
    rounds_played: int
    rounds_left: int | None
    dealer: str | None
    last_dealer: str | None  # of `last_round`
    next_dealer: str | None
    deal_passes_in: int | None  # rounds, counting the one in progress
    finished: bool
    coach: bool
    advice: Advice | None
    undo: str | None  # the id of the host's last event that still stands
