"""The recipe, stage by stage. Every stage keeps its result in the run's folder and is skipped if that is there."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import torch
from torch import nn

from upcard.models import weights as shipped
from upcard.models.art.sources import load_sources
from upcard.models.recipe import (
    backs,
    counter,
    dataset,
    edges,
    finder,
    fitter,
    flanks,
    photos,
    reader,
    rims,
    seams,
    stacks,
)
from upcard.models.recipe.bulk.dice import DEVICE, ON_GPU
from upcard.models.recipe.evaluation import evaluate
from upcard.models.recipe.export import export
from upcard.models.recipe.labels import Example
from upcard.models.recipe.loop import Schedule, Step, train
from upcard.models.recipe.mining import with_false_finds
from upcard.models.recipe.real_tiles import real_tiles
from upcard.models.recipe.scenes import PICTURES_A_STUDIO, Materials
from upcard.models.recipe.thaw import thaw

# Pictures drawn, and each network's steps and peak learning rate, in the first pass and in the second.
PICTURES = {
    "tiles": (28_000, 32_000),
    "chips": (16_000, 20_000),
    "bets": (0, 48_000),
    "flats": (0, 20_000),
    "cloths": (0, 8_000),
    "shorts": (0, 48_000),
    "thins": (0, 12_000),
    "webcams": (0, 60_000),
}
SCHEDULES = {
    "finder": ((7_000, 4e-3), (14_000, 3e-3)),
    "reader": ((5_000, 3e-3), (9_000, 2e-3)),
    "counter": ((2_000, 4e-3), (16_000, 3e-3)),
    "fitter": ((0, 3e-3), (18_000, 3e-3)),
    "far_fitter": ((0, 1.5e-3), (18_000, 1.5e-3)),
    "backs": ((0, 3e-3), (3_000, 3e-3)),
    "seams": ((0, 4e-3), (14_000, 4e-3)),
    "stacks": ((0, 4e-3), (31_000, 4e-3)),
    "edges": ((0, 2.5e-3), (30_000, 2.5e-3)),
    "rims": ((0, 2.5e-3), (41_000, 2.5e-3)),
    "flanks": ((0, 1.6e-3), (30_000, 1.6e-3)),
}
BY_MUON = ("far_fitter", "edges", "rims", "flanks")
GENTLER = 0.5  # the share of those rates for weights that have had both passes before
# The flank reader draws its own pictures as it trains. The other networks train on tiles.
CHIP_VIEWS = {
    "fitter": ("chips",),
    "far_fitter": ("chips", "flats"),
    "counter": ("chips",),
    "seams": ("chips",),
    "stacks": ("bets", "shorts", "webcams"),
    "edges": ("bets", "shorts", "thins", "webcams"),
    "rims": ("shorts", "flats", "thins"),
}
ADDED_LATER = ("edges", "far_fitter", "rims", "flanks")  # older runs lack them
UNSEEN_TILES = 800


@dataclass
class Recipe:
    run: Path
    seed: int = 0
    effort: float = 1  # scales every count above
    fonts: Path | None = None
    decks: Path | None = None
    photo_folder: Path | None = None
    start: Path | None = None  # exported weights, which then stand in for the first pass

    def make(self) -> dict[str, float]:
        """Train and export every network into the run's `weights` folder, and return their scores."""
        for name in SCHEDULES:
            if name == "flanks" and not ON_GPU:  # a CPU would take weeks
                (self.run / "weights" / "flanks.onnx").write_bytes(self._exported(name).read_bytes())
            else:
                export(name, self.second_pass(name), self.run / "weights")
        return evaluate(self.run / "weights", self.pictures("tiles", 2, UNSEEN_TILES))

    def pictures(self, kind: str, batch: int, count: int | None = None) -> list[Example]:
        wanted = max(PICTURES_A_STUDIO, round((count or PICTURES[kind][batch]) * self.effort))
        return dataset.synthesise(
            self.run / f"{kind}-{batch}", kind, wanted, 3 * self.seed + batch, lambda: self._materials
        )

    def first_pass(self, name: str) -> nn.Module:
        if name == "far_fitter" and not self.start:
            return self.second_pass("fitter")
        network = self._build(name)
        if name == "edges" and (self.run / "edges-1.pt").exists():
            return network  # its checkpoint is loaded next, and may be of another size than the starting weights
        examples = self.pictures(CHIP_VIEWS.get(name, ("tiles",))[0], 1 if self.start else 0)
        step = self._stepper(name, network, examples, [])
        if self.start:
            thaw(network, step, self._exported(name))
        else:
            self._train(name, 0, network, step)
        return network

    def second_pass(self, name: str) -> nn.Module:
        """Carries on from the first pass with new pictures, real photos and the first finder's own mistakes."""
        network = self.first_pass(name)
        views = [view for kind in CHIP_VIEWS.get(name, ()) for batch in (1, 0) for view in self.pictures(kind, batch)]
        examples = views or self._mined
        if name == "reader" and not self.start:
            examples = examples * 2 + self.pictures("tiles", 0)
        self._train(name, 1, network, self._stepper(name, network, examples, self._mined))
        return network

    def _exported(self, name: str) -> Path:
        path = (self.start or shipped.FOLDER) / f"{name}.onnx"
        return shipped.FOLDER / path.name if name in ADDED_LATER and not path.exists() else path

    @cached_property
    def _photos(self) -> list[photos.Photo]:
        return photos.list_photos(self.photo_folder) if self.photo_folder else []

    @cached_property
    def _materials(self) -> Materials:
        backgrounds = photos.backgrounds(self._photos, Random(self.seed))
        return Materials(load_sources(self.fonts, self.decks), backgrounds, photos.court_art(self._photos))

    @cached_property
    def _mined(self) -> list[Example]:
        def mine() -> list[Example]:
            first_finder = finder.ForPlay(self.first_pass("finder"))
            real = real_tiles(self._photos, first_finder, self.first_pass("reader"), Random(self.seed))
            return with_false_finds(first_finder, self.pictures("tiles", 1) + real) + self._misleading(first_finder)

        return dataset.kept(self.run / "mined.pickle", mine)

    def _misleading(self, first_finder: nn.Module) -> list[Example]:
        """The bare cloths on which it finds something."""
        cloths = with_false_finds(first_finder, self.pictures("cloths", 1))
        return [cloth for cloth in cloths if cloth.mistaken_for_chips or cloth.false_indices or cloth.false_backs]

    def _build(self, name: str) -> nn.Module:
        torch.manual_seed(self.seed)
        if name == "edges":
            return edges.EdgeReader(self._edge_size())
        if name == "flanks":
            return flanks.FlankReader().to(DEVICE)
        return {
            "finder": finder.build,
            "reader": reader.Reader,
            "fitter": fitter.Fitter,
            "far_fitter": fitter.Fitter,
            "counter": counter.Counter,
            "seams": seams.SeamReader,
            "stacks": stacks.StackReader,
            "rims": rims.RimReader,
            "backs": backs.BackChecker,
        }[name]()

    def _edge_size(self) -> edges.Size:
        stored = [self.run / "edges-1.pt", *([self.start / "edges.onnx"] if self.start else [])]
        return next((edges.size_of(path) for path in stored if path.exists()), edges.USUAL)

    def _stepper(self, name: str, network: nn.Module, examples: list[Example], mined: list[Example]) -> Step:
        if name in ("fitter", "far_fitter", "counter"):
            return (counter.stepper if name == "counter" else fitter.stepper)(examples, mined)
        if name == "finder":
            return finder.stepper(network, examples)
        if name == "flanks":
            return flanks.stepper(self._materials)
        if isinstance(network, edges.EdgeReader):
            return edges.stepper(examples, network.width)
        plain = {"reader": reader, "seams": seams, "stacks": stacks, "rims": rims, "backs": backs}
        step: Step = plain[name].stepper(examples)
        return step

    def _train(self, name: str, number: int, network: nn.Module, step: Step) -> None:
        steps, rate = SCHEDULES[name][number]
        rate *= GENTLER if self.start else 1
        schedule = Schedule(math.ceil(steps * self.effort), rate, 2 * self.seed + number, name in BY_MUON)
        train(network, step, schedule, self.run / f"{name}-{number}.pt")
