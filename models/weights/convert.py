"""The one door to ultralytics, which only the `train` extra installs."""

import os
import shutil
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from upcard.engine.errors import UpcardError


def keep_ultralytics_offline() -> None:
    """Call before importing ultralytics, which reads these once."""
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    os.environ.setdefault("YOLO_CONFIG_DIR", tempfile.gettempdir())


def to_onnx(checkpoint: Path, folder: Path) -> Path:
    """Export an ultralytics .pt file into a folder."""
    keep_ultralytics_offline()
    if not checkpoint.is_file():
        raise UpcardError(f"There are no weights at {checkpoint}.")
    try:
        with redirect_stdout(sys.stderr):
            from ultralytics import YOLO

            copy = shutil.copy(checkpoint, folder / "weights.pt")
            return Path(YOLO(copy).export(format="onnx", dynamic=True, simplify=False))
    except ImportError:
        raise UpcardError("A .pt file needs Upcard's train extra: install that, or export the model to ONNX.") from None
    except Exception as error:  # unpickling and tracing can raise anything
        raise UpcardError(f"{checkpoint} is not a model that ultralytics can export.") from error
