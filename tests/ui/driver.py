"""Uses the window as a person would: by keys, clicks and typing."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QWidget

from lstmgui.ui.state.context import WORKSPACES
from lstmgui.ui.state.document import Document
from lstmgui.ui.state.writer import Writer
from lstmgui.ui.step.tool_tabs import TABS, TOOLS
from lstmgui.ui.step.tools.link import link_to

PATIENCE = 60_000


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.context = qtbot, window, window.context
        self.session, self.stepper = window.context.session, window.context.stepper
        self.documents = window.context.documents
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1366, 748)  # a 1366×768 screen, less a title bar
        window.show()
        self.activate()
        self.settle()

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Wait for background work, but not for training."""
        for _ in range(2):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.until(lambda: self.context.work.idle)

    def find(self, name):
        found = self.window.findChildren(QWidget, name)
        assert found, f"no widget is called {name}"
        return next((widget for widget in found if widget.isVisible()), found[-1])

    def page(self):
        """The workspace on show. A kind of data may have a page of its own for it."""
        return self.find(self.context.workspace)

    def open_run(self, run):
        self.documents.open(Document.of(run))
        self.settle()
        return self.session.document

    def open_file(self, path):
        self.trigger("open")
        self.choose_file(path)

    def go_to(self, iteration):
        self.session.go_to(iteration)
        self.settle()

    def names(self):
        return [self.documents.name_of(each) for each in self.documents.all]

    def pick(self, name, text):
        """From a button's menu, the entry that starts with `text`."""
        menu = self.find(name).menu()
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.isEnabled() and each.text().startswith(text)).trigger()
        self.settle()

    def close(self):
        """Ask the window to close, and wait until it has, or has a question."""
        self.window.close()
        self.until(lambda: self.dialog() or not self.window.isVisible())

    def trigger(self, action):
        self.window.trigger(action)
        self.settle()

    def press(self, keys, times=1):
        self.activate()
        for _ in range(times):
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
            self.settle()

    def click(self, name, at=None):
        widget = self.find(name) if isinstance(name, str) else name
        assert widget.isVisible() and widget.isEnabled(), f"{name} cannot be clicked"
        if at is None:
            widget.click()
        else:
            QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at)
        self.settle()

    def click_tab(self, name, place):
        self.click(name, self.find(name).tabRect(place).center())

    def open_tool(self, tool):
        """By its tab and, if it has none of its own, then by its link."""
        tab = TOOLS[tool]
        if self.stepper.tool != tab or self.stepper.folded:
            self.click_tab("step.tools", list(TABS).index(tab))
        if self.stepper.tool != tool:
            self.click(link_to(tool))

    def reach(self, name):
        """A setting may be behind More."""
        if name.startswith("setting.") and self.find(name).isHidden():
            self.find("setting.more").setChecked(True)
            self.settle()
        return self.find(name)

    def double_click(self, widget, at=None):
        """Through the window, as the system sends it: two clicks, the second of them a double-click."""
        point = self.window.mapFromGlobal(widget.mapToGlobal(at or widget.rect().center()))
        QTest.mouseDClick(self.window.windowHandle(), Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def click_once(self, plot, x, y):
        """Wait until the plot knows that no second click follows."""
        with self.qtbot.waitSignal(plot.clicked_once):
            self.click(plot.viewport(), plot.position_of(x, y))
        self.settle()

    def type(self, name, text, enter=True):
        widget = self.reach(name)
        assert widget.isVisible() and widget.isEnabled(), f"{name} cannot be typed in"
        if widget.window() is self.window:
            self.activate()
        widget.setFocus()
        widget.selectAll()
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        QTest.keyClicks(widget, str(text))
        if enter:
            QTest.keyClick(widget, Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, key):
        choice = self.find(name)
        choice.show_value(key)
        assert choice.value() == key
        choice.activated.emit(choice.currentIndex())
        self.settle()

    def dialog(self, kind=QDialog):
        """The dialog on top, or None."""
        return next((each for each in reversed(self.window.findChildren(kind)) if each.isVisible()), None)

    def answer(self, text=None):
        """Press a button of the message box on top, or its default, and return what the box said."""
        self.settle()
        box = self.dialog(QMessageBox)
        assert box, "no message box is open"
        said = box.text()
        buttons = {each.text().replace("&", ""): each for each in box.buttons()}
        (buttons[text] if text else box.defaultButton()).click()
        self.settle()
        return said

    def choose_file(self, path):
        self.settle()
        dialog = self.dialog(QFileDialog)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def save_as(self, path):
        self.trigger("save-as")
        self.choose_file(path)

    def generate(self):
        self.press("Ctrl+G")
        self.until(lambda: not self.context.shared(Writer).streaming)
        self.settle()
        return self.find("generate.text").toPlainText()

    def train(self, iterations):
        self.context.show("train")
        self.choose("train.unit", "iterations")
        self.type("train.count", iterations, enter=False)
        self.click("train.run")
        self.until(lambda: not self.session.training)
        self.settle()


def every_screen(app):
    for workspace in WORKSPACES:
        app.context.show(workspace)
        for tool in TOOLS if workspace == "step" else [None]:
            app.stepper.pick(tool=tool)
            app.settle()
            yield f"{workspace} {tool or ''}"


def on_screen(widget):
    """What the screen holds now. Unlike `grab`, it paints nothing anew, so stale pixels show."""
    window = widget.window()
    area = QRect(widget.mapTo(window, QPoint()), widget.size())
    return window.screen().grabWindow(window.winId(), *area.getRect()).toImage()


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def is_drawn(plot):
    """Is there colour inside the axes? A blank plot passes every other test."""
    area = plot.mapFromScene(plot.view.sceneBoundingRect()).boundingRect().adjusted(2, 2, -2, -2)
    inside = pixels(plot)[area.top() : area.bottom(), area.left() : area.right()]
    channels = np.stack([(inside >> shift) & 255 for shift in (0, 8, 16)])
    return int((np.ptp(channels, axis=0) > 40).sum()) > 20
