"""What a lesson can ask about questions and answers. docs/lessons.md lists these."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lstmgui.data.writing import DecodingMethod
from lstmgui.kinds.pairs.answering import Answer
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.kinds.pairs.predict import own_answer
from lstmgui.kinds.pairs.replies import Reply, reply
from lstmgui.lessons.facts import Facts, Unmeasurable, kept, unless_refused
from lstmgui.lessons.indexing import element, place_among, row_of
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping.questions import QuestionFlow, question_flow, reading_order


def _text(facts: Facts, ids: Sequence[int]) -> str:
    return pair_codec(facts.run.material).text(ids)


def _row_of(facts: Facts, row: int) -> int:
    return place_among(row, facts.trace.N) % facts.trace.N


def _question(facts: Facts, row: int) -> str:
    trace = facts.trace
    row = _row_of(facts, row)
    return _text(facts, trace.batch.xs[row, reading_order(trace, row)].tolist())


def _answer(facts: Facts, row: int) -> str:
    batch = facts.trace.batch
    row = _row_of(facts, row)
    return _text(facts, batch.ts[row][batch.counted[row] != 0].tolist())


def _own_answer(facts: Facts, row: int) -> str:
    with unless_refused():
        return _text(facts, own_answer(facts.trace, _row_of(facts, row), facts.report).tokens)


@kept
def _typed_reply(facts: Facts, decoding: DecodingMethod) -> Reply:
    """To the question typed in Generate."""
    if not facts.writing.prompt.strip():
        raise Unmeasurable
    with unless_refused():
        return reply(facts.run, replace(facts.writing, decoding=decoding), report=facts.report)


def _shown_answer(facts: Facts) -> Answer:
    return _typed_reply(facts, facts.writing.decoding).answer


def _greedy_answer(facts: Facts) -> Answer:
    return _typed_reply(facts, "greedy").answer


def _forced_slips(facts: Facts) -> int:
    found = _typed_reply(facts, "forced")
    if found.forced is None:
        raise Unmeasurable
    return sum(written != right for written, right in zip(found.forced.tokens, found.truth, strict=True))


def _reply_looks_at(facts: Facts, t: int) -> int:
    attention = _shown_answer(facts).attention
    if attention is None:
        raise Unmeasurable
    return int(row_of(attention, t).argmax())


def _attention(facts: Facts) -> Array:
    """(N,T,S)"""
    block = facts.trace.network.attention
    if block is None:
        raise Unmeasurable
    return facts.trace.series(Ref(block.name, "attention"))


def _looks_at(facts: Facts, row: int, t: int, rank: int = 0) -> int:
    weights = row_of(row_of(_attention(facts), row), t)
    return int(element(np.argsort(-weights, kind="stable"), rank))


def _focus(facts: Facts) -> float:
    strongest = _attention(facts).max(axis=2)
    return float(strongest[facts.trace.batch.counted != 0].mean())


@kept
def _flow(facts: Facts, row: int) -> QuestionFlow:
    return question_flow(facts.trace, row, facts.report)


PAIR_MEASURES: dict[str, Callable[..., float | str]] = {
    "S": lambda facts: facts.trace.sizes["S"],
    "question": _question,
    "answer": _answer,
    "own_answer": _own_answer,
    "looks_at": _looks_at,
    "focus": _focus,
    "question_reach": lambda facts, row, t, s: element(_flow(facts, _row_of(facts, row)).whole, t, s),
    "hand_over_reach": lambda facts, row, t, s: element(_flow(facts, _row_of(facts, row)).by_hand_over, t, s),
    "reply": lambda facts: _text(facts, _shown_answer(facts).tokens),
    "reply_chance": lambda facts: math.exp(_shown_answer(facts).log_probability),
    "greedy_reply": lambda facts: _text(facts, _greedy_answer(facts).tokens),
    "greedy_chance": lambda facts: math.exp(_greedy_answer(facts).log_probability),
    "forced_slips": _forced_slips,
    "reply_looks_at": _reply_looks_at,
}
