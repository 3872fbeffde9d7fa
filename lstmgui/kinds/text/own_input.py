"""A line of a task, typed without its answers. The task's rule supplies them."""

from collections.abc import Callable, Sequence

import numpy as np

from lstmgui.data.own_input import OwnBatch, OwnInput
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.kinds.language.own_input import read_typed
from lstmgui.nn.batch import Batch
from lstmgui.stepping.trace import Trace
from lstmgui.training.run import Run


def typed_questions(run: Run, own: OwnInput, solve: Callable[[Sequence[str]], dict[int, str]]) -> OwnBatch:
    """Every token is read, and only the answers are scored."""
    codec = run.material.tokens
    vocabulary = codec.vocabulary
    ids, notes = read_typed(own.text, codec)
    if not ids:
        raise UserError(" ".join([tr("It takes one known token at least."), *notes]))
    xs = np.array([ids])
    ts = np.zeros_like(xs)
    scored = np.zeros(xs.shape, bool)
    for place, answer in solve([vocabulary[token] for token in ids]).items():
        ts[0, place] = vocabulary.id_of(answer)
        scored[0, place] = True
    return OwnBatch(Batch(xs, ts, scored), notes)


def given_answers(trace: Trace) -> list[tuple[int, float, bool]]:
    """Wherever a target counts: the likeliest token, its probability, and whether it is the target."""
    steps = trace.steps[trace.network.output.name]
    answers = []
    for row, t in np.argwhere(trace.batch.counted):
        chances = np.nan_to_num(steps[t]["p"][row])
        token = int(chances.argmax())
        answers.append((token, float(chances[token]), bool(token == trace.batch.ts[row, t])))
    return answers
