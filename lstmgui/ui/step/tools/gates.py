from PySide6.QtWidgets import QWidget

from lstmgui.ui.state.context import Context
from lstmgui.ui.step.tools.gate_maps import GateMaps


def build(context: Context) -> QWidget:
    return GateMaps(context, "step.gates")
