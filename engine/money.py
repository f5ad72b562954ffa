"""Exact amounts: reading them, writing them, and making them up from chips."""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from upcard.engine.errors import UpcardError

ZERO = Fraction(0)
MAX_AMOUNT = 1_000_000_000
DECIMAL_PARTS = 10_000  # four decimal places
CURRENCY = (
    r"(?:(?:\b[A-Z]{1,2})?[$€£¥₹₽₩₪₺₴₱฿]|(?<![^\W\d])(?:eur|euros?|usd|dollars?|gbp|pounds?|chf|kr|rs)(?![^\W\d]))"
)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,'’\s])\d{3}(?:(?P=mark)\d{3})*(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d{1,2}")
_DOTTED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d\d0")  # nobody pads a decimal to three places
_AMOUNT = re.compile(r"[+-]?(\d{1,30}(\.\d{0,20})?|\.\d{1,20}|\d{1,50}/[1-9]\d{0,40})")


def read_amount(value: object) -> Fraction:
    """An amount from a number or its text: 10, 7.5 or "15/2"."""
    return _amount_in(str(value))


def read_typed_amount(value: object) -> Fraction:
    """An amount as people type it: also €10, 7,5 and 1,000. One that can be read in two ways is refused."""
    text = re.sub(CURRENCY, "", str(value)[:100], flags=re.IGNORECASE).strip().replace("−", "-").replace("–", "-")
    text = re.sub(r"^([+-])\s+", r"\1", text)
    if _DOTTED_THOUSANDS.fullmatch(text):
        whole, decimal = text.replace(".", ""), written(Fraction(text))
        raise UpcardError(f"{text!r} could be {whole} or {decimal}: write it as one of those.")
    if thousands := _THOUSANDS.fullmatch(text):
        text = text.replace(thousands["mark"], "")
    elif _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    return read_amount(text or value)


@lru_cache(256)  # a night's log holds the same few amounts thousands of times
def _amount_in(typed: str) -> Fraction:
    text = typed.strip().replace("−", "-").replace("–", "-")
    if not _AMOUNT.fullmatch(text):
        raise UpcardError(f"{text[:40]!r} is not an amount, such as 10 or 7.5.")
    return Fraction(text)


def check_amount(amount: Fraction) -> None:
    if abs(amount) > MAX_AMOUNT or DECIMAL_PARTS % amount.denominator:
        raise UpcardError(f"An amount can be at most {MAX_AMOUNT:,}, with at most four decimal places.")


def written(amount: Fraction) -> str:
    """An amount as people write it, and never rounded: 10, 7.5 or 70/3."""
    if amount.denominator == 1 or DECIMAL_PARTS % amount.denominator:
        return str(amount)
    whole, part = divmod(int(abs(amount) * DECIMAL_PARTS), DECIMAL_PARTS)
    return f"{'-' if amount < 0 else ''}{whole}.{part:04}".rstrip("0")


def signed(amount: Fraction) -> str:
    return ("+" if amount > 0 else "") + written(amount)


def json_number(amount: Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)


def smallest_step(values: Iterable[Fraction]) -> Fraction:
    """The least that these chips can move, with change given. Beans and buttons count one each."""
    values = list(values)
    if not values:
        return Fraction(1)
    return Fraction(math.gcd(*(v.numerator for v in values)), math.lcm(*(v.denominator for v in values)))


def in_chips(amount: Fraction, chips: Mapping[str, Fraction]) -> dict[str, int]:
    """The amount in as many large chips as will go, or nothing if it cannot be made without change."""
    return _make(abs(amount), sorted(chips.items(), key=lambda chip: -chip[1]), set()) or {}


def _make(
    amount: Fraction, chips: list[tuple[str, Fraction]], dead_ends: set[tuple[Fraction, int]]
) -> dict[str, int] | None:
    if not amount:
        return {}
    if not chips or (amount, len(chips)) in dead_ends:
        return None
    colour, value = chips[0]
    most = amount // value
    # 30 from 25s and 10s needs a large chip put back; no real set needs more than a few put back.
    for count in range(most, max(most - 5, -1), -1):
        rest = _make(amount - count * value, chips[1:], dead_ends)
        if rest is not None:
            return {colour: count, **rest} if count else rest
    dead_ends.add((amount, len(chips)))
    return None
