"""Writes the trained networks as ONNX files."""

import warnings
from pathlib import Path

import onnx
import torch
from torch import nn

from upcard.models.recipe.finder import ForPlay
from upcard.models.recipe.scenes import TILE
from upcard.models.weights.formats import (
    BACK_CROP,
    CARD_CROP,
    FACE_CROP,
    FACE_ROWS,
    FINDER_CLASSES,
    INDEX_CROP,
    SIDE_WIDTH,
    side_rows,
)


def export(name: str, network: nn.Module, folder: Path) -> Path:
    shape, free = {
        "finder": ((3, TILE, TILE), {2: "height", 3: "width"}),
        "reader": ((3, INDEX_CROP[1], INDEX_CROP[0] + CARD_CROP[0]), {0: "batch"}),
        "backs": ((3, BACK_CROP, BACK_CROP), {0: "batch"}),
        "fitter": ((3, FACE_CROP, FACE_CROP), {0: "batch"}),
        "counter": ((4, FACE_ROWS + side_rows(0), SIDE_WIDTH), {0: "batch", 2: "rows"}),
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
    return path
