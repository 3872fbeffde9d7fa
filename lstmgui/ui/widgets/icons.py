"""The icons, drawn in the theme's colours."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

# Strokes on a 16 × 16 grid; a closed one is filled.
_STROKES = {
    "back": (((10.5, 3.5), (5.5, 8), (10.5, 12.5)),),
    "step": (((5.5, 3.5), (10.5, 8), (5.5, 12.5)),),
    "play": (((5, 4), (12, 8), (5, 12), (5, 4)),),
    "pause": (((5, 4), (6, 4), (6, 12), (5, 12), (5, 4)), ((10, 4), (11, 4), (11, 12), (10, 12), (10, 4))),
    "train": (((2, 4.5), (7, 8), (2, 11.5), (2, 4.5)), ((8.5, 4.5), (13.5, 8), (8.5, 11.5), (8.5, 4.5))),
    "enlarge": (
        ((9.5, 2.5), (13.5, 2.5), (13.5, 6.5)),
        ((2.5, 9.5), (2.5, 13.5), (6.5, 13.5)),
        ((3, 13), (13, 3)),
    ),
    "shrink": (((10, 2), (10, 6), (14, 6)), ((2, 10), (6, 10), (6, 14))),
    "more": tuple(((x - 0.4, 8), (x + 0.4, 8)) for x in (3, 8, 13)),
}


def icon(name: str, colour: str) -> QIcon:
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(6, 6)
        painter.setPen(QPen(QColor(colour), 1.8, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(colour))
        for stroke in _STROKES[name]:
            points = [QPointF(*point) for point in stroke]
            if stroke[0] == stroke[-1]:
                painter.drawPolygon(points)
            else:
                painter.drawPolyline(points)
    return QIcon(pixmap)
