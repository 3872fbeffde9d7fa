"""The live plots. The gradient and the gates each open into a closer look."""

from PySide6.QtWidgets import QWidget

from lstmgui.i18n import tr
from lstmgui.ui.state.context import Context
from lstmgui.ui.step.tools.gate_maps import GateMaps
from lstmgui.ui.step.tools.link import ToolLink
from lstmgui.ui.step.tools.time_plots import GradientPlot, LossPlot
from lstmgui.ui.widgets.controls import holding, row


def build(context: Context) -> QWidget:
    loss = LossPlot(context, "step.loss")
    gradient = GradientPlot(context, "step.gradient")
    maps = GateMaps(context, "step.maps", brief=True)
    tip = tr("Follow one loss's gradient back through time.")
    gradient.figure.add_to_heading(ToolLink(context, "flow", tr("Flow") + " ›", tip))
    tip = tr("Larger maps, with the cell's states.")
    maps.figure.add_to_heading(ToolLink(context, "gates", tr("States") + " ›", tip))
    return holding(row((loss, 23), (gradient, 27), (maps, 50)))
