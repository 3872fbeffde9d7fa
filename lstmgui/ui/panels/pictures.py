"""A panel as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QPoint
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage.atomic import write_atomically
from lstmgui.ui.panels.svg import svg_of
from lstmgui.ui.theme import colours

PNG_SCALE = 3  # sharp on a slide


def picture_of(panel: QWidget, scale: float = PNG_SCALE) -> QImage:
    image = QImage(panel.size() * scale, QImage.Format.Format_RGB32)
    image.fill(QColor(colours().card))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        panel.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    return image


def save_picture(panel: QWidget, path: Path) -> None:
    if path.suffix.lower() == ".svg":
        write_atomically(path, svg_of(panel))
    elif path.suffix.lower() == ".png":
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        picture_of(panel).save(buffer, "PNG")  # type: ignore[call-overload]
        write_atomically(path, bytes(buffer.data().data()))
    else:
        raise UserError(tr("A picture is saved as PNG or SVG. End the name in .png or .svg."))
