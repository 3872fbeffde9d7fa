"""The live model as a lesson sees it, with the costly results kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lstmgui.analysis.outlook import Outlook, horizon_of, outlook
from lstmgui.analysis.replies import Reply, reply
from lstmgui.errors import UserError
from lstmgui.forecasting import OneStep
from lstmgui.generation import Generator, Sampling, Writing, skipped_ids
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.flow import by_distance
from lstmgui.stepping.gradient_check import TensorCheck, check_gradients
from lstmgui.stepping.questions import QuestionFlow, question_flow
from lstmgui.stepping.trace import Trace, record
from lstmgui.stepping.what_if import Change
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.text.batches import Stream
from lstmgui.text.tokenizers import encode_prompt
from lstmgui.training.datasets.series import SeriesDataset
from lstmgui.training.datasets.text import TextDataset
from lstmgui.training.run import Run
from lstmgui.training.sample import generator_of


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
    view: Bookmark = field(default=NO_BOOKMARK, compare=False)  # the step's, wherever the learner looks
    report: Report = field(default=unwatched, compare=False)  # lets slow work be cancelled
    _flows: dict[int, QuestionFlow] = field(default_factory=dict, init=False, compare=False)  # by row

    def _tell(self, share: float) -> None:
        self.report(share)

    @cached_property
    def others(self) -> dict[str, "Facts"]:
        """What a measure may be asked of instead: the run without its what-if, or a compared one."""
        runs = {f"run{number}": Facts(run, report=self._tell) for number, run in enumerate(self.compared, 1)}
        return {"original": replace(self, changes=(), report=self._tell), **runs}

    @property
    def streams(self) -> tuple[Stream, Stream | None]:
        if self.run.material.corpus is None or not isinstance(self.run.dataset, TextDataset):
            raise Unmeasurable
        return self.run.streams

    @cached_property
    def trace(self) -> Trace:
        if self.run.material.corpus is None:
            raise Unmeasurable
        return record(self.run, self.changes, self._tell)

    @property
    def pair_trace(self) -> Trace:
        if not self.run.material.pairs:
            raise Unmeasurable
        return self.trace

    def question_flow(self, row: int) -> QuestionFlow:
        if row not in self._flows:
            self._flows[row] = question_flow(self.pair_trace, row, self._tell)
        return self._flows[row]

    @cached_property
    def reply(self) -> Reply:
        """To the question typed in Generate."""
        if not (self.run.material.pairs and self.writing.prompt.strip()):
            raise Unmeasurable
        with unless_refused():
            return reply(self.run, self.writing, report=self._tell)

    @property
    def table(self) -> SeriesDataset:
        if self.run.material.corpus is None or not isinstance(self.run.dataset, SeriesDataset):
            raise Unmeasurable
        return self.run.dataset

    @cached_property
    def forecast(self) -> OneStep:
        """Of the held-out rows."""
        return self.table.one_step(self.run.model, report=self._tell)

    @property
    def horizon(self) -> int:
        if not self.run.material.series:
            raise Unmeasurable
        return horizon_of(self.run, self.writing)

    @cached_property
    def outlook(self) -> Outlook:
        return outlook(self.run, self.horizon, self._tell)

    @cached_property
    def by_distance(self) -> Array:
        with np.errstate(all="ignore"):
            return by_distance(self.trace, self.trace.network.cells[-1].name)

    @cached_property
    def checks(self) -> dict[str, TensorCheck]:
        return {check.weight: check for check in check_gradients(self.trace, self._tell)}

    @cached_property
    def sampling(self) -> Sampling:
        writing, vocabulary = self.writing, self.run.material.vocabulary
        skip = skipped_ids(writing.skip.split(), vocabulary)[0]
        sampling = Sampling(writing.temperature, writing.top_k, writing.top_p, skip)
        with unless_refused():
            sampling.check(len(vocabulary))
        return sampling

    def generator(self) -> Generator:
        material = self.run.material
        if self.run.settings.network != "language":
            raise Unmeasurable
        with unless_refused():
            prompt = encode_prompt(self.writing.prompt, material.tokenizer, material.vocabulary)[0]
            return generator_of(self.run, prompt, self.writing.seed)

    @cached_property
    def written(self) -> str:
        """What Generate has written, or else what it would write."""
        generator, length = self.generator(), self.writing.length
        with unless_refused():
            return self._joined(self.drawn or [generator.draw(self.sampling).token for _ in range(length)])

    @cached_property
    def training_text(self) -> str:
        return self._joined(self.streams[0].ids.tolist())

    def _joined(self, ids: Sequence[int]) -> str:
        material = self.run.material
        return ("" if material.tokenizer == "char" else " ").join(material.vocabulary[i] for i in ids)
