"""The layers and the augmentation that the small networks share."""

import math
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_CHANNELS = 64


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


def row_convolution(inputs: int, outputs: int, kernel: tuple[int, int], reach: int) -> nn.Module:
    """Keeps the number of rows. `reach` is how many rows apart its taps are."""
    padding = reach * (kernel[0] // 2), 0
    layer = nn.Conv2d(inputs, outputs, kernel, padding=padding, dilation=(reach, 1), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


def plain_convolution(
    inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1), reach: int = 1
) -> nn.Conv2d:
    """Without batch normalisation, which is slow on a CPU and needs batches that are alike."""
    padding = (kernel[0] - 1) // 2, reach * ((kernel[1] - 1) // 2)
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, reach))
    nn.init.kaiming_normal_(layer.weight)
    return layer


class Residual(nn.Module):
    """Two convolutions beside a shortcut."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        last = nn.BatchNorm2d(channels)
        nn.init.constant_(last.weight, 0.3)
        self.layers = nn.Sequential(
            convolution(channels, channels), nn.Conv2d(channels, channels, 3, 1, 1, bias=False), last
        )

    def forward(self, cells: Tensor) -> Tensor:
        return torch.relu(cells + self.layers(cells))


class Attending(nn.Module):
    """A transformer's layer over rows, whose second half also sees the row above and the row below."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self._heads = channels // HEAD_CHANNELS
        self.before_far, self.before_near = nn.LayerNorm(channels), nn.LayerNorm(channels)
        self.asking, self.told = nn.Linear(channels, 3 * channels, bias=False), nn.Linear(channels, channels)
        self.near = nn.Sequential(nn.Linear(3 * channels, 2 * channels), nn.ReLU(), nn.Linear(2 * channels, channels))

    def forward(self, rows: Tensor) -> Tensor:
        parts = self.asking(self.before_far(rows)).reshape(-1, rows.shape[1], 3 * self._heads, HEAD_CHANNELS)
        queries, keys, values = parts.transpose(1, 2).split(self._heads, 1)
        # Queries and keys are held to one length, or a high learning rate lets their products run away.
        queries, keys = (functional.layer_norm(part, [HEAD_CHANNELS]).to(values.dtype) for part in (queries, keys))
        answers = functional.scaled_dot_product_attention(queries, keys, values)
        rows = rows + self.told(answers.transpose(1, 2).flatten(2))
        padded = functional.pad(self.before_near(rows), (0, 0, 1, 1))
        return rows + self.near(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], 2))


def standardised(crops: Tensor, floor: float) -> Tensor:
    """Each crop by its own mean and spread, which takes out the exposure. `floor` keeps noise from being amplified."""
    centred = crops - crops.mean((1, 2, 3), keepdim=True)
    return centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + floor)


def surprise(place: Tensor, chips: Tensor) -> Tensor:
    """The loss for a place within a chip, given as a vector whose length is its certainty: von Mises's distribution."""
    certainty = (place.square().sum(1) + 1e-6).sqrt()
    agreement = place[:, 0] * torch.cos(math.tau * chips) + place[:, 1] * torch.sin(math.tau * chips)
    logarithm: Tensor = torch.special.i0e(certainty).log()
    return logarithm + certainty - agreement


def recoloured(crops: Tensor, rng: Random) -> Tensor:
    """Another lamp and another camera: a colour cast, tinted blacks, and colours washed out or deepened."""
    device, shape = crops.device, (len(crops), 3, 1, 1)
    generator = torch.Generator(device).manual_seed(rng.getrandbits(32))
    gains, tint = torch.randn(2, *shape, generator=generator, device=device)
    saturation = torch.rand(len(crops), 1, 1, 1, generator=generator, device=device) * 0.8 + 0.55
    return torch.lerp(crops.mean(1, keepdim=True), crops, saturation) * (0.05 * gains).exp() + 4 * tint
