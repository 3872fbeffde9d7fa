from PySide6.QtWidgets import QSizePolicy, QWidget

from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import px
from lstmgui.ui.train.controls import Controls
from lstmgui.ui.train.curves import LossCurves, NormCurves
from lstmgui.ui.train.samples import SamplePanel
from lstmgui.ui.widgets.controls import column, row


class Workspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        loss, norms, samples = LossCurves(context), NormCurves(context), SamplePanel(context)
        for panel in (loss, norms, samples):
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            panel.setMinimumSize(px(300), px(130 if panel is samples else 160))
        self.setLayout(column(Controls(context), (row((loss, 11), (norms, 9)), 3), (samples, 2)))
