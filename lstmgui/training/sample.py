"""Quick looks at a model in training: how its gates are spread, and what it writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import forward
from lstmgui.progress import Report, unwatched
from lstmgui.tokens.sampling import Sampling
from lstmgui.training.run import Run

if TYPE_CHECKING:
    from lstmgui.tokens.generator import Generator

BINS = 20
ROWS = 4
TIMESTEPS = 32
SAMPLING = Sampling(temperature=0.7)


@dataclass(frozen=True, eq=False)
class Sample:
    iteration: int
    gates: dict[str, Array]  # for each gate, a histogram of its values in BINS bins, as shares
    output: Any  # what its kind's `sample` gives


def generator_of(run: Run, prompt: Sequence[int], seed: int, report: Report = unwatched) -> "Generator":
    from lstmgui.tokens.generator import Generator  # not at the top, which the window imports at launch

    codec = run.material.tokens
    return Generator(run.model, codec.vocabulary, prompt, seed, report, codec.line_end, run.state.carried)


def take_sample(run: Run, report: Report = unwatched, quick: bool = True) -> Sample:
    gates = _gate_histograms(run) if run.material.corpus else {}
    return Sample(run.iteration, gates, run.material.kind.sample(run, report, quick))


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
