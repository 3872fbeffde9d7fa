"""The main window: it puts the parts together, and builds them anew when the appearance changes."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMainWindow, QMenuBar, QMessageBox, QWidget

from lstmgui.i18n import tr
from lstmgui.ui.actions import IN_LESSON, MENUS
from lstmgui.ui.appearance import Appearance
from lstmgui.ui.corpora.corpora import Corpora
from lstmgui.ui.crash.watch import CrashWatch
from lstmgui.ui.documents import paths
from lstmgui.ui.documents.autosaver import Autosaver
from lstmgui.ui.documents.closer import Closer
from lstmgui.ui.documents.exporter import Exporter
from lstmgui.ui.documents.opener import Opener
from lstmgui.ui.documents.recovery import Recovery
from lstmgui.ui.documents.reopening import LastSession, ReopenOffer
from lstmgui.ui.documents.saver import Saver
from lstmgui.ui.lessons.offer import TourOffer
from lstmgui.ui.menus import Menus
from lstmgui.ui.panels.area import PanelArea
from lstmgui.ui.panels.pointer import Pointer
from lstmgui.ui.sidebar.sidebar import Sidebar
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.form_memory import FormMemory
from lstmgui.ui.state.preferences import Preferences
from lstmgui.ui.state.starter import starter_document
from lstmgui.ui.status import StatusBar
from lstmgui.ui.theme import styled_afterwards
from lstmgui.ui.toolbar import Toolbar
from lstmgui.ui.transport import Transport
from lstmgui.ui.widgets import dialogs
from lstmgui.ui.widgets.controls import holding, row
from lstmgui.ui.workspaces import Workspaces

if TYPE_CHECKING:
    from lstmgui.ui.lessons.tutor import Tutor


class MainWindow(QMainWindow):
    appearance: Appearance
    context: Context
    opener: Opener
    saver: Saver
    exporter: Exporter
    corpora: Corpora
    transport: Transport
    panels: PanelArea

    def __init__(self, language: str | None = None) -> None:
        super().__init__()
        preferences = Preferences()
        self.appearance = Appearance(self, preferences, language)
        self.context = context = Context(starter_document(), preferences, self)
        self.opener = context.shared(Opener)
        self.saver = context.shared(Saver)
        self.exporter = context.shared(Exporter)
        self.corpora = context.shared(Corpora)
        self._closer = context.shared(Closer)
        self.autosaver = context.shared(Autosaver)
        context.shared(LastSession)
        self.transport = Transport(self.context)
        self.menus = Menus(self)
        self._sidebar_wanted = {False: True, True: False}  # by whether we are presenting
        self._pointer = Pointer(context, lambda: self.panels)
        self._toolbar: Toolbar | None = None
        self._tabbed_to: QWidget | None = None
        self._tutor: Tutor | None = None
        self._may_close = self._welcomed = False

        session = self.context.session
        context.documents.changed.connect(self._show_title)
        session.halted.connect(self.transport.open_at_halt)
        session.problem.connect(self._tell)
        self.context.work.failed.connect(self._tell)
        self.context.requested.connect(self.trigger)
        self.appearance.changed.connect(context.follow_language)
        self.appearance.changed.connect(self._build)
        QApplication.instance().focusChanged.connect(self._share_keys)  # type: ignore[union-attr]
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(min(room.width(), 1480), min(room.height(), 900))
        if room.height() < 900:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        with styled_afterwards():
            self._build()

    def _build(self) -> None:
        presenting = self.appearance.presenting
        self.menus.retranslate()
        if self._toolbar:
            self.panels.close_down()
            self.context.shared(FormMemory).collect()
        bar = QMenuBar()
        self.menus.fill(bar, MENUS)
        self.setMenuBar(bar)
        bar.setVisible(not presenting)
        self.setStatusBar(StatusBar(self.context))
        for old in (self._toolbar, self.takeCentralWidget()):
            if old:
                old.hide()
                old.setParent(None)
                old.deleteLater()
        self._toolbar = Toolbar(self.context, self.menus.actions, presenting)
        self.addToolBar(self._toolbar)
        self._sidebar = Sidebar(self.context, self.menus)
        workspaces = Workspaces(self.context)
        self._workspaces = workspaces
        self._offer = holding(row(ReopenOffer(self.context), TourOffer(self.context)))
        workspaces.offers.addWidget(self._offer)
        self._lessons: QWidget | None = None
        self.panels = PanelArea(self.context, self._sidebar, workspaces)
        self.panels.changed.connect(self._offer_escape)
        self._offer_escape()
        self._row = layout = row((self.panels, 1))
        layout.setContentsMargins(6, 4, 6, 0)
        self.setCentralWidget(holding(layout))
        self._arrange()
        workspaces.setFocus()
        self._show_title()

    def _arrange(self) -> None:
        """The settings and the lessons take turns beside the workspace."""
        if self.learning and not self._lessons:
            from lstmgui.ui.lessons.panel import LessonPanel

            self._lessons = LessonPanel(self.tutor, self.context, self.panels)
            self._row.addWidget(self._lessons)
        offering = self._welcomed and not (self.learning or self.appearance.presenting)
        for part, shown in (
            (self._sidebar, self.sidebar_shown),
            (self._lessons, self.learning),
            (self._offer, offering),
        ):
            if part and not shown and part.isAncestorOf(self.focusWidget() or self):
                self._workspaces.setFocus()
            if part:
                part.setVisible(shown)
        for name in IN_LESSON:
            self.menus.actions[name].setEnabled(self.learning and self.tutor.lesson is not None)

    @property
    def tutor(self) -> "Tutor":
        """The lessons are imported only when asked for, to keep the launch quick."""
        if self._tutor is None:
            from lstmgui.ui.lessons.tutor import Tutor

            self._tutor = self.context.shared(Tutor)
            self._tutor.changed.connect(self._arrange)
        return self._tutor

    @property
    def learning(self) -> bool:
        return self._tutor is not None and self._tutor.shown

    def welcome(self, path: Path | None) -> None:
        """Once the window is up: open what was asked for, and offer what a crash left."""
        self.context.shared(CrashWatch)
        self._welcomed = True
        self._arrange()
        recovery = self.context.shared(Recovery)
        if path:
            self.opener.open_path(path, then=recovery.offer)
        else:
            recovery.offer()

    def trigger(self, name: str) -> None:
        self.menus.actions[name].trigger()

    @property
    def sidebar_shown(self) -> bool:
        return self.tutor.sidebar if self.learning else self._sidebar_wanted[self.appearance.presenting]

    def toggle_sidebar(self) -> None:
        if self.learning:
            self.tutor.sidebar ^= True
        else:
            self._sidebar_wanted[self.appearance.presenting] ^= True
        self._arrange()

    def present(self, presenting: bool) -> None:
        """Large type leaves the cell less room, not more, so the plots below it make way."""
        stepper = self.context.stepper
        if not (self.learning and self.tutor.lesson):  # a lesson's step decides that for itself
            stepper.fold(presenting and stepper.tool == "plots" and not self.panels.enlarged)
        self.appearance.present(presenting)

    def _offer_escape(self) -> None:
        self.menus.actions["escape"].setEnabled(self.appearance.presenting or bool(self.panels.enlarged))

    def escape(self) -> None:
        if self.panels.enlarged:
            self.panels.restore()
        else:
            self.present(False)

    def turn_page(self, direction: int) -> None:
        """What a clicker's two buttons do."""
        if self.learning and self.tutor.lesson:
            if direction > 0:
                self.tutor.advance()
            else:
                self.tutor.back()
        else:
            self.transport.step(direction)

    def generate(self) -> None:
        from lstmgui.ui.state.writer import Writer

        self.context.show("generate")
        if self.context.session.run.material.kind.learns:  # or else the page says why not
            self.context.shared(Writer).toggle()

    def reset_weights(self) -> None:
        run = self.context.session.run
        self.context.session.start_anew(run.settings, run.material)

    def check_not_open(self, path: Path, own: Sequence[Path]) -> None:
        """Every chooser of a file to write asks here."""
        open_now = paths.open_paths(self.context)
        if self._tutor and self._tutor.path:
            open_now.append(self._tutor.path)
        paths.check_not_open(path, open_now, own)

    def close_document(self) -> None:
        self._closer.close([self.context.documents.current])

    def open_tool(self, name: str) -> None:
        """Rarely used tools are imported only when asked for, to keep the launch quick."""
        import_module(f"lstmgui.ui.{name}.dialog").open_dialog(self.context)

    def about(self) -> None:
        from importlib import metadata

        try:
            version = metadata.version("lstmgui")
        except metadata.PackageNotFoundError:  # run from a checkout
            version = ""
        text = tr(
            "A debugger for backpropagation through time, for readers of Deep Learning from Scratch 2. "
            "The built-in stories are model-written."
        )
        dialogs.tell(self, f"lstmgui {version}\n\n{text}", QMessageBox.Icon.Information)

    def _tell(self, text: str) -> None:
        dialogs.tell(self, text)

    def _show_title(self) -> None:
        documents = self.context.documents
        self.setWindowTitle(f"{documents.name_of(documents.current).replace('[*]', '[*][*]')}[*] – lstmgui")
        if (unsaved := any(each.unsaved for each in documents.all)) != self.isWindowModified():
            self.setWindowModified(unsaved)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        old = self.focusWidget()
        if old and old is not self._tabbed_to and not (old.isEnabled() and old.isVisible()):
            self._workspaces.setFocus()  # not Tab, but a clicked button going away: the keys are for stepping
            return True
        moved = super().focusNextPrevChild(forwards)
        passed = set()
        reached = self.focusWidget()
        while self.panels.covers(reached) and reached not in passed:
            passed.add(reached)
            super().focusNextPrevChild(forwards)
            reached = self.focusWidget()
        self._tabbed_to = self.focusWidget()
        self.menus.yield_stepping_keys(True)
        return moved

    def _share_keys(self, old: QWidget | None, new: QWidget | None) -> None:
        self.menus.yield_stepping_keys(
            isinstance(new, QAbstractItemView) or (new is self._tabbed_to is not None)
        )

    def showEvent(self, event: object) -> None:
        self.windowHandle().installEventFilter(self._pointer)

    def mousePressEvent(self, event: object) -> None:
        self._tabbed_to = None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dialogs.attempt(self, lambda: self.opener.open_dropped(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self._closer.close(None, then=self._close_soon)
        if self._may_close:
            self.context.close()
        event.setAccepted(self._may_close)

    def _close_soon(self) -> None:
        """A window cannot be closed from within its own close event."""
        self._may_close = True
        self.context.close()
        QTimer.singleShot(0, self, self.close)

    def close_without_asking(self) -> None:
        """Unsaved work is left for the next launch to offer."""
        self.autosaver.write_now()
        self._may_close = True
        self.close()
