"""The pieces of a page. Lengths are in 96ths of an inch; everything is black or grey, whatever the theme."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPalette,
    QPen,
    QTextDocument,
)

from lstmgui.ui.theme import font

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 793, 1122, 54
WIDTH, GUTTER = PAGE_WIDTH - 2 * MARGIN, 12
BLACK, GREY, RULE, WASH = "#000000", "#555555", "#999999", "#f0f0f0"
LABEL_HEIGHT, LABEL_WIDTH = 11, 46


def paper_font(size: float, bold: bool = False) -> QFont:
    chosen = font(size, bold, zoomed=False)
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return chosen


def write(
    painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag, size: float, colour: str
) -> None:
    """Plain text, shortened if it must be."""
    painter.setFont(paper_font(size))
    painter.setPen(QColor(colour))
    text = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)


class Text:
    def __init__(self, html: str, size: float, colour: str = BLACK, bold: bool = False, wrap: bool = False):
        self._colour, self._document = colour, QTextDocument()
        self._document.setDocumentMargin(0)
        self._document.setUseDesignMetrics(True)
        self._document.setDefaultFont(paper_font(size, bold))
        self._document.setHtml(html)
        self._document.setTextWidth(WIDTH if wrap else -1)
        self.width, self.height = self._document.size().width(), self._document.size().height()
        self._baseline = self._document.firstBlock().layout().lineAt(0).ascent()

    def paint(self, painter: QPainter, x: float = 0, baseline: float | None = None) -> None:
        """On a `baseline`, lines stay level even where a symbol comes from a taller typeface."""
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(self._colour))
        context.palette = palette
        painter.save()
        painter.translate(x, 0 if baseline is None else baseline - self._baseline)
        self._document.documentLayout().draw(painter, context)
        painter.restore()


class Heading:
    """A title over a rule, with a remark at the other end."""

    width = WIDTH

    def __init__(self, title: str, remark: str = "", size: float = 14) -> None:
        self._title, self._remark = Text(title, size, bold=True), Text(remark, 11, GREY)
        self._weight, self.height = size / 14, size + 9

    def paint(self, painter: QPainter) -> None:
        self._title.paint(painter, 0, self.height - 7)
        self._remark.paint(painter, WIDTH - self._remark.width, self.height - 7)
        painter.setPen(QPen(QColor(BLACK), self._weight))
        painter.drawLine(QPointF(0, self.height), QPointF(WIDTH, self.height))


@dataclass(frozen=True)
class NumberGrid:
    cells: Sequence[Sequence[str]]
    across: Sequence[str]  # labels, each over an equal share of the columns
    down: Sequence[str]
    cell_width: float
    cell_height: float
    shaded: bool

    @property
    def _corner(self) -> QPointF:
        return QPointF(LABEL_WIDTH if self.down else 0, LABEL_HEIGHT if self.across else 0)

    @property
    def _step(self) -> float:
        return min(self.cell_width, (WIDTH - self._corner.x()) / len(self.cells[0]))

    @property
    def width(self) -> float:
        return self._corner.x() + self._step * len(self.cells[0])

    @property
    def height(self) -> float:
        return self._corner.y() + self.cell_height * len(self.cells)

    def paint(self, painter: QPainter) -> None:
        frame = QRectF(self._corner, QPointF(self.width, self.height))
        step, tall, centre = self._step, self.cell_height, Qt.AlignmentFlag.AlignHCenter
        if self.shaded:
            painter.fillRect(frame, QColor(WASH))
        digits = max(len(text.lstrip("−")) - 1 for texts in self.cells for text in texts)
        widest = QFontMetricsF(paper_font(11)).horizontalAdvance("−." + "0" * digits)
        size = min(11, int(11 * (step - 3) / widest))  # a number is never shortened
        for row, texts in enumerate(self.cells):
            for column, text in enumerate(texts):
                box = QRectF(frame.x() + column * step, frame.y() + row * tall, step, tall)
                write(painter, box, text, centre, size, BLACK)
                painter.setPen(QPen(QColor(RULE), 0.5))
                painter.drawRect(box)
        for row, text in enumerate(self.down):
            box = QRectF(0, frame.y() + row * tall, LABEL_WIDTH - 4, tall)
            write(painter, box, text, Qt.AlignmentFlag.AlignRight, 9, GREY)
        parts = len(self.across) or 1
        for part in range(parts):
            box = QRectF(
                frame.x() + part * frame.width() / parts, frame.y(), frame.width() / parts, frame.height()
            )
            if self.across:
                write(
                    painter,
                    QRectF(box.x(), 0, box.width(), LABEL_HEIGHT - 1),
                    self.across[part],
                    centre,
                    9,
                    GREY,
                )
            painter.setPen(QPen(QColor(BLACK), 0.8))
            painter.drawRect(box if parts < len(self.cells[0]) else frame)


class Item:
    """A caption, an equation or a symbol, and its boxes."""

    def __init__(self, caption: str, equation: str, grid: NumberGrid) -> None:
        self._caption, self._equation, self.grid = Text(caption, 9, GREY), Text(equation, 12), grid
        self.width = max(self._caption.width, self._equation.width, grid.width)
        self.drop = 0  # to line its boxes up with a neighbour's, which have labels over them

    @property
    def height(self) -> float:
        return 30 + self.drop + self.grid.height

    def paint(self, painter: QPainter) -> None:
        self._caption.paint(painter, 0, 9)
        self._equation.paint(painter, 0, 24)
        painter.save()
        painter.translate(0, 30 + self.drop)
        self.grid.paint(painter)
        painter.restore()


class SheetBlock(Protocol):
    @property
    def width(self) -> float: ...

    @property
    def height(self) -> float: ...

    def paint(self, painter: QPainter) -> None: ...
