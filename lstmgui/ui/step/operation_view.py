"""One operation four ways: its equation, its numbers, why it is there, and its line of source."""

import math
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtWidgets import QStackedWidget, QTabBar

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation
from lstmgui.stepping.arithmetic import Number, explain, value_of
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.linked_text import LinkedText, tinted_symbols
from lstmgui.ui.step.source_view import SourceView
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours, font, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import card, column, holding, label, named, row

EQUATIONS, CODE = range(2)


class OperationView(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._title = named(label(size=12, bold=True), "step.operation.title", tr("Operation"))
        self._shapes = named(label(size=11, muted=True, rich=True), "step.shapes", tr("Tensor shapes"))
        self._shapes.setMinimumWidth(1)
        self._text = LinkedText("step.working", tr("Equation, numbers and explanation"), self.stepper)
        # Laying out a list is slow, so each stage keeps its own, by its first operation.
        self._lists: dict[Ref, LinkedText] = {}
        self._equations = QStackedWidget()
        self._source, self._file = SourceView(), label(size=10, muted=True)
        self._file.setMinimumWidth(1)
        self._pages = QStackedWidget()
        self._tabs = named(QTabBar(expanding=False), "step.listing", tr("Equations or code"))
        self._tabs.setFont(font(11))
        self._tabs.setStyleSheet("QTabBar::tab { padding: 1px 8px }")
        for title, page in ((tr("This step's equations"), self._equations), (tr("Code"), self._source)):
            self._tabs.addTab(title)
            self._pages.addWidget(page)
        self._tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self._tabs.currentChanged.connect(self.invalidate)
        self._lower = holding(column(row(self._tabs, None, self._file), self._pages, spacing=2))
        self._by_operation: bool | None = None
        body = column(row(self._title, None, self._shapes), self._text, (self._lower, 1), spacing=2, margin=7)
        self.setLayout(column(named(card(body), "step.operation", tr("Operation"))))

    def draw(self, trace: Trace) -> None:
        if self._by_operation != (self.stepper.size == "operation"):
            self._by_operation = self.stepper.size == "operation"
            self._tabs.setCurrentIndex(CODE if self._by_operation else EQUATIONS)
        operation = self.stepper.operation
        self._lower.setVisible(operation is not None and not self.stepper.predicting)
        if operation is None:
            self._draw_batch(trace)
            return
        ref, names = self.focused(trace, operation.at()), tinted_symbols(trace)
        self._title.setText(tr(operation.quantity.title))
        shown = [operation.name, *([] if operation.accumulates else operation.reads)]
        shapes = [(name, trace.dimensions(replace(ref, name=name))) for name in shown]
        self._shapes.setText("&nbsp; ".join(f"{notation.symbol(n)} {rich.shape(d)}" for n, d in shapes if d))
        equation = notation.equation(trace, operation, self.stepper.weight, names)
        self._text.show_html(
            f"<div style='font-size: {px(18)}px'>{equation}</div>"
            f"<div style='margin-top: {px(3)}px'>{self._working(trace, ref)}</div>"
            f"<div style='margin-top: {px(5)}px; font-size: {px(12)}px; color: {colours().muted}'>"
            f"{escape(tr(operation.quantity.why))}</div>"
        )
        self._fit_text()
        if self.stepper.predicting:
            return
        self._file.setText(operation.listing.file if self._tabs.currentIndex() == CODE else "")
        if self._tabs.currentIndex() == CODE:
            self._source.show_line(operation)
        else:
            self._draw_equations(trace, operation)

    def _fit_text(self) -> None:
        """Tall enough for its text, and otherwise steady, so that the list below does not jump about."""
        needed = round(self._text.document().size().height()) + 2
        self._text.setMaximumHeight(max(px(88), needed) if self._lower.isVisibleTo(self) else 10_000)
        self._text.setMinimumHeight(max(px(34), min(max(px(88), needed), self.height() - px(104))))

    def resizeEvent(self, event: object) -> None:
        self.invalidate()

    def _working(self, trace: Trace, ref: Ref) -> str:
        text, term = self._text, explain(trace, ref)
        result = f"<b>{text.link_to(trace, ref, notation.number(value_of(trace, ref)))}</b>"
        head = text.link_to(trace, ref, notation.label(trace, replace(ref, t=None)))
        if term is None:
            return f"{head} = {result} &nbsp;{rich.coloured(tr('set by the what-if'), colours().what_if)}"
        if isinstance(term, Number) and term.ref:
            return f"{head} = {text.link_to(trace, term.ref, notation.label(trace, term.ref))} = {result}"
        working = notation.Working(lambda value, source, html: text.link_to(trace, source, html), terms=2)
        return f"{head} = {working.write(term)} = {result}"

    def _draw_equations(self, trace: Trace, current: Operation) -> None:
        cursor = self.stepper.cursor
        group = cursor.group()
        first = group[0].at()
        if first not in self._lists:
            self._lists[first] = LinkedText("step.equations", tr("This step's equations"), self.stepper, 12)
            self._equations.addWidget(self._lists[first])
        text = self._lists[first]
        self._equations.setCurrentWidget(text)
        columns = 2 if self.width() > px(500) and len(group) > 4 else 1
        # From one timestep to the next, the list is the same.
        place = (cursor.moment.ref.block, cursor.moment.ref.name, current, self.stepper.weight, columns)
        self.once("equations", lambda: self._write_equations(text, trace, current, columns), *place)
        bar, line = text.verticalScrollBar(), group.index(current) // columns
        pitch = text.document().size().height() / math.ceil(len(group) / columns)
        bar.setValue(round((line - int(text.viewport().height() / pitch / 2)) * pitch))

    def _write_equations(self, text: LinkedText, trace: Trace, current: Operation, columns: int) -> None:
        cursor, theme = self.stepper.cursor, colours()
        cells = []
        for operation in cursor.group():
            done = cursor.has(operation.at(cursor.moment.t))
            equation = notation.equation(trace, operation, self.stepper.weight)
            linked = text.link(
                equation, partial(self.stepper.feature, operation.at()), theme.text if done else theme.faint
            )
            dimensions = trace.dimensions(self.focused(trace, operation.at()))
            lit = f" bgcolor='{blend(theme.lit, 0.36).name()}'" if operation is current else ""
            shape = (
                f"<span style='font-size: {px(10)}px'>{rich.shape(dimensions)}</span>" if dimensions else ""
            )
            cells.append(
                f"<td{lit} style='white-space: nowrap'>{linked}</td>"
                f"<td{lit} align=right valign=middle style='white-space: nowrap'>{shape}</td>"
            )
        gap = f"<td width={px(10)}></td>"
        rows = [gap.join(cells[start : start + columns]) for start in range(0, len(cells), columns)]
        text.show_html(
            f"<table width=100% cellspacing=0>{''.join(f'<tr>{line}</tr>' for line in rows)}</table>"
        )

    def _draw_batch(self, trace: Trace) -> None:
        self._title.setText(tr("A new batch"))
        self._shapes.setText("xs, ts " + rich.shape("NT"))
        paragraphs = (
            tr(
                "Each of the {N} rows reads the next {T} tokens of its own stretch of the text. "
                "The targets are the same tokens, shifted by one.",
                N=f"{rich.dimension('N')}={trace.N}",
                T=f"{rich.dimension('T')}={trace.T}",
            ),
            tr(
                "The state that the last batch ended in starts this one. "
                "The gradient will not go back that far."
            )
            if trace.run.dataset.carries_state
            else tr("Stateful is off, so every batch starts from a zero state."),
            f"<b>{tr('Press → to run the first timestep.')}</b>",
        )
        self._text.show_html("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))
        self._fit_text()
