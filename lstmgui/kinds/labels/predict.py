"""Labelling one text or recording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lstmgui.data.request import Request
from lstmgui.data.result import Result
from lstmgui.errors import UserError
from lstmgui.flags import option
from lstmgui.i18n import mark, tr
from lstmgui.kinds.labels.answers import log_probabilities
from lstmgui.kinds.labels.codec import SoundCodec, batch_of, label_codec
from lstmgui.kinds.labels.own_input import sequence_in, typed_sequence
from lstmgui.nn.functions import Array
from lstmgui.progress import Report, unwatched
from lstmgui.readers.source import Source
from lstmgui.storage.naming import source_named
from lstmgui.tokens.sampling import too_large
from lstmgui.training.run import Run


@dataclass(frozen=True, kw_only=True)
class LabelRequest(Request):
    prompt: str = option("", "--prompt", mark("the text to label"), metavar="TEXT")
    input: Source | None = option(
        None, "--input", mark("a table to go on from, or a file to label"), source_named, metavar="FILE"
    )
    reading: Mapping[str, Any] = field(default_factory=dict)  # how to read `input`


def label_one(run: Run, request: LabelRequest) -> Result:
    codec = label_codec(run.material)
    if request.input and request.prompt:
        raise UserError(tr("Give only one of {first} and {second}.", first="--prompt", second="--input"))
    if request.input:
        sequence = sequence_in(run, request.input, request.reading.get("encoding", "auto"))
    elif isinstance(codec, SoundCodec):
        raise UserError(tr("This model listens to recordings. Give one with --input."))
    elif request.prompt.strip():
        sequence = typed_sequence(run, request.prompt)
    else:
        raise UserError(tr("Give the text to label with --prompt, or a file with --input."))
    chances = np.exp(checked_logs(run, [sequence.steps])[0])
    label = codec.labels[int(chances.argmax())]
    values = {"label": label, "probabilities": dict(zip(codec.labels, chances.tolist(), strict=True))}
    return Result(values, sequence.notes, for_people=label)


def checked_logs(run: Run, sequences: list[Array], report: Report = unwatched) -> Array:
    """For each sequence, the log probability of every label."""
    logs = log_probabilities(run.model, batch_of(label_codec(run.material), sequences), report)
    if not np.isfinite(logs).all():
        raise too_large()
    return logs
