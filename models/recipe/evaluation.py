"""Scores exported networks on synthetic tiles that they have not seen. tests/benchmarks measures the whole product."""

from pathlib import Path
from random import Random

import numpy as np
import onnxruntime

from upcard.models.art.paint import Floats, Image
from upcard.models.recipe import reader
from upcard.models.recipe.labels import Example, finder_objects
from upcard.models.weights.formats import FINDER_CLASSES, NOT_AN_INDEX, STACK_WIDTH, cut, stack_frame, stack_rows

FOUND = 0.25  # score


def evaluate(folder: Path, tiles: list[Example]) -> dict[str, float]:
    sessions = {name: onnxruntime.InferenceSession(folder / f"{name}.onnx") for name in ("finder", "reader", "counter")}

    def run(name: str, picture: Image) -> list[Floats]:
        return [
            output[0]
            for output in sessions[name].run(None, {"images": picture.transpose(2, 0, 1)[None].astype(np.float32)})
        ]

    rng = Random(0)
    marks: dict[str, list[bool]] = {}
    for tile in tiles:
        picture = tile.picture()
        cells = run("finder", picture[..., ::-1] / 255)[0]
        for kind, left, top, right, bottom, *_ in finder_objects(tile):
            near = np.hypot(cells[0] - (left + right) / 2, cells[1] - (top + bottom) / 2) < 0.3 * (right - left)
            marks.setdefault(f"{FINDER_CLASSES[int(kind)]} found", []).append(
                (cells[4 + int(kind), near] > FOUND).any()
            )
        for crop, rank, suit, *_ in reader.samples(tile, rng):
            ranks, suits, *_ = run("reader", crop)
            right = ranks.argmax() == rank and (rank == NOT_AN_INDEX or suits.argmax() == suit)
            marks.setdefault("false index refused" if rank == NOT_AN_INDEX else "index read", []).append(right)
        for stack in tile.stacks:
            size = STACK_WIDTH, stack_rows(stack.length)
            shares = run("counter", cut(picture, stack_frame(stack.top, stack.down, stack.diameter), size))[0]
            marks.setdefault("stack counted by its outline", []).append(
                round(float(shares.sum())) == len(stack.colours)
            )
    return {name: float(np.mean(right)) for name, right in sorted(marks.items())}
