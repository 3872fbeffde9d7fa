"""Writing the run on show in other programs' formats."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report
from lstmgui.stepping.trace import record, typed_input
from lstmgui.storage.exports import export_histories, export_history, export_trace
from lstmgui.storage.pytorch import export_pytorch
from lstmgui.training.memory import check_memory
from lstmgui.training.run import Run
from lstmgui.ui.documents import paths
from lstmgui.ui.state.context import Context
from lstmgui.ui.state.work import Worker
from lstmgui.ui.widgets import dialogs


class Exporter(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._session = context.session
        self._workers: list[Worker] = []

    def pytorch(self) -> None:
        self._session.run.material.kind.check_learns()
        self._export(
            tr("Weights for PyTorch"), ".safetensors", lambda path, run, _: export_pytorch(path, run)
        )

    def history(self) -> None:
        """All that the curves show, also after a rewind."""
        comparison = self._context.comparison
        compared = dict(zip(comparison.labels, comparison.runs, strict=False))
        in_compare = self._context.workspace == "compare"
        latest = self._session.document.latest
        if not any(len(run.state.history) for run in (compared.values() if in_compare else [latest])):
            raise UserError(tr("There is no history yet. Train first."))

        def write(path: Path, *_: object) -> None:
            if in_compare:
                export_histories(path, compared)
            else:
                export_history(path, latest)

        self._export(tr("History"), "-history.csv", write)

    def forecasts(self, write: Callable[[Path, Run, Report], None] | None = None) -> None:
        """As the kind of data writes them, unless a page has chosen otherwise."""
        kind = self._session.run.material.kind
        if not kind.writes_predictions:
            raise UserError(tr("Only a model of a series has forecasts. Open a table first."))
        self._export(tr("Forecasts"), "-forecasts.csv", write or kind.export_predictions)

    def trace(self) -> None:
        """The iteration, or the typed input, as the model computes it, without any what-if."""
        run = self._session.run
        own = typed_input(run, self._context.stepper.typed)
        if not own:
            run.batch()  # raises if the text is missing
        check_memory(run.settings, run.material, stepping=True)

        def write(path: Path, run: Run, report: Report) -> None:
            export_trace(path, record(run, report=report, own=own))

        ending = "-input.npz" if own else f"-iteration-{run.iteration + 1}.npz"
        self._export(tr("This iteration"), ending, write)

    def _export(self, title: str, ending: str, write: Callable[[Path, Run, Report], None]) -> None:
        run = self._session.run
        suggestion = paths.suggestion(self._session.document, ending)

        def chosen(path: Path) -> None:
            self._free_worker().start(
                lambda report: write(path, run, report),
                lambda _: self._session.notice.emit(tr("Exported {name}.", name=path.name)),
                tr("Saving {name}", name=path.name),
            )

        filters = [f"{title} (*{suggestion.suffix})"]
        dialogs.choose_file(self._context.window, tr("Export"), filters, chosen, suggestion)

    def _free_worker(self) -> Worker:
        """One export must not cancel another."""
        if all(worker.busy for worker in self._workers):
            self._workers.append(Worker(self._context.work, self))
        return next(worker for worker in self._workers if not worker.busy)
