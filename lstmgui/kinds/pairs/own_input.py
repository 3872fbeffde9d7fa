"""A typed question with its answer, as one row of a batch."""

from dataclasses import dataclass

import numpy as np

from lstmgui.data.own_input import OwnBatch, OwnInput, check_length, unknown_notes
from lstmgui.flags import option
from lstmgui.i18n import mark
from lstmgui.kinds.pairs.answering import Answerer
from lstmgui.kinds.pairs.codec import pair_codec
from lstmgui.nn.batch import Batch
from lstmgui.training.run import Run


@dataclass(frozen=True, kw_only=True)
class OwnQuestion(OwnInput):
    answer: str | None = option(
        None, "--answer", mark("for pairs: the target; by default the model's own answer"), metavar="TEXT"
    )


def typed_question(run: Run, own: OwnQuestion) -> OwnBatch:
    codec = pair_codec(run.material)
    question, unknown = codec.question(own.text)
    check_length(question)
    if own.answer is None:
        answer = list(Answerer(run.model, codec).greedy([question])[0].tokens)
    else:
        answer, unknown_in_answer = codec.answer(own.answer)
        unknown = list(dict.fromkeys(unknown + unknown_in_answer))
        check_length(answer)

    xs = np.array([question[::-1] if run.settings.reverse else question])
    ys = np.array([[codec.start, *answer[:-1]]])
    ts = np.array([answer])
    batch = Batch(xs, ts, np.ones(ts.shape, bool), {"ys": ys, "read": np.ones(xs.shape, bool)})
    return OwnBatch(batch, unknown_notes(unknown, codec.vocabulary.unknown_id is not None))
