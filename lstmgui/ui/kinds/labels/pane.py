"""The preview of labelled examples: how many each label has, and some of them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from lstmgui.data.builtin import usual_reading
from lstmgui.data.dataset import shuffled
from lstmgui.data.material import Material
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.labels.codec import label_codec
from lstmgui.kinds.labels.columns import NoLabelColumn
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.dataset import LabelDataset
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.progress import Report
from lstmgui.readers.source import Source, open_source
from lstmgui.training.run import Run
from lstmgui.ui.corpora.pane import PaneStart, PreviewPane
from lstmgui.ui.corpora.task_preview import TaskPreview
from lstmgui.ui.kinds.labels.form import LabelForm
from lstmgui.ui.kinds.labels.gallery import Gallery, Tile, labelled_tiles
from lstmgui.ui.kinds.labels.label_counts import LabelCounts
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import card, column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure

SHOWN = 60


def _some_of_each(material: Material, count: int) -> list[Tile]:
    """The labels take turns, so that a rare one is seen too."""
    corpus = material.corpus
    assert isinstance(corpus, Labelled)
    order = shuffled(corpus.count, 0, 0)
    by_label = [order[corpus.targets[order] == place][:count] for place in range(len(corpus.labels))]
    turns = np.concatenate([np.arange(len(examples)) for examples in by_label])
    chosen = np.concatenate(by_label)[np.argsort(turns, kind="stable")]
    return labelled_tiles(corpus, label_codec(material), chosen[:count])


class LabelPane(PreviewPane):
    form: LabelForm

    def __init__(self, dialog: QWidget, start: PaneStart) -> None:
        super().__init__(dialog, start)
        self.second = start.second
        self.form = LabelForm(start)
        self.form.changed.connect(self.changed)
        self.form.held_out.second_chosen.connect(self._take_second)
        self._counts = named(label(rich=True, wrap=True), "preview.counts", tr("Counts"))
        self._notes = named(label(size=12, wrap=True), "preview.notes", tr("How it was read"))
        self._labels = LabelCounts("preview.labels")
        self._gallery = Gallery("preview.examples.tiles", tr("Examples"))
        self._examples = Figure("preview.examples", tr("Examples"), self._gallery)
        figures = row((self._labels, 2), (self._examples, 3), spacing=8)
        self.view = holding(
            column(card(column(self._counts, self._notes, margin=10)), (figures, 1), spacing=8)
        )
        self._clear()

    def _take_second(self, second: Path | None) -> None:
        self.second = second
        self.form.held_out.show_second(second)
        self.changed.emit()

    @property
    def reading(self) -> LabelReading:
        return self.form.reading

    @property
    def share(self) -> float:
        return self.form.held_out.share

    def asked(self) -> object:
        return self.reading, self.second

    def hold_to(self, run: Run | None) -> None:
        self.form.hold_to(run.settings.valid_fraction if run else None)

    def job(self, open_now: Material, keeps: bool) -> Callable[[Report], Material]:
        source = self.source
        reading = self.reading
        second = self.second

        def read(report: Report) -> Material:
            material = Material.read(source, reading, open_now if keeps else None, report)
            if second is None:
                return material
            return material.holding_out(open_source(second) if isinstance(second, Path) else second, report)

        return read

    def take(self, material: Material) -> Material:
        return material

    def show_material(self, material: Material, settings: Settings, keeps: bool) -> None:
        dataset = LabelDataset(settings, material)
        corpus = dataset.examples
        self.form.show_read(corpus)
        facts = [tr("{count} examples", count=f"<b>{corpus.count:,}</b>")]
        facts += [f"{rich.dimension(name)} = <b>{size:,}</b>" for name, size in material.sizes.items()]
        if corpus.unknown_rate:
            facts.append(tr("{share} unknown", share=f"<b>{corpus.unknown_rate:.2%}</b>"))
        facts.append(tr("{count} held out", count=f"<b>{len(dataset.held_out):,}</b>"))
        self._counts.setText(" &nbsp;·&nbsp; ".join(facts))
        notes = [
            note for each in (corpus, material.held_out) if each for note in each.notes
        ] + dataset.notes()
        self._notes.setText("\n".join(notes))
        self._notes.setVisible(bool(notes))
        self._labels.show_dataset(dataset)
        self._gallery.show_tiles(_some_of_each(material, SHOWN))
        for figure in (self._labels, self._examples):
            figure.set_message("")

    def show_refusal(self, error: UserError) -> None:
        if isinstance(error, NoLabelColumn):
            self.form.offer_columns(error.headings)
        self._clear()

    def _clear(self) -> None:
        self._counts.clear()
        self._notes.hide()
        for figure in (self._labels, self._examples):
            figure.set_message(tr("Nothing has been read yet."))


class TuneTaskPreview(TaskPreview):
    def __init__(self) -> None:
        super().__init__()
        self._gallery = Gallery("task.examples", tr("Examples"))
        self.setLayout(column(card(column(self._gallery, margin=6))))

    @staticmethod
    def prepare(source: Source, report: Report) -> Material:
        return Material.read(source, usual_reading(source), report=report)

    def show_task(self, material: Material) -> None:
        self._gallery.show_tiles(_some_of_each(material, len(label_codec(material).labels)))
