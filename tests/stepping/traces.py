"""What must hold of the trace of any network."""

from dataclasses import replace

import numpy as np
import pytest

from lstmgui.nn.description import shape_of
from lstmgui.nn.network import Ref
from lstmgui.stepping import notation
from lstmgui.stepping.arithmetic import Apply, Number, explain
from lstmgui.stepping.focus import focus
from tests.displayed import calculate

CELL = "cell.0"


def tensors(trace):
    """Those of every operation, and every gradient that reaches a block, at the ends and in the middle."""
    blocks = trace.network.blocks.values()
    arriving = [Ref(block.name, name) for block in blocks for name in block.layer.outputs.values()]
    for tensor in (*(operation.at() for operation in trace.program.operations.values()), *arriving):
        match trace.program.scope(tensor):
            case "step":
                last = trace.length(tensor.block) - 1
                yield from (replace(tensor, t=min(t, last)) for t in (0, 2, last))
            case "weight":
                yield from (replace(tensor, block=weight) for weight in trace.weights)
            case "whole":
                yield tensor


def numbers_in(term):
    if isinstance(term, Number):
        return [term]
    parts = term.arguments if isinstance(term, Apply) else term.largest(3)[0]
    return [number for part in parts for number in numbers_in(part)]


def assert_shown_as_computed(trace, count=2):
    random = np.random.default_rng(0)
    for tensor in tensors(trace):
        values = trace.tensor(tensor)
        declared = replace(trace.quantity(tensor), shape=" ".join(trace.dimensions(tensor)))
        assert values.shape == shape_of(declared, trace.sizes), tensor
        picked = focus(trace, tensor, tensor.t or 0, tensor.block, trace.N - 1, trace.sizes["H"] - 1)
        others = (tuple(int(random.integers(size)) for size in values.shape) for _ in range(count))
        for index in (picked.index, *others):
            _assert_explained(trace, replace(tensor, index=index), values[index])
    for operation in trace.program.operations.values():
        assert notation.equation(trace, operation, next(iter(trace.weights)), str).startswith(operation.name)


def _assert_explained(trace, ref, recorded):
    term = explain(trace, ref)
    assert term.value == pytest.approx(recorded, rel=1e-9, abs=1e-15), ref
    result, slack = calculate(notation.Working().write(term).replace("∞", "1e999"))
    assert result == recorded or abs(result - recorded) <= slack + 1e-15, ref
    for number in numbers_in(term):
        if number.ref and number.ref.name not in ("token", "target"):  # one-hot links to its id
            assert trace.tensor(number.ref)[number.ref.index] == pytest.approx(number.value, abs=1e-14)
            assert trace.quantity(number.ref).title and notation.label(trace, number.ref)
            assert trace.schedule.known_from(number.ref) <= trace.schedule.known_from(ref), (ref, number)
