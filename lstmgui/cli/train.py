"""lstmgui train"""

import math
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tqdm import tqdm

from lstmgui.cli import options, output, texts, train_setup
from lstmgui.cli.train_saving import ModelWriter
from lstmgui.data.evaluation import Evaluation
from lstmgui.flags import whole_number
from lstmgui.i18n import tr
from lstmgui.progress import Cancelled, Report
from lstmgui.storage.bookmark import NO_BOOKMARK
from lstmgui.storage.model_file import Saved
from lstmgui.storage.stamp import stamp_of
from lstmgui.training.loop import TrainingLoop, non_finite_advice
from lstmgui.training.memory import sizes_of
from lstmgui.training.presets import PRESETS
from lstmgui.training.run import Breakpoints, Halted, Run
from lstmgui.training.stopping import stopping_note, stopping_point

DEFAULT_ITERATIONS = 300
DIVERGED = 3  # times the loss of guessing


def add_arguments(parser: ArgumentParser) -> None:
    texts.add_corpus(parser)
    options.add_output(parser, "MODEL")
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
    options.add_include_text(parser)
    train_setup.add_settings(parser)


def run(arguments: Namespace) -> int:
    in_place = options.is_same_file(arguments.output, arguments.resume)
    inputs = *train_setup.files(arguments), getattr(arguments, "cell_file", None)
    options.check_output(arguments, *inputs, replaces="model" if in_place else None)
    loop, writer = _prepare(arguments)
    with _stop_requests() as stops:
        report = _cancelling(stops)
        overflowed = not _train(loop, _iterations(arguments, loop.run, report), writer, stops)
        trained = loop.run
        writer.write(trained)
        held_out = _score_held_out(trained, report)
        scores = trained.material.kind.summary(trained, held_out, report)
    stopped = None
    if overflowed:
        stopped = "non-finite"
    elif stops:
        stopped = "interrupted"
    output.say_result(_summary(trained, held_out, scores, loop.tokens_per_second, stopped), arguments.json)
    if overflowed:
        output.note(non_finite_advice(trained.iteration))
        return output.FAILED
    if stops:
        output.note(tr("Stopped and saved. Go on with --resume {name}.", name=writer.path))
        return output.INTERRUPTED
    if (trained.recent("loss") or 0) > DIVERGED * trained.material.kind.guessing_loss(trained.material):
        output.note(tr("The loss is far worse than guessing. Try a lower --lr, or clip the gradient."))
    # A script must not take the other program's file for this model.
    return 0 if writer.path == arguments.output else output.FAILED


def _prepare(arguments: Namespace) -> tuple[TrainingLoop, ModelWriter]:
    stamp = stamp_of(arguments.output)  # before the model is read, so that no change goes unseen
    if arguments.resume:
        start = train_setup.resumed(arguments)
    else:
        start = Saved(train_setup.new_run(arguments), NO_BOOKMARK, includes_text=False)
    texts.note_unknown(start.run.material)
    for note in start.run.dataset.notes():
        output.note(note)
    if start.run.model.cell.is_wrong:
        output.note(tr("This cell's backward pass is wrong, and trains as it is. check-cell finds the line."))
    include_text = start.includes_text if arguments.include_text is None else arguments.include_text
    return TrainingLoop(start.run), ModelWriter(arguments.output, stamp, include_text, start.bookmark)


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
        output.note(stopping_note(stop) + " " + tr("To choose for yourself, give --iterations."))
        return max(stop - run.iteration, 0)
    return 0


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Signals are only noted, so that neither an update nor the save is ever cut in half."""
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, lambda number, _: received.append(number)) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _train(loop: TrainingLoop, iterations: int, writer: ModelWriter, stops: list[int]) -> bool:
    """False if the numbers overflowed. Either way, the loop's run is then fit to be saved."""
    interval = 0.1 if sys.stderr and sys.stderr.isatty() else 2.0  # a log file keeps every redraw
    first = loop.run.iteration
    try:
        with tqdm(
            total=iterations, file=output.NoteStream(), mininterval=interval, dynamic_ncols=True
        ) as bar:
            while loop.run.iteration < first + iterations and not stops:
                if writer.due:
                    _check_last_update(loop)
                    writer.write_and_go_on(loop.run)
                loop.advance()
                if bar.n % 10 == 0 or bar.n == iterations - 1:
                    bar.set_postfix(loss=loop.run.recent("loss"), refresh=False)
                bar.update()
        if loop.run.iteration > first:
            _check_last_update(loop)
    except Halted:
        return False
    return True


def _check_last_update(loop: TrainingLoop) -> None:
    """Only the next iteration can tell whether an update was sound, so try one that is never applied."""
    try:
        loop.run.step(Breakpoints(loss=-math.inf))
    except Halted as halt:
        if halt.cause == "non-finite":
            loop.advance()  # halts in the same way, and goes back to the last good weights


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
