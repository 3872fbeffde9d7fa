"""Training: `lstmgui train`, `lstmgui.train` and `Run.train`."""

import math
import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lstmgui.api import options, texts, train_setup
from lstmgui.api.models import AnyModel, ModelOnDisk
from lstmgui.api.streams import note
from lstmgui.api.train_loop import iterate, stop_requests
from lstmgui.api.train_saving import ModelWriter
from lstmgui.data.evaluation import Evaluation
from lstmgui.equations.cell_file import zero_gain_notes
from lstmgui.errors import UserError
from lstmgui.flags import whole_number
from lstmgui.i18n import tr
from lstmgui.progress import Cancelled, Report
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.storage.model_file import Saved, holds_only_copy
from lstmgui.storage.stamp import stamp_of
from lstmgui.training.loop import TrainingLoop, non_finite_advice
from lstmgui.training.memory import sizes_of
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Run
from lstmgui.training.stopping import stopping_note, stopping_point

DEFAULT_ITERATIONS = 300
DIVERGED = 3  # times the loss of guessing


@dataclass(frozen=True)
class Trained:
    saved: Saved
    summary: dict[str, Any]  # the command's JSON
    writer: ModelWriter | None  # if there was an output
    not_written: UserError | None  # why the last write failed

    @property
    def stopped(self) -> str | None:
        return self.summary["stopped"]

    @property
    def advice(self) -> str | None:
        """For a training that went wrong."""
        run = self.saved.run
        if self.stopped == "non-finite":
            return non_finite_advice(run.iteration)
        if (run.recent("loss") or 0) > DIVERGED * run.material.kind.guessing_loss(run.material):
            return tr("The loss is far worse than guessing. Try a lower --lr, or clip the gradient.")
        return None


def add_arguments(parser: ArgumentParser, needs_output: bool = False) -> None:
    texts.add_reading(parser)
    options.add_output(parser, "MODEL", needs_output)
    _add_length_and_threads(parser)
    options.add_include_text(parser)
    train_setup.add_settings(parser)


def add_arguments_to_go_on(parser: ArgumentParser) -> None:
    """For a model in memory, which has its start already and is saved by a verb of its own."""
    texts.add_reading(parser)
    _add_length_and_threads(parser)
    train_setup.add_settings(parser, with_start=False)
    parser.set_defaults(preset=None, resume=None, output=None, include_text=None)


def _add_length_and_threads(parser: ArgumentParser) -> None:
    length = parser.add_mutually_exclusive_group().add_argument
    count = whole_number(0)
    length("--epochs", type=count, metavar="COUNT", help=tr("how many more epochs"))
    length(
        "--iterations",
        type=count,
        metavar="COUNT",
        help=tr(
            "how many more iterations; if not given, {count}, and a forecaster or a classifier finds its own",
            count=DEFAULT_ITERATIONS,
        ),
    )
    parser.add_argument(
        "--threads", type=whole_number(1, 1024), default=1, help=tr("BLAS threads; 1 if not given")
    )


def train(
    arguments: Namespace,
    model: AnyModel | None = None,
    signals: Sequence[int] = (signal.SIGINT,),
    progress: bool = True,
) -> Trained:
    """A new model, or a copy of `model`. Each of `signals` ends the training early, and loses none of it."""
    stamp = _stamp_of_checked_output(arguments)  # before the model is read, so that no change goes unseen
    loop, bookmark, include_text = _prepare(arguments, model)
    writer = ModelWriter(arguments.output, stamp, include_text, bookmark) if arguments.output else None
    with stop_requests(signals) as stops:
        report = _cancelling(stops)
        iterations = _iterations(arguments, loop.run, report)
        overflowed = not iterate(loop, iterations, writer, stops, progress)
        run = loop.run
        not_written = _write_last(writer, run)
        held_out = _score_held_out(run, report)
        scores = run.material.kind.summary(run, held_out, report)
    stopped = None
    if overflowed:
        stopped = "non-finite"
    elif stops:
        stopped = "interrupted"
    summary = _summary(run, held_out, scores, loop.tokens_per_second, stopped)
    return Trained(Saved(run, bookmark, include_text), summary, writer, not_written)


def _stamp_of_checked_output(arguments: Namespace) -> str | None:
    if not arguments.output:
        return None
    in_place = options.is_same_file(arguments.output, arguments.resume)
    inputs = *train_setup.files(arguments), getattr(arguments, "cell_file", None)
    options.check_output(arguments, *inputs, replaces="model" if in_place else None)
    return stamp_of(arguments.output)


def _prepare(arguments: Namespace, model: AnyModel | None) -> tuple[TrainingLoop, Bookmark, bool]:
    """Only the loop keeps the first weights, so that their memory is free once it has gone past them."""
    if arguments.resume:
        model = ModelOnDisk(arguments.resume)
    if model:
        start = train_setup.resumed(model, arguments)
    else:
        start = Saved(train_setup.new_run(arguments), NO_BOOKMARK, includes_text=False)
    if holds_only_copy(start.run):
        start = replace(start, includes_text=True)
    texts.note_unknown(start.run.material)
    for words in start.run.dataset.notes():
        note(words)
    if start.run.model.cell.is_wrong:
        note(tr("This cell's backward pass is wrong, and trains as it is. check-cell finds the line."))
    for words in zero_gain_notes(start.run.model.cell):
        note(words)
    include_text = start.includes_text if arguments.include_text is None else arguments.include_text
    return TrainingLoop(start.run), start.bookmark, include_text


def _write_last(writer: ModelWriter | None, run: Run) -> UserError | None:
    """A failure is returned, since a caller in Python can still save the run elsewhere."""
    try:
        if writer:
            writer.write(run)
    except UserError as error:
        return error
    return None


def _iterations(arguments: Namespace, run: Run, report: Report) -> int:
    if arguments.iterations is not None:
        return arguments.iterations
    epochs = arguments.epochs
    if epochs is None and arguments.preset:
        epochs = PRESETS[arguments.preset].epochs
    if epochs is None and run.material.kind.stops_itself:
        return _iterations_to_the_best(run, report)
    return DEFAULT_ITERATIONS if epochs is None else epochs * run.iterations_per_epoch


def _iterations_to_the_best(run: Run, report: Report) -> int:
    with suppress(Cancelled):
        stop = stopping_point(run, report)
        note(stopping_note(stop) + " " + tr("To choose for yourself, give --iterations."))
        return max(stop - run.iteration, 0)
    return 0


def _cancelling(stops: list[int]) -> Report:
    def report(_: float) -> None:
        if stops:
            raise Cancelled

    return report


def _score_held_out(run: Run, report: Report) -> Evaluation:
    with suppress(Cancelled):
        return run.dataset.score(run.model, report=report)
    return Evaluation(math.nan, math.nan, 0)


def _summary(
    run: Run, held_out: Evaluation, scores: dict[str, object], speed: float, stopped: str | None
) -> dict[str, object]:
    sizes = sizes_of(run.settings, run.material)
    return {
        "iterations": run.iteration,
        "loss": run.recent("loss"),
        "valid_loss": held_out.loss,
        **scores,
        "lr": run.lr,
        "tokens_per_second": speed,
        "N": run.settings.N,
        **{phase.dimension: sizes[phase.dimension] for phase in reversed(run.model.network.recurrent_phases)},
        "stopped": stopped,
    }
