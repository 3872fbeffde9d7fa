"""Quick looks at a model in training: how its gates are spread, and what it writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lstmgui.answering import Answer, Answerer
from lstmgui.errors import UserError
from lstmgui.forecasting import OneStep
from lstmgui.generation import Generator, Sampling, whole_lines
from lstmgui.nn.functions import Array
from lstmgui.nn.interpreter import forward
from lstmgui.progress import Report, unwatched
from lstmgui.training.datasets.lines import LineDataset
from lstmgui.training.datasets.pairs import PairDataset
from lstmgui.training.datasets.series import SAMPLE_ROWS, SeriesDataset
from lstmgui.training.run import Run

BINS = 20
ROWS, TIMESTEPS = 4, 32
QUESTIONS = 6
SAMPLING = Sampling(temperature=0.7)


@dataclass(frozen=True, eq=False)
class Marked:
    """A greedy answer beside the true one."""

    question: tuple[int, ...]
    tokens: tuple[int, ...]
    truth: tuple[int, ...]
    right: bool
    attention: Array | None  # (T,S) in the question's reading order
    held_out: bool  # where nothing is held out, the questions are some that it trains on


@dataclass(frozen=True)
class Line:
    tokens: tuple[int, ...]  # without its end
    copied: bool | None  # from the training data; None where that is not at hand


@dataclass(frozen=True, eq=False)
class Sample:
    iteration: int
    gates: dict[str, Array]  # the share of each gate's values in each of BINS equal parts of its range
    tokens: list[int]  # what a language model writes
    answers: tuple[Marked, ...] = ()  # what an encoder and a decoder answer
    lines: tuple[Line, ...] = ()  # `tokens`, where the model writes lines
    forecast: OneStep | None = None  # of a series' held-out rows, or an even spread of them


def generator_of(run: Run, prompt: Sequence[int], seed: int, report: Report = unwatched) -> Generator:
    material = run.material
    return Generator(
        run.model, material.vocabulary, prompt, seed, report, material.line_end, run.state.carried
    )


def take_sample(run: Run, report: Report = unwatched, quick: bool = True) -> Sample:
    """A `quick` one scores only a spread of many held-out rows, and so gives no verdict."""
    gates = _gate_histograms(run) if run.material.corpus else {}
    if run.material.series:
        forecast = _forecast(run, report, quick) if run.material.corpus else None
        return Sample(run.iteration, gates, [], forecast=forecast)
    if run.material.pairs:
        return Sample(run.iteration, gates, [], marked_answers(run) if run.material.corpus else ())
    tokens = _written(run)
    return Sample(run.iteration, gates, tokens, lines=marked_lines(run, [], tokens))


def marked_lines(run: Run, prompt: Sequence[int], drawn: Sequence[int]) -> tuple[Line, ...]:
    """The whole lines in what a model of lines has written."""
    if (end := run.material.line_end) is None:
        return ()
    dataset = run.dataset if run.material.complete else None
    return tuple(
        Line(line[:-1], dataset.trains_on(line) if isinstance(dataset, LineDataset) else None)
        for line in whole_lines(prompt, drawn, end)
    )


def _forecast(run: Run, report: Report, quick: bool) -> OneStep:
    dataset = run.dataset
    assert isinstance(dataset, SeriesDataset)
    return dataset.one_step(run.model, dataset.held_out_rows(SAMPLE_ROWS if quick else None), report)


def marked_answers(run: Run, count: int = QUESTIONS) -> tuple[Marked, ...]:
    """Always to the same questions, so that what changes is the model."""
    dataset = run.dataset
    assert isinstance(dataset, PairDataset)
    held_out = len(dataset.held_out) > 0
    pairs, chosen = (
        (dataset.held_out_pairs, dataset.held_out) if held_out else (dataset.pairs, dataset.training)
    )

    def marked(pair: int, answer: Answer) -> Marked:
        truth = tuple(pairs.answer(pair).tolist())
        right = answer.tokens == truth and not pairs.unknown[pair]
        return Marked(answer.question, answer.tokens, truth, right, answer.attention, held_out)

    try:
        answers = Answerer(run.model, run.material.pair_format).greedy(
            [pairs.question(pair).tolist() for pair in chosen[:count]]
        )
    except UserError:
        return ()
    return tuple(map(marked, chosen, answers))


def _gate_histograms(run: Run) -> dict[str, Array]:
    cells = run.model.network.cells
    carried = {name: value[:ROWS] for name, value in run.state.carried.items()}
    with np.errstate(all="ignore"):
        passing = forward(
            run.model, run.dataset.batch(run.state.position).take(slice(ROWS)), carried, predict=False
        )
        steps = list(islice((s for block, _, s in passing if block in cells), TIMESTEPS * len(cells)))
    histograms = {}
    for gate in run.model.cell.gates:
        values = np.nan_to_num(np.stack([s[gate.name] for s in steps]))
        histograms[gate.name] = np.histogram(values, BINS, (gate.low, 1))[0] / values.size
    return histograms


def _written(run: Run) -> list[int]:
    """Always from the same seed, so that what changes is the model."""
    try:
        with np.errstate(all="ignore"):
            generator = generator_of(run, [], seed=0)
            return [
                generator.draw(SAMPLING).token for _ in range(160 if run.material.tokenizer == "char" else 50)
            ]
    except UserError:
        return []
