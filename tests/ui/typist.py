"""The moves of someone who also types wherever they can, and changes theme, zoom and language."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QWidget

from lstmgui.equations.cell_file import as_toml, example
from lstmgui.ui.state.context import WORKSPACES
from lstmgui.ui.step.tool_tabs import TOOLS
from tests.lessons.learner import Learner
from tests.ui.ledger import CellWords, Comment, LostWork, Typing
from tests.ui.user import User

SCREENS = [(each, None) for each in WORKSPACES] + [("step", tool) for tool in TOOLS]
# Each ends in English, which is what the other moves read.
APPEARANCES = [
    ("theme.dark",),
    ("theme.light",),
    ("zoom-out",),
    ("zoom-reset",),
    ("present", "present"),
    ("language.ja", "language.en"),
]
# Typing in these starts other runs.
NOT_FORMS = ("setting.", "compare.0", "compare.1", "compare.2", "compare.3")


def show_screen(app, workspace, tool):
    app.context.show(workspace)
    app.stepper.pick(tool=tool)
    app.settle()


def fields_of(parent):
    """Found and not listed, so that a new field is walked too."""
    found = (each for each in parent.findChildren(QWidget) if each.objectName())
    return [
        each
        for each in found
        if isinstance(each, QLineEdit | QPlainTextEdit | QAbstractSpinBox)
        and not (each.isReadOnly() or isinstance(each.parent(), QAbstractSpinBox))
    ]


def text_of(field):
    return field.toPlainText() if isinstance(field, QPlainTextEdit) else field.text()


def type_at_end(field, words):
    if isinstance(field, QPlainTextEdit):
        field.moveCursor(QTextCursor.MoveOperation.End)
    else:
        field.end(False)
    QTest.keyClicks(field, words)


def alter(field):
    if isinstance(field, QAbstractSpinBox):
        field.stepUp()
    else:
        type_at_end(field, " #a")


class Typist(User):
    def change_appearance(self):
        for action in self.random.choice(APPEARANCES):
            self.app.trigger(action)

    def type_and_leave(self):
        app, words = self.app, f"Line {next(self.numbers)} of my own. "
        app.trigger("type-text")
        app.find("typing.text").appendPlainText(words * 8)
        self.ledger.note(Typing(words))
        if self.random.random() < 0.5:
            QTest.keyClick(app.dialog(), Qt.Key.Key_Escape)
        else:
            app.click("typing.ok")
            app.click("preview.cancel")

    def paste_text(self):
        words = f"Line {next(self.numbers)} of my own. "
        QApplication.clipboard().setText(words * 8)
        self.app.trigger("paste-text")
        self.app.click("preview.ok")
        self.ledger.note(Typing(words))

    def write_in_cell(self, name=None):
        """A comment, which any of the editor's fields can take."""
        app, words = self.app, f"#{next(self.numbers)}w"
        app.trigger("write-cell")
        field = app.find(name) if name else self.random.choice(fields_of(app.page()))
        type_at_end(field, f" {words}")
        if words in text_of(field):  # a title may be full
            self.ledger.note(CellWords(words))

    def open_cell(self):
        number = next(self.numbers)
        comment = Comment(f"# Note {number}.", self.folder / f"{number}.toml")
        comment.path.write_text(f"{comment.words}\n{as_toml(example('coupled'))}")
        self.ledger.comments.append(comment)
        self.app.open_file(comment.path)

    def use_cell(self):
        self.app.trigger("write-cell")
        if self.app.session.run.material.complete and self.app.find("cell.use").isEnabled():
            self.app.click("cell.use")

    def replace_lines_and_undo(self):
        self.write_in_cell("cell.backward.lines")
        self.app.click(self.random.choice(["cell.backward.derive", "cell.backward.clear"]))
        self._undo_later("cell.backward.lines")

    def let_lesson_write_and_undo(self):
        learner = Learner(self.app)
        learner.open("09-building")
        self.write_in_cell("cell.forward.lines")
        self.app.window.turn_page(1)
        learner.wait()
        self._undo_later("cell.forward.lines")
        learner.click("lesson.close")

    def _undo_later(self, name):
        self.change_appearance()
        QTest.keyClick(self.app.find(name), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)

    def fill_in_forms(self, everywhere=False):
        """What is typed there is no work to be saved, but new widgets must show it again."""
        app = self.app
        screens = SCREENS if everywhere else [self.random.choice(SCREENS)]
        typed_in = set()
        for screen in screens:
            show_screen(app, *screen)
            for field in fields_of(app.page()):
                if field not in typed_in and not field.objectName().startswith(NOT_FORMS):
                    alter(field)
                    typed_in.add(field)
        if app.session.run.iteration:  # so that the change waits to be applied
            app.type("setting.H", app.session.run.settings.H + 1)
        before = self._contents(screens)
        app.context.show("data")
        self.change_appearance()
        after = self._contents(screens)
        if lost := {name: text for name, text in before.items() if after.get(name, text) != text}:
            raise LostWork(f"{lost} after {', '.join(self.moves)}")
        app.context.show("data")

    def _contents(self, screens):
        contents = {"setting.H": self.app.find("setting.H").text()}
        for screen in screens:
            show_screen(self.app, *screen)
            contents |= {each.objectName(): text_of(each) for each in fields_of(self.app.page())}
        return contents
