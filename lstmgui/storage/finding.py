"""Finding the texts that a model names, and giving them back to its run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lstmgui.data.builtin import own_source
from lstmgui.data.material import Material, TextName
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_TEXT_BYTES
from lstmgui.progress import Report, unwatched
from lstmgui.readers.corpus import Corpus
from lstmgui.readers.source import Source, as_packed_by, open_source
from lstmgui.training.run import Run

ANSWERS = ".answers"  # after a text's key, for its second file


def _corpora(material: Material) -> dict[str, tuple[TextName, Corpus | None]]:
    texts = {"text": (material.text, material.corpus)}
    if material.held_out_text:
        texts["held_out_text"] = (material.held_out_text, material.held_out)
    return texts


def named_texts(material: Material) -> dict[str, tuple[TextName, Source | None]]:
    """Each file, by its key in the model file, with its bytes if they are at hand."""
    files: dict[str, tuple[TextName, Source | None]] = {}
    for key, (text, corpus) in _corpora(material).items():
        files[key] = text, corpus.source if corpus else None
        if text.answers:
            files[key + ANSWERS] = text.answers, corpus.source.answers if corpus else None
    return {
        key: (text, source or next(filter(text.names, material.halves), None))
        for key, (text, source) in files.items()
    }


def entry_of(description: Mapping[str, Any], key: str) -> dict[str, Any]:
    """The part of a model file's description that names one of the `named_texts`."""
    entry = description.get(key.removesuffix(ANSWERS), {})
    return entry["answers"] if key.endswith(ANSWERS) else entry


def sources_of(material: Material) -> dict[str, Source]:
    """The material's texts whose bytes are loaded."""
    return {key: source for key, (_, source) in named_texts(material).items() if source}


def missing_text(material: Material) -> str | None:
    return next((text.name for text, source in named_texts(material).values() if source is None), None)


def changed_on_disk(material: Material) -> str | None:
    """The name of a text whose file no longer holds what was read from it."""
    for text, source in named_texts(material).values():
        if source and source.path and not source_if_named(source.path, text, None):
            return text.name
    return None


def find_source(
    text: TextName, size: object, folder: Path, nearby: Sequence[Path], report: Report
) -> Source | None:
    """`size`, in bytes if the model gives it, finds a renamed text and spares hashing files that differ."""
    if source := own_source(text.name, text.sha256):
        return source
    for path in _candidates(text, size, folder, nearby):
        report(0.0)
        if source := source_if_named(path, text, size):
            return source
    return None


def _candidates(text: TextName, size: object, folder: Path, nearby: Sequence[Path]) -> Iterator[Path]:
    name = Path(text.name).name  # a model file does not get to choose the folder
    yield folder / name
    yield folder.absolute()  # it may have been saved among its texts
    for path in map(Path, nearby):
        yield from (path, path / name, path.parent / name)
    if size is not None:
        with suppress(OSError):
            yield from folder.iterdir()


def _could_be_text_of(found_size: int, stored_size: object) -> bool:
    return found_size <= MAX_TEXT_BYTES and stored_size in (None, found_size)


def source_if_named(path: Path, text: TextName, size: object) -> Source | None:
    with suppress(OSError, ValueError, UserError):
        if path.is_file() and _could_be_text_of(path.stat().st_size, size):
            source = Source(text.name, path.read_bytes(), "file", path.absolute())
            if text.names(source):
                return source
        # The size and the hash are those of the text inside an archive or a folder.
        if path.name == text.name:
            source = as_named(open_source(path), text)
            if text.names(source):
                return source
    return None


def as_named(source: Source, text: TextName) -> Source:
    """An archive as the model's edition unpacked it, if that gives the model's text."""
    if not text.names(source) and text.names(older := as_packed_by(source, text.reading.edition)):
        return older
    if text.reading.edition == 1:  # it took one .txt file from a zip, whatever other texts were in it
        part = next(filter(text.names, source.parts), source)
        if part is not source:
            return replace(source, data=part.data)
    return source


def with_found_text(run: Run, source: Source, report: Report = unwatched) -> Run:
    """The same run, with `source` as whichever of its texts it is."""
    texts = named_texts(run.material)
    for text, _ in texts.values():
        source = as_named(source, text)
    if not any(text.names(source) for text, _ in texts.values()):
        missing = next((text for text, found in texts.values() if found is None), run.material.text)
        raise UserError(
            tr(
                "{found} is not the text that this model names, {name}: the contents differ. "
                "Choose that file, or open this one as a new corpus.",
                found=source.name,
                name=missing.name,
            )
        )
    at_hand = (*sources_of(run.material).values(), source)
    corpora = {}
    for key, (text, corpus) in _corpora(run.material).items():
        if corpus is None and source.sha256 in text.hashes:
            whole = _assembled(text, at_hand)
            if whole:
                # The model's vocabulary may be older than this text.
                corpus = Material.read(whole, text.reading, run.material, report).corpus
        corpora[key] = corpus
    waiting = {
        sha for key, (text, _) in _corpora(run.material).items() if not corpora[key] for sha in text.hashes
    }
    material = replace(
        run.material,
        text=_as_read(run.material.text, corpora["text"]),
        corpus=corpora["text"],
        held_out=corpora.get("held_out_text"),
        halves=tuple(each for each in at_hand if each.sha256 in waiting),
    )
    found = replace(run, material=material.for_weights_of(run.material))
    if found.material.corpus:
        found.dataset.check()
    return found


def _as_read(text: TextName, corpus: Corpus | None) -> TextName:
    """A model of an older format keeps its table's layout from now on."""
    return replace(text, reading=corpus.reading) if corpus and corpus.reading.layout else text


def _assembled(text: TextName, at_hand: Sequence[Source]) -> Source | None:
    """Under the name that the model knows, since a task is known by it. None if a file is lacking."""
    source = next(filter(text.names, at_hand), None)
    answers = _assembled(text.answers, at_hand) if text.answers else None
    if source is None or (text.answers and answers is None):
        return None
    return replace(source, name=text.name, answers=answers, inner_name=text.inner_name)
