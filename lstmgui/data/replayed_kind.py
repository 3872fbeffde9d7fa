"""Data that another program recorded, with the weights that it had then. It can only be stepped through."""

from typing import TYPE_CHECKING, Any, NoReturn

from lstmgui.data.evaluation import Evaluation
from lstmgui.data.kind import Kind
from lstmgui.data.metric import Metric
from lstmgui.data.request import Request
from lstmgui.data.settings import Settings
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report

if TYPE_CHECKING:
    from lstmgui.data.material import Material
    from lstmgui.training.run import Run


class ReplayedKind(Kind):
    """It has nothing to measure, and answers every request to train or predict with its `refusal`."""

    learns = False
    request = Request
    shuffles = False

    def _refuse(self) -> NoReturn:
        raise UserError(tr(self.refusal))

    def defaults(self, material: "Material", base: Settings) -> Settings:
        return base

    def metrics(self, material: "Material") -> tuple[Metric, ...]:
        return ()

    def smaller_batch_note(self, given: Settings) -> NoReturn:
        self._refuse()

    def baselines(self, run: "Run", sampled: Any) -> NoReturn:
        self._refuse()

    def guessing_loss(self, material: "Material") -> NoReturn:
        self._refuse()

    def summary(self, run: "Run", held_out: Evaluation, report: Report) -> NoReturn:
        self._refuse()

    def evaluate(self, run: "Run", material: "Material", settings: Settings) -> NoReturn:
        self._refuse()

    def sample(self, run: "Run", report: Report, quick: bool) -> NoReturn:
        self._refuse()

    def predict(self, run: "Run", request: Any) -> NoReturn:
        self._refuse()

    def example(self, run: "Run", own: Any) -> NoReturn:
        self._refuse()

    def passages(self) -> NoReturn:
        self._refuse()
