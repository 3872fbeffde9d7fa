"""The widget that shows an operation's picture, and works it out for the place under the pointer."""

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter

from lstmgui.i18n import tr
from lstmgui.stepping.pictures.forms import (
    POINT,
    BarsPicture,
    ElementwisePicture,
    LookupPicture,
    OuterPicture,
    Picture,
    PiecesPicture,
    ProductPicture,
    TallyPicture,
    table_of,
)
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.lettering import LEFT
from lstmgui.ui.step.picture.bars import paint_bars, paint_tally
from lstmgui.ui.step.picture.canvas import Canvas, line_height
from lstmgui.ui.step.picture.elementwise import has_matrices, paint_elementwise, paint_pieces
from lstmgui.ui.step.picture.products import height_for_digits, paint_lookup, paint_outer, paint_product
from lstmgui.ui.step.view import PaintedView
from lstmgui.ui.theme import px
from lstmgui.ui.widgets.controls import named

NOWHERE = (None, None)
LEAST_LINES = 4.6


def least_height(picture: Picture) -> int:
    """Without the caption, which comes when there is room for it."""
    lines = LEAST_LINES
    if isinstance(picture, ProductPicture):
        lines = 2.4 + 1.25 * len(picture.contributions)
    elif isinstance(picture, ElementwisePicture) and not has_matrices(picture):
        lines = len(picture.patches)
    return round(max(lines, LEAST_LINES) * line_height()) + px(3) + 2


class PictureView(PaintedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        named(self, "step.operation.picture", tr("Picture of the operation"))
        self.setMouseTracking(True)
        self.picture: Picture | None = None
        self.canvas: Canvas | None = None  # as it was last painted
        self._pointed: tuple[int | None, int | None] = NOWHERE

    def show_picture(self, picture: Picture | None) -> None:
        self.picture, self.canvas, self._pointed = picture, None, NOWHERE
        self.update()

    def numbers(self) -> list[list[object]]:
        return table_of(self.picture) if self.picture else []

    def paint(self, painter: QPainter, trace: Trace) -> None:
        if self.picture is None:
            return
        canvas = self.canvas = Canvas(painter, trace, self._pointed)
        area = QRectF(self.rect()).adjusted(px(2), px(3), -px(2), -2)
        footer = QRectF(area.left(), area.bottom() - canvas.line, area.width(), canvas.line)
        has_footer = self.height() >= least_height(self.picture) + canvas.line + canvas.gap
        if canvas.wants_digits and isinstance(self.picture, ProductPicture):
            spare = area.height() - height_for_digits(canvas, self.picture)
            if 0 <= spare < canvas.line + canvas.gap:  # digits need no legend
                has_footer = False
        if has_footer:
            area.setBottom(footer.top() - canvas.gap)
        captions = _paint(canvas, area, self.picture)
        if has_footer:
            canvas.say(canvas.legend(footer) if canvas.grids else footer, *captions, align=LEFT)

    def tip(self, trace: Trace, position: QPointF) -> str:
        return self.canvas.tip(position) if self.canvas and not self.stepper.predicting else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.canvas is None or self.stepper.predicting:  # another place may be the one that is asked about
            return
        for drawn in self.canvas.grids:
            if drawn.picks and drawn.area.contains(event.position()):
                row, column = drawn.under(event.position())
                down, across = drawn.patch.down, drawn.patch.across
                self._point_at(None if down is POINT else int(down.places[row]), int(across.places[column]))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(*NOWHERE)

    def _point_at(self, row: int | None, column: int | None) -> None:
        if (row, column) != self._pointed:
            self._pointed = row, column
            self.update()


def _paint(canvas: Canvas, area: QRectF, picture: Picture) -> list[str]:
    """Returns its caption, and then shorter ones."""
    match picture:
        case ProductPicture():
            return paint_product(canvas, area, picture)
        case OuterPicture():
            return paint_outer(canvas, area, picture)
        case LookupPicture():
            return paint_lookup(canvas, area, picture)
        case ElementwisePicture():
            return paint_elementwise(canvas, area, picture)
        case PiecesPicture():
            return paint_pieces(canvas, area, picture)
        case BarsPicture():
            return paint_bars(canvas, area, picture)
        case TallyPicture():
            return paint_tally(canvas, area, picture)
