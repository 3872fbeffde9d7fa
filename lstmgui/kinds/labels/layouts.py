"""The ways in which files hold labelled examples."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePosixPath
from statistics import median

from lstmgui.errors import UserError
from lstmgui.i18n import tr, tr_count
from lstmgui.kinds.labels.columns import has_columns, labelled_rows, lines_of, no_labels
from lstmgui.kinds.labels.example import Example
from lstmgui.kinds.labels.reading import LabelReading
from lstmgui.progress import Report
from lstmgui.readers.archives import RECORDINGS, is_workbook
from lstmgui.readers.decoding import Decoder, decoding_notes, normalise
from lstmgui.readers.source import Source

# For telling labelled examples from other data, by a glance at them.
_GLANCE = 200  # rows or lines
_FEWEST_TO_A_LABEL = 10
_LONGEST_LISTED = 25  # characters in a line of a list, on average
_LONGEST_FILE = 8_000  # bytes, at the median; longer files are chapters or books


@dataclass(frozen=True)
class FoundExamples:
    examples: list[Example]
    reading: LabelReading  # with what was found out on the way
    notes: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()  # of a table


def holds_recordings(source: Source) -> bool:
    return all(part.suffix in RECORDINGS for part in source.parts)


def find_examples(
    source: Source, reading: LabelReading, known: Collection[str], report: Report
) -> FoundExamples:
    """`known` has the labels of the model that is to read them, if there is one."""
    parts = source.parts
    if not holds_recordings(source) and any(part.suffix in RECORDINGS for part in parts):
        raise UserError(tr("{name} mixes texts and recordings. Open only one sort.", name=source.name))
    labels_from = reading.labels_from or _labels_from(source, reading, known)
    decoder = Decoder(source, reading.encoding, by_lines=True, mends=reading.mends)
    if not labels_from:
        return _in_columns(source, reading, decoder)
    if reading.label_column:
        raise UserError(tr("{name} is not a table. Leave out --label-column.", name=source.name))

    notes: list[str] = []
    if labels_from == "folder":
        parts, notes = _in_folders(source)
    examples: list[Example] = []
    for done, part in enumerate(parts):
        report(done / len(parts))
        examples += _examples_in(part, labels_from, decoder)
    found = replace(reading, labels_from=labels_from, column="", former_columns=("", ""))
    if not holds_recordings(source):
        found = found.decoded_as(decoder.encoding)
    return FoundExamples(examples, found, (*decoder.notes, *notes))


def _path(part: Source) -> PurePosixPath:
    return PurePosixPath(part.inner_name or part.name)


def _labels_from(source: Source, reading: LabelReading, known: Collection[str]) -> str:
    """Empty where the labels are in a column."""
    parts = source.parts
    folders = {_path(part).parent.name for part in parts}
    if len(folders) > 1 or folders <= set(known):
        return "folder"
    if holds_recordings(source):
        is_named = any("_" in _path(part).stem for part in parts)
        return "name" if is_named or folders == {""} else "folder"
    if all(has_columns(part, reading.encoding) for part in parts):
        return ""
    if len(parts) > 1 or _path(parts[0]).stem in known:
        return "name"
    raise no_labels(source.name)


def _in_columns(source: Source, reading: LabelReading, decoder: Decoder) -> FoundExamples:
    tables = [labelled_rows(part, reading, decoder) for part in source.parts]
    first = tables[0]
    found = replace(
        reading.decoded_as(decoder.encoding),
        column=first.headings[first.text],
        label_column=first.headings[first.label],
        former_columns=("", ""),
    )
    examples = [example for table in tables for example in table.examples()]
    notes = () if is_workbook(source.data) else decoding_notes(source, reading.encoding, reading.mends)
    return FoundExamples(examples, found, notes, tuple(first.headings))


def _in_folders(source: Source) -> tuple[tuple[Source, ...], list[str]]:
    """The files that are in a label's folder, and a note on any that lie beside those folders."""
    folders = {_path(part).parent for part in source.parts}
    outer = {PurePosixPath(), *(above for folder in folders for above in folder.parents)}
    inside = tuple(part for part in source.parts if _path(part).parent not in outer)
    beside = [part.name for part in source.parts if _path(part).parent in outer]
    if not inside:
        raise no_labels(source.name)
    if not beside:
        return inside, []
    note = tr_count(
        "{name} is in no label's folder, and was left out.",
        "{count} files are in no label's folder, and were left out. The first is {name}.",
        len(beside),
        name=beside[0],
    )
    return inside, [note]


def _examples_in(part: Source, labels_from: str, decoder: Decoder) -> list[Example]:
    path = _path(part)
    is_recording = part.suffix in RECORDINGS
    if labels_from == "folder":
        content = part if is_recording else " ".join(line.strip() for _, line in lines_of(part, decoder))
        return [Example(normalise(path.parent.name), content, part.name)]
    if not is_recording:
        label = normalise(path.stem)
        return [Example(label, line.strip(), part.name, number) for number, line in lines_of(part, decoder)]
    label, underscore, _ = path.stem.partition("_")
    if not (label and underscore):
        message = tr(
            "{name} has no label. Name it LABEL_{file}, or put it in a folder that is named after its label.",
            name=part.name,
            file=path.name,
        )
        raise UserError(message)
    return [Example(normalise(label), part, part.name)]


def looks_labelled(source: Source, reading: LabelReading) -> bool:
    """Are there many texts to each of a few labels? It errs towards no."""
    parts = source.parts
    if any(part.suffix not in (".txt", ".tsv", ".csv", ".xlsx") for part in parts):
        return False
    decoder = Decoder(source, reading.encoding, by_lines=True, mends=reading.mends)
    try:
        labels_from = _labels_from(source, reading, ())
        if labels_from == "folder":
            are_short = median(len(part.data) for part in parts) < _LONGEST_FILE
            return are_short and _are_labels([_path(part).parent.name for part in parts])
        if labels_from == "name":
            return all(_is_a_list(part, decoder) for part in parts)
        table = labelled_rows(parts[0], reading, decoder, _GLANCE)
    except UserError:
        return False
    texts = [cells[table.text] for _, cells in table.rows]
    are_words = sum(text[:1].isalpha() for text in set(texts)) > len(texts) / 2
    return (
        len(table.headings) == 2
        and are_words
        and _are_labels([cells[table.label] for _, cells in table.rows])
    )


def _are_labels(labels: Sequence[str]) -> bool:
    return len(labels) >= _FEWEST_TO_A_LABEL * max(len(set(labels)), 2)


def _is_a_list(part: Source, decoder: Decoder) -> bool:
    if any(character.isdigit() for character in _path(part).stem):  # numbered, as the parts of one text are
        return False
    lines = [line for _, line in islice(lines_of(part, decoder), _GLANCE)]
    is_short = sum(map(len, lines)) < _LONGEST_LISTED * len(lines)
    return is_short and len(lines) >= _FEWEST_TO_A_LABEL and not any(line[-1] in ".,。、" for line in lines)
