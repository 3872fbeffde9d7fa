"""The manual's page and the example notebook run as they stand, and plot what the model computed."""

import json

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from lstmgui.api import showing
from lstmgui.nn.network import Ref
from lstmgui.stepping.trace import record
from lstmgui.stepping.what_if import HoldGate
from lstmgui.storage.model_file import load_model
from tests.support import DOCS, python_snippets


def code_of(name):
    if name.endswith(".md"):
        return python_snippets(name)
    cells = json.loads((DOCS / name).read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["python.md", "example.ipynb"])
def test_from_a_text_to_a_gate_map_and_from_pytorch_to_a_vanishing_gradient(name, monkeypatch):
    pytest.importorskip("torch")
    matplotlib.use("agg")
    plt.close("all")
    shown = []
    monkeypatch.setattr(showing, "_start_window", lambda path: shown.append(load_model(path).run))
    names = {}
    for code in code_of(name):
        exec(code, names)

    curve, gate_map = (plt.figure(number).axes[0] for number in plt.get_fignums()[:2])
    loss, held_out = (line.get_ydata() for line in curve.lines)
    assert loss[-20:].mean() < 0.7 * loss[0] and np.isfinite(held_out).sum() > 5
    gates = gate_map.images[0].get_array()
    assert gates.shape == (32, len(gate_map.get_xticklabels())) and 0 <= gates.min() < gates.max() <= 1
    assert "".join(label.get_text() for label in gate_map.get_xticklabels()).startswith("The fox")
    np.testing.assert_equal(shown[0].model.weights, names["run"].weights)

    stuck, cured = (plt.figure(number).axes[0] for number in plt.get_fignums()[2:4])
    dc, kept = (line.get_ydata() for line in stuck.lines)
    assert names["stuck_loss"] == pytest.approx(np.log(4), abs=0.1) and dc[0] < 1e-6
    assert np.corrcoef(np.log(dc), np.log(kept))[0, 1] > 0.99
    assert 0.35 < names["watched"].trace()["cell.0.f"].mean() < 0.65
    assert names["cured_loss"] < 0.7 and cured.lines[0].get_ydata()[0] > 0.1
    assert names["watched"].difference < 1e-4
    assert shown[1].dataset.labels(shown[1].batch(), "xs", 3) == names["labels"][3]
    held = record(shown[1], [HoldGate("f", 1.0)]).series(Ref("cell.0", "dc"))
    assert np.linalg.norm(held[:, 0]) > 0.1 * np.linalg.norm(held[:, -1])
