"""Setting the sheets on A4 pages, for the preview and the PDF alike."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from lstmgui.i18n import tr
from lstmgui.stepping.exercise import Exercise
from lstmgui.ui.worksheet import sheets
from lstmgui.ui.worksheet.blocks import (
    GREY,
    GUTTER,
    LABEL_HEIGHT,
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    WIDTH,
    Heading,
    Item,
    SheetBlock,
    write,
)

TOP, BOTTOM, GAP, COLUMNS = 44, PAGE_HEIGHT - 56, 7, 4


@dataclass
class Page:
    footer: str
    number: str = ""
    placed: list[tuple[QPointF, SheetBlock]] = field(default_factory=list)

    def paint(self, painter: QPainter) -> None:
        for corner, block in self.placed:
            painter.save()
            painter.translate(corner)
            block.paint(painter)
            painter.restore()
        line = QRectF(MARGIN, BOTTOM + 10, WIDTH, 14)
        write(painter, line.adjusted(0, 0, -120, 0), self.footer, Qt.AlignmentFlag.AlignLeft, 9, GREY)
        write(painter, line, self.number, Qt.AlignmentFlag.AlignRight, 9, GREY)


Line = list[tuple[float, SheetBlock]]  # each block with its distance from the left margin


def _lines(blocks: Iterable[SheetBlock]) -> list[Line]:
    """In reading order, each block starting on one of the page's columns."""
    lines: list[Line] = []
    pitch, x = (WIDTH + GUTTER) / COLUMNS, math.inf
    for block in blocks:
        if x + block.width > WIDTH + 1:
            lines.append([])
            x = 0
        lines[-1].append((x, block))
        x += math.ceil((block.width + GUTTER / 2) / pitch) * pitch
    for line in lines:
        items = [block for _, block in line if isinstance(block, Item)]
        if any(item.grid.across for item in items):
            for item in items:
                item.drop = 0 if item.grid.across else LABEL_HEIGHT
    return lines


def _height(*lines: Line) -> float:
    return sum(max(block.height for _, block in line) + GAP for line in lines)


def _break(lines: list[Line], whole_sections: bool) -> list[list[Line]]:
    starts = [k for k, line in enumerate(lines) if isinstance(line[0][1], Heading)]
    ends = dict(pairwise([*starts, len(lines)]))
    pages: list[list[Line]] = [[]]
    for k, line in enumerate(lines):
        # A heading never ends a page.
        kept = [line]
        if k in ends:
            end = ends[k] if whole_sections else k + 2
            kept = lines[k:end]
        if pages[-1] and _height(*pages[-1], *kept) > BOTTOM - TOP + GAP:
            pages.append([])
        pages[-1].append(line)
    return pages


def _flow(blocks: Iterable[SheetBlock], footer: str) -> list[Page]:
    lines, pages = _lines(blocks), []
    # A pass stays on one page, unless that would cost paper.
    for on_page in min(_break(lines, True), _break(lines, False), key=len):
        pages.append(Page(footer))
        y, air = float(TOP), min((BOTTOM - TOP - _height(*on_page)) / len(on_page), GAP)
        for line in on_page:
            pages[-1].placed += [(QPointF(MARGIN + x, y), block) for x, block in line]
            y += _height(line) + air
    return pages


def set_pages(exercise: Exercise, scope: sheets.Scope, key: bool) -> list[Page]:
    title, blocks = (tr("Key"), sheets.answers) if key else (tr("Worksheet"), sheets.questions)
    pages = _flow(blocks(exercise, scope), f"lstmgui · {sheets.footer(exercise)}")
    for number, page in enumerate(pages, 1):
        page.number = f"{title} {number} / {len(pages)}"
    return pages


def as_picture(page: Page) -> QImage:
    picture = QImage(PAGE_WIDTH, PAGE_HEIGHT, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        page.paint(painter)
    return picture


def write_pdf(pages: Iterable[Page]) -> Generator[None, None, bytes]:
    """Pauses after each page: Qt paints on the window's thread, which must not wait for a whole class."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(tr("Worksheet"))
    writer.setCreator("lstmgui")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for number, page in enumerate(pages):
            if number:
                writer.newPage()
            page.paint(painter)
            yield
    return bytes(buffer.data().data())
