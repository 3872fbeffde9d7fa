"""Rich text whose numbers and symbols are links into the trace."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QTextBrowser, QToolTip

from lstmgui.nn.network import Ref
from lstmgui.stepping import notation
from lstmgui.stepping.trace import Trace
from lstmgui.ui.state.stepper import Stepper
from lstmgui.ui.theme import colours, font_px, px, quick_font
from lstmgui.ui.widgets import rich
from lstmgui.ui.widgets.controls import named


def tint(trace: Trace, name: str) -> str:
    """A gate has its own colour, and any gradient the backward pass's."""
    is_gradient = name in ("grad", "clipped") or (
        name.startswith("d") and name not in trace.network.weight_names
    )
    return colours().backward if is_gradient else colours().signal(trace.cell, name)


def tinted_symbols(trace: Trace) -> Callable[[str], str]:
    return lambda name: rich.coloured(notation.symbol(name), tint(trace, name))


def paragraph(html: str, size: float, above: float = 0) -> str:
    style = f"font-size: {font_px(size)}px; margin-top: {px(above)}px"
    return f"<div style='{style}'>{rich.legible(html, size)}</div>"


class LinkedText(QTextBrowser):
    """Make the links, then `show_html`."""

    def __init__(self, name: str, accessible: str, stepper: Stepper, size: float = 13) -> None:
        super().__init__(openLinks=False)
        named(self, name, accessible).setFont(quick_font(size))
        self.setStyleSheet("QTextBrowser { border: none; background: transparent }")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(px(2))
        self.document().setUndoRedoEnabled(False)
        self._stepper, self.html = stepper, ""
        self.links: list[tuple[Callable[[], object], str]] = []  # what each does, and its tooltip
        self._made: list[tuple[Callable[[], object], str]] = []
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._hint)

    def minimumSizeHint(self) -> QSize:
        return QSize(px(120), px(34))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def link(self, html: str, action: Callable[[], object], colour: str, tip: str = "") -> str:
        self._made.append((action, tip))
        return f"<a href='{len(self._made) - 1}' style='color: {colour}; text-decoration: none'>{html}</a>"

    def link_to(self, trace: Trace, ref: Ref | None, html: str) -> str:
        if ref is None:
            return html
        stepper = self._stepper
        return self.link(
            html, lambda: stepper.inspect(ref), tint(trace, ref.name), notation.label(trace, ref)
        )

    def show_html(self, html: str) -> None:
        self.links, self._made = self._made, []
        if html != self.html:
            self.html = html
            self.setHtml(html)

    def _follow(self, url: QUrl) -> None:
        self.links[int(url.toString())][0]()

    def _hint(self, url: QUrl) -> None:
        tip = self.links[int(url.toString())][1] if url.toString() else ""
        QToolTip.showText(QCursor.pos(), f"<nobr>{tip}</nobr>" if tip else "", self)
