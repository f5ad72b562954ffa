"""Seeded random numbers, one or a row of them for each sample of a batch."""

from collections.abc import Sequence
from functools import cache
from random import Random

import torch
from torch import Tensor

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"


@cache
def constant(*values: float) -> Tensor:
    """Sent to the device once, since a GPU finishes all its work before it takes anything."""
    return torch.tensor(values, device=DEVICE)


def steps(count: int) -> Tensor:
    return torch.arange(count, device=DEVICE)


class Dice:
    def __init__(self, rng: Random, count: int) -> None:
        self._count, self._generator = count, torch.Generator(DEVICE).manual_seed(rng.getrandbits(32))

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return torch.empty(self._count, *shape, device=DEVICE).uniform_(low, high, generator=self._generator)

    def gauss(self, spread: float, *shape: int) -> Tensor:
        return torch.empty(self._count, *shape, device=DEVICE).normal_(0, spread, generator=self._generator)

    def triangular(self, low: float, mode: float, high: float) -> Tensor:
        share, span = self.uniform(0, 1), high - low
        rising, falling = low + (share * span * (mode - low)).sqrt(), high - ((1 - share) * span * (high - mode)).sqrt()
        return torch.where(rising < mode, rising, falling)

    def chance(self, share: float, *shape: int) -> Tensor:
        return self.uniform(0, 1, *shape) < share

    def below(self, limit: int, *shape: int) -> Tensor:
        return torch.randint(limit, (self._count, *shape), generator=self._generator, device=DEVICE)

    def choice(self, values: Sequence[float], odds: Sequence[float]) -> Tensor:
        limits = constant(*odds).cumsum(0)[:-1]
        return constant(*values)[(self.uniform(0, sum(odds), 1) > limits).sum(1)]
