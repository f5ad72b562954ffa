"""Turns an exported network back into one that can be trained, so that a run can start from any ONNX weights.

Exporting folds each batch normalisation into the convolution before it. Here it is split off again, without changing
what the network computes.
"""

from collections import defaultdict
from pathlib import Path
from random import Random

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from upcard.engine.errors import UpcardError
from upcard.models.recipe.loop import Step

MEASURING_STEPS = 30


def thaw(network: nn.Module, step: Step, path: Path) -> None:
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    _dequantise(graph, stored)
    nodes = [node for node in graph.node if node.op_type in ("Conv", "Gemm", "MatMul") and node.input[1] in stored]
    network.eval().load_state_dict(stored, strict=False)
    layers = _in_running_order(network, step)
    weighted = [(layer, after) for layer, after in zip(layers, [*layers[1:], None], strict=True) if _weighted(layer)]
    # An exported head may run its branches in another order, but it keeps their names.
    by_name = dict(network.named_modules(prefix="model"))
    order = {by_name.get(node.input[1].removesuffix(".weight")): node for node in nodes}
    if len(weighted) != len(nodes):
        raise UpcardError(f"{path} is not the network that this recipe trains.")
    norms = []
    for (layer, after), in_turn in zip(weighted, nodes, strict=True):
        node = order.get(layer, in_turn)
        weight, *bias = (stored[name] for name in node.input[1:])
        weight = weight.T if node.op_type == "MatMul" else weight
        layer.weight.data.copy_(weight[:, : layer.weight.shape[1]])  # less any channel that was added for speed
        if bias and layer.bias is not None:  # a MatMul's bias has kept its name, and is loaded already
            layer.bias.data.copy_(bias[0])
        elif isinstance(after, nn.BatchNorm2d):
            after.reset_parameters()
            after.running_var -= after.eps
            after.bias.data.copy_(bias[0])
            norms.append(after)
    _take_back_statistics(network, step, norms)


def _dequantise(graph: onnx.GraphProto, stored: dict[str, Tensor]) -> None:
    """Give layers that compute in 8 bits their weights back as floats, under their own names."""
    names = {}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            steps, scales = stored[node.input[0]], stored[node.input[1]]
            names[node.output[0]] = name = node.input[0].removesuffix("_quantized")
            stored[name] = steps * scales.reshape(-1, *[1] * (steps.ndim - 1))
        node.input[:] = [names.get(name, name) for name in node.input]


def _weighted(layer: nn.Module) -> bool:
    return isinstance(layer, nn.Conv2d | nn.Linear)


def _in_running_order(network: nn.Module, step: Step) -> list[nn.Module]:
    ran: list[nn.Module] = []
    wanted = [layer for layer in network.modules() if _weighted(layer) or isinstance(layer, nn.BatchNorm2d)]
    hooks = [layer.register_forward_hook(lambda layer, *_: ran.append(layer)) for layer in wanted]
    _run(network, step, 1, hooks)
    return list(dict.fromkeys(ran))  # a step may run several batches


def _take_back_statistics(network: nn.Module, step: Step, norms: list[nn.Module]) -> None:
    """Let each normalisation remove its input's mean and spread, and put the same back with its own parameters."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def measure(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[norm].append(torch.stack(torch.var_mean(inputs[0].float(), (0, 2, 3))))

    _run(network, step, MEASURING_STEPS, [norm.register_forward_pre_hook(measure) for norm in norms])
    for norm in norms:
        norm.running_var, norm.running_mean = torch.stack(seen[norm]).mean(0).clone()
        norm.weight.data.copy_((norm.running_var + norm.eps).sqrt())
        norm.bias.data += norm.running_mean


def _run(network: nn.Module, step: Step, steps: int, hooks: list[torch.utils.hooks.RemovableHandle]) -> None:
    with torch.no_grad():
        for number in range(steps):
            step(network, Random(number))
    for hook in hooks:
        hook.remove()
