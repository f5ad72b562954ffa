"""Keeps synthetic pictures on disk in shards, so that an interrupted run carries on where it stopped."""

import pickle
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from upcard.models.recipe.labels import Example
from upcard.models.recipe.scenes import Materials, Studio

STUDIOS_A_SHARD = 50
PICTURES_A_STUDIO = 8
SHARD = STUDIOS_A_SHARD * PICTURES_A_STUDIO
KINDS = {"tiles": Studio.tile, "chips": Studio.chip_view}
SEEDS_A_KIND = 1_000_000


def save(path: Path, thing: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(thing))
    unfinished.replace(path)


def synthesise(run: Path, kind: str, count: int, seed: int, materials: Callable[[], Materials]) -> None:
    first_seed = (seed * len(KINDS) + list(KINDS).index(kind)) * SEEDS_A_KIND
    for shard in tqdm(range(-(-count // SHARD)), desc=f"drawing {kind}", unit_scale=SHARD, unit="picture"):
        path = run / kind / f"{shard:04}.pickle"
        if not path.exists():
            seeds = range(first_seed + shard * STUDIOS_A_SHARD, first_seed + (shard + 1) * STUDIOS_A_SHARD)
            studios = (Studio(studio_seed, materials()) for studio_seed in seeds)
            save(path, [KINDS[kind](studio) for studio in studios for _ in range(PICTURES_A_STUDIO)])


def load(run: Path, kind: str) -> list[Example]:
    return [example for path in sorted((run / kind).glob("*.pickle")) for example in pickle.loads(path.read_bytes())]
