"""A few timesteps as an exercise on paper: a run of its own, so the window can open the same numbers."""

from dataclasses import dataclass, replace

import numpy as np

from lstmgui.data.builtin import builtin_reading, builtin_source
from lstmgui.data.material import Material
from lstmgui.errors import UserError
from lstmgui.i18n import language, tr
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.nn.network import Ref
from lstmgui.stepping.program import program_of
from lstmgui.stepping.trace import Trace, record
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run

MOST_UNITS, MOST_TOKENS, MOST_STEPS, MOST_VARIANTS = 4, 12, 3, 99
GIVEN_DECIMALS, ANSWER_DECIMALS = 2, 4
LARGEST_GIVEN = 1000
# Enough for the biases and states to leave 0, too few for the loss and its gradients to.
WARM_UP = 6
SENTENCES = {"en": "sentence", "ja": "sentence-ja"}


@dataclass(frozen=True, eq=False)
class Exercise:
    trace: Trace  # of a batch of one row, from rounded weights and a rounded state
    origin: str  # where the numbers are from, in words that tell one sheet from another
    variant: int | None = None

    @property
    def givens(self) -> list[Ref]:
        network = self.trace.network
        weights = [Ref(block.name, symbol) for (block, symbol), *_ in network.uses.values()]
        states = [Ref(cell.name, f"{z}_prev", 0) for cell in network.cells for z in cell.layer.states]
        return weights + states


def fits_on_paper(run: Run) -> bool:
    sizes = run.model.sizes
    small = max(sizes["E"], sizes["H"]) <= MOST_UNITS and sizes.get("V", 0) <= MOST_TOKENS
    # On paper, a symbol has no block's name before it.
    network = run.settings.training_network
    names = [name for _, name in program_of(network, run.settings.optimizer).operations]
    plain = len(set(names)) == len(names)
    return (
        small
        and plain
        and run.material.corpus is not None
        and run.dataset.is_stream
        and run.settings.cell in BUILT_IN_CELLS
    )


def written(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def by_hand_run(cell: str, seed: int = 1) -> Run:
    sentence = SENTENCES[language()]
    material = Material.read(builtin_source(sentence), builtin_reading(sentence))
    # Gently, or some variants would saturate and their gradients round to 0.
    settings = replace(PRESETS["by-hand"].settings, cell=cell, seed=seed, lr=0.5, weight_scale=0.5)
    run = Run.start(settings, material)
    for _ in range(WARM_UP):
        run.advance()
    return run


def example(cell: str, variant: int, steps: int) -> Exercise:
    """A variant's number is its seed, so a lost key can be made again."""
    run = by_hand_run(cell, variant)
    return Exercise(record(_on_paper(run, 0, 0, steps)), tr("Variant {number}", number=variant), variant)


def excerpt(run: Run, row: int, t: int, steps: int) -> Exercise:
    origin = tr("iteration {iteration} · row {row} · from t = {t}", iteration=run.iteration + 1, row=row, t=t)
    return Exercise(record(_on_paper(run, row, t, steps)), origin)


def _on_paper(run: Run, row: int, t: int, steps: int) -> Run:
    """The row becomes a batch of its own: a mean over many rows would round every gradient to 0."""
    trace, settings = record(run), run.settings
    carried = {
        name: trace.tensor(Ref(cell.name, f"{z}_prev", t))[[row]]
        for cell in trace.network.cells
        for z, name in cell.carried.items()
    }
    if not all((np.abs(array) < LARGEST_GIVEN).all() for array in (run.model.weights | carried).values()):
        raise UserError(tr("This run's numbers are too large to work by hand. Use the by-hand example."))
    weights, carried = (
        {name: array.astype(np.float64).round(GIVEN_DECIMALS) for name, array in part.items()}
        for part in (run.model.weights, carried)
    )
    paper = Run.around(
        replace(run.model, weights=weights),
        replace(settings, N=1, T=steps, dtype="float64", stateful=True),
        run.material,
        np.random.default_rng(settings.seed),
    )
    paper.dataset.check()
    paper.state.carried = carried
    paper.state.position = run.dataset.place_in_stream(run.state.position, row, t)
    return paper
