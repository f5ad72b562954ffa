"""Who pays whom."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from upcard.engine.errors import UpcardError
from upcard.engine.settling_up import MOST_SEARCHED, settle_up


def texts(*arguments, **gains):
    settled = settle_up({name: Fraction(gain) for name, gain in gains.items()}, *arguments)
    return sorted(payment.text for payment in settled.payments)


def fewest(amounts):
    """By trying every way to clear the first debt against another."""
    first, *rest = [amount for amount in amounts if amount] or [0]
    tries = (fewest([*rest[:i], other + first, *rest[i + 1 :]]) for i, other in enumerate(rest) if other * first < 0)
    return 1 + min(tries) if first else 0


def test_the_bank_is_a_party_unless_someone_stood_behind_it():
    assert texts(Ana=30, Ben=-10) == ["Ben pays Ana 10.", "The bank pays Ana 20."]
    assert texts(["Ben"], Ana=30, Ben=-10) == ["Ben pays Ana 30."]
    assert texts(["Gran"], Ana=-30, Ben=0) == ["Ana pays Gran 30."]
    assert texts(["Ana", "Ben"], Ana=30, Ben=-10) == ["Ben pays Ana 20."]
    assert texts(Ana=0) == texts() == []


def test_a_counter_may_be_worth_money():
    assert texts(["Ben"], Fraction("0.1"), Ana="32.5", Ben=0) == ["Ben pays Ana 3.25."]
    assert texts(["Ben"], Fraction("0.1"), Ana=30, Ben=0) == ["Ben pays Ana 3.00."]
    for value in (0, -1, 10**10):
        with pytest.raises(UpcardError):
            settle_up({}, counter_value=Fraction(value))


def test_paying_the_largest_first_would_take_a_payment_more():
    assert len(texts(A=-60, B=-40, C=-30, D=70, E=60)) == 3


@pytest.mark.parametrize("seed", range(40))
def test_everyone_ends_square_in_the_fewest_payments(seed):
    rng = random.Random(seed)
    gains = {name: Fraction(5 * rng.randint(-6, 6), rng.choice((1, 1, 1, 2))) for name in "ABCDEFG"[: 2 + seed % 6]}
    bankers = rng.sample([*gains, "Gran"], rng.randint(0, 3))
    value = rng.choice((None, None, Fraction("0.05"), Fraction("0.013")))
    settled = settle_up(gains, bankers, value)

    moved = Counter()
    for payment in settled.payments:
        assert payment.amount > 0 and (payment.amount * 100).denominator == 1
        moved[payment.payer] -= payment.amount
        moved[payment.payee] += payment.amount
    assert moved == Counter({**settled.due, None: settled.bank})
    assert not {payment.payer for payment in settled.payments} & {payment.payee for payment in settled.payments}
    for name, due in settled.due.items():
        exact = gains.get(name, 0) - (sum(gains.values()) / len(bankers) if name in bankers else 0)
        assert abs(due - exact * (value or 1)) < Fraction(1, 100)
    assert len(settled.payments) == fewest([*settled.due.values(), settled.bank])


def test_a_crowd_needs_at_most_one_payment_each():
    gains = {f"P{n}": Fraction(n * n - 300) for n in range(3 * MOST_SEARCHED)}
    assert len(settle_up(gains).payments) <= len(gains)
