from PySide6.QtWidgets import QSizePolicy, QWidget

from lstmgui.ui.kind_views import views_of
from lstmgui.ui.state.context import Context
from lstmgui.ui.theme import px
from lstmgui.ui.train.controls import Controls
from lstmgui.ui.train.curves import LossCurves, NormCurves
from lstmgui.ui.train.samples import SamplePanel
from lstmgui.ui.widgets.controls import column, row


class TrainWorkspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        loss = LossCurves(context)
        norms = NormCurves(context)
        samples = SamplePanel(context)
        for panel in (loss, norms, samples):
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            panel.setMinimumSize(px(300), px(130 if panel is samples else 160))
        samples.sampled.connect(loss.invalidate)
        self._session = context.session
        self._column = column(Controls(context), row((loss, 11), (norms, 9)), samples)
        self.setLayout(self._column)
        context.session.replaced.connect(self._share_height)
        self._share_height()

    def _share_height(self) -> None:
        for place, stretch in enumerate(views_of(self._session.run).train_heights, 1):
            self._column.setStretch(place, stretch)
