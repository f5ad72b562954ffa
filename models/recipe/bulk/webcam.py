"""Blur, noise and JPEG, different for each picture of a batch."""

import io
import math
from functools import cache

import torch
from PIL import Image as Pillow
from torch import Tensor
from torch.nn import functional

from upcard.models.recipe.bulk.dice import DEVICE, Dice, constant, steps

SHARP, SHARPENED = 0.15, 0.12  # shares of the pictures
BLOCK = 8
TO_YCRCB = (0.114, 0.587, 0.299, -0.0813, -0.4187, 0.5, 0.5, -0.3313, -0.1687)  # from blue, green and red


def photographed(pictures: Tensor, dice: Dice) -> Tensor:
    sharp = dice.chance(SHARP)
    soft = _blurred(pictures, torch.where(sharp, dice.uniform(0.1, 0.45), dice.uniform(0.4, 1.05)))
    noisy = soft * dice.uniform(0.5, 1.08, 1, 1, 1) + dice.gauss(1, *soft.shape[1:]) * dice.uniform(1, 4.5, 1, 1, 1)
    amount = dice.uniform(0.3, 1.2, 1, 1, 1) * dice.chance(SHARPENED, 1, 1, 1)
    developed = torch.lerp(noisy, _blurred(noisy, dice.uniform(0.8, 2)), -amount).clamp(0, 255)
    quality = torch.where(sharp, dice.uniform(85, 99), dice.uniform(62, 92))
    return compressed(developed, quality, sharp & dice.chance(0.7))


def _blurred(pictures: Tensor, spread: Tensor) -> Tensor:
    def along(length: int) -> Tensor:
        return (-0.5 * ((steps(length) - steps(length)[:, None]) / spread[:, None, None, None]).square()).softmax(3)

    return along(pictures.shape[2]) @ pictures @ along(pictures.shape[3]).mT


def compressed(pictures: Tensor, quality: Tensor, full_colour: Tensor) -> Tensor:
    """As a JPEG of a quality from 50 up gives them back. Unless `full_colour`, it keeps colour at half resolution."""
    tables, forth, back, _ = _codec()
    coarseness = (tables * (2 - quality / 50)[:, None, None, None]).round().clamp(1)
    planes = torch.einsum("pc,bchw->bphw", forth, pictures - 128)
    halved = _quantised(functional.avg_pool2d(planes[:, 1:], 2), coarseness[:, 1:])
    halved = functional.interpolate(halved, scale_factor=2, mode="bilinear")
    planes = _quantised(planes, coarseness)
    planes[:, 1:] = torch.where(full_colour[:, None, None, None], planes[:, 1:], halved)
    return (torch.einsum("cp,bphw->bchw", back, planes) + 128).clamp(0, 255).round()


def _quantised(planes: Tensor, coarseness: Tensor) -> Tensor:
    (height, width), waves = planes.shape[2:], _codec()[3]
    down, across = waves[:height, :height], waves[:width, :width]
    coarseness = coarseness.repeat(1, 1, height // BLOCK, width // BLOCK)
    return down.T @ ((down @ planes @ across.T / coarseness).round() * coarseness) @ across


@cache
def _codec() -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The standard tables at quality 50, the colour transform and its inverse, and the cosine transform of a row."""
    Pillow.new("RGB", (BLOCK, BLOCK)).save(file := io.BytesIO(), "JPEG", quality=50)
    luma, chroma = getattr(Pillow.open(file), "quantization").values()  # noqa: B009
    tables = torch.tensor([luma, chroma, chroma], device=DEVICE).view(3, BLOCK, BLOCK)
    waves = torch.cos(math.pi * steps(BLOCK)[:, None] * (steps(BLOCK) + 0.5) / BLOCK)
    forth = constant(*TO_YCRCB).view(3, 3)
    return tables, forth, forth.inverse(), torch.block_diag(*[functional.normalize(waves)] * 32)
