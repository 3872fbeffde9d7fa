"""A batch of lines. The line end that a row starts from is the one before its line."""

from functools import cached_property

from lstmgui.i18n import tr
from lstmgui.kinds.lines.dataset import target_positions
from lstmgui.nn.functions import Array
from lstmgui.ui.kinds.tokens.batch_view import ExamplesView
from lstmgui.ui.widgets import rich


class LinesView(ExamplesView):
    @cached_property
    def inputs(self) -> Array:
        return (self.targets - 1) % self.held_out_from

    @property
    def targets(self) -> Array:
        return target_positions(self.dataset.examples, self.chosen)[0]

    def row_legend(self) -> str:
        return tr("each row's line")

    def explanation(self) -> str:
        return tr(
            "Each epoch shuffles the lines and takes {N} at a time. Each starts from a zero state and a line "
            "end, and short ones are padded to {T}. Row {n} has line {line} of {count}.",
            N=f"{rich.dimension('N')} = {self.run.settings.N}",
            T=f"{rich.dimension('T')} = {self.inputs.shape[1]}",
            n=self.row,
            line=f"<b>{self.chosen[self.row] + 1:,}</b>",
            count=f"{self.dataset.examples.count:,}",
        )
