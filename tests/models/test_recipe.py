"""These need the train extra, except for the drawing of pictures."""

import importlib.util
import subprocess
import sys
from random import Random

import numpy as np
import onnxruntime
import pytest
from support.pictures import Table, names, shared_recogniser

from upcard.engine.cards import RANKS, SUITS
from upcard.engine.errors import UpcardError
from upcard.models import weights
from upcard.models.art.chip_patterns import STYLES, Ink, Pattern
from upcard.models.recipe import dataset
from upcard.models.recipe.scenes import Materials
from upcard.models.recipe.yolo_dataset import write_dataset
from upcard.models.weights.convert import keep_ultralytics_offline
from upcard.models.weights.formats import GLYPHS
from upcard.vision.recogniser import Recogniser
from upcard.vision.recognition.finder import yolo_input
from upcard.vision.recognition.network import Network

needs_training = pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the train extra")


def tiles(folder, seed=7, count=40):
    return dataset.synthesise(folder, "tiles", count, seed, Materials)


def test_a_seed_gives_the_same_pictures_and_another_seed_others(tmp_path):
    first, again, other = (
        [tile.jpeg for tile in tiles(tmp_path / name, seed, 8)] for name, seed in [("a", 1), ("b", 1), ("c", 2)]
    )
    assert first == again
    assert not set(first) & set(other)


def test_labels_name_what_is_drawn(tmp_path):
    right = []
    for tile in tiles(tmp_path):
        corners = [corner for seen in shared_recogniser().read(tile.picture()).cards for corner in seen.corners]
        for index in tile.indices:
            near = [corner for corner in corners if np.hypot(*(index.top - corner.top)) < 3]
            if index.glyph < len(RANKS):
                right += [str(corner.card) == GLYPHS[index.glyph] + SUITS[index.suit] for corner in near]
    assert len(right) > 30
    assert np.mean(right) > 0.85


@pytest.mark.parametrize("style", STYLES)
def test_the_body_colour_shows_on_a_chips_edge(style):
    shares = [np.mean(Pattern(style, Random(seed)).edge == Ink.BODY) for seed in range(10)]
    assert min(shares) > 0.25


def test_tiles_are_written_in_ultralytics_format(tmp_path):
    settings = write_dataset(tiles(tmp_path / "tiles"), tmp_path / "set")
    assert 'names: ["index", "back", "chip"]' in settings.read_text()
    assert [len(list((tmp_path / "set" / "images" / split).iterdir())) for split in ("train", "val")] == [36, 4]
    rows = np.array(
        [line.split() for path in tmp_path.glob("set/labels/*/*") for line in path.read_text().splitlines()], float
    )
    assert rows.shape[1] == 11
    assert set(rows[:, 0]) == {0, 1, 2}
    assert rows[:, 1:].min() >= 0
    assert rows[:, 1:].max() <= 1


@needs_training
def test_a_short_run_trains_in_parts_resumes_exports_and_loads(tmp_path, monkeypatch):
    import torch

    command = [sys.executable, "-m", "upcard.models.recipe", str(tmp_path), "--effort", "0.0005"]
    subprocess.run([*command, "--only", "finder"], capture_output=True, check=True)
    assert [path.name for path in (tmp_path / "weights").iterdir()] == ["finder.onnx"]
    written = (tmp_path / "finder-1.pt").stat().st_mtime_ns
    subprocess.run(command, capture_output=True, check=True)
    assert (tmp_path / "finder-1.pt").stat().st_mtime_ns == written
    first, second = (torch.load(tmp_path / f"reader-{number}.pt")["network"] for number in (0, 1))
    assert not torch.equal(first["head.weight"], second["head.weight"])

    # So short a run has learned next to nothing, but it must load and must not be the shipped one.
    table = Table().deal("AS", (100, 100)).deal("4D", (300, 200))
    shipped = table.read()
    assert Recogniser(weights=tmp_path / "weights" / "finder.onnx").read(table.picture) != shipped
    monkeypatch.setattr(weights, "FOLDER", tmp_path / "weights")
    assert Recogniser().read(table.picture) != shipped


@needs_training
def test_every_weight_of_the_counter_learns(tmp_path):
    from upcard.models.recipe import counter

    network = counter.Counter()
    losses = counter.stepper(dataset.synthesise(tmp_path, "chips", 8, 0, Materials), [])(network, Random(0))
    sum(losses.values()).backward()
    assert all(loss.isfinite() for loss in losses.values())
    assert [name for name, weight in network.named_parameters() if not weight.grad.any()] == []


@needs_training
@pytest.mark.parametrize("name", weights.NETWORKS)
def test_shipped_weights_thaw_into_a_network_that_answers_alike(name, tmp_path, monkeypatch):
    from upcard.models.recipe import stages, thaw

    monkeypatch.setattr(thaw, "MEASURING_STEPS", 2)
    recipe = stages.Recipe(tmp_path, effort=0.001, start=weights.FOLDER)
    stages.export(name, recipe.first_pass(name), tmp_path)
    if name == "finder":
        batch = yolo_input(Table().deal("AS", (100, 100)).picture, 480, 384)
    else:
        _, *shape = onnxruntime.InferenceSession(tmp_path / f"{name}.onnx").get_inputs()[0].shape
        shape = [side if isinstance(side, int) else 96 for side in shape]
        batch = np.random.default_rng(0).uniform(90, 160, (2, *shape)).astype(np.float32)
    shipped, thawed = (Network(folder / f"{name}.onnx", 1).run(batch) for folder in (weights.FOLDER, tmp_path))
    if name == "finder":  # the shipped one rounds every layer to 8 bits
        shipped, thawed = shipped[0][:, 4:7], thawed[0][:, 4:7]
        assert shipped.max() > 0.5
    for before, after in zip(shipped, thawed, strict=True):
        np.testing.assert_allclose(after, before, rtol=0.01, atol=0.1 if name == "finder" else 0.01)


def corner_model(path, classes, boxes):
    """An ONNX file shaped like an exported 640-pixel detector, which always finds these boxes."""
    import onnx
    from onnx import TensorProto, helper, numpy_helper

    output = np.zeros((1, 4 + len(classes), 20), np.float32)
    for cell, (name, box) in enumerate(boxes):
        output[0, :4, cell], output[0, 4 + classes.index(name), cell] = box, 0.9
    graph = helper.make_graph(
        [helper.make_node("Constant", [], ["output0"], value=numpy_helper.from_array(output))],
        "corners",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 640, 640])],
        [helper.make_tensor_value_info("output0", TensorProto.FLOAT, output.shape)],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {"names": str(dict(enumerate(classes)))})
    onnx.save(model, path)
    return path


@needs_training
def test_a_corner_model_names_the_cards_and_geometry_groups_them(tmp_path):
    table = Table(1280, 480, card_height=260).deal("9C", (300, 240), 30).deal("9C", (800, 240), -10)
    corners = [corner for seen in table.read().cards for corner in seen.corners]
    boxes = [("Th", (corner.at[0] / 2, corner.at[1] / 2, corner.height / 3, corner.height / 2)) for corner in corners]
    recogniser = Recogniser(weights=corner_model(tmp_path / "corners.onnx", ["As", "Th", "joker"], boxes))
    assert (len(boxes), names(recogniser.read(table.picture))) == (4, ["10H", "10H"])


@needs_training
def test_a_model_of_other_things_is_refused(tmp_path):
    with pytest.raises(UpcardError, match="neither"):
        Recogniser(weights=corner_model(tmp_path / "pets.onnx", ["cat", "dog"], []))


@needs_training
def test_a_pt_file_is_exported_and_run(tmp_path):
    keep_ultralytics_offline()
    import torch
    from ultralytics.nn.tasks import DetectionModel

    untrained = DetectionModel("yolov8n.yaml", nc=52, verbose=False)
    untrained.names = dict(enumerate(rank + suit for rank in RANKS for suit in SUITS))
    torch.save({"model": untrained, "train_args": {"imgsz": 320}}, tmp_path / "cards.pt")
    sight = Recogniser(weights=tmp_path / "cards.pt").read(
        Table().deal("AS", (100, 100)).stack("red", (300, 200)).picture
    )
    assert (sight.cards, len(sight.chips)) == ((), 1)


@needs_training
def test_subnormal_numbers_are_flushed_only_while_training(tmp_path):
    import torch

    from upcard.models.recipe import loop

    during = []

    def step(network, rng):
        during.append(sys.float_info.min / 2 > 0)
        return {"loss": network(torch.ones(1)).sum()}

    loop.train(torch.nn.Linear(1, 1), step, loop.Schedule(1, 1e-3), tmp_path / "linear.pt")
    assert during == [False]
    assert sys.float_info.min / 2 > 0


@needs_training
@pytest.mark.parametrize("shape", [(40, 120), (120, 40)])
def test_muon_evens_out_an_updates_singular_values(shape):
    import torch

    from upcard.models.recipe.muon import orthogonalised

    update = torch.randn(shape, generator=torch.Generator().manual_seed(0)) * torch.logspace(-1, 0, shape[1])
    evened = torch.linalg.svdvals(orthogonalised(update[None]))
    assert 0.6 < evened.min() <= evened.max() < 1.25
