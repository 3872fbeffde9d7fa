"""The confusion matrix of the held-out examples, and the examples in one of its cells."""

from html import escape

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSizePolicy

from lstmgui.i18n import tr, tr_count
from lstmgui.kinds.labels.answers import Marking, confusion
from lstmgui.kinds.labels.dataset import label_dataset
from lstmgui.kinds.labels.own_input import as_typed
from lstmgui.stepping.notation import percent
from lstmgui.training.run import Run
from lstmgui.ui.kinds.labels.gallery import MOST_TILES, Gallery, tile_of
from lstmgui.ui.kinds.labels.matrix import ConfusionMatrix, Place, commonest_mistake, place_in_words
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.figure import Figure


class ConfusionFigures(QObject):
    """Its owner lays the two figures out."""

    opened = Signal(str)  # an example, as one would type it

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        self._matrix = ConfusionMatrix(f"{name}.confusion.cells")
        self._gallery = Gallery(f"{name}.examples.tiles", tr("Examples"))
        tip = tr("Click a cell to see its examples. Its colour is its share of its row.")
        self.matrix = Figure(f"{name}.confusion", tr("Confusion matrix"), self._matrix, tip=tip)
        self.examples = Figure(f"{name}.examples", tr("Examples"), self._gallery)
        theme = colours()
        self.matrix.set_legend(
            rich.key(tr("right answer"), theme.forward, "■"),
            rich.key(tr("wrong answer"), theme.backward, "■"),
        )
        self.examples.legend.hide()
        for part in (self._matrix, self.examples.title):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, part.sizePolicy().verticalPolicy())
        self._shown: tuple[Run, Marking] | None = None
        self._chosen: Place | None = None
        self._listed: list[int] = []
        self._matrix.picked.connect(self.choose)
        self._gallery.picked.connect(self._open)

    def show_marking(self, run: Run, marking: Marking) -> None:
        if self._shown and self._shown[0].material is not run.material:
            self._chosen = None
        if self._shown != (run, marking):
            self._shown = run, marking
            self._draw()

    def choose(self, truth: int, answer: int) -> None:
        self._chosen = truth, answer
        self._draw()

    def _draw(self) -> None:
        assert self._shown
        run, marking = self._shown
        dataset = label_dataset(run)
        labels = dataset.codec.labels
        answers = marking.network
        counts = confusion(marking.truths, answers.guesses, len(labels))
        truth, answer = place = self._chosen or commonest_mistake(counts)
        self._matrix.show_counts(labels, counts, place)

        inside = np.flatnonzero((marking.truths == truth) & (answers.guesses == answer))
        surest = inside[np.argsort(-answers.chances[inside], kind="stable")][:MOST_TILES]
        self._listed = marking.examples[surest].tolist()
        tiles = [
            tile_of(dataset.held_out_examples, dataset.codec, example, percent(chance))
            for example, chance in zip(self._listed, answers.chances[surest].tolist(), strict=True)
        ]
        self._gallery.show_tiles(tiles)
        count = tr_count("{count} example", "{count} examples", len(inside))
        aside = f"<span style='font-weight: normal'>{rich.coloured(count, colours().muted)}</span>"
        tip = tr("Each has the probability that the model gave its answer.")
        self.examples.set_title(f"{escape(place_in_words(labels, place))} &nbsp;{aside}", tip)
        self.examples.set_message("" if tiles else tr("No held-out example is in this cell."))

    def _open(self, tile: int) -> None:
        assert self._shown
        dataset = label_dataset(self._shown[0])
        self.opened.emit(as_typed(dataset.held_out_examples, dataset.codec, self._listed[tile]))
