"""The recipe, stage by stage. Every stage keeps its result in the run's folder and is skipped if that is there."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import torch
from torch import nn

from upcard.models.art.sources import load_sources
from upcard.models.recipe import backs, counter, dataset, finder, fitter, photos, reader
from upcard.models.recipe.export import export
from upcard.models.recipe.labels import Example
from upcard.models.recipe.loop import Schedule, Step, train
from upcard.models.recipe.mining import with_false_finds
from upcard.models.recipe.quantise import quantise
from upcard.models.recipe.real_stacks import Labellers, real_stacks
from upcard.models.recipe.real_tiles import real_tiles
from upcard.models.recipe.scenes import PICTURES_A_STUDIO, Materials
from upcard.models.recipe.thaw import thaw

DESIGNS: dict[str, Callable[[], nn.Module]] = {
    "finder": finder.build,
    "reader": reader.Reader,
    "backs": backs.BackChecker,
    "fitter": fitter.Fitter,
    "counter": counter.Counter,
}
# Pictures drawn, and each network's steps and peak learning rate, in the first pass and in the second.
PICTURES = {"tiles": (60_000, 36_000), "chips": (40_000, 32_000), "cloths": (0, 2_400), "foreign": (0, 3_200)}
SCHEDULES = {
    "finder": ((21_000, 2e-3), (14_000, 1e-3)),
    "reader": ((14_000, 2e-3), (6_500, 8e-4)),
    "backs": ((3_000, 2e-3), (1_200, 8e-4)),
    "fitter": ((18_000, 2e-3), (17_000, 1e-3)),
    "counter": ((8_000, 2.5e-3), (28_000, 2e-3)),
}
CALIBRATION_TILES = 200
REAL_STACKS_AGAIN = 3  # times, which makes them about one stack in sixteen


@dataclass
class Recipe:
    run: Path
    seed: int = 0
    effort: float = 1  # scales every count above
    fonts: Path | None = None
    decks: Path | None = None
    photo_folder: Path | None = None
    start: Path | None = None  # exported weights, each of which then stands in for its first pass

    def make(self, names: Iterable[str] = DESIGNS) -> None:
        """Train these networks, and export them into the run's `weights` folder."""
        for name in names:
            path = export(name, self.second_pass(name), self.run / "weights")
            if name == "finder":
                tiles = Random(self.seed).choices(self._tiles, k=math.ceil(CALIBRATION_TILES * self.effort) + 4)
                quantise(path, [tile.picture() for tile in tiles])

    def pictures(self, kind: str, batch: int, count: int | None = None) -> list[Example]:
        wanted = max(PICTURES_A_STUDIO, round((count or PICTURES[kind][batch]) * self.effort))
        folder = self.run / f"{kind}-{batch}"
        return dataset.synthesise(folder, kind, wanted, 3 * self.seed + batch, lambda: self._materials)

    def first_pass(self, name: str) -> nn.Module:
        """On drawn pictures alone."""
        torch.manual_seed(self.seed)
        network, kind = DESIGNS[name](), "chips" if name in ("fitter", "counter") else "tiles"
        if self.start and (exported := self.start / f"{name}.onnx").exists():
            thaw(network, _stepper(name, network, self.pictures(kind, 1), []), exported)
        elif SCHEDULES[name][0][0]:
            self._train(name, 0, network, _stepper(name, network, self.pictures(kind, 0), []))
        return network

    def second_pass(self, name: str) -> nn.Module:
        """Carries on with new pictures, real photos, and what the finder wrongly proposes."""
        network = self.first_pass(name)
        if name == "finder":
            step = _stepper(name, network, self._tiles, [])
        elif name == "counter":
            views = self.pictures("chips", 1) + self.pictures("chips", 0)[::2] + self._real_stacks(network)
            step = _stepper(name, network, views, self._mined)
        elif name == "reader":
            step = _stepper(name, network, self._mined + self.pictures("foreign", 1), [])
        else:
            step = _stepper(name, network, self.pictures("chips", 1) if name == "fitter" else self._mined, self._mined)
        self._train(name, 1, network, step)
        return network

    def _real_stacks(self, first_counter: nn.Module) -> list[Example]:
        def label() -> list[Example]:
            networks = Labellers(finder.ForPlay(self.second_pass("finder")), self.second_pass("fitter"), first_counter)
            return real_stacks(self._photos, networks, Random(self.seed))

        return dataset.kept(self.run / "stacks.pickle", label) * REAL_STACKS_AGAIN

    @cached_property
    def _photos(self) -> list[photos.Photo]:
        return photos.list_photos(self.photo_folder) if self.photo_folder else []

    @cached_property
    def _materials(self) -> Materials:
        backgrounds, court_art = photos.backgrounds(self._photos, Random(self.seed)), photos.court_art(self._photos)
        sources = load_sources(self.fonts, self.decks)
        sources.whole_backs, sources.pictures = photos.whole_backs(self._photos), backgrounds + court_art
        return Materials(sources, backgrounds, court_art)

    @cached_property
    def _tiles(self) -> list[Example]:
        def label() -> list[Example]:
            first_finder = finder.ForPlay(self.first_pass("finder"))
            return real_tiles(self._photos, first_finder, self.first_pass("reader"), Random(self.seed))

        return self.pictures("tiles", 1) + dataset.kept(self.run / "real.pickle", label)

    @cached_property
    def _mined(self) -> list[Example]:
        def mine() -> list[Example]:
            trained = finder.ForPlay(self.second_pass("finder"))
            cloths = with_false_finds(trained, self.pictures("cloths", 1))
            misleading = [
                cloth for cloth in cloths if cloth.mistaken_for_chips or cloth.false_indices or cloth.false_backs
            ]
            return with_false_finds(trained, self._tiles) + misleading

        return dataset.kept(self.run / "mined.pickle", mine)

    def _train(self, name: str, number: int, network: nn.Module, step: Step) -> None:
        steps, rate = SCHEDULES[name][number]
        schedule = Schedule(math.ceil(steps * self.effort), rate, 2 * self.seed + number)
        train(network, step, schedule, self.run / f"{name}-{number}.pt")


def _stepper(name: str, network: nn.Module, examples: list[Example], mined: list[Example]) -> Step:
    steppers: dict[str, Callable[[], Step]] = {
        "finder": lambda: finder.stepper(network, examples),
        "reader": lambda: reader.stepper(examples),
        "backs": lambda: backs.stepper(examples),
        "fitter": lambda: fitter.stepper(examples, mined),
        "counter": lambda: counter.stepper(examples, mined),
    }
    return steppers[name]()
