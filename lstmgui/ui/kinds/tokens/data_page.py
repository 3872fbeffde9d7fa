"""From text to mini-batches: where each row reads, and the xs and ts that it gets."""

from html import escape

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QResizeEvent

from lstmgui.i18n import tr
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.ui.batch_bar import BatchBar, MissingData
from lstmgui.ui.kinds.tokens.batch_view import BatchView
from lstmgui.ui.kinds.tokens.grid import TokenGrid
from lstmgui.ui.kinds.tokens.layout import token_layout
from lstmgui.ui.kinds.tokens.strip import PositionsBar
from lstmgui.ui.kinds.tokens.token_text import TokenText
from lstmgui.ui.kinds.tokens.vocabulary import VocabularyList
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

NARROWEST_WITH_VOCABULARY = 600


class TokenDataPage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed, context.stepper.changed)
        self._context = context
        self.view: BatchView | None = None
        self._t = 1  # the marked column of xs
        self._bar = BatchBar(context)
        self._missing = MissingData(context)
        theme = colours()
        shape = rich.shape("NT")

        self._strip = PositionsBar()
        self._formula = named(
            label(size=12, wrap=True, rich=True), "data.formula", tr("Where each row reads")
        )
        self._formula.setContentsMargins(px(4), 0, px(4), 0)
        body = holding(column((self._strip, 1), self._formula, spacing=3))
        self._positions = Figure("data.positions", tr("Where each row reads"), body)
        self._text = TokenText("data.text.tokens", tr("The text as tokens and ids"))
        text = Figure("data.text", tr("The text as tokens and ids"), self._text)
        text.set_legend(rich.key(tr("inputs xs"), theme.forward), rich.key(tr("targets ts"), theme.good))
        self._xs = TokenGrid("data.xs.grid", tr("inputs xs"), theme.forward)
        self._ts = TokenGrid("data.ts.grid", tr("targets ts"), theme.good)
        xs = Figure("data.xs", f"{rich.coloured(tr('inputs xs'), theme.forward)} {shape}", self._xs)
        ts = Figure("data.ts", f"{rich.coloured(tr('targets ts'), theme.good)} {shape}", self._ts)
        xs.set_legend(tr("rows down, time across"))
        self._xs_figure = xs
        self._ts_figure = ts
        self._shift = named(label(size=12, wrap=True, rich=True), "data.shift", tr("The shift by one"))
        self._shift.setContentsMargins(px(8), 0, px(8), 0)
        self._vocabulary = VocabularyList(context)

        grids = row((xs, 1), (ts, 1))
        self._batches = holding(column(self._bar, self._positions, (text, 3), (grids, 5), self._shift))
        self.setLayout(row((self._batches, 1), (self._missing, 1), self._vocabulary))
        self._connect()

    def _connect(self) -> None:
        self._bar.moved.connect(self.refresh)
        self._strip.picked.connect(self._pick_row)
        self._text.clicked.connect(self._pick_position)
        for grid, other in ((self._xs, self._ts), (self._ts, self._xs)):
            grid.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            grid.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
        self._xs.selectionModel().currentChanged.connect(self._pick_input)
        self._ts.selectionModel().currentChanged.connect(self._pick_target)
        self._xs.pressed.connect(self._pick_input)
        self._ts.pressed.connect(self._pick_target)

    def _pick_row(self, picked: int) -> None:
        self._context.stepper.pick(row=picked)

    def _pick_input(self, index: QModelIndex) -> None:
        self._pick_cell(index, index.column())

    def _pick_target(self, index: QModelIndex) -> None:
        if self.view:
            self._pick_cell(index, index.column() + self.view.first_target)

    def _pick_cell(self, index: QModelIndex, t: int) -> None:
        if index.isValid() and self.view:
            self._t = t
            self._pick_row(index.row())
            self._point_at(self._text.marked)

    def _pick_position(self, position: int) -> None:
        assert self.view
        rows, ts = (self.view.inputs == position).nonzero()
        if len(rows):
            self._t = int(ts[0])
            self._pick_row(int(rows[0]))
        self._point_at(position)

    def _point_at(self, position: int | None) -> None:
        if self._text.corpus and position is not None:
            self._vocabulary.point_at(int(self._text.corpus.ids[position]))

    def minimumSizeHint(self) -> QSize:
        return self._batches.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._vocabulary.setFixedWidth(px(220 if self.width() > px(960) else 190))
        # Between the settings and a lesson, there may be room for the batches alone.
        self._vocabulary.setVisible(self.width() > px(NARROWEST_WITH_VOCABULARY))
        self._fit_columns()

    def refresh(self) -> None:
        run = self._context.session.run
        old = self.view
        corpus = run.material.corpus
        if not run.material.has_tokens:  # another page is taking over
            return
        assert corpus is None or isinstance(corpus, TokenCorpus)
        self._vocabulary.show_material(run.material)
        self._batches.setVisible(corpus is not None)
        self._missing.show_run(run)
        self._text.show_corpus(corpus)
        if corpus is None:
            self.view = None
            return
        self._bar.show_run(run)
        view = self.view = token_layout(run.material.kind).batch_view()(run, self._bar.ahead, self._bar.row)
        self._show_positions(view)
        self._show_grids(view)
        self._show_marked(view)
        if not old or (old.run.material, old.run.settings) != (run.material, run.settings):
            self._fit_columns()
            self._xs.scrollToTop()
        elif old.inputs.shape != view.inputs.shape:
            self._fit_columns()
        if not old or (old.run, old.ahead, old.row) != (run, view.ahead, view.row):
            self._text.reveal(view.first_position, int(view.targets[view.row, -1]))
            column_shown = self._xs.horizontalScrollBar().value()
            self._xs.scrollTo(self._xs.model().index(view.row, column_shown))

    def _show_positions(self, view: BatchView) -> None:
        material = view.run.material
        keys = [rich.key(view.row_legend(), colours().forward, "▮")]
        if material.held_out_text:
            keys.append(tr("held out: {name}", name=escape(material.held_out_text.name)))
        elif view.run.dataset.held_out_targets:
            keys.append(rich.key(tr("held out"), colours().muted, "▨"))
        self._positions.set_legend(*keys)
        self._strip.show_batch(view)
        self._formula.setText(view.explanation())
        self._text.inputs = frozenset(view.inputs[view.row].tolist())
        self._text.targets = frozenset(view.targets[view.row].tolist())
        self._text.is_held_out = view.is_held_out

    def _show_grids(self, view: BatchView) -> None:
        batch = view.batch
        material = view.run.material
        self._xs.show_ids(batch.xs, view.inputs, material.vocabulary, None, view.input_padding)
        self._ts.show_ids(batch.ts, view.targets, material.vocabulary, view.answers, view.padding)
        title = rich.coloured(tr("inputs xs"), colours().forward)
        self._xs_figure.set_title(f"{title} {rich.shape(view.input_shape)}")
        self._ts_figure.set_legend(view.targets_legend())
        self._xs.row = self._ts.row = view.row

    def _show_marked(self, view: BatchView) -> None:
        """Mark one token of the text wherever it appears."""
        position, words = view.marked(self._t)
        self._text.marked = self._xs.marked = self._ts.marked = position
        self._shift.setText(words)

    def _fit_columns(self) -> None:
        if view := self.view:
            beside = 0 if self._vocabulary.isHidden() else self._vocabulary.maximumWidth()
            room = (self.width() - beside) // 2 - px(56)
            for grid, places in ((self._xs, view.inputs), (self._ts, view.targets)):
                needed = (self._xs if view.shares_columns else grid).needed_width()
                width = max(needed, min(room // places.shape[1], px(56)))
                grid.horizontalHeader().setDefaultSectionSize(width)
