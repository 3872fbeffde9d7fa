"""How much of the last loss's gradient reaches each earlier step, in every run."""

import numpy as np

from lstmgui.analysis.reach import Reach, held_back_by_its_gate, reach_by_layer
from lstmgui.analysis.variants import differences
from lstmgui.i18n import tr
from lstmgui.nn.network import Network
from lstmgui.stepping.notation import layer_titles, number
from lstmgui.ui.compare.curves import RunsFigure
from lstmgui.ui.compare.measuring import Measuring
from lstmgui.ui.layer_choice import LayerChoice
from lstmgui.ui.run_labels import run_colour
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, label, named
from lstmgui.ui.widgets.plot import DOTTED, SOLID, Plot

MOST_DOTS = 50


class Distance(RunsFigure):
    def __init__(self, context: Context) -> None:
        tip = tr(
            "The last loss of the next batch, followed back through time: read from right to left. "
            "A line that falls steeply means that distant tokens teach the model almost nothing. "
            "The key gives what each step back multiplies the gradient by, on average."
        )
        plot = Plot(tr("time (the loss is at 0)"), tr("share (log)"), log=True)
        self._layer = LayerChoice("compare.layer", context.stepper)
        super().__init__(
            context.comparison, "compare.distance", tr("Gradient through time"), plot, tip, self._layer
        )
        self._stepper = context.stepper
        self._stepper.changed.connect(self.invalidate)
        self._why = named(label(size=12, wrap=True), "compare.why", tr("What the plot shows"))
        self._why.setIndent(4)
        self.figure.add_footer(column(self._why))
        self._measuring = Measuring(context.comparison, context.work, reach_by_layer, self)
        self._drawn: tuple[object, str] = (None, "")

    def refresh(self) -> None:
        measuring = self._measuring
        block = self._stepper.picked_block
        measuring.keep_up()
        if self._stepper.predicting and not self._comparison.trained:
            self._withhold()
            return
        results: list[dict[str, Reach]] = measuring.results
        if self._drawn[0] is results and self._drawn[1] == block:
            return
        self._drawn = results, block
        networks = [run.model.network for run in self._comparison.runs]
        phase = _phase_number(block, networks)
        blocks = [_block_like(block, phase, network) for network in networks[: len(results)]]
        in_encoder = any(
            network.phase_of[each] is not network.recurrent_phases[-1]
            for network, each in zip(networks, blocks, strict=False)
        )
        self.plot.x_axis.set_title(
            tr("time (the hand-over is at 0)") if in_encoder else tr("time (the loss is at 0)")
        )
        reaches = [layers[each] for layers, each in zip(results, blocks, strict=True)]
        self._draw(reaches)
        self._explain(reaches)
        notes = [
            f"(×{number(each.per_step, 2)})" if each.per_step else tr("(none gets back)") for each in reaches
        ]
        if results and len(networks) == len(results):
            deepest = max(range(len(results)), key=lambda index: len(results[index]))
            self._layer.show_layers(networks[deepest], blocks[deepest])
            for index, each in enumerate(blocks):
                if each != blocks[deepest]:
                    notes[index] += f" ({layer_titles(networks[index])[each]})"
        else:
            self._layer.hide()
        waiting = tr("There are no runs yet.") if self._comparison.run_set.problem else tr("Measuring…")
        self.set_message("" if results else measuring.problem or waiting, notes)

    def _withhold(self) -> None:
        """An untrained run's gradient already tells which run will learn, and a lesson is asking that."""
        self._drawn = (None, "")
        self._draw([])
        self._why.hide()
        self._layer.hide()
        self.set_message(tr("Hidden until you have predicted and trained."))

    def _draw(self, reaches: list[Reach]) -> None:
        measuring = self._measuring
        self.plot.clear_items()
        # These stopped at an earlier iteration.
        overflowed = [index for index, each in enumerate(self._comparison.documents) if each.overflowed]
        when = (
            tr("at iteration {k}", k=f"{measuring.iteration:,}") if measuring.iteration else tr("Untrained")
        )
        keys = [rich.unbroken(when)] if reaches and measuring.level else []
        self.figure.set_legend(
            *keys, *([rich.key(tr("Overflowed"), colours().muted, "┈")] if overflowed else [])
        )
        for index, (reach, title) in enumerate(zip(reaches, self._comparison.labels, strict=False)):
            count = len(reach.shares)
            self.plot.curve(
                f"run.{index}",
                np.arange(1 - count, 1),
                reach.shares[::-1],
                run_colour(index),
                style=DOTTED if index in overflowed else SOLID,
                dots=count <= MOST_DOTS,
                title=title,
            )
        if reaches:
            self.plot.fit_range((0.7 - max(len(each.shares) for each in reaches), 0.3))

    def _explain(self, reaches: list[Reach]) -> None:
        """Only where the cell is all that differs, and so must be the cause."""
        labels = self._comparison.labels
        fair = differences(self._comparison.variants) == ("cell",)
        index = held_back_by_its_gate(reaches) if fair else None
        self._why.setVisible(index is not None)
        if index is not None and index < len(labels):
            self._why.setText(
                tr(
                    "{run}'s gradient fades like the RNN's: its gate keeps only {share} of the memory "
                    "at each step. A gate helps only while it is open. To see that, compare Forget bias.",
                    run=labels[index],
                    share=f"{reaches[index].kept:.0%}",
                )
            )


def _phase_number(block: str, networks: list[Network]) -> int:
    """Which side the block is on, in the first network that has it: an encoder is 0, its decoder 1."""
    for network in networks:
        if block in network.blocks:
            return network.phases.index(network.phase_of[block])
    return 0


def _block_like(picked: str, phase: int, network: Network) -> str:
    """A run that has no such layer shows its top one on the same side."""
    if any(cell.name == picked for cell in network.cells):
        return picked
    phases = network.recurrent_phases
    return phases[min(phase, len(phases) - 1)].cells[-1].name
