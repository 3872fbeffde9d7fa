"""What stands in a form and is not yet applied, carried over when the widgets are built anew."""

from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QSpinBox

from lstmgui.data.settings import Settings
from lstmgui.ui.widgets.controls import Choice

FormField = QLineEdit | QSpinBox | QDoubleSpinBox | Choice


class FormMemory(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._fields: dict[str, FormField] = {}  # by object name
        self._values: dict[str, Any] = {}
        # What the sidebar was showing, and the settings typed over it that wait for Apply.
        self.waiting_settings: tuple[object, Settings] | None = None

    def keep(self, *fields: FormField) -> None:
        """Give new fields what the old ones of the same name held. Set their ranges and options first."""
        for field in fields:
            name = field.objectName()
            self._fields[name] = field
            if name in self._values:
                _enter(field, self._values.pop(name))

    def collect(self) -> None:
        """Read the fields' values. Call it just before the widgets are destroyed."""
        for name, field in self._fields.items():
            self._values[name] = field.text() if isinstance(field, QLineEdit) else field.value()
        self._fields.clear()


def _enter(field: FormField, value: Any) -> None:
    if isinstance(field, QLineEdit):
        field.setText(value)
    elif isinstance(field, Choice):
        field.show_value(value)
        field.activated.emit(field.currentIndex())
    else:
        field.setValue(value)
