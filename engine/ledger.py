"""The amounts that closed rounds have paid. It holds what was written down, and never works a round out again."""

from collections.abc import Mapping
from fractions import Fraction

from upcard.engine.money import ZERO, written
from upcard.engine.view import Adjustment

Amounts = Mapping[str, Fraction]


class Ledger:
    def __init__(self) -> None:
        self._nets: dict[int, Amounts] = {}
        self._first_nets: dict[int, Amounts] = {}
        self._adjustments: dict[int, list[Adjustment]] = {}
        self._gains: list[Amounts] = [{}]  # after round 0, 1, 2 and so on, worked out as far as needed

    def write(self, number: int, net: Amounts | None) -> None:
        del self._gains[number:]
        self._adjustments.pop(number, None)
        if net is None:
            self._nets.pop(number, None)
            self._first_nets.pop(number, None)
            return
        self._nets[number] = net
        first = self._first_nets.setdefault(number, net)
        moved = {name: net.get(name, ZERO) - first.get(name, ZERO) for name in {**first, **net}}
        if any(moved.values()):
            self._adjustments[number] = [_adjustment(number, name, by) for name, by in moved.items() if by]

    def net(self, number: int) -> Amounts | None:
        return self._nets.get(number)

    def gains_after(self, number: int) -> Amounts:
        while len(self._gains) <= number:
            gains = dict(self._gains[-1])
            for name, amount in self._nets.get(len(self._gains), {}).items():
                gains[name] = gains.get(name, ZERO) + amount
            self._gains.append(gains)
        return self._gains[number]

    def adjustments(self) -> tuple[Adjustment, ...]:
        return tuple(item for number in sorted(self._adjustments) for item in self._adjustments[number])


def _adjustment(number: int, name: str, amount: Fraction) -> Adjustment:
    change = f"gains {written(amount)}" if amount > 0 else f"gives back {written(-amount)}"
    return Adjustment(number, name, amount, f"Round {number} was corrected: {name} {change}.")
