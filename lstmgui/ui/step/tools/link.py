from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import colours, font
from lstmgui.ui.widgets.controls import named


def link_to(tool: str) -> str:
    """The name of the link that opens a tool from another under the same tab."""
    return f"step.open.{tool}"


class ToolLink(QPushButton):
    """It opens a tool in the place of the one on show."""

    def __init__(self, context: Context, tool: str, text: str, tip: str = "") -> None:
        super().__init__(text)
        named(self, link_to(tool), text.strip("‹› "), tip).setProperty("quiet", True)
        self.setFont(font(11))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setStyleSheet(f"QPushButton {{ color: {colours().forward}; padding: 0 3px }}")
        self.clicked.connect(lambda: context.stepper.pick(tool=tool))
