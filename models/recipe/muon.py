"""Muon (Keller Jordan and others, 2024): momentum, made orthogonal for each weight matrix.

PyTorch's own takes no convolutions, and works in bfloat16, which many CPUs only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
NEWTON_SCHULZ, ROUNDS = (3.4445, -4.775, 2.0315), 5
LEAST_SIDE = 32  # narrower matrices are a network's inputs and outputs, which do better under Adam


def suits_muon(parameter: nn.Parameter) -> bool:
    return min(len(parameter), parameter[0].numel()) >= LEAST_SIDE


def orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with every singular value brought near one."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    first, third, fifth = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(ROUNDS):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(square, square, square, beta=third, alpha=fifth), matrix, beta=first)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[nn.Parameter], weight_decay: float) -> None:
        super().__init__(parameters, {"lr": 0.0, "weight_decay": weight_decay})

    def step(self, closure: None = None) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                update = orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
                weight.data.mul_(1 - group["lr"] * group["weight_decay"])
                weight.data.sub_(
                    update.reshape(weight.shape), alpha=group["lr"] * max(1, len(update) / update.shape[1]) ** 0.5
                )
