"""Messages, questions and file choosers. None blocks: the answer comes as a call."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QMessageBox, QWidget

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.storage import comparison_file, model_file

Answer = Callable[[], object]
MODEL_SUFFIXES = (model_file.SUFFIX, comparison_file.SUFFIX)
TEXTS = "*.txt *.md *.log *.html *.htm *.epub *.zip *.gz *.json *.jsonl *.tsv *.csv *.xlsx *.xls *.ods"


@runtime_checkable
class HasOpenFiles(Protocol):
    def check_not_open(self, path: Path, own: Sequence[Path]) -> None: ...


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "lstmgui", "", parent=parent.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    box = _box(parent, icon, text)
    box.addButton(tr("OK"), QMessageBox.ButtonRole.AcceptRole)
    present(box)


def attempt(parent: QWidget, action: Answer) -> None:
    """Do it, or say why it cannot be done."""
    try:
        action()
    except UserError as error:
        tell(parent, str(error))


def ask(
    parent: QWidget,
    text: str,
    answers: Mapping[str, Answer],
    cancelled: Answer | None = None,
    cancel_text: str = "",
    closed: Answer | None = None,
) -> None:
    """One button for each answer, the first the default, and Cancel. `closed` comes before any of them."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    window = parent.window()
    buttons = [box.addButton(title, QMessageBox.ButtonRole.AcceptRole) for title in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton(cancel_text or tr("Cancel"), QMessageBox.ButtonRole.RejectRole))

    def answered() -> None:
        if closed:
            closed()
        actions = dict(zip(buttons, answers.values(), strict=True))
        if action := next((actions[each] for each in buttons if each is box.clickedButton()), cancelled):
            attempt(window, action)

    box.finished.connect(answered)
    present(box)


def any_file() -> str:
    return tr("All files") + " (*)"


def text_filters() -> list[str]:
    return [tr("Texts") + f" ({TEXTS})", any_file()]


def choose_file(
    parent: QWidget,
    title: str,
    filters: list[str],
    chosen: Callable[[Path], object],
    save_as: Path | None = None,
    option: QWidget | None = None,
    adding: bool = False,
    several: Callable[[list[Path]], object] | None = None,
    own: Sequence[Path] = (),
) -> None:
    """To open a file or, given a suggestion in `save_as`, to write one. Filters look like "Text (*.txt)".

    With no filters it chooses a folder. `several` lets more than one be chosen, and then gets them.
    Nothing may replace a file that the window has open, unless that is among the writer's `own`.
    """
    window = parent.window()
    dialog = QFileDialog(window, title)
    if option:  # the system's own chooser has no room for one
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
        grid = dialog.layout()
        assert isinstance(grid, QGridLayout)
        grid.addWidget(option, grid.rowCount(), 1)
    dialog.setStyleSheet("QToolButton { padding: 2px }")  # the usual padding hides their icons
    # Qt's own Japanese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of type:"))
    dialog.setNameFilters(filters)
    modes = QFileDialog.FileMode
    if several:
        existing = modes.ExistingFiles
    elif filters:
        existing = modes.ExistingFile
    else:
        existing = modes.Directory
    dialog.setFileMode(modes.AnyFile if save_as else existing)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, adding)  # which replaces nothing
        dialog.setDefaultSuffix(save_as.suffix)
        dialog.selectFile(str(save_as))

    def accepted() -> object:
        paths = [*map(Path, dialog.selectedFiles())]
        if save_as and paths[0].suffix.lower() in set(MODEL_SUFFIXES) - {save_as.suffix}:
            message = tr(
                "{name} would look like a saved model, which it is not. End the name in {suffix}.",
                name=paths[0].name,
                suffix=save_as.suffix,
            )
            raise UserError(message)
        if save_as and not adding:
            _check_not_open(window, paths[0], own)
        return several(paths) if several and len(paths) > 1 else chosen(paths[0])

    dialog.accepted.connect(lambda: attempt(window, accepted))
    present(dialog)


def _check_not_open(widget: QWidget | None, path: Path, own: Sequence[Path]) -> None:
    """The chooser may belong to a dialog, and it is the main window that knows."""
    while widget:
        if isinstance(widget, HasOpenFiles):
            widget.check_not_open(path, own)
        widget = widget.parentWidget()
