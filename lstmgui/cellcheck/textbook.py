"""The right answers, as classes in the book's form. They can make a mistake on purpose."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from lstmgui.cellcheck.forms import Form
from lstmgui.cellcheck.functions import prediction
from lstmgui.nn.description import Values
from lstmgui.nn.functions import Array

# Other right-hand sides for some of the textbook's lines. Each may read its own line's right value.
Lines = Mapping[str, Callable[[Values], Any]]


def textbook_class(form: Form, lines: Lines | None = None) -> Callable[..., Any]:
    return partial(TimeLayer if form.over_time else TextbookCell, form, lines or {})


def _rewritable(lines: Lines, **given: Any) -> Values:
    def rewrite(name: str, value: Any) -> Any:
        return lines[name](Values().with_constants(s.named() | {name: value})) if name in lines else value

    s = Values(rewrite).with_constants(given)
    return s


class TextbookCell:
    def __init__(self, form: Form, lines: Lines, *weights: Array) -> None:
        self._form = form
        self._lines = lines
        self.params = list(weights)
        self.grads = [np.zeros_like(weight) for weight in weights]

    def forward(self, x: Array, *previous: Array) -> Any:
        form = self._form
        N, H = previous[0].shape
        given = {"b": 0, **dict(zip(form.weights, self.params, strict=True))}
        given |= {f"{state}_prev": value for state, value in zip(form.states, previous, strict=True)}
        s = self._values = _rewritable(self._lines, x=x, N=N, H=H, dh_out=0, **given)
        form.forward(s)
        if "y" in form.names["forward"]:
            return s.h, s.c, prediction(s.h)
        return tuple(s[state] for state in form.states) if len(previous) > 1 else s.h

    def backward(self, *future: Array) -> tuple[Array, ...]:
        form = self._form
        s = self._values
        s.with_constants({f"d{state}_future": each for state, each in zip(form.states, future, strict=True)})
        form.backward(s)
        self.grads = [s[name] for name in form.names["grads"]]
        return s.dx, *(s[f"d{state}_prev"] for state in form.states)


class TimeLayer:
    """Each `s.name = ...` is a line that a mistake can rewrite. Their names are none of a cell's."""

    def __init__(self, form: Form, lines: Lines, *weights: Array, stateful: bool = False) -> None:
        self._form = form
        self._lines = lines
        self.params = list(weights)
        self._loop = _rewritable(
            lines,
            stateful=stateful,
            first_weights=[weight.copy() for weight in weights],
            kept=[None] * len(form.states),
            old_cells=[],
            old_grads=[0] * len(weights),
            old_dh=0,
        )

    def set_state(self, h: Array, c: Array | None = None) -> None:
        s = self._loop
        s.state_set = [h, c][: len(s.kept)]
        s.kept = s.state_set

    def reset_state(self) -> None:
        s = self._loop
        s.state_reset = [None] * len(s.kept)
        s.kept = s.state_reset

    def forward(self, xs: Array) -> Array:
        s = self._loop
        hs = []
        s.weights = self.params
        s.zero = np.zeros((len(xs), len(self.params[1])))
        s.start = [kept if s.stateful and kept is not None else s.zero for kept in s.kept]
        s.made, s.state = [], s.start
        for x in xs.swapaxes(0, 1):
            s.made.append(TextbookCell(self._form, self._lines, *s.weights))
            s.carried = s.state
            state = s.made[-1].forward(x, *s.carried)
            s.state = list(state) if isinstance(state, tuple) else [state]
            hs.append(s.state[0])
        s.cells = s.made
        s.kept, s.old_cells = s.state, s.cells
        return np.stack(hs, axis=1)

    def backward(self, dhs: Array) -> Array:
        s = self._loop
        s.dhs, s.T, s.shares = dhs, dhs.shape[1], []
        dxs = np.zeros((len(dhs), s.T, len(self.params[0])))
        s.from_future = [s.zero] * len(s.kept)
        s.back = s.from_future
        s.times = range(s.T)[::-1]
        for t in s.times:
            s.t = t
            s.dh_step = s.dhs[:, t] + s.back[0]
            s.dc_step = s.back[1:]
            dxs[:, t], *s.back = s.cells[t].backward(s.dh_step, *s.dc_step)
            s.shares.append(s.cells[t].grads)
        s.totals = [sum(shares) for shares in zip(*s.shares, strict=True)]
        s.dxs, s.dh_first = dxs, s.back[0]
        self.grads = s.old_grads = s.totals
        self.dh = s.old_dh = s.dh_first
        return s.dxs
