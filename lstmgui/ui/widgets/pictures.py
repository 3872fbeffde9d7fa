"""Saving a figure as PNG or SVG."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QPoint
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.atomic import write_atomically
from lstmgui.ui.theme import colours
from lstmgui.ui.widgets.dialogs import choose_file

PNG_SCALE = 3  # sharp on a slide


def _draw(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), QColor(colours().card))
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def save_picture(widget: QWidget, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        from PySide6.QtSvg import QSvgGenerator

        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setSize(widget.size())
        svg.setViewBox(widget.rect())
        svg.setResolution(widget.logicalDpiX())
        svg.setTitle(widget.accessibleName())
        svg.setDescription("lstmgui")
        _draw(widget, svg)
    elif path.suffix.lower() == ".png":
        image = QImage(widget.size() * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        _draw(widget, image)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        raise UserError(tr("A picture is saved as PNG or SVG. End the name in .png or .svg."))
    write_atomically(path, bytes(buffer.data().data()))


def ask_to_save(widget: QWidget, suffix: str) -> None:
    suggestion = Path(widget.objectName().replace(".", "-") + suffix)
    filters = [f"{suffix[1:].upper()} (*{suffix})"]
    choose_file(widget, tr("Save picture"), filters, lambda path: save_picture(widget, path), suggestion)
