"""Mixes lone stacks drawn in bulk with those of whole scenes, which have neighbours, hands and every kind of camera."""

import os
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, default_collate

from upcard.models.art.paint import Image
from upcard.models.recipe.bulk.dice import ON_GPU, Dice
from upcard.models.recipe.bulk.drawing import kit, stacks_on
from upcard.models.recipe.bulk.pool import Pool
from upcard.models.recipe.bulk.webcam import photographed
from upcard.models.recipe.labels import StackLabel
from upcard.models.recipe.levels import Batch, level_targets
from upcard.models.recipe.scenes import PATCH, PICTURES_A_STUDIO, Materials, Studio
from upcard.models.weights.formats import EDGE_TILTS, MOST_LEVELS

BATCH = 1536 if ON_GPU else 10
LONE = 4 * BATCH // 5  # of a batch, at its start; the rest are from scenes
STEPS_A_DELIVERY = 4
STUDIOS_A_DELIVERY, KITS_A_STUDIO = 4 if ON_GPU else 1, 3
LONE_A_DELIVERY = STEPS_A_DELIVERY * LONE // 2  # each is used about twice, cropped differently
KEPT = (200_000, 4_000) if ON_GPU else (2_000, 100)  # stacks of 50 kB, and kits of 400 kB


class Supply:
    def __init__(self, materials: Materials) -> None:
        self._studios = Studios(materials)
        self._deliveries: Iterator[tuple[Batch, Batch]] | None = None
        self._lone, self._scenes, self._kits = Pool(KEPT[0]), Pool(KEPT[0]), Pool(KEPT[1])
        self._served = 0

    def stacks(self, rng: Random) -> Batch:
        """A batch of them, each in a patch of picture, with its labels."""
        if self._served % STEPS_A_DELIVERY == 0:
            self._restock(rng)
        self._served += 1
        lone, scenes = self._lone.draw(LONE, rng), self._scenes.draw(BATCH - LONE, rng)
        return {name: torch.cat([values, scenes[name]]) for name, values in lone.items()}

    def _restock(self, rng: Random) -> None:
        """The first call chooses the seeds, so a resumed run draws new pictures."""
        self._deliveries = self._deliveries or self._studios.work(rng.getrandbits(40))
        for pool, samples in zip((self._scenes, self._kits), next(self._deliveries), strict=True):
            pool.add(samples)
        kits, dice = self._kits.draw(LONE_A_DELIVERY, rng), Dice(rng, LONE_A_DELIVERY)
        drawn = stacks_on(kits["table"].roll(1, 0), kits, dice)  # on another kit's table, for more pairings
        self._lone.add(drawn | {"picture": photographed(drawn["picture"], dice).byte()})


class Studios(Dataset):
    def __init__(self, materials: Materials) -> None:
        self._materials = materials

    def work(self, first: int) -> Iterator[tuple[Batch, Batch]]:
        workers = max(0, (os.cpu_count() or 1) - 3) if ON_GPU else 0
        deliveries = range(first, first + 2**30)
        yield from DataLoader(self, None, sampler=deliveries, num_workers=workers, pin_memory=workers > 0)

    def __getitem__(self, delivery: int) -> tuple[Batch, Batch]:
        cv2.setNumThreads(1)  # a worker may have been started afresh
        stacks, kits = [], []
        for seed in range(delivery * STUDIOS_A_DELIVERY, (delivery + 1) * STUDIOS_A_DELIVERY):
            studio = Studio(seed, self._materials)
            for example in (studio.webcam_view() for _ in range(PICTURES_A_STUDIO)):
                picture = example.picture()
                stacks += [_in_a_patch(picture, stack) for stack in example.stacks if _readable(stack, picture)]
            for chips, table in (studio.props() for _ in range(KITS_A_STUDIO)):
                kits.append(kit(chips) | {"table": torch.from_numpy(table).permute(2, 0, 1)})
        return default_collate(stacks), default_collate(kits)


def _readable(stack: StackLabel, picture: Image) -> bool:
    margin = 0.3 * stack.diameter
    in_view = stack.top.min() > margin and (stack.base + margin < picture.shape[1::-1]).all()
    return bool(in_view and stack.tilt > EDGE_TILTS[0] - 2)


def _in_a_patch(picture: Image, stack: StackLabel) -> Batch:
    behind = (np.cos(np.radians(stack.tilt)) / 2 + 0.12) * stack.diameter
    corner = np.round(stack.top - (PATCH[0] / 2 - 20 * stack.down[0], behind))
    patch = cv2.getRectSubPix(picture, PATCH, (corner + (np.array(PATCH) - 1) / 2).tolist())
    place = {"top": stack.top - corner, "down": stack.down, "diameter": stack.diameter, "tilt": stack.tilt}
    labels = level_targets(stack) | {name: torch.tensor(value).float() for name, value in place.items()}
    return labels | {"slips": torch.zeros(MOST_LEVELS), "picture": torch.from_numpy(patch).permute(2, 0, 1)}
