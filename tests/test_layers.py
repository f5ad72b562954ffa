"""Imports run one way, as docs/architecture.md sets out, and every package reaches the wheel."""

import ast
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "engine": ("upcard.engine",),
    "vision": ("upcard.engine", "upcard.vision", "upcard.models.weights"),
    "models": ("upcard.engine", "upcard.models"),
    "api": ("upcard.engine", "upcard.vision", "upcard.api", "upcard.models.weights", "upcard.models.demo"),
}
TRAINING_ONLY = {"onnx", "torch", "ultralytics"}
NO_WORLD = {"datetime", "io", "os", "pathlib", "random", "socket", "sqlite3", "subprocess", "threading", "time"}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path.name, f"{node.module or 'upcard.relative'}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_what_lies_below_it(folder):
    own = [(file, name) for file, name in imports(folder) if name.startswith("upcard")]
    assert own
    assert [(file, name) for file, name in own if not name.startswith(MAY_IMPORT[folder])] == []


def test_the_engine_has_no_dependency_no_clock_and_no_files():
    allowed = (sys.stdlib_module_names - NO_WORLD) | {"upcard"}
    assert [(file, name) for file, name in imports("engine") if name.split(".")[0] not in allowed] == []


@pytest.mark.parametrize("folder", ["vision", "api"])
def test_play_needs_no_training_library(folder):
    assert [(file, name) for file, name in imports(folder) if name.split(".")[0] in TRAINING_ONLY] == []


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT) for folder in MAY_IMPORT for path in (ROOT / folder).rglob("*.py")}
    assert sorted(listed) == sorted(".".join(("upcard", *folder.parts)) for folder in folders)
