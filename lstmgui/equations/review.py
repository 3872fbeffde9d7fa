"""All that can be said about a definition: its shapes and mistakes, and which backward lines are right."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from lstmgui.equations.built_in import definition_of, twin_of
from lstmgui.equations.definition import CellMistake, Definition
from lstmgui.equations.derive import Derivation, derive
from lstmgui.equations.lines import Pass, arriving, read_backward, read_forward, results
from lstmgui.equations.shapes import STATE, Shape
from lstmgui.equations.starts import is_gain
from lstmgui.equations.syntax import reads
from lstmgui.nn.cells.cell import Cell
from lstmgui.nn.description import size_of
from lstmgui.nn.expressions import compute
from lstmgui.nn.functions import Array

# Unlike each other, so that no line is right by an accident of size.
TRIAL_SIZES = ({"N": 9, "E": 5, "H": 7}, {"N": 8, "E": 6, "H": 3})
TOLERANCE = 1e-8
# A helper's name is no gradient's, so it is judged with the lines that read it.
Verdict = Literal["right", "wrong", "helper"]
Trial = dict[str, Any]  # tensors and sizes, by name


@dataclass(eq=False)
class Review:
    """The backward pass is read only once the forward pass has no mistake."""

    definition: Definition
    forward: Pass
    mistakes: list[CellMistake]
    twin: Cell | None = None
    derivation: Derivation | None = None
    true: Pass | None = None  # the right backward lines: the twin's, or else the derived ones
    backward: Pass | None = None  # as written
    verdicts: dict[int, Verdict] = field(default_factory=dict)  # by line number
    true_values: list[Trial] = field(default_factory=list)
    # Each written line's value when all the gradients that it reads are the true ones.
    own_values: list[Trial] = field(default_factory=list)
    wrong_results: list[str] = field(default_factory=list)
    zero_gains: tuple[str, ...] = ()  # the gains that start at 0 only because nothing says otherwise

    @property
    def true_text(self) -> str:
        assert self.derivation
        return definition_of(self.twin).backward if self.twin else self.derivation.text

    @property
    def unused(self) -> list[str]:
        """The inputs, weights and lines that nothing reads."""
        read = {name for each in self.forward.expressions.values() for name in reads(each)}
        return [name for name in self.forward.shapes.named if name not in (*read, *self.definition.states)]


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def review(definition: Definition) -> Review:
    alone = _of_forward(replace(definition, backward=""))
    found = replace(alone, definition=definition, mistakes=[*alone.mistakes], verdicts={}, wrong_results=[])
    if found.true:
        _judge(found, found.true)
    return found


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def _of_forward(definition: Definition) -> Review:
    forward = read_forward(definition)
    found = Review(definition, forward, list(forward.mistakes))
    if found.mistakes:
        return found
    found.twin = twin_of(definition, forward)
    found.derivation = derive(definition, forward)
    true = read_backward(definition, forward, found.true_text, {})
    if true.mistakes:
        mistake = CellMistake(why="The backward pass of these lines would be past the limits. Simplify them.")
        found.mistakes.append(mistake.at("forward"))
        return found
    found.true_values = [_trial(definition, forward, true, sizes) for sizes in TRIAL_SIZES]
    for line in forward.lines + true.lines:
        if not all(np.isfinite(trial[line.name]).all() for trial in found.true_values):
            mistake = CellMistake(why="Even for ordinary numbers, {name} is NaN or infinite.", name=line.name)
            found.mistakes.append(mistake.at("forward", line.number if line in forward.lines else 0))
            return found
    found.true = true
    found.zero_gains = _zero_gains(definition, forward, true, found.true_values[0])
    return found


def _zero_gains(definition: Definition, forward: Pass, true: Pass, trial: Trial) -> tuple[str, ...]:
    shapes = forward.shapes.named
    wholes = {f"d{name}" for name in shapes}
    unsaid = [name for name, _ in definition.weights if name not in dict(definition.start)]
    at_zero = [name for name in unsaid if len(shapes[name]) == 1]
    return tuple(name for name in at_zero if is_gain(name, true.expressions, trial, wholes))


def _trial(definition: Definition, forward: Pass, true: Pass, sizes: Mapping[str, int]) -> Trial:
    random = np.random.default_rng(0)
    lines = forward.expressions | true.expressions

    def drawn(shape: Shape) -> Array:
        return random.uniform(-0.8, 0.8, [size_of(str(width), sizes) for width in shape])

    given = forward.shapes.named | dict.fromkeys(arriving(definition), STATE)
    values: Trial = {name: drawn(shape) for name, shape in given.items() if name not in lines}
    values |= sizes
    values |= _values(lines, values, keep_true=False)
    if _are_finite(values):
        return values
    # A state under a log or a root may never be negative, so take the states that a first step leaves.
    zeros = {f"{state}_prev": 0 * values[f"{state}_prev"] for state in definition.states}
    first = _values(forward.expressions, values | zeros, keep_true=False)
    second = values | {f"{state}_prev": first[state] for state in definition.states}
    second |= _values(lines, second, keep_true=False)
    return second if _are_finite(second) else values


def _are_finite(trial: Trial) -> bool:
    return all(np.isfinite(values).all() for values in trial.values())


def _judge(found: Review, true: Pass) -> None:
    """A line is right if it gives the true gradient from true gradients, or from the lines as they are."""
    definition = found.definition
    expected = {line.name: line.shape for line in true.lines}
    backward = found.backward = read_backward(definition, found.forward, definition.backward, expected)
    found.mistakes += backward.mistakes
    absent = [name for name in results(definition) if name not in backward.names]
    if absent and backward.lines:
        mistake = CellMistake(why="Still to write: {names}.", names=", ".join(absent))
        found.mistakes.append(mistake.at("backward"))
    lines = backward.expressions
    found.own_values = [_values(lines, trial, keep_true=True) for trial in found.true_values]
    as_written = [_values(lines, trial, keep_true=False) for trial in found.true_values]
    for line in backward.lines:
        if line.expression and line.name not in expected:
            found.verdicts[line.number] = "helper"
        elif line.expression:
            whole, own = (
                agree(each, line.name, found.true_values) for each in (as_written, found.own_values)
            )
            found.verdicts[line.number] = "right" if whole or own else "wrong"
            if not whole and line.name in results(definition):
                found.wrong_results.append(line.name)


def _values(lines: Mapping[str, ast.expr], true: Trial, keep_true: bool) -> Trial:
    known = dict(true)
    values = {}
    for name, expression in lines.items():
        values[name] = compute(expression, known.__getitem__)
        if not (keep_true and name in true):
            known[name] = values[name]
    return values


def agree(trials: list[Trial], name: str, true: list[Trial], other: str = "", factor: float = 1) -> bool:
    """Is `name` what the true `other` is, by default the value of the same name?"""
    pairs = ((mine[name], factor * its[other or name]) for mine, its in zip(trials, true, strict=True))
    return all(
        mine.shape == its.shape and np.abs(mine - its).max() <= TOLERANCE * np.abs(its).max() + 1e-13
        for mine, its in pairs
    )
