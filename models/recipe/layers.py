"""The layers and the augmentation that the small networks share."""

import math
from random import Random

import torch
from torch import Tensor, nn


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


def row_convolution(inputs: int, outputs: int, kernel: tuple[int, int], reach: int) -> nn.Module:
    """Keeps the number of rows. `reach` is how many rows apart its taps are."""
    padding = reach * (kernel[0] // 2), 0
    layer = nn.Conv2d(inputs, outputs, kernel, padding=padding, dilation=(reach, 1), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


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
    generator = torch.Generator().manual_seed(rng.getrandbits(32))
    gains, tint = torch.randn(2, len(crops), 3, 1, 1, generator=generator)
    saturation = torch.rand(len(crops), 1, 1, 1, generator=generator) * 0.8 + 0.55
    return torch.lerp(crops.mean(1, keepdim=True), crops, saturation) * (0.05 * gains).exp() + 4 * tint
