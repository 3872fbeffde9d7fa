"""A batch of pairs. The inputs are the encoder's, and the targets the decoder's."""

from functools import cached_property

from lstmgui.i18n import tr
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.dataset import pair_positions
from lstmgui.nn.functions import Array
from lstmgui.ui.kinds.tokens.batch_view import ExamplesView
from lstmgui.ui.widgets import rich


class PairsView(ExamplesView):
    input_shape = "NS"
    shares_columns = False

    @cached_property
    def _positions(self) -> tuple[Array, Array]:
        return pair_positions(self.dataset.examples, self.chosen, self.run.settings.reverse)

    @property
    def inputs(self) -> Array:
        return self._positions[0]

    @property
    def targets(self) -> Array:
        return self._positions[1]

    @property
    def input_padding(self) -> Array:
        return ~self.batch["read"]

    @property
    def first_target(self) -> int:
        return int(self.inputs.shape[1])

    @property
    def first_position(self) -> int:
        return self.ends(self.row)[0]

    def ends(self, row: int) -> tuple[int, int]:
        return int(self.inputs[row].min()), int(self.targets[row, -1])

    def row_legend(self) -> str:
        return tr("each row's pair")

    def explanation(self) -> str:
        return tr(
            "Each epoch shuffles the pairs and takes {N} at a time. Row {n} has pair {pair} of {count}.",
            N=f"{rich.dimension('N')} = {self.run.settings.N}",
            n=self.row,
            pair=f"<b>{self.chosen[self.row] + 1:,}</b>",
            count=f"{self.dataset.examples.count:,}",
        )

    def marked(self, t: int) -> tuple[int, str]:
        places = [*self.inputs[self.row], *self.targets[self.row]]
        if self.run.settings.reverse:
            encoder = tr("The encoder reads xs: the question, from its end.")
        else:
            encoder = tr("The encoder reads xs: the question.")
        codec = pair_codec(self.run.material)
        start = f"<b>{rich.token(codec.vocabulary[codec.start])}</b>"
        decoder = tr("The decoder reads {start} and then ts, one step late.", start=start)
        return int(places[min(t, len(places) - 1)]), f"{encoder} {decoder}"
