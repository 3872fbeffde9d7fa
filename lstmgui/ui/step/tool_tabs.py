"""The tabs below the cell. A tool is imported and built when it is first opened."""

from importlib import import_module

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from lstmgui.i18n import mark, tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.step.tools.link import ToolLink
from lstmgui.ui.theme import font, px
from lstmgui.ui.widgets.controls import column, holding, named, row
from lstmgui.ui.widgets.panel import Panel

LEAST_HEIGHT = 140
TABS = {
    "plots": mark("Plots"),
    "sums": mark("The sums"),
    "inspector": mark("Inspector"),
    "check": mark("Is it right?"),
    "what_if": mark("What if"),
}
# Each tool, and the tab that it is under. One without a tab of its own is opened by a link.
TOOLS = {
    "plots": "plots",
    "gates": "plots",
    "sums": "sums",
    "loop": "sums",
    "flow": "plots",
    "inspector": "inspector",
    "check": "check",
    "what_if": "what_if",
}


class ToolTabs(Panel):
    def __init__(self, context: Context) -> None:
        self._offered = context.shared(Offered)
        super().__init__(context.stepper.changed, self._offered.changed)
        self._context = context
        self._pages: dict[str, QWidget] = {}
        self._shown: tuple[str, bool, bool] | None = None
        self._tabs = named(QTabBar(expanding=False), "step.tools", tr("Tools"))
        self._tabs.setFont(font(12))
        self._tabs.setStyleSheet("QTabBar::tab { padding: 2px 9px }")
        for title in TABS.values():
            self._tabs.addTab(tr(title))
        self._tabs.currentChanged.connect(self._open)
        self._tabs.tabBarClicked.connect(self._click)
        self._links = {
            ToolLink(context, "plots", "‹ " + tr("All plots")): ("gates", "flow"),
            ToolLink(context, "loop", tr("Loop over time") + " ›"): ("sums",),
            ToolLink(context, "sums", "‹ " + tr("The sums")): ("loop",),
        }
        self._heading = holding(row(self._tabs, None, *self._links))
        self._column = column(self._heading, spacing=3)
        self.setLayout(self._column)

    def _open(self, index: int) -> None:
        self._context.stepper.pick(tool=list(TABS)[index])

    def _click(self, index: int) -> None:
        stepper = self._context.stepper
        if index != self._tabs.currentIndex():
            return
        if stepper.tool in TABS or stepper.folded:
            stepper.fold(not stepper.folded)
        else:
            self._open(index)

    def refresh(self) -> None:
        stepper = self._context.stepper
        tool = stepper.tool if stepper.tool in TOOLS else "plots"
        wanted = tool, stepper.folded, self._offered.shows_tabs_over(tool)
        if wanted != self._shown:
            self._shown = wanted
            self._show(*wanted)

    def _show(self, tool: str, folded: bool, with_tabs: bool) -> None:
        with QSignalBlocker(self._tabs):
            self._tabs.setCurrentIndex(list(TABS).index(TOOLS[tool]))
        for link, beside in self._links.items():
            link.setVisible(tool in beside and not folded)
        self._heading.setVisible(with_tabs)
        for name, page in self._pages.items():
            if name != tool:
                page.hide()
        if tool not in self._pages:
            self._pages[tool] = import_module(f"lstmgui.ui.step.tools.{tool}").build(self._context)
            self._pages[tool].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._column.addWidget(self._pages[tool], 1)
        self._pages[tool].setVisible(not folded)
        heading = self._tabs.sizeHint().height() if with_tabs else 0
        self.setMinimumHeight(heading if folded else px(LEAST_HEIGHT))
        self.setMaximumHeight(heading if folded else 10_000)
