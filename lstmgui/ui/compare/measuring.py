"""Measuring the runs beside the window, and only now and then while they train."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from lstmgui.analysis.measures import for_each
from lstmgui.errors import UserError
from lstmgui.progress import Report
from lstmgui.training.run import Run
from lstmgui.ui.state.comparison import Comparison
from lstmgui.ui.state.work import Work, Worker
from lstmgui.ui.widgets.panel import Panel

Measure = Callable[[Run, Report], Any]
REST_SECONDS = 1.0
REST_FACTOR = 5  # rest this many times as long as the measuring took


class Measuring(QObject):
    def __init__(
        self, comparison: Comparison, work: Work, measure: Measure, panel: Panel, quick: Measure | None = None
    ) -> None:
        """`quick` stands in for `measure` while the runs train."""
        super().__init__(panel)
        self._comparison = comparison
        self._panel = panel
        self._measure = measure
        self._quick = quick or measure
        self._used = measure  # on the runs in `_asked`
        self._worker = Worker(work, self)
        self._run_set: object = None
        self._asked: tuple[Run, ...] = ()
        self._began = self._due = 0.0
        self.results: list[Any] = []  # one for each run, or none yet
        self.iteration = 0
        self.problem = ""
        self.level = True  # all that can train had got equally far

    def keep_up(self) -> None:
        """Call from the panel's `refresh`; the panel is invalidated when there are new results."""
        comparison = self._comparison
        runs = self._comparison.runs
        measure = self._quick if comparison.running else self._measure
        if comparison.run_set is not self._run_set:
            self._worker.cancel()
            self._run_set = comparison.run_set
            self._asked = ()
            self.results = []
            self.problem = ""
            self._due = 0
        resting = comparison.running and (self._worker.busy or time.monotonic() < self._due)
        if runs and (runs, measure) != (self._asked, self._used) and not resting:
            self._asked = runs
            self._used = measure
            self._began = time.monotonic()
            self._worker.start(
                lambda report: for_each(measure, runs, report), self._take, failed=self._fail, patience=0
            )

    def _take(self, results: list[Any]) -> None:
        now = time.monotonic()
        self._due = now + max(REST_SECONDS, REST_FACTOR * (now - self._began))
        self.results = results
        self.problem = ""
        self.iteration = max(run.iteration for run in self._asked)
        sound = [each for each in self._comparison.documents if not each.overflowed]
        self.level = len({each.latest.iteration for each in sound}) <= 1
        self._panel.invalidate()

    def _fail(self, error: UserError) -> None:
        self.results = []
        self.problem = str(error)
        self._panel.invalidate()
