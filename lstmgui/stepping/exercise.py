"""One row's timestep as an exercise on paper: rounded givens, and the answers that follow from them."""

from dataclasses import dataclass, replace

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.cells import SOUND_CELLS
from lstmgui.nn.description import Quantity, Values
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.program import Operation, program_of
from lstmgui.stepping.trace import Trace, record
from lstmgui.text.builtin import BUILTIN, builtin_source
from lstmgui.text.corpus import read_corpus
from lstmgui.training.material import Material
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run

MOST_UNITS, MOST_TOKENS = 4, 12
GIVEN_DECIMALS, ANSWER_DECIMALS = 2, 4
LARGEST_GIVEN = 1000
# Enough for the biases and states to leave 0, too few for the loss and its gradients to.
WARM_UP = 7
BY_HAND_STEP = 1  # the middle of three: it has both a past and a future


def by_hand_run(cell_name: str) -> Run:
    preset = PRESETS["by-hand"]
    assert preset.builtin
    corpus = read_corpus(builtin_source(preset.builtin), BUILTIN[preset.builtin].reading)
    run = Run.start(replace(preset.settings, cell=cell_name), Material.of(corpus))
    for _ in range(WARM_UP):
        run.advance()
    return run


def fits_on_paper(run: Run) -> bool:
    sizes = run.model.sizes
    small = max(sizes["E"], sizes["H"]) <= MOST_UNITS and sizes.get("V", 0) <= MOST_TOKENS
    # On paper, a symbol has no block's name before it.
    network = run.settings.training_network
    names = [name for _, name in program_of(network, run.settings.optimizer).operations]
    plain = len(set(names)) == len(names) and run.settings.network == "language"
    return small and plain and run.material.corpus is not None and run.settings.cell in SOUND_CELLS


def written(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


@dataclass(frozen=True, eq=False)
class Exercise:
    trace: Trace
    row: int
    t: int
    givens: tuple[Quantity, ...]  # the matrices; `values` also has token, target, counted and count
    operations: tuple[Operation, ...]
    values: Values

    def matrix(self, name: str) -> Array:
        return np.atleast_2d(self.values[name])

    def whole(self, name: str) -> int:
        return int(self.matrix(name)[0, 0])


def exercise(run: Run, row: int, t: int, report: Report = unwatched) -> Exercise:
    """As if the batch held this row alone: a mean over many rows would round every gradient to 0."""
    trace = record(run, report=report)
    step = Values(
        **{name: value for steps in trace.steps.values() for name, value in steps[t].named().items()}
    )
    described = {quantity.name: quantity for quantity in trace.program.given.values()}
    count = max(int(trace.batch.counted[row].sum()), 1)
    exact = {weight.name: step[weight.name] for weight in trace.weights.values()}
    for state in trace.cell.states:
        exact[f"{state}_prev"] = step[f"{state}_prev"][[row]]
    for state in trace.cell.states:
        exact[f"d{state}_future"] = step[f"d{state}_future"][[row]] * (step.count / count)
    if not all((np.abs(array) < LARGEST_GIVEN).all() for array in exact.values()):
        raise UserError(tr("This run's numbers are too large to work by hand. Use the by-hand example."))
    s = Values(
        **{name: array.astype(np.float64).round(GIVEN_DECIMALS) for name, array in exact.items()},
        **{name: step[name][[row]] for name in ("token", "target")},
        **trace.model.sizes,
        counted=step.counted[[row]].astype(np.float64),
        count=count,
    )
    operations = tuple(
        operation for operation in trace.program.operations.values() if operation.scope == "step"
    )
    for procedure in dict.fromkeys(operation.procedure for operation in operations):
        procedure(s)
    return Exercise(trace, row, t, tuple(described[name] for name in exact), operations, s)
