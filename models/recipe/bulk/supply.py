"""Mixes lone stacks drawn in bulk with those of whole scenes, which have neighbours, hands and every kind of camera."""

import os
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, default_collate

from upcard.models.art.paint import Image
from upcard.models.recipe.bulk.dice import DEVICE, Dice
from upcard.models.recipe.bulk.drawing import kit, stacks_on
from upcard.models.recipe.bulk.pool import Pool
from upcard.models.recipe.bulk.webcam import photographed
from upcard.models.recipe.labels import StackLabel
from upcard.models.recipe.levels import Batch, level_targets
from upcard.models.recipe.scenes import PATCH, PICTURES_A_STUDIO, Materials, Studio
from upcard.models.weights.formats import FLANK_TILTS

IN_SCENES = 0.3  # the share of a batch
KITS_A_STUDIO = 3
KEPT = (150_000, 4_000) if DEVICE == "cuda" else (10_000, 1_000)  # stacks of 50 kB, and kits of 400 kB


class Supply:
    def __init__(self, materials: Materials) -> None:
        self._studios = Studios(materials)
        self._fresh: Iterator[tuple[Batch, Batch]] | None = None
        self._scenes, self._kits = map(Pool, KEPT)

    def restock(self, rng: Random) -> None:
        """With one studio's work. The first call chooses the seeds, so a resumed run draws new pictures."""
        self._fresh = self._fresh or self._studios.work(rng.getrandbits(48))
        for pool, samples in zip((self._scenes, self._kits), next(self._fresh), strict=True):
            pool.add(samples)

    def stacks(self, count: int, rng: Random) -> Batch:
        """Each in a patch of picture, with its labels."""
        lone = count - round(IN_SCENES * count)
        scenes, dice = self._scenes.draw(count - lone, rng), Dice(rng, lone)
        kits = self._kits.draw(lone, rng)
        drawn = stacks_on(kits["table"].roll(1, 0), kits, dice)  # on another kit's table, for more pairings
        drawn["picture"] = photographed(drawn["picture"], dice)
        return {name: torch.cat([scenes[name], values]) for name, values in drawn.items()}


class Studios(Dataset):
    def __init__(self, materials: Materials) -> None:
        self._materials = materials

    def work(self, first_seed: int) -> Iterator[tuple[Batch, Batch]]:
        workers = max(0, (os.cpu_count() or 1) - 2) if DEVICE == "cuda" else 0
        seeds = range(first_seed, first_seed + 2**30)
        yield from DataLoader(self, None, sampler=seeds, num_workers=workers, pin_memory=workers > 0)

    def __getitem__(self, seed: int) -> tuple[Batch, Batch]:
        cv2.setNumThreads(1)  # a worker may have been started afresh
        studio, stacks = Studio(seed, self._materials), []
        for example in (studio.webcam_view() for _ in range(PICTURES_A_STUDIO)):
            picture = example.picture()
            stacks += [_in_a_patch(picture, stack) for stack in example.stacks if _readable(stack, picture)]
        props = (studio.props() for _ in range(KITS_A_STUDIO))
        kits = [kit(chips) | {"table": torch.from_numpy(table).permute(2, 0, 1)} for chips, table in props]
        return default_collate(stacks), default_collate(kits)


def _readable(stack: StackLabel, picture: Image) -> bool:
    margin = 0.3 * stack.diameter
    in_view = stack.top.min() > margin and (stack.base + margin < picture.shape[1::-1]).all()
    return bool(in_view and stack.tilt > FLANK_TILTS[0] - 2)


def _in_a_patch(picture: Image, stack: StackLabel) -> Batch:
    behind = (np.cos(np.radians(stack.tilt)) / 2 + 0.12) * stack.diameter
    corner = np.round(stack.top - (PATCH[0] / 2 - 20 * stack.down[0], behind))
    patch = cv2.getRectSubPix(picture, PATCH, (corner + (np.array(PATCH) - 1) / 2).tolist())
    place = {"top": stack.top - corner, "down": stack.down, "diameter": stack.diameter, "tilt": stack.tilt}
    labels = level_targets(stack) | {name: torch.tensor(value).float() for name, value in place.items()}
    return labels | {"picture": torch.from_numpy(patch).permute(2, 0, 1)}
