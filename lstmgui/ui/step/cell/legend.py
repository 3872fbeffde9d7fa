"""The key to the wires: wedges that grow as wide as a full wire, with the amounts that they stand for."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from lstmgui.i18n import tr
from lstmgui.stepping.notation import number
from lstmgui.ui.step.amounts import band_colour
from lstmgui.ui.step.cell.flow import Scales
from lstmgui.ui.step.cell.layout import CellLayout
from lstmgui.ui.step.lettering import TextRun
from lstmgui.ui.step.painting import inks
from lstmgui.ui.theme import colours


def paint_legend(painter: QPainter, layout: CellLayout, scales: Scales, goes_back: bool) -> None:
    """From the right. Going back, the values' key stays if there is room for both."""
    lettering, area, muted = layout.key_lettering, layout.key_area, colours().muted
    gap, wedge = lettering.size * 0.35, lettering.size * 1.5
    right = area.right()

    def write(text: str) -> None:
        nonlocal right
        width = lettering.width(text)
        lettering.draw(
            painter, QRectF(right - width, area.top(), width, area.height()), (TextRun(text, muted),)
        )
        right -= width + gap

    def taper(tip: float, base: float, colour: str) -> None:
        middle = area.center().y()
        shape = QPainterPath(QPointF(tip, middle))
        shape.lineTo(base, middle - layout.widest / 2)
        shape.lineTo(base, middle + layout.widest / 2)
        painter.fillPath(shape, inks(colour)[1])

    if goes_back:
        write(f"≥{_short(scales.gradient)}")
        taper(right - wedge, right, band_colour(1, is_gradient=True))
        right -= wedge + gap
        write(tr("gradient"))
        right -= lettering.size
    most, least, name = f"≥{_short(scales.value)}", f"≤−{_short(scales.value)}", tr("value")
    if right - lettering.width(most + least + name) - 2 * wedge - 3 * gap < area.left():
        return
    write(most)
    taper(right - wedge, right, band_colour(1))
    taper(right - wedge, right - 2 * wedge, band_colour(-1))
    right -= 2 * wedge + gap
    write(f"{name}  {least}")


def _short(scale: float) -> str:
    """A round number, without zeros at its end."""
    return f"{scale:g}" if 0.001 <= scale < 1000 else number(scale, 2).replace(".0e", "e")
