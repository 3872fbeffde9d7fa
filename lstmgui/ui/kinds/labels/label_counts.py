"""How many examples each label has, to train on and held out."""

import numpy as np

from lstmgui.i18n import tr
from lstmgui.kinds.labels.dataset import LabelDataset
from lstmgui.ui.kinds.labels.bars import NamedBar, NamedBars
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import scrolling
from lstmgui.ui.widgets.figure import Figure


class LabelCounts(Figure):
    def __init__(self, name: str) -> None:
        bars = NamedBars(f"{name}.bars", tr("Examples of each label"))
        super().__init__(name, tr("Labels"), scrolling(bars))
        self._bars = bars
        theme = colours()
        self.set_legend(
            rich.key(tr("training"), theme.forward, "■"), rich.key(tr("held-out"), theme.backward, "■")
        )

    def show_dataset(self, dataset: LabelDataset) -> None:
        theme = colours()
        labels = dataset.codec.labels
        training = np.bincount(dataset.targets(), minlength=len(labels))
        held_out = np.bincount(dataset.held_out_examples.targets[dataset.held_out], minlength=len(labels))
        bars = [
            NamedBar(label, ((trained, theme.forward), (held, theme.backward)), f"{trained + held:,}")
            for label, trained, held in zip(labels, training.tolist(), held_out.tolist(), strict=True)
        ]
        self._bars.show_bars(bars, max(int((training + held_out).max()), 1))
