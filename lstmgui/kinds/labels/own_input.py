"""The learner's own text or recording, made ready for a model."""

from dataclasses import dataclass, field

import numpy as np

from lstmgui.data.own_input import OwnBatch, OwnInput, check_length, unknown_notes
from lstmgui.errors import UserError
from lstmgui.flags import option
from lstmgui.i18n import mark, tr
from lstmgui.kinds.labels.answers import log_probabilities
from lstmgui.kinds.labels.codec import LabelCodec, SoundCodec, batch_of, label_codec
from lstmgui.kinds.labels.corpus import Labelled
from lstmgui.kinds.labels.layouts import holds_recordings
from lstmgui.kinds.labels.loading import check_same_sort
from lstmgui.nn.functions import Array
from lstmgui.readers.archives import RECORDINGS, suffix_of
from lstmgui.readers.decoding import Decoder, normalise
from lstmgui.readers.sound import mel_frames
from lstmgui.readers.source import Source, open_source
from lstmgui.readers.tables.questions import excerpt, listed
from lstmgui.tokens.prompts import hints
from lstmgui.tokens.tokenizers import LONGEST_WORD, encode_prompt
from lstmgui.training.run import Run


@dataclass(frozen=True, kw_only=True)
class OwnExample(OwnInput):
    label: str = option(
        "", "--label", mark("for a classifier: the target; by default the model's own"), metavar="LABEL"
    )


@dataclass(frozen=True, eq=False)
class OwnSequence:
    steps: Array  # token ids, or frames in decibels; at most T
    notes: list[str] = field(default_factory=list)


def typed_sequence(run: Run, typed: str) -> OwnSequence:
    """A text. For a model that listens, it names a recording: one of the model's data, or a file."""
    codec = label_codec(run.material)
    if isinstance(codec, SoundCodec):
        return _named_recording(run, typed.strip())
    # One line, as the examples were. What lies far beyond T is not even split into tokens.
    lines = normalise(typed[: 2 * LONGEST_WORD * run.settings.T]).splitlines()
    text = " ".join(line.strip() for line in lines if line.strip())
    ids, unknown = encode_prompt(text, codec.tokenizer, codec.vocabulary)
    if not ids:
        raise UserError(tr("Type a text, and the model gives it a label."))
    notes = [*unknown_notes(unknown, has_stand_in=True), *hints("", unknown, codec.vocabulary)]
    return cut_to_fit(run, np.array(ids, np.int32), notes)


def as_typed(corpus: Labelled, codec: LabelCodec, example: int) -> str:
    """What to type for one of the model's own examples."""
    if isinstance(codec, SoundCodec):
        return corpus.files[example]
    return codec.as_text(corpus.sequence(example).tolist())


def sequence_in(run: Run, source: Source, encoding: str = "auto") -> OwnSequence:
    """A whole file as one example."""
    if len(source.parts) > 1:
        raise UserError(tr("{name} holds several files. Choose one to be labelled.", name=source.name))
    is_sound = holds_recordings(source)
    check_same_sort(label_codec(run.material), is_sound, source.name)
    if is_sound:
        return cut_to_fit(run, mel_frames(source.parts[0].data, source.name), [])
    return typed_sequence(run, "".join(Decoder(source, encoding)))


def cut_to_fit(run: Run, steps: Array, notes: list[str]) -> OwnSequence:
    T = run.settings.T
    if len(steps) > T:
        notes = [*notes, tr("It is longer than T = {T}, so only its start is read.", T=T)]
    return OwnSequence(steps[:T], notes)


def _named_recording(run: Run, name: str) -> OwnSequence:
    for corpus in (run.material.held_out, run.material.corpus):
        if isinstance(corpus, Labelled):
            for example, file in enumerate(corpus.files):
                if file == name or file.rpartition("/")[2].rpartition(".")[0] == name:
                    return cut_to_fit(run, corpus.sequence(example), [])
    if suffix_of(name) not in RECORDINGS:
        raise UserError(
            tr("This model listens to recordings. Give the name of a WAV, FLAC, Ogg or MP3 file.")
        )
    return sequence_in(run, open_source(name))


def own_batch(run: Run, own: OwnExample) -> OwnBatch:
    codec = label_codec(run.material)
    sequence = typed_sequence(run, own.text)
    check_length(sequence.steps.tolist())
    label = normalise(own.label).strip()
    if not label:
        target = int(log_probabilities(run.model, batch_of(codec, [sequence.steps])).argmax())
    elif label in codec.labels:
        target = codec.labels.index(label)
    else:
        message = tr(
            "The model does not know the label “{label}”. It knows: {labels}",
            label=excerpt(label),
            labels=listed(codec.labels),
        )
        raise UserError(message)
    return OwnBatch(batch_of(codec, [sequence.steps], np.array([target], np.int32)), sequence.notes)
