"""The facts of a night. Totals, calls and balances are all derived from these, and a correction is one more fact.

A `player` of None means the dealer. A player's first hand is number 0, and each split adds the next free number.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal
from uuid import uuid4

from upcard.engine.cards import Card
from upcard.engine.rules import Rules

Source = Literal["camera", "host", "guest", "typed", "engine"]
Basis = Literal["seen", "assumed", "typed"]
Action = Literal["stand", "double", "split", "insure", "even-money", "surrender", "claim"]
Topic = Literal["card", "hand", "bet", "payment", "round"]

DEFAULT_STACK = Fraction(100)


@dataclass(frozen=True, kw_only=True)
class Event:
    """An event whose id is already in the night is ignored, so a request can safely be repeated."""

    id: str = field(default_factory=lambda: uuid4().hex)
    source: Source = "host"

    @property
    def by_a_person(self) -> bool:
        return self.source in ("host", "guest", "typed")


@dataclass(frozen=True, kw_only=True)
class Undone(Event):
    """The event with id `target` never happened. Undoing an undo brings it back."""

    target: str


# The table


@dataclass(frozen=True, kw_only=True)
class RulesChanged(Event):
    rules: Rules
    from_round: int | None = None  # None: the first round with no card dealt yet


@dataclass(frozen=True, kw_only=True)
class ChipsChanged(Event):
    chips: Mapping[str, Fraction]  # value by colour; empty for beans or buttons


@dataclass(frozen=True, kw_only=True)
class CoachSwitched(Event):
    on: bool


@dataclass(frozen=True, kw_only=True)
class PlayerJoined(Event):
    """Someone who has played before keeps their balance and only takes the seat."""

    player: str
    stack: Fraction = DEFAULT_STACK
    seat: int | None = None  # place in playing order, from 0; None: last


@dataclass(frozen=True, kw_only=True)
class PlayerRenamed(Event):
    """The whole night reads with the new name, and later events must use it."""

    player: str
    name: str


@dataclass(frozen=True, kw_only=True)
class PlayerLeft(Event):
    """A bet with no cards yet goes back. If the dealer leaves, the deal passes left."""

    player: str


@dataclass(frozen=True, kw_only=True)
class SatOut(Event):
    player: str
    out: bool = True


@dataclass(frozen=True, kw_only=True)
class Rebought(Event):
    player: str
    amount: Fraction


@dataclass(frozen=True, kw_only=True)
class DealPassed(Event):
    player: str | None  # None: someone who is not playing
    from_round: int | None = None  # None: the first round with no card dealt yet


@dataclass(frozen=True, kw_only=True)
class PileCounted(Event):
    """All of a player's chips, counted between rounds, with any bet already put out for the next."""

    player: str
    amount: Fraction
    after_round: int | None = None  # None: the last closed round


@dataclass(frozen=True, kw_only=True)
class NightEnded(Event):
    pass


@dataclass(frozen=True, kw_only=True)
class TermsAgreed(Event):
    """How the night is to be settled up. It moves no balance."""

    bankers: tuple[str, ...] = ()  # who stood behind the bank, in equal shares; they need not have played
    counter_value: Fraction | None = None  # in money; None: settle in counters


# One round


@dataclass(frozen=True, kw_only=True)
class RoundEvent(Event):
    round: int


@dataclass(frozen=True, kw_only=True)
class BetPlaced(RoundEvent):
    """The bet as it stood at the first card. A later one corrects it; zero means no bet."""

    player: str
    amount: Fraction
    basis: Basis = "typed"


@dataclass(frozen=True, kw_only=True)
class BetChanged(RoundEvent):
    """The player altered the bet after the first card. Putting it back clears the call."""

    player: str
    amount: Fraction


@dataclass(frozen=True, kw_only=True)
class CardDealt(RoundEvent):
    """This event's id is the card's identity from now on."""

    player: str | None
    card: Card | None  # None: face down
    hand: int = 0
    before: str | None = None  # the id of a card in that hand; None: last


@dataclass(frozen=True, kw_only=True)
class CardAmended(RoundEvent):
    """A card was turned over, or read again."""

    card_id: str
    card: Card | None


@dataclass(frozen=True, kw_only=True)
class CardMoved(RoundEvent):
    """A card belongs elsewhere. Moving it to a hand that does not exist yet makes a split."""

    card_id: str
    player: str | None
    hand: int = 0
    before: str | None = None


@dataclass(frozen=True, kw_only=True)
class CardRetracted(RoundEvent):
    """The card was never there. A card that was dealt and cleared away is not retracted."""

    card_id: str


@dataclass(frozen=True, kw_only=True)
class Decided(RoundEvent):
    """What a player chose or said. The same decision, seen by the camera and tapped by the host, counts once."""

    player: str
    action: Action
    hand: int = 0
    amount: Fraction | None = None  # the stake of a double, split or insurance; None: the usual one
    after: int | None = None  # how many cards the hand held; None: the legal moment, where the cards allow it
    new_hand: int | None = None  # the number that a split gives its new hand; None: the next free one


@dataclass(frozen=True, kw_only=True)
class DecisionWithdrawn(RoundEvent):
    """For a split, `hand` is the new hand, whose cards go back to the one it came from."""

    player: str
    action: Action
    hand: int = 0


@dataclass(frozen=True, kw_only=True)
class Paid(RoundEvent):
    """All that the dealer has given (or, if negative, taken) over the player's hands. A later one replaces it."""

    player: str
    amount: Fraction | None  # None: not known after all
    basis: Basis = "typed"


@dataclass(frozen=True, slots=True)
class Answer:
    label: str
    events: tuple[RoundEvent, ...] = ()  # what follows if it is chosen; none for "as it stands"


@dataclass(frozen=True, kw_only=True)
class QuestionAsked(RoundEvent):
    """The camera is in doubt. The round is settled on the likeliest reading, and fouls that rest on it are held."""

    about: Topic
    text: str
    player: str | None = None
    card_id: str | None = None
    answers: tuple[Answer, ...] = ()  # the likeliest first
    picture: str | None = None


@dataclass(frozen=True, kw_only=True)
class QuestionAnswered(RoundEvent):
    question: str  # the id of the QuestionAsked
    choice: int | None = None  # which answer; None: drop the question and change nothing


@dataclass(frozen=True, kw_only=True)
class PictureTaken(RoundEvent):
    picture: str
    call: str | None = None  # the key of the call that it shows; None: the round as a whole


@dataclass(frozen=True, kw_only=True)
class CallOverruled(RoundEvent):
    call: str  # its key
    let_stand: bool = True  # the play or payment counts as it happened; False only dismisses the call


@dataclass(frozen=True, kw_only=True)
class HandVoided(RoundEvent):
    player: str | None  # None: every hand of the round
    hand: int | None = None  # None: all of the player's hands, and any insurance


@dataclass(frozen=True, kw_only=True)
class Shuffled(RoundEvent):
    """Every card from before this round went back into the deck."""


@dataclass(frozen=True, kw_only=True)
class RoundClosed(RoundEvent):
    """The cards were swept. A card dealt in the next round closes this one too."""


@dataclass(frozen=True, kw_only=True)
class RoundSettled(Event):
    """Written by the engine when a round closes or a closed round's amounts change. The ledger reads only these."""

    round: int
    net: Mapping[str, Fraction] | None  # None: the round was reopened
