"""Keeps synthetic pictures on disk in shards, so that an interrupted run carries on where it stopped."""

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tqdm import tqdm

from upcard.models.recipe.labels import Example
from upcard.models.recipe.scenes import PICTURES_A_STUDIO, Materials, Studio

STUDIOS_A_SHARD = 50
KINDS = {"tiles": Studio.tile, "chips": Studio.chip_view, "cloths": Studio.cloth_tile, "foreign": Studio.foreign_tile}
SEEDS_A_KIND = 1_000_000


def kept(path: Path, make: Callable[[], list[Example]]) -> list[Example]:
    """What is stored at a path, made and stored first if need be."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(pickle.dumps(make()))
        unfinished.replace(path)
    examples: list[Example] = pickle.loads(path.read_bytes())
    return examples


def synthesise(folder: Path, kind: str, count: int, seed: int, materials: Callable[[], Materials]) -> list[Example]:
    first = (seed * len(KINDS) + list(KINDS).index(kind)) * SEEDS_A_KIND
    seeds = range(first, first + count // PICTURES_A_STUDIO)

    def draw(shard: int) -> list[Example]:
        studios = (Studio(own, materials()) for own in seeds[shard * STUDIOS_A_SHARD : (shard + 1) * STUDIOS_A_SHARD])
        return [KINDS[kind](studio) for studio in studios for _ in range(PICTURES_A_STUDIO)]

    shards = tqdm(range(-(-len(seeds) // STUDIOS_A_SHARD)), desc=f"drawing {kind}", unit="shard")
    return [example for shard in shards for example in kept(folder / f"{shard:04}.pickle", partial(draw, shard))]
