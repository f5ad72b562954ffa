"""Who pays whom at the end of a night, in the fewest payments."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from upcard.engine.errors import UpcardError
from upcard.engine.money import DECIMAL_PARTS, ZERO, check_amount, written
from upcard.engine.table import name_key

CENT = Fraction(1, 100)
MOST_SEARCHED = 14  # the search doubles with each person; past this, it is one payment each at worst

Party = str | None  # None: the bank, where nobody stood behind it


@dataclass(frozen=True, slots=True)
class Payment:
    payer: str | None  # None: the bank
    payee: str | None
    amount: Fraction
    text: str  # "Ben pays Ana 3.50."


@dataclass(frozen=True, slots=True)
class SettlingUp:
    payments: tuple[Payment, ...]
    due: Mapping[str, Fraction]  # what each person receives in all; negative: pays
    bank: Fraction  # the same for a bank that nobody stood behind; with `due` it sums to zero
    bankers: tuple[str, ...]
    counter_value: Fraction | None  # with one, the amounts are money


def settle_up(
    gains: Mapping[str, Fraction], bankers: Sequence[str] = (), counter_value: Fraction | None = None
) -> SettlingUp:
    """The `bankers`, who need not have played, share the house's gain equally. With a value, amounts are money."""
    check_counter_value(counter_value)
    spelt = {name_key(name): name for name in (*bankers, *gains)}
    named = tuple(dict.fromkeys(spelt[name_key(name)] for name in bankers))
    behind: list[Party] = [*named] or [None]
    exact: dict[Party, Fraction] = dict(gains.items())
    share = -sum(gains.values(), ZERO) / len(behind)
    for party in behind:
        exact[party] = exact.get(party, ZERO) + share
    if counter_value is not None:
        due = _in_cents({party: amount * counter_value for party, amount in exact.items()})
    else:
        due = _in_cents(exact) if any(DECIMAL_PARTS % amount.denominator for amount in exact.values()) else exact
    payments = [
        Payment(payer, payee, amount, _in_words(payer, payee, amount, is_money=counter_value is not None))
        for circle in _circles({party: amount for party, amount in due.items() if amount})
        for payer, payee, amount in _paid_within(circle)
    ]
    people = {party: amount for party, amount in due.items() if party is not None}
    return SettlingUp(tuple(payments), people, due.get(None, ZERO), named, counter_value)


def check_counter_value(value: Fraction | None) -> None:
    if value is not None:
        check_amount(value)
        if value <= 0:
            raise UpcardError(f"A counter must be worth more than 0, not {written(value)}.")


def _in_cents(amounts: Mapping[Party, Fraction]) -> dict[Party, Fraction]:
    """Rounded by largest remainder, so that the sum stays zero and nobody is a whole cent out."""
    rounded = {party: amount - amount % CENT for party, amount in amounts.items()}
    spare = int(-sum(rounded.values(), ZERO) / CENT)
    for party in sorted(amounts, key=lambda party: -(amounts[party] % CENT))[:spare]:
        rounded[party] += CENT
    return rounded


def _circles(due: Mapping[Party, Fraction]) -> list[dict[Party, Fraction]]:
    """As many groups as possible that each sum to zero. A group of n needs n - 1 payments, so that is the fewest."""
    parties = list(due)
    if len(parties) > MOST_SEARCHED:
        return [dict(due)]
    scale = math.lcm(*(amount.denominator for amount in due.values()))
    sums = [0]  # by subset, with a bit for each party
    for party in parties:
        whole = int(due[party] * scale)
        sums += [total + whole for total in sums]
    bits = [1 << position for position in range(len(parties))]
    most = [0] * len(sums)  # how many groups a subset holds
    for subset in range(1, len(sums)):
        most[subset] = max(most[subset ^ bit] for bit in bits if subset & bit) + (not sums[subset])
    circles: list[dict[Party, Fraction]] = []
    subset = len(sums) - 1
    while subset:
        if not sums[subset]:
            circles.append({})
        _, bit = max((most[subset ^ bit], -bit) for bit in bits if subset & bit)
        party = parties[bits.index(-bit)]
        circles[-1][party] = due[party]
        subset += bit
    return circles


def _paid_within(circle: Mapping[Party, Fraction]) -> list[tuple[Party, Party, Fraction]]:
    """The largest debt goes to the largest claim, until none is left."""
    left, payments = dict(circle), []
    while any(left.values()):
        payer, payee = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
        amount = min(-left[payer], left[payee])
        left[payer] += amount
        left[payee] -= amount
        payments.append((payer, payee, amount))
    return payments


def _in_words(payer: Party, payee: Party, amount: Fraction, is_money: bool) -> str:
    whole, cents = divmod(int(amount / CENT), 100)
    figure = f"{whole}.{cents:02}" if is_money else written(amount)
    return f"{payer or 'The bank'} pays {payee or 'the bank'} {figure}."
