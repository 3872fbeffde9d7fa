"""From text to mini-batches: where each row reads, and the xs and ts that it gets."""

from html import escape

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QResizeEvent

from lstmgui.i18n import tr
from lstmgui.ui.data.batch_bar import BatchBar, MissingData
from lstmgui.ui.data.batch_view import BatchView, PairsView, batch_view
from lstmgui.ui.data.explanation import explain
from lstmgui.ui.data.grid import Grid
from lstmgui.ui.data.strip import Strip
from lstmgui.ui.data.token_text import TokenText
from lstmgui.ui.data.vocabulary import VocabularyList
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column, holding, label, named, row
from lstmgui.ui.widgets.figure import Figure
from lstmgui.ui.widgets.panel import Panel

NARROWEST_WITH_VOCABULARY = 600


class Workspace(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.session.changed, context.stepper.changed)
        self._context = context
        self.view: BatchView | None = None
        self._t = 1  # the marked column of xs
        self._bar, self._missing = BatchBar(context), MissingData(context)
        theme, shape = colours(), rich.shape("NT")

        self._strip = Strip()
        self._formula = named(
            label(size=12, wrap=True, rich=True), "data.formula", tr("Where each row reads")
        )
        self._formula.setContentsMargins(px(4), 0, px(4), 0)
        body = holding(column((self._strip, 1), self._formula, spacing=3))
        self._positions = Figure("data.positions", tr("Where each row reads"), body)
        self._text = TokenText("data.text.tokens", tr("The text as tokens and ids"))
        text = Figure("data.text", tr("The text as tokens and ids"), self._text)
        text.set_legend(rich.key(tr("inputs xs"), theme.forward), rich.key(tr("targets ts"), theme.good))
        self._xs = Grid("data.xs.grid", tr("inputs xs"), theme.forward)
        self._ts = Grid("data.ts.grid", tr("targets ts"), theme.good)
        xs = Figure("data.xs", f"{rich.coloured(tr('inputs xs'), theme.forward)} {shape}", self._xs)
        ts = Figure("data.ts", f"{rich.coloured(tr('targets ts'), theme.good)} {shape}", self._ts)
        xs.set_legend(tr("rows down, time across"))
        self._xs_figure, self._ts_figure = xs, ts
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
        self._pick_cell(index, index.column() + self._first_target)

    @property
    def _first_target(self) -> int:
        """Its place in a row's tokens: one on from the first input, or after the question."""
        return self.view.inputs.shape[1] if isinstance(self.view, PairsView) else 1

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
        run, old = self._context.session.run, self.view
        corpus = run.material.corpus
        if run.material.series:  # another page is taking over
            return
        self._vocabulary.show_material(run.material)
        self._batches.setVisible(corpus is not None)
        self._missing.show_run(run)
        self._text.show_corpus(corpus)
        if corpus is None:
            self.view = None
            return
        self._bar.show_run(run)
        view = self.view = batch_view(run, self._bar.ahead, self._bar.row)
        self._show_positions(view)
        self._show_grids(view)
        self._show_pair(view) if isinstance(view, PairsView) else self._show_shift(view)
        if not old or (old.run.material, old.run.settings) != (run.material, run.settings):
            self._fit_columns()
            self._xs.scrollToTop()
        elif old.inputs.shape != view.inputs.shape:
            self._fit_columns()
        if not old or (old.run, old.ahead, old.row) != (run, view.ahead, view.row):
            first = view.ends(view.row)[0] if run.material.pairs else int(view.targets[view.row, 0]) - 1
            self._text.reveal(first, int(view.targets[view.row, -1]))
            column_shown = self._xs.horizontalScrollBar().value()
            self._xs.scrollTo(self._xs.model().index(view.row, column_shown))

    def _show_positions(self, view: BatchView) -> None:
        material = view.run.material
        window = tr("each row's window of {T} tokens", T=rich.dimension("T"))
        window = (
            tr("each row's pair") if material.pairs else tr("each row's line") if material.lines else window
        )
        keys = [rich.key(window, colours().forward, "▮")]
        if material.held_out_text:
            keys.append(tr("held out: {name}", name=escape(material.held_out_text.name)))
        elif view.run.dataset.held_out_targets:
            keys.append(rich.key(tr("held out"), colours().muted, "▨"))
        self._positions.set_legend(*keys)
        self._strip.show_batch(view)
        self._formula.setText(explain(view))
        self._text.inputs = frozenset(view.inputs[view.row].tolist())
        self._text.targets = frozenset(view.targets[view.row].tolist())
        self._text.is_held_out = view.is_held_out

    def _show_grids(self, view: BatchView) -> None:
        batch, material = view.batch, view.run.material
        answers = batch.scored if material.is_task else None
        self._xs.show_ids(batch.xs, view.inputs, material.vocabulary, None, view.input_padding)
        self._ts.show_ids(batch.ts, view.targets, material.vocabulary, answers, view.padding)
        legend = (
            tr("padding (·) is not scored") if material.lines or material.pairs else tr("xs, one token on")
        )
        title = rich.coloured(tr("inputs xs"), colours().forward)
        self._xs_figure.set_title(f"{title} {rich.shape('NS' if material.pairs else 'NT')}")
        self._ts_figure.set_legend(tr("only the answers are scored") if material.is_task else legend)
        self._xs.row = self._ts.row = view.row

    def _show_pair(self, view: PairsView) -> None:
        places = [*view.inputs[view.row], *view.targets[view.row]]
        self._text.marked = self._xs.marked = self._ts.marked = int(places[min(self._t, len(places) - 1)])
        reads = tr("The encoder reads xs: the question, from its end.")
        reads = reads if view.run.settings.reverse else tr("The encoder reads xs: the question.")
        start = f"<b>{rich.token(view.run.material.vocabulary[view.run.material.pair_format.start])}</b>"
        self._shift.setText(
            f"{reads} {tr('The decoder reads {start} and then ts, one step late.', start=start)}"
        )

    def _show_shift(self, view: BatchView) -> None:
        """Mark one token of the text wherever it appears: as an input, and as the target a step before."""
        xs, ts, n = view.batch.xs, view.batch.ts, view.row
        T = int((~view.padding[n]).sum())
        t = min(self._t, T)
        position = int(view.inputs[n, t]) if t < T else int(view.targets[n, -1])
        self._text.marked = self._xs.marked = self._ts.marked = position
        token_id = int(xs[n, t] if t < T else ts[n, -1])
        token = f"<b>{rich.token(view.run.material.vocabulary[token_id])}</b>"
        as_input = rich.coloured(f"xs[{n},&nbsp;{t}]", colours().forward)
        as_target = rich.coloured(f"ts[{n},&nbsp;{t - 1}]", colours().good)
        if t == T:
            said = tr("{token} is {target}, the last target of its row.", token=token, target=as_target)
        elif t and view.targets[n, t - 1] == position:
            said = tr(
                "{token} is first the target {target}, then the input {input}.",
                token=token,
                target=as_target,
                input=as_input,
            )
        else:
            said = tr(
                "{token} is the input {input}; its target is in the same place in ts.",
                token=token,
                input=as_input,
            )
        self._shift.setText(f"{tr('Each target is the token after its input.')} {said}")

    def _fit_columns(self) -> None:
        if view := self.view:
            beside = 0 if self._vocabulary.isHidden() else self._vocabulary.maximumWidth()
            room = (self.width() - beside) // 2 - px(56)
            for grid, places in ((self._xs, view.inputs), (self._ts, view.targets)):
                needed = (grid if isinstance(view, PairsView) else self._xs).needed_width()
                width = max(needed, min(room // places.shape[1], px(56)))
                grid.horizontalHeader().setDefaultSectionSize(width)
