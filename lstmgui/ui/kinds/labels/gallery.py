"""Many examples at a glance: a tile for each, with its text or its spectrogram."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from lstmgui.kinds.labels.codec import LabelCodec, TextLabelCodec
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.nn.functions import Array
from lstmgui.ui.kinds.labels.spectrogram import draw_frames
from lstmgui.ui.step.lettering import LEFT, RIGHT, Lettering
from lstmgui.ui.step.painting import plate
from lstmgui.ui.theme import blend, colours, font_px, px
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named
from lstmgui.ui.widgets.table import AnyIndex

MOST_TILES = 240
_SHOWN_TOKENS = 200
_PICTURE_WIDTH = 112
_PICTURE_HEIGHT = 44
_LONGEST_CAPTION = 120
_PAD = 5


@dataclass(frozen=True, eq=False)
class Tile:
    caption: str
    text: str  # the example itself, or a recording's name
    frames: Array | None = None


def tile_of(corpus: Labelled, codec: LabelCodec, example: int, caption: str) -> Tile:
    sequence = corpus.sequence(example)
    if isinstance(codec, TextLabelCodec):
        return Tile(caption, codec.as_text(sequence[:_SHOWN_TOKENS].tolist()))
    return Tile(caption, corpus.files[example], sequence)


def labelled_tiles(corpus: Labelled, codec: LabelCodec, examples: Array) -> list[Tile]:
    chosen = examples[:MOST_TILES].tolist()
    return [tile_of(corpus, codec, each, corpus.labels[corpus.targets[each]]) for each in chosen]


class Gallery(QListWidget):
    picked = Signal(int)

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        named(self, name, title)
        self.tiles: Sequence[Tile] = ()
        self.small = Lettering(font_px(11))
        self.large = Lettering(font_px(13))
        self.caption_width = 0.0
        self.frames_across = 1  # one scale of time for all the recordings
        self._wanted = QSize(1, 1)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListWidget { border: none; background: transparent }")
        self.setMinimumSize(px(120), px(40))
        self.setItemDelegate(TilePainter(self))
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles = tiles
        self.clear()
        for tile in tiles:
            item = QListWidgetItem(self)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{tile.caption}: {tile.text}")
            item.setToolTip(rich.tooltip(f"{tile.caption}\n{tile.text}"))
        captions = (self.small.width(tile.caption, bold=True) for tile in tiles)
        self.caption_width = min(max(captions, default=0), px(_LONGEST_CAPTION))
        lengths = sorted(len(tile.frames) for tile in tiles if tile.frames is not None)
        if lengths:
            self.frames_across = lengths[-1]
            self._wanted = QSize(px(_PICTURE_WIDTH), px(_PICTURE_HEIGHT + 2 * _PAD) + self.small.height)
        else:
            text = max((self.large.width(tile.text) for tile in tiles), default=0)
            self._wanted = QSize(round(self.caption_width + text) + px(6 * _PAD), self.large.height + px(10))
        self._fit_columns()

    def numbers(self) -> list[list[object]]:
        return [[tile.caption, tile.text] for tile in self.tiles]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        room = max(self.width() - self.verticalScrollBar().sizeHint().width() - px(4), 1)
        columns = max(1, room // self._wanted.width())
        self.setGridSize(QSize(room // columns, self._wanted.height()))

    def _pick(self, index: AnyIndex) -> None:
        self.picked.emit(index.row())


class TilePainter(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        tile = self._gallery.tiles[index.row()]
        area = QRectF(option.rect).adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            plate(painter, area, px(4), blend(colours().lit, 0.3), QPen(blend(colours().lit, 1), 1))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            plate(painter, area, px(4), blend(colours().muted, 0.08))
        inner = area.adjusted(px(_PAD), px(2), -px(_PAD), -px(2))
        if tile.frames is None:
            self._paint_text(painter, inner, tile)
        else:
            self._paint_recording(painter, inner, tile, tile.frames)
        painter.restore()

    def _paint_text(self, painter: QPainter, area: QRectF, tile: Tile) -> None:
        gallery = self._gallery
        caption = QRectF(area.left(), area.top(), gallery.caption_width, area.height())
        gallery.small.write(painter, caption, tile.caption, colours().dimensions["C"], RIGHT, bold=True)
        text = area.adjusted(gallery.caption_width + px(2 * _PAD), 0, 0, 0)
        gallery.large.write(painter, text, tile.text, colours().text, LEFT)

    def _paint_recording(self, painter: QPainter, area: QRectF, tile: Tile, frames: Array) -> None:
        small = self._gallery.small
        line = QRectF(area.left(), area.top(), area.width(), small.height)
        small.write(painter, line, tile.caption, colours().dimensions["C"], LEFT, bold=True)
        name = PurePosixPath(tile.text).stem
        if small.width(tile.caption, bold=True) + small.width(name) + px(8) <= line.width():
            small.write(painter, line, name, colours().muted, RIGHT)
        picture = area.adjusted(0, small.height + px(1), 0, -px(2))
        painter.fillRect(picture, blend(colours().muted, 0.03))
        picture.setWidth(picture.width() * len(frames) / self._gallery.frames_across)
        draw_frames(painter, picture, frames)
