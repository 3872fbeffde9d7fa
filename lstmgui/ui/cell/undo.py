"""The editor's undo, which has to outlast the widgets that a change of theme or zoom throws away."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from lstmgui.ui.cell.lines_edit import LinesEdit

Field = LinesEdit | QLineEdit


def show_versions(field: Field, versions: Sequence[str]) -> None:
    """The last of them, from which undo leads back through the others."""
    changes = [new for old, new in pairwise(versions) if new != old]
    with QSignalBlocker(field):
        if isinstance(field, LinesEdit):
            field.setPlainText(versions[0])
            for text in changes:
                field.replace_all(text)
        else:
            field.setText(versions[0])
            for text in changes:
                field.selectAll()
                field.insert(text)


def wipes_out_text(old: str, new: str) -> bool:
    """Does this edit take away more than one key could?"""
    start = _same_at_start(old, new)
    end = _same_at_start(old[start:][::-1], new[start:][::-1])
    return len(old) - start - end > 1


def _same_at_start(one: str, other: str) -> int:
    for count, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return count
    return min(len(one), len(other))
