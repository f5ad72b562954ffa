"""What the referee makes of one round."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from upcard.engine.cards import Card
from upcard.engine.events import Action, Basis
from upcard.engine.money import ZERO
from upcard.engine.rules import Rules

Level = Literal["foul", "question", "note"]
Outcome = Literal["blackjack", "win", "push", "lose", "bust", "surrender", "even-money", "void"]
Unheard = Literal["even-money", "surrender", "blackjack"]  # the last is the dealer's
Phase = Literal["betting", "dealing", "playing", "dealer", "paying", "closed"]


@dataclass(frozen=True, slots=True)
class Call:
    key: str  # stays the same as the round goes on; a camera's question has its event's id
    round: int
    code: str
    level: Level
    player: str | None  # None: the dealer's own play
    message: str
    hand: int | None = None
    picture: str | None = None
    card_id: str | None = None
    answers: tuple[str, ...] = ()
    unheard: Unheard | None = None  # what a question asks about, that would make a payment right


@dataclass(frozen=True, slots=True)
class ShownCard:
    id: str
    card: Card | None  # None: face down
    burned: bool = False  # on the table, but it does not count
    pinned: bool = False  # set by the host, so the camera cannot change it


@dataclass(frozen=True, slots=True)
class Place:
    player: str | None  # None: the dealer
    hand: int = 0


@dataclass(frozen=True, slots=True)
class DealerResult:
    cards: tuple[ShownCard, ...]
    total: int
    label: str


@dataclass(frozen=True, slots=True)
class HandResult:
    hand: int
    cards: tuple[ShownCard, ...]
    total: int
    label: str  # "16", "soft 17", "bust (24)", "blackjack", "21, not blackjack", "five-card Charlie"
    stake: Fraction  # with any double
    doubled: bool
    finished: bool  # it can take no more cards, or has stood
    actions: tuple[Action, ...]  # the decisions that the rules allow now
    outcome: Outcome | None  # None until it is decided
    net: Fraction | None
    reason: str  # the rule and the arithmetic
    charlie: bool = False  # it reached the agreed number of cards without a bust
    surrendered: bool = False  # also where a dealer's natural then took the whole bet


@dataclass(frozen=True, slots=True)
class Payout:
    """What changes hands. A part that no chip can pay is carried, and paid once it adds up."""

    hand_over: Fraction  # negative: the dealer takes it
    chips: Mapping[str, int]
    carried: Fraction
    text: str  # "Pay Ana 15: 1 blue, 1 red."


@dataclass(frozen=True, slots=True)
class PlayerResult:
    name: str
    bet: Fraction
    basis: Basis
    hands: tuple[HandResult, ...]  # in playing order
    insurance: Fraction
    insurance_net: Fraction | None
    net: Fraction | None  # None until every hand is decided
    paid: Fraction | None  # what the dealer really gave or took, if known
    payout: Payout | None
    held: bool  # an open question could change the result


@dataclass(frozen=True, slots=True)
class RoundResult:
    number: int
    rules: Rules
    phase: Phase
    dealer: DealerResult
    players: tuple[PlayerResult, ...]  # in playing order; whoever sits out is absent
    calls: tuple[Call, ...]
    turn: Place | None  # the hand being played
    next_card: Place | None  # where the next card goes, if one is dealt
    instruction: str  # what the dealer must do now: "16: draw"
    picture: str | None
    dealt_by: str | None = None  # None: someone who is not playing
    skipping: tuple[str, ...] = ()  # who has said that they have no bet, and holds no card

    @property
    def banker(self) -> str | None:
        """Whose stack pays and collects. None: the house's."""
        return self.dealt_by if self.rules.bank == "dealer" else None

    @property
    def closed(self) -> bool:
        return self.phase == "closed"

    @property
    def net(self) -> dict[str, Fraction]:
        """What each person wins or loses, with a dealer who is the bank."""
        return self.with_the_bank({player.name: player.net for player in self.players if player.net is not None})

    def with_the_bank(self, players: Mapping[str, Fraction]) -> dict[str, Fraction]:
        net = dict(players)
        if self.banker and net:
            net[self.banker] = -sum((amount for name, amount in net.items() if name != self.banker), ZERO)
        return net
