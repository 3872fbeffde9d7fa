"""Probes of an encoder and a decoder: what gradient a row's question gets."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.progress import Report, unwatched
from lstmgui.stepping.flow import follow
from lstmgui.stepping.trace import Trace
from lstmgui.stepping.what_if import Force, forces, hand_over_gradients, intervention


def reading_order(trace: Trace, row: int) -> Array:
    """The encoder's timesteps for one row, without its padding, in the order that a person reads them."""
    steps = np.flatnonzero(trace.batch["read"][row])
    return steps[::-1] if trace.model.specification.reverse else steps


@dataclass(frozen=True, eq=False)
class QuestionFlow:
    """For one row. Entry [t, s] is the length of the gradient that the loss of answer token t sends to the
    embedding of the token that the encoder read at step s. It is NaN at padding.

    The gradients of the two ways add up to the whole one; their lengths need not.
    """

    whole: Array
    by_hand_over: Array  # through the encoder's last h, and then back through the encoder step by step
    by_attention: Array | None


def question_flow(trace: Trace, row: int, report: Report = unwatched) -> QuestionFlow:
    real = np.outer(trace.batch.counted[row], trace.batch["read"][row])

    def lengths(gradient: Array) -> Array:
        return np.where(real, np.linalg.norm(gradient, axis=2), np.nan)

    whole = _reaching(trace, row, [], report)
    attention = trace.network.attention
    if attention is None:
        return QuestionFlow(lengths(whole), lengths(whole), None)
    # Each way is followed by itself: as a difference, the smaller would be lost in the larger's rounding.
    by_hand_over = _reaching(trace, row, [Force(Ref(attention.name, "dhs"), None, 0.0)], report)
    by_attention = _reaching(trace, row, list(hand_over_gradients(trace.network)), report)
    return QuestionFlow(lengths(whole), lengths(by_hand_over), lengths(by_attention))


def _reaching(trace: Trace, row: int, closed: list[Force], report: Report) -> Array:
    """(T,S,E), with some ways closed. Every worker of `follow` is the same row."""
    forced = [replace(f, row=None) for f in forces(trace.network, trace.changes) if f.row in (None, row)]
    narrowed = copy(trace)
    narrowed.intervene = intervention(forced + closed)
    embedding = trace.network.phases[0].blocks[0].name
    steps = follow(narrowed, embedding, np.full(trace.T, row), np.arange(trace.T), report)
    return np.stack([s.dx for _, s in steps][::-1], axis=1)
