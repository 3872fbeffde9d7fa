"""Saving and opening .lstm files."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lstmgui.data.material import TextName
from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.progress import Report, unwatched
from lstmgui.readers.checkpoints import refuse_checkpoint
from lstmgui.readers.source import Source
from lstmgui.storage import layout, tensor_file
from lstmgui.storage.bookmark import NO_BOOKMARK, Bookmark
from lstmgui.storage.finding import entry_of, find_source, named_texts, sources_of, with_found_text
from lstmgui.storage.migrations import migrated
from lstmgui.storage.tensor_file import Damaged
from lstmgui.training.run import Run

__all__ = ["SUFFIX", "Saved", "is_model_file", "load_model", "save_model", "with_found_text"]

SUFFIX = ".lstm"


@dataclass(frozen=True, eq=False)
class Saved:
    run: Run
    bookmark: Bookmark
    includes_text: bool
    text_problem: str | None = None  # why a text that was found could not be read


@dataclass(frozen=True, eq=False)
class Contents:
    """What the file itself holds. The run has no corpus yet."""

    run: Run
    bookmark: Bookmark
    included: dict[str, Source]  # by the keys of `named_texts`
    description: Mapping[str, Any]

    def with_texts(self, find: Callable[[str, TextName], Source | None], report: Report) -> Saved:
        run = self.run
        problem = None
        for key, (text, _) in named_texts(run.material).items():
            if source := self.included.get(key) or find(key, text):
                try:
                    run = with_found_text(run, source, report)
                except UserError as error:
                    problem = problem or str(error)
        return Saved(run, self.bookmark, bool(self.included), problem)


def is_model_file(path: Path) -> bool:
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return tensor_file.starts_like_tensors(file.read(9))
    return False


def holds_only_copy(run: Run) -> bool:
    """Is one of its texts typed, or known only from inside a model's file?"""
    sources = sources_of(run.material).values()
    return any(each.origin in ("typed", "file") and each.path is None for each in sources)


def save_model(path: Path, run: Run, include_text: bool, bookmark: Bookmark = NO_BOOKMARK) -> None:
    include_text = include_text or not run.material.kind.learns  # a recording has no file of its own
    included = _texts_to_include(Path(path), run) if include_text else {}
    write_model(path, run, included, bookmark)


def load_model(path: Path, nearby: Sequence[Path] = (), report: Report = unwatched) -> Saved:
    """Open a model with its texts, as far as they can be found. `nearby` are recent files or folders."""
    path = Path(path)
    report(0.0)
    return with_texts_near(read_contents(path), path.parent, nearby, report)


def with_texts_near(contents: Contents, folder: Path, nearby: Sequence[Path], report: Report) -> Saved:
    def find(key: str, text: TextName) -> Source | None:
        return find_source(text, entry_of(contents.description, key).get("size"), folder, nearby, report)

    return contents.with_texts(find, report)


def _texts_to_include(path: Path, run: Run) -> dict[str, Source]:
    texts = named_texts(run.material)
    sources = sources_of(run.material)
    if len(sources) < len(texts):
        # A text that could not be read here may have no home but the file that is being replaced.
        with suppress(UserError):
            old = read_contents(path).included
            sources |= {
                key: old[key] for key, (text, _) in texts.items() if key in old and text.names(old[key])
            }
    return sources


def write_model(
    path: Path, run: Run, included: Mapping[str, Source], bookmark: Bookmark, **extra: object
) -> None:
    """`included` are the texts to store, by their keys; `extra` joins the description."""
    try:
        tensors = layout.tensors_of(run)
    except layout.NonFinite as error:
        raise UserError(
            tr("The model was not saved: {tensor} has overflowed. Rewind or reset it.", tensor=error)
        ) from error
    description = layout.description_of(run)
    description.update(extra, bookmark=dataclasses.asdict(bookmark))
    for key, source in (sources_of(run.material) | dict(included)).items():
        entry_of(description, key).update(size=len(source.data), origin=source.origin)
    tensors |= {key: np.frombuffer(source.data, np.uint8) for key, source in included.items()}
    tensor_file.write(path, tensors, description | {"checksum": tensor_file.checksum(tensors, description)})


def read_description(path: Path) -> dict[str, Any]:
    with _refusals(path.name), tensor_file.opened(path) as file:
        return _of_known_format(tensor_file.read_description(file, path.name), path.name)


def read_contents(path: Path) -> Contents:
    refuse_checkpoint(path)
    with _refusals(path.name):
        with tensor_file.opened(path) as file:
            description = _of_known_format(tensor_file.read_description(file, path.name), path.name)
            tensors = tensor_file.read_tensors(file, path.name)
        current = migrated(description)
        run = layout.run_of(tensors, current)
        bookmark = layout.entries(current, layout.BookmarkEntry).bookmark
        # Last, because any other cause says more.
        if "checksum" in description and description["checksum"] != tensor_file.checksum(
            tensors, description
        ):
            raise UserError(
                tr(
                    "{name} is damaged: its checksum does not match. Open another copy or, if you edited it "
                    "on purpose, remove the checksum from its metadata.",
                    name=path.name,
                )
            )
        included = {
            key: source_of(text, tensors[key].tobytes(), entry_of(description, key))
            for key, (text, _) in named_texts(run.material).items()
            if key in tensors
        }
    return Contents(run, bookmark, included, description)


def source_of(text: TextName, data: bytes, entry: Mapping[str, Any]) -> Source:
    """The text that the description's `entry` names, from its stored bytes."""
    source = Source(text.name, data, "file")
    if entry.get("origin") in ("typed", "builtin", "task"):
        source = replace(source, origin=entry["origin"])
    if not text.names(source):
        raise Damaged(tr("the text in it does not match its hash"))
    return source


def _of_known_format(description: dict[str, Any], name: str) -> dict[str, Any]:
    if "format" not in description and "module" in description:
        raise UserError(
            tr(
                "{name} is an export for PyTorch, not a model. Open the .lstm file that it came from.",
                name=name,
            )
        )
    version = layout.entries(description, layout.FormatEntry).format
    if version > layout.FORMAT:
        raise UserError(
            tr(
                "{name} has format {version}, which is newer than this lstmgui can read. Update lstmgui.",
                name=name,
                version=version,
            )
        )
    return description


@contextmanager
def _refusals(name: str) -> Iterator[None]:
    try:
        yield
    except Damaged as error:
        raise UserError(
            tr("{name} is damaged or inconsistent: {cause}. Open another copy.", name=name, cause=error)
        ) from error
    except layout.NonFinite as error:
        raise UserError(
            tr(
                "{name} holds non-finite numbers (NaN or infinity) in {tensor}. Open an earlier copy.",
                name=name,
                tensor=error,
            )
        ) from error
