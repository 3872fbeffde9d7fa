"""The list of cells: the built-in ones, the examples, and whichever written ones are open."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox, QStylePainter

from lstmgui.equations.cell_file import EXAMPLES, example, title_of
from lstmgui.equations.cells import cell_from
from lstmgui.equations.definition import Definition
from lstmgui.i18n import tr
from lstmgui.nn.cells import BUILT_IN_CELLS
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import Choice

WRITE = ""  # the entry that is no cell, and leads to the editor


class CellChoice(Choice):
    def __init__(self, name: str, accessible: str, tip: str) -> None:
        super().__init__(name, accessible, {}, tip)
        self.leads_to_editor = False
        self.offer(())

    def offer(self, others: Iterable[str | Definition]) -> None:
        options: dict[str | Definition, str] = {name: cell.title for name, cell in BUILT_IN_CELLS.items()}
        options |= {example(name): tr(title) for name, title in EXAMPLES.items()}
        for cell in (cell for cell in others if cell not in options):
            title = title_of(cell_from(cell))
            namesakes = sum(text == title or text.startswith(f"{title} #") for text in options.values())
            options[cell] = f"{title} #{namesakes + 1}" if namesakes else title
        self.set_options(options | ({WRITE: tr("Write your own cell…")} if self.leads_to_editor else {}))

    def minimumSizeHint(self) -> QSize:
        return QSize(px(70), super().minimumSizeHint().height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + px(24))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A title is its author's, and may be longer than the box."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width() - 2
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
