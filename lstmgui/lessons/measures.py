"""The numbers and tokens that a lesson can ask of any model. Each kind of data adds its own.

A parameter called `name` takes a tensor's symbol, written bare, value(h, 0, 0, 1), or in quotes
after its block's name, value("cell.1.h", 0, 0, 1).
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from lstmgui.data.metric import unigram_loss
from lstmgui.data.registry import all_kinds
from lstmgui.equations.cells import CELLS, AnyCellSpecification
from lstmgui.equations.definition import Definition
from lstmgui.lessons.cells import named_so_far
from lstmgui.lessons.facts import Facts, Unmeasurable
from lstmgui.lessons.indexing import element, place_among, places_in, row_of, shown_token
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.nn.networks import NETWORKS, network_of
from lstmgui.nn.update import OPTIMIZERS
from lstmgui.stepping.flow import flow, last_scored
from lstmgui.stepping.gradient_check import nudge
from lstmgui.stepping.program import program_of
from lstmgui.stepping.summaries import outcome
from lstmgui.training.history import History

Value = float | str
SETTINGS = ("N", "E", "H", "lr", "clip", "forget_bias", "weight_scale", "layers", "dropout")


def _setting(name: str) -> Callable[[Facts], float]:
    return lambda facts: getattr(facts.run.settings, name)


def _input(facts: Facts, row: int, t: int) -> str:
    return shown_token(facts, element(facts.trace.batch.xs, row, t))


def _target(facts: Facts, row: int, t: int) -> str:
    return shown_token(facts, element(facts.trace.batch.ts, row, t))


def _found(facts: Facts, name: str, *scopes: str) -> Ref:
    program = facts.trace.program
    ref = program.find(name)
    if ref is None or program.scope(ref) not in scopes:
        raise Unmeasurable
    return ref


def _tensor(facts: Facts, name: str, t: int) -> Array:
    trace = facts.trace
    ref = _found(facts, name, "step", "whole")
    timed = trace.program.scope(ref) == "step"
    length = trace.length(ref.block) if timed else trace.T
    t = place_among(t, length) % length
    return trace.tensor(replace(ref, t=t) if timed else ref)


def _series(facts: Facts, name: str) -> Array:
    trace = facts.trace
    ref = _found(facts, name, "step", "whole")
    times = range(trace.length(ref.block)) if trace.program.scope(ref) == "step" else [None]
    return np.array([trace.tensor(replace(ref, t=t)) for t in times])


def _total(facts: Facts, name: str, *index: int) -> float:
    steps = facts.trace.length(_found(facts, name, "step").block)
    return sum(float(element(_tensor(facts, name, t), *index)) for t in range(steps))


def _at_target(facts: Facts, name: str, row: int, t: int) -> float:
    return float(element(_tensor(facts, name, t), row, element(facts.trace.batch.ts, row, t)))


def _weight_name(facts: Facts, symbol: str) -> str:
    if symbol not in facts.trace.network.weight_names:
        raise Unmeasurable
    return facts.trace.network.weight_names[symbol]


def _of_weight(quantity: str) -> Callable[..., float]:
    return lambda facts, name, *index: element(
        facts.trace.tensor(Ref(_weight_name(facts, name), quantity)), *index
    )


def _nudged(facts: Facts, name: str, amount: float, *index: int) -> float:
    weight = _weight_name(facts, name)
    return nudge(facts.trace, weight, places_in(facts.run.model.weights[weight], index), amount).measured


def _share(sizes: Array, steps: int) -> float:
    return float(sizes[place_among(steps, len(sizes))] / sizes[0])


def _row_reach(facts: Facts, name: str, row: int, steps: int) -> float:
    row = place_among(row, facts.trace.N)
    ref = _found(facts, name, "step")
    if facts.trace.network.blocks[ref.block] not in facts.trace.network.phases[-1].cells:
        raise Unmeasurable
    source = last_scored(facts.trace, row)
    sizes = flow(facts.trace, ref.block, row).sizes
    if ref.name not in sizes:
        raise Unmeasurable
    return _share(sizes[ref.name][source, source::-1], steps)


def _kept(facts: Facts, row: int, steps: int) -> float:
    trace = facts.trace
    row = place_among(row, trace.N)
    source = last_scored(trace, row)
    kept = flow(trace, trace.network.cells[-1].name, row).kept
    if kept is None:
        raise Unmeasurable
    return _share(kept[source, source::-1], steps)


def _recent(facts: Facts, column: str) -> float:
    if (value := facts.run.state.history.recent(column)) is None:
        raise Unmeasurable
    return value


def _unigram_loss(facts: Facts) -> float:
    if not facts.run.material.has_tokens or facts.run.material.corpus is None:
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
    specifications += [AnyCellSpecification(network=name, attention=True, peeky=True) for name in NETWORKS]
    networks = (network_of(each, dropout=True) for each in specifications)
    programs = [program_of(network, optimizer) for network in networks for optimizer in OPTIMIZERS]
    return sorted({name for program in programs for _, name in (*program.given, *program.operations)})


COMMON_MEASURES: dict[str, Callable[..., Value]] = {
    **{name: _setting(name) for name in SETTINGS},
    "T": lambda facts: facts.run.settings.T if facts.run.settings.has("T") else facts.trace.T,
    "V": lambda facts: facts.run.material.sizes.get("V", 0),
    "weights": lambda facts: sum(W.size for W in facts.run.model.weights.values()),
    "iteration": lambda facts: facts.run.iteration,
    # The iteration in the stepper
    "input": _input,
    "target": _target,
    "row": lambda facts: facts.view.row,
    "unit": lambda facts: facts.view.unit,
    "value": lambda facts, name, t, *index: float(element(_tensor(facts, name, t), *index)),
    "total": _total,
    "length": lambda facts, name, t: float(np.linalg.norm(_tensor(facts, name, t))),
    "row_length": lambda facts, name, row, t: float(np.linalg.norm(row_of(_tensor(facts, name, t), row))),
    "row_sum": lambda facts, name, row, t: float(row_of(_tensor(facts, name, t), row).sum()),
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
    # Arithmetic
    "ln": lambda facts, x: calculated(math.log, x),
    "exp": lambda facts, x: calculated(math.exp, x),
    "tanh": lambda facts, x: math.tanh(x),
    "sigmoid": lambda facts, x: (1 + math.tanh(x / 2)) / 2,
    "abs": lambda facts, x: abs(x),
    "near": lambda facts, x, y, share=1e-4: math.isclose(x, y, rel_tol=abs(share)),
}


@cache
def all_measures() -> dict[str, Callable[..., Value]]:
    """docs/lessons.md lists them."""
    measures = dict(COMMON_MEASURES)
    for kind in all_kinds():
        measures |= kind.lesson_measures()
    return measures


def measure_for(facts: Facts, name: str) -> Callable[..., Value]:
    """The learner may have opened another kind of data than the lesson expects."""
    found = COMMON_MEASURES.get(name) or facts.run.material.kind.lesson_measures().get(name)
    if found is None:
        raise Unmeasurable
    return found


def gives_text(name: str) -> bool:
    """The rest give numbers."""
    measure = all_measures().get(name)
    return measure is not None and inspect.signature(measure).return_annotation is str
