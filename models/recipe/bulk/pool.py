"""Keeps the latest samples where the network trains, since a GPU uses them far faster than they are made."""

from random import Random

import torch

from upcard.models.recipe.bulk.dice import DEVICE, Dice, steps
from upcard.models.recipe.levels import Batch


class Pool:
    def __init__(self, size: int) -> None:
        self._size, self._added = size, 0
        self._kept: Batch = {}

    def add(self, samples: Batch) -> None:
        """They take the places of the oldest."""
        count = len(next(iter(samples.values())))
        places = (self._added + steps(count)) % self._size
        for name, values in samples.items():
            if name not in self._kept:
                self._kept[name] = torch.empty(self._size, *values.shape[1:], dtype=values.dtype, device=DEVICE)
            self._kept[name][places] = values.to(DEVICE, non_blocking=True)
        self._added += count

    def draw(self, count: int, rng: Random) -> Batch:
        places = Dice(rng, count).below(min(self._added, self._size))
        return {name: values[places] for name, values in self._kept.items()}
