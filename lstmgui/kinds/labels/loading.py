"""From a source to a corpus: the examples are found, checked and turned into numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lstmgui import limits
from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.kinds.labels.codec import LabelCodec, SoundCodec, TextLabelCodec
from lstmgui.kinds.labels.corpus import Labelled, starts_of
from lstmgui.kinds.labels.example import Example
from lstmgui.kinds.labels.layouts import find_examples, holds_recordings
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.progress import Report
from lstmgui.readers.archives import natural
from lstmgui.readers.sound import HOP_SECONDS, mel_frames
from lstmgui.readers.source import Source
from lstmgui.readers.tables.questions import excerpt, listed
from lstmgui.tokens import auto
from lstmgui.tokens.numbering import DROPPED, Numbering, commonest, count_ids, look_up
from lstmgui.tokens.tokenizers import tokenize
from lstmgui.tokens.vocabulary import UNKNOWN, Vocabulary

_FINDING = 0.1  # the share of the progress bar that finding the examples takes
_SENTENCE_WORDS = 3  # examples with this many words, on average, are read by words


def read_labelled(
    source: Source, reading: LabelReading, learnt: LabelCodec | None, report: Report
) -> Labelled:
    if reading.max_tokens:
        raise UserError(tr("Labelled examples are all read. Leave out --max-tokens, or lower -T."))
    is_sound = holds_recordings(source)
    if learnt:
        check_same_sort(learnt, is_sound, source.name)
    known = learnt.labels if learnt else ()
    found = find_examples(source, reading, known, lambda share: report(_FINDING * share))
    examples, notes = _usable(found.examples, source.name)
    labels = known or _labels_of(examples, source.name)

    def report_numbering(share: float) -> None:
        report(_FINDING + (1 - _FINDING) * share)

    shared: dict[str, Any] = {
        "source": source,
        "reading": found.reading,
        "notes": (*found.notes, *notes),
        "headings": found.headings,
        "labels": labels,
        "targets": _targets(examples, labels),
    }
    if is_sound:
        return Labelled(**shared, **_recordings(examples, source.name, report_numbering))
    assert not isinstance(learnt, SoundCodec)
    texts = [str(example.content) for example in examples]
    tokenizer = learnt.tokenizer if learnt else _tokenizer_for(texts, reading.tokenizer)
    shared["reading"] = replace(found.reading, tokenizer=tokenizer)
    if not learnt:
        shared["notes"] += auto.notes_on(reading.tokenizer, tokenizer)
    return Labelled(**shared, **_texts(texts, shared["reading"], learnt, report_numbering))


def check_same_sort(learnt: LabelCodec, is_sound: bool, name: str) -> None:
    if isinstance(learnt, SoundCodec) and not is_sound:
        raise UserError(tr("This model listens to recordings, and {name} is text.", name=name))
    if isinstance(learnt, TextLabelCodec) and is_sound:
        raise UserError(tr("This model reads text, and {name} is sound.", name=name))


def _usable(examples: list[Example], name: str) -> tuple[list[Example], list[str]]:
    """Without blank examples and repeats, and with notes on those."""
    if len(examples) > limits.MAX_LINES:
        raise UserError(
            tr("{name} has over {limit:,} examples. Use a part of it.", name=name, limit=limits.MAX_LINES)
        )
    distinct: dict[tuple[str, str | bytes], Example] = {}
    blank = []
    for example in examples:
        content = example.content
        if not content:
            blank.append(example)
        elif not example.label:
            raise UserError(tr("{place} has no label. Add one, or remove it.", place=example.place))
        else:
            key = content if isinstance(content, str) else content.data
            distinct.setdefault((example.label, key), example)
    if not distinct:
        raise UserError(tr("{name} has no text in it. Choose another file, or type some.", name=name))

    notes = []
    if blank:
        notes.append(
            tr_count(
                "{place} has no text, and was left out.",
                "{count} examples have no text, and were left out. The first: {place}.",
                len(blank),
                place=blank[0].place,
            )
        )
    if repeats := len(examples) - len(blank) - len(distinct):
        notes.append(
            tr_count(
                "{count} example repeats an earlier one, and was left out.",
                "{count} examples repeat earlier ones, and were left out.",
                repeats,
            )
        )
    return list(distinct.values()), notes


def _labels_of(examples: list[Example], name: str) -> tuple[str, ...]:
    labels = {example.label for example in examples}
    if len(labels) == 1:
        message = tr(
            "{name} has only one label, “{label}”, so there is nothing to tell apart. "
            "Add examples of another.",
            name=name,
            label=excerpt(examples[0].label),
        )
        raise UserError(message)
    if len(labels) > limits.MAX_LABELS:
        message = tr(
            "{name} has {count:,} different labels, and the limit is {limit}. "
            "Check where the labels are taken from, or use fewer.",
            name=name,
            count=len(labels),
            limit=limits.MAX_LABELS,
        )
        raise UserError(message)
    return tuple(sorted(labels, key=natural))


def _targets(examples: list[Example], labels: Sequence[str]) -> np.ndarray:
    place_of = {label: place for place, label in enumerate(labels)}
    for example in examples:
        if example.label not in place_of:
            message = tr(
                "{place} has the label “{label}”, which the model does not know. It knows: {labels}",
                place=example.place,
                label=excerpt(example.label),
                labels=listed(labels),
            )
            raise UserError(message)
    return np.array([place_of[example.label] for example in examples], np.int32)


def _recordings(examples: list[Example], name: str, report: Report) -> dict[str, Any]:
    recordings = []
    seconds = 0.0
    for done, example in enumerate(examples):
        report(done / len(examples))
        assert isinstance(example.content, Source)
        recordings.append(mel_frames(example.content.data, example.file))
        seconds += len(recordings[-1]) * HOP_SECONDS
        if seconds > limits.MAX_SOUND_HOURS * 3600:
            message = tr(
                "{name} holds more than {limit} hours of sound, which is the limit. Use a part of it.",
                name=name,
                limit=limits.MAX_SOUND_HOURS,
            )
            raise UserError(message)
    return {
        "steps": np.concatenate(recordings),
        "starts": starts_of([len(frames) for frames in recordings]),
        "files": tuple(example.file for example in examples),
    }


def _tokenizer_for(texts: list[str], asked: str) -> str:
    """Sentences are read by words, and names by characters."""
    some = texts[:: len(texts) // 200 + 1]
    sample = "\n".join(some)[: auto.SAMPLE]
    if asked != "auto":
        return auto.resolve(asked, sample)
    are_sentences = sum(len(text.split()) for text in some) >= _SENTENCE_WORDS * len(some)
    return "word" if are_sentences and auto.resolve("word", sample) == "word" else "char"


def _texts(
    texts: list[str], reading: LabelReading, learnt: TextLabelCodec | None, report: Report
) -> dict[str, Any]:
    numbering = Numbering()
    lengths = []
    for done, text in enumerate(texts):
        report(done / len(texts))
        words = tokenize(text, reading.tokenizer) or [UNKNOWN]
        numbering.add_words(words)
        lengths.append(len(words))
    tokens, ids = numbering.result()
    counts = count_ids(ids, len(tokens))
    vocabulary = learnt.vocabulary if learnt else _vocabulary(tokens, counts, reading)
    table = look_up(tokens, vocabulary)
    unknown_rate = float(counts[table == DROPPED].sum() / len(ids))
    assert vocabulary.unknown_id is not None
    table[table == DROPPED] = vocabulary.unknown_id
    return {
        "steps": table[ids],
        "starts": starts_of(lengths),
        "vocabulary": vocabulary,
        "unknown_rate": unknown_rate,
    }


def _vocabulary(tokens: list[str], counts: np.ndarray, reading: LabelReading) -> Vocabulary:
    """It always has <unk>, so that an example of unknown tokens is still something to read."""
    kept = commonest(tokens, counts, reading.max_vocabulary or limits.MAX_VOCABULARY)
    return kept if UNKNOWN in kept else Vocabulary([*kept, UNKNOWN])
