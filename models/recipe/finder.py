"""The finder: a small ultralytics pose model that finds corner indices, card backs and chips."""

import copy
import math
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from upcard.models.recipe.labels import Example, finder_objects
from upcard.models.recipe.loop import Step, as_batch, half_precision
from upcard.models.recipe.scenes import TILE
from upcard.models.weights.convert import keep_ultralytics_offline
from upcard.models.weights.formats import FINDER_CLASSES, MIRRORED_SHARE

keep_ultralytics_offline()

from ultralytics.nn.modules import Conv  # noqa: E402
from ultralytics.nn.tasks import PoseModel  # noqa: E402
from ultralytics.utils.loss import v8PoseLoss  # noqa: E402

BATCH = 16
GAINS = SimpleNamespace(box=2.0, cls=1.2, dfl=0.0, pose=5.0, kobj=0.0)
KEYPOINT_WEIGHTS = torch.tensor([1, 1, 0.2])
DESIGN: dict[str, Any] = {
    "nc": len(FINDER_CLASSES),
    "kpt_shape": [3, 2],
    "reg_max": 1,
    "activation": "torch.nn.ReLU()",
    "backbone": [
        [-1, 1, "Conv", [16, 3, 2]],
        [-1, 1, "Conv", [32, 3, 2]],
        [-1, 1, "Conv", [64, 3, 2]],
        [-1, 1, "C2f", [64, True]],  # 3: stride 8
        [-1, 1, "Conv", [96, 3, 2]],
        [-1, 2, "C2f", [96, True]],  # 5: stride 16
        [-1, 1, "Conv", [96, 3, 2]],
        [-1, 1, "Conv", [96, 3, 1]],  # wide enough a view to see a whole card
    ],
    "head": [
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 5], 1, "Concat", [1]],
        [-1, 1, "Conv", [64, 1, 1]],
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 3], 1, "Concat", [1]],
        [-1, 1, "C2f", [64]],
        [[-1], 1, "Pose", ["nc", "kpt_shape"]],
    ],
}


def build() -> nn.Module:
    model = PoseModel(copy.deepcopy(DESIGN), verbose=False)
    head = model.model[-1]
    # The stock branches give keypoints fewer channels than boxes, and use depthwise layers that train slowly on a CPU.
    head.cv2[0] = nn.Sequential(Conv(64, 32, 1), nn.Conv2d(32, 4, 1))
    head.cv3[0] = nn.Sequential(Conv(64, 32, 3), nn.Conv2d(32, head.nc, 1))
    head.cv4[0] = nn.Sequential(Conv(64, 32, 3), Conv(32, 32, 1), nn.Conv2d(32, head.nk, 1))
    head.bias_init()
    model.args, model.names = GAINS, dict(enumerate(FINDER_CLASSES))
    return model


def _keypoint_loss(found: Tensor, wanted: Tensor, _shown: Tensor, area: Tensor) -> Tensor:
    """Distance in box sizes. The stock loss stops pulling when a point is far off, as every upside-down guess is."""
    distance = ((found - wanted[..., :2]).square().sum(-1) + 0.01).sqrt()
    return (distance / area.sqrt() * KEYPOINT_WEIGHTS).mean()


def stepper(model: nn.Module, examples: list[Example]) -> Step:
    criterion = v8PoseLoss(model, tal_topk=6)
    criterion.keypoint_loss = _keypoint_loss

    def step(network: nn.Module, rng: Random) -> dict[str, Tensor]:
        pictures, tables = [], []
        for example in rng.choices(examples, k=BATCH):
            # Stacks seen from the side are mostly left standing. Print is mirrored as seldom as webcams do it.
            standing = any(stack.tilt > 45 for stack in example.stacks) and rng.random() < 0.8
            turns, table = 0 if standing else rng.randrange(4), finder_objects(example)
            for _ in range(turns):
                table[:, 1::2], table[:, 2::2] = table[:, 2::2].copy(), TILE - table[:, 1::2]
            picture = np.rot90(example.picture(), turns)[..., ::-1]
            if rng.random() < (MIRRORED_SHARE if example.indices else 0.5):
                picture, table[:, 1::2] = picture[:, ::-1], TILE - table[:, 1::2]
            pictures.append(picture)
            tables.append(table)
        rows = torch.from_numpy(np.concatenate(tables))
        points = rows[:, 1:].reshape(-1, 5, 2) / TILE
        targets = {
            "batch_idx": torch.repeat_interleave(torch.tensor([len(table) for table in tables])).float(),
            "cls": rows[:, :1],
            "bboxes": torch.cat([points[:, :2].mean(1), (points[:, 1] - points[:, 0]).abs()], 1),
            "keypoints": points[:, 2:],
        }
        gains = torch.tensor([[math.exp(rng.gauss(0, 0.05)) for _ in range(3)] for _ in range(BATCH)]) / 255
        with half_precision():
            found = network(as_batch(pictures) * gains[:, :, None, None])
        found = found if network.training else found[1]
        found = {name: value if name == "feats" else value.float() for name, value in found.items()}
        found["feats"] = [torch.empty(feature.shape) for feature in found["feats"]]  # only their shapes are read
        box, keypoints, _, kind, _ = criterion.loss(found, targets)[0] / BATCH
        return {"box": box, "keypoints": keypoints, "class": kind}

    return step


class ForPlay(nn.Module):
    """The finder with ultralytics' own exported output: boxes, class scores and keypoints for each cell."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = copy.deepcopy(model).eval().fuse(verbose=False)
        head = self.model.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"

    def forward(self, images: Tensor) -> Tensor:
        return self.model(images)
