"""The row of workspace tabs. A workspace is imported and built when it is first shown."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QScrollArea, QTabBar, QWidget

from lstmgui.i18n import tr
from lstmgui.ui.documents.switcher import Switcher
from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import WORKSPACES, Context
from lstmgui.ui.state.offered import Offered
from lstmgui.ui.theme import font
from lstmgui.ui.widgets.controls import column, named, row, scrolling

MakePage = Callable[[Context], QWidget]


class Workspaces(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._offered = context.shared(Offered)
        self._pages: dict[MakePage, QScrollArea] = {}
        self._tabs = named(QTabBar(expanding=False, usesScrollButtons=False), "workspaces", tr("Workspaces"))
        self._tabs.setFont(font(13, bold=True))
        for title in WORKSPACES.values():
            self._tabs.addTab(tr(title))
        self.offers = row()
        heading = row(self._tabs, None, self.offers, Switcher(context))
        self._column = column(heading, spacing=4)
        self.setLayout(self._column)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click here takes the keys back from any input
        self._tabs.currentChanged.connect(self._choose)
        context.workspace_changed.connect(self._show_current)
        context.session.replaced.connect(self._show_current)
        context.documents.changed.connect(self._offer_cell)
        context.comparison.changed.connect(self._follow_comparison)
        self._offered.changed.connect(self._offer_tabs)
        self._show_current()

    def _offer_cell(self) -> None:
        """The editor has a tab only for those who use it."""
        document = self._context.documents.current
        place = list(WORKSPACES).index("cell")
        is_written = not isinstance(document.run.settings.cell, str)
        in_use = document.draft or (is_written and document.run.material.kind.learns)
        wanted = bool(in_use) or self._context.workspace == "cell"
        has_tab = self._tabs.count() > place
        if wanted != has_tab:
            with QSignalBlocker(self._tabs):
                if wanted:
                    self._tabs.addTab(tr(WORKSPACES["cell"]))
                else:
                    self._tabs.removeTab(place)

    def _offer_tabs(self) -> None:
        """In a lesson's step, the open tab stays to say where the learner is."""
        with QSignalBlocker(self._tabs):
            for place, name in enumerate(list(WORKSPACES)[: self._tabs.count()]):
                is_open = name == self._context.workspace
                self._tabs.setTabVisible(place, is_open or self._offered.shows("workspaces"))
            self._tabs.setCurrentIndex(list(WORKSPACES).index(self._context.workspace))
        self._tabs.setIconSize(self._tabs.iconSize())  # has it lay its tabs out again

    def _follow_comparison(self) -> None:
        if self._context.workspace == "compare" and not self._context.session.run.material.kind.learns:
            self._show_current()

    def _choose(self, index: int) -> None:
        self._context.show(list(WORKSPACES)[index])

    def _show_current(self) -> None:
        name = self._context.workspace
        self._offer_cell()
        self._offer_tabs()
        make_page = _page_for(name, self._context)
        for other, page in self._pages.items():
            if other != make_page:
                if page.isAncestorOf(self.window().focusWidget() or self):
                    self.setFocus()
                page.hide()
        if make_page not in self._pages:
            workspace = make_page(self._context)
            self._pages[make_page] = scrolling(workspace)
            self._column.addWidget(self._pages[make_page], 1)
        if shown := self._pages[make_page].widget():
            named(shown, name, tr(WORKSPACES[name]))  # each time, since one page may serve several
        self._pages[make_page].show()


def _page_for(workspace: str, context: Context) -> MakePage:
    """Data and Generate are each kind's own. One that does not learn has only Data and Step."""
    views = views_of(context.session.run)
    shows_other_runs = workspace == "compare" and context.comparison.stands_alone
    if not (context.session.run.material.kind.learns or workspace in ("data", "step") or shows_other_runs):
        from lstmgui.ui.replayed_views import RefusalPage

        return RefusalPage
    if workspace == "data":
        return views.data_page()
    if workspace == "generate":
        return views.generate_page()
    module = import_module(f"lstmgui.ui.{workspace}.workspace")
    page: MakePage = getattr(module, f"{workspace.title()}Workspace")  # such as StepWorkspace
    return page
