"""The equations of the current timestep, or of a stage that has none. A click shows one."""

import math
from collections import Counter
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from lstmgui.i18n import tr
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.linked_text import LinkedText
from lstmgui.ui.step.view import TraceView
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import column

TYPE_SIZE = 12


class EquationList(TraceView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # Laying out a list is slow, so each stage keeps its own, by its first operation.
        self._lists: dict[Ref, LinkedText] = {}
        self._pages = QStackedWidget()
        self.setLayout(column(self._pages))

    def resizeEvent(self, event: object) -> None:
        self.invalidate()

    def draw(self, trace: Trace) -> None:
        stepper, current = self.stepper, self.stepper.operation
        if current is None:
            return
        closed = {cell.name for cell in trace.network.cells} - {stepper.block}
        group = [each for each in stepper.cursor.group() if each.block not in closed or each is current]
        if (first := group[0].at()) not in self._lists:
            title = tr("This step's equations")
            self._lists[first] = LinkedText("step.equations", title, stepper, TYPE_SIZE)
            self._pages.addWidget(self._lists[first])
        text, at = self._lists[first], stepper.cursor.moment.ref
        self._pages.setCurrentWidget(text)
        columns = 2 if self.width() > px(520) and len(group) > 4 else 1
        # From one timestep to the next, the list is the same.
        place = (at.block, at.name, current, stepper.weight, columns)
        self.once("written", lambda: self._write(text, trace, group, current, columns), *place)
        # A list that has no place on the screen yet has no height.
        pitch = max(1, text.document().size().height() / math.ceil(len(group) / columns))
        above = group.index(current) // columns - int(text.viewport().height() / pitch / 2)
        text.verticalScrollBar().setValue(round(above * pitch))

    def _write(
        self, text: LinkedText, trace: Trace, group: list[Operation], current: Operation, columns: int
    ) -> None:
        cursor, theme, cells = self.stepper.cursor, colours(), []
        namesakes = Counter(operation.name for operation in group)
        for operation in group:
            colour = theme.text if cursor.has(operation.at(cursor.moment.t)) else theme.faint
            equation = rich.legible(notation.equation(trace, operation, self.stepper.weight), TYPE_SIZE)
            linked = text.link(equation, partial(self.stepper.feature, operation.at()), colour)
            if namesakes[operation.name] > 1:
                linked += f" &nbsp;{rich.coloured(operation.block, theme.muted)}"
            dimensions = trace.dimensions(self.focused(trace, operation.at()))
            shape = f"<span style='font-size: {font_px(10)}px'>{rich.shape(dimensions)}</span>"
            shape *= bool(dimensions)
            lit = f" bgcolor='{blend(theme.lit, 0.36).name()}'" if operation is current else ""
            cells.append(
                f"<td{lit}>{linked}</td>"
                f"<td{lit} align=right valign=middle style='white-space: nowrap'>{shape}</td>"
            )
        gap = f"<td width={px(10)}></td>"
        rows = [gap.join(cells[start : start + columns]) for start in range(0, len(cells), columns)]
        text.show_html(
            f"<table width=100% cellspacing=0>{''.join(f'<tr>{line}</tr>' for line in rows)}</table>"
        )
