"""Writes the trained networks as ONNX files."""

import warnings
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import nn

from upcard.models.recipe.finder import ForPlay
from upcard.models.recipe.scenes import TILE
from upcard.models.weights.formats import (
    BACK_CROP,
    CARD_CROP,
    FACE_CROP,
    FINDER_CLASSES,
    FLANK_FACE_ROWS,
    FLANK_SIDE_ROWS,
    FLANK_WIDTH,
    INDEX_CROP,
    LEVEL_FACE_ROWS,
    LEVEL_SIDE_ROWS,
    LEVEL_WIDTH,
    RIM_BEARINGS,
    RIM_STEPS,
    SIDE_WIDTH,
    STACK_WIDTH,
    edge_rows,
    side_rows,
    stack_rows,
)

HALVED = ".halved"  # ends the name of a weight that is stored in 16 bits


def export(name: str, network: nn.Module, folder: Path) -> Path:
    shape, free = {
        "finder": ((3, TILE, TILE), {2: "height", 3: "width"}),
        "reader": ((3, INDEX_CROP[1], INDEX_CROP[0] + CARD_CROP[0]), {0: "batch"}),
        "backs": ((3, BACK_CROP, BACK_CROP), {0: "batch"}),
        "fitter": ((3, FACE_CROP, FACE_CROP), {0: "batch"}),
        "far_fitter": ((3, FACE_CROP, FACE_CROP), {0: "batch"}),
        "seams": ((3, side_rows(0), SIDE_WIDTH), {0: "batch", 2: "rows"}),
        "counter": ((3, stack_rows(0), STACK_WIDTH), {0: "batch", 2: "rows"}),
        "stacks": ((4, LEVEL_FACE_ROWS + LEVEL_SIDE_ROWS, LEVEL_WIDTH), {0: "batch"}),
        "edges": ((4, edge_rows(1), getattr(network, "width", 0)), {0: "batch", 2: "rows"}),
        "rims": ((4, RIM_BEARINGS, RIM_STEPS), {0: "batch"}),
        "flanks": ((4, FLANK_FACE_ROWS + FLANK_SIDE_ROWS, FLANK_WIDTH), {0: "batch"}),
    }[name]
    path = folder / f"{name}.onnx"
    folder.mkdir(parents=True, exist_ok=True)
    network = ForPlay(network) if name == "finder" else network
    network.to("cpu", memory_format=torch.contiguous_format).eval()
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, *shape),)
        torch.onnx.export(
            network,
            example,
            path,
            input_names=["images"],
            dynamic_axes={"images": free},
            opset_version=17,
            dynamo=False,
        )
    if name == "finder":
        model = onnx.load(path)
        names = str(dict(enumerate(FINDER_CLASSES)))
        onnx.helper.set_model_props(model, {"task": "pose", "stride": "32", "names": names, "kpt_shape": "[3, 2]"})
        onnx.save(model, path)
    if name == "flanks":
        _store_halved(path)
    return path


def _store_halved(path: Path) -> None:
    """The largest file keeps its weights in 16 bits. The runtime widens them once, as it opens the file."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype("float16"), name + HALVED))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
