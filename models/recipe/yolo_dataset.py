"""Writes tiles in ultralytics' pose dataset format, for training a finder with its own tools."""

import json
from pathlib import Path

import numpy as np

from upcard.models.recipe.labels import Example, finder_objects
from upcard.models.recipe.scenes import TILE
from upcard.models.weights.formats import FINDER_CLASSES

VALIDATION_SHARE = 0.1


def write_dataset(tiles: list[Example], folder: Path) -> Path:
    """Returns the path of its data.yaml."""
    for number, tile in enumerate(tiles):
        # Neighbouring tiles share a deck, so the split is one cut, not every tenth.
        split = "val" if number < len(tiles) * VALIDATION_SHARE else "train"
        for part, suffix, data in (("images", "jpg", tile.jpeg), ("labels", "txt", _label_file(tile).encode())):
            (folder / part / split).mkdir(parents=True, exist_ok=True)
            (folder / part / split / f"{number:06}.{suffix}").write_bytes(data)
    settings = {"train": "images/train", "val": "images/val", "kpt_shape": [3, 2], "names": FINDER_CLASSES}
    path = folder / "data.yaml"
    path.write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items()), encoding="utf-8")
    return path


def _label_file(tile: Example) -> str:
    lines = []
    for kind, *numbers in finder_objects(tile):
        # The format allows nothing outside the picture.
        points = np.clip(np.reshape(numbers, (5, 2)) / TILE, 0, 1)
        row = [*points[:2].mean(0), *(points[1] - points[0]), *points[2:].ravel()]
        lines.append(f"{int(kind)} {' '.join(f'{value:.5f}' for value in row)}\n")
    return "".join(lines)
