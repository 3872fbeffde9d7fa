from PySide6.QtWidgets import QWidget

from lstmgui.ui.state.context import Context
from lstmgui.ui.step.tools.gate_maps import GateMaps
from lstmgui.ui.step.tools.time_plots import GradientPlot, LossPlot
from lstmgui.ui.widgets.controls import holding, row


def build(context: Context) -> QWidget:
    loss, gradient = LossPlot(context, "step.loss"), GradientPlot(context, "step.gradient")
    return holding(row((loss, 24), (gradient, 24), (GateMaps(context, "step.maps", brief=True), 52)))
