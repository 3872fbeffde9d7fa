"""Finding the texts that a model names, and giving them back to its run."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_TEXT_BYTES
from lstmgui.progress import Report, unwatched
from lstmgui.text.builtin import own_source
from lstmgui.text.corpus import Corpus, read_corpus
from lstmgui.text.source import Source, open_source
from lstmgui.training.material import Material, TextName
from lstmgui.training.run import Run


def named_texts(material: Material) -> dict[str, tuple[TextName, Corpus | None]]:
    """By their keys in the model file."""
    texts = {"text": (material.text, material.corpus)}
    if material.held_out_text:
        texts["held_out_text"] = (material.held_out_text, material.held_out)
    return texts


def sources_of(material: Material) -> dict[str, Source]:
    """Those of its texts that are at hand."""
    return {key: corpus.source for key, (_, corpus) in named_texts(material).items() if corpus}


def missing_text(material: Material) -> str | None:
    return next((text.name for text, corpus in named_texts(material).values() if corpus is None), None)


def changed_on_disk(material: Material) -> str | None:
    """The name of a text whose file no longer holds what was read from it."""
    for text, corpus in named_texts(material).values():
        if corpus and corpus.source.path and not source_if_named(corpus.source.path, text, None):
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
    for path in map(Path, nearby):
        yield from (path, path / name, path.parent / name)
    if size is not None:
        with suppress(OSError):
            yield from folder.iterdir()


def source_if_named(path: Path, text: TextName, size: object) -> Source | None:
    with suppress(OSError, ValueError, UserError):
        if not path.is_file() or (found_size := path.stat().st_size) > MAX_TEXT_BYTES:
            return None
        if size in (None, found_size):
            source = Source(text.name, path.read_bytes(), "file", path.absolute())
            if text.names(source):
                return source
        # The size and the hash are those of the text inside a zip.
        if path.name == text.name and zipfile.is_zipfile(path) and text.names(source := open_source(path)):
            return source
    return None


def with_found_text(run: Run, source: Source, report: Report = unwatched) -> Run:
    """The same run, with `source` as whichever of its texts it is."""
    texts = named_texts(run.material)
    if not any(text.names(source) for text, _ in texts.values()):
        missing = next((text for text, corpus in texts.values() if corpus is None), run.material.text)
        raise UserError(
            tr(
                "{found} is not the text that this model names, {name}: the contents differ. "
                "Choose that file, or open this one as a new corpus.",
                found=source.name,
                name=missing.name,
            )
        )
    corpora = {
        # The model's vocabulary may be older than this text, and a task is known by its name.
        key: read_corpus(replace(source, name=text.name), text.reading, run.material.vocabulary, report)
        if corpus is None and text.names(source)
        else corpus
        for key, (text, corpus) in texts.items()
    }
    found = replace(
        run, material=replace(run.material, corpus=corpora["text"], held_out=corpora.get("held_out_text"))
    )
    if found.material.corpus:
        found.dataset.check()
    return found
