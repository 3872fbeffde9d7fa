"""Takes a lesson in the real window, doing each task as its text asks."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from lstmgui.equations.cell_file import lines_of
from lstmgui.lessons.loading import builtin_lessons, load_heading
from lstmgui.lessons.places import WORKSPACES
from lstmgui.ui.lessons.parts import spoken


class Learner:
    def __init__(self, app):
        self.app, self.tutor = app, app.window.tutor

    def wait(self):
        tutor = self.tutor
        for _ in range(2):
            self.app.until(lambda: not (tutor.busy or tutor.stage.training or tutor.stage.writer.streaming))
            self.app.settle()

    def click(self, name):
        self.app.click(name)
        self.wait()

    def press(self, keys):
        self.app.press(keys)
        self.wait()

    def open(self, key, index=0):
        self.tutor.open_builtin(key, index)
        self.wait()

    def choose(self, key):
        """From the list, opening its chapter first."""
        if not self.app.find(f"lessons.{key}").isVisible():
            self.click(f"lessons.chapter.{load_heading(builtin_lessons()[key]).chapter or 0}")
        self.click(f"lessons.{key}")

    def says(self, part):
        """The text of one part of the panel, or None if it is not on show."""
        widget = self.app.window.findChild(QLabel, f"lesson.{part}")
        return spoken(widget.text()) if widget.isVisible() else None

    def do_task(self):
        app, step = self.app, self.tutor.step
        task, after = step.task, step.after
        for name, value in vars(after.run.settings).items():
            if value != getattr(step.scene.run.settings, name):
                app.type(f"setting.{name}", value)
        for name in task.writes:
            box = step.task_point if name == "prompt" else f"generate.{name}"
            app.type(box, getattr(after.writing, name))
        if "workspace" in task.shows:
            app.click_tab("workspaces", WORKSPACES.index(after.view.workspace))
        if "tool" in task.shows:
            app.open_tool(after.view.tool)
        for place, slider in enumerate(step.sliders):
            if slider.goal is not None:
                self.slide(f"slider.{place}", (slider.goal - slider.low) / (slider.high - slider.low))
        if task.edit:
            self.write(lines_of(task.edit))
        if task.answer:
            app.type("lesson.answer", f"{self.tutor.findings.values[task.answer]:.3g}")
        elif "operation" in task.shows:
            self._step_to(after.view)
        if task.trains or task.press:
            app.click(step.task_point)
        self.wait()

    def slide(self, name, share):
        """Drags a slider's handle to this share of its track."""
        slider = self.app.find(f"lesson.{name}")
        assert slider.isVisible()
        half = slider.height() / 2

        def point(along):
            return QPoint(round(half + along * (slider.width() - 2 * half)), round(half))

        QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=point(slider.value() / slider.maximum()))
        QTest.mouseMove(slider, point(share))
        QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=point(share))
        self.wait()

    def write(self, wanted):
        """Types each line that the editor lacks, over the one of that name or else above the next."""
        for part in ("forward", "backward"):
            editor = self.app.find(f"cell.{part}.lines")
            for number, line in enumerate(getattr(wanted, part).splitlines(), 1):
                present = editor.text.split("\n")[number - 1]
                if present != line:
                    editor.setFocus()
                    editor.go_to(number)
                    editor.moveCursor(QTextCursor.MoveOperation.StartOfBlock)
                    if present.split("=")[0] != line.split("=")[0]:
                        QTest.keyClick(editor, Qt.Key.Key_Return)
                        QTest.keyClick(editor, Qt.Key.Key_Up)
                    QTest.keyClick(editor, Qt.Key.Key_End, Qt.KeyboardModifier.ShiftModifier)
                    editor.insertPlainText(line)

    def _step_to(self, view):
        app, step = self.app, self.tutor.step
        if step.task_point.startswith("step.stage."):
            app.click(step.task_point)
        else:
            for _ in range(presses(str(step.task.words))):
                app.press("End" if "End" in str(step.task.words) else "Right")
        assert app.stepper.cursor.index == view.index_in(app.stepper.schedule)


def presses(words):
    """How often a task's text says to press the key."""
    counts = {"twice": 2, "three times": 3, "four times": 4, "five times": 5} | {
        f"{k} 回": k for k in range(2, 6)
    }
    return next((count for said, count in counts.items() if said in words), 1)
