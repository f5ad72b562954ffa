"""Muon (Keller Jordan and others, 2024): momentum, made orthogonal for each weight matrix.

PyTorch's own takes no convolutions, and always works in bfloat16, which many CPUs only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
NEWTON_SCHULZ, ROUNDS = (3.4445, -4.775, 2.0315), 5
LEAST_SIDE = 32  # narrower matrices are a network's inputs and outputs, which do better under Adam


def suits_muon(parameter: nn.Parameter) -> bool:
    return min(len(parameter), parameter[0].numel()) >= LEAST_SIDE


def orthogonalised(matrices: Tensor) -> Tensor:
    """For each of a batch, the same singular vectors, with every singular value brought near one."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    first, third, fifth = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    matrices = matrices.bfloat16() if torch.cpu._is_avx512_bf16_supported() else matrices
    for _ in range(ROUNDS):
        square = matrices @ matrices.mT
        matrices = matrices.baddbmm(square.baddbmm(square, square, beta=third, alpha=fifth), matrices, beta=first)
    return matrices.float()


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[nn.Parameter], weight_decay: float) -> None:
        super().__init__(parameters, {"lr": 0.0, "weight_decay": weight_decay})

    def step(self, closure: None = None) -> None:
        for group in self.param_groups:
            for shape in {weight.shape for weight in group["params"]}:
                weights = [weight for weight in group["params"] if weight.shape == shape]
                gradients, momenta = [weight.grad for weight in weights], [self._momentum(each) for each in weights]
                torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
                updates = orthogonalised(torch.stack(gradients).lerp(torch.stack(momenta), MOMENTUM).flatten(2))
                rate = group["lr"] * max(1, updates.shape[1] / updates.shape[2]) ** 0.5
                values = [weight.data for weight in weights]
                torch._foreach_mul_(values, 1 - group["lr"] * group["weight_decay"])
                torch._foreach_sub_(values, updates.reshape(-1, *shape).unbind(), alpha=rate)

    def _momentum(self, weight: nn.Parameter) -> Tensor:
        if "momentum" not in self.state[weight]:
            self.state[weight]["momentum"] = torch.zeros_like(weight)
        momentum: Tensor = self.state[weight]["momentum"]
        return momentum
