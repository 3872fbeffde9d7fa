"""The manual's page and the example notebook run as they stand, and plot what the model computed."""

import json
import re
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from lstmgui.api import showing
from lstmgui.storage.model_file import load_model

DOCS = Path(__file__).parents[2] / "docs"


def code_of(name):
    text = (DOCS / name).read_text(encoding="utf-8")
    if name.endswith(".md"):
        return re.findall(r"```python\n(.*?)```", text, flags=re.DOTALL)
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["python.md", "example.ipynb"])
def test_from_a_text_to_a_curve_and_a_gate_map(name, monkeypatch):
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
