"""A place for whichever widget the data on show calls for."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from lstmgui.ui.widgets.controls import column

Shown = TypeVar("Shown", bound=QWidget)


class OneOf(QWidget, Generic[Shown]):
    """Shows one of several widgets. Each is made when first needed, and hidden while another shows."""

    def __init__(self) -> None:
        super().__init__()
        self._made: dict[object, Shown] = {}
        self._column = column()
        self.setLayout(self._column)

    def show_one(self, make: Callable[..., Shown], *arguments: object) -> Shown:
        for other, widget in self._made.items():
            if other is not make:
                widget.hide()
        if make not in self._made:
            self._made[make] = make(*arguments)
            self._column.addWidget(self._made[make], 1)
        self._made[make].show()
        return self._made[make]
