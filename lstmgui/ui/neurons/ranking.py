"""The units in order of how closely they follow a feature of the text."""

import numpy as np
from PySide6.QtCore import QModelIndex, SignalInstance

from lstmgui.analysis.features import COUNTS, FEATURES, feature_values, titles_of
from lstmgui.analysis.units import ranking
from lstmgui.i18n import mark, tr
from lstmgui.ui.neurons.probe import Probe
from lstmgui.ui.theme import blend, colours
from lstmgui.ui.widgets.controls import Choice, button, column, label, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel
from lstmgui.ui.widgets.table import Entry, TableView

ABSENT = {
    "quotes": mark("This text has nothing in quotes, so there is nothing to track. Try another text."),
    "word": mark("No word of this text takes more than one token, so there is nothing to track."),
    "position": mark("This text is too short for the position to vary. Try a longer one."),
    "brackets": mark("This text has no brackets, so there is nothing to track. Try another text."),
    "marked": mark(
        "Drag over the text to mark a span, or select it with Shift and press Enter. Again unmarks it."
    ),
}
WEAK = 0.5


def two_places(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")


class Ranking(Panel):
    def __init__(self, probe: Probe, unit_changed: SignalInstance) -> None:
        super().__init__(probe.changed, unit_changed)
        self._probe = probe
        self._ranked: list[tuple[int, float]] = []
        self._shown: object = None
        self._feature = Choice(
            "neurons.feature", tr("Feature to track"), {key: tr(title) for key, title in FEATURES.items()}
        )
        self._feature.activated.connect(self._choose_feature)
        self._unmark = button("neurons.unmark", tr("Unmark all"), lambda: probe.toggle_marks(probe.marked))
        self._unmark.setStyleSheet("padding: 2px 6px")
        self._table = TableView("neurons.ranking.table", "")
        self._table.setSelectionMode(TableView.SelectionMode.NoSelection)
        self._table.setStyleSheet("QTableView:!focus { border-color: transparent }")
        self._table.selectionModel().currentRowChanged.connect(self._move_to)
        self._table.clicked.connect(self._pick)
        self._table.activated.connect(self._pick)
        self._verdict = label(size=11, muted=True, wrap=True)
        tip = tr(
            "Pearson's correlation over this text: ±1 is perfect tracking, 0 none. "
            "Among many units some match by chance, so check a good one on another text."
        )
        self._figure = Figure("neurons.ranking", tr("Which unit tracks…"), self._table, tip=tip)
        self._figure.layout().insertLayout(1, row((self._feature, 1), self._unmark, margin=2))  # type: ignore[union-attr]
        self._figure.layout().addWidget(self._verdict)  # type: ignore[union-attr]
        self.setLayout(column(self._figure))

    def refresh(self) -> None:
        probe = self._probe
        titles = titles_of(probe.activity.passage) if probe.activity else FEATURES
        self._feature.set_options({key: tr(title) for key, title in titles.items()})
        self._feature.show_value(probe.feature)
        self._unmark.setVisible(probe.feature == "marked" and bool(probe.marked))
        shown = (probe.activity, probe.block, probe.signal, probe.feature, probe.marked)
        if shown != self._shown:
            self._shown = shown
            self._figure.set_message(self._rank())
            self._verdict.setVisible(bool(self._ranked))
            weak = bool(self._ranked) and abs(self._ranked[0][1]) < WEAK
            self._verdict.setText(
                tr("No unit tracks this closely.") if weak else tr("Pick a unit to look at it.")
            )
        headings = (tr("unit"), tr("correlation of {signal}", signal=probe.signal))
        self._table.show_cells(len(self._ranked), headings, self._entry)

    def _rank(self) -> str:
        """Returns why there is no ranking, if there is none."""
        probe = self._probe
        activity = self._probe.activity
        self._ranked = []
        if activity is None:
            return tr("There is no text yet.")
        feature = feature_values(probe.feature, activity.passage, probe.marked)
        if not np.ptp(feature):
            if activity.passage.features or (feature[0] and probe.feature not in COUNTS):
                return tr("This is the same all through the text, so there is nothing to track.")
            return tr(ABSENT[probe.feature])
        self._ranked = ranking(probe.signals[probe.signal], feature)
        return "" if self._ranked else tr("No unit changes over this text.")

    def _entry(self, line: int, place: int) -> Entry:
        if line >= len(self._ranked):
            return Entry("")
        unit, r = self._ranked[line]
        if place:
            sign = colours().positive if r > 0 else colours().negative
            return Entry(two_places(r), background=blend(sign, 0.45 * abs(r)))
        current = unit == self._probe.unit
        if current:
            return Entry(f"▸ {unit}", background=blend(colours().lit, 0.4))
        return Entry(str(unit))

    def _choose_feature(self) -> None:
        self._probe.choose(feature=self._feature.value())

    def _move_to(self, index: QModelIndex, previous: QModelIndex) -> None:
        if previous.isValid():  # merely tabbing into the table picks nothing
            self._pick(index)

    def _pick(self, index: QModelIndex) -> None:
        if 0 <= index.row() < len(self._ranked):
            self._probe.choose(unit=self._ranked[index.row()][0])
