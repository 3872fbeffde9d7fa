"""The tabs below the cell. A tool is imported and built when it is first opened."""

from importlib import import_module

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from lstmgui.i18n import mark, tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import column, named, row
from lstmgui.ui.widgets.panel import Panel

LEAST_HEIGHT = 140
TOOLS = {
    "plots": mark("Plots"),
    "gates": mark("Gates"),
    "sums": mark("The sums"),
    "loop": mark("Loop over time"),
    "flow": mark("Gradient flow"),
    "inspector": mark("Inspector"),
    "check": mark("Is it right?"),
    "what_if": mark("What if"),
}


class ToolTabs(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context.stepper.changed)
        self._context = context
        self._pages: dict[str, QWidget] = {}
        self._tabs = named(QTabBar(expanding=False), "step.tools", tr("Tools"))
        self._tabs.setFont(font(12))
        self._tabs.setStyleSheet("QTabBar::tab { padding: 2px 9px }")
        for title in TOOLS.values():
            self._tabs.addTab(tr(title))
        self._tabs.currentChanged.connect(lambda index: context.stepper.pick(tool=list(TOOLS)[index]))
        self._tabs.tabBarClicked.connect(self._click)
        self._column = column(row(self._tabs, None), spacing=3)
        self.setLayout(self._column)

    def _click(self, index: int) -> None:
        if index == self._tabs.currentIndex():
            self._context.stepper.fold(not self._context.stepper.folded)

    def refresh(self) -> None:
        tool = self._context.stepper.tool if self._context.stepper.tool in TOOLS else "plots"
        with QSignalBlocker(self._tabs):
            self._tabs.setCurrentIndex(list(TOOLS).index(tool))
        gated = self._context.session.run.model.cell.gated
        title, place = tr(TOOLS["gates"]) if gated else tr("Hidden state"), list(TOOLS).index("gates")
        if self._tabs.tabText(place) != title:
            self._tabs.setTabText(place, title)
        for name, page in self._pages.items():
            if name != tool:
                page.hide()
        if tool not in self._pages:
            self._pages[tool] = import_module(f"lstmgui.ui.step.tools.{tool}").build(self._context)
            self._pages[tool].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._column.addWidget(self._pages[tool], 1)
        folded = self._context.stepper.folded
        self._pages[tool].setVisible(not folded)
        self.setMinimumHeight(self._tabs.sizeHint().height() if folded else px(LEAST_HEIGHT))
        self.setMaximumHeight(self.minimumHeight() if folded else 10_000)
