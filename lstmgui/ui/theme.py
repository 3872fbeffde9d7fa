"""Colours, type and zoom. Widgets read them when they are built; the window rebuilds on a change."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from lstmgui.locations import resource
from lstmgui.nn.cells import Cell


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    card: str
    sunken: str
    line: str
    text: str
    muted: str
    faint: str
    forward: str  # also the accent
    backward: str
    lit: str  # the current operation, and whatever a lesson points at
    good: str
    bad: str
    what_if: str
    negative: str  # the two ends of the one diverging map
    positive: str
    gates: tuple[str, ...]  # by Gate.colour
    dimensions: dict[str, str]
    series: tuple[str, ...]  # for curves with no colour of their own

    def signal(self, cell: Cell, name: str) -> str:
        """The colour of a gate; other tensors have the colour of text."""
        gate = cell.gate(name)
        return self.gates[gate.colour] if gate else self.text


LIGHT = Theme(
    name="light",
    window="#eef1f5",
    card="#ffffff",
    sunken="#f4f6f9",
    line="#d5dae2",
    text="#1b2330",
    muted="#5a6577",
    faint="#b4bcc9",
    forward="#1463d6",
    backward="#d1480c",
    lit="#ffc933",
    good="#0a7d55",
    bad="#c22536",
    what_if="#8a3ffc",
    negative="#7b2d9b",
    positive="#05756b",
    gates=("#b07a00", "#c2408f", "#0a8fb8", "#4d8a17", "#44508f"),
    dimensions={
        "N": "#9c5a00",
        "T": "#007a87",
        "S": "#b3364a",
        "E": "#a23bb0",
        "D": "#a23bb0",  # as E: either is the width of what the cell reads
        "H": "#3f51d8",
        "V": "#5c7500",
        "C": "#5c7500",  # as V: either is the number of choices that softmax has
    },
    series=("#0072b2", "#d55e00", "#009e73", "#b8569a", "#b58900", "#3aa0d8", "#666f7d"),
)
DARK = Theme(
    name="dark",
    window="#12161d",
    card="#1c222c",
    sunken="#161b23",
    line="#333c4a",
    text="#e6eaf0",
    muted="#9aa6b8",
    faint="#505b6c",
    forward="#62a6ff",
    backward="#ff8d52",
    lit="#ffd45c",
    good="#47cf9a",
    bad="#ff7584",
    what_if="#be95ff",
    negative="#d58cf5",
    positive="#3fdcc3",
    gates=("#edbb3d", "#f58cc6", "#4ccdf2", "#9bd45c", "#aab4f0"),
    dimensions={
        "N": "#f0ad55",
        "T": "#4fd0dc",
        "S": "#ff9da8",
        "E": "#e298ee",
        "D": "#e298ee",
        "H": "#9aa7ff",
        "V": "#bcd456",
        "C": "#bcd456",
    },
    series=("#56b4e9", "#ff8d52", "#3fd0a0", "#e79ac8", "#f0d442", "#9aa7ff", "#a9b2c0"),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}

# Naming a Japanese face keeps kanji from falling back to their Chinese forms.
JAPANESE_FACES = ("Noto Sans CJK JP", "Yu Gothic UI", "Hiragino Sans")
FACE = "Inter"  # where it is missing, the system's own stands in
SMALLEST_PRESENTED = 14  # pixels: the least that the back row can read

_theme = LIGHT
_zoom = 1.0
_smallest = 1


def colours() -> Theme:
    return _theme


def is_presenting() -> bool:
    return _smallest == SMALLEST_PRESENTED


def px(size: float) -> int:
    """A size at the current zoom."""
    return round(size * _zoom)


def font_px(size: float) -> int:
    """A size of type at the current zoom. Rich text takes its `font-size` from here."""
    return max(px(size), _smallest)


def font(size: float = 13, bold: bool = False, mono: bool = False, zoomed: bool = True) -> QFont:
    return QFont(_font(font_px(size) if zoomed else round(size), bold, mono))


def quick_font(size: float, bold: bool = False, zoomed: bool = True) -> QFont:
    """For short labels and numbers that change at every step. It is not kerned, which takes far less time."""
    face = font(size, bold, zoomed=zoomed)
    face.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
    return face


@cache
def _font(pixels: int, bold: bool, mono: bool) -> QFont:
    system = QFontDatabase.SystemFont.FixedFont if mono else QFontDatabase.SystemFont.GeneralFont
    preferred = ["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono"] if mono else [FACE]
    chosen = QFont([*preferred, QFontDatabase.systemFont(system).family(), "DejaVu Sans", *JAPANESE_FACES])
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def veil(colour: str, opacity: float) -> QColor:
    """What lies below shows through it."""
    tint = QColor(colour)
    tint.setAlphaF(opacity)
    return tint


def blend(colour: str, share: float, ground: str | None = None) -> QColor:
    """`share` of a colour over the card, or over another ground. It is shared, so change only a copy."""
    return _blended(colour, share, ground or _theme.card)


@lru_cache(maxsize=512)
def _blended(colour: str, share: float, ground: str) -> QColor:
    parts = zip(_channels(colour), _channels(ground), strict=True)
    red, green, blue = (round(a * share + b * (1 - share)) for a, b in parts)
    return QColor(red, green, blue)


@cache
def _channels(colour: str) -> tuple[int, int, int]:
    parsed = QColor(colour)
    return parsed.red(), parsed.green(), parsed.blue()


def apply(app: QApplication, theme: Theme, zoom: float, presenting: bool = False) -> None:
    global _theme, _zoom, _smallest
    _theme = theme
    _zoom = zoom
    _smallest = SMALLEST_PRESENTED if presenting else 1
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase, role.HighlightedText), theme.card),
        ((role.AlternateBase,), theme.sunken),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Highlight, role.Link, role.Accent), theme.forward),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, blend(theme.muted, 0.6))
    sheet = resource("style.qss").read_text(encoding="utf-8")
    values = {name: value for name, value in vars(theme).items() if isinstance(value, str)}
    values |= {"tint": blend(theme.forward, 0.13).name(), "icons": resource("icons").as_posix()}
    for name in sorted(values, key=len, reverse=True):
        sheet = sheet.replace(f"@{name}", values[name])
    if (app.styleSheet(), app.font()) != (sheet, font()):
        app.setStyleSheet("")
        app.setStyle("Fusion")
        app.setPalette(palette)
        app.setFont(font())
        _set_sheet(app, sheet)


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """For building many widgets: under a style sheet, Qt restyles one whenever any ancestor gets a parent."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        _set_sheet(app, sheet)


def _set_sheet(app: QApplication, sheet: str) -> None:
    app.setStyleSheet(sheet)
    # On Windows, that brings back the system's fonts for menus, messages and tooltips, which do not zoom.
    if app.font("QMenu") != app.font():  # type: ignore[call-overload]  # the stub asks for bytes
        app.setFont(font())
