"""The whole text as one bar: each row's share, its window, and the part that is held out."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from lstmgui.i18n import tr
from lstmgui.tokens.corpus import TokenCorpus
from lstmgui.ui.kinds.tokens.batch_view import BatchView
from lstmgui.ui.theme import blend, colours, font, font_px, px
from lstmgui.ui.widgets import rich

Align = Qt.AlignmentFlag


class PositionsBar(QWidget):
    picked = Signal(int)  # a row

    def __init__(self) -> None:
        super().__init__()
        self.view: BatchView | None = None
        self._foot = px(3) + font_px(10) * 3 // 2
        self.setMinimumHeight(px(41) + self._foot)
        self.setMaximumHeight(px(170))  # enlarged
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_batch(self, view: BatchView) -> None:
        self.view = view
        self.update()

    @property
    def _length(self) -> int:
        assert self.view and isinstance(self.view.run.material.corpus, TokenCorpus)
        return len(self.view.run.material.corpus.ids)

    def span(self, start: int, end: int, least: float = 0) -> QRectF:
        """Where these positions of the text are drawn."""
        scale = (self.width() - px(8)) / self._length
        return QRectF(
            px(4) + start * scale,
            px(17),
            max((end - start) * scale, least),
            self.height() - self._foot - px(19),
        )

    def windows(self, row: int) -> list[tuple[int, int]]:
        """A window that runs off the end of the text goes on at its start."""
        assert self.view
        first, last = self.view.ends(row)
        return [(first, last + 1)] if first <= last else [(first, self.view.held_out_from - 1), (0, last + 1)]

    def numbers(self) -> list[list[object]]:
        view = self.view
        ends: list[tuple[object, ...]] = [view.ends(n) for n in range(len(view.inputs))] if view else []
        return [
            [tr("row"), tr("first position"), tr("last position")],
            *([n, *end] for n, end in enumerate(ends)),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (view := self.view):
            return
        theme = colours()
        starts = view.offsets.tolist()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(10))
            for row, (start, end) in enumerate(zip(starts, [*starts[1:], view.held_out_from], strict=True)):
                painter.fillRect(self.span(start, end), blend(theme.muted, 0.2 if row % 2 else 0.11))
            self._draw_held_out(painter, view.held_out_from)
            self._draw_rows(painter, view)
            below = QRectF(px(4), self.height() - self._foot, self.width() - px(8), self._foot)
            painter.setPen(QColor(theme.muted))
            painter.drawText(below, Align.AlignLeft, "0")
            painter.drawText(below, Align.AlignHCenter, tr("position in the text"))
            painter.drawText(below, Align.AlignRight, f"{self._length:,}")

    def _draw_held_out(self, painter: QPainter, start: int) -> None:
        if start < self._length:
            area = self.span(start, self._length)
            painter.fillRect(area, QBrush(QColor(colours().muted), Qt.BrushStyle.BDiagPattern))

    def _draw_rows(self, painter: QPainter, view: BatchView) -> None:
        """The picked row goes first among the labels, and the others get what room is left."""
        taken: list[QRectF] = []
        rows = range(len(view.inputs))
        for row in sorted(rows, key=lambda row: row == view.row):
            for start, end in self.windows(row):
                area = self.span(start, end, least=px(3) if len(rows) < 100 or row == view.row else 1)
                if row == view.row:
                    painter.fillRect(area.adjusted(-px(3), -px(2), px(3), px(2)), QColor(colours().lit))
                painter.fillRect(area.adjusted(0, 0, -0.5, 0), QColor(colours().forward))
        for row in (view.row, *rows[:: 1 + len(rows) // 100]):
            text = tr("row {n}", n=row) if row == view.row else str(row)
            painter.setFont(font(10, bold=row == view.row))
            width = painter.fontMetrics().horizontalAdvance(text) + px(6)
            centre = self.span(*self.windows(row)[0], least=px(3)).center().x()
            box = QRectF(min(max(centre - width / 2, 0), self.width() - width), 0, width, px(14))
            if not any(box.intersects(other) for other in taken):
                taken.append(box)
                painter.setPen(QColor(colours().dimensions["N"] if row == view.row else colours().muted))
                painter.drawText(box, Align.AlignCenter, text)
        painter.setFont(font(10))

    def _row_near(self, point: QPointF) -> int:
        assert self.view
        rows = range(len(self.view.inputs))
        return min(rows, key=lambda row: abs(self.span(*self.windows(row)[0]).center().x() - point.x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.view:
            self.picked.emit(self._row_near(event.position()))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and self.view):
            return super().event(event)
        row = self._row_near(QPointF(event.pos()))
        first, last = (f"{position:,}" for position in self.view.ends(row))
        text = tr("Row {n} reads positions {first} to {last}.", n=row, first=first, last=last)
        QToolTip.showText(event.globalPos(), rich.tooltip(text), self)
        return True
