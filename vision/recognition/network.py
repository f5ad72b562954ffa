"""Runs an exported network. ONNX Runtime's types stop here."""

from pathlib import Path

import numpy as np
import onnxruntime

from upcard.engine.errors import UpcardError
from upcard.models.weights.formats import Array

BATCH = 16  # crops at a time, which bounds the memory for a crowded picture


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # Idle threads would spin, and the arena would keep the memory of the largest picture for good.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            with path.open("rb"):  # only for a plain error: given the bytes, the runtime would keep a second copy
                self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except OSError as error:
            raise UpcardError(f"Cannot open the weights {path}: {error.strerror}.") from error
        except Exception as error:  # the runtime's errors share no narrower base
            raise UpcardError(f"{path} is not an ONNX model.") from error
        self._input = self._session.get_inputs()[0]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    @property
    def fixed_size(self) -> tuple[int, int] | None:
        """The width and height that it must be given, or None if any will do."""
        height, width = self._input.shape[-2:]
        return (width, height) if isinstance(width, int) and isinstance(height, int) else None

    @property
    def width(self) -> int:
        return int(self._input.shape[-1])

    def run(self, batch: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, {self._input.name: batch})
        return outputs

    def run_on_crops(self, crops: list[Array]) -> list[Array]:
        """Each output has a row for each crop."""
        batches = (np.stack(crops[start : start + BATCH]) for start in range(0, len(crops), BATCH))
        answers = [self.run(np.ascontiguousarray(batch.transpose(0, 3, 1, 2), np.float32)) for batch in batches]
        return [np.concatenate(parts) for parts in zip(*answers, strict=True)]


def softmax(logits: Array, axis: int = -1) -> Array:
    odds = np.exp(logits - logits.max(axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
