"""Quick looks at a model in training: how its gates are spread, and what it writes."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from lstmgui.errors import UserError
from lstmgui.generation import Generator, Sampling
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import forward
from lstmgui.training.run import Run

BINS = 20
ROWS, TIMESTEPS = 4, 32
SAMPLING = Sampling(temperature=0.7)


@dataclass(frozen=True, eq=False)
class Sample:
    iteration: int
    gates: dict[str, Array]  # the share of each gate's values in each of BINS equal parts of its range
    tokens: list[int]


def take_sample(run: Run) -> Sample:
    return Sample(run.iteration, _gate_histograms(run) if run.material.corpus else {}, _written(run))


def _gate_histograms(run: Run) -> dict[str, Array]:
    cells = run.model.network.cells
    carried = {name: value[:ROWS] for name, value in run.state.carried.items()}
    with np.errstate(all="ignore"):
        passing = forward(
            run.model, run.dataset.batch(run.state.position).take(slice(ROWS)), carried, predict=False
        )
        steps = list(islice((s for block, _, s in passing if block in cells), TIMESTEPS * len(cells)))
    histograms = {}
    for gate in run.model.cell.gates:
        values = np.nan_to_num(np.stack([s[gate.name] for s in steps]))
        histograms[gate.name] = np.histogram(values, BINS, (gate.low, 1))[0] / values.size
    return histograms


def _written(run: Run) -> list[int]:
    """Always from the same seed, so that what changes is the model."""
    try:
        with np.errstate(all="ignore"):
            generator = Generator(run.model, run.material.vocabulary, [], seed=0)
            return [
                generator.draw(SAMPLING).token for _ in range(160 if run.material.tokenizer == "char" else 50)
            ]
    except UserError:
        return []
