"""Decodes one seat's chips through one round: from its lots and its cards to rival accounts, each with its chance."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from upcard.vision.following.chips.amounts import Account, Terms, Weighing
from upcard.vision.following.chips.dues import Dues, Plays
from upcard.vision.following.chips.lots import Lot
from upcard.vision.following.chips.play import Play
from upcard.vision.following.chips.readings import ranked
from upcard.vision.following.chips.roles import Fate, Places, Role, RoleSearch, Ways
from upcard.vision.following.tracks import Track

UNTHINKABLE = 1e-4
CLEAR = 0.8
MOST_CLAIM = 1e6  # the beam cannot measure longer odds


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that a decoding depends on, so that it is done again only when this differs."""

    lots: tuple[Lot, ...]
    places: Places
    play: Play
    terms: Terms
    ways: Ways
    elsewhere: tuple[float, ...]  # the neighbours' claim to each lot
    cards: int  # goes up whenever the cards, and so the dues, may have changed


@dataclass(frozen=True)
class Decoding:
    accounts: Mapping[Account, float] = field(default_factory=dict)  # the likeliest first
    parts: Sequence[tuple[Lot, Role, Fate]] = ()  # in the likeliest casting
    claims: Mapping[Track, float] = field(default_factory=dict)  # the odds that this seat alone gives each its own

    @cached_property
    def outcomes(self) -> dict[Account, float]:
        """The likeliest account of each outcome, with that outcome's chance, the likeliest first."""
        first: dict[Account, Account] = {}
        chances: defaultdict[Account, float] = defaultdict(float)
        for account, chance in self.accounts.items():
            chances[first.setdefault(account.outcome, account)] += chance
        return ranked(chances)

    def lots(self, role: Role) -> list[Lot]:
        return [lot for lot, own, _ in self.parts if own == role]

    def chance(self, holds: Callable[[Account], bool]) -> float:
        return sum(chance for account, chance in self.accounts.items() if holds(account))

    @property
    def tracks(self) -> list[Track]:
        return [track for lot, _, _ in self.parts for track in lot.tracks]

    @property
    def bends(self) -> bool:
        """The likeliest account takes chips that read fairly clearly for something else."""
        account = next(iter(self.accounts))
        told: dict[Role, float] = {slot: amount or slot.proper(account.bet) for slot, amount in account.stakes}
        told["bet"] = account.bet
        if account.paid is not None:
            told["payment"] = account.paid - self.flow() + self.as_read("payment")
        bent = (self.lots(role) for role, amount in told.items() if amount != self.as_read(role))
        return any(lots and math.prod(lot.worth[0][1] for lot in lots) >= CLEAR for lots in bent)

    def as_read(self, role: Role) -> float:
        return sum(lot.as_read for lot in self.lots(role))

    def flow(self, until: float = math.inf) -> float:
        """What the dealer gave less what the dealer took, as it reads."""
        given = sum(lot.as_read for lot in self.lots("payment") if lot.came < until)
        return given - sum(lot.as_read for lot, _, fate in self.parts if fate == "taken" and lot.went < until)


def decode(evidence: Evidence, dues: Callable[[Plays], Dues | None]) -> Decoding:
    lots, play = evidence.lots, evidence.play
    weighing = Weighing(lots, play, evidence.terms, evidence.ways, dues)
    castings = RoleSearch(lots, evidence.places, play, evidence.ways, evidence.elsewhere).castings()
    accounts: defaultdict[Account, float] = defaultdict(float)
    weights, in_play = [0.0] * len(castings), [0.0] * len(lots)
    for number, casting in enumerate(castings):
        for account, weight in weighing.accounts(casting):
            accounts[account] += weight
            weights[number] += weight
        for part in casting.parts:
            in_play[part.lot] += weights[number]
    total = sum(weights)
    if not total:
        return Decoding()
    chances = {account: weight / total for account, weight in accounts.items() if weight > UNTHINKABLE * total}
    claims = {
        track: min(own / max(total - own, total / MOST_CLAIM) * (1 + rivals), MOST_CLAIM)
        for lot, own, rivals in zip(lots, in_play, evidence.elsewhere, strict=True)
        for track in lot.tracks
    }
    best = castings[weights.index(max(weights))]
    parts = [(lots[part.lot], part.role, part.fate) for part in best.parts]
    return Decoding(ranked(chances), parts, claims)
