"""From labelled examples to mini-batches: the labels, one batch, and one row as the network gets it."""

from html import escape

from lstmgui.i18n import tr
from lstmgui.kinds.labels.codec import SoundCodec
from lstmgui.kinds.labels.dataset import LabelDataset
from lstmgui.nn.functions import Array
from lstmgui.readers import sound
from lstmgui.ui.batch_bar import BatchBar, MissingData
from lstmgui.ui.kinds.labels.chart import SequenceChart
from lstmgui.ui.kinds.labels.gallery import Gallery, labelled_tiles
from lstmgui.ui.kinds.labels.label_counts import LabelCounts
from lstmgui.ui.kinds.labels.lanes import IdLane, Lane, input_lane
from lstmgui.ui.kinds.labels.spectrogram import loudness_bar
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named, row, scrolling
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel


class LabelDataPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed, context.stepper.changed)
        self._context = context
        self._bar = BatchBar(context)
        self._bar.moved.connect(self.refresh)
        self._missing = MissingData(context)
        self._counts = LabelCounts("data.labels")
        self._gallery = Gallery("data.examples.tiles", tr("The batch's examples"))
        self._gallery.picked.connect(self._pick)
        self._examples = Figure("data.xs", tr("The batch's examples"), self._gallery)
        self._chart = SequenceChart("data.sequence.chart", tr("One row"))
        self._loudness = loudness_bar()
        self._sequence = Figure("data.sequence", tr("One row"), scrolling(self._chart), self._loudness)
        self._words = named(label(size=12, wrap=True), "data.explanation", tr("How it was read"))
        self._words.setIndent(px(8))
        above = row((self._counts, 2), (self._examples, 5))
        self._body = holding(column(self._bar, (above, 1), self._sequence, self._words))
        self.setLayout(column((self._body, 1), (self._missing, 1)))
        self._drawn: object = None

    def _pick(self, tile: int) -> None:
        self._context.stepper.pick(row=tile)

    def refresh(self) -> None:
        run = self._context.session.run
        self._missing.show_run(run)
        self._body.setVisible(run.material.corpus is not None)
        dataset = None if run.material.corpus is None else run.dataset
        if not isinstance(dataset, LabelDataset):
            return
        self._bar.show_run(run)
        chosen = dataset.chosen(run.state.position + self._bar.ahead)
        drawn = dataset, self._bar.ahead
        if self._drawn != drawn:
            self._drawn = drawn
            self._counts.show_dataset(dataset)
            self._gallery.show_tiles(labelled_tiles(dataset.examples, dataset.codec, chosen))
        self._gallery.setCurrentRow(self._bar.row)
        self._show_row(dataset, chosen, self._bar.row)
        self._words.setText(" ".join([_explanation(dataset), *dataset.notes()]))

    def _show_row(self, dataset: LabelDataset, chosen: Array, n: int) -> None:
        corpus = dataset.examples
        batch = dataset.batch_of(corpus, chosen)
        steps = corpus.sequence(chosen[n])[: dataset.settings.T]
        is_sound = isinstance(dataset.codec, SoundCodec)
        lanes: list[Lane] = [input_lane(dataset.codec, steps)]
        if not is_sound:
            lanes.append(IdLane(steps.tolist()))
        self._chart.show_lanes(lanes, len(steps))
        self._sequence.body.setFixedHeight(px(170 if is_sound else 84))
        self._loudness.setVisible(is_sound)

        letters = "NTD" if is_sound else "NT"
        sizes = (
            f"{rich.dimension(letter)}={size}" for letter, size in zip(letters, batch.xs.shape, strict=True)
        )
        self._examples.set_legend(f"xs ({', '.join(sizes)})")
        target = int(batch.ts[n, 0])
        name = rich.coloured(escape(corpus.labels[target]), colours().dimensions["C"])
        self._sequence.set_title(f"{tr('Row')} {n} → {name}")
        padding = tr("{count} timesteps of padding follow", count=batch.xs.shape[1] - len(steps))
        self._sequence.set_legend(f"ts = {target}", "·", padding)


def _explanation(dataset: LabelDataset) -> str:
    if isinstance(dataset.codec, SoundCodec):
        return tr(
            "A timestep is a frame: the power in {bands} bands of pitch, measured every {hop} ms. "
            "The network gets each band scaled by its mean and spread in the training recordings.",
            bands=sound.BANDS,
            hop=round(1000 * sound.HOP_SECONDS),
        )
    return tr(
        "Each epoch shuffles the examples. A batch is as long as its longest, and the padding is ignored."
    )
