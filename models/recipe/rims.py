"""The rim reader: tells one chip from two or three, and names the lower ones, by what shows around the top face.

From 30 degrees a chip's edge is as thin as an untidy stack's wander, so the front of a lower chip is often hidden and
only a sliver shows at the side. The other readers' crops are too coarse there to hold it.
"""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.labels import Example, StackLabel
from upcard.models.recipe.layers import plain_convolution, recoloured, standardised
from upcard.models.recipe.loop import Step, as_batch
from upcard.models.recipe.misplaced import PlacingError
from upcard.models.weights.formats import (
    CHIP_COLOURS,
    RIM_BEARINGS,
    RIM_LEVELS,
    RIM_STEPS,
    RIM_TILTS,
    rim_crop,
    rim_outline,
)

BATCH = 64
CHANNELS = 96
SECTORS = RIM_BEARINGS // 4  # after the network's two halvings
LOWER = RIM_LEVELS - 1  # chips whose colours it names
STEP_OUT = 0.02  # diameters: the unit of what it measures in each sector
PLACING_ERROR = PlacingError(shift=0.005, turn=0.06, size=0.01, tilt=1.2)


class RimReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = plain_convolution(3, 32, (5, 5), (2, 2))
        self.place = nn.Parameter(0.1 * torch.randn(1, 32, RIM_BEARINGS // 2, RIM_STEPS // 2))
        self.body = nn.ModuleList(
            [plain_convolution(32, 40, (3, 3), (2, 1)), plain_convolution(40, 64, (3, 3), (1, 2))]
        )
        self.outwards = nn.Linear(64 * RIM_STEPS // 4, CHANNELS, bias=False)
        self.bearing = nn.Parameter(0.3 * torch.randn(SECTORS, CHANNELS))
        self.tilted = nn.Parameter(0.3 * torch.randn(SECTORS, CHANNELS))
        self.around = nn.ModuleList(nn.Linear(3 * CHANNELS, CHANNELS) for _ in range(3))
        self.sector_head = nn.Linear(CHANNELS, 2)
        self.features = nn.Linear(CHANNELS, 2 * CHANNELS)
        self.head = nn.Sequential(
            nn.Linear(2 * CHANNELS, 128), nn.ReLU(), nn.Linear(128, RIM_LEVELS + 1 + LOWER * (len(CHIP_COLOURS) + 3))
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        """The logits of each count from one up; each lower chip's colour logits, and its body's ink; and, for
        training, how far out the top face ends in each sector, and how far the lowest chip shows beyond the top one.
        """
        tilt = crops[:, 3, :1, :1] / 12 - 3
        cells = self.stem(standardised(crops[:, :3], 12)).add_(self.place).relu_()
        for layer in self.body:
            cells = layer(cells).relu_()
        sectors = self.outwards(cells.permute(0, 2, 3, 1).flatten(2)) + self.bearing + tilt * self.tilted
        for layer, reach in zip(self.around, (1, 3, 8), strict=True):
            active = sectors.relu()
            sectors = sectors + layer(torch.cat([active, active.roll(reach, 1), active.roll(-reach, 1)], 2))
        sectors = sectors / 2
        overall, strongest = self.features(sectors).relu_().chunk(2, 2)
        answers = self.head(torch.cat([overall.mean(1), strongest.amax(1)], 1))
        odds, lower = answers.split([RIM_LEVELS + 1, LOWER * (len(CHIP_COLOURS) + 3)], 1)
        colours, inks = lower.unflatten(1, (-1, LOWER)).split([len(CHIP_COLOURS), 3], 1)
        return odds, colours, inks, self.sector_head(sectors)


@dataclass(frozen=True, slots=True)
class Sample:
    crop: Image
    outlines: Floats
    stack: StackLabel


def _sample(picture: Image, stack: StackLabel, rng: Random) -> Sample:
    guess, tilt = PLACING_ERROR.placed(stack, rng)
    outline, outwards = rim_outline(tilt, SECTORS)
    ways = np.array([[guess.down[1], -guess.down[0]], guess.down]).T @ outwards / guess.diameter
    across, down = np.array([[stack.down[1], -stack.down[0]], stack.down]) @ ways
    squash = math.cos(math.radians(stack.tilt))
    face = (stack.top - guess.top) @ ways + np.hypot(across, squash * down) * stack.diameter / 2
    own_edge = (2 * stack.rims[0] - squash * stack.diameter) * down.clip(0)
    beyond = ((stack.base - stack.top) @ ways - own_edge).clip(0)
    outlines = np.column_stack([(face - (outline * outwards).sum(0)) / STEP_OUT, np.log1p(2 * beyond / STEP_OUT)])
    return Sample(rim_crop(picture, guess.top, guess.down, guess.diameter, tilt), outlines.astype(np.float32), stack)


def _cut_samples(examples: list[Example], rng: Random) -> list[Sample]:
    samples = []
    for example in examples:
        if stacks := [stack for stack in example.stacks if RIM_TILTS[0] < stack.tilt < RIM_TILTS[1]]:
            picture = example.picture()
            samples += [_sample(picture, stack, rng) for stack in stacks if _in_view(stack, picture)]
    return samples


def _in_view(stack: StackLabel, picture: Image) -> bool:
    margin = 0.45 * stack.diameter
    return bool(stack.top.min() > margin and (stack.base + margin < picture.shape[1::-1]).all())


def _mirrored(sample: Sample) -> Sample:
    return Sample(sample.crop[::-1], sample.outlines[::-1], sample.stack)


def _losses(outputs: tuple[Tensor, ...], batch: list[Sample]) -> dict[str, Tensor]:
    odds, colours, inks, outlines = outputs
    stacks = [sample.stack for sample in batch]
    numbers = torch.tensor([min(len(stack.rims), RIM_LEVELS + 1) for stack in stacks])
    present = numbers[:, None] >= torch.arange(2, RIM_LEVELS + 1)
    true_colours = torch.tensor([colour for stack in stacks for colour in stack.colours[1:RIM_LEVELS]]).long()
    true_inks = torch.tensor([body for stack in stacks for body in stack.bodies[1:RIM_LEVELS]]).view(-1, 3) / 255
    named = functional.cross_entropy(colours.mT[present], true_colours, reduction="sum")
    return {
        "count": functional.cross_entropy(odds, numbers - 1),
        "outlines": (outlines - torch.from_numpy(np.stack([sample.outlines for sample in batch]))).abs().mean(),
        "colour": (0.5 * named + 0.4 * (inks.mT[present] - true_inks).abs().sum()) / len(batch),
    }


def stepper(examples: list[Example]) -> Step:
    samples = _cut_samples(examples, Random(0))

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        batch = [_mirrored(sample) if rng.random() < 0.5 else sample for sample in rng.choices(samples, k=BATCH)]
        pictures, tilts = as_batch([sample.crop for sample in batch]).split([3, 1], 1)
        return _losses(network(torch.cat([recoloured(pictures, rng), tilts], 1)), batch)

    return step
