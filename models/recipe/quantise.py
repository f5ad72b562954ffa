"""Turns the exported finder into one that computes in 8 bits, which is about three times as fast."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe.finder import DESIGN
from upcard.models.recipe.loop import as_batch

HEAD = f"/model.{len(DESIGN['backbone']) + len(DESIGN['head']) - 1}/"


class _Tiles(CalibrationDataReader):
    def __init__(self, tiles: Sequence[Image]) -> None:
        self._feeds = ({"images": as_batch([tile[..., ::-1]]).contiguous().numpy() / 255} for tile in tiles)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def quantise(path: Path, tiles: Sequence[Image]) -> None:
    """In place. The tiles show how large each layer's values get."""
    model = onnx.load(path)
    _pad_to_four_channels(model.graph)
    # Scores and positions need more than 256 steps, so the last layers and their decoding stay as they are.
    hidden = ("/conv/", "/act/")
    exact = [node.name for node in model.graph.node if HEAD in node.name and not any(map(node.name.count, hidden))]
    quantize_static(
        model,
        path,
        _Tiles(tiles),
        per_channel=True,
        reduce_range=True,  # 7-bit weights cannot overflow on older Intel CPUs
        activation_type=QuantType.QUInt8,
        nodes_to_exclude=exact,
    )


def _pad_to_four_channels(graph: onnx.GraphProto) -> None:
    """With three, the runtime takes as long over the first layer as over all the rest."""
    first = next(node for node in graph.node if node.op_type == "Conv")
    stored = next(each for each in graph.initializer if each.name == first.input[1])
    weights = np.pad(numpy_helper.to_array(stored), ((0, 0), (0, 1), (0, 0), (0, 0)))
    stored.CopyFrom(numpy_helper.from_array(weights, stored.name))
    graph.initializer.append(numpy_helper.from_array(np.array([0, 1, 2, 0]), "channels"))
    first.input[0] = "padded"
    graph.node.insert(0, helper.make_node("Gather", ["images", "channels"], ["padded"], "pad", axis=1))
