"""A typed text as one row of a batch, and what the model expects after it."""

import numpy as np

from lstmgui.data.codec import TokenCodec
from lstmgui.data.own_input import OwnBatch, OwnInput, check_length, unknown_notes
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.nn.network import Ref
from lstmgui.stepping.trace import Trace
from lstmgui.tokens.prompts import as_meant, hints
from lstmgui.tokens.tokenizers import encode_prompt
from lstmgui.training.run import Run


def read_typed(text: str, codec: TokenCodec) -> tuple[list[int], list[str]]:
    """The text's ids, and notes on any tokens that the model does not know."""
    vocabulary = codec.vocabulary
    typed = as_meant(text, vocabulary, by_line=codec.line_end is not None)
    ids, unknown = encode_prompt(typed, codec.tokenizer, vocabulary)
    notes = unknown_notes(unknown, vocabulary.unknown_id is not None) + hints(typed, unknown, vocabulary)
    check_length(ids)
    return ids, notes


def typed_text(run: Run, own: OwnInput) -> OwnBatch:
    """As in training, each token is the target of the one before, and a line lies between two line ends."""
    codec = run.material.tokens
    ids, notes = read_typed(own.text, codec)
    if ids and codec.line_end is not None:
        ids = [codec.line_end, *ids, codec.line_end]
    if len(ids) < 2:
        too_short = tr("It takes two known tokens: one to read, and one to predict.")
        raise UserError(" ".join([too_short, *notes]))
    row = np.array([ids])
    return OwnBatch(Batch(row[:, :-1], row[:, 1:]), notes)


@np.errstate(all="ignore")
def next_chances(trace: Trace) -> Array:
    """(V,) once the model has read all that was typed, under the trace's what-ifs."""
    if trace.run.material.tokens.line_end is not None:
        chances = trace.tensor(Ref(trace.network.output.name, "p", trace.T - 1))
    else:  # the last token has so far only been a target
        chances = trace.one_step_on(trace.batch.ts[:, -1:]).p
    return np.asarray(chances[0])
