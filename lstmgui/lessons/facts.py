"""The live model as a lesson sees it, with the costly results kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

from lstmgui.data.writing import Writing
from lstmgui.errors import UserError
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.flow import by_distance
from lstmgui.stepping.gradient_check import TensorCheck, check_gradients
from lstmgui.stepping.trace import Trace, record, typed_input
from lstmgui.stepping.what_if import Change
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.training.run import Run

Found = TypeVar("Found")


class Unmeasurable(Exception):
    """The model on show has no such value, or none yet: an RNN's forget gate, an untrained run's loss."""


@contextmanager
def unless_refused() -> Iterator[None]:
    """Generate refuses when every token is skipped or the weights are too large, and says so itself."""
    try:
        yield
    except UserError as refusal:
        raise Unmeasurable from refusal


@dataclass
class Facts:
    run: Run
    compared: tuple[Run, ...] = ()
    changes: tuple[Change, ...] = ()
    writing: Writing = field(default_factory=Writing)
    drawn: tuple[int, ...] = ()  # the generated text on show, if there is one
    typed: str = ""  # the input that Step shows in place of the batch
    view: Bookmark = field(default=NO_BOOKMARK, compare=False)  # the step's, wherever the learner looks
    report: Report = field(default=unwatched, compare=False)  # lets slow work be cancelled
    results: dict[object, Any] = field(default_factory=dict, init=False, compare=False)  # see `kept`

    def _tell(self, share: float) -> None:
        self.report(share)

    @cached_property
    def others(self) -> dict[str, "Facts"]:
        """What a measure may be asked of instead: the run without its what-if, or a compared one."""
        runs = {f"run{number}": Facts(run, report=self._tell) for number, run in enumerate(self.compared, 1)}
        return {"original": replace(self, changes=(), report=self._tell), **runs}

    @cached_property
    def trace(self) -> Trace:
        if self.run.material.corpus is None and not self.typed:
            raise Unmeasurable
        with unless_refused():
            return record(self.run, self.changes, self._tell, typed_input(self.run, self.typed))

    @cached_property
    def by_distance(self) -> Array:
        with np.errstate(all="ignore"):
            return by_distance(self.trace, self.trace.network.cells[-1].name)

    @cached_property
    def checks(self) -> dict[str, TensorCheck]:
        return {check.weight: check for check in check_gradients(self.trace, self._tell)}


def kept(work_out: Callable[..., Found]) -> Callable[..., Found]:
    """For a costly function of the facts: it runs once for each set of arguments."""

    @wraps(work_out)
    def once(facts: Facts, *arguments: object) -> Found:
        key = (work_out, arguments)
        if key not in facts.results:
            facts.results[key] = work_out(facts, *arguments)
        found: Found = facts.results[key]
        return found

    return once
