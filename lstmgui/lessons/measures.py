"""Every number or token that a lesson can ask of the model. docs/lessons.md lists them.

A parameter called `name` takes a tensor's symbol, written bare: value(h, 0, 0, 1).
"""

import math
import re
from collections.abc import Callable

import numpy as np

from lstmgui.lessons.facts import Facts
from lstmgui.nn.functions import Array
from lstmgui.stepping.flow import flow, last_scored
from lstmgui.stepping.gradient_check import nudge
from lstmgui.stepping.summaries import outcome
from lstmgui.stepping.trace import Ref
from lstmgui.text.vocabulary import visible
from lstmgui.training.evaluation import unigram_loss

Value = float | str
SETTINGS = ("N", "T", "E", "H", "lr", "clip", "forget_bias", "weight_scale")


def _setting(name: str) -> Callable[[Facts], float]:
    return lambda facts: getattr(facts.run.settings, name)


def _token(facts: Facts, token: int) -> str:
    return visible(facts.run.material.vocabulary[int(token)])


def _ahead(facts: Facts, row: int, ahead: int = 0) -> int:
    run, settings = facts.run, facts.run.settings
    return int(run.streams[0].positions(settings.N, 1, run.state.position + ahead * settings.T)[row, 0])


def _element(facts: Facts, ref: Ref, index: tuple[int, ...]) -> float:
    return float(facts.trace.tensor(ref)[index])


def _of_weight(quantity: str) -> Callable[..., float]:
    return lambda facts, name, *index: _element(facts, Ref(quantity, facts.trace.symbols[name]), index)


def _row_reach(facts: Facts, name: str, row: int, steps: int) -> float:
    source = last_scored(facts.trace, row)
    sizes = flow(facts.trace, row).sizes[name][source, source::-1]
    return float(sizes[steps] / sizes[0])


def _recent(facts: Facts, column: str) -> float:
    value = facts.run.state.history.recent(column)
    return math.nan if value is None else value


def _held_out(facts: Facts, column: str) -> Array:
    return facts.run.state.held_out[column]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _real_words(facts: Facts) -> float:
    known, words = set(_words(facts.training_text)), _words(facts.written)
    return sum(word in known for word in words) / len(words)


def _longest_copy(facts: Facts) -> int:
    text, written, longest = facts.training_text, facts.written, 0
    for start in range(len(written)):
        while start + longest < len(written) and written[start : start + longest + 1] in text:
            longest += 1
    return longest


MEASURES: dict[str, Callable[..., Value]] = {
    **{name: _setting(name) for name in SETTINGS},
    "V": lambda facts: len(facts.run.material.vocabulary),
    "weights": lambda facts: sum(W.size for W in facts.run.model.weights.values()),
    "iteration": lambda facts: facts.run.iteration,
    # The text and its batches
    "tokens": lambda facts: len(facts.run.streams[0]),
    "held_out_tokens": lambda facts: len(facts.run.streams[1] or ()),
    "epoch_length": lambda facts: facts.run.iterations_per_epoch,
    "token": lambda facts, position: _token(facts, facts.run.streams[0].ids[position]),
    "id": lambda facts, position: int(facts.run.streams[0].ids[position]),
    "start": _ahead,
    "input": lambda facts, row, t: _token(facts, facts.trace.batch.xs[row, t]),
    "target": lambda facts, row, t: _token(facts, facts.trace.batch.ts[row, t]),
    # The iteration in the stepper
    "value": lambda facts, name, t, *index: _element(facts, Ref(name, t), index),
    "length": lambda facts, name, t: float(np.linalg.norm(facts.trace.tensor(Ref(name, t)))),
    "row_length": lambda facts, name, row, t: float(np.linalg.norm(facts.trace.tensor(Ref(name, t))[row])),
    "mean": lambda facts, name: float(facts.trace.series(name).mean()),
    "lowest": lambda facts, name: float(facts.trace.series(name).min()),
    "highest": lambda facts, name: float(facts.trace.series(name).max()),
    "chance": lambda facts, row, t: float(facts.trace.steps[t].p[row, facts.trace.batch.ts[row, t]]),
    "at_target": lambda facts, name, row, t: _element(
        facts, Ref(name, t), (row, facts.trace.batch.ts[row, t])
    ),
    "weight": _of_weight("W"),
    "gradient": _of_weight("grad"),
    "clipped": _of_weight("clipped"),
    "nudged": lambda facts, name, amount, *index: (
        nudge(facts.trace, facts.trace.symbols[name], index, amount).measured
    ),
    "loss_after": lambda facts: outcome(facts.trace).loss_after,
    "updated": _of_weight("W_new"),
    "loss": lambda facts: facts.trace.loss,
    "norm": lambda facts: facts.trace.norm,
    "scale": lambda facts: float(facts.trace.whole.scale),
    "reach": lambda facts, steps: float(facts.by_distance[steps] / facts.by_distance[0]),
    "row_reach": _row_reach,
    "check_error": lambda facts, name: facts.checks[facts.trace.symbols[name]].error,
    "wrong_gradients": lambda facts: sum(check.wrong for check in facts.checks.values()),
    # Training so far
    "first_loss": lambda facts: float(facts.run.state.history["loss"][0]),
    "recent_loss": lambda facts: _recent(facts, "loss"),
    "first_norm": lambda facts: float(facts.run.state.history["norm"][0]),
    "peak_norm": lambda facts: float(facts.run.state.history["norm"].max()),
    "unigram_loss": lambda facts: unigram_loss(facts.run.streams[0]),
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
    "ln": lambda facts, x: math.log(x),
    "exp": lambda facts, x: math.exp(x),
    "tanh": lambda facts, x: math.tanh(x),
    "abs": lambda facts, x: abs(x),
    "near": lambda facts, x, y, share=1e-4: math.isclose(x, y, rel_tol=share),
}
