"""The examples that a classifier reads while Neurons watches its units."""

import numpy as np

from lstmgui.analysis.passage import Passage, Passages, check_passage_length, check_typed, nothing_typed
from lstmgui.data.dataset import shuffled
from lstmgui.data.material import Material
from lstmgui.i18n import mark
from lstmgui.kinds.labels.codec import SoundCodec, TextLabelCodec, batch_of, label_codec
from lstmgui.kinds.labels.corpus import starts_of
from lstmgui.kinds.labels.dataset import label_dataset
from lstmgui.kinds.labels.own_input import typed_sequence
from lstmgui.limits import MAX_PASSAGE_TOKENS
from lstmgui.nn.functions import Array
from lstmgui.readers.sound import band_centres
from lstmgui.tokens.tokenizers import encode_prompt, pieces
from lstmgui.training.run import Run

TEXTS = 24
RECORDINGS = 9
SOUND_FEATURES = {
    "loudness": mark("Loudness"),
    "pitch": mark("How high the sound is"),
    "time": mark("Time since the start"),
}


class ExamplePassages(Passages):
    depends_on = ("T",)
    feature_titles = SOUND_FEATURES

    def sources(self, material: Material) -> tuple[str, ...]:
        if not material.has_tokens:
            return ("corpus",)
        return ("corpus", "typed") if material.corpus else ("typed",)

    def from_corpus(self, run: Run, number: int = 0) -> Passage:
        dataset = label_dataset(run)
        corpus = dataset.examples
        codec = dataset.codec
        T = run.settings.T
        wanted = RECORDINGS if isinstance(codec, SoundCodec) else TEXTS
        longest = min(T, int(corpus.lengths.max()))
        count = max(1, min(wanted, MAX_PASSAGE_TOKENS // (longest + 1), corpus.count))
        # Shuffled, since files often have one label after another.
        chosen = shuffled(corpus.count, 0, 0)[(np.arange(count) + number * count) % corpus.count]
        sequences = [sequence[:T] for sequence in corpus.sequences(chosen)]
        if isinstance(codec, SoundCodec):
            return _recordings(codec, sequences, corpus.targets[chosen])
        return _texts(codec, sequences)

    def typed(self, run: Run, text: str) -> Passage:
        check_typed(text)
        if not text.strip():
            raise nothing_typed()
        codec = label_codec(run.material)
        assert isinstance(codec, TextLabelCodec)
        lines = [line for line in text.splitlines() if line.strip()]
        sequences = [typed_sequence(run, line).steps for line in lines]
        check_passage_length(sum(len(sequence) + 1 for sequence in sequences))
        lacking = (encode_prompt(line.strip(), codec.tokenizer, codec.vocabulary)[1] for line in lines)
        unknown = dict.fromkeys(token for tokens in lacking for token in tokens)
        return _texts(codec, sequences, tuple(unknown))


def _texts(codec: TextLabelCodec, sequences: list[Array], unknown: tuple[str, ...] = ()) -> Passage:
    """An example to a line. The line's end repeats its last token."""
    ids = np.concatenate([np.append(sequence, sequence[-1]) for sequence in sequences])
    written = []
    for sequence in sequences:
        written += [*pieces((codec.vocabulary[token] for token in sequence), codec.tokenizer), "\n"]
    starts = starts_of([len(sequence) + 1 for sequence in sequences])[:-1]
    batch = batch_of(codec, sequences)
    return Passage(ids, tuple(written), tuple(starts.tolist()), unknown=unknown, examples=batch)


def _recordings(codec: SoundCodec, sequences: list[Array], targets: Array) -> Passage:
    power = 10 ** (np.concatenate(sequences) / 10)
    total = power.sum(axis=1)
    times = np.concatenate([np.arange(len(frames)) for frames in sequences])
    features = {"loudness": 10 * np.log10(total), "pitch": power @ band_centres() / total, "time": times}
    starts = np.flatnonzero(times == 0)
    return Passage(
        np.arange(len(times)),
        tuple(map(str, times.tolist())),
        tuple(starts.tolist()),
        examples=batch_of(codec, sequences, targets),
        features=features,
        feature_titles=SOUND_FEATURES,
    )
