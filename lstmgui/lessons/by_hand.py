"""Weights that are set by hand: by a step's `weights`, or by the learner with its sliders."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.lessons.lesson import WeightSlider
from lstmgui.lessons.scene import Recipe
from lstmgui.lessons.shapes import SliderKeys
from lstmgui.lessons.words import read_words
from lstmgui.nn.model import weight_shapes
from lstmgui.stepping.what_if import EditWeight
from lstmgui.training.run import Run
from lstmgui.validation import Mistake, blaming, unknown

LARGEST = 1000  # of a weight that is set by hand
MOST_BY_HAND = 10_000  # numbers in one weight


def with_weights(keys: dict[str, Any], recipe: Recipe) -> Recipe:
    for symbol, numbers in keys.items():
        with blaming(symbol):
            recipe = recipe.with_edits(tuple(_edits(symbol, numbers, recipe)))
    return recipe


def _edits(symbol: str, numbers: Any, recipe: Recipe) -> Iterator[EditWeight]:
    name, shape = _weight(symbol, recipe)
    if math.prod(shape) > MOST_BY_HAND:
        raise UserError(tr("This weight is too large to set by hand. Save a model beside the lesson."))
    written = np.array(numbers, object)
    if written.shape not in ((), shape):
        size = "×".join(map(str, shape))
        raise UserError(tr("This weight is {shape}. Give that many numbers, or one for all.", shape=size))
    for index, number in np.ndenumerate(np.broadcast_to(written, shape)):
        yield EditWeight(name, index, _checked(number))


def _weight(symbol: str, recipe: Recipe) -> tuple[str, tuple[int, ...]]:
    """Its full name, and its shape."""
    names = recipe.settings.training_network.weight_names
    if symbol not in names:
        raise unknown(symbol, names)
    shapes = weight_shapes(recipe.settings.specification, recipe.material.sizes)
    return names[symbol], shapes[names[symbol]]


def _checked(number: Any) -> float:
    if type(number) not in (int, float) or not abs(number) <= LARGEST:
        raise UserError(tr("A weight must be a number from −{most} to {most}.", most=f"{LARGEST:,}"))
    return float(number)


def read_slider(keys: SliderKeys, recipe: Recipe) -> WeightSlider:
    with blaming("weight"):
        name, shape = _weight(keys.weight, recipe)
    for index in keys.at:
        inside = all(0 <= place < size for place, size in zip(index, shape, strict=False))
        if len(index) != len(shape) or not inside:
            size = "×".join(map(str, shape))
            problem = tr("This weight is {shape}, and has no place {index}.", shape=size, index=list(index))
            raise Mistake("at", problem)
    with blaming("range"):
        low, high = map(_checked, keys.range)
        if low >= high:
            raise UserError(tr("Give the lower end first, and then a higher one."))
    if keys.goal is not None and not low <= keys.goal <= high:
        raise Mistake("goal", tr("This must lie within the slider's range."))
    gates = {gate.name: gate.colour for gate in recipe.settings.cell_layer.gates}
    if keys.gate is not None and keys.gate not in gates:
        raise unknown(keys.gate, gates, "gate")
    colour = gates[keys.gate] if keys.gate else None
    return WeightSlider(read_words(keys), name, keys.at, low, high, keys.goal, colour)


def at_goals(sliders: Sequence[WeightSlider], recipe: Recipe) -> Recipe:
    """As the sliders' task leaves it."""
    edits = [edit for each in sliders if each.goal is not None for edit in each.edits(each.goal)]
    if not edits:
        raise UserError(tr("This needs a slider with a goal."))
    return recipe.with_edits(tuple(edits))


def edited(run: Run, edits: Sequence[EditWeight]) -> Run:
    """Another run. This one keeps its weights."""
    model = run.model.copy()
    for edit in edits:
        model.weights[edit.weight][edit.index] = edit.value
    return replace(run, state=replace(run.state, model=model))
