"""A kind's part of Compare: a picture of what one run makes of its data."""

from typing import Any

from PySide6.QtWidgets import QWidget

from lstmgui.training.run import Run
from lstmgui.ui.state.context import Context


class ComparedPicture(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()

    def show_sample(self, run: Run, sampled: Any, title: str) -> None:
        """`sampled` is what the kind's `sample` gave, and `title` names the run."""
        raise NotImplementedError
