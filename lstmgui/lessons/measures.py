"""Every number or token that a lesson can ask of the model. docs/lessons.md lists them.

A parameter called `name` takes a tensor's symbol, written bare, value(h, 0, 0, 1), or in quotes
after its block's name, value("cell.1.h", 0, 0, 1).
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from lstmgui.equations.cells import CELLS, AnyCellSpecification
from lstmgui.equations.definition import Definition
from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.lessons.cells import named_so_far
from lstmgui.lessons.facts import Facts, Unmeasurable, unless_refused
from lstmgui.lessons.series_measures import SERIES_MEASURES
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.nn.networks import network_of
from lstmgui.nn.update import OPTIMIZERS
from lstmgui.stepping.flow import flow, last_scored
from lstmgui.stepping.gradient_check import nudge
from lstmgui.stepping.program import program_of
from lstmgui.stepping.questions import own_answer, reading_order
from lstmgui.stepping.summaries import outcome
from lstmgui.text.vocabulary import visible
from lstmgui.training.evaluation import unigram_loss
from lstmgui.training.history import History

Value = float | str
# The rest are numbers.
TOKEN_MEASURES = ("token", "input", "target", "top_token", "question", "answer", "own_answer", "reply")
SETTINGS = ("N", "E", "H", "lr", "clip", "forget_bias", "weight_scale", "layers", "dropout")


def _setting(name: str) -> Callable[[Facts], float]:
    return lambda facts: getattr(facts.run.settings, name)


def _token(facts: Facts, token: int) -> str:
    return visible(facts.run.material.vocabulary[int(token)])


def _whole(number: float) -> int:
    if not float(number).is_integer():
        raise UserError(tr("A row, unit, timestep or position must be a whole number."))
    return int(number)


def _place(number: float, size: int) -> int:
    """The learner may have made the model smaller than the lesson expects."""
    if not -size <= _whole(number) < size:
        raise Unmeasurable
    return int(number)


def _places(array: Array, index: tuple[float, ...]) -> tuple[int, ...]:
    if len(index) != array.ndim:
        raise UserError(
            tr_count("This tensor takes {count} index.", "This tensor takes {count} indices.", array.ndim)
        )
    return tuple(map(_place, index, array.shape))


def _at(array: Array, *index: float) -> Any:
    return array[_places(array, index)].item()


def _row(array: Array, row: float) -> Array:
    if not array.ndim:
        raise UserError(tr("This is one number, and has no rows."))
    return array[_place(row, len(array))]


def _ahead(facts: Facts, row: int, ahead: int = 0) -> int:
    settings, stream = facts.run.settings, facts.streams[0]
    position = (facts.run.state.position + _whole(ahead) * settings.T) % stream.pairs
    return _at(stream.positions(settings.N, 1, position), row, 0)


def _epoch_length(facts: Facts) -> int:
    return facts.streams[0].iterations_per_epoch(facts.run.settings.N, facts.run.settings.T)


def _found(facts: Facts, name: str, *scopes: str) -> Ref:
    program = facts.trace.program
    if (ref := program.find(name)) is None or program.scope(ref) not in scopes:
        raise Unmeasurable
    return ref


def _tensor(facts: Facts, name: str, t: int) -> Array:
    trace, ref = facts.trace, _found(facts, name, "step", "whole")
    timed = trace.program.scope(ref) == "step"
    length = trace.length(ref.block) if timed else trace.T
    t = _place(t, length) % length
    return trace.tensor(replace(ref, t=t) if timed else ref)


def _series(facts: Facts, name: str) -> Array:
    trace, ref = facts.trace, _found(facts, name, "step", "whole")
    times = range(trace.length(ref.block)) if trace.program.scope(ref) == "step" else [None]
    return np.array([trace.tensor(replace(ref, t=t)) for t in times])


def _total(facts: Facts, name: str, *index: int) -> float:
    steps = facts.trace.length(_found(facts, name, "step").block)
    return sum(float(_at(_tensor(facts, name, t), *index)) for t in range(steps))


def _at_target(facts: Facts, name: str, row: int, t: int) -> float:
    return float(_at(_tensor(facts, name, t), row, _at(facts.trace.batch.ts, row, t)))


def _weight_name(facts: Facts, symbol: str) -> str:
    if symbol not in facts.trace.network.weight_names:
        raise Unmeasurable
    return facts.trace.network.weight_names[symbol]


def _of_weight(quantity: str) -> Callable[..., float]:
    return lambda facts, name, *index: _at(
        facts.trace.tensor(Ref(_weight_name(facts, name), quantity)), *index
    )


def _nudged(facts: Facts, name: str, amount: float, *index: int) -> float:
    weight = _weight_name(facts, name)
    return nudge(facts.trace, weight, _places(facts.run.model.weights[weight], index), amount).measured


def _share(sizes: Array, steps: int) -> float:
    return float(sizes[_place(steps, len(sizes))] / sizes[0])


def _row_reach(facts: Facts, name: str, row: int, steps: int) -> float:
    row = _place(row, facts.trace.N)
    ref = _found(facts, name, "step")
    if facts.trace.network.blocks[ref.block] not in facts.trace.network.phases[-1].cells:
        raise Unmeasurable
    source, sizes = last_scored(facts.trace, row), flow(facts.trace, ref.block, row).sizes
    if ref.name not in sizes:
        raise Unmeasurable
    return _share(sizes[ref.name][source, source::-1], steps)


def _kept(facts: Facts, row: int, steps: int) -> float:
    trace = facts.trace
    row = _place(row, trace.N)
    source, kept = last_scored(trace, row), flow(trace, trace.network.cells[-1].name, row).kept
    if kept is None:
        raise Unmeasurable
    return _share(kept[source, source::-1], steps)


def _text(facts: Facts, ids: Sequence[int]) -> str:
    return facts.run.material.pair_format.text(ids)


def _question(facts: Facts, row: int) -> str:
    trace = facts.pair_trace
    row = _place(row, trace.N)
    return _text(facts, trace.batch.xs[row, reading_order(trace, row)].tolist())


def _answer(facts: Facts, row: int) -> str:
    batch = facts.pair_trace.batch
    return _text(facts, _row(batch.ts, row)[_row(batch.counted, row) != 0].tolist())


def _own_answer(facts: Facts, row: int) -> str:
    trace = facts.pair_trace
    with unless_refused():
        return _text(facts, own_answer(trace, _place(row, trace.N) % trace.N, facts.report).tokens)


def _looks_at(facts: Facts, row: int, t: int, rank: int = 0) -> int:
    return int(_at(np.argsort(-_row(_tensor(facts, "attention.attention", t), row), kind="stable"), rank))


def _reply_looks_at(facts: Facts, t: int) -> int:
    if (attention := facts.reply.answer.attention) is None:
        raise Unmeasurable
    return int(_row(attention, t).argmax())


def _focus(facts: Facts) -> float:
    strongest = _series(facts, "attention.attention").max(axis=2).T
    return float(strongest[facts.trace.batch.counted != 0].mean())


def _reach_by(way: str) -> Callable[..., float]:
    def reach(facts: Facts, row: int, t: int, s: int) -> float:
        N = facts.pair_trace.N
        return float(_at(getattr(facts.question_flow(_place(row, N) % N), way), t, s))

    return reach


def _recent(facts: Facts, column: str) -> float:
    if (value := facts.run.state.history.recent(column)) is None:
        raise Unmeasurable
    return value


def _unigram_loss(facts: Facts) -> float:
    if facts.run.material.series or facts.run.material.corpus is None:
        raise Unmeasurable
    return unigram_loss(facts.run.dataset.targets())


def _curve(history: History, column: str) -> Array:
    if not len(history):
        raise Unmeasurable
    return history[column]


def _held_out(facts: Facts, column: str) -> Array:
    return _curve(facts.run.state.held_out, column)


def calculated(operation: Callable[..., float], *numbers: float) -> float:
    """There is no value for 1 / 0, ln(0) or exp(1000), and a model can give any of those numbers."""
    try:
        return operation(*map(float, numbers))
    except (ArithmeticError, ValueError) as error:
        raise Unmeasurable from error


def symbols() -> list[str]:
    """Those of every cell, since the learner may change it."""
    return _symbols((*CELLS, *dict.fromkeys(named_so_far.get())))


@lru_cache(maxsize=16)
def _symbols(cells: tuple[str | Definition, ...]) -> list[str]:
    specifications = [AnyCellSpecification(cell=cell) for cell in cells]
    specifications.append(AnyCellSpecification(network="seq2seq", attention=True, peeky=True))
    specifications.append(AnyCellSpecification(network="series"))
    networks = (network_of(each, dropout=True) for each in specifications)
    programs = [program_of(network, optimizer) for network in networks for optimizer in OPTIMIZERS]
    return sorted({name for program in programs for _, name in (*program.given, *program.operations)})


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _real_words(facts: Facts) -> float:
    known, words = set(_words(facts.training_text)), _words(facts.written)
    if not words:
        raise Unmeasurable
    return sum(word in known for word in words) / len(words)


def _longest_copy(facts: Facts) -> int:
    text, written, longest = facts.training_text, facts.written, 0
    for start in range(len(written)):
        while start + longest < len(written) and written[start : start + longest + 1] in text:
            longest += 1
    return longest


MEASURES: dict[str, Callable[..., Value]] = {
    **{name: _setting(name) for name in SETTINGS},
    "T": lambda facts: facts.trace.T if facts.run.material.pairs else facts.run.settings.T,
    "V": lambda facts: len(facts.run.material.vocabulary),
    "weights": lambda facts: sum(W.size for W in facts.run.model.weights.values()),
    "iteration": lambda facts: facts.run.iteration,
    # The text and its batches
    "tokens": lambda facts: len(facts.streams[0]),
    "held_out_tokens": lambda facts: len(facts.streams[1] or ()),
    "epoch_length": _epoch_length,
    "token": lambda facts, position: _token(facts, _at(facts.streams[0].ids, position)),
    "id": lambda facts, position: _at(facts.streams[0].ids, position),
    "start": _ahead,
    "input": lambda facts, row, t: _token(facts, _at(facts.trace.batch.xs, row, t)),
    "target": lambda facts, row, t: _token(facts, _at(facts.trace.batch.ts, row, t)),
    # The iteration in the stepper
    "row": lambda facts: facts.view.row,
    "unit": lambda facts: facts.view.unit,
    "value": lambda facts, name, t, *index: float(_at(_tensor(facts, name, t), *index)),
    "total": _total,
    "length": lambda facts, name, t: float(np.linalg.norm(_tensor(facts, name, t))),
    "row_length": lambda facts, name, row, t: float(np.linalg.norm(_row(_tensor(facts, name, t), row))),
    "row_sum": lambda facts, name, row, t: float(_row(_tensor(facts, name, t), row).sum()),
    "mean": lambda facts, name: float(_series(facts, name).mean()),
    "lowest": lambda facts, name: float(_series(facts, name).min()),
    "highest": lambda facts, name: float(_series(facts, name).max()),
    "chance": lambda facts, row, t: _at_target(facts, "p", row, t),
    "at_target": _at_target,
    "weight": _of_weight("W"),
    "gradient": _of_weight("grad"),
    "clipped": _of_weight("clipped"),
    "nudged": _nudged,
    "loss_after": lambda facts: outcome(facts.trace).loss_after,
    "updated": _of_weight("W_new"),
    "loss": lambda facts: facts.trace.loss,
    "norm": lambda facts: facts.trace.norm,
    "scale": lambda facts: float(facts.trace.whole.scale),
    "reach": lambda facts, steps: _share(facts.by_distance, steps),
    "row_reach": _row_reach,
    "kept": _kept,
    "check_error": lambda facts, name: facts.checks[_weight_name(facts, name)].error,
    "wrong_gradients": lambda facts: sum(check.wrong for check in facts.checks.values()),
    # Questions and answers
    "S": lambda facts: facts.pair_trace.sizes["S"],
    "question": _question,
    "answer": _answer,
    "own_answer": _own_answer,
    "looks_at": _looks_at,
    "focus": _focus,
    "question_reach": _reach_by("whole"),
    "hand_over_reach": _reach_by("by_hand_over"),
    "reply": lambda facts: _text(facts, facts.reply.answer.tokens),
    "reply_looks_at": _reply_looks_at,
    **SERIES_MEASURES,
    # Training so far
    "first_loss": lambda facts: float(_curve(facts.run.state.history, "loss")[0]),
    "recent_loss": lambda facts: _recent(facts, "loss"),
    "first_norm": lambda facts: float(_curve(facts.run.state.history, "norm")[0]),
    "peak_norm": lambda facts: float(_curve(facts.run.state.history, "norm").max()),
    "unigram_loss": _unigram_loss,
    "held_out_loss": lambda facts: float(_held_out(facts, "loss")[-1]),
    "accuracy": lambda facts: float(_held_out(facts, "accuracy")[-1]),
    "best_loss": lambda facts: float(_held_out(facts, "loss").min()),
    "best_iteration": lambda facts: int(_held_out(facts, "iteration")[_held_out(facts, "loss").argmin()]),
    # Generating
    "temperature": lambda facts: facts.writing.temperature,
    "top_token": lambda facts: _token(facts, facts.generator().scores.argmax()),
    "top_chance": lambda facts: float(facts.generator().probabilities.max()),
    "top_drawn": lambda facts: float(facts.sampling.chances(facts.generator().scores).max()),
    "words": lambda facts: len(_words(facts.written)),
    "different_words": lambda facts: len(set(_words(facts.written))),
    "real_words": _real_words,
    "longest_copy": _longest_copy,
    # Arithmetic
    "ln": lambda facts, x: calculated(math.log, x),
    "exp": lambda facts, x: calculated(math.exp, x),
    "tanh": lambda facts, x: math.tanh(x),
    "abs": lambda facts, x: abs(x),
    "near": lambda facts, x, y, share=1e-4: math.isclose(x, y, rel_tol=abs(share)),
}
