"""Weighs the amounts of each casting together: the bet, the further stakes, and what was paid or taken.

An amount that the rules call for is far likelier than any one wrong amount, so a payment bears out a doubtful bet and
a bet a doubtful payment. Every mistake keeps a chance, so a plain reading of a wrong amount still wins. Amounts are
in units.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from upcard.vision.following.chips.dues import Dues, Plays
from upcard.vision.following.chips.lots import MOST_AMOUNTS, Lot
from upcard.vision.following.chips.play import Play, Slot
from upcard.vision.following.chips.readings import likeliest, normalised, ranked, summed
from upcard.vision.following.chips.roles import Casting, Part, Role, Ways

Amounts = Mapping[float, float]

ANY_AMOUNT = 0.2  # the chance of one particular amount among chips that are not in play
WRONG_STAKE = 0.025  # of one particular wrong amount
INSURED_FOR_LESS, OVER_INSURED = 0.1, 0.002
UNEVEN_HANDFULS = 0.1  # the stakes are right only in sum
A_CHIP_OUT, ANY_SLIP = 0.01, 0.004  # a payment that is out by one chip, and by any other one amount
ROUNDABOUT = 0.1  # the right sum is reached by giving change, or by setting one hand against another
UNDER_WAY = 0.3  # part of a payment, while the dealer is still at it
PART_LEFT = 0.03  # what seems to be left of a lost bet is the next one
AFTER_A_FOUL = 0.04  # any one amount: the dealer settles on what lay there, and one call is enough
PART_UNSEEN, CROWDED, CROWDING_LOTS = 3e-4, 0.03, 6  # a handful is missed: as a rule, and on a spot so full
INVISIBLE = 0.003  # what is lacking was paid in a colour that has never been seen, such as the cloth's own
CHANGE_BY_HAND = 0.005  # one chip that is too large was paid, and its change never touched the table
MISREAD_BET = 0.02  # the host's bet is not what the chips read as
FAINTEST = 1e-4  # of the best weight so far


class Stake(NamedTuple):
    slot: Slot
    amount: float | None  # None: what the rules call for


class Account(NamedTuple):
    """One story of a seat's chips."""

    bet: float
    stakes: frozenset[Stake]
    changed_bet: float | None
    paid: float | None  # None: not seen, or not finished
    net: float | None  # what the rules award, once the hands are decided
    foul: bool

    @property
    def mispaid(self) -> bool:
        return self.paid is not None and self.net is not None and abs(self.paid - self.net) >= 1

    @property
    def outcome(self) -> "Account":
        """What it pays and calls: it makes no difference whether a right payment was seen."""
        return self if self.mispaid else self._replace(paid=None)


@dataclass(frozen=True, slots=True)
class Terms:
    """All that the amounts are weighed against, besides the cards."""

    chips: tuple[float, ...]
    never_seen: tuple[float, ...]  # of those
    limits: tuple[float, float]
    usual_bets: tuple[tuple[float, float], ...]  # how many times likelier each is than a bet never seen here
    last_bet: float
    given_bet: float | None  # by the host, or by the log
    double_for_less: bool
    # From when each way of being wrong is more than a payment under way.
    too_much_stands: bool
    too_little_stands: bool
    spot_is_done: bool  # the bet has gone or the next deal has begun, so nothing more will be paid or taken
    murky: bool  # chips may have come and gone unseen


class Weighing:
    def __init__(
        self, lots: Sequence[Lot], play: Play, terms: Terms, ways: Ways, dues: Callable[[Plays], Dues | None]
    ) -> None:
        self._lots, self._play, self._terms, self._ways, self._dues = lots, play, terms, ways, dues
        self._usual = dict(terms.usual_bets)
        self._sums: dict[tuple[tuple[int, bool], ...], Amounts] = {}
        self._best = 0.0

    def accounts(self, casting: Casting) -> Iterator[tuple[Account, float]]:
        by_role: defaultdict[Role, list[Part]] = defaultdict(list)
        for part in casting.parts:
            by_role[part.role].append(part)
        sums = {role: self._sum(parts, casting) for role, parts in by_role.items()}
        given = sums.get("payment")
        slots = [slot for slot in self._play.slots if slot in sums or slot.unstaked]
        timely = {
            slot: min(slot.timing(self._lots[part.lot].came) for part in by_role[slot])
            for slot in slots
            if slot in sums
        }
        best_fit = ANY_AMOUNT ** -(len(sums) - ("bet" in sums))
        for bet, weight in self._bets(sums.get("bet"), given):
            if casting.weight * weight * best_fit < FAINTEST * self._best:
                continue
            for stakes, fit in self._stakes(slots, sums, timely, bet):
                so_far = casting.weight * weight * fit
                if so_far > FAINTEST * self._best * (ANY_AMOUNT if given else 1):
                    for account, payment_fit in self._settled(bet, stakes, by_role, given):
                        self._best = max(self._best, so_far * payment_fit)
                        yield account, so_far * payment_fit

    def _sum(self, parts: Sequence[Part], casting: Casting) -> Amounts:
        lying = {track for part in casting.parts if part.fate == "kept" for track in self._lots[part.lot].tracks}
        key = tuple((part.lot, self._lots[part.lot].under in lying) for part in parts)
        if key not in self._sums:
            total: Amounts = {0.0: 1.0}
            for number, on_top in key:
                lot = self._lots[number]
                total = ranked(summed(total, dict(lot.adds if on_top else lot.worth)), MOST_AMOUNTS)
            self._sums[key] = total
        return self._sums[key]

    def _bets(self, read: Amounts | None, given: Amounts | None) -> Iterator[tuple[float, float]]:
        terms = self._terms
        if terms.given_bet is not None:
            yield terms.given_bet, (read.get(terms.given_bet, 0) + MISREAD_BET) if read else 1.0
        elif read:
            yield from ((bet, chance * self._prior(bet)) for bet, chance in read.items() if bet)
        else:
            guesses = (terms.last_bet, *self._usual, *terms.chips, *([likeliest(given)] if given else []))
            repeats = [(terms.last_bet, 1.0)]
            yield from normalised([*repeats, *((bet, self._prior(bet)) for bet in guesses if bet)]).items()

    def _prior(self, bet: float) -> float:
        least, most = self._terms.limits
        return self._usual.get(bet, 1.0 if least <= bet <= most else WRONG_STAKE)

    def _stakes(
        self, slots: Sequence[Slot], sums: Mapping[Role, Amounts], timely: Mapping[Slot, float], bet: float
    ) -> Iterator[tuple[frozenset[Stake], float]]:
        for choice in product(*(self._amounts_for(slot, sums.get(slot), timely.get(slot, 1), bet) for slot in slots)):
            stakes = frozenset(stake for stake, _ in choice if stake)
            if len({(stake.slot.purpose, stake.slot.hand) for stake in stakes}) == len(stakes):
                yield stakes, math.prod(fit for _, fit in choice)
        equal = [slot for slot in slots if slot.purpose == "split" or (slot.purpose == "double" and slot in sums)]
        if len(equal) > 1 and all(slot in equal for slot in slots if slot in sums):
            total: Amounts = {0.0: 1.0}
            for slot in equal:
                total = summed(total, sums.get(slot, {0.0: 1.0}))
            fit = UNEVEN_HANDFULS * total.get(bet * len(equal), 0) / ANY_AMOUNT
            yield frozenset(Stake(slot, None) for slot in equal), fit

    def _amounts_for(
        self, slot: Slot, read: Amounts | None, timely: float, bet: float
    ) -> list[tuple[Stake | None, float]]:
        """A stake is told by its amount or by its moment, so one that has neither right is seldom a stake."""
        if read is None:
            return [(Stake(slot, None), slot.unstaked), *([] if slot.purpose == "split" else [(None, 1.0)])]
        likely = [(amount, chance) for amount, chance in read.items() if amount and chance > 0.01]
        if slot.purpose == "raise":
            return [(None, read.get(0, 0) / slot.weight), *((Stake(slot, amount), p) for amount, p in likely)]
        proper = slot.proper(bet)
        options: list[tuple[Stake | None, float]] = [(Stake(slot, None), read.get(proper, 0) / ANY_AMOUNT)]
        for amount, chance in likely if not slot.purpose.startswith("unseen") else ():
            if amount != proper:
                options.append(
                    (Stake(slot, amount), chance * timely * self._odd_stake(slot, amount, proper) / ANY_AMOUNT)
                )
        return options

    def _odd_stake(self, slot: Slot, amount: float, proper: float) -> float:
        if slot.purpose == "insure":
            return OVER_INSURED if amount > proper else 0.0 if slot.barred else INSURED_FOR_LESS
        return INSURED_FOR_LESS if self._is_allowed(Stake(slot, amount), proper) else WRONG_STAKE / max(slot.weight, 1)

    def _is_allowed(self, stake: Stake, bet: float) -> bool:
        if stake.amount is None:
            return True
        if stake.slot.purpose == "insure":
            return stake.amount <= bet / 2
        return stake.slot.purpose == "double" and self._terms.double_for_less and stake.amount < bet

    def _settled(
        self, bet: float, stakes: frozenset[Stake], parts: Mapping[Role, Sequence[Part]], given: Amounts | None
    ) -> Iterator[tuple[Account, float]]:
        change = sum(stake.amount or 0 for stake in stakes if stake.slot.purpose == "raise")
        change -= self._share(parts.get("bet", ()), bet, "withdrawn")
        plays = frozenset(stake for stake in stakes if stake.slot.purpose != "raise")
        amiss = bool(change) or any(stake.slot.barred or not self._is_allowed(stake, bet) for stake in plays)
        account = Account(bet, plays, bet + change if change else None, None, None, amiss)
        dues = self._dues(plays_of(plays))
        if dues is None:
            yield account, 1.0
            return
        net, to_take = _owed(dues, bet, plays)
        taken = self._share(parts.get("bet", ()), bet, "taken")
        for stake in stakes:
            taken += self._share(parts.get(stake.slot, ()), stake.amount or stake.slot.proper(bet), "taken")
        unstaked = any(stake.slot not in parts for stake in plays) or "bet" not in parts
        crowded = sum(map(len, parts.values())) >= CROWDING_LOTS
        unseen = CROWDED if unstaked or crowded or self._terms.murky else PART_UNSEEN
        paid_with = [self._lots[part.lot] for part in parts.get("payment", ())]
        one_chip = len(paid_with) == 1 == len(paid_with[0].tracks) and not paid_with[0].stacked
        account = account._replace(net=net)
        for amount, chance in (given or {0.0: 1.0}).items():
            paid, chance = amount - taken, chance / ANY_AMOUNT if amount else chance
            if abs(paid - net) < 1:
                fit = 1.0 if abs(taken - to_take) < 1 else ROUNDABOUT
                yield account._replace(paid=paid if amount or taken else None), chance * fit
            elif amiss or dues.fouled or any(stake.slot.purpose.startswith("unseen") for stake in plays):
                yield account, chance * (AFTER_A_FOUL if amount and self._terms.too_much_stands else UNDER_WAY)
            else:
                slip, innocent = self._wrong(paid - net, amount, taken - to_take, bet, dues, unseen)
                if paid > net > 0 and one_chip:
                    innocent += CHANGE_BY_HAND
                elif paid < net and amount and any((net - paid) % chip == 0 for chip in self._terms.never_seen):
                    innocent += INVISIBLE
                yield account, chance * innocent
                yield account._replace(paid=paid, foul=True), chance * slip

    def _wrong(
        self, excess: float, given: float, overtaken: float, bet: float, dues: Dues, unseen: float
    ) -> tuple[float, float]:
        """The chance of that mistake, and of the same sight with no mistake made."""
        terms = self._terms
        slip = A_CHIP_OUT if abs(excess) in (*terms.chips, bet) else ANY_SLIP
        slip *= min(2 * bet / abs(excess), 1)  # people are seldom out by several bets
        if not (given and overtaken > 0):
            slip = max([slip, *(chance for share, chance in dues.slips if abs(share * bet - excess) < 1)])
        if excess < 0 and not given and overtaken < 1:
            return (slip, max(self._ways.handed_straight, unseen)) if terms.spot_is_done else (0.0, UNDER_WAY)
        if excess < 0 and terms.too_little_stands:
            return slip, unseen * (ANY_AMOUNT if given else 1)
        if excess < 0:
            return 0.0, UNDER_WAY * (ANY_AMOUNT if given else slip)
        if overtaken <= -1 and excess <= -overtaken:  # a lost stake still lies there, or its player has it
            if not terms.spot_is_done:
                return 0.0, UNDER_WAY
            return slip, max(PART_LEFT if excess % bet else self._ways.left_lying, unseen)
        missed = unseen * ANY_AMOUNT if unseen > PART_UNSEEN else 0.0
        return (slip, missed) if terms.too_much_stands else (0.0, slip)

    def _share(self, parts: Sequence[Part], whole: float, fate: str) -> float:
        """How much of a bet or a stake met that fate."""
        met = [part for part in parts if part.fate == fate]
        if met and len(met) == len(parts):
            return whole
        return min(sum(self._lots[part.lot].as_read for part in met), whole)


def plays_of(stakes: frozenset[Stake]) -> Plays:
    doubles = (stake.slot for stake in stakes if stake.slot.purpose in ("double", "insure"))
    return frozenset(("insure" if slot.purpose == "insure" else "double", slot.hand, slot.held) for slot in doubles)


def _owed(dues: Dues, bet: float, stakes: frozenset[Stake]) -> tuple[float, float]:
    """The net, and how much of it the dealer takes."""
    extras = []
    for slot, amount in stakes:
        if slot.purpose == "insure":
            extras.append(dues.insurance * min(amount or bet, bet / 2))
        elif amount:
            stands = min(amount, bet) if slot.purpose == "double" else amount
            extras.append(dict(dues.rates).get(slot.hand, 0) * (stands - bet))
    return round(dues.net * bet + sum(extras), 6), dues.to_take * bet - sum(min(extra, 0) for extra in extras)
