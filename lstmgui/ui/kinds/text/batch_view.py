"""A batch of running text: windows that move along one stream."""

from functools import cached_property

import numpy as np

from lstmgui.i18n import tr
from lstmgui.kinds.text.batches import Stream
from lstmgui.kinds.text.dataset import streams_of
from lstmgui.nn.functions import Array
from lstmgui.ui.kinds.tokens.batch_view import BatchView
from lstmgui.ui.widgets import rich


class StreamView(BatchView):
    @property
    def stream(self) -> Stream:
        return streams_of(self.run)[0]

    @cached_property
    def offsets(self) -> Array:
        return self.stream.offsets(self.run.settings.N)

    @cached_property
    def inputs(self) -> Array:
        return self.stream.positions(self.run.settings.N, self.run.settings.T, self.read)

    @property
    def targets(self) -> Array:
        return self.inputs + 1

    @property
    def padding(self) -> Array:
        return np.zeros(self.inputs.shape, bool)

    @property
    def answers(self) -> Array | None:
        return self.batch.scored

    @property
    def held_out_from(self) -> int:
        return len(self.stream)

    def is_held_out(self, position: int) -> bool:
        return position >= self.held_out_from

    def row_legend(self) -> str:
        return tr("each row's window of {T} tokens", T=rich.dimension("T"))

    def targets_legend(self) -> str:
        return tr("xs, one token on") if self.answers is None else tr("only the answers are scored")

    def explanation(self) -> str:
        start = f"{self.read:,}"
        if self.run.settings.N > 1:
            start = f"({self.row} × {self.offsets[1]:,} + {self.read:,})"
        formula = f"{start} mod {self.stream.pairs:,} = <b>{self.inputs[self.row, 0]:,}</b>"
        window = tr(
            "After {read} tokens, row {n} is at position {formula}.",
            read=f"{self.read:,}",
            n=self.row,
            formula=_unbroken(formula),
        )
        return f"{self._sharing()} {window}"

    def _sharing(self) -> str:
        """How the rows divide the text among them."""
        settings = self.run.settings
        pairs = f"{self.stream.pairs:,}"
        N = f"{rich.dimension('N')} = {settings.N}"
        T = f"{rich.dimension('T')} = {settings.T}"
        if settings.N == 1:
            return tr("With {N}, one row reads all {pairs} inputs, {T} at a time.", N=N, T=T, pairs=pairs)
        stride = f"{self.offsets[1]:,}"
        if self.stream.period > 1:
            return tr(
                "The {N} rows start {stride} tokens apart, each on a new line, and read {T} at a time.",
                N=N,
                T=T,
                stride=stride,
            )
        return tr(
            "The {N} rows start {formula} tokens apart, and each reads {T} at a time.",
            N=N,
            T=T,
            formula=_unbroken(f"⌊{pairs} / {settings.N}⌋ = {stride}"),
        )


def _unbroken(formula: str) -> str:
    return formula.replace(" ", "&nbsp;")
